//! The results of drills and puzzles, read and synced off the drawing thread.

use std::io;

use replay2048_library::{Results, paths};

use super::Context;
use crate::background::task::Task;

/// The stored results. The file is read again after each change, so they include what other
/// processes have stored.
#[derive(Default)]
pub(crate) struct StoredResults {
    results: Option<Results>,
    reading: Option<Task<Results>>,
}

impl StoredResults {
    /// The results, or `None` until they have first been read.
    pub(crate) fn get(&self) -> Option<&Results> {
        self.results.as_ref()
    }

    pub(crate) fn read_again(&mut self, context: &Context) {
        let library = context.library.clone();
        self.reading = Some(context.spawn(move || Results::read(&library)));
    }

    /// Follows up a write of a try, an answer or a removal: syncs the file or reports the error,
    /// and reads it again.
    pub(crate) fn note_stored(&mut self, stored: io::Result<()>, context: &mut Context) {
        let library = context.library.clone();
        match stored {
            Ok(()) => drop(context.spawn(move || Results::sync(&library))),
            Err(error) => {
                let path = paths::results(&library);
                context.fail(format!("The result is not saved: {}: {error}", path.display()));
            }
        }
        self.read_again(context);
    }

    /// Collects a finished read, and returns whether there was one.
    pub(crate) fn tick(&mut self, context: &mut Context) -> bool {
        let Some(read) = self.reading.as_ref().and_then(Task::take) else { return false };
        if let Some(notice) = read.notice().filter(|_| self.results.is_none()) {
            context.warn(&[notice.into()]);
        }
        self.results = Some(read);
        true
    }
}
