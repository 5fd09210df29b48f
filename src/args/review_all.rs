//! `--review-all`, for the commands that print standings.

use replay2048_contest::ReviewBudget;
use replay2048_record::text::counted;

use crate::output;

#[derive(Clone, Copy, clap::Args)]
pub(crate) struct ReviewAll {
    /// Find the accuracy of every ranked game. Otherwise only the leaders' games are reviewed, up to
    /// 10,000 moves in all
    #[arg(long)]
    review_all: bool,
}

impl ReviewAll {
    pub(crate) fn budget(self) -> ReviewBudget {
        if self.review_all { ReviewBudget::all() } else { ReviewBudget::leaders() }
    }

    /// Says how many games the budget left without an accuracy.
    pub(crate) fn note_refused(budget: &ReviewBudget) {
        if budget.refused() > 0 {
            let games = counted(budget.refused(), "game");
            output::message(format_args!("note: --review-all finds the accuracy of {games} more"));
        }
    }
}
