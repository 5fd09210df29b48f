//! Where a replay came from, which is where changes to it are kept.

use std::error::Error;
use std::path::PathBuf;

use replay2048_record::limits::LimitError;
use replay2048_record::{Coding, Entry, Form, Library, Overwrite, Replay, Timeline, write_file};

use crate::context::Context;

pub(crate) enum Home {
    Library(Entry),
    BinaryFile(PathBuf),
    /// Another form, a pipe or a share code. It is never rewritten; a copy is imported.
    Elsewhere,
}

impl From<Option<Entry>> for Home {
    fn from(entry: Option<Entry>) -> Self {
        entry.map_or(Self::Elsewhere, Self::Library)
    }
}

impl Home {
    pub(super) fn of(file: Option<PathBuf>, form: Form, library: &Library) -> Self {
        match (file.as_deref().and_then(|file| library.find(file)), file) {
            (None, Some(file)) if form == Form::Binary && file.is_file() => Self::BinaryFile(file),
            (entry, _) => entry.into(),
        }
    }

    /// Adds the bookmarks that were made on earlier viewings, and kept in an imported copy.
    pub(super) fn recall_bookmarks(&self, replay: &mut Replay, library: &Library) {
        let copy = matches!(self, Self::Elsewhere)
            .then(|| library.imported(replay.id())?.source().open().ok());
        for mark in copy.flatten().iter().flat_map(|copy| copy.replay.bookmarks()) {
            // Only the limit on their number can refuse one, and it stays in the copy.
            let _ = replay.set_bookmark(mark.at, &mark.note);
        }
    }

    /// The library's entry, if analysis must wait until the player agrees to mark it assisted.
    pub(super) fn spoiled_by_analysis(&self, timeline: &Timeline) -> Option<&Entry> {
        match self {
            Self::Library(entry) if entry.is_spoiled_by_analysis(timeline) => Some(entry),
            _ => None,
        }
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
                false
            }
        };
        match stored {
            Ok(place) => context.tell(format!("Bookmarks saved in {place}.")),
            Err(error) => context.complain(format!("Bookmarks not saved: {error}.")),
        }
        !is_refused
    }

    /// Makes the change to the stored replay as it is now, in case another process changed it too.
    fn store(
        &mut self,
        shown: &Replay,
        change: impl FnOnce(&mut Replay) -> Result<(), LimitError>,
        library: &Library,
    ) -> Result<String, Box<dyn Error>> {
        match self {
            Self::Library(entry) => {
                library.edit(entry, change)?;
                Ok("the library".into())
            }
            Self::BinaryFile(path) => {
                let mut replay = replay2048_record::open(&path)?.replay;
                if replay.log() != shown.log() {
                    return Err("the file now holds another game".into());
                }
                let was_tight =
                    path.metadata()?.len() < replay.to_binary(Coding::Plain).len() as u64;
                change(&mut replay)?;
                write_file(
                    &path,
                    &replay.to_binary(if was_tight { Coding::Tight } else { Coding::Plain }),
                    Overwrite::Replace,
                )?;
                Ok(path.display().to_string())
            }
            Self::Elsewhere => {
                *self = Self::Library(library.import(shown)?);
                self.store(shown, change, library)
            }
        }
    }
}
