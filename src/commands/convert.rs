use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use replay2048_media::{Clip, Medium};
use replay2048_record::{Coding, Demands, Form, Rejection, Replay, Timeline, VrsError, WriteError};

use crate::failure::{Exit, Failure, Outcome};
use crate::force::Force;
use crate::input;
use crate::output;

/// Write a replay in another form, or as a GIF or a web page
///
/// Whatever the new form cannot hold is named on standard error.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 convert last game.txt
  replay2048 convert last finish.gif --range 100.. --speed 2")]
pub(crate) struct Args {
    #[arg(help = input::REPLAY_HELP)]
    replay: PathBuf,

    /// The file to write, or - for standard output
    out: PathBuf,

    /// The form to write [default: by the extension of OUT]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: Option<Target>,

    /// Code the moves of a .r2048 file tightly: smaller, and slower to read
    #[arg(long)]
    tight: bool,

    /// Leave out the times
    #[arg(long)]
    no_times: bool,

    /// From the board after move A to the one after move B; either may be left out. Only a GIF or
    /// a page can start later than 0
    #[arg(long, value_name = "A..B", value_parser = parse_range)]
    range: Option<(usize, Option<usize>)>,

    /// How much faster than recorded a GIF or a page plays
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    speed: Option<f64>,

    #[command(flatten)]
    force: Force,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Replay(Form),
    Medium(Medium),
}

impl ValueEnum for Target {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Target>> = LazyLock::new(|| {
            let files = Form::all().filter(|form| form.extension().is_some());
            files
                .map(Target::Replay)
                .chain(Medium::ALL.iter().copied().map(Target::Medium))
                .collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Replay(form) => PossibleValue::new(form.extension()?).aliases(form.synonyms()),
            Self::Medium(medium) => {
                let (usual, synonyms) = medium.extensions().split_first()?;
                PossibleValue::new(usual).aliases(synonyms)
            }
        })
    }
}

fn parse_range(text: &str) -> Result<(usize, Option<usize>), &'static str> {
    const SHAPE: &str = "a range is two move numbers in order, such as 100..200, 100.. or ..200";
    let (from, to) = text.split_once("..").ok_or(SHAPE)?;
    let end =
        |digits: &str| (!digits.is_empty()).then(|| digits.parse().map_err(|_| SHAPE)).transpose();
    let (from, to) = (end(from)?.unwrap_or(0), end(to)?);
    if to.is_some_and(|to| to < from) { Err(SHAPE) } else { Ok((from, to)) }
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let target = self.target()?;
        self.force.check(&self.out)?;
        let (name, opened) = input::open(&self.replay)?;
        let (from, to) = self.range.unwrap_or_default();
        input::check_move(&name, &opened, to.unwrap_or(from))?;
        let mut replay = opened.replay;
        if self.no_times {
            replay.clear_times();
        }
        match target {
            Target::Medium(medium) => self.render(&name, replay, medium)?,
            Target::Replay(form) => self.write(&name, replay, form)?,
        }
        Ok(Exit::Done)
    }

    fn target(&self) -> Outcome<Target> {
        let by_name = || Target::from_str(self.out.extension()?.to_str()?, true).ok();
        let unknown = || {
            Failure::trouble_with(
                &self.out,
                "end its name in .r2048, .txt, .json, .vrs, .gif or .html, or give --to",
            )
        };
        let target = self.to.or_else(by_name).ok_or_else(unknown)?;
        let is_media = matches!(target, Target::Medium(_));
        if self.tight && target != Target::Replay(Form::Binary) {
            Err(Failure::trouble("--tight is only for .r2048 files"))
        } else if self.speed.is_some() && !is_media {
            Err(Failure::trouble("--speed is only for a GIF or a page"))
        } else if self.range.is_some_and(|(from, _)| from > 0) && !is_media {
            Err(Failure::trouble(
                "a replay always starts at move 0; only a GIF or a page can start later",
            ))
        } else {
            Ok(target)
        }
    }

    fn render(&self, name: &Path, replay: Replay, medium: Medium) -> Outcome<()> {
        let timeline = Timeline::new(replay);
        if let Err(rejection) = timeline.verdict() {
            output::note(name, rejection);
        }
        let mut clip = Clip::default().speed(self.speed.unwrap_or(1.0));
        if let Some((from, to)) = self.range {
            clip = clip.range(from, to.unwrap_or(timeline.moves()));
        }
        let rendered =
            medium.render(&timeline, &clip).map_err(|error| Failure::trouble_with(name, error))?;
        self.force.write(&self.out, &rendered.bytes)?;
        rendered.notices.iter().for_each(|notice| output::note(&self.out, notice));
        Ok(())
    }

    fn write(&self, name: &Path, mut replay: Replay, form: Form) -> Outcome<()> {
        let rejection = replay.verify(&Demands::default()).err();
        let end = self.range.and_then(|(_, to)| to).unwrap_or(usize::MAX);
        let cut_losses = replay.losses_if_cut(end);
        replay.truncate(end);
        let bytes =
            if self.tight { Ok(replay.to_binary(Coding::Tight)) } else { replay.to_form(form) };
        let bytes = bytes.map_err(|error| match error {
            WriteError::Vrs(VrsError::Illegal(fault)) => {
                Failure::bad_replay(name, Rejection::from(fault))
            }
            WriteError::Limit(limit) => Failure::trouble_with(&self.out, limit),
            other => Failure::trouble_with(name, other),
        })?;
        rejection.inspect(|rejection| output::note(name, rejection));
        self.force.write(&self.out, &bytes)?;
        output::note_losses("a game that is cut short", &cut_losses);
        output::note_losses(self.out.display(), &replay.losses(form));
        Ok(())
    }
}
