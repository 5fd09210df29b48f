//! An attempt under way, in memory.

use std::time::{Duration, Instant};

use replay2048_contest::Count;
use replay2048_contest::protocol::{AttemptInfo, GameSoFar, Move, Tile};
use replay2048_core::{Blocked, Deal, Direction, Game, Turn, Variant};
use replay2048_record::Moment;
use replay2048_record::seal::Ending;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::sync::watch;

use crate::store::attempts::AttemptUnderWay;
use crate::store::moves::Steps;
use crate::{Error, Result};

/// A game of more moves than this takes milliseconds to replay and encode.
const LONG_GAME_MOVES: usize = 5000;
/// After a long game is resumed, it cannot be resumed again for this long times its number of
/// moves.
const RESUME_DELAY_PER_MOVE: Duration = Duration::from_micros(20);

pub(super) struct LiveAttempt {
    pub(super) stored: AttemptUnderWay,
    pub(super) game: Game,
    /// The sum of the moves' times.
    played: Duration,
    stopwatch: Stopwatch,
    resumable_at: Instant,
    /// The channel to the watchers' relay, which notices when this is dropped.
    relay: Option<UnboundedSender<(Direction, u32)>>,
}

/// Measures how long an attempt has been under way, from its elapsed time at one instant. It does
/// not read the system's clock, which can be set back.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch(Duration, Instant);

impl Stopwatch {
    pub(crate) fn elapsed(self) -> Duration {
        self.0 + self.1.elapsed()
    }
}

/// An attempt for its watchers: the moves so far, and a channel that brings the rest.
pub(crate) struct Feed {
    pub(crate) variant: Variant,
    pub(crate) deal: Deal,
    pub(crate) stopwatch: Stopwatch,
    pub(crate) steps: Steps,
    pub(crate) moves: UnboundedReceiver<(Direction, u32)>,
    /// Whether the player is connected.
    pub(crate) presence: watch::Receiver<bool>,
}

/// A move to send to a [`Feed`] once it is committed.
pub(super) struct Broadcast(UnboundedSender<(Direction, u32)>, (Direction, u32));

impl Broadcast {
    pub(super) fn send(self) {
        let _ = self.0.send(self.1);
    }
}

impl LiveAttempt {
    pub(super) fn new(stored: AttemptUnderWay, steps: &Steps, now: Moment) -> Result<Self> {
        let deal = stored.deal();
        let mut game = deal.start(stored.variant).start();
        for (direction, _) in steps.iter() {
            deal.play(&mut game, direction).map_err(Error::damaged)?;
        }
        let (played, instant) = (Duration::from_millis(steps.millis()), Instant::now());
        let stopwatch = Stopwatch(stored.elapsed(now).max(played), instant);
        Ok(Self { stored, game, played, stopwatch, resumable_at: instant, relay: None })
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.stopwatch.elapsed()
    }

    /// Makes a move, and also returns how many milliseconds it took.
    pub(super) fn play(&mut self, direction: Direction) -> Result<(Turn, u32), Blocked> {
        let turn = self.stored.deal().play(&mut self.game, direction)?;
        let millis =
            self.elapsed().saturating_sub(self.played).as_millis().try_into().unwrap_or(u32::MAX);
        self.played += Duration::from_millis(millis.into());
        Ok((turn, millis))
    }

    /// Starts a feed for watchers, which ends any earlier feed.
    pub(super) fn feed(&mut self, steps: Steps, presence: watch::Receiver<bool>) -> Feed {
        let (relay, moves) = mpsc::unbounded_channel();
        self.relay = Some(relay);
        let (variant, deal) = (self.stored.variant, self.stored.deal());
        Feed { variant, deal, stopwatch: self.stopwatch, steps, moves, presence }
    }

    pub(super) fn broadcast(&self, direction: Direction, millis: u32) -> Option<Broadcast> {
        Some(Broadcast(self.relay.clone()?, (direction, millis)))
    }

    /// How the last move ended the attempt, if it did.
    pub(super) fn ending(&self, count: Count) -> Option<Ending> {
        match count {
            Count::Race(tile) if self.game.board().max_tile() >= tile => Some(Ending::Target),
            _ if self.game.is_over() => Some(Ending::Over),
            _ => (self.game.moves() >= replay2048_contest::protocol::MAX_MOVES)
                .then_some(Ending::Limit),
        }
    }

    /// Rate limits the resuming of long games. Returns false if this one was resumed too recently.
    pub(super) fn allow_resuming(&mut self) -> bool {
        let (now, moves) = (Instant::now(), self.game.moves());
        let is_allowed = moves <= LONG_GAME_MOVES || self.resumable_at <= now;
        if is_allowed {
            self.resumable_at = now + RESUME_DELAY_PER_MOVE * moves as u32;
        }
        is_allowed
    }

    pub(super) fn history(&self, info: AttemptInfo, steps: Steps) -> Box<History> {
        let (deal, nonce) = (self.stored.deal(), self.stored.attempt.nonce);
        Box::new(History {
            info,
            deal,
            nonce,
            steps,
            end: self.game.clone(),
            elapsed: self.elapsed(),
        })
    }
}

/// The data from which a `game` message is built.
pub(crate) struct History {
    info: AttemptInfo,
    deal: Deal,
    nonce: [u8; 16],
    steps: Steps,
    end: Game,
    elapsed: Duration,
}

impl History {
    pub(crate) fn is_long(&self) -> bool {
        self.end.moves() > LONG_GAME_MOVES
    }

    pub(crate) fn replayed(&self) -> GameSoFar {
        let (start, size) = (self.deal.start(self.end.variant()), self.info.size);
        let mut game = start.start();
        let turns =
            self.steps.iter().map_while(|(direction, _)| self.deal.play(&mut game, direction).ok());
        GameSoFar {
            info: self.info.clone(),
            nonce: self.nonce,
            start: start.starting_tiles().into_iter().map(|spawn| Tile::of(spawn, size)).collect(),
            moves: turns
                .map(|turn| Move { direction: turn.direction, spawn: Tile::of(turn.spawn, size) })
                .collect(),
            board: self.end.board().rows(),
            score: self.end.score(),
            elapsed: self.elapsed.as_millis() as u64,
        }
    }
}
