//! Plays one local game, whose tiles come from a seed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use replay2048_core::{Game, Log, Variant};
use replay2048_record::Replay;
use replay2048_record::limits::LimitError;

use crate::env::Episode;
use crate::{Ending, Player, Position};

/// A game that a bot has played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    /// The seed that dealt its tiles.
    pub seed: u64,
    /// The moves that were played, without any illegal one that ended the game.
    pub log: Log,
    /// The game's final state.
    pub game: Game,
    /// How long the game took.
    pub time: Duration,
    /// Why the game ended.
    pub ending: Ending,
}

/// Lets `player` play on `seed` until the game is over, `max_moves` are made, the player is at
/// fault, or `stop` is set.
pub fn play(
    player: &mut dyn Player,
    variant: Variant,
    seed: u64,
    max_moves: usize,
    stop: &AtomicBool,
) -> Played {
    play_from(Log::seeded(variant, seed), player, max_moves, stop, || ())
}

/// Like [`play`], but from the start of `log`, which must have a spawn seed and no moves yet.
/// `on_move` is called after each move.
pub(crate) fn play_from(
    mut log: Log,
    player: &mut dyn Player,
    max_moves: usize,
    stop: &AtomicBool,
    mut on_move: impl FnMut(),
) -> Played {
    let (mut game, seed) = (log.start(), log.spawn_seed().unwrap_or_default());
    let mut choose = |game: &Game| {
        if stop.load(Ordering::Relaxed) {
            Err(Ending::Interrupted)
        } else if game.is_over() {
            Err(Ending::Over)
        } else if game.moves() >= max_moves {
            Err(Ending::MaxMoves)
        } else {
            player.choose(&Position::from(game), stop)
        }
    };
    let start = Instant::now();
    let ending = loop {
        match choose(&game)
            .and_then(|direction| game.play(direction).map_err(|_| Ending::IllegalMove(direction)))
        {
            Ok(turn) => log.push(turn.direction, turn.spawn),
            Err(ending) => break ending,
        }
        on_move();
    };
    let time = start.elapsed();
    if ending.is_complete() {
        player.finish(&Position::from(&game), &ending);
    }
    Played { seed, log, game, time, ending }
}

impl Played {
    /// A replay that is marked `bot` and claims the score. An empty `player` records no name.
    pub fn to_replay(&self, player: &str) -> Result<Replay, LimitError> {
        Episode { log: self.log.clone(), score: self.game.score() }.into_replay(player)
    }
}
