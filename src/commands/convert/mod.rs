//! `convert`: writes replays in another format.

mod game;
mod inputs;
mod many;
mod names;
mod one_file;
mod table;
mod target;

use std::mem;
use std::path::{self, Path, PathBuf};

use replay2048_media::{Clip, GameFormat, Medium};
use replay2048_record::{Format, Opened};

use self::target::Target;
use crate::args::{Depth, Force, Jobs};
use crate::engines::{Engines, Reviewer};
use crate::failure::{Exit, Failure, Outcome};
use crate::input::batch::{Batch, BatchItem};
use crate::input::{self, ReplayOrBundle};
use crate::output;

/// Convert replays to another format, to GIFs or web pages, or to a table of moves
///
/// If the new format cannot hold part of a replay, such as its times, a note on standard error says
/// so.
///
/// To convert many replays, make OUT a folder and name the format with --to. Only a table of moves
/// or an episode log can hold many games in one file. A table has a row for each move, and loads
/// directly into pandas or DuckDB.
#[derive(clap::Args)]
#[command(
    override_usage = "replay2048 convert [OPTIONS] <REPLAY-or-DIR>... <OUT>",
    mut_arg("depth", |depth| depth.requires("engine")),
    group = clap::ArgGroup::new("engine").args(["worth", "review"]),
    after_help = "Example:
  replay2048 convert last game.txt
  replay2048 convert last finish.gif --range 100.. --speed 2
  replay2048 convert last game.html --review
  replay2048 convert games texts --to txt
  replay2048 convert games moves.csv --worth --depth 1"
)]
pub(crate) struct Args {
    #[arg(required = true, num_args = 1, action = clap::ArgAction::Set, value_name = "REPLAY-or-DIR", help = input::REPLAYS_HELP)]
    replays: Vec<PathBuf>,

    /// The file or folder to write, or - for standard output
    out: PathBuf,

    // If a list came before OUT, clap would allow no option between the two. So clap takes the
    // second path as OUT and collects any later paths here. `run` then makes the last path OUT.
    #[arg(hide = true)]
    more_paths: Vec<PathBuf>,

    /// The format to write [default: the one that OUT's extension names]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Target>,

    /// Compress a .r2048 file further, which makes it slower to read
    #[arg(long)]
    tight: bool,

    /// Leave out the time of each move
    #[arg(long)]
    no_times: bool,

    /// Keep only the part from after move A to after move B. You can omit A or B. Only a GIF, a
    /// page or a table can start later than move 0
    #[arg(long, value_name = "A..B", value_parser = parse_range)]
    range: Option<(usize, Option<usize>)>,

    /// Play a GIF or a page this many times as fast as the game was recorded
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    speed: Option<f64>,

    /// Add the engine's value for each direction to a table. This marks your own unfinished games
    /// as assisted, so the command asks first
    #[arg(long)]
    worth: bool,

    /// Put the engine's review into a page, with an explanation of each mark. It asks first, as --worth
    /// does
    #[arg(long, conflicts_with = "range")]
    review: bool,

    /// Mark your unfinished games as assisted without asking
    #[arg(long, short, requires = "engine")]
    yes: bool,

    #[command(flatten)]
    depth: Depth,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    force: Force,

    /// It is set if `review` is.
    #[arg(skip)]
    reviewers: Option<Box<(Engines, Reviewer)>>,
}

fn parse_range(text: &str) -> Result<(usize, Option<usize>), &'static str> {
    const EXPECTED: &str = "a range is two move numbers in order, such as 100..200, 100.. or ..200";
    let (from, to) = text.split_once("..").ok_or(EXPECTED)?;
    let end = |digits: &str| match digits {
        "" => Ok(None),
        _ => digits.parse().map(Some).map_err(|_| EXPECTED),
    };
    let (from, to) = (end(from)?.unwrap_or(0), end(to)?);
    if to.is_some_and(|to| to < from) { Err(EXPECTED) } else { Ok((from, to)) }
}

impl Args {
    pub(super) fn run(mut self) -> Outcome {
        for path in mem::take(&mut self.more_paths) {
            self.replays.push(mem::replace(&mut self.out, path));
        }
        let target = self.target()?;
        self.jobs.apply()?;
        if self.review {
            let engines = Engines::new(self.depth.engine()?).assume_yes(self.yes);
            let reviewer = engines.reviewer();
            self.reviewers = Some(Box::new((engines, reviewer)));
        }
        let format = match target {
            Target::Game(format) => format,
            Target::Table(format) => {
                one_file::refuse_to_overwrite_replay(&self.out, target)?;
                self.force.check(&self.out)?;
                return self.write_table(&Batch::of_arguments(&self.replays), format);
            }
        };
        match input::only_file(&self.replays) {
            Some(replay) if !self.asks_for_folder() => self.convert_file(replay, format),
            _ => self.convert_many(format, || Batch::of_arguments(&self.replays)),
        }
    }

