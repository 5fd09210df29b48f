//! Changing bookmarks, and telling the player where they were saved.

use super::Viewer;
use crate::context::Context;

impl Viewer {
    /// Sets the bookmark at this move, or removes it if there is no note. It returns `false` if the
    /// note is refused.
    pub(super) fn set_bookmark(&mut self, note: Option<&str>, context: &mut Context) -> bool {
        let at = self.at();
        let stored = self.store.set(self.timeline.replay(), at, note);
        let is_refused = match note {
            Some(note) => self.timeline.set_bookmark(at, note).is_err(),
            None => {
                self.timeline.remove_bookmark(at);
                false
            }
        };
        let can_write_file = self.store.file().is_some() && !is_refused;
        let offer = if can_write_file { " Press f to write them into the file." } else { "" };
        match stored {
            Ok(()) => context.show_message(format!("Bookmarks saved in the library.{offer}")),
            Err(error) => context.show_error(format!("Bookmarks not saved: {error}.{offer}")),
        }
        !is_refused
    }

    pub(super) fn write_bookmarks(&self, context: &mut Context) {
        let Some(path) = self.store.file() else { return };
        match self.store.write_to_file(self.timeline.replay()) {
            Ok(()) => context.show_message(format!("Bookmarks saved in {}.", path.display())),
            Err(error) => context.show_error(format!("Bookmarks not saved: {error}.")),
        }
    }
}
