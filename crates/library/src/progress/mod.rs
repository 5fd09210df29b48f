//! Statistics of the player's games, by size and rule set, as figures, words and charts.

mod chart;
mod counted_game;
mod group;
mod text;
pub mod words;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use replay2048_analysis::tables::Notice;
use replay2048_record::Timeline;

pub use self::chart::{Chart, EIGHTHS};
use self::counted_game::CountedGame;
pub use self::counted_game::Exclusion;
pub use self::group::{Figures, Group, Stage};
pub use self::text::progress_as_text;
use crate::{Catalogue, Reviews};

/// The games that count towards the player's statistics, and their reviews.
#[derive(Clone, Debug)]
pub struct Progress {
    /// The games that count, the oldest first.
    games: Vec<CountedGame>,
    excluded: BTreeMap<Exclusion, usize>,
    reviews: Reviews,
    /// The indices in `games` of those whose files have gone or changed since they were listed.
    unreviewable: HashSet<usize>,
}

impl Progress {
    /// Picks the games that count.
    pub fn new(catalogue: &Catalogue, reviews: Reviews) -> Self {
        let (games, excluded) = counted_game::select(catalogue);
        Self { games, excluded, reviews, unreviewable: HashSet::new() }
    }

    /// The statistics of each size and rule set. Claimed games form groups of their own. The group
    /// with the most games comes first.
    pub fn groups(&self) -> Vec<Group> {
        let mut games: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for game in &self.games {
            games.entry((game.is_claimed, game.variant)).or_default().push(game);
        }
        let mut groups: Vec<_> =
            games.values().map(|games| Group::of(games, &self.reviews)).collect();
        groups.sort_by_key(|group| Reverse(group.overall.games));
        groups
    }

    /// How many games are left out for each reason. Every reason is there, even if its count is 0.
    pub fn excluded(&self) -> &BTreeMap<Exclusion, usize> {
        &self.excluded
    }

    /// How many games still need a review.
    pub fn unreviewed(&self) -> usize {
        self.awaiting_review().count()
    }

    /// The games that still need a review, with their indices, the newest first.
    fn awaiting_review(&self) -> impl Iterator<Item = (usize, &CountedGame)> {
        self.games.iter().enumerate().rev().filter(|(index, game)| {
            self.reviews.of_id(&game.id).is_none() && !self.unreviewable.contains(index)
        })
    }

    /// Reviews the newest game that needs a review, taken from the `preferred` group if that has
    /// one. `progress` is as for [`Reviews::review`]. Returns notices of any problem with the table
    /// for the game's size.
    pub fn review_next(
        &mut self,
        preferred: Option<&Group>,
        progress: impl Fn(f32) -> ControlFlow<()> + Sync,
    ) -> Vec<Notice> {
        let first = preferred
            .and_then(|group| self.awaiting_review().find(|(_, game)| group.contains(game)));
        let Some((index, counted)) = first.or_else(|| self.awaiting_review().next()) else {
            return Vec::new();
        };
        let game = counted.entry.source().open().ok().map(|opened| Timeline::new(opened.replay));
        match game.filter(|game| game.is_finished() && game.replay().id().to_string() == counted.id)
        {
            Some(game) => drop(self.reviews.review(&game, progress)),
            None => drop(self.unreviewable.insert(index)),
        }
        self.reviews.take_notices()
    }
}
