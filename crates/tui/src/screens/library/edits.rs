//! Labelling, deleting and restoring games, in the background and in the order of the requests.

use std::collections::VecDeque;
use std::error::Error;

use parking_lot::Mutex;
use replay2048_library::{Change, Entry, Games, Labels, Listing};
use replay2048_record::Library;
use replay2048_record::text::counted;

use super::rows::ChosenGames;

pub(super) enum Edit {
    Label(ChosenGames, Vec<Change>),
    Bin(ChosenGames),
    /// Restores the games of the latest [`Edit::Bin`] that has not been undone yet.
    Undo,
    Restore(ChosenGames),
    DeleteForGood(ChosenGames),
}

/// The sentence that tells the player of an edit's success or failure.
pub(super) type EditOutcome = Result<String, String>;

type WorkResult = Result<(), Box<dyn Error>>;

#[derive(Default)]
pub(super) struct Edits {
    waiting: Mutex<VecDeque<Edit>>,
    /// The games of each deletion that can be undone. The thread that is applying edits holds this
    /// lock.
    binned: Mutex<Vec<Vec<Entry>>>,
}

impl Edits {
    pub(super) fn push(&self, edit: Edit) {
        self.waiting.lock().push_back(edit);
    }

    /// Returns once every edit pushed so far is done, by this thread or by another.
    pub(super) fn finish(&self, library: &Library) -> Vec<EditOutcome> {
        let mut binned = self.binned.lock();
        let next = || self.waiting.lock().pop_front();
        std::iter::from_fn(next).map(|edit| edit.apply(library, &mut binned)).collect()
    }
}

impl Edit {
    fn apply(self, library: &Library, binned: &mut Vec<Vec<Entry>>) -> EditOutcome {
        let games = Games::of(library);
        let bin = games.bin();
        let restore = |entry: &Entry| Ok(bin.move_to(entry, &games).map(drop)?);
        match self {
            Self::Label(chosen, changes) => label(library, &chosen, &changes),
            Self::Bin(chosen) => {
                let mut moved = Vec::new();
                let outcome = for_each_game(chosen.games(), "deleted", |game| {
                    moved.push(games.move_to(game.entry(), &bin)?);
                    Ok(())
                });
                if !moved.is_empty() {
                    binned.push(moved);
                }
                outcome.map(|outcome| format!("{outcome} u undoes it, and z opens the bin."))
            }
            Self::Undo => {
                let last = binned.pop().ok_or("Nothing to undo. z opens the bin.")?;
                for_each_game(last.iter(), "restored", restore)
            }
            Self::Restore(chosen) => {
                binned.clear();
                for_each_game(chosen.games().map(Listing::entry), "restored", restore)
            }
            Self::DeleteForGood(chosen) => {
                binned.clear();
                for_each_game(chosen.games(), "deleted for good", |game| {
                    Ok(game.delete_for_good(library)?)
                })
            }
        }
    }
}

/// Does `work` on each game, and words the outcome with the verb `done`. A failure with one game
/// does not stop the others.
fn for_each_game<T>(
    games: impl ExactSizeIterator<Item = T>,
    done: &str,
    work: impl FnMut(T) -> WorkResult,
) -> EditOutcome {
    let count = games.len();
    let failures: Vec<_> = games.map(work).filter_map(Result::err).collect();
    match failures.first() {
        None => Ok(format!("{} {done}.", counted(count, "game"))),
        Some(error) if count == 1 => Err(format!("Not {done}: {error}.")),
        Some(error) => Err(format!("{} of {count} not {done}: {error}.", failures.len())),
    }
}

fn label(library: &Library, chosen: &ChosenGames, changes: &[Change]) -> EditOutcome {
    let done = match changes.first() {
        Some(Change::Claimed(true)) => "marked as yours",
        Some(Change::Claimed(false)) => "marked as someone else's",
        _ => "labelled",
    };
    let is_claim = matches!(changes.first(), Some(Change::Claimed(_)));
    let games: Vec<_> =
        chosen.games().filter(|game| !(is_claim && game.entry().is_own())).collect();
    let outcome = for_each_game(games.into_iter(), done, |game| {
        Ok(changes.iter().try_for_each(|change| Labels::store(library, game.entry(), change))?)
    });
    let synced = Labels::sync(library).map_err(|error| format!("Not {done}: {error}."));
    outcome.and_then(|outcome| synced.map(|()| outcome))
}
