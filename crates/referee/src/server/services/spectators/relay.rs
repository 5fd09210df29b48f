//! Replaying one watched game, behind the real one by the delay that its contest sets.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::ws::Utf8Bytes;
use replay2048_contest::protocol::{Move, Reply, Tile};
use replay2048_core::{Deal, Direction, Game, Turn, Variant};
use replay2048_record::seal::Seal;
use replay2048_record::text::json;
use replay2048_record::{Demands, Verified};
use serde::Serialize;
use tokio::sync::watch;
use tokio::time::sleep;

use super::{Spectators, View};
use crate::server::http_error::HttpError;
use crate::server::writer::Feed;
use crate::store::findings::SealedGame;

/// The minimum time between two positions.
const FRAME_INTERVAL: Duration = Duration::from_millis(33);
/// A position that is younger than this is sent to each watcher as it is.
const FRESH: Duration = Duration::from_millis(250);

#[derive(Clone, Serialize)]
#[serde(tag = "type", rename = "position")]
struct Position {
    #[serde(rename = "move")]
    number: usize,
    #[serde(flatten)]
    last: Option<Move>,
    board: Vec<Vec<u64>>,
    score: u64,
    elapsed: u64,
    away: bool,
}

/// A position, as it was when it was published.
pub(crate) struct Frame {
    position: Position,
    text: Utf8Bytes,
    published: Instant,
}

impl Frame {
    fn publish(position: Position, view: &watch::Sender<View>) {
        let frame = Self { text: json(&position).into(), position, published: Instant::now() };
        view.send_modify(|view| view.position = Some(Arc::new(frame)));
    }

    /// The `position` message. While the game's clock is running, an old one has its time brought up to date.
    pub(crate) fn message(&self, is_clock_running: bool) -> Utf8Bytes {
        let age = self.published.elapsed();
        if !is_clock_running || age < FRESH {
            return self.text.clone();
        }
        let elapsed = self.position.elapsed + age.as_millis() as u64;
        json(&Position { elapsed, ..self.position.clone() }).into()
    }
}

/// Publishes the game's positions until it ends, and returns the final message.
pub(super) async fn run(
    spectators: &Spectators,
    commitment: [u8; 32],
    view: &watch::Sender<View>,
) -> Utf8Bytes {
    let ending = async {
        // This loops, because a feed also ends if the terms change or the writer drops its cache.
        loop {
            let watched = spectators.watchable(commitment).await?;
            let (attempt, delay) = (watched.id, watched.contest.terms.watch.delay());
            if let Some(feed) = spectators.writer.follow(watched).await? {
                follow(feed, delay, view).await;
                continue;
            }
            let left =
                spectators.watchable(commitment).await?.left_to_watch(spectators.clock.now());
            if let Some(left) = left.filter(|left| !left.is_zero())
                && let Some(game) =
                    spectators.reader.read(move |db| db.sealed_attempt(attempt)).await?
            {
                play_out(&game.decode()?, delay, left, view).await;
            }
            return spectators.reader.read(move |db| db.receipt(attempt)).await;
        }
    };
    let reply = match ending.await {
        Ok(sealed) => Reply::Sealed(sealed.into()),
        Err(HttpError { refusal, .. }) => Reply::Error(refusal),
    };
    json(&reply).into()
}

