//! The list of the organiser's decisions, for a contest's page and for an export.

use askama::Template;
use replay2048_contest::Decision;

use super::{filters, words};

/// With no more than these, a contest's page stays small whatever was decided.
const BRIEF_DECISIONS: usize = 8;

#[derive(Template)]
#[template(path = "decisions.html")]
pub(super) struct List<'a> {
    pub(super) decisions: &'a [Decision],
    /// Whether only the latest are shown, with long reasons cut short.
    pub(super) is_brief: bool,
}

impl List<'_> {
    pub(super) fn left_out(&self) -> usize {
        if self.is_brief { self.decisions.len().saturating_sub(BRIEF_DECISIONS) } else { 0 }
    }

    fn shown(&self) -> &[Decision] {
        &self.decisions[self.left_out()..]
    }

    fn reason(&self, decision: &Decision) -> Option<String> {
        Some(words::reason(decision.action.reason()?, self.is_brief))
    }
}
