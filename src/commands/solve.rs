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

/// Build the table of perfect play for a 4x4 formation, or for a small board
///
/// In a formation, the large tiles must stay where they are while the target tile is made in the
/// free cells. Once it is solved, reviews give each move's chance of that. It first says what time,
/// memory and disk it needs. Ctrl-C stops it, and keeps nothing.
///
/// A board of up to nine cells is solved when it is first needed, or here ahead of time.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 solve --list
  replay2048 solve L3 256
  replay2048 solve xxxx/xx../x.../.... 128 --dry-run
  replay2048 solve 3x3")]
pub(crate) struct Args {
    /// A name from --list; or four rows, with x for a large tile and . for a free cell; or a size
    #[arg(required_unless_present = "list")]
    formation: Option<String>,

    /// The tile to make, from 8 to 16384
    target: Option<u64>,

    /// Draw the formations that have names
    #[arg(long, exclusive = true)]
    list: bool,

    /// Say what the formation needs, and build nothing
    #[arg(long, requires = "target")]
    dry_run: bool,

    /// Build it even if it seems not to fit, or is there already
    #[arg(long, short, requires = "target")]
    force: bool,

    #[command(flatten)]
    jobs: Jobs,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let Some(name) = &self.formation else { return list().map(|()| Exit::Done) };
        self.jobs.apply()?;
        match (name.parse::<Size>(), self.target) {
            (Ok(size), None) => solve_size(size),
            (Ok(size), Some(_)) => Err(Failure::trouble(format_args!(
                "{size} is a size, which takes no target; solve --list draws the formations"
            ))),
            (Err(_), target) => {
                let pattern = tables::pattern(name)?;
                let target = target.ok_or_else(|| {
                    Failure::trouble("a formation needs a target tile, as in: solve L3 256")
                })?;
                self.solve(Formation::new(pattern, target).map_err(Failure::trouble)?)
            }
        }
        .map(|()| Exit::Done)
    }

    fn solve(&self, formation: Formation) -> Outcome<()> {
        let (cache, subject) = (tables::cache()?, Subject::Formation(formation));
        output::line(format_args!("{formation}\n{}\n", draw(formation.pattern()).join("\n")))?;
        if !self.force
            && !self.dry_run
            && let Some(entry) = find(&cache, subject)
        {
            match entry.check() {
                Ok(()) => return output::line(format_args!("Already solved: {}", place(&entry))),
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
                output::remark(format_args!("note: {shortage}"));
            }
            Some(shortage) => {
                let advice = "take a lower target, or try it anyway with --force";
                return Err(Failure::trouble(format_args!("{shortage}; {advice}")));
            }
            None => {}
        }
        if self.dry_run {
            return Ok(());
        }

        let start = Instant::now();
        with_progress(&cache, |progress| cache.solve(formation, progress))?;
        let place = find(&cache, subject).map(|entry| format!(": {}", place(&entry)));
        output::line(format_args!(
            "Solved in {}{}",
            clock(start.elapsed()),
            place.unwrap_or_default()
        ))
    }
}

fn solve_size(size: Size) -> Outcome<()> {
    let cache = tables::cache()?;
    let (exact, notices) = with_progress(&cache, |progress| cache.exact(size, progress))?;
    for notice in notices {
        // Storing the table is all that this command is for.
        if let Notice::NotStored(file, reason) = notice {
            return Err(Failure::trouble_with(&file, format_args!("cannot be written: {reason}")));
        }
        output::remark(format_args!("note: {notice}"));
    }
    let mean = grouped(exact.mean().round() as u64);
    output::line(format_args!("{size} is solved: perfect play scores {mean} on average"))
}

/// Runs a build with a bar, until Ctrl-C.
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
        Error::Io(error) => Failure::trouble_with(
            cache.folder(),
            format_args!("the table cannot be built: {error}"),
        ),
        error => Failure::trouble(error),
    })
}

fn find(cache: &Cache, subject: Subject) -> Option<Entry> {
    cache.entries().ok()?.into_iter().find(|entry| entry.subject == subject)
}

fn place(entry: &Entry) -> String {
    format!("{} in {}", in_units(entry.bytes), tables::shown(&entry.file))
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
    output::line("\nx is a large tile and . is a free cell. Each holds in any orientation.")
}
