//! One player in one contest, across any number of connections.
//!
//! A lost connection is retried for as long as the session lives, at most 4 seconds apart. A move
//! that was already sent is made exactly once, and one that the referee could not store is sent
//! again. An answer from a proxy or a sign-in page is reported and retried, and is not blamed on
//! the referee.
//!
//! After a restore, an attempt is sealed as the backup had it, or is offered again if the backup is
//! older than its start. A player whom the backup does not know joins again by name, or needs a new
//! link. If a contest is deleted while the player is away, the moves stay in the `.attempt` file,
//! and become a replay if they join a new contest of that name.

mod listing;
mod refusals;
mod replies;
mod sealing;

use std::collections::VecDeque;
use std::fmt;
use std::time::{Duration, Instant};

use replay2048_contest::Listing;
use replay2048_contest::protocol::{self, AttemptInfo, Hello, Request};
use replay2048_core::{Direction, Game};
use replay2048_record::seal::ContestName;
use replay2048_record::{Library, Moment};

use super::api::ContestApi;
use super::connection::{self, Connection};
use super::files::Files;
use super::http::RESPONSE_TIMEOUT;
use super::identity::{self, Identity};
use super::seen_attempt::SeenAttempt;
use super::{Entrant, Error, Event, Notice, random_bytes};

/// The most moves that may be sent and not yet answered.
const MAX_UNANSWERED: usize = 16;
const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const MAX_BACKOFF: Duration = Duration::from_secs(4);

/// One player's session in a contest. It does no work between calls, so keep calling
/// [`Session::next_event`]. If the referee drops an idle connection, the session reconnects.
///
/// Dropping it leaves any attempt under way, and its clock running.
pub struct Session {
    api: ContestApi,
    contest: ContestName,
    listing: Listing,
    listed_at: Instant,
    /// Whether the last offer or game did not fit the listing.
    had_other_terms: bool,
    files: Files,
    token: Option<String>,
    /// The token of the member whose entry this should become.
    member_token: Option<String>,
    /// Whether a stored token was refused, so that the player is joining again by name.
    is_rejoining: bool,
    is_bot: bool,
    connection: Option<Connection>,
    stage: Stage,
    /// When the session began to wait for the referee's next answer.
    waiting_since: Option<Instant>,
    attempt: Option<SeenAttempt>,
    /// Whether the referee has sent `sealed` for the attempt.
    was_told_sealed: bool,
    /// Moves that are not answered yet, the oldest first.
    waiting: VecDeque<Direction>,
    /// How many of those were sent on this connection.
    sent: usize,
    is_resigning: bool,
    is_interrupted: bool,
    /// Interruptions since the last move that went through.
    failures: u32,
    retry_at: Instant,
    events: VecDeque<Event>,
    /// The error that ended the session. It is returned after all earlier events.
    end: Option<Error>,
}

#[derive(PartialEq)]
enum Stage {
    /// There is no connection, or `hello` is not answered yet.
    Greeting,
    Offered(Box<AttemptInfo>),
    Starting,
    Playing,
    /// The attempt has ended, and the next message will be `sealed`.
    Ending,
}

impl Session {
    /// Connects, and waits until the referee accepts the player. No attempt is used until
    /// [`Session::start`].
    ///
    /// If an attempt from an earlier session has been sealed since, its receipt is the first event,
    /// even if the contest has closed.
    pub fn join(entrant: &Entrant, library: &Library) -> Result<Self, Error> {
        let entrant = &identity::resolve_series(entrant, library)?;
        let (link, mut api) = (&entrant.link, ContestApi::new(&entrant.link)?);
        let listing = identity::first_fetch(&mut api, entrant, library, ContestApi::listing)?;
        let Identity { files, token, member_token } =
            Identity::of(entrant, &api, &listing, library)?;
        if let Some(token) = &token {
            api.unlock(token.clone(), listing.key);
        }
        let mut session = Self {
            api,
            contest: link.contest(),
            listing,
            listed_at: Instant::now(),
            had_other_terms: false,
            token,
            member_token,
            attempt: files.attempt()?,
            files,
            is_rejoining: false,
            is_bot: entrant.is_bot,
            connection: None,
            stage: Stage::Greeting,
            waiting_since: None,
            was_told_sealed: false,
            waiting: VecDeque::new(),
            sent: 0,
            is_resigning: false,
            is_interrupted: false,
            failures: 0,
            retry_at: Instant::now(),
            events: VecDeque::new(),
            end: None,
        };
        session.send_hello()?;
        while session.stage == Stage::Greeting && session.end.is_none() {
            match session.step(Instant::now() + RESPONSE_TIMEOUT) {
                Err(error) if !session.events.is_empty() => {
                    session.fail(error);
                    break;
                }
                outcome => outcome?,
            }
        }
        Ok(session)
    }

