//! A game in play: its board, a rival's, and the panel beside them.
//!
//! It is drawn from plain values, and does not know where the tiles come from or where moves go.

use std::time::Duration;

use cursive::Vec2;
use replay2048_core::{Board, Game, Size};
use replay2048_record::Bests;
use replay2048_record::text::{clock, grouped};

use super::board::{FIRST_NOTABLE_TILE, LastMove, tile_chip};
use super::layout::Stage;
use crate::canvas::{Canvas, Tone};

/// The header, the message and the legend, which the screen draws.
const ROWS_AROUND_STAGE: usize = 3;
const PANEL: Vec2 = Vec2 { x: 20, y: 6 };

pub(crate) struct Scene<'a> {
    pub(crate) game: &'a Game,
    /// The game's board, or the one after a slide whose tile has not come yet.
    pub(crate) board: &'a Board,
    pub(crate) last_move: Option<&'a LastMove>,
    pub(crate) elapsed: Duration,
    pub(crate) splits: Vec<Split>,
    /// As they stood before this game, or `None` while they are being worked out.
    pub(crate) bests: Option<&'a Bests>,
    pub(crate) counts_towards_bests: bool,
    /// A name and a game to show beside the player's.
    pub(crate) rival: Option<(&'a str, Game)>,
    /// Hides the tiles.
    pub(crate) is_paused: bool,
    /// A few words across the board, where it is so large that the message row is easy to miss.
    pub(crate) banner: Option<&'a str>,
}

/// When a new largest tile was made.
#[derive(Clone)]
pub(crate) struct Split {
    pub(crate) tile: u64,
    pub(crate) at: usize,
    /// `None` for a move that was not played here, as before a take-over.
    pub(crate) time: Option<Duration>,
}

fn stage(size: Size, has_rival: bool) -> Stage {
    Stage { size, boards: 1 + usize::from(has_rival), panel: PANEL }
}

impl Scene<'_> {
    pub(crate) fn least_size(size: Size, has_rival: bool) -> Vec2 {
        stage(size, has_rival).least_size() + (0, ROWS_AROUND_STAGE)
    }

    pub(crate) fn draw(&self, canvas: &Canvas, now: Duration) {
        let placed = stage(self.game.variant().size(), self.rival.is_some())
            .place(&canvas.part((0, 1), canvas.size() - (0, ROWS_AROUND_STAGE)));
        let (grid, boards) = (placed.grid, &placed.boards);
        if self.is_paused {
            boards.iter().for_each(|board| grid.draw_empty(board));
            grid.draw_banner(&boards[0], "Paused");
        } else {
            grid.draw(&boards[0], self.board, self.last_move, now);
            if let Some((name, game)) = &self.rival {
                for (board, name) in boards.iter().zip(["You", name]) {
                    board.print_centred(grid.extent().y, Tone::Muted, name);
                }
                grid.draw(&boards[1], game.board(), None, now);
            }
            if let Some(words) = self.banner.filter(|_| grid.has_room_for_banner()) {
                grid.draw_banner(&boards[0], words);
            }
        }
        self.draw_panel(&placed.panel);
    }

    fn draw_panel(&self, panel: &Canvas) {
        let score = self.game.score();
        let best = self.bests.map(|bests| bests.score(self.game.variant()).unwrap_or(0));
        let best = best.map(|best| if self.counts_towards_bests { best.max(score) } else { best });
        panel.print_figure(0, "Score", Tone::Accent, &grouped(score));
        panel.print_figure(1, "Best", Tone::Plain, &best.map_or("…".into(), grouped));
        panel.print_figure(2, "Moves", Tone::Plain, &grouped(self.game.moves() as u64));
        panel.print_figure(3, "Time", Tone::Plain, &clock(self.elapsed));
        let mut y = 5;
        if let Some(theirs) = self.rival.as_ref().map(|(_, game)| game.score()) {
            let (tone, label) =
                if score >= theirs { (Tone::Good, "Ahead by") } else { (Tone::Bad, "Behind by") };
            panel.print_figure(y, "Ghost", Tone::Plain, &grouped(theirs));
            panel.print_figure(y + 1, label, tone, &grouped(score.abs_diff(theirs)));
            y += 3;
        }
        self.draw_splits(&panel.part((0, y), panel.size()));
    }

    fn draw_splits(&self, area: &Canvas) {
        let best = |tile: u64| self.bests?.split(self.game.variant(), tile);
        let hidden = self.splits.len().saturating_sub(area.height().saturating_sub(1));
        let shown = &self.splits[hidden..];
        for (y, split) in shown.iter().enumerate() {
            let x = area.print(0, y, Tone::Tile(split.tile.ilog2() as u8), &tile_chip(split.tile));
            let Some(time) = split.time else {
                area.print_right(y, Tone::Muted, &format!("move {}", grouped(split.at as u64)));
                continue;
            };
            area.print(x, y, Tone::Plain, &format!("{:>7}", clock(time)));
            if let Some((tone, gap)) = best(split.tile).map(|best| gap(time, best)) {
                area.print_right(y, tone, &gap);
            }
        }
        let next = FIRST_NOTABLE_TILE.max(self.game.board().max_tile() * 2);
        if let Some(best) = best(next) {
            let target = format!("{}{:>7}   best", tile_chip(next), clock(best));
            area.print(0, shown.len(), Tone::Muted, &target);
        }
    }
}

fn gap(time: Duration, best: Duration) -> (Tone, String) {
    let gap = time.abs_diff(best);
    let (tone, sign) = if time < best { (Tone::Good, '-') } else { (Tone::Warning, '+') };
    match (gap.as_millis() + 50) / 100 {
        0 => (Tone::Muted, "0.0".into()),
        tenths @ ..600 => (tone, format!("{sign}{}.{}", tenths / 10, tenths % 10)),
        _ => (tone, format!("{sign}{}", clock(gap))),
    }
}
