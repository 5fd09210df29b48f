//! Many games at once, reported in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use replay2048_core::{Board, InvalidSetUp, Log, Rules, Variant};
use replay2048_record::limits;

use crate::game::play_from;
use crate::{Played, Player};

/// Games on consecutive seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Series {
    variant: Variant,
    board: Option<Board>,
    first_seed: u64,
    games: u32,
    max_moves: usize,
}

impl Series {
    /// Each game may be as long as a replay can be.
    pub fn new(variant: Variant, first_seed: u64, games: u32) -> Self {
        Self { variant, board: None, first_seed, games, max_moves: limits::MOVES }
    }

    /// Games that all start from one board, and differ only in their spawns.
    pub fn from_board(
        board: Board,
        rules: Rules,
        first_seed: u64,
        games: u32,
    ) -> Result<Self, InvalidSetUp> {
        board.check_set_up()?;
        let variant = Variant::new(board.size(), rules);
        Ok(Self { board: Some(board), ..Self::new(variant, first_seed, games) })
    }

    fn start(&self, seed: u64) -> Log {
        match self.board {
            Some(board) => Log::set_up(board, self.variant.rules(), seed).expect("it was checked"),
            None => Log::seeded(self.variant, seed),
        }
    }

    /// Stops each game after this many moves.
    #[must_use]
    pub fn max_moves(self, max_moves: usize) -> Self {
        Self { max_moves, ..self }
    }

    /// The seeds in order. After the largest comes 0.
    pub fn seeds(&self) -> impl Iterator<Item = u64> + Send + use<> {
        let first = self.first_seed;
        (0..self.games).map(move |index| first.wrapping_add(index.into()))
    }

    /// Plays on the threads of the current `rayon` pool, with a `new_player` for each game.
    ///
    /// `keep` is given each game as soon as it ends, and `report` is given what that returns, in
    /// the order of the seeds. No game starts after an error, or once `stop` is set.
    pub fn play<T: Send, E: Send>(
        &self,
        stop: &AtomicBool,
        new_player: impl Fn() -> Result<Box<dyn Player>, E> + Sync,
        keep: impl Fn(Played) -> Result<T, E> + Sync,
        report: impl FnMut(T) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let queue = Mutex::new(InOrder { next: 0, waiting: BTreeMap::new(), report });
        let seeds = self.seeds().enumerate().take_while(|_| !stop.load(Ordering::Relaxed));
        seeds.par_bridge().try_for_each(|(index, seed)| {
            let played = play_from(self.start(seed), &mut *new_player()?, self.max_moves, stop);
            let kept = keep(played)?;
            queue.lock().unwrap_or_else(PoisonError::into_inner).add(index, kept)
        })
    }
}

struct InOrder<T, F> {
    next: usize,
    /// Games that ended before an earlier one did.
    waiting: BTreeMap<usize, T>,
    report: F,
}

impl<T, E, F: FnMut(T) -> Result<(), E>> InOrder<T, F> {
    fn add(&mut self, index: usize, game: T) -> Result<(), E> {
        self.waiting.insert(index, game);
        while let Some(game) = self.waiting.remove(&self.next) {
            (self.report)(game)?;
            self.next += 1;
        }
        Ok(())
    }
}
