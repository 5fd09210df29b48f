//! One line of the results file, as `docs/formats.md` describes it.

use replay2048_core::{Board, Direction, Size};
use replay2048_record::Timestamp;
use serde::{Deserialize, Serialize};

use crate::study::{Drill, Goal, Outcome, Par, Puzzle, Try};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct ResultLine {
    version: u32,
    date: String,
    board: Vec<Vec<u64>>,
    #[serde(flatten)]
    pub(super) event: Event,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Event {
    Try { goal: Goal, outcome: Outcome, par: Option<f64>, seed: String, moves: String },
    Answer { played: char, answer: Option<char>, right: bool },
    Forget { goal: Goal },
}

impl ResultLine {
    fn new(date: Timestamp, board: &Board, event: Event) -> Self {
        Self { version: VERSION, date: date.to_string(), board: board.rows(), event }
    }

    pub(super) fn of_try(attempt: &Try, par: Option<Par>, date: Timestamp) -> Self {
        let event = Event::Try {
            goal: attempt.drill.goal(),
            outcome: attempt.outcome().unwrap_or(Outcome::Abandoned),
            par: par.map(|par| (par.rate() * 1e4).round() / 1e4),
            seed: attempt.seed.to_string(),
            moves: attempt.moves.iter().map(Direction::letter).collect(),
        };
        Self::new(date, attempt.drill.board(), event)
    }

    pub(super) fn of_answer(
        puzzle: &Puzzle,
        answer: Option<Direction>,
        right: bool,
        date: Timestamp,
    ) -> Self {
        let (played, answer) = (puzzle.played().letter(), answer.map(Direction::letter));
        Self::new(date, puzzle.board(), Event::Answer { played, answer, right })
    }

    pub(super) fn of_forgotten_drill(drill: &Drill, date: Timestamp) -> Self {
        Self::new(date, drill.board(), Event::Forget { goal: drill.goal() })
    }

    /// Returns `None` if the line is damaged, or from a newer release.
    pub(super) fn parse(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok().filter(|line: &Self| line.version == VERSION)
    }

    pub(super) fn date(&self) -> Option<Timestamp> {
        self.date.parse().ok()
    }

    pub(super) fn board(&self) -> Option<Board> {
        let size = Size::new(self.board.len(), self.board.first()?.len())?;
        if self.board.iter().any(|row| row.len() != size.columns()) {
            return None;
        }
        Board::from_tiles(size, &self.board.concat()).ok()
    }
}
