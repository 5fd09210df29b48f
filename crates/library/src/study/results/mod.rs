//! What the player has done in drills and puzzles. Unlike a cache, it is kept for good.

mod line;

use std::collections::HashMap;
use std::io;

use replay2048_core::{Board, Direction};
use replay2048_record::{Library, Timestamp};

use self::line::{Event, Line};
use super::{Drill, Outcome, Par, Puzzle, Tally, Try};
use crate::{json_lines, paths};

/// The days from each right answer to a puzzle that was failed, until it is asked again.
const DAYS_BETWEEN: [u64; 3] = [1, 3, 7];
/// A puzzle comes due this many hours early, so that a day means the next day's sitting.
const HOURS_EARLY: u64 = 6;

/// Every stored try and answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Results {
    drills: Vec<DrillResults>,
    puzzles: Vec<PuzzleResults>,
    places_of_drills: HashMap<Drill, usize>,
    places_of_puzzles: HashMap<Board, usize>,
    notice: Option<String>,
}

/// The tries at one drill.
#[derive(Clone, Debug, PartialEq)]
pub struct DrillResults {
    /// The board and the goal.
    pub drill: Drill,
    /// When and how each ended, oldest first. There is at least one.
    pub tries: Vec<(Timestamp, Outcome)>,
    /// The engine's or the table's [rate](Par::rate), as last seen.
    pub par: Option<f64>,
}

/// The answers to one puzzle.
#[derive(Clone, Debug, PartialEq)]
pub struct PuzzleResults {
    /// What was asked.
    pub puzzle: Puzzle,
    /// When each was given and whether it was right, oldest first. There is at least one.
    pub answers: Vec<(Timestamp, bool)>,
}

impl DrillResults {
    /// All its tries.
    pub fn tally(&self) -> Tally {
        self.tries.iter().map(|&(_, outcome)| outcome == Outcome::Success).collect()
    }

    /// When it was last tried.
    pub fn last_tried(&self) -> Option<Timestamp> {
        self.tries.last().map(|&(date, _)| date)
    }
}

impl PuzzleResults {
    /// All its answers, of which the right ones are successes.
    pub fn tally(&self) -> Tally {
        self.answers.iter().map(|&(_, is_right)| is_right).collect()
    }

    /// When it was last answered.
    pub fn last_answered(&self) -> Option<Timestamp> {
        self.answers.last().map(|&(date, _)| date)
    }

    /// When it is to be asked again, or `None` if it is learned.
    ///
    /// One that is solved at first sight is learned. One that is failed is due at once, and then
    /// 1, 3 and 7 days after each right answer. Failing it again starts that over.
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
    /// Reads the library's results. What cannot be read is left out, with a [notice](Self::notice).
    pub fn read(library: &Library) -> Self {
        let mut results = Self::default();
        results.notice =
            json_lines::read(&paths::results(library), |line| results.add(Line::parse(line)?));
        results.drills.retain(|drill| !drill.tries.is_empty());
        results.places_of_drills = results.drills.iter().map(|it| it.drill).zip(0..).collect();
        results
    }

    fn add(&mut self, line: Line) -> Option<()> {
        let (date, board) = (line.date()?, line.board()?);
        match line.event {
            Event::Try { goal, outcome, par, .. } => {
                let drill = Drill::new(board, goal).ok()?;
                let place = *self.places_of_drills.entry(drill).or_insert(self.drills.len());
                if place == self.drills.len() {
                    self.drills.push(DrillResults { drill, tries: Vec::new(), par: None });
                }
                let results = &mut self.drills[place];
                results.tries.push((date, outcome));
                results.par = par.filter(|par| (0.0..=1.0).contains(par)).or(results.par);
            }
            Event::Answer { played, right, .. } => {
                let puzzle = Puzzle::new(board, Direction::from_char(played)?)?;
                let place = *self.places_of_puzzles.entry(board).or_insert(self.puzzles.len());
                if place == self.puzzles.len() {
                    self.puzzles.push(PuzzleResults { puzzle, answers: Vec::new() });
                }
                self.puzzles[place].answers.push((date, right));
            }
            Event::Forget { goal } => {
                if let Some(place) = self.places_of_drills.remove(&Drill::new(board, goal).ok()?) {
                    self.drills[place].tries.clear();
                }
            }
        }
        Some(())
    }

    /// Each drill that has been tried, in the order of their first tries.
    pub fn drills(&self) -> &[DrillResults] {
        &self.drills
    }

    /// `None` if it has not been tried.
    pub fn of_drill(&self, drill: &Drill) -> Option<&DrillResults> {
        self.places_of_drills.get(drill).map(|&place| &self.drills[place])
    }

    /// Each puzzle that has been answered, in the order of their first answers.
    pub fn puzzles(&self) -> &[PuzzleResults] {
        &self.puzzles
    }

    /// `None` if no puzzle on this board has been answered.
    pub fn of_puzzle(&self, board: &Board) -> Option<&PuzzleResults> {
        self.places_of_puzzles.get(board).map(|&place| &self.puzzles[place])
    }

    /// The puzzles to ask again by now, the longest due first.
    pub fn due_puzzles(&self, now: Timestamp) -> Vec<Puzzle> {
        let dated = self.puzzles.iter().filter_map(|it| Some((it.due()?, it.puzzle)));
        let mut due: Vec<_> = dated.filter(|&(due, _)| due <= now).collect();
        due.sort_by_key(|&(due, _)| due);
        due.into_iter().map(|(_, puzzle)| puzzle).collect()
    }

    /// As [`Labels::notice`](crate::Labels::notice).
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    /// Stores a try, as abandoned if it has not ended.
    pub fn store_try(
        library: &Library,
        attempt: &Try,
        par: Option<Par>,
        date: Timestamp,
    ) -> io::Result<()> {
        json_lines::append(library, &paths::results(library), &Line::of_try(attempt, par, date))
    }

    /// Stores an answer. With no move, the player asked to be shown.
    pub fn store_answer(
        library: &Library,
        puzzle: &Puzzle,
        answer: Option<Direction>,
        is_right: bool,
        date: Timestamp,
    ) -> io::Result<()> {
        let line = Line::of_answer(puzzle, answer, is_right, date);
        json_lines::append(library, &paths::results(library), &line)
    }

    /// Stores that the tries at a drill so far do not count. Their lines stay in the file.
    pub fn forget_drill(library: &Library, drill: &Drill, date: Timestamp) -> io::Result<()> {
        json_lines::append(library, &paths::results(library), &Line::forgetting(drill, date))
    }

    /// Waits until all that was stored is on the disk, and so would outlast a power cut.
    pub fn sync(library: &Library) -> io::Result<()> {
        json_lines::sync(&paths::results(library))
    }
}

/// The places of the items, from the latest date back.
pub fn latest_first<T>(items: &[T], date: fn(&T) -> Option<Timestamp>) -> Vec<usize> {
    let mut order: Vec<_> = (0..items.len()).collect();
    order.sort_by_key(|&place| date(&items[place]));
    order.reverse();
    order
}
