//! `analyze`: reviews games, or evaluates one board.

mod many;
mod one_move;
mod position;
mod text;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use replay2048_analysis::Engine;
use replay2048_analysis::json::{ExplanationRow, FormationRow, MoveRow, PositionRow, ReviewRow};
use replay2048_analysis::tables::FormationTable;
use replay2048_core::{Board, Size, Step};
use replay2048_record::text::counted;
use replay2048_record::{Rejection, Replay, Timeline};

use self::one_move::MoveText;
use self::text::ReviewText;
use crate::args::{Depth, Jobs, board};
use crate::engines::{Engines, perfect_play};
use crate::failure::{Exit, Failure, Outcome};
use crate::input::batch::Batch;
use crate::input::{self, ReplayOrBundle};
use crate::output;

/// Review a game: accuracy, luck, the worst moves and why, and how it was lost
///
/// On boards of up to nine cells, moves are compared with perfect play, from a table that is built
/// on first use. On 4x4, the review also gives exact chances for any formation that you have built
/// with `solve`.
///
/// Given several games, it prints a line for each, and then their means.
///
/// Given --board instead of a replay, it prints each direction's chance of making the next large
/// tile, its expected points and its risk.
///
/// Analysing one of your own unfinished games marks it as assisted (played with help), so the
/// command asks first. When there is no terminal to ask on, it refuses such a game unless you give
/// --yes.
#[derive(clap::Args)]
#[command(
    visible_alias = "analyse",
    after_help = "Example:
  replay2048 analyze last
  replay2048 analyze last --move 270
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

    /// Refuse the --board unless it has this size
    #[arg(long, value_name = "RxC", conflicts_with = "replays")]
    size: Option<Size>,

    /// Explain every marked move of one game, and not only the worst three
    #[arg(long, conflicts_with = "board")]
    marks: bool,

    /// Explain only this move of one game, counted from 1, and show its lines of play
    #[arg(long = "move", value_name = "N", conflicts_with_all = ["board", "marks"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    move_number: Option<u32>,

    #[command(flatten)]
    depth: Depth,

    #[command(flatten)]
    jobs: Jobs,

    /// Mark your unfinished games as assisted without asking
    #[arg(long, short, conflicts_with = "board")]
    yes: bool,

    /// Print one JSON object for each game or board, covering every move or direction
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
            Some(ReplayOrBundle::One(name, opened)) => {
                return self.review(&name, opened.replay, engines);
            }
            Some(ReplayOrBundle::Bundle { entries, .. }) => Batch::of_entries(entries),
            None => Batch::of_arguments(&self.replays),
        };
        if self.marks || self.move_number.is_some() {
            return Err(Failure::error("--marks and --move are for one game, so name only one"));
        }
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
            output::line(position::render(board, &assessment, &row.formations))?;
        }
        Ok(Exit::Success)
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
        if let Some(number) = self.move_number {
            return self.explain_move(name, &timeline, number as usize, &engines);
        }
        let engine = engines.for_game(name, timeline.replay())?;
        let log = timeline.replay().log();
        let progress = output::progress(timeline.moves(), "moves");
        let review = engines.reviewer().review(&timeline, &engine, || progress.inc(1));
        progress.finish_and_clear();
        let row =
            with_formations(|tables| ReviewRow::new(log, &review).with_formations(log, tables));
        if self.json {
            output::line(output::json(&row.explained(log, &review, &engine)))?;
        } else {
            let text =
                ReviewText { timeline: &timeline, review: &review, row: &row, engine: &engine };
            output::line(text.render(self.marks))?;
        }
        Ok(Exit::Success)
    }

    fn explain_move(
        &self,
        name: &Path,
        game: &Timeline,
        number: usize,
        engines: &Engines,
    ) -> Outcome {
        let no_such_move = || {
            let moves = counted(game.moves(), "move");
            Failure::at_path(name, format_args!("it has no move {number}, only {moves}"))
        };
        let step = game.steps(number - 1).next().filter(|_| number <= game.moves());
        let Step { before: board, turn, .. } = step.ok_or_else(no_such_move)?;
        let mut engine = engines.for_game(name, game.replay())?;
        let judgement = engine.judge(&board, turn.direction).ok_or_else(no_such_move)?;
        let formations = with_formations(|tables| FormationRow::all(tables, &board));
        if self.json {
            let why =
                engine.explain(&board, &judgement).map(|why| ExplanationRow::new(&why).into());
            output::line(output::json(&MoveRow {
                formations,
                why,
                ..MoveRow::new(number, &judgement)
            }))?;
        } else {
            let text = MoveText { number, board, judgement: &judgement, formations: &formations };
            output::line(text.render(&mut engine, true))?;
        }
        Ok(Exit::Success)
    }
}

/// Calls `look_up` with the formation tables, and then reports any damage that it found in them.
fn with_formations<T>(look_up: impl FnOnce(&[FormationTable]) -> T) -> T {
    let tables = perfect_play::cache().map_or(Vec::new(), |cache| cache.formations());
    let found = look_up(&tables);
    for notice in tables.iter().filter_map(FormationTable::notice) {
        output::message(format_args!("note: {notice}"));
    }
    found
}
