//! Playing a contest's attempts, one after another, through a referee's [`Session`].
//!
//! [`play`] runs the loop. Its caller is a [`Host`], which makes the players and shows the results.

mod host;
mod warm_up;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use replay2048_core::{Game, Size, Variant};
use replay2048_record::seal::{self, Seal};
use replay2048_referee::client::{Event, Notice, Receipt, Session};

pub use self::host::{Error, Host, Note};
use self::warm_up::warm_up;
use crate::{Ending, Player, Position, Row, Tally};

const STOP_POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long to wait for a lost referee. A bot runs unattended, so it must not wait for ever.
const MAX_OUTAGE: Duration = Duration::from_secs(120);

/// What to play.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// How many attempts to finish.
    pub attempts: u32,
    /// The bot resigns an attempt after this many moves.
    pub max_moves: usize,
    /// Whether the bot must first pass a warm-up on a practice board. An attempt's clock cannot be
    /// stopped, so a program that cannot play should not start one.
    pub warms_up: bool,
}

/// How a run went.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The attempts that were reported.
    pub tally: Tally,
    /// The last seal received, which may belong to an attempt from an earlier run.
    pub last_seal: Option<Seal>,
    /// The fault or interruption that ended the run early, if one did.
    pub cut_short: Option<Ending>,
}

/// Plays until the plan is done, the referee offers no more, the bot is at fault, or `stop` is set.
///
/// By the time this returns, every player has been dropped, and so has had a chance to save its
/// work.
pub fn play<H: Host>(
    session: &mut Session,
    plan: Plan,
    host: &mut H,
    stop: &AtomicBool,
) -> Result<Summary, H::Error> {
    let mut run = Run {
        session,
        plan,
        host,
        stop,
        ready_for: None,
        attempt: None,
        idle_player: None,
        has_moved: false,
        outage_since: None,
        played: 0,
        summary: Summary::default(),
    };
    let cut_short = run.play_all()?;
    Ok(Summary { cut_short, ..run.summary })
}

/// The attempt that the bot is playing.
struct Attempt {
    number: u32,
    player: Box<dyn Player>,
    began: Instant,
    has_resigned: bool,
}

/// The state of the contest loop.
struct Run<'a, H> {
    session: &'a mut Session,
    plan: Plan,
    host: &'a mut H,
    stop: &'a AtomicBool,
    /// The size of the last offer, once the host is prepared and the warm-up is passed.
    ready_for: Option<Size>,
    attempt: Option<Attempt>,
    /// A persistent player, between its attempts.
    idle_player: Option<Box<dyn Player>>,
    /// Whether a player has ever chosen a move.
    has_moved: bool,
    /// When the connection was lost, if no move has gone through since.
    outage_since: Option<Instant>,
    played: u32,
    summary: Summary,
}

