//! A cursive backend that writes each frame in one piece.
//!
//! cursive's own backend has no 256-colour fallback, panics when a write fails, and clears the
//! user's own screen when it exits.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Write as _};
use std::io::Write;

use cursive::Vec2;
use cursive::backend::Backend;
use cursive::event::Event;
use cursive::style::{Color, ColorPair, Effect};

use crate::draw::colours::{Depth, nearest_indexed};

pub(super) struct AnsiBackend {
    output: Box<dyn Write>,
    frame: RefCell<String>,
    size: Vec2,
    depth: Depth,
    colours: Cell<ColorPair>,
}

impl AnsiBackend {
    pub(super) fn new(output: Box<dyn Write>, size: Vec2, depth: Depth) -> Self {
        let colours = Cell::new(ColorPair::terminal_default());
        Self { output, frame: RefCell::new("\x1b[0m".into()), size, depth, colours }
    }

    fn write_escape(&self, body: impl fmt::Display) {
        let _ = write!(self.frame.borrow_mut(), "\x1b[{body}");
    }

    /// `layer` is 3 for the foreground and 4 for the background.
    fn colour(&self, layer: u8, colour: Color) {
        match (self.depth, colour) {
            (Depth::None, _) => {}
            (Depth::True, Color::Rgb(red, green, blue)) => {
                self.write_escape(format_args!("{layer}8;2;{red};{green};{blue}m"))
            }
            (Depth::Indexed, Color::Rgb(red, green, blue)) => {
                self.write_escape(format_args!(
                    "{layer}8;5;{}m",
                    nearest_indexed([red, green, blue]).0
                ));
            }
            _ => self.write_escape(format_args!("{layer}9m")),
        }
    }

    fn effect(&self, effect: Effect, is_on: bool) {
        match effect {
            Effect::Bold => self.write_escape(if is_on { "1m" } else { "22m" }),
            Effect::Reverse => self.write_escape(if is_on { "7m" } else { "27m" }),
            _ => {}
        }
    }
}

impl Backend for AnsiBackend {
    fn poll_event(&mut self) -> Option<Event> {
        None
    }

    fn set_title(&mut self, _: String) {}

    fn refresh(&mut self) {
        let frame = self.frame.get_mut();
        // A failure means that the terminal has gone, which the event loop sees for itself.
        let _ = self.output.write_all(frame.as_bytes()).and_then(|()| self.output.flush());
        frame.clear();
    }

    fn has_colors(&self) -> bool {
        true
    }

    fn is_persistent(&self) -> bool {
        true
    }

    fn screen_size(&self) -> Vec2 {
        self.size
    }

    fn move_to(&self, position: Vec2) {
        self.write_escape(format_args!("{};{}H", position.y + 1, position.x + 1));
    }

    fn print(&self, text: &str) {
        self.frame.borrow_mut().push_str(text);
    }

    fn clear(&self, colour: Color) {
        self.set_color(ColorPair { front: colour, back: colour });
        self.write_escape("2J");
    }

    fn set_color(&self, colours: ColorPair) -> ColorPair {
        let old = self.colours.replace(colours);
        if old.front != colours.front {
            self.colour(3, colours.front);
        }
        if old.back != colours.back {
            self.colour(4, colours.back);
        }
        old
    }

    fn set_effect(&self, effect: Effect) {
        self.effect(effect, true);
    }

    fn unset_effect(&self, effect: Effect) {
        self.effect(effect, false);
    }
}
