//! The organiser's public decisions, which the site and the export list.

use std::collections::HashMap;
use std::fmt;

use replay2048_record::Moment;
use replay2048_record::text::counted;
use serde::{Deserialize, Serialize};
use serde_with::{As, DisplayFromStr};

use crate::Terms;
use crate::words::{differences, utc};

/// Something that the organiser did to a contest, which everyone may know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    /// When it was taken.
    #[serde(with = "As::<DisplayFromStr>")]
    pub at: Moment,
    /// What was done.
    #[serde(flatten)]
    pub action: Action,
}

/// What a [`Decision`] did. It displays as a sentence, with names and reasons unescaped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Action {
    /// A player lost their rank.
    Disqualify {
        /// Their name.
        player: String,
        /// The reason.
        disqualified: String,
    },
    /// A disqualification was undone.
    Reinstate {
        /// Their name.
        player: String,
        /// Always null. It is here so that the JSON of both decisions has the same key.
        disqualified: (),
    },
    /// An attempt stopped counting, and its player got another.
    Void {
        /// Their name.
        player: String,
        /// The attempt's number.
        attempt: u32,
        /// The reason.
        why: String,
    },
    /// An invitation was withdrawn.
    Uninvite {
        /// Their name, if the standings show it. An unused invitation stays private.
        player: Option<String>,
    },
    /// A player's name and games were erased, by the organiser or at their own wish.
    Remove {
        /// How many attempts they had.
        attempts: u32,
    },
    /// The terms were changed.
    Edit {
        /// The old terms.
        before: Box<Terms>,
        /// The new terms.
        after: Box<Terms>,
        /// How many attempts were voided, because the board or the rules changed.
        voided: u32,
    },
    /// A closed contest was opened again.
    Reopen {
        /// The terms that it closed with.
        before: Box<Terms>,
        /// The new terms.
        after: Box<Terms>,
    },
    /// The referee was restored from a backup, and so forgot all that came after it.
    Restore {
        /// When the backup was made, unless it was a plain copy of the database.
        #[serde(with = "As::<Option<DisplayFromStr>>")]
        backup: Option<Moment>,
        /// How many of this contest's attempts were under way, and were sealed as they stood.
        stopped: u32,
    },
    /// An earlier contest of this name was deleted after play had begun.
    Delete {
        /// How many attempts it had.
        attempts: u32,
    },
}

impl Action {
    /// The player that the decision is about, if any.
    pub fn player(&self) -> Option<&str> {
        match self {
            Self::Disqualify { player, .. }
            | Self::Reinstate { player, .. }
            | Self::Void { player, .. } => Some(player),
            Self::Uninvite { player } => player.as_deref(),
            _ => None,
        }
    }

    /// The reason that the organiser gave, if any.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Disqualify { disqualified: why, .. } | Self::Void { why, .. } => Some(why),
            _ => None,
        }
    }

    /// The decision's sentence, without the [player](Self::player) before it or the
    /// [reason](Self::reason) after it. A page needs those separately, since they are users' text.
    pub fn summary(&self) -> String {
        let attempts = |count: &u32| counted(*count as usize, "attempt");
        match self {
            Self::Disqualify { .. } => "was disqualified".into(),
            Self::Reinstate { .. } => "was reinstated".into(),
            Self::Void { attempt, .. } => format!("had attempt {attempt} voided"),
            Self::Uninvite { player: Some(_) } => "had their link withdrawn".into(),
            Self::Uninvite { player: None } => "An unused invitation was withdrawn".into(),
            Self::Remove { attempts: count } => {
                format!("A player was removed, with {}", attempts(count))
            }
            Self::Edit { before, after, voided: 0 } => {
                format!("The organiser changed {}", differences(before, after))
            }
            Self::Edit { before, after, voided } => format!(
                "The organiser changed {}, which voided {}",
                differences(before, after),
                attempts(voided)
            ),
            Self::Reopen { before, after } => {
                let how =
                    if before.announced_close.is_some() { "an early close" } else { "its close" };
                let closed =
                    before.closes.map(|at| format!(" at {}", utc(&at))).unwrap_or_default();
                let until = after.closes.as_ref().map_or("further notice".into(), utc);
                format!("The organiser reopened it until {until}, after {how}{closed}")
            }
            Self::Restore { backup, stopped } => {
                let made = backup.map(|made| format!(" of {}", utc(&made))).unwrap_or_default();
                let mut words = format!(
                    "The referee was restored from a backup{made}, and lost any later play"
                );
                if *stopped > 0 {
                    words += &format!(". That ended {} under way", attempts(stopped));
                }
                words
            }
            Self::Delete { attempts: count } => {
                format!("An earlier contest of this name was deleted, with {}", attempts(count))
            }
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(player) = self.player() {
            write!(f, "{player} ")?;
        }
        f.write_str(&self.summary())?;
        self.reason().map_or(Ok(()), |why| write!(f, ": {why}"))
    }
}

/// Each player who is still disqualified after all these decisions, with the reason.
pub fn disqualified(decisions: &[Decision]) -> HashMap<&str, &str> {
    let mut reasons = HashMap::new();
    for decision in decisions {
        match &decision.action {
            Action::Disqualify { player, disqualified } => {
                reasons.insert(&**player, &**disqualified)
            }
            Action::Reinstate { player, .. } => reasons.remove(&**player),
            _ => None,
        };
    }
    reasons
}