async fn follow(mut feed: Feed, delay: Duration, view: &watch::Sender<View>) {
    let mut playback = Playback::new(feed.variant, feed.deal, feed.steps.iter().collect(), delay);
    let mut is_feed_open = true;
    sleep(delay.saturating_sub(feed.stopwatch.elapsed())).await;
    let mut is_first = true;
    loop {
        playback.pending.extend(std::iter::from_fn(|| feed.moves.try_recv().ok()));
        let has_moved = playback.catch_up(feed.stopwatch.elapsed()).await;
        let was_away = playback.is_away;
        // A player who disconnects after the game has ended is not shown as away.
        if !feed.moves.is_closed() {
            playback.is_away = !*feed.presence.borrow_and_update() && playback.pending.is_empty();
        }
        if std::mem::take(&mut is_first) || has_moved || playback.is_away != was_away {
            Frame::publish(playback.position(feed.stopwatch.elapsed()), view);
            sleep(FRAME_INTERVAL).await;
        }
        let wait = playback.next_due().map(|due| due.saturating_sub(feed.stopwatch.elapsed()));
        tokio::select! {
            step = feed.moves.recv(), if is_feed_open => match step {
                Some(step) => playback.pending.push_back(step),
                None => is_feed_open = false,
            },
            Ok(()) = feed.presence.changed(), if is_feed_open => {}
            () = sleep(wait.unwrap_or_default()), if wait.is_some() => {}
            else => return,
        }
    }
}

/// Shows the rest of a game that has been sealed, and whose watchers are still `left` short of its end.
async fn play_out(game: &SealedGame, delay: Duration, left: Duration, view: &watch::Sender<View>) {
    let (replay, log) = (game.replay(), game.log());
    let verified = replay.verify(&Demands::default()).ok();
    let Some(Seal { attempt, .. }) = verified.as_ref().and_then(Verified::seal) else { return };
    let steps = log.moves().iter().zip(replay.times().map(|millis| millis.unwrap_or(0))).collect();
    let mut playback =
        Playback::new(log.variant(), Deal::new(attempt.secret, attempt.nonce), steps, delay);
    let (end, began) = (attempt.ended.since(attempt.started) + delay, Instant::now());
    let elapsed = || (end.saturating_sub(left) + began.elapsed()).min(end);
    sleep(delay.saturating_sub(elapsed())).await;
    loop {
        let now = elapsed();
        playback.catch_up(now).await;
        Frame::publish(playback.position(now), view);
        match playback.next_due().filter(|_| now < end) {
            Some(due) => sleep(due.saturating_sub(now).max(FRAME_INTERVAL)).await,
            None => return sleep(end - now).await,
        }
    }
}

struct Playback {
    deal: Deal,
    game: Game,
    last: Option<Turn>,
    delay: Duration,
    /// The sum of the times of the moves shown.
    shown: Duration,
    /// Moves that are not shown yet, with their milliseconds.
    pending: VecDeque<(Direction, u32)>,
    /// Whether the player is not connected, and has made no move that is still to be shown.
    is_away: bool,
}

impl Playback {
    fn new(
        variant: Variant,
        deal: Deal,
        pending: VecDeque<(Direction, u32)>,
        delay: Duration,
    ) -> Self {
        let game = deal.start(variant).start();
        Self { deal, game, last: None, delay, shown: Duration::ZERO, pending, is_away: false }
    }

    /// How long the attempt will have been under way when the next move may be shown.
    fn next_due(&self) -> Option<Duration> {
        let &(_, millis) = self.pending.front()?;
        Some(self.shown + Duration::from_millis(millis.into()) + self.delay)
    }

    /// Makes the moves that are due, and tells whether there were any.
    async fn catch_up(&mut self, elapsed: Duration) -> bool {
        let before = self.game.moves();
        while self.next_due().is_some_and(|due| due <= elapsed)
            && let Some((direction, millis)) = self.pending.pop_front()
        {
            self.shown += Duration::from_millis(millis.into());
            self.last = self.deal.play(&mut self.game, direction).ok();
            // Catching up on a long game must not stall the other relays.
            tokio::task::coop::consume_budget().await;
        }
        self.game.moves() > before
    }

    fn position(&self, elapsed: Duration) -> Position {
        let board = self.game.board();
        let as_move = |turn: Turn| Move {
            direction: turn.direction,
            spawn: Tile::of(turn.spawn, board.size()),
        };
        Position {
            number: self.game.moves(),
            last: self.last.map(as_move),
            board: board.rows(),
            score: self.game.score(),
            elapsed: elapsed.saturating_sub(self.delay).as_millis() as u64,
            away: self.is_away,
        }
    }
}
