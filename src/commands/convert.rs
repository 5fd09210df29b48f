use std::path::{Path, PathBuf};

use clap::ValueEnum;
use replay2048_media::{Clip, Rendered};
use replay2048_record::limits::LimitError;
use replay2048_record::{Coding, Form, Rejection, Replay, Timeline, VrsError};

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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Target {
    #[value(alias = "binary")]
    R2048,
    #[value(alias = "text")]
    Txt,
    Json,
    Vrs,
    Gif,
    #[value(alias = "htm")]
    Html,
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
        if target != Target::Vrs || replay.log().play_out().fault.is_none() {
            input::note_if_rejected(&name, &replay);
        }
        match target {
            Target::Gif => self.render(&name, replay, replay2048_media::gif)?,
            Target::Html => self.render(&name, replay, replay2048_media::html)?,
            _ => self.write(&name, replay, target)?,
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
        let is_media = matches!(target, Target::Gif | Target::Html);
        if self.tight && target != Target::R2048 {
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

    fn render(
        &self,
        name: &Path,
        replay: Replay,
        medium: fn(&Timeline, &Clip) -> Result<Rendered, replay2048_media::Error>,
    ) -> Outcome<()> {
        let timeline = Timeline::new(replay);
        let mut clip = Clip::default().speed(self.speed.unwrap_or(1.0));
        if let Some((from, to)) = self.range {
            clip = clip.range(from, to.unwrap_or(timeline.moves()));
        }
        let rendered =
            medium(&timeline, &clip).map_err(|error| Failure::trouble_with(name, error))?;
        self.force.write(&self.out, &rendered.bytes)?;
        rendered.notices.iter().for_each(|notice| output::note(&self.out, notice));
        Ok(())
    }

    fn write(&self, name: &Path, mut replay: Replay, target: Target) -> Outcome<()> {
        if let Some((_, Some(to))) = self.range {
            replay.truncate(to);
        }
        let too_large = |limit: LimitError| Failure::trouble_with(&self.out, limit);
        let (form, bytes) = match target {
            Target::Txt => (Form::Text, replay.to_text().map_err(too_large)?.into_bytes()),
            Target::Json => (Form::Json, replay.to_json().map_err(too_large)?.into_bytes()),
            Target::Vrs => (
                Form::Vrs,
                replay.to_vrs().map_err(|error| match error {
                    VrsError::Illegal(fault) => Failure::bad_replay(name, Rejection::from(fault)),
                    other => Failure::trouble_with(name, other),
                })?,
            ),
            _ => (
                Form::Binary,
                replay.to_binary(if self.tight { Coding::Tight } else { Coding::Usual }),
            ),
        };
        self.force.write(&self.out, &bytes)?;
        output::note_losses(self.out.display(), &replay.losses(form));
        Ok(())
    }
}
