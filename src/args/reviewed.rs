//! `--review`, for the commands that give standings.

use clap::ValueEnum;
use replay2048_contest::ReviewBudget;
use replay2048_record::text::counted;

use crate::output;

#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Reviewed {
    /// Which ranked games to review, for their accuracy. A move takes a few milliseconds
    #[arg(long, value_name = "GAMES", default_value = "leaders")]
    review: Games,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Games {
    None,
    /// The best games. No more are begun once 10,000 moves have been reviewed
    Leaders,
    All,
}

impl Reviewed {
    pub(crate) fn budget(self) -> ReviewBudget {
        match self.review {
            Games::None => ReviewBudget::default(),
            Games::Leaders => ReviewBudget::leaders(),
            Games::All => ReviewBudget::all(),
        }
    }

    /// Says how many games the budget left without an accuracy.
    pub(crate) fn note_refused(self, budget: &ReviewBudget) {
        if budget.refused() > 0 && self.review == Games::Leaders {
            let games = counted(budget.refused(), "other game");
            output::message(format_args!("note: --review all also finds the accuracy of {games}"));
        }
    }
}
