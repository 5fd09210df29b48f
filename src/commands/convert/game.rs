//! Turning one game into the bytes of another format.

use std::path::Path;

use replay2048_analysis::Engine;
use replay2048_analysis::json::SummaryRow;
use replay2048_media::{Clip, GameFormat, Medium};
use replay2048_record::{Coding, Format, Rejection, Replay, Timeline, WriteError};

use super::Args;
use crate::failure::{Failure, Outcome};
use crate::input;
use crate::input::batch::BatchItem;

pub(super) const CUT_SHORT: &str = "a game that is cut short";

/// A game in its new format, and what the user should be told about it.
#[derive(Default)]
pub(super) struct Converted {
    pub(super) bytes: Vec<u8>,
    /// The ways in which a GIF or a page differs from what was asked for.
    pub(super) notices: Vec<String>,
    /// What was lost because `--range` cut off the end of the game.
    pub(super) cut_losses: Vec<&'static str>,
    /// What the format cannot hold.
    pub(super) losses: Vec<&'static str>,
}

impl Args {
    /// The engine that reviews a game, if a review is wanted. This may ask the user a question.
    pub(super) fn engine_for(&self, item: &BatchItem) -> Outcome<Option<Engine>> {
        let engines = self.reviewers.as_deref().map(|(engines, _)| engines);
        engines.map(|engines| engines.for_game(&item.name, &item.replay)).transpose()
    }

    /// Converts one game. A range that goes past the game's end stops at that end. `out` is the
    /// path to name in the error if the output would be too large.
    pub(super) fn convert(
        &self,
        item: &BatchItem,
        format: GameFormat,
        out: &Path,
        engine: Option<Engine>,
    ) -> Outcome<Converted> {
        let mut replay = item.replay.clone();
        if self.no_times {
            replay.clear_times();
        }
        match format {
            GameFormat::Medium(medium) => self.render(&item.name, replay, medium, engine),
            GameFormat::Replay(format) => {
                self.encode(replay, format).map_err(|error| match error {
                    WriteError::Illegal(fault) => {
                        Failure::bad_replay(&item.name, Rejection::from(fault))
                    }
                    WriteError::Limit(limit) => Failure::at_path(out, limit),
                    other => Failure::at_path(&item.name, other),
                })
            }
        }
    }

    fn render(
        &self,
        name: &Path,
        replay: Replay,
        medium: Medium,
        engine: Option<Engine>,
    ) -> Outcome<Converted> {
        let length = replay.log().moves().len();
        let timeline = Timeline::new(replay);
        let mut clip = Clip::default().speed(self.speed.unwrap_or(1.0));
        if let Some((from, to)) = self.range {
            input::check_move_within(name, length, from)?;
            clip = clip.range(from, to.filter(|&to| to <= length).unwrap_or(timeline.moves()));
        }
        let rendered = match self.reviewers.as_deref().zip(engine) {
            Some(((_, reviewer), engine)) => {
                let (log, review) =
                    (timeline.replay().log(), reviewer.review(&timeline, &engine, || ()));
                let summary = SummaryRow::new(log, &review, &engine, SummaryRow::MAX_MARKS);
                replay2048_media::html_with_review(&timeline, &clip, &summary)
            }
            None => medium.render(&timeline, &clip),
        };
        let rendered = rendered.map_err(|error| Failure::at_path(name, error))?;
        Ok(Converted { bytes: rendered.bytes, notices: rendered.notices, ..Converted::default() })
    }

    fn encode(&self, mut replay: Replay, format: Format) -> Result<Converted, WriteError> {
        let end = self.range.and_then(|(_, to)| to).unwrap_or(usize::MAX);
        let cut_losses = replay.losses_if_cut(end);
        replay.truncate(end);
        let bytes =
            if self.tight { replay.to_binary(Coding::Tight) } else { replay.to_format(format)? };
        Ok(Converted { bytes, notices: Vec::new(), cut_losses, losses: replay.losses(format) })
    }
}
