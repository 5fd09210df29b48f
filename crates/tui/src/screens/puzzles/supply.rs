//! Finding new puzzles in the player's games, a game at a time, in the background.

use std::collections::{HashSet, VecDeque};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::vec;

use replay2048_analysis::{Engine, Review};
use replay2048_core::Board;
use replay2048_record::text::grouped;
use replay2048_record::{Entry, Library, Timeline, Timestamp};
use replay2048_study::{Labels, Puzzle, Results};
use replay2048_tables::{Cache, Exact};

use super::Card;
use crate::context::Context;
use crate::task::{Task, Waker};

/// The rest of a game's marks wait until the other games have had their turn.
const MOST_FROM_A_GAME: usize = 5;
/// Stands for no review under way, among percentages.
const NOT_REVIEWING: usize = usize::MAX;

pub(super) enum Progress {
    Looking,
    Reviewing {
        percent: usize,
    },
    /// None of this many games has a puzzle left.
    Done {
        games: usize,
    },
}

/// Dropping it stops the work.
pub(super) struct Supply {
    /// `None` while a task has it, and once it has run out.
    search: Option<Search>,
    task: Option<Task<(Search, Vec<Card>)>>,
    percent: Arc<AtomicUsize>,
    searched: Option<usize>,
}

struct Search {
    library: Library,
    /// Those not yet looked at. `None` until they are listed.
    entries: Option<vec::IntoIter<Entry>>,
    /// How many games have been reviewed.
    searched: usize,
    left_over: VecDeque<Vec<Card>>,
    asked: HashSet<Board>,
    percent: Weak<AtomicUsize>,
    waker: Option<Waker>,
    local_date: fn(Timestamp) -> String,
}

impl Supply {
    pub(super) fn new(results: &Results, context: &Context) -> Self {
        let percent = Arc::new(AtomicUsize::new(NOT_REVIEWING));
        let search = Search {
            library: context.library.clone(),
            entries: None,
            searched: 0,
            left_over: VecDeque::new(),
            asked: results.puzzles().iter().map(|it| *it.puzzle.board()).collect(),
            percent: Arc::downgrade(&percent),
            waker: context.host.waker.clone(),
            local_date: context.host.local_date,
        };
        Self { search: Some(search), task: None, percent, searched: None }
    }

    /// The next game's puzzles, if they are ready. Otherwise they are looked for.
    pub(super) fn more(&mut self, context: &Context) -> Option<Vec<Card>> {
        if let Some(mut search) = self.search.take() {
            self.task = Some(context.spawn(move || {
                let cards = search.next_cards().unwrap_or_default();
                (search, cards)
            }));
        }
        let (search, cards) = self.task.as_ref()?.take()?;
        if cards.is_empty() {
            self.searched = Some(search.searched);
            return None;
        }
        self.search = Some(search);
        Some(cards)
    }

    pub(super) fn progress(&self) -> Progress {
        match (self.searched, self.percent.load(Ordering::Relaxed)) {
            (Some(games), _) => Progress::Done { games },
            (None, NOT_REVIEWING) => Progress::Looking,
            (None, percent) => Progress::Reviewing { percent },
        }
    }
}

impl Search {
    fn next_cards(&mut self) -> Option<Vec<Card>> {
        let mut cards = self.cards_of_next_game().or_else(|| self.left_over.pop_front())?;
        if cards.len() > MOST_FROM_A_GAME {
            self.left_over.push_back(cards.split_off(MOST_FROM_A_GAME));
        }
        Some(cards)
    }

    /// All the new puzzles of the next game that has any, the worst move first.
    fn cards_of_next_game(&mut self) -> Option<Vec<Card>> {
        while self.percent.strong_count() > 0 {
            let game = self.next_game()?;
            self.searched += 1;
            let day = game.replay().started().map(self.local_date);
            let of = day.map_or("your game".into(), |day| format!("your game of {day}"));
            let cards = self.worst_first(&game).into_iter().filter_map(|number| {
                let step = game.steps(number.checked_sub(1)?).next()?;
                let puzzle = Puzzle::new(step.before, step.turn.direction)?;
                let about = format!("move {} of {of}", grouped(number as u64));
                self.asked.insert(step.before).then_some(Card { puzzle, about })
            });
            let cards: Vec<_> = cards.collect();
            if !cards.is_empty() {
                return Some(cards);
            }
        }
        None
    }

    /// The next finished game of the player's own, from the newest back.
    fn next_game(&mut self) -> Option<Timeline> {
        let entries = self
            .entries
            .get_or_insert_with(|| self.library.entries().unwrap_or_default().into_iter());
        let labels = Labels::read(&self.library).unwrap_or_default();
        let games = entries
            .filter(|it| it.is_own() || labels.of(it).claimed)
            .filter_map(|entry| entry.source().open().ok());
        games.map(|opened| Timeline::new(opened.replay)).find(Timeline::is_finished)
    }

    /// The numbers of a game's marked moves.
    fn worst_first(&self, game: &Timeline) -> Vec<usize> {
        let size = game.end().variant().size();
        let cache = Cache::at(self.library.tables_folder());
        let table =
            Exact::covers(size).then(|| cache.exact(size, |_| self.report(0)).ok()).flatten();
        let engine =
            table.into_iter().fold(Engine::default(), |engine, (it, _)| engine.with_table(it));
        let mut judged = 0;
        let review = Review::streamed(game.replay().log(), &engine, |_| {
            judged += 1;
            self.report(judged * 100 / game.moves())
        });
        let _ = self.report(NOT_REVIEWING);
        let mut marks: Vec<_> =
            review.marks().map(|(number, it)| (number, it.cost().loss)).collect();
        marks.sort_by(|one, other| other.1.total_cmp(&one.1));
        marks.into_iter().map(|(number, _)| number).collect()
    }

    fn report(&self, percent: usize) -> ControlFlow<()> {
        let Some(shown) = self.percent.upgrade() else { return ControlFlow::Break(()) };
        if shown.swap(percent, Ordering::Relaxed) != percent {
            self.waker.iter().for_each(|wake| wake());
        }
        ControlFlow::Continue(())
    }
}
