//! Analysis and taking over. On one's own unfinished game, either needs the `assisted` mark.

use super::analysis::Analysis;
use super::{Aid, Question, Viewer};
use crate::context::Context;
use crate::screen::{Action, Route};

impl Viewer {
    pub(super) fn mistakes(&self) -> Vec<usize> {
        self.analysis.as_ref().map_or(Vec::new(), |analysis| analysis.findings().mistakes.clone())
    }

    pub(super) fn use_aid(&mut self, aid: Aid) -> Action {
        match aid {
            _ if self.home.spoiled_by_analysis(&self.timeline).is_some() => {
                self.question = Some(Question::MarkAssisted(aid))
            }
            Aid::Analysis => self.analysis = Some(Analysis::default()),
            Aid::TakeOver => {
                let replay = self.timeline.replay().clone();
                return Action::Open(Route::TakeOver(replay.into(), self.at()));
            }
        }
        Action::Stay
    }

    pub(super) fn consent_to(&mut self, aid: Aid, context: &mut Context) -> Action {
        if let Some(Err(error)) = self
            .home
            .spoiled_by_analysis(&self.timeline)
            .map(|entry| context.library.mark_assisted(entry))
        {
            context.complain(format!("Cannot mark it: {error}."));
            return Action::Stay;
        }
        self.timeline.mark_assisted();
        context.forget_bests();
        self.use_aid(aid)
    }

    /// Puts the player just before the coming mistake, or else the last one.
    pub(super) fn try_again(&mut self, context: &mut Context) -> Action {
        let Some(at) = self.mistakes().into_iter().rfind(|&at| at <= self.at()) else {
            context.complain("No mistake is marked up to here.");
            return Action::Stay;
        };
        self.jump(at, context);
        self.use_aid(Aid::TakeOver)
    }
}
