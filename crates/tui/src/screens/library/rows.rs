//! The games in view, with the pointer and the ticks. Whatever looks at each game's facts is done
//! in the background, by [`Arranged::new`].

use std::collections::HashMap;
use std::sync::Arc;

use replay2048_library::{Catalogue, Filter, Kind, Listing, Order};
use replay2048_media::trust::PLAYED_WITH_HELP;
use unicode_width::UnicodeWidthStr;

/// What sets a game apart from a whole, finished one that was played here.
pub(super) fn marks(game: &Listing) -> Vec<String> {
    use Kind::{Assisted, Bot, Claimed, Imported, Sealed, SetUp, Speedrun, Unfinished};
    let whose = if game.is(Claimed) { Claimed } else { Imported };
    let kinds = [Bot, Assisted, SetUp, Sealed, Speedrun, Unfinished, whose];
    let failure = game.is(Kind::Rejected).then(|| game.status().to_string());
    let kinds = kinds.into_iter().filter(|&kind| game.is(kind));
    failure.into_iter().chain(kinds.map(mark_for)).collect()
}

/// The word for a kind of game on screen, which is plainer than some of the search terms.
fn mark_for(kind: Kind) -> String {
    match kind {
        Kind::Assisted => PLAYED_WITH_HELP.into(),
        Kind::Claimed => "marked as mine".into(),
        Kind::Sealed => "contest".into(),
        _ => kind.to_string(),
    }
}

/// Which games to show, and how.
#[derive(Clone, Default)]
pub(super) struct Query {
    pub(super) filter: Filter,
    pub(super) order: Order,
    pub(super) is_reversed: bool,
}

/// The most room that any of the games needs.
#[derive(Clone, Copy, Default)]
pub(super) struct Extents {
    pub(super) player: usize,
    pub(super) marks: usize,
    pub(super) caption: usize,
    pub(super) board_rows: usize,
}

/// The answer to a [`Query`].
pub(super) struct Arranged {
    catalogue: Arc<Catalogue>,
    shown: Vec<usize>,
    extents: Extents,
    /// For each game of the earlier catalogue, its place in this one.
    moved: Vec<Option<usize>>,
}

impl Arranged {
    pub(super) fn new(catalogue: Arc<Catalogue>, earlier: &Catalogue, query: &Query) -> Self {
        let games = catalogue.games();
        let mut shown: Vec<_> =
            (0..games.len()).filter(|&place| query.filter.matches(&games[place])).collect();
        shown.sort_by_cached_key(|&place| query.order.key(&games[place]));
        if query.is_reversed {
            shown.reverse();
        }
        let most = |room: fn(&Listing) -> Option<usize>| {
            shown.iter().filter_map(|&place| room(&games[place])).max().unwrap_or(0)
        };
        let extents = Extents {
            player: most(|game| Some(game.facts()?.player.as_ref()?.width())),
            marks: most(|game| Some(marks(game).join(", ").width())),
            caption: most(|game| Some(game.label().caption().width())),
            board_rows: most(|game| Some(game.facts()?.board.size().rows())),
        };
        let places: HashMap<_, _> = games.iter().map(name).zip(0..).collect();
        let moved = earlier.games().iter().map(|game| places.get(&name(game)).copied()).collect();
        Self { catalogue, shown, extents, moved }
    }
}

/// It stays the same when a game's journal becomes a saved file.
fn name(game: &Listing) -> (bool, Option<&std::ffi::OsStr>) {
    (game.entry().is_own(), game.entry().path().file_stem())
}

/// Some games, which stay the same whatever happens to the list meanwhile.
pub(super) struct Chosen {
    catalogue: Arc<Catalogue>,
    places: Vec<usize>,
}

impl Chosen {
    pub(super) fn games(&self) -> impl ExactSizeIterator<Item = &Listing> {
        self.places.iter().map(|&place| &self.catalogue.games()[place])
    }
}

#[derive(Default)]
pub(super) struct Rows {
    pub(super) catalogue: Arc<Catalogue>,
    /// Places in the catalogue.
    shown: Vec<usize>,
    pub(super) extents: Extents,
    /// For each game of the catalogue. A tick counts only while its game is in view.
    ticks: Vec<bool>,
    /// How many count.
    pub(super) ticked: usize,
    /// The row under the pointer.
    pub(super) selected: usize,
}

impl Rows {
    /// Shows a new arrangement, in which the pointer and the ticks follow their games. It gives
    /// back the old catalogue, which is slow to free.
    pub(super) fn replace(&mut self, new: Arranged) -> Arc<Catalogue> {
        let Arranged { catalogue, shown, extents, moved } = new;
        let mut was_ticked = vec![false; catalogue.games().len()];
        for (_, place) in self.ticks.iter().zip(&moved).filter(|(is_ticked, _)| **is_ticked) {
            place.iter().for_each(|&place| was_ticked[place] = true);
        }
        self.ticks = was_ticked;
        self.ticked = shown.iter().filter(|&&place| self.ticks[place]).count();
        let pointed = self.shown.get(self.selected).and_then(|&place| moved[place]);
        let row = shown.iter().position(|&place| Some(place) == pointed);
        (self.shown, self.extents) = (shown, extents);
        self.select(row.unwrap_or(self.selected));
        std::mem::replace(&mut self.catalogue, catalogue)
    }

    pub(super) fn len(&self) -> usize {
        self.shown.len()
    }

    /// The game in a row, and whether it is ticked.
    pub(super) fn get(&self, row: usize) -> Option<(&Listing, bool)> {
        self.shown.get(row).map(|&place| (&self.catalogue.games()[place], self.ticks[place]))
    }

    pub(super) fn pointed(&self) -> Option<&Listing> {
        self.get(self.selected).map(|(game, _)| game)
    }

    pub(super) fn select(&mut self, row: usize) {
        self.selected = row.min(self.len().saturating_sub(1));
    }

    pub(super) fn toggle_tick(&mut self) {
        if let Some(&place) = self.shown.get(self.selected) {
            self.ticks[place] ^= true;
            self.ticked = if self.ticks[place] { self.ticked + 1 } else { self.ticked - 1 };
        }
    }

    pub(super) fn tick_all(&mut self, is_ticked: bool) {
        self.ticks.fill(false);
        self.shown.iter().for_each(|&place| self.ticks[place] = is_ticked);
        self.ticked = if is_ticked { self.len() } else { 0 };
    }

    /// The game under the pointer alone.
    pub(super) fn only_pointed(&self) -> Chosen {
        let places = self.shown.get(self.selected).copied().into_iter().collect();
        Chosen { catalogue: self.catalogue.clone(), places }
    }

    /// The ticked games, or else the one under the pointer.
    pub(super) fn chosen(&self) -> Chosen {
        if self.ticked == 0 {
            return self.only_pointed();
        }
        let places = self.shown.iter().copied().filter(|&place| self.ticks[place]).collect();
        Chosen { catalogue: self.catalogue.clone(), places }
    }

    /// Takes games out of view at once, so that the next key does not fall on them.
    pub(super) fn remove(&mut self, chosen: &Chosen) {
        self.tick_all(false);
        // After a new reading, the places are of other games.
        if Arc::ptr_eq(&self.catalogue, &chosen.catalogue) {
            let mut is_gone = vec![false; self.ticks.len()];
            chosen.places.iter().for_each(|&place| is_gone[place] = true);
            let above = self.shown[..self.selected].iter().filter(|&&it| !is_gone[it]).count();
            self.shown.retain(|&place| !is_gone[place]);
            self.select(above);
        }
    }
}