impl<H: Host> Run<'_, H> {
    /// Gives the fault or interruption that ended the run early, if one did.
    fn play_all(&mut self) -> Result<Option<Ending>, H::Error> {
        while self.played < self.plan.attempts {
            if let Some(game) = self.session.turn().cloned() {
                if let Err(ending) = self.take_turn(&game) {
                    self.leave_open(&game, &ending)?;
                    return Ok(Some(ending));
                }
            } else if self.is_stopped() && (self.attempt.is_none() || self.outage_since.is_some()) {
                self.note_open_attempt();
                return Ok(Some(Ending::Interrupted));
            }
            match self.session.next_event(STOP_POLL_INTERVAL) {
                Ok(Some(event)) => self.handle(event)?,
                Ok(None) => self.start(),
                Err(end) if end.is_end_of_play() && self.summary.last_seal.is_some() => {
                    self.host.note(Note::EndOfPlay(&end));
                    break;
                }
                Err(error) => return Err(Error::Session(error).into()),
            }
        }
        Ok(None)
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    fn note_open_attempt(&mut self) {
        if self.attempt.is_some() {
            self.host.note(Note::StillUnderWay);
        }
    }

    /// Starts an attempt, if one is on offer and the bot is ready for it.
    fn start(&mut self) {
        if self.ready_for.is_some() && !self.is_stopped() {
            self.session.start();
        }
    }

    fn take_turn(&mut self, game: &Game) -> Result<(), Ending> {
        if self.is_stopped() {
            return Err(Ending::Interrupted);
        }
        let attempt = self.attempt.as_mut().ok_or(Ending::Interrupted)?;
        if game.moves() >= self.plan.max_moves {
            attempt.has_resigned = true;
            self.session.resign();
        } else {
            let direction = attempt.player.choose(&Position::from(game), self.stop)?;
            self.has_moved = true;
            game.board().slide(direction).ok_or(Ending::IllegalMove(direction))?;
            self.session.play(direction);
        }
        Ok(())
    }

    /// Runs the warm-up, if one is due, and fails if the bot cannot play. A persistent player has
    /// finished loading by then, so it is kept for the attempt.
    fn warm_up_if_due(&mut self, variant: Variant) -> Result<(), H::Error> {
        if self.has_moved || !self.plan.warms_up {
            return Ok(());
        }
        let mut player = self.host.new_player()?;
        warm_up(&mut *player, &*self.host, variant, self.stop)
            .inspect_err(|_| self.host.note(Note::NoAttemptStarted))?;
        self.has_moved = true;
        self.idle_player = player.is_persistent().then_some(player);
        Ok(())
    }

    fn player_for(&mut self, size: Size) -> Result<Box<dyn Player>, H::Error> {
        self.host.prepare(size)?;
        self.idle_player.take().map_or_else(|| self.host.new_player(), Ok)
    }

    fn handle(&mut self, event: Event) -> Result<(), H::Error> {
        match event {
            Event::Offer(info) if self.ready_for == Some(info.size) => self.start(),
            Event::Offer(info) if !self.is_stopped() => {
                // The host prepares before the attempt starts, so that this takes none of the
                // attempt's time. The connection may time out meanwhile, so the attempt is started
                // only once the session has no more events.
                self.host.prepare(info.size)?;
                self.warm_up_if_due(Variant::new(info.size, info.rules))?;
                self.ready_for = Some(info.size);
            }
            Event::Game(progress) if self.attempt.is_none() => {
                let player = self.player_for(progress.info.size);
                self.attempt = Some(Attempt {
                    number: progress.info.attempt,
                    player: player.inspect_err(|_| self.host.note(Note::StillUnderWay))?,
                    began: Instant::now(),
                    has_resigned: false,
                });
            }
            Event::Dealt(_) => self.outage_since = None,
            Event::Sealed(receipt) => self.finish(&receipt)?,
            Event::Interrupted(cause) => match self.outage_since {
                Some(since) if since.elapsed() >= MAX_OUTAGE => {
                    self.note_open_attempt();
                    return Err(Error::Session(cause).into());
                }
                Some(_) => {}
                None => {
                    self.host.note(Note::Retrying(&cause));
                    self.outage_since = Some(Instant::now());
                }
            },
            Event::Notice(notice @ Notice::NoReceipt(_)) if self.attempt.is_some() => {
                return Err(Error::NoReceipt(notice.into()).into());
            }
            Event::Notice(notice) => {
                self.host.note(Note::Notice(&notice));
                // No receipt will end this attempt. The next offer takes its place.
                if let Notice::Lost(loss) = notice
                    && let Some(attempt) = self.attempt.take_if(|_| loss.sealed_moves.is_none())
                {
                    let ending = Ending::Sealed(seal::Ending::Stopped);
                    self.end_game(attempt.player, &loss.game, &ending);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self, receipt: &Receipt) -> Result<(), H::Error> {
        (self.summary.last_seal, self.outage_since) = (Some(receipt.seal.clone()), None);
        let Some(attempt) = self.attempt.take() else {
            self.host.note(Note::SealedEarlier(receipt));
            return Ok(());
        };
        let sealed = &receipt.seal.attempt;
        let ending = match sealed.ending {
            seal::Ending::Over => Ending::Over,
            seal::Ending::Resigned if attempt.has_resigned => Ending::MaxMoves,
            other => Ending::Sealed(other),
        };
        let time = attempt.began.elapsed();
        self.end_game(attempt.player, &receipt.game, &ending);
        let row = Row::of_attempt(sealed.number, &receipt.game, time, &ending, Some(&receipt.file));
        self.played += 1;
        self.summary.tally.add(&row);
        self.host.report(&row, Some(receipt), self.session)
    }

    fn end_game(&mut self, mut player: Box<dyn Player>, game: &Game, ending: &Ending) {
        player.finish(&Position::from(game), ending);
        self.idle_player = player.is_persistent().then_some(player);
    }

    /// Stops playing an attempt, but leaves it open. Attempts may be few, so the bot does not
    /// resign one over a fault that its author can fix.
    fn leave_open(&mut self, game: &Game, ending: &Ending) -> Result<(), H::Error> {
        if !self.has_moved {
            self.host.check_start(ending).inspect_err(|_| self.host.note(Note::StillUnderWay))?;
        }
        if let Some(Attempt { number, began, .. }) = &self.attempt {
            let row = Row::of_attempt(*number, game, began.elapsed(), ending, None);
            self.summary.tally.add(&row);
            self.host.report(&row, None, self.session)?;
        }
        self.host.note(Note::StillUnderWay);
        Ok(())
    }
}
