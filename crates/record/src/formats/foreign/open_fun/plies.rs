//! Building a game from the app's slides and placements.

use replay2048_core::{Direction, Log, Moves, Rules, Size, Spawn, Variant};

use super::placements::Placements;
use super::schema::{Ply, PlyKind, Tile};
use crate::formats::foreign::unsupported;
use crate::formats::{Format, Opened};
use crate::limits::{self, LimitError};
use crate::{ErrorKind, ReadError, Replay};

const MAX_STARTING_TILES: usize = 2;
const NO_NEW_TILE: &str = "it has a slide that no new tile follows";

/// The plies so far.
struct Plies {
    size: Size,
    moves: Moves,
    /// The starting tiles, and then one after each move.
    placements: Placements,
    /// How many placements come before the first slide.
    opening: usize,
    times: Vec<Option<u32>>,
    clock: u32,
    has_retries: bool,
}

/// Returns the game, and whether its last slide was followed by a placement.
pub(super) fn read(
    size: Size,
    stream: impl Iterator<Item = serde_json::Result<Ply>>,
    final_board: &[u8],
) -> Result<(Opened, bool), ReadError> {
    let mut plies = Plies {
        size,
        moves: Moves::new(),
        placements: Placements::new(size),
        opening: 0,
        times: Vec::new(),
        clock: 0,
        has_retries: false,
    };
    for ply in stream {
        let ply = ply?;
        plies.has_retries |= ply.retries > 0;
        match ply.ply {
            PlyKind::Load => {
                return Err(unsupported("it loads a position in the middle of the game"));
            }
            PlyKind::Place => plies.place(&ply)?,
            slide => plies.slide(Direction::ALL[slide as usize], &ply)?,
        }
    }
    let is_whole = !plies.awaits_tile();
    Ok((Opened::new(plies.finish(final_board)?, Format::OpenFun), is_whole))
}

impl Plies {
    fn awaits_tile(&self) -> bool {
        self.placements.count() < self.opening + self.moves.len()
    }

    fn place(&mut self, ply: &Ply) -> Result<(), ReadError> {
        if self.moves.is_empty() && self.opening < MAX_STARTING_TILES {
            self.opening += 1;
        } else if !self.awaits_tile() {
            return Err(unsupported("it places more tiles than the usual rules do"));
        }
        let spawn = ply.moves.only.and_then(|Tile { piece, square }| {
            let cell = self.size.cell(square.y.into(), square.x.into())?;
            Spawn::new(cell, 1u64.checked_shl(piece.into())?)
        });
        let spawn = spawn
            .ok_or_else(|| ReadError::malformed("a placement is not one 2 or 4 on the board"))?;
        self.placements.place(spawn);
        Ok(())
    }

    fn slide(&mut self, direction: Direction, ply: &Ply) -> Result<(), ReadError> {
        let is_retried = ply.retries > 0;
        if self.awaits_tile() {
            if !is_retried {
                return Err(unsupported(NO_NEW_TILE));
            }
            self.placements.place_unknown(false)?;
        } else if is_retried && self.moves.is_empty() && self.opening < MAX_STARTING_TILES {
            // A game starts with one tile or two, so after one, a second may have been dropped.
            self.placements.place_unknown(self.opening > 0)?;
            self.opening += 1;
        }
        // One past the limit may be a last slide with no tile, which is left out.
        LimitError::Moves.fail_unless(self.moves.len() <= limits::MOVES)?;
        self.moves.push(direction);
        let seconds =
            ply.seconds.and_then(|now| now.checked_sub(std::mem::replace(&mut self.clock, now)));
        self.times.push(seconds.map(|seconds| seconds.saturating_mul(1000)));
        self.placements.slide(direction, ply.moves.movers)
    }

    fn finish(mut self, final_board: &[u8]) -> Result<Replay, ReadError> {
        if self.opening == 0 && self.moves.is_empty() {
            return Err(ReadError::new(ErrorKind::Truncated, "cut short after its header"));
        }
        let spawns = self.placements.finish(final_board);
        let (start, spawns) = spawns.split_at(self.opening);
        let start: Vec<Spawn> = start.iter().copied().flatten().collect();
        let mut log = Log::listed(Variant::new(self.size, Rules::Classic), &start, [])
            .map_err(ReadError::malformed)?;
        for (number, (direction, spawn)) in (1..).zip(self.moves.iter().zip(spawns)) {
            let unexplained = || {
                let message = format!(
                    "{NO_NEW_TILE}, which is not supported: no tile after move {number} fits the moves that come later"
                );
                ReadError::new(ErrorKind::Unsupported, message)
            };
            log.push(direction, spawn.ok_or_else(unexplained)?);
        }
        self.times.truncate(spawns.len());
        let mut replay = Replay::new(log)?;
        replay.set_times(self.times)?;
        replay.set_assisted(self.has_retries);
        Ok(replay)
    }
}
