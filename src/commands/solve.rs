//! `solve`: builds a table of perfect play.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use replay2048_analysis::tables::{
    Cache, Entry, Error, Formation, Notice, Pattern, Subject, in_units,
};
use replay2048_core::Size;
use replay2048_record::text::{clock, counted, grouped};

use super::tables;
use crate::args::Jobs;
use crate::failure::{Exit, Failure, Outcome};
use crate::output;
use crate::process::interrupt;

/// Build a table of perfect play for a 4x4 formation, or for a small board
///
/// A formation is a pattern of large tiles that must stay in place while you make a target tile in
/// the free cells. Once a formation is solved, reviews show each move's chance of making that tile.
/// The command first prints the time, memory and disk space that it needs. Ctrl-C stops it, and
/// discards the unfinished table.
///
/// Boards of up to nine cells are solved automatically when first needed. Give a size to solve one
/// ahead of time.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 solve --list
  replay2048 solve L3 256
  replay2048 solve xxxx/xx../x.../.... 128 --dry-run
  replay2048 solve 3x3")]
pub(crate) struct Args {
    /// What to solve: a formation's name from --list, four rows with x for a large tile and . for a
    /// free cell, or a size such as 3x3
    #[arg(required_unless_present = "list")]
    formation: Option<String>,

    /// The tile to make, from 8 to 16384
    target: Option<u64>,

    /// Draw the formations that have names
    #[arg(long, exclusive = true)]
    list: bool,

    /// Only print the time, memory and disk space that the formation needs
    #[arg(long, requires = "target")]
    dry_run: bool,

    /// Build the table even if it already exists, or seems too large for the memory or the disk
    #[arg(long, short, requires = "target")]
    force: bool,

    #[command(flatten)]
    jobs: Jobs,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let Some(name) = &self.formation else { return list().map(|()| Exit::Success) };
        self.jobs.apply()?;
        match (name.parse::<Size>(), self.target) {
            (Ok(size), None) => solve_size(size),
            (Ok(size), Some(_)) => Err(Failure::error(format_args!(
                "{size} is a size, which takes no target; solve --list draws the formations"
            ))),
            (Err(_), target) => {
                let pattern = tables::pattern(name)?;
                let target = target.ok_or_else(|| {
                    Failure::error("a formation needs a target tile, as in: solve L3 256")
                })?;
                self.solve(Formation::new(pattern, target).map_err(Failure::error)?)
            }
        }
        .map(|()| Exit::Success)
    }

    fn solve(&self, formation: Formation) -> Outcome<()> {
        let (cache, subject) = (tables::cache()?, Subject::Formation(formation));
        output::line(format_args!("{formation}\n{}\n", draw(formation.pattern()).join("\n")))?;
        if !self.force
            && !self.dry_run
            && let Some(entry) = find(&cache, subject)
        {
            match entry.check() {
                Ok(()) => {
                    return output::line(format_args!("Already solved: {}", size_and_path(&entry)));
                }
                Err(flaw) => output::note(&entry.file, format_args!("the table is {flaw}")),
            }
        }

        let needs = formation.needs();
        output::line(format_args!(
            "{} boards need about {} on {}, {} of memory and at most {} of disk",
            grouped(needs.boards),
            roughly(needs.time),
            counted(rayon::current_num_threads(), "thread"),
            in_units(needs.memory),
            in_units(needs.disk),
        ))?;
        match needs.check(cache.folder()).err() {
            Some(shortage) if self.dry_run || self.force => {
                output::message(format_args!("note: {shortage}"));
            }
            Some(shortage) => {
                let advice = "take a lower target, or try it anyway with --force";
                return Err(Failure::error(format_args!("{shortage}; {advice}")));
            }
            None => {}
        }
        if self.dry_run {
            return Ok(());
        }

        let start = Instant::now();
        with_progress(&cache, |progress| cache.solve(formation, progress))?;
        let size_and_path =
            find(&cache, subject).map(|entry| format!(": {}", size_and_path(&entry)));
        output::line(format_args!(
            "Solved in {}{}",
            clock(start.elapsed()),
            size_and_path.unwrap_or_default()
        ))
    }
}

fn solve_size(size: Size) -> Outcome<()> {
    let cache = tables::cache()?;
    let (exact, notices) = with_progress(&cache, |progress| cache.exact(size, progress))?;
    for notice in notices {
        // Other commands can go on without storing the table, but here that is the whole job.
        if let Notice::NotStored(file, reason) = notice {
            return Err(Failure::at_path(&file, format_args!("cannot be written: {reason}")));
        }
        output::message(format_args!("note: {notice}"));
    }
    let mean = grouped(exact.mean().round() as u64);
    output::line(format_args!("{size} is solved: perfect play scores {mean} on average"))
}

/// Runs `build` with a progress bar, and stops it on Ctrl-C.
fn with_progress<T>(
    cache: &Cache,
    build: impl FnOnce(&dyn Fn(f32) -> ControlFlow<()>) -> Result<T, Error>,
) -> Outcome<T> {
    let stop = interrupt::watch()?;
    let bar = output::progress(100, "done");
    let built = build(&|done| {
        bar.set_position((100.0 * done) as u64);
        if stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    built.map_err(|error| match error {
        Error::Io(error) => {
            Failure::at_path(cache.folder(), format_args!("the table cannot be built: {error}"))
        }
        error => Failure::error(error),
    })
}

fn find(cache: &Cache, subject: Subject) -> Option<Entry> {
    cache.entries().ok()?.into_iter().find(|entry| entry.subject == subject)
}

fn size_and_path(entry: &Entry) -> String {
    format!("{} in {}", in_units(entry.bytes), tables::printable_path(&entry.file))
}

fn roughly(time: Duration) -> String {
    let (unit, seconds) = match time.as_secs() {
        0..100 => ("second", 1.0),
        100..6000 => ("minute", 60.0),
        _ => ("hour", 3600.0),
    };
    counted((time.as_secs_f64() / seconds).round().max(1.0) as usize, unit)
}

fn draw(pattern: Pattern) -> Vec<String> {
    let spaced = |row: &str| row.chars().map(String::from).collect::<Vec<_>>().join(" ");
    pattern.to_string().split('/').map(spaced).collect()
}

fn list() -> Outcome<()> {
    let mut lines = vec![String::new(); 6];
    for pattern in Pattern::named() {
        let name = pattern.name().unwrap_or_default().to_owned();
        let column = [vec![name], draw(pattern), vec![format!("{} free", pattern.free_cells())]];
        for (line, text) in lines.iter_mut().zip(column.concat()) {
            *line += &format!("{text:11}");
        }
    }
    lines.iter().try_for_each(|line| output::line(line.trim_end()))?;
    output::line(
        "\nx is a large tile and . is a free cell. A formation may be rotated or mirrored.",
    )
}
