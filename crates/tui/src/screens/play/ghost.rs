//! Racing against a replay.
//!
//! The player gets the ghost's start, target and seed. If the ghost has no seed, as in a sealed
//! game, the player gets a fresh seed and is told so. If two boards do not fit the window, only the
//! ghost's score is shown.

use std::time::Duration;

use replay2048_core::Game;
use replay2048_record::{Replay, Timeline};

use crate::widgets::board::FRAME;

/// A replay to race. It keeps to its own clock, or to the player's move count if it has no times.
pub(super) struct Ghost(Timeline);

impl Ghost {
    pub(super) fn new(replay: Replay) -> Self {
        Self(Timeline::new(replay))
    }

    pub(super) fn name(&self) -> &str {
        self.0.replay().player().unwrap_or("Ghost")
    }

    pub(super) fn game(&self, elapsed: Duration, players_moves: usize) -> Game {
        let is_racing = self.0.replay().is_timed() && players_moves > 0;
        self.0.seek(if is_racing { self.0.moves_within(elapsed) } else { players_moves })
    }

    /// The time on the game's clock at which the ghost's board next needs drawing.
    pub(super) fn next_move_after(&self, elapsed: Duration) -> Option<Duration> {
        let made = self.0.moves_within(elapsed);
        (made < self.0.moves()).then(|| self.0.elapsed(made + 1).max(elapsed + FRAME))
    }
}
