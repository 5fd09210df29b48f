//! What `stats --json` prints, as `docs/commands.md` describes it.

use std::collections::BTreeMap;

use replay2048_library::{
    DrillResults, Exclusion, Figures, Goal, Group, Outcome, Progress, PuzzleResults, Results,
};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Stats<'a> {
    groups: Vec<GroupRow>,
    not_counted: &'a BTreeMap<Exclusion, usize>,
    drills: Vec<DrillRow>,
    puzzles: Vec<PuzzleRow>,
}

#[derive(Serialize)]
struct GroupRow {
    size: String,
    rules: String,
    claimed: bool,
    #[serde(flatten)]
    overall: FiguresRow,
    tiles: Vec<TileRow>,
    usually_lost_at: Option<u64>,
    history: Vec<FiguresRow>,
}

#[derive(Serialize)]
struct FiguresRow {
    games: usize,
    best_score: u64,
    mean_score: f64,
    median_score: f64,
    accuracy: Option<f64>,
    reviewed: usize,
    moves_per_second: Option<f64>,
    first_date: Option<String>,
    last_date: Option<String>,
}

#[derive(Serialize)]
struct TileRow {
    tile: u64,
    reached: usize,
    rate: f64,
    lost: usize,
}

#[derive(Serialize)]
struct DrillRow {
    board: Vec<Vec<u64>>,
    goal: Goal,
    tries: usize,
    successes: usize,
    par: Option<f64>,
    outcomes: Vec<Outcome>,
    last_date: Option<String>,
}

#[derive(Serialize)]
struct PuzzleRow {
    board: Vec<Vec<u64>>,
    played: char,
    tries: usize,
    successes: usize,
    due: Option<String>,
    last_date: Option<String>,
}

impl<'a> Stats<'a> {
    pub(super) fn new(progress: &'a Progress, results: &Results) -> Self {
        Self {
            groups: progress.groups().iter().map(GroupRow::from).collect(),
            not_counted: progress.excluded(),
            drills: results.drills().iter().map(DrillRow::from).collect(),
            puzzles: results.puzzles().iter().map(PuzzleRow::from).collect(),
        }
    }
}

impl From<&Group> for GroupRow {
    fn from(group: &Group) -> Self {
        let tiles = group.stages.iter().map(|stage| TileRow {
            tile: stage.tile,
            reached: stage.reached,
            rate: stage.reached as f64 / group.overall.games as f64,
            lost: stage.lost,
        });
        Self {
            size: group.variant.size().to_string(),
            rules: group.variant.rules().to_string(),
            claimed: group.claimed,
            overall: (&group.overall).into(),
            tiles: tiles.collect(),
            usually_lost_at: group.usually_lost_at().map(|stage| stage.tile),
            history: group.history.iter().map(FiguresRow::from).collect(),
        }
    }
}

impl From<&Figures> for FiguresRow {
    fn from(figures: &Figures) -> Self {
        Self {
            games: figures.games,
            best_score: figures.best_score,
            mean_score: figures.mean_score,
            median_score: figures.median_score,
            accuracy: figures.accuracy,
            reviewed: figures.reviewed,
            moves_per_second: figures.moves_per_second,
            first_date: figures.dates.map(|[first, _]| first.to_string()),
            last_date: figures.dates.map(|[_, last]| last.to_string()),
        }
    }
}

impl From<&DrillResults> for DrillRow {
    fn from(results: &DrillResults) -> Self {
        Self {
            board: results.drill.board().rows(),
            goal: results.drill.goal(),
            tries: results.tally().tries,
            successes: results.tally().successes,
            par: results.par,
            outcomes: results.tries.iter().map(|&(_, outcome)| outcome).collect(),
            last_date: results.last_tried().map(|date| date.to_string()),
        }
    }
}

impl From<&PuzzleResults> for PuzzleRow {
    fn from(results: &PuzzleResults) -> Self {
        Self {
            board: results.puzzle.board().rows(),
            played: results.puzzle.played().letter(),
            tries: results.tally().tries,
            successes: results.tally().successes,
            due: results.due().map(|date| date.to_string()),
            last_date: results.last_answered().map(|date| date.to_string()),
        }
    }
}
