//! One player's WebSocket: it passes messages to the writer and back, and holds them to the limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use axum::extract::ws::{Message, WebSocket};

use futures_util::{FutureExt, SinkExt};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use replay2048_contest::protocol::{Refusal, RefusalKind, Reply, Request};
use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::time::timeout;

use super::context::RequestContext;
use super::handshake::{Handshake, LINGER, close_with, text};
use super::state::AppState;
use crate::limits;
use crate::server::failure::Failure;
use crate::server::writer::{Connection, Outgoing, Response};

/// No more is read while this many messages await their answers, so no one gets much of a commit.
const MOST_UNANSWERED: usize = 16;
/// A larger message is refused from its length alone.
const MOST_READ_BYTES: usize = 64 << 10;
/// Messages that come before the answers to earlier ones.
const AHEAD: Quota =
    Quota::per_second(limits::MESSAGES_AHEAD_PER_SECOND).allow_burst(limits::MESSAGES_AHEAD_BURST);
const CHECK_INTERVAL: Duration = Duration::from_secs(2);

pub(super) async fn upgrade(
    context: RequestContext,
    handshake: Handshake,
) -> Result<axum::response::Response, Failure> {
    context.check_origin()?;
    // The default buffers would take 256 KiB for each player.
    let handshake = handshake.buffer_sizes(1 << 10, 4 << 10).max_message_size(MOST_READ_BYTES);
    Ok(handshake.accept(Box::new(|socket| serve(socket, context.state).boxed())))
}

async fn serve(mut socket: WebSocket, state: Arc<AppState>) {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    let Ok(place) = state.permits.strangers.clone().try_acquire_owned() else {
        return close_with(&mut socket, full()).await;
    };
    let (sender, outbox) = mpsc::unbounded_channel();
    let now = Instant::now();
    let mut player = PlayerSocket {
        socket,
        state,
        connection: Connection { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), outbox: sender },
        outbox,
        place,
        is_admitted: false,
        unanswered: 0,
        rate_limiter: RateLimiter::direct(AHEAD),
        opened: now,
        heard: now,
    };
    let Err(end) = player.run().await;
    player.state.writer.disconnect(&player.connection);
    if let End::Refused(refusal) = end {
        close_with(&mut player.socket, refusal).await;
        tokio::time::sleep(LINGER).await;
    }
}

fn full() -> Refusal {
    Failure::full().refusal
}

fn over_limit(cause: impl Into<String>) -> End {
    End::Refused(RefusalKind::Limit.saying(cause))
}

/// Why a connection ends.
enum End {
    Gone,
    Refused(Refusal),
}

struct PlayerSocket {
    socket: WebSocket,
    state: Arc<AppState>,
    connection: Connection,
    outbox: UnboundedReceiver<Outgoing>,
    /// Among the strangers at first, and then among the players.
    place: OwnedSemaphorePermit,
    is_admitted: bool,
    unanswered: usize,
    rate_limiter: DefaultDirectRateLimiter,
    opened: Instant,
    heard: Instant,
}

impl PlayerSocket {
    async fn run(&mut self) -> Result<std::convert::Infallible, End> {
        let mut checks =
            tokio::time::interval_at((self.opened + CHECK_INTERVAL).into(), CHECK_INTERVAL);
        checks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                biased;
                Some(out) = self.outbox.recv() => self.deliver(out).await?,
                _ = checks.tick() => self.check_silence().await?,
                message = self.socket.recv(), if self.unanswered < MOST_UNANSWERED => self.take(message)?,
            }
        }
    }

    fn take(&mut self, message: Option<Result<Message, axum::Error>>) -> Result<(), End> {
        let too_long = || format!("a message may have at most {} bytes", limits::MESSAGE_BYTES);
        let message =
            message.ok_or(End::Gone)?.map_err(|error| match error.into_inner().downcast_ref() {
                Some(tungstenite::Error::Capacity(_)) => over_limit(too_long()),
                Some(tungstenite::Error::Io(_)) => End::Gone,
                _ => End::Refused(
                    RefusalKind::Malformed.saying("that is not WebSocket text in UTF-8"),
                ),
            })?;
        self.heard = Instant::now();
        // A player who waits for each answer can never crowd others out, however fast.
        let is_ahead = self.unanswered > 0 || !matches!(message, Message::Text(_));
        if is_ahead && self.rate_limiter.check().is_err() {
            let most = limits::MESSAGES_AHEAD_PER_SECOND;
            return Err(over_limit(format!(
                "over {most} messages a second came without waiting for answers"
            )));
        }
        let request = match message {
            Message::Text(text) if text.len() > limits::MESSAGE_BYTES => {
                return Err(over_limit(too_long()));
            }
            Message::Text(text) => Request::parse(&text),
            Message::Binary(_) => {
                Err(RefusalKind::Malformed.saying("a message is text, not binary"))
            }
            // Reading on sends the answer to each of these.
            Message::Ping(_) | Message::Pong(_) | Message::Close(_) => return Ok(()),
        };
        self.unanswered += 1;
        // Even a malformed one goes by way of the writer, so that its answer keeps its place.
        if self.state.writer.submit(self.connection.clone(), request) {
            Ok(())
        } else {
            Err(End::Gone)
        }
    }

    async fn deliver(&mut self, out: Outgoing) -> Result<(), End> {
        self.unanswered -= usize::from(out.is_answer);
        let message = match out.response {
            Response::Reply(reply @ (Reply::Offer(_) | Reply::Sealed(_))) => {
                self.admit()?;
                text(&reply)
            }
            Response::Reply(reply) => text(&reply),
            Response::Game(history) => {
                self.admit()?;
                let write = || text(&Reply::Game(history.replayed().into()));
                if history.is_long() { tokio::task::block_in_place(write) } else { write() }
            }
            Response::Last(refusal) => return Err(End::Refused(refusal)),
        };
        self.send(message, self.outbox.is_empty()).await
    }

    async fn send(&mut self, message: Message, is_last_for_now: bool) -> Result<(), End> {
        let socket = &mut self.socket;
        let sending = async {
            if is_last_for_now { socket.send(message).await } else { socket.feed(message).await }
        };
        timeout(limits::SILENCE, sending).await.ok().and_then(Result::ok).ok_or(End::Gone)
    }

    fn admit(&mut self) -> Result<(), End> {
        if !self.is_admitted {
            self.place = self
                .state
                .permits
                .players
                .clone()
                .try_acquire_owned()
                .map_err(|_| End::Refused(full()))?;
            self.is_admitted = true;
        }
        Ok(())
    }

    async fn check_silence(&mut self) -> Result<(), End> {
        let quiet = self.heard.elapsed();
        if !self.is_admitted && self.opened.elapsed() >= limits::GREETING {
            Err(over_limit(format!(
                "no good hello came within {} seconds",
                limits::GREETING.as_secs()
            )))
        } else if quiet >= limits::SILENCE {
            Err(over_limit(format!(
                "no ping was answered for {} seconds",
                limits::SILENCE.as_secs()
            )))
        } else if quiet >= limits::SILENCE / 4 {
            self.send(Message::Ping(Default::default()), true).await
        } else {
            Ok(())
        }
    }
}