    /// The contest's terms and key, as of the latest connection.
    pub fn listing(&self) -> &Listing {
        &self.listing
    }

    /// The time by the referee's clock.
    pub fn now(&self) -> Moment {
        self.listing.now.after(self.listed_at.elapsed())
    }

    /// The contest's HTTP client, with which any thread can fetch the standings.
    pub fn api(&self) -> &ContestApi {
        &self.api
    }

    /// Returns the game if it is the player's turn, which means that no event is queued and no move
    /// is waiting.
    pub fn turn(&self) -> Option<&Game> {
        if self.stage == Stage::Playing && !self.is_busy() { self.game() } else { None }
    }

    /// Whether the caller should wait for an event before the player's next action.
    pub fn is_busy(&self) -> bool {
        !(matches!(self.stage, Stage::Offered(_) | Stage::Playing)
            && self.waiting.is_empty()
            && self.events.is_empty()
            && !self.is_resigning)
    }

    /// Accepts the offer with a fresh nonce. From then on, the attempt counts. If there is no
    /// offer, this does nothing.
    pub fn start(&mut self) {
        let Stage::Offered(info) = &self.stage else { return };
        let nonce = match random_bytes() {
            Ok(nonce) => nonce,
            Err(error) => return self.fail(error),
        };
        self.attempt = Some(SeenAttempt::new(AttemptInfo::clone(info), nonce, &self.listing));
        self.save_attempt();
        self.stage = Stage::Starting;
        self.send(&Request::Start { nonce }).unwrap_or_else(|error| self.fail(error));
    }

    /// Queues a move. If no attempt is under way, this does nothing.
    ///
    /// Every waiting move is made, however late. To see each board before moving, wait for
    /// [`Session::turn`].
    pub fn play(&mut self, direction: Direction) {
        if self.game().is_some() && !self.is_resigning {
            self.waiting.push_back(direction);
        }
    }

    /// Resigns the attempt under way, after any waiting moves have been made.
    pub fn resign(&mut self) {
        self.is_resigning = self.game().is_some();
    }

    /// Sends the waiting moves, and returns the next event if there is one within about `wait`.
    /// Connecting and fetching a sealed game may take longer.
    ///
    /// An error is final: every later call returns it again.
    pub fn next_event(&mut self, wait: Duration) -> Result<Option<Event>, Error> {
        let deadline = Instant::now() + wait.min(RESPONSE_TIMEOUT);
        while self.events.is_empty() && self.end.is_none() {
            self.step(deadline).unwrap_or_else(|error| self.fail(error));
            if Instant::now() >= deadline {
                break;
            }
        }
        match (self.events.pop_front(), &self.end) {
            (None, Some(end)) => Err(end.clone()),
            (event, _) => Ok(event),
        }
    }

    fn game(&self) -> Option<&Game> {
        self.attempt.as_ref()?.game()
    }

