//! A game's new tiles, including those that the app left out of its file and that must be inferred.
//!
//! The app drops the placement before each slide that was taken back and played again. That tile
//! shows once it moves, which may be many slides later, or else on the final board. So every
//! possible tile is tried, and a guess is dropped at the first ply that does not fit it.

use replay2048_core::{Board, Direction, Size, Spawn};

use super::schema::Movers;
use crate::{ErrorKind, ReadError};

/// The work allowed, in boards tried and guesses copied. An honest game stays far within it.
const INITIAL_WORK_BUDGET: usize = 1 << 18;
const WORK_BUDGET_PER_SLIDE: usize = 512;
/// The most candidates at once. It bounds memory, however much of the work budget is left.
const MAX_CANDIDATES: usize = 1 << 16;

pub(super) struct Placements {
    /// The new tiles in order, with `None` for one that is not known yet.
    spawns: Vec<Option<Spawn>>,
    /// The boards that fit the plies so far. There are none after an illegal move.
    candidates: Vec<Candidate>,
    work_left: usize,
}

/// A board that the game may have reached.
#[derive(Clone)]
struct Candidate {
    board: Board,
    /// The tiles that were guessed to reach it, each with its index in `spawns`.
    guesses: Vec<(usize, Spawn)>,
}

impl Placements {
    pub(super) fn new(size: Size) -> Self {
        let start = Candidate { board: Board::empty(size), guesses: Vec::new() };
        Self { spawns: Vec::new(), candidates: vec![start], work_left: INITIAL_WORK_BUDGET }
    }

    pub(super) fn count(&self) -> usize {
        self.spawns.len()
    }

    pub(super) fn place(&mut self, spawn: Spawn) {
        self.spawns.push(Some(spawn));
        self.advance(|candidate| candidate.board.with_spawn(spawn));
    }

    /// Places a tile that the file does not give. If it `may_be_absent`, there may have been none.
    pub(super) fn place_unknown(&mut self, may_be_absent: bool) -> Result<(), ReadError> {
        let index = self.spawns.len();
        self.spawns.push(None);
        for candidate in std::mem::take(&mut self.candidates) {
            let cells = candidate.board.empty_cells();
            for spawn in cells.flat_map(|cell| [2, 4].map(|tile| Spawn::new(cell, tile))).flatten()
            {
                self.spend(1 + candidate.guesses.len())?;
                let guesses = [&candidate.guesses[..], &[(index, spawn)]].concat();
                let board = candidate.board.with_spawn(spawn);
                self.candidates.extend(board.map(|board| Candidate { board, guesses }));
            }
            if may_be_absent {
                self.candidates.push(candidate);
            }
        }
        Ok(())
    }

    pub(super) fn slide(&mut self, direction: Direction, movers: Movers) -> Result<(), ReadError> {
        self.work_left = self.work_left.saturating_add(WORK_BUDGET_PER_SLIDE);
        self.spend(self.candidates.len())?;
        self.advance(|Candidate { board, guesses }| {
            let fits = guesses.is_empty() || Movers::of(board, direction) == movers;
            if fits { board.slide(direction).map(|slide| slide.board) } else { None }
        });
        // Guesses that lead to one board have the same future and score, so any of them will do.
        self.candidates.sort_by(|one, other| one.board.exponents().cmp(other.board.exponents()));
        self.candidates.dedup_by_key(|candidate| candidate.board);
        if let [only] = &mut self.candidates[..] {
            for (index, spawn) in only.guesses.drain(..) {
                self.spawns[index] = Some(spawn);
            }
        }
        Ok(())
    }

    /// Uses the final board to settle the remaining guesses. A tile is `None` if no guess fits.
    pub(super) fn finish(mut self, final_board: &[u8]) -> Vec<Option<Spawn>> {
        let best = self.candidates.iter().min_by_key(|candidate| {
            (candidate.board.exponents() != final_board, candidate.guesses.len())
        });
        for &(index, spawn) in best.iter().flat_map(|best| &best.guesses) {
            self.spawns[index] = Some(spawn);
        }
        self.spawns
    }

    /// Moves each candidate on, and drops those that have no next board.
    fn advance(&mut self, next: impl Fn(&Candidate) -> Option<Board>) {
        self.candidates
            .retain_mut(|candidate| next(candidate).map(|board| candidate.board = board).is_some());
    }

    fn spend(&mut self, work: usize) -> Result<(), ReadError> {
        if work > self.work_left || self.candidates.len() > MAX_CANDIDATES {
            return Err(ReadError::new(
                ErrorKind::Limit,
                "it leaves out too many new tiles for them to be worked out",
            ));
        }
        self.work_left -= work;
        Ok(())
    }
}
