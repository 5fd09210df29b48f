//! `bot --contest`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use replay2048_analysis::{Engine, EngineLoader};
use replay2048_bot::{Ending, Player, Position, Row, Tally};
use replay2048_contest::{Count, Link, Score};
use replay2048_core::{Game, Size, Variant};
use replay2048_record::{Library, RefereeRow, seal};
use replay2048_referee::client::{Entrant, Error, Event, Notice, PlayerRank, Receipt, Session};

use super::supervisor::Supervisor;
use super::warm_up::warm_up;
use super::{Args, exit_for, new_player, stop_flag};
use crate::failure::{Exit, Failure, Outcome};
use crate::{output, perfect_play};

const INTERRUPT_CHECK: Duration = Duration::from_millis(50);
/// With no one watching, it does not wait for ever for a referee to come back.
const LONGEST_OUTAGE: Duration = Duration::from_secs(120);
const STILL_UNDER_WAY: &str =
    "note: the attempt is still under way, and its clock runs; the same command goes on with it";

#[derive(serde::Serialize)]
struct ContestRow<'a> {
    #[serde(flatten)]
    row: &'a Row,
    id: Option<String>,
    referee: Option<RefereeRow<'a>>,
}

/// The attempt that the bot is playing.
struct Attempt {
    number: u32,
    player: Box<dyn Player>,
    began: Instant,
    has_resigned: bool,
}

struct Run<'a> {
    args: &'a Args,
    engine: Engine,
    loader: EngineLoader,
    /// The size of the last offer, once the table is built or the warm-up is passed.
    ready_for: Option<Size>,
    /// `None` if the engine plays.
    supervisor: Option<Arc<Supervisor>>,
    stop: &'a AtomicBool,
    session: Session,
    attempt: Option<Attempt>,
    /// A persistent player, between its attempts.
    idle: Option<Box<dyn Player>>,
    /// Whether a player has ever chosen a move.
    has_moved: bool,
    /// When moves stopped going through.
    outage: Option<Instant>,
    played: u32,
    tally: Tally,
    last_seal: Option<seal::Seal>,
}

pub(super) fn play(args: &Args, link: &str) -> Outcome {
    let link: Link = link.parse().map_err(Failure::trouble)?;
    let engine = args.depth.engine()?;
    args.prepare_folder(std::iter::empty())?;
    let entrant = Entrant::new(link).bot().name(&args.name(&engine));
    let entrant = args.output.iter().fold(entrant, Entrant::output);
    let session = Session::join(&entrant, &Library::locate()?).map_err(failure)?;
    let supervisor = args.outside.supervisor()?;
    let stop = stop_flag(supervisor.as_ref())?;
    let mut run = Run {
        args,
        loader: perfect_play::loader(engine.clone()),
        engine,
        ready_for: None,
        supervisor,
        stop: &stop,
        session,
        attempt: None,
        idle: None,
        has_moved: false,
        outage: None,
        played: 0,
        tally: Tally::default(),
        last_seal: None,
    };
    let outcome = run.play_all();
    perfect_play::report_damage(&run.loader);
    let exit = outcome?;
    // The bot saves and exits here, so that its log comes before the totals.
    (run.attempt, run.idle) = (None, None);
    args.print_totals(&run.tally)?;
    run.report_standing();
    Ok(exit)
}

fn failure(error: Error) -> Failure {
    let exit = if matches!(error, Error::Mismatch { .. }) { Exit::Rejected } else { Exit::Trouble };
    Failure::new(exit, error)
}

