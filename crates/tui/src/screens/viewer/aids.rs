//! Analysis and taking over. On one's own unfinished game, either needs the `assisted` mark.

use super::Viewer;
use super::analysis::Analysis;
use crate::context::Context;
use crate::screens::Action;
use crate::screens::play::PlayScreen;

#[derive(Clone, Copy)]
pub(super) enum Aid {
    Analysis,
    TakeOver,
}

impl Viewer {
    pub(super) fn mistakes(&self) -> Vec<usize> {
        self.analysis.as_ref().map_or(Vec::new(), |analysis| analysis.findings().mistakes.clone())
    }

    pub(super) fn use_aid(&mut self, aid: Aid, context: &mut Context) -> Action {
        match aid {
            _ if self.home.spoiled_by_analysis(&self.timeline).is_some() => {
                self.awaiting_consent = Some(aid)
            }
            Aid::Analysis => {
                self.analysis = Some(Analysis::start(&self.timeline, self.at(), context))
            }
            Aid::TakeOver => {
                return Action::open(PlayScreen::take_over(
                    self.timeline.replay(),
                    self.at(),
                    context,
                ));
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
        self.use_aid(aid, context)
    }

    /// Puts the player just before the coming mistake, or else the last one.
    pub(super) fn try_again(&mut self, context: &mut Context) -> Action {
        let Some(at) = self.mistakes().into_iter().rfind(|&at| at <= self.at()) else {
            context.complain("No mistake is marked up to here.");
            return Action::Stay;
        };
        self.jump(at, context);
        self.use_aid(Aid::TakeOver, context)
    }
}
