//! Warnings that a review's figures mean less than they seem to.

use std::fmt;

use replay2048_core::{Rules, Variant};

use super::{Judgement, Review};
use crate::engine::Outlook;
use crate::figures::grouped;
use crate::tables::Exact;

const HIGH_ACCURACY: f64 = 80.0;
const MIN_DECISIONS: usize = 10;

/// Something to know before trusting a review. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// The engine has no figure but the risk, as on most sizes and on some huge tiles.
    OnlyRisk,
    /// Perfect play is for classic points, but the game has other rules.
    OtherRules,
    /// The size has a table, but this many moves were judged without it.
    Searched(usize),
    /// Few choices [mattered](Review::decisions), so the accuracy rests on little.
    FewDecisions {
        /// How many did.
        decisions: usize,
        /// How many moves there are.
        moves: usize,
    },
}

impl Review {
    /// Whether an accuracy says little of the player: it is high, but there were few
    /// [decisions](Self::decisions) to get wrong.
    pub fn means_little(accuracy: f64, decisions: usize) -> bool {
        accuracy >= HIGH_ACCURACY && decisions < MIN_DECISIONS
    }

    /// How many choices mattered. One that could have earned a mark counts in full, and a lesser one in
    /// part.
    pub fn decisions(&self) -> usize {
        self.judgements().iter().map(Judgement::stakes).sum::<f32>().round() as usize
    }

    /// Why the accuracy means little, if it does.
    pub fn weak_accuracy(&self) -> Option<Caveat> {
        let (decisions, moves) = (self.decisions(), self.judgements().len());
        let is_weak = Self::means_little(self.accuracy()?, decisions);
        is_weak.then_some(Caveat::FewDecisions { decisions, moves })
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
                "Here the engine grades only the risk of losing within {} moves.",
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
            Self::FewDecisions { moves: 1, .. } => {
                f.write_str("The accuracy means little: there is only 1 move.")
            }
            Self::FewDecisions { decisions, moves } => write!(
                f,
                "The accuracy means little: the choice mattered on {} of the {} moves.",
                if decisions == 0 {
                    "none".into()
                } else {
                    format!("only about {}", grouped(decisions as u64))
                },
                grouped(moves as u64)
            ),
        }
    }
}
