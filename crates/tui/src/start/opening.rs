//! How a game begins, which is also how a restart begins the next one.

use replay2048_core::{Log, Variant};
use replay2048_record::{InvalidTarget, Replay};

/// The recipe for a game's start: its board, seed and target, and any moves that are taken over.
#[derive(Clone, Debug)]
pub(crate) struct Opening {
    /// The game before the player's first move, with its target. It has moves only in a take-over.
    replay: Box<Replay>,
    kind: OpeningKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum OpeningKind {
    SameSeed,
    /// Like `SameSeed`, but the same tiles come again only after a restart that the player
    /// confirms.
    Daily,
    /// Each game takes a fresh seed in place of the replay's.
    FreshSeed,
    TakeOver,
}

impl Opening {
    /// A game from the first position of `log`: its board if it was set up, or else two new tiles.
    /// With no seed, each game takes a fresh one.
    pub(crate) fn like(log: &Log, seed: Option<u64>) -> Self {
        let replay = Replay::new(start_of(log, seed.unwrap_or_default()));
        Self {
            replay: replay.expect("a game of no moves is within the limits").into(),
            kind: if seed.is_some() { OpeningKind::SameSeed } else { OpeningKind::FreshSeed },
        }
    }

    pub(crate) fn whole_game(variant: Variant, seed: Option<u64>) -> Self {
        Self::like(&Log::seeded(variant, 0), seed)
    }

    pub(crate) fn daily(variant: Variant, seed: u64) -> Self {
        Self { kind: OpeningKind::Daily, ..Self::whole_game(variant, Some(seed)) }
    }

    /// The game before its first move, if it is a daily.
    pub(crate) fn daily_game(&self) -> Option<&Replay> {
        self.is_daily().then_some(&self.replay)
    }

    pub(crate) fn is_daily(&self) -> bool {
        self.kind == OpeningKind::Daily
    }

    /// An opening with the same first position and target as `game`.
    pub(crate) fn again(game: &Replay, seed: Option<u64>) -> Self {
        let opening = Self::like(game.log(), seed);
        opening.clone().with_target(game.target()).unwrap_or(opening)
    }

    /// An opening that continues another game from the position after `at` moves.
    pub(crate) fn take_over(from: &Replay, at: usize) -> Self {
        let mut log = from.log().clone();
        log.truncate(at);
        let mut replay = Replay::new(log).expect("part of a replay is within the limits");
        replay.set_times(from.times().take(at).collect()).expect("there is one time for each move");
        Self { replay: replay.into(), kind: OpeningKind::TakeOver }
    }

    pub(crate) fn with_target(mut self, tile: Option<u64>) -> Result<Self, InvalidTarget> {
        self.replay.set_target(tile).map(|()| self)
    }

    pub(crate) fn taken_over_at(&self) -> Option<usize> {
        (self.kind == OpeningKind::TakeOver).then(|| self.replay.log().moves().len())
    }

    /// Whether a restart returns to a fixed position, instead of starting from two new tiles.
    pub(crate) fn has_position(&self) -> bool {
        self.kind == OpeningKind::TakeOver || self.replay.log().set_up_board().is_some()
    }

    /// The opening for "new game": a whole game of the same variant. After a daily it has fresh
    /// tiles.
    pub(crate) fn without_position(&self) -> Self {
        if self.has_position() || self.is_daily() {
            Self::whole_game(self.replay.log().variant(), None)
        } else {
            self.clone()
        }
    }

    /// The next game, as it stands before the player's first move.
    pub(crate) fn next_game(&self, fresh_seed: fn() -> u64) -> Replay {
        match self.kind {
            OpeningKind::FreshSeed => *Self::again(&self.replay, Some(fresh_seed())).replay,
            OpeningKind::SameSeed | OpeningKind::Daily | OpeningKind::TakeOver => {
                Replay::clone(&self.replay)
            }
        }
    }
}

fn start_of(log: &Log, seed: u64) -> Log {
    match log.set_up_board() {
        Some(&board) => {
            Log::set_up(board, log.variant().rules(), seed).expect("it was set up before")
        }
        None => Log::seeded(log.variant(), seed),
    }
}
