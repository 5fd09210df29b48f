//! The verdict and the seal, in plain words.

use replay2048_core::Origin;
use replay2048_record::seal::RefereeKey;
use replay2048_record::{Rejection, Status, Verified};

const SEAL_PROVES: &str = "this player made these moves, once, with no tile known ahead and no move \
    taken back";
const SEAL_LIMITS: &str = "A seal does not prove that no engine or friend helped, that one person did \
    not enter twice, or that the organiser kept the tiles secret.";

pub(super) struct Verdict {
    /// A few words, for beside the player's name.
    pub(super) label: String,
    /// The class that colours it.
    pub(super) tone: &'static str,
    pub(super) paragraphs: Vec<String>,
}

impl Verdict {
    pub(super) fn new(
        judged: &Result<Verified, Rejection>,
        origin: Origin,
        own_key: Option<RefereeKey>,
        is_whole: bool,
    ) -> Self {
        let mut verdict = match judged {
            Ok(verified) => match verified.seal() {
                Some(seal) => Self::sealed(own_key.map(|key| key == seal.key)),
                None if !origin.is_whole_game() => Self::set_up(),
                None => Self::unsealed(verified.status()),
            },
            Err(rejection) => {
                Self::of("Rejected", "bad", &[&format!("This replay fails, because {rejection}.")])
            }
        };
        if !is_whole {
            verdict.label = format!("Whole game: {}", verdict.label.to_lowercase());
            let scope = "This page holds only part of the game. The verdict is on all of it.";
            verdict.paragraphs.insert(0, scope.into());
        }
        verdict
    }

    fn set_up() -> Self {
        let proved = "Every move is legal, and the score is right.";
        let limits = "But the game starts from a board that someone set up, so it is not a whole \
            game, and its score compares with no other. Nor is it proved who played, or how fast.";
        Self::of("Legal", "warning", &[proved, limits])
    }

    fn unsealed(status: Status) -> Self {
        if status == Status::Verified {
            let proved =
                "Every move is legal, every tile comes from the seed, and the score is right.";
            let limits = "That does not prove who played or how fast, nor that they never looked \
                ahead, took a move back or had help.";
            Self::of("Verified", "good", &[proved, limits])
        } else {
            let proved = "Every move is legal, and the score is right.";
            let limits = "But no seed or referee vouches for the new tiles, so they could have been \
                chosen. Nor is it proved who played, or how fast.";
            Self::of("Legal", "warning", &[proved, limits])
        }
    }

    /// `is_own` is whether the key is the site's, if the page is on a site that has one.
    fn sealed(is_own: Option<bool>) -> Self {
        let legal = "Every move is legal, and the score is right.";
        match is_own {
            Some(true) => {
                let proved = format!(
                    "{legal} This site's referee dealt the tiles and sealed the game: {SEAL_PROVES}."
                );
                Self::of("Verified and sealed", "good", &[&proved, SEAL_LIMITS])
            }
            Some(false) => {
                let warning = format!(
                    "{legal} But the seal is not this site's: another key made it, and anyone can \
                    make a key. The game counts in no contest here, whatever contest it names."
                );
                let proved = format!("Only if you trust that key does it show that {SEAL_PROVES}.");
                Self::of("Sealed by another key", "warning", &[&warning, &proved, SEAL_LIMITS])
            }
            None => {
                let proved = format!(
                    "{legal} The game is sealed, but anyone can make a key, so compare this one \
                    with the organiser's. If you trust it, {SEAL_PROVES}."
                );
                Self::of("Verified, with a seal", "good", &[&proved, SEAL_LIMITS])
            }
        }
    }

    fn of(label: &str, tone: &'static str, paragraphs: &[&str]) -> Self {
        Self {
            label: label.into(),
            tone,
            paragraphs: paragraphs.iter().map(|&it| it.into()).collect(),
        }
    }
}
