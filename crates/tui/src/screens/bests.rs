use cursive::Vec2;
use cursive::event::{Event, Key};
use replay2048_core::Direction;
use replay2048_record::Bests;
use replay2048_record::text::{clock, grouped};

use super::{Action, Screen};
use crate::canvas::{Canvas, Tone};
use crate::context::Context;
use crate::keys;
use crate::widgets::bars;

const WIDTH: usize = 54;

#[derive(Default)]
pub(super) struct BestsScreen {
    bests: Option<Bests>,
    scrolled: usize,
}

impl Screen for BestsScreen {
    fn least_size(&self) -> Vec2 {
        Vec2::new(WIDTH + 2, 8)
    }

    fn tick(&mut self, context: &mut Context) {
        self.bests = context.bests().cloned();
    }

    fn draw(&self, canvas: &Canvas, _: &Context) {
        bars::header(canvas, "Personal bests", Tone::Muted, "own verified, unassisted games");
        bars::legend(canvas, &[("↑↓", "scroll"), ("esc", "back")]);
        let Some(bests) = self.bests.as_ref().filter(|bests| bests.scores().next().is_some())
        else {
            let words = if self.bests.is_some() {
                "No games count yet."
            } else {
                "Playing through your games…"
            };
            return canvas.print_centred(canvas.height() / 2, Tone::Muted, words);
        };
        let area = canvas.centre((WIDTH, canvas.height() - 4));
        area.print(
            0,
            0,
            Tone::Muted,
            &format!("{:<14}{:>12}{:>14}{:>14}", "Game", "Score", "Largest tile", "Reached in"),
        );
        for (y, (variant, score)) in bests.scores().skip(self.scrolled).enumerate() {
            let split = (2..64).rev().find_map(|exponent| {
                Some((1u64 << exponent, bests.split(variant, 1 << exponent)?))
            });
            let (tile, time) =
                split.map_or_else(Default::default, |(tile, time)| (tile.to_string(), clock(time)));
            area.print(
                0,
                y + 1,
                Tone::Plain,
                &format!("{variant:<14}{:>12}{tile:>14}{time:>14}", grouped(score)),
            );
        }
    }

    fn on_event(&mut self, event: &Event, _: &mut Context) -> Action {
        let last = self.bests.as_ref().map_or(0, |bests| bests.scores().count().saturating_sub(1));
        match (event, keys::navigation(event)) {
            (_, Some(Direction::Up)) => self.scrolled = self.scrolled.saturating_sub(1),
            (_, Some(Direction::Down)) => self.scrolled = last.min(self.scrolled + 1),
            (Event::Key(Key::Esc | Key::Enter) | Event::Char('b'), _) => return Action::Back,
            _ => {}
        }
        Action::Stay
    }
}
