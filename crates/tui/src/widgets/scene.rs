//! A game in play: its board, a rival's, and the panel beside them.
//!
//! A scene is drawn from plain values, so that ordinary games and contests can share it.

use std::time::Duration;

use cursive::Vec2;
use replay2048_core::{Board, Game, Size};
use replay2048_library::Bests;
use replay2048_record::text::{clock, grouped};

use super::board::{FIRST_NOTABLE_TILE, LastMove, tile_chip};
use super::layout::Stage;
use crate::draw::canvas::{Canvas, Tone};

/// The rows of the header, the message and the legend, which the screen itself draws.
const ROWS_AROUND_STAGE: usize = 3;
pub(crate) const PANEL: Vec2 = Vec2 { x: 20, y: 6 };

pub(crate) struct Scene<'a> {
    pub(crate) game: &'a Game,
    /// The game's board, or the one after a slide whose tile has not come yet.
    pub(crate) board: &'a Board,
    pub(crate) last_move: Option<&'a LastMove>,
    pub(crate) elapsed: Duration,
    pub(crate) splits: Vec<Split>,
    /// The personal bests from before this game, or `None` while they are being worked out.
    pub(crate) bests: Option<&'a Bests>,
    pub(crate) counts_towards_bests: bool,
    /// False for a game from a set-up board, which is not compared with the bests at all.
    pub(crate) is_whole_game: bool,
    /// A name and a game to show beside the player's.
    pub(crate) rival: Option<(&'a str, Game)>,
    /// While the game is paused, the tiles are hidden.
    pub(crate) is_paused: bool,
    /// A few words to draw across a board that is so large that the message row is easy to miss.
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

impl Scene<'_> {
    /// The smallest window for a scene. A rival's board adds nothing, since it is left out where it
    /// does not fit.
    pub(crate) fn min_size(size: Size, panel: Vec2) -> Vec2 {
        Stage { size, boards: 1, panel }.min_size() + (0, ROWS_AROUND_STAGE)
    }

    pub(crate) fn draw(&self, canvas: &Canvas, now: Duration) {
        self.draw_panel(&self.draw_boards(canvas, now, PANEL));
    }

    /// Draws the boards, and returns the area for the panel, which is at least as large as `panel`.
    pub(crate) fn draw_boards<'c>(
        &self,
        canvas: &Canvas<'c>,
        now: Duration,
        panel: Vec2,
    ) -> Canvas<'c> {
        let area = canvas.part((0, 1), canvas.size() - (0, ROWS_AROUND_STAGE));
        let pair = Stage { size: self.game.variant().size(), boards: 2, panel };
        let rival = self.rival.as_ref().filter(|_| area.width() >= pair.min_size().x);
        let placed = Stage { boards: 1 + usize::from(rival.is_some()), ..pair }.place(&area);
        let (grid, boards) = (placed.grid, &placed.boards);
        if self.is_paused {
            boards.iter().for_each(|board| grid.draw_empty(board));
            grid.draw_banner(&boards[0], "Paused");
        } else {
            grid.draw(&boards[0], self.board, self.last_move, now);
            if let Some((name, game)) = rival {
                for (board, name) in boards.iter().zip(["You", name]) {
                    board.print_centred(grid.extent().y, Tone::Muted, name);
                }
                grid.draw(&boards[1], game.board(), None, now);
            }
            if let Some(words) = self.banner.filter(|_| grid.has_room_for_banner()) {
                grid.draw_banner(&boards[0], words);
            }
        }
        placed.panel
    }

    fn draw_panel(&self, panel: &Canvas) {
        let score = self.game.score();
        let best = self.bests.map(|bests| bests.score(self.game.variant()).unwrap_or(0));
        let best = best.map(|best| if self.counts_towards_bests { best.max(score) } else { best });
        panel.print_figure(0, "Score", Tone::Accent, &grouped(score));
        let best =
            if self.is_whole_game { best.map_or("…".into(), grouped) } else { "–".into() };
        panel.print_figure(1, "Best", Tone::Plain, &best);
        panel.print_figure(2, "Moves", Tone::Plain, &grouped(self.game.moves() as u64));
        panel.print_figure(3, "Time", Tone::Plain, &clock(self.elapsed));
        self.draw_splits(&self.draw_lead(&panel.part((0, 5), panel.size())));
    }

    /// Compares the score with the rival's, if there is a rival, and returns the area that is left.
    pub(crate) fn draw_lead<'c>(&self, area: &Canvas<'c>) -> Canvas<'c> {
        let Some((_, rival)) = &self.rival else { return area.clone() };
        let (score, theirs) = (self.game.score(), rival.score());
        let (tone, label) =
            if score >= theirs { (Tone::Good, "Ahead by") } else { (Tone::Bad, "Behind by") };
        area.print_figure(0, "Ghost", Tone::Plain, &grouped(theirs));
        area.print_figure(1, label, tone, &grouped(score.abs_diff(theirs)));
        area.part((0, 3), area.size())
    }

    fn draw_splits(&self, area: &Canvas) {
        let best =
            |tile: u64| self.bests.filter(|_| self.is_whole_game)?.split(self.game.variant(), tile);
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
