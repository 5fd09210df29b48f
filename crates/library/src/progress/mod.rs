//! Statistics of the player's games, by size and rule set, as figures, words and charts.

mod chart;
mod group;
mod played;
mod text;
pub mod words;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use replay2048_analysis::tables::Notice;
use replay2048_record::Timeline;

pub use self::chart::{Chart, EIGHTHS};
pub use self::group::{Figures, Group, Stage};
pub use self::played::Exclusion;
use self::played::Played;
pub use self::text::progress_as_text;
use crate::{Catalogue, Reviews};

/// The games that count towards the player's statistics, and their reviews.
#[derive(Clone, Debug)]
pub struct Progress {
    /// The oldest first.
    games: Vec<Played>,
    excluded: BTreeMap<Exclusion, usize>,
    reviews: Reviews,
    /// Places among `games` whose files have gone or changed since they were listed.
    unreviewable: HashSet<usize>,
}

impl Progress {
    /// Picks the games that count.
    pub fn new(catalogue: &Catalogue, reviews: Reviews) -> Self {
        let (games, excluded) = played::select(catalogue);
        Self { games, excluded, reviews, unreviewable: HashSet::new() }
    }

    /// The statistics of each size and rule set, with claimed games apart. The largest is first.
    pub fn groups(&self) -> Vec<Group> {
        let mut games: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for game in &self.games {
            games.entry((game.is_claimed, game.variant)).or_default().push(game);
        }
        let mut groups: Vec<_> = games.values().map(|it| Group::of(it, &self.reviews)).collect();
        groups.sort_by_key(|group| Reverse(group.overall.games));
        groups
    }

    /// How many games are left out, for every reason that there is.
    pub fn excluded(&self) -> &BTreeMap<Exclusion, usize> {
        &self.excluded
    }

    /// How many games wait for a review.
    pub fn unreviewed(&self) -> usize {
        self.waiting().count()
    }

    /// The newest first.
    fn waiting(&self) -> impl Iterator<Item = (usize, &Played)> {
        self.games.iter().enumerate().rev().filter(|(place, game)| {
            self.reviews.of_id(&game.id).is_none() && !self.unreviewable.contains(place)
        })
    }

    /// Reviews the newest game that waits for it, from the `favoured` group if that has one.
    /// `progress` is as for [`Reviews::review`]. It gives any trouble with the game's table.
    pub fn review_next(
        &mut self,
        favoured: Option<&Group>,
        progress: impl Fn(f32) -> ControlFlow<()> + Sync,
    ) -> Vec<Notice> {
        let first = favoured.and_then(|group| self.waiting().find(|(_, game)| group.holds(game)));
        let Some((place, played)) = first.or_else(|| self.waiting().next()) else {
            return Vec::new();
        };
        let game = played.entry.source().open().ok().map(|it| Timeline::new(it.replay));
        match game.filter(|it| it.is_finished() && it.replay().id().to_string() == played.id) {
            Some(game) => drop(self.reviews.review(&game, progress)),
            None => drop(self.unreviewable.insert(place)),
        }
        self.reviews.take_notices()
    }
}
