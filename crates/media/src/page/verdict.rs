//! What a page says of how far its game can be trusted: a label, and what that does and does not
//! prove.

use replay2048_core::Origin;
use replay2048_record::seal::RefereeKey;
use replay2048_record::{Rejection, Replay, Verified};

use crate::trust::{self, Trust};

const MOVES_ARE_VALID: &str = "Every move follows the rules, and the score is right.";
const SEAL_PROVES: &str = "this player made these moves, once, with no tile known ahead and no move \
    taken back";
const SEAL_LIMITS: &str = "A seal does not prove that no engine or friend helped, that one person did \
    not enter twice, or that the organiser kept the tiles secret.";

const PLAYED_WITH_HELP: &str = "This game is marked as played with help: its player could undo, ask \
    for hints or see the review, or was following another game.";

pub(super) struct Verdict {
    /// A few words, to show beside the player's name.
    pub(super) label: String,
    /// The CSS class that colours the label.
    pub(super) tone: &'static str,
    pub(super) paragraphs: Vec<String>,
}

impl Verdict {
    /// `site_key` is the key of the site's own referee, if the page is on a site that has one.
    pub(super) fn new(
        judged: &Result<Verified, Rejection>,
        replay: &Replay,
        site_key: Option<RefereeKey>,
        is_whole: bool,
    ) -> Self {
        let origin = replay.origin();
        let trust = Trust::of(judged, origin, site_key);
        let tone = match trust {
            Trust::Refereed | Trust::ScoreVerified => "good",
            Trust::KeyNotChecked | Trust::ValidMoves => "neutral",
            Trust::UnknownReferee => "warning",
            Trust::Rejected => "bad",
        };
        let mut label = trust.to_string();
        let mut paragraphs = explain(trust, origin);
        if let Err(rejection) = judged {
            paragraphs
                .push(format!("This replay fails, because {}.", trust::why_rejected(rejection)));
        }
        if replay.is_assisted() {
            paragraphs.push(PLAYED_WITH_HELP.into());
        }
        if !is_whole {
            label = format!("Whole game: {}", label.to_lowercase());
            let scope = "This page holds only part of the game. The verdict is on all of it.";
            paragraphs.insert(0, scope.into());
        }
        Self { label, tone, paragraphs }
    }
}

/// Paragraphs on what is proved of a game, and what is not. A rejected game has none.
fn explain(trust: Trust, origin: Origin) -> Vec<String> {
    match trust {
        Trust::Refereed => vec![
            format!(
                "{MOVES_ARE_VALID} This site's referee dealt the tiles, and signed the game with a \
                seal: {SEAL_PROVES}."
            ),
            SEAL_LIMITS.into(),
        ],
        Trust::KeyNotChecked => vec![
            format!(
                "{MOVES_ARE_VALID} A referee signed the game with a seal, but anyone can make a key, \
                so compare this one with the organiser's. If you trust it, {SEAL_PROVES}."
            ),
            SEAL_LIMITS.into(),
        ],
        Trust::UnknownReferee => vec![
            format!(
                "{MOVES_ARE_VALID} But the seal is not this site's: another key made it, and anyone \
                can make a key. The game counts in no contest here, whatever contest it names."
            ),
            format!("Only if you trust that key does it show that {SEAL_PROVES}."),
            SEAL_LIMITS.into(),
        ],
        Trust::ScoreVerified => vec![
            "Every move follows the rules, every tile comes from the seed, and the score is right."
                .into(),
            "That does not prove who played or how fast, nor that they never looked ahead, took a \
            move back or had help."
                .into(),
        ],
        Trust::ValidMoves if origin.is_whole_game() => vec![
            MOVES_ARE_VALID.into(),
            "The new tiles came with the file, as is normal for a game from another program, so \
            nothing shows that they were random. Nor is it proved who played, or how fast."
                .into(),
        ],
        Trust::ValidMoves => vec![
            MOVES_ARE_VALID.into(),
            "The game starts from a board that someone set up, so it is not a whole game, and its \
            score compares with no other. Nor is it proved who played, or how fast."
                .into(),
        ],
        Trust::Rejected => Vec::new(),
    }
}
