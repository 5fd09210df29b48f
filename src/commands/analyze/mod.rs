mod text;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use replay2048_analysis::{Review, luck};
use replay2048_record::{Library, Rejection, Timeline};
use replay2048_report::ReviewRow;
use replay2048_tables::FormationTable;

use self::text::Text;
use crate::failure::{Exit, Failure, Outcome};
use crate::game_args::{Depth, Jobs};
use crate::{input, output, perfect_play};

/// Review a game: accuracy, luck, the turning point and the worst moves
///
/// On boards of up to nine cells the judge is perfect play, from a table that is built on first use.
/// On 4x4, each formation that `solve` has built adds its exact chances.
///
/// Analysing an unfinished game of your own in the library marks it assisted.
#[derive(clap::Args)]
#[command(
    visible_alias = "analyse",
    after_help = "Example:
  replay2048 analyze last"
)]
pub(crate) struct Args {
    #[arg(help = input::REPLAY_HELP)]
    replay: PathBuf,

    #[command(flatten)]
    depth: Depth,

    #[command(flatten)]
    jobs: Jobs,

    /// Print one JSON object, with every move in it
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let engine = self.depth.engine()?;
        self.jobs.apply()?;
        let (name, opened) = input::open(&self.replay)?;
        let timeline = Timeline::new(opened.replay);
        match timeline.verdict() {
            Err(illegal @ Rejection::IllegalMove(_)) => {
                return Err(Failure::bad_replay(&name, illegal));
            }
            Err(other) => output::note(&name, other),
            Ok(_) => {}
        }
        mark_if_in_progress(&name, &timeline)?;
        let log = timeline.replay().log();
        let engine = perfect_play::equip(engine, log.variant().size(), &AtomicBool::new(false))?;
        let progress = output::progress(timeline.moves(), "moves");
        let review = Review::of(log, &engine, || progress.inc(1));
        progress.finish_and_clear();
        let formations = perfect_play::cache().map_or(Vec::new(), |cache| cache.formations());
        let row = ReviewRow::new(&review, luck(log)).with_formations(log, &formations);
        for notice in formations.iter().filter_map(FormationTable::notice) {
            output::remark(format_args!("note: {notice}"));
        }
        if self.json {
            output::line(output::json(&row))?;
        } else {
            output::line(Text { timeline: &timeline, review: &review, row: &row }.whole())?;
        }
        Ok(Exit::Done)
    }
}

fn mark_if_in_progress(file: &Path, timeline: &Timeline) -> Outcome<()> {
    let Ok(library) = Library::locate() else { return Ok(()) };
    if let Some(entry) = library.find(file).filter(|entry| entry.is_spoiled_by_analysis(timeline)) {
        library.mark_assisted(&entry).map_err(|error| Failure::trouble_with(file, error))?;
        output::note(file, "the game is not over, so it is now marked assisted");
    }
    Ok(())
}
