//! One player's WebSocket. It passes messages to the writer and back, and enforces the limits.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use axum::extract::ws::{Message, WebSocket};
use futures_util::{FutureExt, SinkExt};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use replay2048_contest::protocol::{Hello, Refusal, RefusalKind, Reply, Request};
use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::time::timeout;

use super::context::RequestContext;
use super::handshake::{Handshake, LINGER, close_with, refuse, text};
use super::state::AppState;
use crate::limits;
use crate::server::http_error::HttpError;
use crate::server::writer::{Connection, Outgoing, Response};

/// The socket is not read while this many messages are unanswered, so that no player can fill a
/// batch.
const MAX_UNANSWERED: usize = 16;
/// A larger message is refused from its length alone.
const MAX_READ_BYTES: usize = 64 << 10;
/// The rate limit on messages that are sent before earlier ones are answered.
const AHEAD_QUOTA: Quota =
    Quota::per_second(limits::MESSAGES_AHEAD_PER_SECOND).allow_burst(limits::MESSAGES_AHEAD_BURST);
const CHECK_INTERVAL: Duration = Duration::from_secs(2);

pub(super) async fn upgrade(
    context: RequestContext,
    handshake: Handshake,
) -> Result<axum::response::Response, HttpError> {
    context.check_origin()?;
    // The default buffers would take 256 KiB for each player.
    let handshake = handshake.buffer_sizes(1 << 10, 4 << 10).max_message_size(MAX_READ_BYTES);
    Ok(handshake.accept(Box::new(move |socket| serve(socket, context).boxed())))
}

async fn serve(socket: WebSocket, context: RequestContext) {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    let (address, tokens) = (context.address(), context.tokens());
    let state = context.into_state();
    let Ok(permit) = state.permits.awaiting_hello.clone().try_acquire_owned() else {
        state.warnings.full.log("a player was refused: too many connections are yet to say hello");
        return refuse(socket).await;
    };
    let (sender, outbox) = mpsc::unbounded_channel();
    let now = Instant::now();
    let mut player = PlayerSocket {
        socket,
        state,
        address,
        connection: Connection {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            tokens: tokens.into(),
            outbox: sender,
        },
        outbox,
        permit,
        is_admitted: false,
        unanswered: 0,
        rate_limiter: RateLimiter::direct(AHEAD_QUOTA),
        opened: now,
        last_received: now,
    };
    let Err(end) = player.run().await;
    player.state.writer.disconnect(&player.connection);
    if let Disconnect::Refused(refusal) = end {
        close_with(&mut player.socket, refusal).await;
        tokio::time::sleep(LINGER).await;
    }
}

fn full() -> Refusal {
    HttpError::full().refusal
}

fn over_limit(cause: impl Into<String>) -> Disconnect {
    Disconnect::Refused(RefusalKind::Limit.saying(cause))
}

/// Why a connection ends.
enum Disconnect {
    Gone,
    Refused(Refusal),
}

struct PlayerSocket {
    socket: WebSocket,
    state: Arc<AppState>,
    address: IpAddr,
    connection: Connection,
    outbox: UnboundedReceiver<Outgoing>,
    /// The socket's permit: one of `awaiting_hello` at first, and then one of `players`.
    permit: OwnedSemaphorePermit,
    is_admitted: bool,
    unanswered: usize,
    rate_limiter: DefaultDirectRateLimiter,
    opened: Instant,
    last_received: Instant,
}

