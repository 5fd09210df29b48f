//! Finding new puzzles in the player's games, a game at a time.

use std::collections::{HashSet, VecDeque};
use std::ops::ControlFlow;
use std::vec;

use replay2048_core::Board;
use replay2048_record::{Library, Timeline};

use super::{Puzzle, PuzzleSource, QueuedPuzzle, Results, Reviews};
use crate::catalogue::Labels;
use crate::games::{Entry, Games};

/// The most puzzles to take from one game at a time. The rest wait until the other games have had
/// their turn.
const MAX_FROM_ONE_GAME: usize = 5;

/// A search of the player's finished games, newest first, for mistakes that have not been asked as
/// puzzles yet.
#[derive(Debug)]
pub struct PuzzleSearch {
    library: Library,
    /// The games that have not been searched yet, or `None` until the library is listed.
    entries: Option<vec::IntoIter<Entry>>,
    /// The cached reviews, or `None` until they are first needed.
    reviews: Option<Reviews>,
    games_searched: usize,
    left_over: VecDeque<Vec<QueuedPuzzle>>,
    asked: HashSet<Board>,
    notices: Vec<String>,
}

impl PuzzleSearch {
    /// Starts a search that skips the boards already in `results`. Nothing is read yet.
    pub fn new(library: &Library, results: &Results) -> Self {
        Self {
            library: library.clone(),
            entries: None,
            reviews: None,
            games_searched: 0,
            left_over: VecDeque::new(),
            asked: results.puzzles().iter().map(|asked| *asked.puzzle.board()).collect(),
            notices: Vec::new(),
        }
    }

    /// Returns a few puzzles from one game, the worst mistake first, or none once the games have
    /// run out. This may have to review games, which is slow.
    ///
    /// `progress` is called with the share of a review that is done, or with `None` between
    /// reviews. It can return `Break` to stop the search.
    pub fn next_cards(
        &mut self,
        progress: impl Fn(Option<f32>) -> ControlFlow<()> + Sync,
    ) -> Vec<QueuedPuzzle> {
        let puzzles = self.cards_of_next_game(&progress).or_else(|| self.left_over.pop_front());
        let mut puzzles = puzzles.unwrap_or_default();
        if puzzles.len() > MAX_FROM_ONE_GAME {
            self.left_over.push_back(puzzles.split_off(MAX_FROM_ONE_GAME));
        }
        puzzles
    }

    /// How many games have been searched so far.
    pub fn games_searched(&self) -> usize {
        self.games_searched
    }

    /// Takes the messages for the user about any problems since the last call.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// All the new puzzles of the next game that has any.
    fn cards_of_next_game(
        &mut self,
        progress: &(impl Fn(Option<f32>) -> ControlFlow<()> + Sync),
    ) -> Option<Vec<QueuedPuzzle>> {
        loop {
            let game = self.next_game(|| progress(None).is_continue())?;
            self.games_searched += 1;
            let puzzles = self.marks(&game, progress).into_iter().filter_map(|number| {
                let step = game.steps(number.checked_sub(1)?).next()?;
                let puzzle = Puzzle::new(step.before, step.turn.direction)?;
                let source = PuzzleSource::Game { number, started: game.replay().started() };
                self.asked.insert(step.before).then_some(QueuedPuzzle { puzzle, source })
            });
            let puzzles: Vec<_> = puzzles.collect();
            if !puzzles.is_empty() {
                return Some(puzzles);
            }
        }
    }

    /// The next finished game that is the player's own, or that they have claimed.
    fn next_game(&mut self, should_continue: impl Fn() -> bool) -> Option<Timeline> {
        let entries = self.entries.get_or_insert_with(|| {
            let labels = Labels::read(&self.library);
            self.notices.extend(labels.notice().map(String::from));
            let mut entries = Games::of(&self.library).entries().unwrap_or_else(|error| {
                self.notices.push(format!("the library cannot be read: {error}"));
                Vec::new()
            });
            entries.retain(|entry| entry.is_own() || labels.of(entry).claimed);
            entries.into_iter()
        });
        let wanted = entries.take_while(|_| should_continue());
        let replays = wanted.filter_map(|entry| Some(entry.source().open().ok()?.replay));
        replays.filter(|replay| !replay.is_bot()).map(Timeline::new).find(Timeline::is_finished)
    }

    /// The numbers of a game's marked moves, the worst first.
    fn marks(
        &mut self,
        game: &Timeline,
        progress: &(impl Fn(Option<f32>) -> ControlFlow<()> + Sync),
    ) -> Vec<usize> {
        let reviews = self.reviews.get_or_insert_with(|| Reviews::read(&self.library));
        let summary = reviews.review(game, |done| progress(Some(done)));
        let marks = summary.map(|summary| summary.marks.clone()).unwrap_or_default();
        self.notices.extend(reviews.take_notices().iter().map(ToString::to_string));
        marks
    }
}
