//! Drawing text in the palette's colours. All text passes through here, where control characters
//! are replaced, so that users' text cannot send escape sequences.

use cursive::style::{Color, ColorStyle, Effect, PaletteColor, Style};
use cursive::{Printer, Vec2};
use replay2048_media::palette::{Palette, Rgb, ink_on};
use replay2048_record::text::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::colours::Depth;

/// What a piece of text is for. The palette decides how that looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Strong,
    Muted,
    Accent,
    Good,
    Warning,
    Bad,
    Selected,
    /// On the colour of the tile with this exponent.
    Tile(u8),
}

/// The colours and style in which a [`Tone`] is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ink {
    pub(crate) front: Rgb,
    pub(crate) back: Rgb,
    pub(crate) is_bold: bool,
    /// Whether the background is filled. With no colour, that is shown in reverse video.
    pub(crate) is_filled: bool,
}

/// A rectangle of the screen. Whatever falls outside it is clipped.
#[derive(Clone)]
pub(crate) struct Canvas<'a> {
    printer: Printer<'a, 'a>,
    pub(crate) palette: &'a Palette,
    pub(crate) depth: Depth,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(printer: Printer<'a, 'a>, palette: &'a Palette, depth: Depth) -> Self {
        Self { printer, palette, depth }
    }

    pub(crate) fn size(&self) -> Vec2 {
        self.printer.size
    }

    pub(crate) fn width(&self) -> usize {
        self.printer.size.x
    }

    pub(crate) fn height(&self) -> usize {
        self.printer.size.y
    }

    pub(crate) fn part(&self, corner: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        Self { printer: self.printer.offset(corner.into()).cropped(size.into()), ..*self }
    }

    pub(crate) fn centre(&self, size: impl Into<Vec2>) -> Self {
        let size = size.into();
        self.part(self.size().saturating_sub(size) / 2, size)
    }

    pub(crate) fn ink(&self, tone: Tone) -> Ink {
        let palette = self.palette;
        let on_page = |front: Rgb, is_bold: bool| Ink {
            front,
            back: palette.background,
            is_bold,
            is_filled: false,
        };
        let filled = |back: Rgb| Ink {
            front: ink_on(self.depth.shown(back)),
            back,
            is_bold: true,
            is_filled: true,
        };
        match tone {
            Tone::Plain => on_page(palette.text, false),
            Tone::Strong => on_page(palette.text, true),
            Tone::Muted => on_page(palette.muted, false),
            Tone::Accent => on_page(palette.accent, true),
            Tone::Good => on_page(palette.good, false),
            Tone::Warning => on_page(palette.warning, false),
            Tone::Bad => on_page(palette.bad, true),
            Tone::Selected => filled(palette.accent),
            Tone::Tile(exponent) => filled(palette.tile(exponent)),
        }
    }

    pub(crate) fn paint(&self, x: usize, y: usize, ink: Ink, text: &str) {
        let mut style = Style::from(ColorStyle::new(colour(ink.front), colour(ink.back)));
        if ink.is_bold {
            style = style.combine(Effect::Bold);
        }
        if ink.is_filled && self.depth == Depth::None {
            style = style.combine(Effect::Reverse);
        }
        self.printer.with_style(style, |printer| printer.print((x, y), &printable(text)));
    }

    /// Prints a line, cut with an ellipsis if it is too long, and returns the column after it.
    pub(crate) fn print(&self, x: usize, y: usize, tone: Tone, text: &str) -> usize {
        let text = shortened(&printable(text), self.width().saturating_sub(x));
        self.paint(x, y, self.ink(tone), &text);
        x + text.width()
    }

    pub(crate) fn print_right(&self, y: usize, tone: Tone, text: &str) {
        self.print(self.width().saturating_sub(text.width()), y, tone, text);
    }

    pub(crate) fn print_centred(&self, y: usize, tone: Tone, text: &str) {
        self.print(self.width().saturating_sub(text.width()) / 2, y, tone, text);
    }

    /// Prints a label on the left of a row and its value on the right. The label is left out if
    /// both do not fit.
    pub(crate) fn print_figure(&self, y: usize, label: &str, tone: Tone, value: &str) {
        if label.width() + value.width() < self.width() {
            self.print(0, y, Tone::Muted, label);
        }
        self.print_right(y, tone, value);
    }

    pub(crate) fn erase(&self) {
        let blank = " ".repeat(self.width());
        (0..self.height()).for_each(|y| self.paint(0, y, self.ink(Tone::Plain), &blank));
    }

    /// Clears the whole screen. This is much faster than printing spaces, which matters on a large
    /// screen.
    pub(crate) fn erase_screen(&self) {
        let mut theme = self.printer.theme.clone();
        theme.palette[PaletteColor::Background] = colour(self.palette.background);
        self.printer.theme(&theme).clear();
    }
}

fn colour([red, green, blue]: Rgb) -> Color {
    Color::Rgb(red, green, blue)
}

fn shortened(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut used = 1;
    let kept = text.chars().take_while(|symbol| {
        used += symbol.width().unwrap_or(0);
        used <= width
    });
    kept.chain((width > 0).then_some('…')).collect()
}

/// Breaks text into lines, at spaces where it can.
pub(crate) fn wrapped(text: &str, width: usize) -> Vec<String> {
    let text = printable(text);
    let rows = cursive::utils::lines::simple::make_lines(&text, width);
    rows.iter().map(|row| text[row.start..row.end].to_owned()).collect()
}
