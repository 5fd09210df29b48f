//! One player's WebSocket: it passes messages to the writer and back, and holds them to the limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use axum::extract::ws::{Message, WebSocket};
use axum::response::Response;
use futures_util::SinkExt;
use replay2048_contest::protocol::{Refusal, RefusalKind, Reply, Request};
use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::time::timeout;

use crate::limits;
use crate::server::allowance::{Allowance, Rate};
use crate::server::failure::Failure;
use crate::server::routes::state::AppState;
use crate::server::routes::{Handshake, RequestContext};
use crate::server::writer::{Job, Line, Out, Said};

/// No more is read while this many messages await their answers, so no one gets much of a commit.
const MOST_UNANSWERED: usize = 16;
/// A larger message is refused from its length alone.
const MOST_READ_BYTES: usize = 64 << 10;
/// Messages that come before the answers to earlier ones.
const AHEAD: Rate = Rate {
    per_second: limits::MESSAGES_AHEAD_PER_SECOND as f64,
    burst: limits::MESSAGES_AHEAD_BURST,
};
const CHECK_INTERVAL: Duration = Duration::from_secs(2);
/// Closing at once, with input unread, could destroy the last message on its way.
pub(crate) const LINGER: Duration = Duration::from_secs(1);

pub(crate) async fn upgrade(
    context: RequestContext,
    handshake: Handshake,
) -> Result<Response, Failure> {
    context.check_origin()?;
    // The default buffers would take 256 KiB for each player.
    let handshake = handshake.buffer_sizes(1 << 10, 4 << 10).max_message_size(MOST_READ_BYTES);
    Ok(handshake.accept(|socket| serve(socket, context.shared)))
}

async fn serve(mut socket: WebSocket, shared: Arc<AppState>) {
    static LINES: AtomicU64 = AtomicU64::new(0);
    let Ok(place) = shared.strangers.clone().try_acquire_owned() else {
        return say_last(&mut socket, full()).await;
    };
    let (sender, outbox) = mpsc::unbounded_channel();
    let (line, now) =
        (Line { id: LINES.fetch_add(1, Ordering::Relaxed), outbox: sender }, Instant::now());
    let mut connection = Connection {
        socket,
        shared,
        line,
        outbox,
        place,
        is_seated: false,
        unanswered: 0,
        allowance: Allowance::new(AHEAD, now),
        opened: now,
        heard: now,
    };
    let Err(end) = connection.converse().await;
    let _ = connection.shared.writer.send(Job::Leave(connection.line.id));
    if let End::Refused(refusal) = end {
        say_last(&mut connection.socket, refusal).await;
        tokio::time::sleep(LINGER).await;
    }
}

pub(crate) async fn say_last(socket: &mut WebSocket, refusal: Refusal) {
    let words = async {
        socket.send(text(&Reply::Error(refusal))).await?;
        socket.send(Message::Close(None)).await
    };
    let _ = timeout(LINGER, words).await;
}

fn text(reply: &Reply) -> Message {
    Message::text(replay2048_record::text::json(reply))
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

struct Connection {
    socket: WebSocket,
    shared: Arc<AppState>,
    line: Line,
    outbox: UnboundedReceiver<Out>,
    /// Among the strangers at first, and then among the players.
    place: OwnedSemaphorePermit,
    is_seated: bool,
    unanswered: usize,
    allowance: Allowance,
    opened: Instant,
    heard: Instant,
}

impl Connection {
    async fn converse(&mut self) -> Result<std::convert::Infallible, End> {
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
        if is_ahead && !self.allowance.spend(self.heard) {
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
        self.shared.writer.send(Job::Request(self.line.clone(), request)).map_err(|_| End::Gone)
    }

    async fn deliver(&mut self, out: Out) -> Result<(), End> {
        self.unanswered -= usize::from(out.is_answer);
        let message = match out.said {
            Said::Reply(reply @ (Reply::Offer(_) | Reply::Sealed(_))) => {
                self.take_seat()?;
                text(&reply)
            }
            Said::Reply(reply) => text(&reply),
            Said::Game(history) => {
                self.take_seat()?;
                let write = || text(&Reply::Game(history.replayed().into()));
                if history.is_long() { tokio::task::block_in_place(write) } else { write() }
            }
            Said::Last(refusal) => return Err(End::Refused(refusal)),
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

    fn take_seat(&mut self) -> Result<(), End> {
        if !self.is_seated {
            self.place = self
                .shared
                .players
                .clone()
                .try_acquire_owned()
                .map_err(|_| End::Refused(full()))?;
            self.is_seated = true;
        }
        Ok(())
    }

    async fn check_silence(&mut self) -> Result<(), End> {
        let quiet = self.heard.elapsed();
        if !self.is_seated && self.opened.elapsed() >= limits::GREETING {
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