    fn step(&mut self, deadline: Instant) -> Result<(), Error> {
        if self.connection.is_none() {
            std::thread::sleep(
                self.retry_at.min(deadline).saturating_duration_since(Instant::now()),
            );
            return if Instant::now() < self.retry_at { Ok(()) } else { self.connect() };
        }
        self.send_waiting()?;
        if let Some(text) =
            self.connection.as_mut().map_or(Ok(None), |connection| connection.receive(deadline))?
        {
            self.handle_message(&text)?;
        }
        match self.waiting_since {
            Some(waiting_since) if waiting_since.elapsed() >= RESPONSE_TIMEOUT => {
                Err(connection::timed_out())
            }
            _ => Ok(()),
        }
    }

    fn connect(&mut self) -> Result<(), Error> {
        self.refresh_listing()?;
        self.send_hello()
    }

    fn send_hello(&mut self) -> Result<(), Error> {
        self.connection = Some(Connection::open(&self.api.http, self.member_token.as_deref())?);
        let player = if self.token.is_none() { self.files.name.clone() } else { None };
        self.send(&Request::Hello(Hello {
            version: protocol::VERSION,
            contest: self.contest.to_string(),
            token: self.token.clone(),
            join_key: if player.is_some() { Some(self.files.join_key()?) } else { None },
            player,
            bot: self.is_bot,
        }))
    }

    fn send(&mut self, request: &Request) -> Result<(), Error> {
        self.waiting_since.get_or_insert_with(Instant::now);
        self.connection.as_mut().map_or(Ok(()), |connection| connection.send(request))
    }

    fn send_waiting(&mut self) -> Result<(), Error> {
        if self.stage != Stage::Playing {
            return Ok(());
        }
        // A referee that is failing might refuse one move and then take the next.
        let max = if self.is_interrupted { 1 } else { MAX_UNANSWERED };
        while self.sent < max
            && let Some(&direction) = self.waiting.get(self.sent)
        {
            self.sent += 1;
            self.send(&Request::Move { direction })?;
        }
        if self.is_resigning && self.waiting.is_empty() {
            self.stage = Stage::Ending;
            self.send(&Request::Resign)?;
        }
        Ok(())
    }

    /// Handles any error by reconnecting, since the next connection's `game` message says which
    /// moves were made. An error that is not worth retrying ends the session.
    fn fail(&mut self, error: Error) {
        self.reconnect();
        if error.is_worth_retrying() {
            self.is_interrupted = true;
            self.events.push_back(Event::Interrupted(error));
        } else {
            self.end = Some(self.report_deletion(&error).err().unwrap_or(error));
        }
    }

    /// Disconnects, and schedules the next connection after a delay that grows with each failure.
    fn reconnect(&mut self) {
        self.disconnect();
        let backoff = (FIRST_BACKOFF * (1 << self.failures.min(8))).min(MAX_BACKOFF);
        // Random jitter keeps all clients from reconnecting to a restarted referee at once.
        let jitter = f64::from(getrandom::u32().unwrap_or(0)) / f64::from(u32::MAX);
        self.retry_at = Instant::now() + backoff.mul_f64(0.5 + jitter / 2.0);
        self.failures = self.failures.saturating_add(1);
    }

    fn disconnect(&mut self) {
        (self.connection, self.stage, self.waiting_since, self.sent) =
            (None, Stage::Greeting, None, 0);
    }

    fn end_interruption(&mut self) {
        if std::mem::take(&mut self.is_interrupted) {
            self.events.push_back(Event::Restored);
        }
    }

    fn notify(&mut self, notice: Notice) {
        self.events.push_back(Event::Notice(notice));
    }

    fn save_attempt(&mut self) {
        if let Some(Err(error)) =
            self.attempt.as_ref().map(|attempt| self.files.save_attempt(attempt))
        {
            self.notify(Notice::NotRemembered(error.to_string()));
        }
    }
}

/// Saves the tiles that were seen, so that the next session can check the referee against them.
impl Drop for Session {
    fn drop(&mut self) {
        if self.attempt.as_ref().is_some_and(|attempt| self.files.holds(attempt)) {
            self.save_attempt();
        }
    }
}

/// Leaves out the token, which is secret.
impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("contest", &self.contest).finish_non_exhaustive()
    }
}
