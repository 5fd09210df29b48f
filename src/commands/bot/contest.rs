//! `bot --contest`: its players, and what it prints.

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

struct Command<'a> {
    args: &'a Args,
    loader: &'a EngineLoader,
    engine: Engine,
    /// `None` if the engine plays.
    supervisor: Option<Arc<Supervisor>>,
    stop: &'a AtomicBool,
}

pub(super) fn play(args: &Args, link: &str) -> Outcome {
    let link: Link = link.parse().map_err(Failure::trouble)?;
    let engine = args.depth.engine()?;
    args.prepare_folder(std::iter::empty())?;
    let entrant = Entrant::new(link).bot().name(&args.name(&engine));
    let entrant = args.output.iter().fold(entrant, Entrant::output);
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
    let mut command = Command { args, loader: &loader, engine, supervisor, stop: &stop };
    let summary = contest::play(&mut session, plan, &mut command, &stop);
    perfect_play::report_damage(&loader);
    let summary = summary?;
    args.print_totals(&summary.tally)?;
    if let Some(seal) = &summary.last_seal {
        report_standing(&session, seal, &stop);
    }
    Ok(summary.cut_short.as_ref().map_or(Exit::Done, exit_for))
}

impl From<contest::Error> for Failure {
    fn from(error: contest::Error) -> Self {
        match error {
            contest::Error::Session(client::Error::Mismatch { .. }) => {
                Self::new(Exit::Rejected, error)
            }
            contest::Error::Session(_) | contest::Error::NoReceipt(_) => Self::trouble(error),
            contest::Error::WarmUp { .. } => cannot_start(Exit::Rejected, error),
        }
    }
}

impl Host for Command<'_> {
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
        match note {
            Note::StillUnderWay => output::remark(
                "note: the attempt is still under way, and its clock runs; \
                 the same command goes on with it",
            ),
            Note::NoAttemptStarted => output::remark("note: no attempt was started"),
            Note::EndOfPlay(reason) => output::remark(format_args!("note: {reason}")),
            Note::Retrying(cause) => output::remark(format_args!("note: {cause}; retrying")),
            Note::SealedEarlier(Receipt { file, seal, .. }) => output::note(
                file,
                format_args!("attempt {} was sealed since the last visit", seal.attempt.number),
            ),
            Note::Notice(notice) => output::remark(format_args!("note: {notice}")),
        }
    }
}

fn report_standing(session: &Session, seal: &seal::Seal, stop: &AtomicBool) {
    let (player, contest) = (&seal.attempt.player, seal.attempt.contest);
    output::remark(format_args!("Sealed by the referee with the key {}", seal.key));
    output::remark("A seal does not show which program played, or who helped it.");
    let rows = if stop.load(Ordering::Relaxed) { None } else { session.api().standings().ok() };
    if let Some(placing) = rows.and_then(|rows| PlayerRank::of(player, &rows)) {
        let score = placing.score.shown(session.listing().terms.count);
        output::remark(format_args!("{player} has rank {placing} in {contest}, with {score}"));
    }
}

/// The referee's time for an attempt that finished a race.
fn race_time(attempt: &seal::Attempt, count: Count) -> Option<String> {
    let millis = attempt.ended.since(attempt.started).as_millis() as u64;
    let is_ranked = attempt.ending == seal::Ending::Target;
    (is_ranked && matches!(count, Count::Race(_))).then(|| Score::Whole(millis).shown(count))
}
