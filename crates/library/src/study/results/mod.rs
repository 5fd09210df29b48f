//! The player's results in drills and puzzles. They are not a cache, and are kept permanently.

mod line;

use std::collections::HashMap;
use std::io;

use replay2048_core::{Board, Direction};
use replay2048_record::{Library, Timestamp};

use self::line::{Event, ResultLine};
use super::{Drill, Outcome, Par, Puzzle, Tally, Try};
use crate::{json_lines, paths};

/// After a puzzle is failed, the days from each right answer until it is asked again.
const DAYS_BETWEEN: [u64; 3] = [1, 3, 7];
/// A puzzle is due this many hours early, so that it is asked on the right day even if the player
/// starts earlier that day.
const HOURS_EARLY: u64 = 6;

/// Every stored try and answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Results {
    drills: Vec<DrillResults>,
    puzzles: Vec<PuzzleResults>,
    drill_indices: HashMap<Drill, usize>,
    puzzle_indices: HashMap<Board, usize>,
    notice: Option<String>,
}

/// The tries at one drill.
#[derive(Clone, Debug, PartialEq)]
pub struct DrillResults {
    /// The board and the goal.
    pub drill: Drill,
    /// When and how each try ended, oldest first. There is at least one.
    pub tries: Vec<(Timestamp, Outcome)>,
    /// The latest [par](Par::rate) that was stored with a try.
    pub par: Option<f64>,
}

/// The answers to one puzzle.
#[derive(Clone, Debug, PartialEq)]
pub struct PuzzleResults {
    /// The puzzle that was asked.
    pub puzzle: Puzzle,
    /// When each answer was given and whether it was right, oldest first. There is at least one.
    pub answers: Vec<(Timestamp, bool)>,
}

impl DrillResults {
    /// Counts the tries and the successes.
    pub fn tally(&self) -> Tally {
        self.tries.iter().map(|&(_, outcome)| outcome == Outcome::Success).collect()
    }

    /// When the drill was last tried.
    pub fn last_tried(&self) -> Option<Timestamp> {
        self.tries.last().map(|&(date, _)| date)
    }
}

impl PuzzleResults {
    /// Counts the answers, with the right ones as successes.
    pub fn tally(&self) -> Tally {
        self.answers.iter().map(|&(_, is_right)| is_right).collect()
    }

    /// When the puzzle was last answered.
    pub fn last_answered(&self) -> Option<Timestamp> {
        self.answers.last().map(|&(date, _)| date)
    }

    /// When the puzzle is to be asked again, or `None` if it is learned.
    ///
    /// A puzzle that has never been failed is learned. A failed puzzle is due at once, and then 1,
    /// 3 and 7 days after each right answer in turn. Another failure starts that over.
    pub fn due(&self) -> Option<Timestamp> {
        let failure = self.answers.iter().rposition(|&(_, is_right)| !is_right)?;
        let (mut due, mut days) = (self.answers[failure].0, DAYS_BETWEEN.into_iter());
        for &(date, _) in &self.answers[failure + 1..] {
            if date >= due {
                due = Timestamp::from_unix(date.unix() + (days.next()? * 24 - HOURS_EARLY) * 3600)?;
            }
        }
        Some(due)
    }
}

impl Results {
    /// Reads the library's results. Lines that cannot be read are skipped, with a
    /// [notice](Self::notice).
    pub fn read(library: &Library) -> Self {
        let mut results = Self::default();
        results.notice = json_lines::read(&paths::results(library), |line| {
            results.add(ResultLine::parse(line)?)
        });
        results.drills.retain(|drill| !drill.tries.is_empty());
        results.drill_indices = results.drills.iter().map(|tried| tried.drill).zip(0..).collect();
        results
    }

    fn add(&mut self, line: ResultLine) -> Option<()> {
        let (date, board) = (line.date()?, line.board()?);
        match line.event {
            Event::Try { goal, outcome, par, .. } => {
                let drill = Drill::new(board, goal).ok()?;
                let index = *self.drill_indices.entry(drill).or_insert(self.drills.len());
                if index == self.drills.len() {
                    self.drills.push(DrillResults { drill, tries: Vec::new(), par: None });
                }
                let results = &mut self.drills[index];
                results.tries.push((date, outcome));
                results.par = par.filter(|par| (0.0..=1.0).contains(par)).or(results.par);
            }
            Event::Answer { played, right, .. } => {
                let puzzle = Puzzle::new(board, Direction::from_char(played)?)?;
                let index = *self.puzzle_indices.entry(board).or_insert(self.puzzles.len());
                if index == self.puzzles.len() {
                    self.puzzles.push(PuzzleResults { puzzle, answers: Vec::new() });
                }
                self.puzzles[index].answers.push((date, right));
            }
            Event::Forget { goal } => {
                if let Some(index) = self.drill_indices.remove(&Drill::new(board, goal).ok()?) {
                    self.drills[index].tries.clear();
                }
            }
        }
        Some(())
    }

    /// Each drill that has been tried, in the order of their first tries.
    pub fn drills(&self) -> &[DrillResults] {
        &self.drills
    }

    /// The results of a drill, or `None` if it has not been tried.
    pub fn of_drill(&self, drill: &Drill) -> Option<&DrillResults> {
        self.drill_indices.get(drill).map(|&index| &self.drills[index])
    }

    /// Each puzzle that has been answered, in the order of their first answers.
    pub fn puzzles(&self) -> &[PuzzleResults] {
        &self.puzzles
    }

    /// The puzzles that are due by `now`, the most overdue first.
    pub fn due_puzzles(&self, now: Timestamp) -> Vec<Puzzle> {
        let dated =
            self.puzzles.iter().filter_map(|results| Some((results.due()?, results.puzzle)));
        let mut due: Vec<_> = dated.filter(|&(due, _)| due <= now).collect();
        due.sort_by_key(|&(due, _)| due);
        due.into_iter().map(|(_, puzzle)| puzzle).collect()
    }

    /// A message for the user if anything could not be read, like
    /// [`Labels::notice`](crate::Labels::notice).
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    /// Stores a try. One that has not ended is stored as abandoned.
    pub fn store_try(
        library: &Library,
        attempt: &Try,
        par: Option<Par>,
        date: Timestamp,
    ) -> io::Result<()> {
        json_lines::append(
            library,
            &paths::results(library),
            &ResultLine::of_try(attempt, par, date),
        )
    }

    /// Stores an answer. `answer` is `None` if the player asked to see the solution.
    pub fn store_answer(
        library: &Library,
        puzzle: &Puzzle,
        answer: Option<Direction>,
        is_right: bool,
        date: Timestamp,
    ) -> io::Result<()> {
        let line = ResultLine::of_answer(puzzle, answer, is_right, date);
        json_lines::append(library, &paths::results(library), &line)
    }

    /// Records that a drill's tries so far no longer count. Their lines stay in the file.
    pub fn forget_drill(library: &Library, drill: &Drill, date: Timestamp) -> io::Result<()> {
        json_lines::append(
            library,
            &paths::results(library),
            &ResultLine::of_forgotten_drill(drill, date),
        )
    }

    /// Waits until every stored result is on the disk, and so would survive a power cut.
    pub fn sync(library: &Library) -> io::Result<()> {
        json_lines::sync(&paths::results(library))
    }
}

/// The indices of the items, sorted by date with the latest first.
pub fn latest_first<T>(items: &[T], date: fn(&T) -> Option<Timestamp>) -> Vec<usize> {
    let mut order: Vec<_> = (0..items.len()).collect();
    order.sort_by_key(|&index| date(&items[index]));
    order.reverse();
    order
}
