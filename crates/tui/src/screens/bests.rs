//! The table of personal bests, with a row for each size and rule set.

use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::Direction;
use replay2048_library::Bests;
use replay2048_record::text::{clock, grouped};

use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone};
use crate::input::keys;
use crate::screen::{Action, Route, Screen, Topic};
use crate::widgets::bars;
use crate::widgets::board::tile_chip;

const WIDTH: usize = 54;

#[derive(Default)]
pub(super) struct BestsScreen {
    bests: Option<Bests>,
    scrolled: usize,
}

impl Screen for BestsScreen {
    fn min_size(&self) -> Vec2 {
        Vec2::new(WIDTH + 2, 8)
    }

    fn tick(&mut self, context: &mut Context) {
        self.bests = context.bests().cloned();
    }

    fn draw(&self, canvas: &Canvas, _: &Context) {
        bars::header(canvas, "Personal bests", Tone::Muted, "your verified games, without help");
        bars::legend(canvas, &[("↑↓", "scroll"), ("esc", "back")]);
        let Some(bests) = self.bests.as_ref().filter(|bests| bests.scores().next().is_some())
        else {
            let words = if self.bests.is_some() { "No games count yet." } else { "Reading…" };
            return canvas.print_centred(canvas.height() / 2, Tone::Muted, words);
        };
        let rows = bests.scores().count();
        let area = canvas.centre((WIDTH, (rows + 2).min(canvas.height() - 4)));
        let titles =
            format!("{:<14}{:>12}{:>14}{:>14}", "Game", "Score", "Largest tile", "Reached in");
        area.print(0, 0, Tone::Muted, &titles);
        area.print(0, 1, Tone::Muted, &"─".repeat(WIDTH));
        let first = self.scrolled.min(rows + 2 - area.height());
        for ((variant, score), y) in bests.scores().skip(first).zip(2..) {
            let x = area.print(0, y, Tone::Plain, &format!("{variant:<14}"));
            let x = area.print(x, y, Tone::Accent, &format!("{:>12}", grouped(score)));
            let split = (2..64u8)
                .rev()
                .find_map(|exponent| Some((exponent, bests.split(variant, 1 << exponent)?)));
            if let Some((exponent, time)) = split {
                area.print(x + 8, y, Tone::Tile(exponent), &tile_chip(1 << exponent));
                area.print_right(y, Tone::Plain, &clock(time));
            }
        }
    }

    fn on_event(&mut self, event: &Event, context: &mut Context) -> Action {
        let rows = self.bests.as_ref().map_or(0, |bests| bests.scores().count());
        let last = (rows + 6).saturating_sub(context.size.y);
        match (event, keys::navigation(event)) {
            (_, Some(Direction::Up)) => self.scrolled = self.scrolled.saturating_sub(1),
            (_, Some(Direction::Down)) => self.scrolled = last.min(self.scrolled + 1),
            (Event::Key(Key::Esc | Key::Enter) | Event::Char('b'), _) => return Action::Back,
            (Event::Char('?'), _) => return Action::Open(Route::Help(Topic::Library)),
            _ => {}
        }
        Action::Stay
    }
}
