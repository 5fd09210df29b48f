//! Replaying one watched game, behind the real one by the delay that its contest sets.

use std::collections::VecDeque;
use std::time::Duration;

use axum::extract::ws::Utf8Bytes;
use replay2048_contest::protocol::{Move, Reply, Tile};
use replay2048_core::{Deal, Direction, Game, Turn};
use replay2048_record::text::json;
use serde::Serialize;
use tokio::sync::watch;
use tokio::time::sleep;

use super::{Spectators, View};
use crate::server::http_error::HttpError;
use crate::server::writer::Feed;

/// The minimum time between two positions.
const FRAME_INTERVAL: Duration = Duration::from_millis(33);

#[derive(Serialize)]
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
            match spectators.writer.follow(watched).await? {
                Some(feed) => follow(feed, delay, view).await,
                None => return spectators.reader.read(move |db| db.receipt(attempt)).await,
            }
        }
    };
    let reply = match ending.await {
        Ok(sealed) => Reply::Sealed(sealed.into()),
        Err(HttpError { refusal, .. }) => Reply::Error(refusal),
    };
    json(&reply).into()
}

async fn follow(mut feed: Feed, delay: Duration, view: &watch::Sender<View>) {
    let mut playback = Playback::new(&feed, delay);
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
            let position = json(&playback.position(feed.stopwatch.elapsed())).into();
            view.send_modify(|view| view.position = Some(position));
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
    fn new(feed: &Feed, delay: Duration) -> Self {
        let (deal, pending) = (feed.deal, feed.steps.iter().collect());
        let game = deal.start(feed.variant).start();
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
