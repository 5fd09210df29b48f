//! What each form cannot hold, so that nothing is dropped in silence.

use replay2048_core::Rules;

use super::Form;
use super::foreign::vrs;
use crate::Replay;

impl Replay {
    /// The parts of this replay that writing it in `form` leaves out or changes, as phrases such
    /// as `the times`. They are for people, and their wording may change.
    pub fn losses(&self, form: Form) -> Vec<&'static str> {
        let (log, is_vrs) = (self.log(), form == Form::Vrs);
        let is_terse = is_vrs || form == Form::ShareCode;
        let losses = [
            (
                is_vrs && log.seed().is_some(),
                "the seed (its spawns are listed, so the id changes and it is only legal)",
            ),
            (
                is_vrs && log.variant().rules() != Rules::Classic,
                "the rule set (it scores as classic)",
            ),
            (
                is_vrs && log.starting_tiles().len() == 1,
                "the first move (it starts from the two tiles after that)",
            ),
            (is_vrs && self.claim().is_some(), "the claimed score"),
            (is_vrs && self.player().is_some(), "the player"),
            (is_vrs && self.started().is_some(), "the date"),
            (is_vrs && self.is_bot(), "the bot mark"),
            (is_vrs && self.is_assisted(), "the assisted mark"),
            (
                is_vrs && !self.times().all(vrs::keeps_time),
                "the exact times (they are rounded down)",
            ),
            (form == Form::ShareCode && self.is_timed(), "the times"),
            (is_terse && self.note().is_some(), "the note"),
            (is_terse && !self.bookmarks().is_empty(), "the bookmarks"),
            (
                form != Form::Binary && !self.unknown_sections.is_empty(),
                "the sections from a newer replay2048",
            ),
        ];
        losses.into_iter().filter_map(|(is_lost, part)| is_lost.then_some(part)).collect()
    }
}
