//! Labelling, deleting and restoring, done in the background in the order that they were asked for.

use std::collections::VecDeque;
use std::error::Error;

use parking_lot::Mutex;
use replay2048_library::{Change, Entry, Games, Labels, Listing};
use replay2048_record::Library;
use replay2048_record::text::counted;

use super::rows::Chosen;

pub(super) enum Edit {
    Label(Chosen, Vec<Change>),
    Bin(Chosen),
    /// Restores what the last [`Edit::Bin`] that is not yet undone took away.
    Undo,
    Restore(Chosen),
    DeleteForGood(Chosen),
}

/// What to tell the player, of success or of failure.
pub(super) type News = Result<String, String>;

type Done = Result<(), Box<dyn Error>>;

#[derive(Default)]
pub(super) struct Edits {
    waiting: Mutex<VecDeque<Edit>>,
    /// The games of each deletion that can be undone. Whoever is at work holds this lock.
    binned: Mutex<Vec<Vec<Entry>>>,
}

impl Edits {
    pub(super) fn push(&self, edit: Edit) {
        self.waiting.lock().push_back(edit);
    }

    /// Returns once every edit pushed so far is done, by this thread or by another.
    pub(super) fn finish(&self, library: &Library) -> Vec<News> {
        let mut binned = self.binned.lock();
        let next = || self.waiting.lock().pop_front();
        std::iter::from_fn(next).map(|edit| edit.apply(library, &mut binned)).collect()
    }
}

impl Edit {
    fn apply(self, library: &Library, binned: &mut Vec<Vec<Entry>>) -> News {
        let games = Games::of(library);
        let bin = games.bin();
        let restore = |entry: &Entry| Ok(bin.move_to(entry, &games).map(drop)?);
        match self {
            Self::Label(chosen, changes) => label(library, &chosen, &changes),
            Self::Bin(chosen) => {
                let mut moved = Vec::new();
                let news = each(chosen.games(), "deleted", |game| {
                    moved.push(games.move_to(game.entry(), &bin)?);
                    Ok(())
                });
                binned.extend(Some(moved).filter(|moved| !moved.is_empty()));
                news.map(|news| format!("{news} u undoes it, and z opens the bin."))
            }
            Self::Undo => {
                let last = binned.pop().ok_or("Nothing to undo. z opens the bin.")?;
                each(last.iter(), "restored", restore)
            }
            Self::Restore(chosen) => {
                binned.clear();
                each(chosen.games().map(Listing::entry), "restored", restore)
            }
            Self::DeleteForGood(chosen) => {
                binned.clear();
                each(chosen.games(), "deleted for good", |game| Ok(game.delete_for_good(library)?))
            }
        }
    }
}

/// A failure with one game does not stop the others.
fn each<T>(
    games: impl ExactSizeIterator<Item = T>,
    done: &str,
    work: impl FnMut(T) -> Done,
) -> News {
    let count = games.len();
    let failures: Vec<_> = games.map(work).filter_map(Result::err).collect();
    match failures.first() {
        None => Ok(format!("{} {done}.", counted(count, "game"))),
        Some(error) if count == 1 => Err(format!("Not {done}: {error}.")),
        Some(error) => Err(format!("{} of {count} not {done}: {error}.", failures.len())),
    }
}

fn label(library: &Library, chosen: &Chosen, changes: &[Change]) -> News {
    let done = match changes.first() {
        Some(Change::Claimed(true)) => "marked as yours",
        Some(Change::Claimed(false)) => "marked as someone else's",
        _ => "labelled",
    };
    let is_claim = matches!(changes.first(), Some(Change::Claimed(_)));
    let games: Vec<_> = chosen.games().filter(|it| !(is_claim && it.entry().is_own())).collect();
    let news = each(games.into_iter(), done, |game| {
        Ok(changes.iter().try_for_each(|change| Labels::store(library, game.entry(), change))?)
    });
    let synced = Labels::sync(library).map_err(|error| format!("Not {done}: {error}."));
    news.and_then(|news| synced.map(|()| news))
}
