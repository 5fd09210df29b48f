//! Finding new puzzles in the player's games, a game at a time.

use std::collections::{HashSet, VecDeque};
use std::ops::ControlFlow;
use std::vec;

use replay2048_core::Board;
use replay2048_record::{Library, Timeline};

use super::{Card, CardSource, Puzzle, Results, Reviews};
use crate::catalogue::Labels;
use crate::games::{Entry, Games};

/// The rest of a game's marks wait until the other games have had their turn.
const MOST_FROM_A_GAME: usize = 5;

/// Goes through the player's finished games, from the newest back, for mistakes that have not been
/// asked yet.
#[derive(Debug)]
pub struct PuzzleSearch {
    library: Library,
    /// The games that are not yet looked at. `None` until they are listed.
    entries: Option<vec::IntoIter<Entry>>,
    /// `None` until the cache is read.
    reviews: Option<Reviews>,
    games_searched: usize,
    left_over: VecDeque<Vec<Card>>,
    asked: HashSet<Board>,
    notices: Vec<String>,
}

impl PuzzleSearch {
    /// Leaves out the boards that `results` has. Nothing is read yet.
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

    /// A few puzzles from one game, the worst move first. There are none once the games have run
    /// out. It may have to review games, which is slow.
    ///
    /// `progress` gets the share of a review that is done, or `None` between reviews, and can stop
    /// the search.
    pub fn next_cards(
        &mut self,
        progress: impl Fn(Option<f32>) -> ControlFlow<()> + Sync,
    ) -> Vec<Card> {
        let cards = self.cards_of_next_game(&progress).or_else(|| self.left_over.pop_front());
        let mut cards = cards.unwrap_or_default();
        if cards.len() > MOST_FROM_A_GAME {
            self.left_over.push_back(cards.split_off(MOST_FROM_A_GAME));
        }
        cards
    }

    /// How many games it has looked at.
    pub fn games_searched(&self) -> usize {
        self.games_searched
    }

    /// What to tell the user of any trouble since this was last asked.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// All the new puzzles of the next game that has any.
    fn cards_of_next_game(
        &mut self,
        progress: &(impl Fn(Option<f32>) -> ControlFlow<()> + Sync),
    ) -> Option<Vec<Card>> {
        loop {
            let game = self.next_game(|| progress(None).is_continue())?;
            self.games_searched += 1;
            let cards = self.marks(&game, progress).into_iter().filter_map(|number| {
                let step = game.steps(number.checked_sub(1)?).next()?;
                let puzzle = Puzzle::new(step.before, step.turn.direction)?;
                let source = CardSource::Game { number, started: game.replay().started() };
                self.asked.insert(step.before).then_some(Card { puzzle, source })
            });
            let cards: Vec<_> = cards.collect();
            if !cards.is_empty() {
                return Some(cards);
            }
        }
    }

    /// The next finished game that is the player's own, or that they have claimed.
    fn next_game(&mut self, is_wanted: impl Fn() -> bool) -> Option<Timeline> {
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
        let wanted = entries.take_while(|_| is_wanted());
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