impl Run<'_> {
    fn play_all(&mut self) -> Outcome {
        while self.played < self.args.games {
            if let Some(game) = self.session.turn().cloned() {
                if let Err(ending) = self.take_turn(&game) {
                    return self.leave(&game, &ending);
                }
            } else if self.is_stopped() && (self.attempt.is_none() || self.outage.is_some()) {
                self.attempt.iter().for_each(|_| output::remark(STILL_UNDER_WAY));
                return Ok(Exit::Trouble);
            }
            match self.session.next_event(INTERRUPT_CHECK) {
                Ok(Some(event)) => self.take(event)?,
                Ok(None) => self.start(),
                Err(end) if end.is_end_of_play() && self.last_seal.is_some() => {
                    output::remark(format_args!("note: {end}"));
                    break;
                }
                Err(error) => return Err(failure(error)),
            }
        }
        Ok(Exit::Done)
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Starts an attempt, if one is on offer and the bot is ready for it.
    fn start(&mut self) {
        if self.ready_for.is_some() && !self.is_stopped() {
            self.session.start();
        }
    }

    fn take_turn(&mut self, game: &Game) -> Result<(), Ending> {
        let is_stopped = self.is_stopped();
        let Some(attempt) = self.attempt.as_mut().filter(|_| !is_stopped) else {
            return Err(Ending::Interrupted);
        };
        if game.moves() as u64 >= self.args.max_moves {
            attempt.has_resigned = true;
            self.session.resign();
        } else {
            let way = attempt.player.choose(&Position::from(game), self.stop)?;
            self.has_moved = true;
            game.board().slide(way).ok_or(Ending::IllegalMove(way))?;
            self.session.play(way);
        }
        Ok(())
    }

    fn load_table(&mut self, size: Size) -> Outcome<()> {
        self.engine = self.args.engine(&self.loader, size, self.stop)?;
        Ok(())
    }

    /// Fails if an outside bot cannot play. A persistent one is then loaded, and kept for the attempt.
    fn try_out(&mut self, variant: Variant) -> Outcome<()> {
        if self.has_moved || self.supervisor.is_none() {
            return Ok(());
        }
        let mut player = new_player(self.supervisor.as_ref(), &self.engine)?;
        warm_up(&mut *player, &self.args.outside, variant, self.stop)
            .inspect_err(|_| output::remark("note: no attempt was started"))?;
        self.has_moved = true;
        self.idle = player.is_persistent().then_some(player);
        Ok(())
    }

    fn take(&mut self, event: Event) -> Outcome<()> {
        match event {
            Event::Offer(heading) if self.ready_for == Some(heading.size) => self.start(),
            Event::Offer(heading) if !self.is_stopped() => {
                // This comes before the start, so that the attempt's clock does not run meanwhile.
                // The connection may time out, so the start waits until the session has caught up.
                self.load_table(heading.size)?;
                self.try_out(Variant::new(heading.size, heading.rules))?;
                self.ready_for = Some(heading.size);
            }
            Event::Game(progress) if self.attempt.is_none() => {
                self.load_table(progress.heading.size)
                    .inspect_err(|_| output::remark(STILL_UNDER_WAY))?;
                let start = || new_player(self.supervisor.as_ref(), &self.engine);
                let player = self.idle.take().map_or_else(start, Ok);
                self.attempt = Some(Attempt {
                    number: progress.heading.attempt,
                    player: player.inspect_err(|_| output::remark(STILL_UNDER_WAY))?,
                    began: Instant::now(),
                    has_resigned: false,
                });
            }
            Event::Dealt(_) => self.outage = None,
            Event::Sealed(receipt) => self.finish(&receipt)?,
            Event::Interrupted(cause) => match self.outage {
                Some(since) if since.elapsed() >= LONGEST_OUTAGE => {
                    self.attempt.iter().for_each(|_| output::remark(STILL_UNDER_WAY));
                    return Err(failure(cause));
                }
                Some(_) => {}
                None => {
                    output::remark(format_args!("note: {cause}; retrying"));
                    self.outage = Some(Instant::now());
                }
            },
            Event::Notice(notice @ Notice::NoReceipt(_)) if self.attempt.is_some() => {
                return Err(Failure::trouble(notice));
            }
            Event::Notice(notice) => {
                output::remark(format_args!("note: {notice}"));
                // No receipt will end this attempt. The next offer takes its place.
                if let Notice::Lost(loss) = notice
                    && let Some(attempt) = self.attempt.take_if(|_| loss.sealed_moves.is_none())
                {
                    self.end_game(
                        attempt.player,
                        &loss.game,
                        &Ending::Sealed(seal::Ending::Stopped),
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self, receipt: &Receipt) -> Outcome<()> {
        let (sealed, file) = (&receipt.seal.attempt, &receipt.file);
        (self.last_seal, self.outage) = (Some(receipt.seal.clone()), None);
        let Some(attempt) = self.attempt.take() else {
            output::note(
                file,
                format_args!("attempt {} was sealed since the last visit", sealed.number),
            );
            return Ok(());
        };
        let ending = match sealed.ending {
            seal::Ending::Over => Ending::Over,
            seal::Ending::Resigned if attempt.has_resigned => Ending::MaxMoves,
            other => Ending::Sealed(other),
        };
        let time = attempt.began.elapsed();
        self.end_game(attempt.player, &receipt.game, &ending);
        let row = Row::of_attempt(sealed.number, &receipt.game, time, &ending, Some(file));
        self.played += 1;
        self.tally.add(&row);
        self.print(&row, Some(receipt))
    }

    fn end_game(&mut self, mut player: Box<dyn Player>, game: &Game, ending: &Ending) {
        player.finish(&Position::from(game), ending);
        self.idle = player.is_persistent().then_some(player);
    }

    /// Attempts may be few, so one is not resigned over a fault that can be mended.
    fn leave(&mut self, game: &Game, ending: &Ending) -> Outcome {
        if !self.has_moved {
            self.args
                .outside
                .check_start(ending)
                .inspect_err(|_| output::remark(STILL_UNDER_WAY))?;
        }
        if let Some(Attempt { number, began, .. }) = &self.attempt {
            let row = Row::of_attempt(*number, game, began.elapsed(), ending, None);
            self.tally.add(&row);
            self.print(&row, None)?;
        }
        output::remark(STILL_UNDER_WAY);
        Ok(exit_for(ending))
    }

    fn print(&self, row: &Row, receipt: Option<&Receipt>) -> Outcome<()> {
        if !self.args.json {
            let time = receipt.and_then(|receipt| self.race_time(&receipt.seal.attempt));
            let time = time.map(|time| format!(", in {time}")).unwrap_or_default();
            return output::line(format_args!("{row}{time}"));
        }
        let id = receipt.map(|receipt| receipt.replay.id().to_string());
        let referee = receipt.map(|receipt| (&receipt.seal).into());
        output::line(output::json(&ContestRow { row, id, referee }))
    }

    fn report_standing(&self) {
        let Some(seal) = &self.last_seal else { return };
        let (player, contest) = (&seal.attempt.player, seal.attempt.contest);
        output::remark(format_args!("Sealed by the referee with the key {}", seal.key));
        output::remark("A seal does not show which program played, or who helped it.");
        let rows = if self.is_stopped() { None } else { self.session.api().standings().ok() };
        if let Some(placing) = rows.and_then(|rows| PlayerRank::of(player, &rows)) {
            let score = placing.score.shown(self.count());
            output::remark(format_args!("{player} has rank {placing} in {contest}, with {score}"));
        }
    }

    fn count(&self) -> Count {
        self.session.listing().terms.count
    }

    /// The referee's time for an attempt that finished a race.
    fn race_time(&self, attempt: &seal::Attempt) -> Option<String> {
        let millis = attempt.ended.since(attempt.started).as_millis() as u64;
        let is_ranked = attempt.ending == seal::Ending::Target;
        (is_ranked && matches!(self.count(), Count::Race(_)))
            .then(|| Score::Whole(millis).shown(self.count()))
    }
}
