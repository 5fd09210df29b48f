//! `verify`: replays games, and prints a verdict for each.

use std::fmt::Write;
use std::path::PathBuf;

use replay2048_record::seal::Seal;
use replay2048_record::text::{counted, grouped, printable};
use replay2048_record::{Facts, Report, Status, VerdictRow, verify_entries};

use crate::args::{CheckArgs, GameArgs, Jobs};
use crate::failure::{Exit, Failure, Outcome};
use crate::{input, output};

const STATUSES: [Status; 4] = [Status::Verified, Status::Legal, Status::Rejected, Status::Unread];
const OUTPUT_BUFFER_BYTES: usize = 32 << 10;

/// Check replays: play their moves again, and confirm their scores
///
/// "verified" means that these moves, from this seed, reach this score. "legal" means that the
/// moves and the score follow the rules, but the tiles or the starting board came with the file, so
/// they could have been chosen.
///
/// Neither result proves who played, how fast, or that they never looked ahead or took a move back.
/// A referee's seal does prove that, if you trust its key. Even a seal cannot show that no engine
/// helped.
///
/// Options such as --seed and --size reject games that do not match. Without them, any valid game
/// passes. Giving a seed also requires 4x4 and classic rules, unless you name others, and rejects
/// games whose tiles or starting board came with the file.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 verify entries --seed 42 --finished

Exit codes:
  0  every replay is verified
  1  a replay is rejected
  2  a replay could not be read
  3  a replay is only legal, or --contest was given without --referee")]
pub(crate) struct Args {
    #[arg(required = true, value_name = "REPLAY-or-DIR", help = input::REPLAYS_HELP)]
    replays: Vec<PathBuf>,

    /// Reject a game unless it has exactly this score
    #[arg(long, value_name = "N")]
    score: Option<u64>,

    #[command(flatten)]
    checks: CheckArgs,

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
        // A thread of the pool prints too, so that with one job no report passes between cores.
        rayon::scope(|_| self.verify())
    }

    fn verify(&self) -> Outcome {
        let mut demands = self.checks.demands(&self.game);
        if let Some(score) = self.score {
            demands = demands.score(score);
        }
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
            for (count, counted) in counts.iter_mut().zip(STATUSES) {
                if status == counted {
                    *count += 1;
                }
            }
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
            if lines.len() >= OUTPUT_BUFFER_BYTES {
                print(&mut lines)?;
            }
        }
        progress.finish_and_clear();
        print(&mut lines)?;
        self.checks.warn_if_key_unchecked(has_seal && !self.json);
        let total: usize = counts.iter().sum();
        if total > 1 && !self.json {
            let parts = counts.iter().zip(STATUSES).filter(|&(&count, _)| count > 0);
            let parts: Vec<String> = parts
                .map(|(&count, status)| format!("{} {status}", grouped(count as u64)))
                .collect();
            output::message(format_args!(
                "{}: {}",
                counted(total, if total == sources.len() { "file" } else { "replay" }),
                parts.join(", ")
            ));
        }
        input::note_exports(&self.replays);
        Ok(exit.max(self.checks.exit_if_all_pass()))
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

/// Describes a game: first what was verified, and then what the file only states.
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
    if let Some(tile) = facts.target {
        let _ = write!(words, ", target {tile}");
    }
    for (mark, applies) in [
        (", unfinished", !facts.is_finished()),
        (", marked assisted", facts.assisted),
        (", marked bot", facts.bot),
    ] {
        if applies {
            words += mark;
        }
    }
    words
}
