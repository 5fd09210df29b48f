//! Many games at once, reported in order.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use replay2048_analysis::InOrder;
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

    /// Plays on the threads of the current `rayon` pool. Each thread has one player at a time, and
    /// makes a `new_player` for each game unless its own is [persistent](Player::is_persistent).
    ///
    /// `keep` is given each game as soon as it ends, and `report` is given what that returns, in
    /// the order of the seeds. No game starts after an error, or once `stop` is set.
    ///
    /// The first game runs alone until it has a move or has been kept. So a player that cannot
    /// start fails only once, if `keep` makes an error of that.
    pub fn play<T: Send, E: Send>(
        &self,
        stop: &AtomicBool,
        new_player: impl Fn() -> Result<Box<dyn Player>, E> + Sync,
        keep: impl Fn(Played) -> Result<T, E> + Sync,
        report: impl FnMut(T) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let (seeds, error) = (Mutex::new(self.seeds().enumerate()), Mutex::new(None));
        let in_order = InOrder::new(report);
        let next_game = || {
            let is_ended = stop.load(Ordering::Relaxed) || lock(&error).is_some();
            if is_ended { None } else { lock(&seeds).next() }
        };
        let work = |on_progress: &mut dyn FnMut()| {
            let mut idle = None;
            let mut play_one = |index, seed| {
                let mut player = idle.take().map_or_else(&new_player, Ok)?;
                let played = play_from(
                    self.start(seed),
                    &mut *player,
                    self.max_moves,
                    stop,
                    &mut *on_progress,
                );
                let plays_on = played.ending.is_complete() && player.is_persistent();
                // The game is kept before its player is dropped, which may take long.
                let kept = keep(played)?;
                in_order.add(index, kept)?;
                on_progress();
                idle = plays_on.then_some(player);
                Ok(())
            };
            while let Some((index, seed)) = next_game() {
                if let Err(failure) = play_one(index, seed) {
                    lock(&error).get_or_insert(failure);
                }
            }
        };
        rayon::scope(|scope| {
            let mut other_threads = 1..rayon::current_num_threads();
            work(&mut || other_threads.by_ref().for_each(|_| scope.spawn(|_| work(&mut || ()))));
        });
        lock(&error).take().map_or(Ok(()), Err)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
