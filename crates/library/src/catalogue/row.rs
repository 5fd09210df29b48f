//! A game's facts as the cache stores them.

use replay2048_core::{Board, Variant};
use replay2048_record::seal::Ending;
use replay2048_record::{Status, Timestamp};
use serde::{Deserialize, Serialize};

use super::facts::Reading;
use super::filter::named;
use super::{Facts, Kind, SealFacts};

/// It goes up whenever a [`Row`] changes in shape or meaning.
pub(super) const EDITION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct Row {
    status: String,
    id: String,
    size: String,
    rules: String,
    player: Option<String>,
    started: Option<u64>,
    note: Option<String>,
    score: u64,
    moves: usize,
    tiles: Vec<u64>,
    seal: Option<SealRow>,
    /// Places in [`Kind::ALL`].
    kinds: Vec<usize>,
    is_checkable: bool,
    timed_moves: u64,
    millis: u64,
    splits: Option<Vec<(u64, u64)>>,
}

#[derive(Serialize, Deserialize)]
struct SealRow {
    key: String,
    contest: String,
    attempt: u32,
    ending: String,
}

impl Row {
    pub(super) fn new(status: Status, facts: Facts) -> Self {
        let seal = facts.seal.map(|seal| SealRow {
            key: seal.key.to_string(),
            contest: seal.contest.to_string(),
            attempt: seal.attempt,
            ending: seal.ending.to_string(),
        });
        Self {
            status: status.to_string(),
            id: facts.id,
            size: facts.variant.size().to_string(),
            rules: facts.variant.rules().to_string(),
            player: facts.player,
            started: facts.started.map(Timestamp::unix),
            note: facts.note,
            score: facts.score,
            moves: facts.moves,
            tiles: facts.board.tiles().collect(),
            seal,
            kinds: (0..Kind::ALL.len())
                .filter(|&it| facts.kinds.contains(&Kind::ALL[it]))
                .collect(),
            is_checkable: facts.is_checkable,
            timed_moves: facts.timed_moves,
            millis: facts.millis,
            splits: facts.splits,
        }
    }

    /// `None` if it makes no sense, so that its game is read again.
    pub(super) fn into_reading(self) -> Option<Reading> {
        let variant = Variant::new(self.size.parse().ok()?, self.rules.parse().ok()?);
        let seal = match self.seal {
            Some(seal) => Some(SealFacts {
                key: seal.key.parse().ok()?,
                contest: seal.contest.parse().ok()?,
                attempt: seal.attempt,
                ending: named(Ending::ALL, &seal.ending).ok()?,
            }),
            None => None,
        };
        let facts = Facts {
            variant,
            player: self.player,
            started: self.started.and_then(Timestamp::from_unix),
            note: self.note,
            score: self.score,
            moves: self.moves,
            board: Board::from_tiles(variant.size(), &self.tiles).ok()?,
            seal,
            id: self.id,
            kinds: self
                .kinds
                .iter()
                .map(|&it| Kind::ALL.get(it).copied())
                .collect::<Option<_>>()?,
            is_checkable: self.is_checkable,
            timed_moves: self.timed_moves,
            millis: self.millis,
            splits: self.splits,
        };
        let status = named(&[Status::Verified, Status::Legal], &self.status).ok()?;
        Some(Reading { status, troubles: Vec::new(), facts: Some(facts) })
    }
}
