mod many;
mod position;
mod text;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use replay2048_analysis::json::{PositionRow, ReviewRow};
use replay2048_analysis::tables::FormationTable;
use replay2048_analysis::{Engine, Review, luck};
use replay2048_core::{Board, Size};
use replay2048_record::{Rejection, Replay, Timeline};

use self::text::Text;
use crate::args::{Depth, Jobs, board};
use crate::engines::{Engines, perfect_play};
use crate::failure::{Exit, Failure, Outcome};
use crate::input::batch::Batch;
use crate::input::{self, Found};
use crate::output;

/// Review a game: accuracy, luck, the turning point and the worst moves
///
/// On boards of up to nine cells the judge is perfect play, from a table that is built on first use.
/// On 4x4, each formation that `solve` has built adds its exact chances.
///
/// Of several games it gives a line for each, and their means.
///
/// With --board in place of a replay, it gives the worth and the risk of each direction there.
///
/// Analysing an unfinished game of your own in the library marks it assisted, so it asks first.
/// With no terminal, such a game is refused unless --yes is given.
#[derive(clap::Args)]
#[command(
    visible_alias = "analyse",
    after_help = "Example:
  replay2048 analyze last
  replay2048 analyze games --depth 2
  replay2048 analyze --board \"2 4 0 0/0 0 0 0/0 0 0 0/8 8 0 0\""
)]
pub(crate) struct Args {
    #[arg(
        value_name = "REPLAY-or-DIR",
        help = input::REPLAYS_HELP,
        required_unless_present = "board"
    )]
    replays: Vec<PathBuf>,

    #[arg(long, value_name = "BOARD", help = board::HELP, conflicts_with = "replays")]
    board: Option<PathBuf>,

    /// The size that the board must have
    #[arg(long, value_name = "RxC", conflicts_with = "replays")]
    size: Option<Size>,

    #[command(flatten)]
    depth: Depth,

    #[command(flatten)]
    jobs: Jobs,

    /// Mark your unfinished games assisted without asking
    #[arg(long, short, conflicts_with = "board")]
    yes: bool,

    /// Print one JSON object for each game or board, with every move or direction in it
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let engine = self.depth.engine()?;
        self.jobs.apply()?;
        if let Some(board) = &self.board {
            return self.assess(&board::read(board, self.size)?, engine);
        }
        let engines = Engines::new(engine).assume_yes(self.yes);
        let batch = match input::only_file(&self.replays).map(input::find).transpose()? {
            Some(Found::One(name, opened)) => return self.review(&name, opened.replay, engines),
            Some(Found::Bundle { entries, .. }) => Batch::of_entries(entries),
            None => Batch::of_arguments(&self.replays),
        };
        many::review(&batch, engines, self.json)
    }

    fn assess(&self, board: &Board, engine: Engine) -> Outcome {
        let loader = perfect_play::loader(engine);
        let mut engine = perfect_play::load_table(&loader, board.size(), &AtomicBool::new(false))?;
        let assessment = engine.assess(board);
        perfect_play::report_damage(&loader);
        let row = with_formations(|tables| PositionRow::new(board, &assessment, tables));
        if self.json {
            output::line(output::json(&row))?;
        } else {
            output::line(position::whole(board, &assessment, &row.formations))?;
        }
        Ok(Exit::Done)
    }

    fn review(&self, name: &Path, replay: Replay, engines: Engines) -> Outcome {
        let timeline = Timeline::new(replay);
        match timeline.verdict() {
            Err(illegal @ Rejection::IllegalMove(_)) => {
                return Err(Failure::bad_replay(name, illegal));
            }
            Err(other) => output::note(name, other),
            Ok(_) => {}
        }
        let engine = engines.for_game(name, timeline.replay())?;
        let log = timeline.replay().log();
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
