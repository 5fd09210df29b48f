//! The list of the organiser's decisions, for a contest's page and for an export.

use askama::Template;
use replay2048_contest::Decision;

use super::{filters, words};

/// The most decisions that a contest's page lists, so that it stays small.
pub(crate) const BRIEF_DECISIONS: u32 = 8;

#[derive(Template)]
#[template(path = "decisions.html")]
pub(super) struct List<'a> {
    pub(super) decisions: &'a [Decision],
    /// Whether long reasons are cut short.
    pub(super) is_brief: bool,
}

impl List<'_> {
    fn reason(&self, decision: &Decision) -> Option<String> {
        Some(words::reason(decision.action.reason()?, self.is_brief))
    }
}
