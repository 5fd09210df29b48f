//! Drawing the play screen: its header, scene, messages and legend.

use replay2048_media::trust::PLAYED_WITH_HELP;
use replay2048_record::text::grouped;

use super::hint::Hint;
use super::{Mode, PlayScreen, speedrun};
use crate::context::Context;
use crate::draw::canvas::{Canvas, Tone};
use crate::widgets::bars::{self, Message};
use crate::widgets::board::notable_milestones;
use crate::widgets::scene::{Scene, Split};

impl PlayScreen {
    pub(super) fn draw_all(&self, canvas: &Canvas, context: &Context) {
        let (tone, status) = match (self.recording.write_error(), self.is_assisted()) {
            (Some(_), _) => (Tone::Bad, "✗ not saving"),
            (None, true) => (Tone::Warning, PLAYED_WITH_HELP),
            (None, false) if self.is_finished() => (Tone::Good, "✓ recorded"),
            (None, false) => (Tone::Muted, "● recording"),
        };
        bars::header(canvas, &bars::describe(self.recording.timeline().replay()), tone, status);
        let (elapsed, moves) = (self.elapsed(context.now), self.game().moves());
        let scene = Scene {
            game: self.game(),
            board: self.game().board(),
            last_move: self.last_move.as_ref(),
            elapsed,
            splits: self.splits(),
            bests: self.bests.as_ref(),
            counts_towards_bests: self.counts_towards_bests(),
            is_whole_game: !self.is_set_up(),
            rival: self.ghost.as_ref().map(|ghost| (ghost.name(), ghost.game(elapsed, moves))),
            is_paused: self.mode == Mode::Paused,
            banner: match self.mode {
                Mode::AskingToRestart => Some("Restart?  y / n"),
                _ if self.recording.timeline().reached_target().is_some() => Some("Target reached"),
                _ => self.is_finished().then_some("Game over"),
            },
        };
        match self.speedrun() {
            Some(run) => run.draw(&scene.draw_boards(canvas, context.now, speedrun::PANEL), &scene),
            None => scene.draw(canvas, context.now),
        }
        self.draw_legend(canvas, context);
    }

    fn splits(&self) -> Vec<Split> {
        let timeline = self.recording.timeline();
        let taken_over = self.opening.taken_over_at().unwrap_or(0);
        let is_timed = |at: usize| at > taken_over && timeline.replay().time(at - 1).is_some();
        let splits = notable_milestones(timeline).iter().map(|milestone| Split {
            tile: milestone.tile,
            at: milestone.at,
            time: is_timed(milestone.at).then(|| timeline.elapsed(milestone.at)),
        });
        splits.collect()
    }

    pub(super) fn status_messages(&self) -> Vec<Message<'_>> {
        let state = match self.mode {
            Mode::AskingToRestart => Some(Message::Question(self.restart_question())),
            Mode::Playing if self.is_finished() => Some(Message::Line(Tone::Accent, self.result())),
            Mode::Playing => self.hint.as_ref().and_then(Hint::message),
            Mode::Paused => None,
        };
        let problem = self.recording.write_error().map(|problem| {
            Message::Line(Tone::Bad, format!("Moves are not being saved: {problem}"))
        });
        state.into_iter().chain(problem).collect()
    }

    fn restart_question(&self) -> String {
        let (question, first) = match self.opening.taken_over_at() {
            Some(at) => (format!("Start again from move {}?", grouped(at as u64)), at),
            None if self.is_set_up() => ("Start again from the set-up board?".into(), 0),
            None if self.opening.is_daily() => ("Play the same tiles again?".into(), 0),
            None => ("Start a new game?".into(), 0),
        };
        let is_stored = self.game().moves() != first;
        question + if is_stored { " This one stays in the library." } else { "" }
    }

    fn result(&self) -> String {
        if let Some(result) = self.speedrun().and_then(|run| run.result()) {
            return result;
        }
        let game = self.game();
        let best = self.bests.as_ref().map(|bests| bests.score(game.variant()).unwrap_or(0));
        let is_record = self.has_moved
            && self.counts_towards_bests()
            && best.is_some_and(|best| game.score() > best);
        let praise = if is_record { ", a new best" } else { "" };
        format!("Game over: {} points{praise}.", grouped(game.score()))
    }

    fn draw_legend(&self, canvas: &Canvas, context: &Context) {
        let move_keys = format!("←↑↓→ {}", context.options.keys.summary());
        let mut keys = match self.mode {
            Mode::AskingToRestart => {
                return bars::legend(canvas, &[("y", "restart"), ("n", "play on")]);
            }
            Mode::Paused => vec![("p", "resume")],
            Mode::Playing if self.is_finished() => {
                let again = self.opening.has_position().then_some(("r", "try again"));
                let usual = [("n", "new game"), ("v", "view replay"), ("c", "share")];
                again.into_iter().chain(usual).collect()
            }
            Mode::Playing => vec![(move_keys.trim_end(), "move"), ("p", "pause"), ("r", "restart")],
        };
        if self.allows_help() && self.mode == Mode::Playing {
            keys.push(("u", "undo"));
            if !self.is_finished() {
                keys.push(("t", "hint"));
            }
        }
        keys.extend([("esc", "back"), ("?", "help"), ("q", "quit")]);
        bars::legend(canvas, &keys);
    }
}
