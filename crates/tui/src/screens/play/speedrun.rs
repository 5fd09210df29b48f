//! The panel of a speedrun: its splits against the player's best run, and the sum of best segments.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::time::Duration;

use cursive::Vec2;
use replay2048_library::Bests;
use replay2048_record::Timeline;
use replay2048_record::text::{clock_in_tenths, grouped};

use crate::draw::canvas::{Canvas, Tone};
use crate::widgets::board::{FIRST_NOTABLE_TILE, tile_chip};
use crate::widgets::scene::Scene;

pub(super) const PANEL: Vec2 = Vec2 { x: 24, y: 6 };
pub(super) const TENTH: Duration = Duration::from_millis(100);
/// The rows below the splits: a blank one, the best run and the sum of best segments.
const FOOT_ROWS: usize = 3;

pub(super) struct Speedrun<'a> {
    pub(super) timeline: &'a Timeline,
    pub(super) target: u64,
    /// The personal bests from before this game. It is `None` while they are worked out, and for a
    /// set-up board.
    pub(super) bests: Option<&'a Bests>,
}

impl Speedrun<'_> {
    /// The tiles that each end a segment.
    fn tiles(&self) -> Vec<u64> {
        let above_start = self.timeline.replay().log().start().board().max_tile() * 2;
        let first = FIRST_NOTABLE_TILE.max(above_start).min(self.target);
        (first.ilog2()..=self.target.ilog2()).map(|exponent| 1 << exponent).collect()
    }

    fn time_to(&self, tile: u64) -> Option<Duration> {
        let milestone =
            self.timeline.milestones().iter().find(|milestone| milestone.tile == tile)?;
        Some(self.timeline.elapsed(milestone.at))
    }

    /// The best run's time to a tile. Until the target has been made once, the best time of any
    /// game is used.
    fn time_to_beat(&self, tile: u64) -> Option<Duration> {
        let (bests, variant) = (self.bests?, self.timeline.end().variant());
        bests.split_of_best_run(variant, self.target, tile).or_else(|| bests.split(variant, tile))
    }

    fn counts(&self) -> bool {
        !self.timeline.replay().is_assisted()
    }

    fn is_best_segment(&self, tile: u64, time: Duration) -> bool {
        let start = self.time_to(tile / 2).filter(|_| tile > FIRST_NOTABLE_TILE);
        let best = self.bests.and_then(|bests| bests.segment(self.timeline.end().variant(), tile));
        self.counts() && best.is_some_and(|best| time - start.unwrap_or_default() < best)
    }

    /// A sentence on a run that has made its target.
    pub(super) fn result(&self) -> Option<String> {
        let time = self.time_to(self.target)?;
        let verdict = match self.time_to_beat(self.target) {
            _ if self.bests.is_none() || !self.counts() => String::new(),
            Some(best) if tenths(time) == tenths(best) => ", level with your best".into(),
            Some(best) if time < best => format!(", a new best by {}", difference(time, best)),
            Some(best) => format!(", {} behind your best", difference(time, best)),
            None => ", your first best".into(),
        };
        Some(format!("{} in {}{verdict}.", self.target, clock_in_tenths(time)))
    }

    pub(super) fn draw(&self, panel: &Canvas, scene: &Scene) {
        panel.print_figure(0, "Time", Tone::Accent, &clock_in_tenths(scene.elapsed));
        panel.print_figure(1, "Score", Tone::Plain, &grouped(scene.game.score()));
        panel.print_figure(2, "Moves", Tone::Plain, &grouped(scene.game.moves() as u64));
        let area = scene.draw_lead(&panel.part((0, 4), panel.size()));

        // If the tiles do not all fit, the list keeps the one that is being played for in view.
        let (tiles, room) = (self.tiles(), area.height().saturating_sub(FOOT_ROWS).max(1));
        let made = tiles.partition_point(|&tile| tile <= scene.game.board().max_tile());
        let first = (made + 1).min(tiles.len()).saturating_sub(room);
        for (y, &tile) in tiles.iter().skip(first).take(room).enumerate() {
            let running = (first + y == made).then_some(scene.elapsed);
            self.draw_split(&area.part((0, y), (area.width(), 1)), tile, running);
        }
        self.draw_foot(&area.part((0, tiles.len().min(room) + 1), area.size()));
    }

    /// Draws one tile's split. `running` is the clock, if this is the tile that is being played
    /// for.
    fn draw_split(&self, row: &Canvas, tile: u64, running: Option<Duration>) {
        let (time, to_beat) = (self.time_to(tile), self.time_to_beat(tile));
        let (chip, tone) = match time {
            Some(_) => (Tone::Tile(tile.ilog2() as u8), Tone::Plain),
            None if running.is_some() => (Tone::Strong, Tone::Muted),
            None => (Tone::Muted, Tone::Muted),
        };
        let x = row.print(0, 0, chip, &tile_chip(tile));
        let shown = time.or(to_beat).map_or("–".into(), clock_in_tenths);
        let x = row.print(x, 0, tone, &format!("{shown:>8}"));
        if time.is_some_and(|time| self.is_best_segment(tile, time)) {
            row.print(x + 1, 0, Tone::Accent, "★");
        }
        // The coming split's gap shows once the clock has passed it.
        let overdue = running.filter(|&now| to_beat.is_some_and(|best| now > best));
        if let Some((time, best)) = time.or(overdue).zip(to_beat) {
            let (tone, sign) = match tenths(time).cmp(&tenths(best)) {
                Ordering::Less => (Tone::Good, "-"),
                Ordering::Equal => (Tone::Muted, ""),
                Ordering::Greater => (Tone::Warning, "+"),
            };
            row.print_right(0, tone, &format!("{sign}{}", difference(time, best)));
        }
    }

    /// Draws the best run and the sum of best segments. Once this run has ended, they include it.
    fn draw_foot(&self, area: &Canvas) {
        let Some(mut bests) = self.bests.map(Cow::Borrowed) else { return };
        if self.timeline.is_finished() {
            bests.to_mut().add(self.timeline);
        }
        let variant = self.timeline.end().variant();
        let figures = [
            ("Best", bests.split(variant, self.target)),
            ("Sum of best", bests.sum_of_best(variant, self.target)),
        ];
        for (y, (label, time)) in figures.into_iter().enumerate() {
            area.print_figure(y, label, Tone::Plain, &time.map_or("–".into(), clock_in_tenths));
        }
    }
}

fn tenths(time: Duration) -> u64 {
    (time.as_millis() / TENTH.as_millis()) as u64
}

/// The difference between two times, after rounding each as it is shown, so that the figures on
/// screen add up.
fn difference(one: Duration, other: Duration) -> String {
    match tenths(one).abs_diff(tenths(other)) {
        short @ ..600 => format!("{}.{}", short / 10, short % 10),
        long => clock_in_tenths(Duration::from_millis(100 * long)),
    }
}
