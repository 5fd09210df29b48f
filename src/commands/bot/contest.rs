//! `bot --contest`: supplies the contest loop with players, and prints its results.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use replay2048_analysis::{Engine, EngineLoader};
use replay2048_bot::contest::{self, Host, Note, Plan};
use replay2048_bot::{Ending, Player, Row};
use replay2048_contest::{Count, Link, Score};
use replay2048_core::Size;
use replay2048_record::{Library, RefereeRow, seal};
use replay2048_referee::client::{self, Entrant, PlayerRank, Receipt, Session};

use super::outside::cannot_start;
use super::supervisor::Supervisor;
use super::{Args, exit_for, new_player, stop_flag};
use crate::engines::perfect_play;
use crate::failure::{Exit, Failure, Outcome};
use crate::output;

#[derive(serde::Serialize)]
struct ContestRow<'a> {
    #[serde(flatten)]
    row: &'a Row,
    id: Option<String>,
    referee: Option<RefereeRow<'a>>,
}

/// The command line's side of the contest loop.
struct ContestHost<'a> {
    args: &'a Args,
    loader: &'a EngineLoader,
    engine: Engine,
    /// `None` if the engine plays.
    supervisor: Option<Arc<Supervisor>>,
    stop: &'a AtomicBool,
}

pub(super) fn play(args: &Args, link: &str) -> Outcome {
    let link: Link = link.parse().map_err(Failure::error)?;
    let engine = args.depth.engine()?;
    args.prepare_folder(std::iter::empty())?;
    let given = args.player.as_deref().unwrap_or_default();
    let mut entrant = Entrant::new(link).bot().name(given).usual_name(&args.name(&engine));
    if let Some(folder) = &args.output {
        entrant = entrant.output(folder);
    }
    let mut session =
        Session::join(&entrant, &Library::locate()?).map_err(contest::Error::Session)?;
    let supervisor = args.outside.supervisor()?;
    let stop = stop_flag(supervisor.as_ref())?;
    let plan = Plan {
        attempts: args.games,
        max_moves: args.max_moves as usize,
        warms_up: supervisor.is_some(),
    };
    let loader = perfect_play::loader(engine.clone());
    let mut host = ContestHost { args, loader: &loader, engine, supervisor, stop: &stop };
    let summary = contest::play(&mut session, plan, &mut host, &stop);
    perfect_play::report_damage(&loader);
    let summary = summary?;
    args.print_totals(&summary.tally)?;
    if let Some(seal) = &summary.last_seal {
        report_standing(&session, seal, &stop);
    }
    Ok(summary.cut_short.as_ref().map_or(Exit::Success, exit_for))
}

impl From<contest::Error> for Failure {
    fn from(error: contest::Error) -> Self {
        match error {
            contest::Error::Session(client::Error::Mismatch { .. }) => {
                Self::new(Exit::Rejected, error)
            }
            contest::Error::Session(_) | contest::Error::NoReceipt(_) => Self::error(error),
            contest::Error::WarmUp { .. } => cannot_start(Exit::Rejected, error),
        }
    }
}

impl Host for ContestHost<'_> {
    type Error = Failure;

    fn prepare(&mut self, size: Size) -> Outcome<()> {
        self.engine = self.args.engine(self.loader, size, self.stop)?;
        Ok(())
    }

    fn new_player(&mut self) -> Outcome<Box<dyn Player>> {
        new_player(self.supervisor.as_ref(), &self.engine)
    }

    fn check_start(&self, ending: &Ending) -> Outcome<()> {
        self.args.outside.check_start(ending)
    }

    fn report(&mut self, row: &Row, receipt: Option<&Receipt>, session: &Session) -> Outcome<()> {
        if !self.args.json {
            let count = session.listing().terms.count;
            let time = receipt.and_then(|receipt| race_time(&receipt.seal.attempt, count));
            let time = time.map(|time| format!(", in {time}")).unwrap_or_default();
            return output::line(format_args!("{row}{time}"));
        }
        let id = receipt.map(|receipt| receipt.replay.id().to_string());
        let referee = receipt.map(|receipt| (&receipt.seal).into());
        output::line(output::json(&ContestRow { row, id, referee }))
    }

    fn note(&mut self, note: Note<'_>) {
        output::message(format_args!("note: {note}"));
    }
}

fn report_standing(session: &Session, seal: &seal::Seal, stop: &AtomicBool) {
    let (player, contest) = (&seal.attempt.player, seal.attempt.contest);
    output::message(format_args!("Sealed by the referee with the key {}", seal.key));
    output::message("A seal does not show which program played, or who helped it.");
    let rows = if stop.load(Ordering::Relaxed) { None } else { session.api().standings().ok() };
    if let Some(placing) = rows.and_then(|rows| PlayerRank::of(player, &rows)) {
        let score = placing.score.shown(session.listing().terms.count);
        output::message(format_args!("{player} has rank {placing} in {contest}, with {score}"));
    }
}

/// The referee's time for an attempt that finished a race.
fn race_time(attempt: &seal::Attempt, count: Count) -> Option<String> {
    let millis = attempt.ended.since(attempt.started).as_millis() as u64;
    let is_ranked = attempt.ending == seal::Ending::Target;
    if is_ranked && matches!(count, Count::Race(_)) {
        Some(Score::Whole(millis).shown(count))
    } else {
        None
    }
}
