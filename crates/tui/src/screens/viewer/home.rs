//! Where a replay came from, and where changes to it are kept.
//!
//! Bookmarks go to the library. A file outside it may be someone's entry in a contest, so it is
//! rewritten only on request.

use std::error::Error;
use std::path::{Path, PathBuf};

use replay2048_library::{Entry, Games};
use replay2048_record::limits::LimitError;
use replay2048_record::{Coding, Format, Library, Overwrite, Replay, Timeline, write_file};

use crate::context::Context;

#[derive(Default)]
pub(super) struct Home {
    /// The game in the library, or the copy that was imported to hold its bookmarks.
    entry: Option<Entry>,
    /// The `.r2048` file outside the library that was opened.
    file: Option<PathBuf>,
    /// Where bookmarks were removed during this viewing.
    removed: Vec<usize>,
}

impl Home {
    pub(super) fn of_entry(entry: Option<Entry>) -> Self {
        Self { entry, ..Self::default() }
    }

    pub(super) fn of_file(file: Option<PathBuf>, format: Format, library: &Library) -> Self {
        let entry = file.as_deref().and_then(|file| Games::of(library).find(file));
        let file =
            file.filter(|file| entry.is_none() && format == Format::Binary && file.is_file());
        Self { entry, file, removed: Vec::new() }
    }

    pub(super) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Adds the bookmarks that were made on earlier viewings, and kept in an imported copy.
    pub(super) fn recall_bookmarks(&self, replay: &mut Replay, library: &Library) {
        let copy = self
            .entry
            .is_none()
            .then(|| Games::of(library).imported(replay.id())?.source().open().ok());
        for mark in copy.flatten().iter().flat_map(|copy| copy.replay.bookmarks()) {
            // One past the limit on their number is not shown, but stays in the copy.
            let _ = replay.set_bookmark(mark.at, &mark.note);
        }
    }

    /// The library's entry, if analysis must wait until the player agrees to mark it assisted.
    pub(super) fn spoiled_by_analysis(&self, timeline: &Timeline) -> Option<&Entry> {
        self.entry.as_ref().filter(|entry| entry.is_spoiled_by_analysis(timeline))
    }

    /// Sets the bookmark at a move, or removes it if there is no note. False if it is refused.
    pub(super) fn set_bookmark(
        &mut self,
        timeline: &mut Timeline,
        at: usize,
        note: Option<&str>,
        context: &mut Context,
    ) -> bool {
        let change = |replay: &mut Replay| match note {
            Some(note) => replay.set_bookmark(at, note),
            None => {
                replay.remove_bookmark(at);
                Ok(())
            }
        };
        let stored = self.store(timeline.replay(), change, &context.library);
        let is_refused = match note {
            Some(note) => timeline.set_bookmark(at, note).is_err(),
            None => {
                timeline.remove_bookmark(at);
                self.removed.push(at);
                false
            }
        };
        let offer = self.file.as_ref().filter(|_| !is_refused);
        let offer = offer.map_or("", |_| " Press f to write them into the file.");
        match stored {
            Ok(()) => context.tell(format!("Bookmarks saved in the library.{offer}")),
            Err(error) => context.complain(format!("Bookmarks not saved: {error}.{offer}")),
        }
        !is_refused
    }

    /// Makes the change to the stored replay as it is now, in case another process changed it too.
    fn store(
        &mut self,
        shown: &Replay,
        change: impl FnOnce(&mut Replay) -> Result<(), LimitError>,
        library: &Library,
    ) -> Result<(), Box<dyn Error>> {
        let entry = match &self.entry {
            Some(entry) => entry,
            None => self.entry.insert(Games::of(library).import(shown)?),
        };
        Ok(Games::of(library).edit(entry, change)?)
    }

    /// Puts the bookmarks shown into the file, and keeps any that it has gained meanwhile.
    pub(super) fn write_bookmarks(&self, shown: &Replay, context: &mut Context) {
        let Some(path) = &self.file else { return };
        match self.rewrite(path, shown) {
            Ok(()) => context.tell(format!("Bookmarks saved in {}.", path.display())),
            Err(error) => context.complain(format!("Bookmarks not saved: {error}.")),
        }
    }

    fn rewrite(&self, path: &Path, shown: &Replay) -> Result<(), Box<dyn Error>> {
        let mut replay = replay2048_record::open(path)?.replay;
        if replay.log() != shown.log() {
            return Err("the file now holds another game".into());
        }
        let was_tight = path.metadata()?.len() < replay.to_binary(Coding::Plain).len() as u64;
        self.removed.iter().for_each(|&at| replay.remove_bookmark(at));
        for mark in shown.bookmarks() {
            replay.set_bookmark(mark.at, &mark.note)?;
        }
        let coding = if was_tight { Coding::Tight } else { Coding::Plain };
        Ok(write_file(path, &replay.to_binary(coding), Overwrite::Replace)?)
    }
}
