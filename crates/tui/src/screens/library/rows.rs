//! The games in view, with the selection and the ticks. Work that looks at every game's facts is
//! done in the background, by [`Arranged::new`].

use std::collections::HashMap;
use std::sync::Arc;

use replay2048_library::{Catalogue, Filter, Kind, Listing, Order};
use replay2048_media::trust::PLAYED_WITH_HELP;
use unicode_width::UnicodeWidthStr;

/// The words for what sets a game apart from a whole, finished one that was played here.
pub(super) fn marks(game: &Listing) -> Vec<String> {
    use Kind::{Assisted, Bot, Claimed, Imported, Sealed, SetUp, Speedrun, Unfinished};
    let ownership = if game.is(Claimed) { Claimed } else { Imported };
    let kinds = [Bot, Assisted, SetUp, Sealed, Speedrun, Unfinished, ownership];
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

/// The largest size that any game in view needs for each part of the screen.
#[derive(Clone, Copy, Default)]
pub(super) struct Extents {
    pub(super) player: usize,
    pub(super) marks: usize,
    pub(super) caption: usize,
    pub(super) board_rows: usize,
}

/// The games that match a [`Query`], in its order.
pub(super) struct Arranged {
    catalogue: Arc<Catalogue>,
    shown: Vec<usize>,
    extents: Extents,
    /// For each game of the earlier catalogue, its index in this one.
    moved: Vec<Option<usize>>,
}

impl Arranged {
    pub(super) fn new(catalogue: Arc<Catalogue>, earlier: &Catalogue, query: &Query) -> Self {
        let games = catalogue.games();
        let mut shown: Vec<_> =
            (0..games.len()).filter(|&index| query.filter.matches(&games[index])).collect();
        shown.sort_by_cached_key(|&index| query.order.key(&games[index]));
        if query.is_reversed {
            shown.reverse();
        }
        let max_of = |room: fn(&Listing) -> Option<usize>| {
            shown.iter().filter_map(|&index| room(&games[index])).max().unwrap_or(0)
        };
        let extents = Extents {
            player: max_of(|game| Some(game.facts()?.player.as_ref()?.width())),
            marks: max_of(|game| Some(marks(game).join(", ").width())),
            caption: max_of(|game| Some(game.label().caption().width())),
            board_rows: max_of(|game| Some(game.facts()?.board.size().rows())),
        };
        let indices: HashMap<_, _> = games.iter().map(stable_key).zip(0..).collect();
        let moved =
            earlier.games().iter().map(|game| indices.get(&stable_key(game)).copied()).collect();
        Self { catalogue, shown, extents, moved }
    }
}

/// A key that identifies a game between readings. It stays the same when the game's journal becomes
/// a saved file.
fn stable_key(game: &Listing) -> (bool, Option<&std::ffi::OsStr>) {
    (game.entry().is_own(), game.entry().path().file_stem())
}

/// The games that an edit applies to. They stay the same whatever happens to the list meanwhile.
pub(super) struct ChosenGames {
    catalogue: Arc<Catalogue>,
    indices: Vec<usize>,
}

impl ChosenGames {
    pub(super) fn games(&self) -> impl ExactSizeIterator<Item = &Listing> {
        self.indices.iter().map(|&index| &self.catalogue.games()[index])
    }
}

#[derive(Default)]
pub(super) struct Rows {
    pub(super) catalogue: Arc<Catalogue>,
    /// The index in the catalogue of each row's game.
    shown: Vec<usize>,
    pub(super) extents: Extents,
    /// Whether each game of the catalogue is ticked. A tick counts only while its game is in view.
    ticks: Vec<bool>,
    /// How many of the games in view are ticked.
    pub(super) ticked: usize,
    /// The selected row.
    pub(super) selected: usize,
}

impl Rows {
    /// Shows a new arrangement, in which the selection and the ticks follow their games. It returns
    /// the old catalogue, which is slow to free.
    pub(super) fn replace(&mut self, new: Arranged) -> Arc<Catalogue> {
        let Arranged { catalogue, shown, extents, moved } = new;
        let mut was_ticked = vec![false; catalogue.games().len()];
        for (_, index) in self.ticks.iter().zip(&moved).filter(|(is_ticked, _)| **is_ticked) {
            if let Some(index) = *index {
                was_ticked[index] = true;
            }
        }
        self.ticks = was_ticked;
        self.ticked = shown.iter().filter(|&&index| self.ticks[index]).count();
        let selected_index = self.shown.get(self.selected).and_then(|&index| moved[index]);
        let row = shown.iter().position(|&index| Some(index) == selected_index);
        (self.shown, self.extents) = (shown, extents);
        self.select(row.unwrap_or(self.selected));
        std::mem::replace(&mut self.catalogue, catalogue)
    }

    pub(super) fn len(&self) -> usize {
        self.shown.len()
    }

    /// The game in a row, and whether it is ticked.
    pub(super) fn get(&self, row: usize) -> Option<(&Listing, bool)> {
        self.shown.get(row).map(|&index| (&self.catalogue.games()[index], self.ticks[index]))
    }

    pub(super) fn selected_game(&self) -> Option<&Listing> {
        self.get(self.selected).map(|(game, _)| game)
    }

    pub(super) fn select(&mut self, row: usize) {
        self.selected = row.min(self.len().saturating_sub(1));
    }

    pub(super) fn toggle_tick(&mut self) {
        if let Some(&index) = self.shown.get(self.selected) {
            self.ticks[index] ^= true;
            self.ticked = if self.ticks[index] { self.ticked + 1 } else { self.ticked - 1 };
        }
    }

    pub(super) fn tick_all(&mut self, is_ticked: bool) {
        self.ticks.fill(false);
        self.shown.iter().for_each(|&index| self.ticks[index] = is_ticked);
        self.ticked = if is_ticked { self.len() } else { 0 };
    }

    /// The selected game alone, whatever is ticked.
    pub(super) fn only_selected(&self) -> ChosenGames {
        let indices = self.shown.get(self.selected).copied().into_iter().collect();
        ChosenGames { catalogue: self.catalogue.clone(), indices }
    }

    /// The ticked games, or else the selected one.
    pub(super) fn chosen(&self) -> ChosenGames {
        if self.ticked == 0 {
            return self.only_selected();
        }
        let indices = self.shown.iter().copied().filter(|&index| self.ticks[index]).collect();
        ChosenGames { catalogue: self.catalogue.clone(), indices }
    }

    /// Takes games out of view at once, so that the next key does not act on them.
    pub(super) fn remove(&mut self, chosen: &ChosenGames) {
        self.tick_all(false);
        // If the library has been read again since, the indices refer to other games.
        if Arc::ptr_eq(&self.catalogue, &chosen.catalogue) {
            let mut is_gone = vec![false; self.ticks.len()];
            chosen.indices.iter().for_each(|&index| is_gone[index] = true);
            let above =
                self.shown[..self.selected].iter().filter(|&&index| !is_gone[index]).count();
            self.shown.retain(|&index| !is_gone[index]);
            self.select(above);
        }
    }
}