    /// Works out what to write, and refuses the options that do not apply to it.
    fn target(&self) -> Outcome<Target> {
        let target = self.to.or(Target::of_path(&self.out)).ok_or_else(|| self.no_target())?;
        let is_replay = matches!(target, Target::Game(GameFormat::Replay(_)));
        if self.tight && target != Target::Game(GameFormat::Replay(Format::Binary)) {
            Err(Failure::error("--tight is only for .r2048 files"))
        } else if self.speed.is_some() && !matches!(target, Target::Game(GameFormat::Medium(_))) {
            Err(Failure::error("--speed is only for a GIF or a page"))
        } else if self.worth && !matches!(target, Target::Table(_)) {
            let tables = Target::list(|target| matches!(target, Target::Table(_)));
            Err(Failure::error(format_args!("--worth is only for a table: {tables}")))
        } else if self.review && target != Target::Game(GameFormat::Medium(Medium::Html)) {
            Err(Failure::error("--review is only for a page: .html"))
        } else if self.range.is_some_and(|(from, _)| from > 0) && is_replay {
            Err(Failure::error(
                "a replay always starts at move 0; only a GIF or a page can start later",
            ))
        } else {
            Ok(target)
        }
    }

    fn no_target(&self) -> Failure {
        if input::only_file(&self.replays).is_none() {
            return self.cannot_hold_many();
        }
        let extensions = Target::list(|_| true);
        Failure::at_path(&self.out, format_args!("end its name in {extensions}, or give --to"))
    }

    fn cannot_hold_many(&self) -> Failure {
        let files = Target::list(Target::holds_many);
        Failure::at_path(
            &self.out,
            format_args!(
                "for many replays, the last argument is a folder and --to names the format, \
                 or it is one {files} file"
            ),
        )
    }

    /// Whether OUT ends in a slash.
    fn asks_for_folder(&self) -> bool {
        self.out.to_string_lossy().ends_with(path::is_separator)
    }

    /// Whether OUT is to be a folder with a file for each game.
    fn is_folder(&self, format: GameFormat) -> bool {
        let out = &self.out;
        let is_new_name = !out.exists() && out != Path::new("-") && Target::of_path(out).is_none();
        let is_folder = self.asks_for_folder() || out.is_dir() && out != Path::new("-");
        self.to.is_some() && (is_folder || is_new_name && !format.holds_many())
    }

    /// Converts one file, which may hold one replay or a bundle of many.
    fn convert_file(&self, replay: &Path, format: GameFormat) -> Outcome {
        let is_folder = self.is_folder(format);
        if !is_folder {
            self.force.check(&self.out)?;
        }
        match input::find(replay)? {
            ReplayOrBundle::One(name, opened) => self.convert_one(name, *opened, format),
            ReplayOrBundle::Bundle { entries, .. } if is_folder || format.holds_many() => {
                self.convert_many(format, || Batch::of_entries(entries))
            }
            ReplayOrBundle::Bundle { refusal, .. } => Err(refusal),
        }
    }

    fn convert_one(&self, name: PathBuf, opened: Opened, format: GameFormat) -> Outcome {
        self.force.check(&self.out)?;
        let (from, to) = self.range.unwrap_or_default();
        input::check_move(&name, &opened, to.unwrap_or(from))?;
        let item = BatchItem::new(name, opened.replay);
        let game = self.convert(&item, format, &self.out, self.engine_for(&item)?)?;
        if let Some(rejection) = &item.rejection {
            output::note(&item.name, rejection);
        }
        self.force.write(&self.out, &game.bytes)?;
        game.notices.iter().for_each(|notice| output::note(&self.out, notice));
        output::note_losses(game::CUT_SHORT, &game.cut_losses);
        output::note_losses(self.out.display(), &game.losses);
        Ok(Exit::Success)
    }

    /// Converts many games. `batch` is called only after OUT has been checked, since finding the
    /// games may be slow.
    fn convert_many(&self, format: GameFormat, batch: impl FnOnce() -> Batch) -> Outcome {
        if let Some(speed) = self.speed.filter(|speed| !Clip::SPEEDS.contains(speed)) {
            return Err(Failure::error(replay2048_media::Error::Speed(speed)));
        } else if self.is_folder(format) {
            return self.fill_folder(&batch(), format);
        } else if !format.holds_many() {
            return Err(self.cannot_hold_many());
        } else if self.replays.len() > 1 {
            one_file::refuse_to_overwrite_replay(&self.out, Target::Game(format))?;
        }
        self.force.check(&self.out)?;
        self.write_log(&batch(), format)
    }
}
