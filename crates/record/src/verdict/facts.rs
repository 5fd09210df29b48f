//! What is known of a game once it has been played through.
//!
//! To add a fact, give [`Facts`] a field, fill it in [`Facts::new`], raise [`Facts::EDITION`], and
//! give it a key in [`VerdictRow`](crate::VerdictRow). It then reaches the library's catalogue,
//! `verify --json` and `list --json`.

use replay2048_core::{Board, Game, Origin, Variant};
use serde::{Deserialize, Serialize};

use super::cached;
use crate::replay::has_made_target;
use crate::seal::Seal;
use crate::{Id, Replay, Timestamp};

/// A game without its moves, for lists and standings. Times are left out, since decoding them costs
/// more than verifying does. So is the note, since ranking holds the facts of every entry at once.
///
/// Its serialised fields are only for caches. Programs read [`VerdictRow`](crate::VerdictRow).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facts {
    /// The game's identity.
    pub id: Id,
    /// Its size and rule set.
    #[serde(with = "cached::variant")]
    pub variant: Variant,
    /// Where its tiles come from.
    #[serde(with = "cached::OriginFields")]
    pub origin: Origin,
    /// What its legal moves score.
    pub score: u64,
    /// The number of legal moves.
    pub moves: usize,
    /// The board after the last of them.
    #[serde(with = "cached::board")]
    pub board: Board,
    /// Who is said to have played.
    pub player: Option<String>,
    /// When it is said to have started.
    #[serde(with = "cached::started")]
    pub started: Option<Timestamp>,
    /// The replay's `assisted` mark.
    pub assisted: bool,
    /// The replay's `bot` mark.
    pub bot: bool,
    /// The tile at which it ends, if it is a speedrun.
    pub target: Option<u64>,
    /// Its seal, if it has a good one.
    #[serde(with = "cached::seal")]
    pub seal: Option<Box<Seal>>,
}

impl Facts {
    /// The version of these fields. Raise it whenever one is added or changes its meaning, so that
    /// caches are rebuilt.
    pub const EDITION: u32 = 1;

    pub(super) fn new(replay: &Replay, end: &Game, seal: Option<Seal>) -> Self {
        Self {
            id: replay.id(),
            variant: end.variant(),
            origin: replay.origin(),
            score: end.score(),
            moves: end.moves(),
            board: *end.board(),
            player: replay.player().map(str::to_owned),
            started: replay.started(),
            assisted: replay.is_assisted(),
            bot: replay.is_bot(),
            target: replay.target(),
            seal: seal.map(Box::new),
        }
    }

    /// Whether no move is left. This is what `--finished` demands, and the JSON key `finished`.
    pub fn is_over(&self) -> bool {
        self.board.is_over()
    }

    /// As [`Replay::is_finished`]: the game [is over](Facts::is_over), or its target is made.
    pub fn is_finished(&self) -> bool {
        self.is_over() || has_made_target(self.target, &self.board)
    }

    /// Whether more moves can be added: it is neither [finished](Facts::is_finished) nor sealed.
    /// This is the library's `kind:unfinished`.
    pub fn can_continue(&self) -> bool {
        !self.is_finished() && self.seal.is_none()
    }
}
