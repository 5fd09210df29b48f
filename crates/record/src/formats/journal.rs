//! A game in progress: a binary replay, followed by a small record for each thing that happens.

use replay2048_core::{Direction, Spawn};

use super::{Format, Opened, binary};
use crate::coding::plain::{spawn_byte, spawn_from_byte};
use crate::formats::Header;
use crate::limits::{self, LimitError};
use crate::{Coding, ErrorKind, Id, ReadError, Replay};

pub(super) const MAGIC: &[u8; 4] = b"\x89R2J";
const RECORD_BYTES: usize = 10;
const UNDO: u8 = 4;
const ASSISTED: u8 = 5;

/// What one record says.
#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// A move was played.
    Move {
        /// The way that the tiles slid.
        direction: Direction,
        /// The tile that appeared.
        spawn: Spawn,
        /// How long the move took.
        millis: u32,
    },
    /// The last move was taken back.
    Undo,
    /// The game was marked `assisted`.
    Assisted,
}

/// A journal's running checksum. Each record's checksum covers everything before it, so no record
/// can be moved or dropped.
#[derive(Clone, Copy, Debug)]
pub struct Chain(u32);

impl Chain {
    /// Starts a journal that continues from `base`, and returns its first bytes.
    pub fn begin(base: &Replay) -> (Self, Vec<u8>) {
        let base = base.to_binary(Coding::Plain);
        let header = [&MAGIC[..], &(base.len() as u32).to_le_bytes(), &base].concat();
        (Self::after(&base), header)
    }

    fn after(base: &[u8]) -> Self {
        Self(base.last_chunk().copied().map_or(0, u32::from_le_bytes))
    }

    /// The bytes to append for the next event.
    pub fn record(&mut self, event: Event) -> [u8; RECORD_BYTES] {
        let (kind, spawn, millis) = match event {
            Event::Move { direction, spawn, millis } => {
                (direction as u8, spawn_byte(spawn), millis)
            }
            Event::Undo => (UNDO, 0, 0),
            Event::Assisted => (ASSISTED, 0, 0),
        };
        let mut record = [kind, spawn, 0, 0, 0, 0, 0, 0, 0, 0];
        record[2..6].copy_from_slice(&millis.to_le_bytes());
        *self = self.extended(&record[..6]);
        record[6..].copy_from_slice(&self.0.to_le_bytes());
        record
    }

    fn extended(self, body: &[u8]) -> Self {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(body);
        Self(hasher.finalize())
    }
}

/// The intact part of a journal.
#[derive(Debug)]
pub struct Recovered {
    /// The game after the last good record.
    pub opened: Opened,
    /// The id of the game before the first record.
    pub base_id: Id,
    /// The checksum that the next record continues.
    pub chain: Chain,
    /// The length of the intact part, which is where the next record goes.
    pub good_bytes: usize,
    /// Whether whole records were lost, and not just a partly written last one.
    pub is_damaged: bool,
}

/// Reads the header. Each record might undo a move, so the game may have that many fewer moves than
/// its base.
pub(super) fn header(file: &[u8]) -> Option<Header> {
    let (base, records) = split_base(file)?;
    let base = binary::header(base)?;
    let moves = base.min_moves.saturating_sub(records.len() / RECORD_BYTES);
    Some(Header { min_moves: moves, ..base })
}

/// Reads a journal up to its first record that is incomplete or fails its checksum.
pub fn recover(file: &[u8]) -> Result<Recovered, ReadError> {
    let (base, mut records) = split_base(file).ok_or_else(|| {
        ReadError::new(ErrorKind::Truncated, "a journal that is cut short before its first move")
    })?;
    let (mut replay, mut chain) = (binary::decode(base)?, Chain::after(base));
    // Moves are applied only at the end, so that undoing one never costs more than its record.
    let (base_id, mut kept, mut added) = (replay.id(), replay.log().moves().len(), Vec::new());
    while let Some((record, rest)) = records.split_first_chunk::<RECORD_BYTES>() {
        let [kind, spawn, t0, t1, t2, t3, checksum @ ..] = *record;
        let next = chain.extended(&record[..6]);
        if next.0 != u32::from_le_bytes(checksum) {
            break;
        }
        match kind {
            UNDO if added.pop().is_none() => kept = kept.saturating_sub(1),
            UNDO => {}
            ASSISTED => replay.set_assisted(true),
            _ => {
                let direction = Direction::ALL.get(usize::from(kind));
                let direction = direction
                    .ok_or_else(|| ReadError::newer(format_args!("journal record {kind}")))?;
                let spawn = spawn_from_byte(spawn)
                    .ok_or_else(|| ReadError::malformed("a record names no cell"))?;
                LimitError::Moves.fail_unless(kept + added.len() < limits::MOVES)?;
                added.push((*direction, spawn, u32::from_le_bytes([t0, t1, t2, t3])));
            }
        }
        (chain, records) = (next, rest);
    }
    replay.truncate(kept);
    for (direction, spawn, millis) in added {
        replay.push(direction, spawn, Some(millis))?;
    }
    let is_damaged = records.len() >= RECORD_BYTES;
    let moves = replay.log().moves().len();
    let mut opened = Opened::new(replay, Format::Journal);
    if !records.is_empty() {
        let state = if is_damaged { "damaged" } else { "torn" };
        opened.notices.push(format!(
            "the journal is {state} after move {moves}; the game is whole up to there"
        ));
    }
    Ok(Recovered { opened, base_id, chain, good_bytes: file.len() - records.len(), is_damaged })
}

fn split_base(file: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = file.strip_prefix(MAGIC)?.split_first_chunk()?;
    rest.split_at_checked(u32::from_le_bytes(*length) as usize)
}
