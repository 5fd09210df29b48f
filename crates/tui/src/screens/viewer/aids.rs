//! The viewer's features that help a player: analysis, taking over, drills and the editor. Using
//! one on the player's own unfinished game marks that game `assisted`, so the viewer asks first.

use replay2048_library::{Entry, Goal};
use replay2048_record::text::grouped;

use super::analysis::Analysis;
use super::{Question, Viewer};
use crate::context::Context;
use crate::screen::{Route, WhySubject};

#[derive(Clone, Copy)]
pub(super) enum Aid {
    Analysis,
    Why,
    WorstMove(WorstMoveAction),
    TakeOver,
    Drill(Option<Goal>),
    Editor,
}

/// What to do with the worst move, once the review has found it. Any key cancels that.
#[derive(Clone, Copy)]
pub(super) enum WorstMoveAction {
    Show,
    Drill(Option<Goal>),
}

impl Viewer {
    pub(super) fn marks(&self) -> Vec<usize> {
        self.analysis.as_ref().map_or(Vec::new(), |analysis| analysis.findings().marks.clone())
    }

    /// Uses an aid, and returns the screen that it opens, if it opens one now.
    pub(super) fn use_aid(&mut self, aid: Aid, context: &mut Context) -> Option<Route> {
        let board = *self.game.board();
        match aid {
            Aid::TakeOver if board.is_over() => {
                context.show_error("No move is left here. Step back to take over.")
            }
            Aid::Drill(_) if board.is_over() => {
                context.show_error("No move is left here. Step back to drill.")
            }
            _ if self.entry_needing_consent().is_some() => {
                self.question = Some(Question::MarkAssisted(aid))
            }
            Aid::Analysis => self.analysis = Some(Analysis::default()),
            Aid::WorstMove(worst_move_action) => {
                self.analysis.get_or_insert_default();
                self.worst_move_action = Some(worst_move_action);
                self.act_on_worst_move(context);
            }
            Aid::Why => return self.why().map_err(|reason| context.show_message(reason)).ok(),
            Aid::TakeOver => {
                return Some(Route::TakeOver(self.timeline.replay().clone().into(), self.at()));
            }
            Aid::Drill(goal) => return Some(Route::Drill(board, goal)),
            Aid::Editor => return Some(Route::Editor(Some(board))),
        }
        None
    }

    /// The screen that explains the coming move, or the game's end, or else why there is none.
    fn why(&mut self) -> Result<Route, &'static str> {
        const NOT_YET: &str = "The review has not got this far yet.";
        let (at, is_at_end) = (self.at(), self.at() == self.timeline.moves());
        let findings = self.analysis.get_or_insert_default().findings();
        let subject = match findings.of_move_after(at) {
            Some(judgement) if judgement.cost().loss > 0.0 => {
                WhySubject::Move(at + 1, *self.game.board(), *judgement)
            }
            Some(_) => return Err("The coming move gives up nothing."),
            None if is_at_end && !self.game.is_over() => {
                return Err("The game stops here, but it is not lost.");
            }
            None if is_at_end && at > 0 && findings.judged() == at => {
                WhySubject::Ending(self.timeline.replay().log().clone(), findings.review.clone())
            }
            None => return Err(NOT_YET),
        };
        Ok(Route::Why(subject.into()))
    }

    /// The library's entry, if analysis must wait until the player agrees to mark it assisted.
    fn entry_needing_consent(&self) -> Option<&Entry> {
        self.store.entry().filter(|entry| entry.is_spoiled_by_analysis(&self.timeline))
    }

    pub(super) fn consent_to(&mut self, aid: Aid, context: &mut Context) -> Option<Route> {
        if let Some(Err(error)) =
            self.entry_needing_consent().map(|entry| context.games().mark_assisted(entry))
        {
            context.show_error(format!("Cannot mark it: {error}."));
            return None;
        }
        self.timeline.mark_assisted();
        context.forget_bests();
        self.use_aid(aid, context)
    }

    pub(super) fn act_on_worst_move(&mut self, context: &mut Context) {
        let (Some(worst_move_action), Some(analysis)) = (self.worst_move_action, &self.analysis)
        else {
            return;
        };
        let worst =
            analysis.findings().summary.as_ref().map(|summary| summary.marks.first().copied());
        let Some(worst) = worst else { return };
        self.worst_move_action = None;
        let Some(at) = worst.and_then(|number| number.checked_sub(1)) else {
            return context.show_message("No move of this game is marked.");
        };
        self.jump(at, context);
        if let WorstMoveAction::Drill(goal) = worst_move_action {
            let number = grouped(at as u64 + 1);
            context
                .show_message(format!("This is the board before move {number}, the game's worst."));
            self.destination = self.use_aid(Aid::Drill(goal), context);
        }
    }

    /// Goes to just before the latest marked move up to here, counting the coming move. It returns
    /// `false` if there is none.
    pub(super) fn go_back_to_mistake(&mut self, context: &mut Context) -> bool {
        let mistake = self.marks().into_iter().rfind(|&at| at <= self.at());
        match mistake {
            Some(at) => self.jump(at, context),
            None if self.analysis.is_none() => {
                context.show_error("The review is off. E turns it on.")
            }
            None => context.show_error("No move is marked up to here."),
        }
        mistake.is_some()
    }
}
