mod position;
mod text;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use replay2048_analysis::{Engine, Review, luck};
use replay2048_core::{Board, Size};
use replay2048_record::{Library, Rejection, Timeline};
use replay2048_report::{PositionRow, ReviewRow};
use replay2048_tables::FormationTable;

use self::text::Text;
use crate::failure::{Exit, Failure, Outcome};
use crate::game_args::{Depth, Jobs};
use crate::{board_arg, input, output, perfect_play};

/// Review a game: accuracy, luck, the turning point and the worst moves
///
/// On boards of up to nine cells the judge is perfect play, from a table that is built on first use.
/// On 4x4, each formation that `solve` has built adds its exact chances.
///
/// With --board in place of a replay, it gives the worth and the risk of each direction there.
///
/// Analysing an unfinished game of your own in the library marks it assisted.
#[derive(clap::Args)]
#[command(
    visible_alias = "analyse",
    after_help = "Example:
  replay2048 analyze last
  replay2048 analyze --board \"2 4 0 0/0 0 0 0/0 0 0 0/8 8 0 0\""
)]
pub(crate) struct Args {
    #[arg(help = input::REPLAY_HELP, required_unless_present = "board")]
    replay: Option<PathBuf>,

    #[arg(long, value_name = "BOARD", help = board_arg::HELP, conflicts_with = "replay")]
    board: Option<PathBuf>,

    /// The size that the board must have
    #[arg(long, value_name = "RxC", conflicts_with = "replay")]
    size: Option<Size>,

    #[command(flatten)]
    depth: Depth,

    #[command(flatten)]
    jobs: Jobs,

    /// Print one JSON object, with every move or direction in it
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let engine = self.depth.engine()?;
        self.jobs.apply()?;
        match (&self.board, &self.replay) {
            (Some(board), _) => self.assess(&board_arg::read(board, self.size)?, engine),
            (None, Some(replay)) => self.review(replay, engine),
            (None, None) => unreachable!("clap requires one of them"),
        }
    }

    fn assess(&self, board: &Board, engine: Engine) -> Outcome {
        let mut engine = perfect_play::equip(engine, board.size(), &AtomicBool::new(false))?;
        let assessment = engine.assess(board);
        let row = with_formations(|tables| PositionRow::new(board, &assessment, tables));
        if self.json {
            output::line(output::json(&row))?;
        } else {
            output::line(position::whole(board, &assessment, &row.formations))?;
        }
        Ok(Exit::Done)
    }

    fn review(&self, replay: &Path, engine: Engine) -> Outcome {
        let (name, opened) = input::open(replay)?;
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
        let row = ReviewRow::new(&review, luck(log));
        let row = with_formations(|tables| row.with_formations(log, tables));
        if self.json {
            output::line(output::json(&row))?;
        } else {
            output::line(Text { timeline: &timeline, review: &review, row: &row }.whole())?;
        }
        Ok(Exit::Done)
    }
}

/// Looks in the solved formations, and then tells of any flaw that this found in them.
fn with_formations<T>(look_up: impl FnOnce(&[FormationTable]) -> T) -> T {
    let tables = perfect_play::cache().map_or(Vec::new(), |cache| cache.formations());
    let found = look_up(&tables);
    for notice in tables.iter().filter_map(FormationTable::notice) {
        output::remark(format_args!("note: {notice}"));
    }
    found
}

fn mark_if_in_progress(file: &Path, timeline: &Timeline) -> Outcome<()> {
    let Ok(library) = Library::locate() else { return Ok(()) };
    if let Some(entry) = library.find(file).filter(|entry| entry.is_spoiled_by_analysis(timeline)) {
        library.mark_assisted(&entry).map_err(|error| Failure::trouble_with(file, error))?;
        output::note(file, "the game is not over, so it is now marked assisted");
    }
    Ok(())
}
