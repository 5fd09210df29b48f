use cursive::Vec2;
use replay2048_record::text::{clock, grouped};

use super::{Mode, PlayScreen};
use crate::canvas::{Canvas, Tone};
use crate::context::Context;
use crate::widgets::bars;
use crate::widgets::board::{FIRST_NOTABLE_TILE, notable_milestones, tile_label};
use crate::widgets::layout::Stage;

/// The header, the message and the legend.
pub(super) const ROWS_AROUND_STAGE: usize = 3;
const PANEL: Vec2 = Vec2 { x: 20, y: 6 };

impl PlayScreen {
    pub(super) fn stage(&self) -> Stage {
        Stage {
            size: self.game().variant().size(),
            boards: 1 + usize::from(self.ghost.is_some()),
            panel: PANEL,
        }
    }

    pub(super) fn draw_all(&self, canvas: &Canvas, context: &Context) {
        let title = bars::describe(self.recording.timeline().replay());
        match (self.recording.trouble(), self.is_assisted()) {
            (Some(_), _) => bars::header(canvas, &title, Tone::Bad, "✗ not saving"),
            (None, true) => bars::header(canvas, &title, Tone::Warning, "assisted"),
            (None, false) if self.game().is_over() => {
                bars::header(canvas, &title, Tone::Good, "✓ recorded")
            }
            (None, false) => bars::header(canvas, &title, Tone::Muted, "● recording"),
        }
        let placed =
            self.stage().place(&canvas.part((0, 1), canvas.size() - (0, ROWS_AROUND_STAGE)));
        let ghost = self
            .ghost
            .as_ref()
            .map(|ghost| (ghost, ghost.game(self.elapsed(context.now), self.game().moves())));
        if self.mode == Mode::Paused {
            let board = &placed.boards[0];
            board.print_centred(board.height() / 2, Tone::Accent, "Paused");
        } else {
            placed.grid.draw(
                &placed.boards[0],
                self.game().board(),
                self.last_move.as_ref(),
                context.now,
            );
            if let Some((ghost, game)) = &ghost {
                for (board, name) in placed.boards.iter().zip(["You", ghost.name()]) {
                    board.print_centred(placed.grid.extent().y, Tone::Muted, name);
                }
                placed.grid.draw(&placed.boards[1], game.board(), None, context.now);
            }
        }

        let (panel, game) = (&placed.panel, self.game());
        panel.print_figure(0, "Score", Tone::Accent, &grouped(game.score()));
        let best = self.bests.as_ref().map(|bests| bests.score(game.variant()).unwrap_or(0));
        let shown_best =
            best.map(|best| if self.is_assisted() { best } else { best.max(game.score()) });
        panel.print_figure(1, "Best", Tone::Plain, &shown_best.map_or("…".into(), grouped));
        panel.print_figure(2, "Moves", Tone::Plain, &grouped(game.moves() as u64));
        panel.print_figure(3, "Time", Tone::Plain, &clock(self.elapsed(context.now)));
        let mut y = 5;
        if let Some((_, theirs)) = ghost {
            panel.print_figure(y, "Ghost", Tone::Plain, &grouped(theirs.score()));
            let (tone, label) = if game.score() >= theirs.score() {
                (Tone::Good, "Ahead by")
            } else {
                (Tone::Bad, "Behind by")
            };
            panel.print_figure(y + 1, label, tone, &grouped(game.score().abs_diff(theirs.score())));
            y += 3;
        }
        self.draw_splits(&panel.part((0, y), panel.size()));
        self.draw_prompts(canvas, context, shown_best > best);
    }

    fn draw_splits(&self, area: &Canvas) {
        let timeline = self.recording.timeline();
        let reached = notable_milestones(timeline);
        let best = |tile: u64| self.bests.as_ref()?.split(self.game().variant(), tile);
        let chip = |y: usize, tile: u64, tone: Tone| {
            area.print(0, y, tone, &format!("{:>5} ", tile_label(tile.ilog2() as u8, 5)))
        };
        let shown = &reached[reached.len().saturating_sub(area.height().saturating_sub(1))..];
        for (y, milestone) in shown.iter().enumerate() {
            let time = timeline.elapsed(milestone.at);
            let x = chip(y, milestone.tile, Tone::Tile(milestone.tile.ilog2() as u8));
            // A game that was taken over may have no times for its earlier moves.
            if timeline.replay().time(milestone.at - 1).is_none() {
                area.print_right(y, Tone::Muted, &format!("move {}", grouped(milestone.at as u64)));
                continue;
            }
            area.print(x, y, Tone::Plain, &format!("{:>7}", clock(time)));
            if let Some(best) = best(milestone.tile) {
                let (tone, sign, gap) = if time <= best {
                    (Tone::Good, '-', best - time)
                } else {
                    (Tone::Warning, '+', time - best)
                };
                let gap = if gap.as_secs() < 60 {
                    format!("{:.1}", gap.as_secs_f32())
                } else {
                    clock(gap)
                };
                area.print_right(y, tone, &format!("{sign}{gap}"));
            }
        }
        let next = FIRST_NOTABLE_TILE.max(self.game().board().max_tile() * 2);
        if let Some(best) = best(next) {
            let x = chip(shown.len(), next, Tone::Muted);
            area.print(x, shown.len(), Tone::Muted, &format!("{:>7}   best", clock(best)));
        }
    }

    fn draw_prompts(&self, canvas: &Canvas, context: &Context, is_record: bool) {
        let move_keys = format!("←↑↓→ {}", context.options.keys.summary());
        let mut keys = match self.mode {
            Mode::AskingToRestart => {
                bars::message(
                    canvas,
                    Tone::Warning,
                    "Start a new game? This one stays in the library.",
                );
                return bars::legend(canvas, &[("y", "restart"), ("n", "play on")]);
            }
            Mode::Paused => vec![("p", "resume")],
            Mode::Playing if self.game().is_over() => {
                let praise = if is_record { ", a new best" } else { "" };
                bars::message(
                    canvas,
                    Tone::Accent,
                    &format!("Game over: {} points{praise}.", grouped(self.game().score())),
                );
                vec![("n", "new game"), ("v", "view replay"), ("c", "share")]
            }
            Mode::Playing => vec![(move_keys.trim_end(), "move"), ("p", "pause"), ("r", "restart")],
        };
        if self.is_assisted() && self.mode == Mode::Playing {
            keys.push(("u", "undo"));
            keys.extend((!self.game().is_over()).then_some(("t", "hint")));
        }
        keys.extend([("esc", "menu"), ("?", "help"), ("q", "quit")]);
        bars::legend(canvas, &keys);
        if let Some(trouble) = self.recording.trouble() {
            bars::message(canvas, Tone::Bad, &format!("Moves are not being saved: {trouble}"));
        }
    }
}
