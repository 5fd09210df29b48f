use std::fmt::Write;
use std::path::PathBuf;

use replay2048_record::seal::Seal;
use replay2048_record::text::{counted, grouped, printable};
use replay2048_record::{Demands, Facts, Report, Status, VerdictRow, verify_entries};

use crate::args::{EntryArgs, GameArgs, Jobs};
use crate::failure::{Exit, Failure, Outcome};
use crate::{input, output};

const STATUSES: [Status; 4] = [Status::Verified, Status::Legal, Status::Rejected, Status::Unread];
const PRINT_EVERY_BYTES: usize = 32 << 10;

/// Replay games, and hold each to its own claim and to the options given
///
/// "verified" means that these moves, from this seed, reach this score. "legal" means the same of
/// a game with listed spawns, which could have been chosen, or from a set-up board. Neither says who played, how fast, or
/// that they never looked ahead or went back. A referee's seal does, to whoever trusts its key, but
/// even that cannot show that no engine helped.
///
/// The game options are demands. With none, any game passes. A seed also demands 4x4 classic
/// unless told otherwise, and rejects listed spawns and set-up boards.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 verify entries --seed 42 --finished

Exit codes: 0 all verified, 1 some rejected, 2 some unread, 3 some merely legal, or --contest \
with no --referee")]
pub(crate) struct Args {
    #[arg(required = true, value_name = "REPLAY-or-DIR", help = input::REPLAYS_HELP)]
    replays: Vec<PathBuf>,

    /// Demand exactly this score
    #[arg(long, value_name = "N")]
    score: Option<u64>,

    #[command(flatten)]
    entries: EntryArgs,

    #[command(flatten)]
    jobs: Jobs,

    /// Print one JSON object for each replay
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    game: GameArgs,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        self.jobs.apply()?;
        let demands = self.score.into_iter().fold(self.entries.demands(&self.game), Demands::score);
        let (sources, mut exit) = input::sources(&self.replays);
        let progress = output::progress(sources.len(), "replays");
        let (mut counts, mut lines) = ([0; STATUSES.len()], String::new());
        let mut has_seal = false;
        let print = |lines: &mut String| {
            progress.suspend(|| output::bytes(std::mem::take(lines).as_bytes()))
        };
        for (report, _) in verify_entries(&sources, &demands, |_, _| output::advance(&progress)) {
            let status = report.status();
            has_seal |= report.verdict().is_ok_and(|proof| proof.seal().is_some());
            exit = exit.max(Exit::from(status));
            counts
                .iter_mut()
                .zip(STATUSES)
                .for_each(|(count, counted)| *count += usize::from(status == counted));
            for notice in report.notices() {
                progress.suspend(|| output::note(report.file(), notice));
            }
            match report.verdict() {
                _ if self.json => lines += &(output::json(&VerdictRow::from(&report)) + "\n"),
                Err(problem) if status == Status::Unread => {
                    print(&mut lines)?;
                    progress.suspend(|| {
                        output::report(Failure::bad_replay(report.file(), problem.clone()))
                    });
                }
                _ => describe(&report, &mut lines),
            }
            if lines.len() >= PRINT_EVERY_BYTES {
                print(&mut lines)?;
            }
        }
        progress.finish_and_clear();
        print(&mut lines)?;
        self.entries.note_unnamed_referee(has_seal && !self.json);
        let total: usize = counts.iter().sum();
        if total > 1 && !self.json {
            let parts = counts.iter().zip(STATUSES).filter(|&(&count, _)| count > 0);
            let parts: Vec<String> = parts
                .map(|(&count, status)| format!("{} {status}", grouped(count as u64)))
                .collect();
            output::remark(format_args!(
                "{}: {}",
                counted(total, if total == sources.len() { "file" } else { "replay" }),
                parts.join(", ")
            ));
        }
        input::note_exports(&self.replays);
        Ok(exit.max(self.entries.best_exit()))
    }
}

fn describe(report: &Report, lines: &mut String) {
    let details = match (report.verdict(), report.facts()) {
        (Err(problem), _) => problem.to_string(),
        (Ok(_), facts) => facts.map(in_words).unwrap_or_default(),
    };
    let _ = writeln!(
        lines,
        "{:<8}  {}: {details}",
        report.status(),
        printable(&report.file().to_string_lossy())
    );
}

/// What was proved, and then what the file merely says.
fn in_words(facts: &Facts) -> String {
    let mut words = format!(
        "score {}, {}, {}, {}",
        grouped(facts.score),
        counted(facts.moves, "move"),
        facts.variant,
        facts.origin
    );
    if let Some(Seal { key, attempt, .. }) = facts.seal.as_deref() {
        let (player, contest, number) =
            (printable(&attempt.player), attempt.contest, attempt.number);
        let _ = write!(words, " by the key {key} as attempt {number} of {player} in {contest}");
    }
    words.extend(facts.target.map(|tile| format!(", target {tile}")));
    for (mark, applies) in [
        (", unfinished", !facts.is_finished()),
        (", marked assisted", facts.assisted),
        (", marked bot", facts.bot),
    ] {
        words += if applies { mark } else { "" };
    }
    words
}
