//! Drawing shapes, text and tiles as pixels, for GIFs and PNGs.

mod canvas;
#[cfg(feature = "standings")]
mod fonts;
mod glyphs;
mod mask;

use replay2048_record::Timeline;

pub(crate) use self::canvas::{Canvas, Colours, TRANSPARENT};
use self::canvas::{EDGE_SHADES, TEXT_SHADES};
#[cfg(feature = "standings")]
pub(crate) use self::fonts::Fonts;
pub(crate) use self::mask::Mask;
use crate::palette::{Palette, Rgb, ink_on};

/// Draws sprites in a palette, and keeps the table of the colours that they use.
pub(crate) struct Painter {
    palette: Palette,
    pub(crate) colours: Colours,
}

impl Painter {
    pub(crate) fn new(palette: Palette) -> Self {
        Self { palette, colours: Colours::new(palette.background) }
    }

    pub(crate) fn blank(&mut self, width: usize, height: usize) -> Canvas {
        Canvas::new(width, height, self.colours.index(self.palette.background))
    }

    /// A shape to paste on the background.
    pub(crate) fn shape(&mut self, mask: &Mask, ink: Rgb) -> Canvas {
        Canvas::shaded(mask, &self.colours.ramp(self.palette.background, ink, EDGE_SHADES))
    }

    /// Text to paste on the background.
    pub(crate) fn text(&mut self, text: &str, size: f32, ink: Rgb) -> Canvas {
        self.lettering(&Mask::text(text, size), self.palette.background, ink)
    }

    /// The shape of some text, to paste on `backdrop`.
    pub(crate) fn lettering(&mut self, text: &Mask, backdrop: Rgb, ink: Rgb) -> Canvas {
        Canvas::shaded(text, &self.colours.ramp(backdrop, ink, TEXT_SHADES))
    }

    /// A tile to paste on the board, or an empty cell for the exponent 0.
    pub(crate) fn tile(&mut self, exponent: u8, side: usize, radius: f32) -> Canvas {
        let colour = self.palette.tile(exponent);
        let edge = self.colours.ramp(self.palette.board, colour, EDGE_SHADES);
        let mut tile = Canvas::shaded(&Mask::rounded(side, side, radius), &edge);
        if exponent > 0 {
            let label = tile_label(exponent);
            let size = side as f32 * size_to_fit(&label, 0.8).min(0.37);
            let figures = self.lettering(&Mask::text(&label, size), colour, ink_on(colour));
            tile.paste_centred(&figures, (side / 2, side / 2));
        }
        tile
    }
}

/// The label above the score. It names a set-up game, so that one cannot be mistaken for a whole
/// game.
pub(crate) fn score_label(timeline: &Timeline) -> &'static str {
    if timeline.replay().origin().is_whole_game() { "S C O R E" } else { "SET-UP    SCORE" }
}

/// The font size at which `text` is `width` wide.
pub(crate) fn size_to_fit(text: &str, width: f32) -> f32 {
    width * glyphs::HEIGHT / glyphs::width(text)
}

/// The text on a tile. Seven digits would be too small to read, so millions are abbreviated.
pub(crate) fn tile_label(exponent: u8) -> String {
    match 1_u64 << exponent {
        value @ ..1_000_000 => value.to_string(),
        value => format!("{}M", value / 1_000_000),
    }
}
