//! Finding new puzzles in the player's games, a game at a time, in the background.

use std::collections::{HashSet, VecDeque};
use std::vec;

use replay2048_core::Board;
use replay2048_library::{Entry, Games, Labels, Puzzle, Results, Reviews};
use replay2048_record::text::grouped;
use replay2048_record::{Library, Timeline, Timestamp};

use super::Card;
use crate::context::Context;
use crate::gauge::{Gauge, Reporter};
use crate::task::Task;

/// The rest of a game's marks wait until the other games have had their turn.
const MOST_FROM_A_GAME: usize = 5;

pub(super) enum Progress {
    Looking,
    Reviewing {
        percent: u8,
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
    gauge: Gauge,
    searched: Option<usize>,
}

struct Search {
    library: Library,
    /// The player's games that are not yet looked at. `None` until they are listed.
    entries: Option<vec::IntoIter<Entry>>,
    /// `None` until the cache is read.
    reviews: Option<Reviews>,
    /// How many games have been reviewed.
    searched: usize,
    left_over: VecDeque<Vec<Card>>,
    asked: HashSet<Board>,
    /// What the player has yet to hear of.
    notices: Vec<String>,
    reporter: Reporter,
    local_date: fn(Timestamp) -> String,
}

impl Supply {
    pub(super) fn new(results: &Results, context: &Context) -> Self {
        let gauge = Gauge::default();
        let search = Search {
            library: context.library.clone(),
            entries: None,
            reviews: None,
            searched: 0,
            left_over: VecDeque::new(),
            asked: results.puzzles().iter().map(|it| *it.puzzle.board()).collect(),
            notices: Vec::new(),
            reporter: gauge.reporter(context.host.waker.as_ref()),
            local_date: context.host.local_date,
        };
        Self { search: Some(search), task: None, gauge, searched: None }
    }

    /// The next game's puzzles, if they are ready. Otherwise they are looked for.
    pub(super) fn more(&mut self, context: &mut Context) -> Option<Vec<Card>> {
        if let Some(mut search) = self.search.take() {
            self.task = Some(context.spawn(move || {
                let cards = search.next_cards().unwrap_or_default();
                (search, cards)
            }));
        }
        let (mut search, cards) = self.task.as_ref()?.take()?;
        context.warn_of(&std::mem::take(&mut search.notices));
        if cards.is_empty() {
            self.searched = Some(search.searched);
            return None;
        }
        self.search = Some(search);
        Some(cards)
    }

    pub(super) fn progress(&self) -> Progress {
        match (self.searched, self.gauge.percent()) {
            (Some(games), _) => Progress::Done { games },
            (None, None) => Progress::Looking,
            (None, Some(percent)) => Progress::Reviewing { percent },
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
        while self.reporter.is_wanted() {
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
        let entries = self.entries.get_or_insert_with(|| {
            let labels = Labels::read(&self.library);
            self.notices.extend(labels.notice().map(String::from));
            let mut entries = Games::of(&self.library).entries().unwrap_or_else(|error| {
                self.notices.push(format!("the library cannot be read: {error}"));
                Vec::new()
            });
            entries.retain(|it| it.is_own() || labels.of(it).claimed);
            entries.into_iter()
        });
        let wanted = entries.take_while(|_| self.reporter.is_wanted());
        let replays = wanted.filter_map(|entry| Some(entry.source().open().ok()?.replay));
        replays.filter(|replay| !replay.is_bot()).map(Timeline::new).find(Timeline::is_finished)
    }

    /// The numbers of a game's marked moves.
    fn worst_first(&mut self, game: &Timeline) -> Vec<usize> {
        let reviews = self.reviews.get_or_insert_with(|| Reviews::read(&self.library));
        let summary = reviews.review(game, |done| self.reporter.report(done));
        let marks = summary.map(|it| it.marks.clone()).unwrap_or_default();
        self.reporter.rest();
        self.notices.extend(reviews.take_notices().iter().map(ToString::to_string));
        marks
    }
}