impl PlayerSocket {
    async fn run(&mut self) -> Result<std::convert::Infallible, Disconnect> {
        let mut checks =
            tokio::time::interval_at((self.opened + CHECK_INTERVAL).into(), CHECK_INTERVAL);
        checks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                biased;
                Some(outgoing) = self.outbox.recv() => self.deliver(outgoing).await?,
                _ = checks.tick() => self.check_silence().await?,
                message = self.socket.recv(), if self.unanswered < MAX_UNANSWERED => self.handle_message(message)?,
            }
        }
    }

    fn handle_message(
        &mut self,
        message: Option<Result<Message, axum::Error>>,
    ) -> Result<(), Disconnect> {
        let too_long = || format!("a message may have at most {} bytes", limits::MESSAGE_BYTES);
        let message = message.ok_or(Disconnect::Gone)?.map_err(|error| {
            match error.into_inner().downcast_ref() {
                Some(tungstenite::Error::Capacity(_)) => over_limit(too_long()),
                Some(tungstenite::Error::Io(_)) => Disconnect::Gone,
                _ => Disconnect::Refused(
                    RefusalKind::Malformed.saying("that is not WebSocket text in UTF-8"),
                ),
            }
        })?;
        self.last_received = Instant::now();
        // A player who waits for each answer cannot crowd others out, however fast, and so is not
        // rate limited.
        let is_ahead = self.unanswered > 0 || !matches!(message, Message::Text(_));
        if is_ahead && self.rate_limiter.check().is_err() {
            let max = limits::MESSAGES_AHEAD_PER_SECOND;
            return Err(over_limit(format!(
                "over {max} messages a second came without waiting for answers"
            )));
        }
        let request = match message {
            Message::Text(text) if text.len() > limits::MESSAGE_BYTES => {
                return Err(over_limit(too_long()));
            }
            Message::Text(text) => {
                Request::parse(&text).and_then(|request| self.limit_joining(request))
            }
            Message::Binary(_) => {
                Err(RefusalKind::Malformed.saying("a message is text, not binary"))
            }
            // The WebSocket library answers these itself on the next read.
            Message::Ping(_) | Message::Pong(_) | Message::Close(_) => return Ok(()),
        };
        self.unanswered += 1;
        // Even a malformed request goes through the writer, so that answers stay in order.
        if self.state.writer.submit(self.connection.clone(), request) {
            Ok(())
        } else {
            Err(Disconnect::Gone)
        }
    }

    fn limit_joining(&self, request: Request) -> Result<Request, Refusal> {
        if let Request::Hello(Hello { token: None, player: Some(_), .. }) = request {
            self.state.services.accounts.admit_join(self.address).map_err(|error| error.refusal)?;
        }
        Ok(request)
    }

    async fn deliver(&mut self, outgoing: Outgoing) -> Result<(), Disconnect> {
        self.unanswered -= usize::from(outgoing.is_answer);
        let message = match outgoing.response {
            Response::Reply(reply @ (Reply::Offer(_) | Reply::Sealed(_))) => {
                self.admit()?;
                text(&reply)
            }
            Response::Reply(Reply::Error(refusal)) if !self.is_admitted => {
                self.state.warnings.log_refusal(self.address, &refusal);
                text(&Reply::Error(refusal))
            }
            Response::Reply(reply) => text(&reply),
            Response::Game(history) => {
                self.admit()?;
                let write = || text(&Reply::Game(history.replayed().into()));
                if history.is_long() { tokio::task::block_in_place(write) } else { write() }
            }
            Response::Last(refusal) => return Err(Disconnect::Refused(refusal)),
        };
        self.send(message, self.outbox.is_empty()).await
    }

    async fn send(&mut self, message: Message, should_flush: bool) -> Result<(), Disconnect> {
        let socket = &mut self.socket;
        let sending = async {
            if should_flush { socket.send(message).await } else { socket.feed(message).await }
        };
        timeout(limits::IDLE_TIMEOUT, sending)
            .await
            .ok()
            .and_then(Result::ok)
            .ok_or(Disconnect::Gone)
    }

    fn admit(&mut self) -> Result<(), Disconnect> {
        if !self.is_admitted {
            self.permit = self
                .state
                .permits
                .players
                .clone()
                .try_acquire_owned()
                .map_err(|_| Disconnect::Refused(full()))?;
            self.is_admitted = true;
        }
        Ok(())
    }

    async fn check_silence(&mut self) -> Result<(), Disconnect> {
        let quiet = self.last_received.elapsed();
        if !self.is_admitted && self.opened.elapsed() >= limits::HELLO_TIMEOUT {
            Err(over_limit(format!(
                "no valid hello came within {} seconds",
                limits::HELLO_TIMEOUT.as_secs()
            )))
        } else if quiet >= limits::IDLE_TIMEOUT {
            Err(over_limit(format!(
                "no ping was answered for {} seconds",
                limits::IDLE_TIMEOUT.as_secs()
            )))
        } else if quiet >= limits::IDLE_TIMEOUT / 4 {
            self.send(Message::Ping(Default::default()), true).await
        } else {
            Ok(())
        }
    }
}
