//! Warnings that a review's figures mean less than they seem to.

use std::fmt;

use replay2048_core::{Rules, Variant};

use super::Review;
use crate::engine::Outlook;
use crate::figures::grouped;
use crate::tables::Exact;

/// With fewer moves that mattered than this, accuracy says little of the player.
const MIN_DECISIONS: usize = 10;

/// Something to know before trusting a review. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// The engine has no figure but the risk on this size.
    OnlyRisk,
    /// Perfect play is for classic points, but the game has other rules.
    OtherRules,
    /// The size has a table, but this many moves were judged without it.
    Searched(usize),
    /// Few moves had a choice that would have earned a mark, so the accuracy rests on little.
    FewDecisions {
        /// How many moves had such a choice.
        decisions: usize,
        /// How many moves there are.
        moves: usize,
    },
}

impl Review {
    /// Why the accuracy means little, if it does.
    pub fn weak_accuracy(&self) -> Option<Caveat> {
        let (judgements, moves) = (self.judgements(), self.judgements().len());
        let decisions = judgements.iter().filter(|judgement| judgement.stakes() == 1.0).count();
        (decisions < MIN_DECISIONS && self.accuracy().is_some())
            .then_some(Caveat::FewDecisions { decisions, moves })
    }

    /// What to say beside this review of a game of `variant`.
    pub fn caveats(&self, variant: Variant) -> Vec<Caveat> {
        let (judgements, moves) = (self.judgements(), self.judgements().len());
        let searched = judgements.iter().filter(|one| !one.assessment().is_exact()).count();
        let caveats = [
            (judgements.iter().all(|one| one.outlook().points.is_none()), Caveat::OnlyRisk),
            (searched < moves && variant.rules() != Rules::Classic, Caveat::OtherRules),
            (searched > 0 && Exact::covers(variant.size()), Caveat::Searched(searched)),
        ];
        let caveats = caveats.into_iter().filter(|&(applies, _)| applies && moves > 0);
        caveats.map(|(_, caveat)| caveat).chain(self.weak_accuracy()).collect()
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OnlyRisk => write!(
                f,
                "On this size, the engine grades only the risk of losing within {} moves.",
                Outlook::RISK_MOVES
            ),
            Self::OtherRules => {
                f.write_str("Perfect play is for classic points, not for this score.")
            }
            Self::Searched(1) => {
                f.write_str("1 move was judged by search, since no table holds its board.")
            }
            Self::Searched(moves) => write!(
                f,
                "{} moves were judged by search, since no table holds their boards.",
                grouped(moves as u64)
            ),
            Self::FewDecisions { decisions, moves } => write!(
                f,
                "The accuracy means little: a wrong choice would have been marked on {} of the {} moves.",
                if decisions == 0 {
                    "none".into()
                } else {
                    format!("only {}", grouped(decisions as u64))
                },
                grouped(moves as u64)
            ),
        }
    }
}
