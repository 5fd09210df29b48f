//! Plays many games in parallel, and reports them in the order of their seeds.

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
    /// A series of `games` games, starting at `first_seed`. By default, a game may have as many
    /// moves as a replay can hold.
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

    /// The seeds in order. They wrap around from `u64::MAX` to 0.
    pub fn seeds(&self) -> impl Iterator<Item = u64> + Send + use<> {
        let first = self.first_seed;
        (0..self.games).map(move |index| first.wrapping_add(index.into()))
    }

    /// Plays the games on the current `rayon` pool. Each thread has one player at a time. It calls
    /// `new_player` for each game, unless its last player is [persistent](Player::is_persistent).
    ///
    /// `keep` is called with each game as soon as it ends. `report` is then called with what `keep`
    /// returned, in the order of the seeds. No game starts after an error, or once `stop` is set.
    ///
    /// The other threads start only after the first game has made a move or has been kept. So a
    /// player that cannot start fails only once, provided that `keep` returns an error for it.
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
            let mut idle_player = None;
            let mut play_one = |index, seed| {
                let mut player = idle_player.take().map_or_else(&new_player, Ok)?;
                let played = play_from(
                    self.start(seed),
                    &mut *player,
                    self.max_moves,
                    stop,
                    &mut *on_progress,
                );
                let is_reusable = played.ending.is_complete() && player.is_persistent();
                // The game is kept before its player is dropped, which may take long.
                let kept = keep(played)?;
                in_order.add(index, kept)?;
                on_progress();
                idle_player = is_reusable.then_some(player);
                Ok(())
            };
            while let Some((index, seed)) = next_game() {
                if let Err(failure) = play_one(index, seed) {
                    lock(&error).get_or_insert(failure);
                }
            }
        };
        rayon::scope(|scope| {
            // The first call starts the other threads. It drains the range, so later calls do nothing.
            let mut other_threads = 1..rayon::current_num_threads();
            work(&mut || other_threads.by_ref().for_each(|_| scope.spawn(|_| work(&mut || ()))));
        });
        lock(&error).take().map_or(Ok(()), Err)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
