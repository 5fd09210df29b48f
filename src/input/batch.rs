//! Opens many replays, a few at a time. A replay that fails is reported, and the rest go on.

use std::cell::Cell;
use std::fmt::Display;
use std::iter;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use replay2048_record::text::{counted, grouped};
use replay2048_record::{Demands, Opened, ReadError, Rejection, Replay, Source, open_entries};

use crate::failure::{Exit, Failure, Outcome};
use crate::{input, output};

pub(crate) struct Batch {
    sources: Vec<Source>,
    progress: ProgressBar,
    exit: Cell<Exit>,
    failures: Cell<usize>,
}

/// A replay of a [`Batch`].
pub(crate) struct BatchItem {
    pub(crate) name: PathBuf,
    pub(crate) replay: Replay,
    pub(crate) rejection: Option<Rejection>,
    notices: Vec<String>,
}

impl BatchItem {
    pub(crate) fn new(name: PathBuf, replay: Replay) -> Self {
        let rejection = match replay.verify(&Demands::default()) {
            Ok(_) => None,
            // A broken seal is found first, and would hide an illegal move.
            Err(rejection) => Some(replay.log().play_out().fault.map_or(rejection, Into::into)),
        };
        Self { name, replay, rejection, notices: Vec::new() }
    }

    fn of_opened(source: &Source, opened: Result<Opened, ReadError>) -> Outcome<Self> {
        let opened = opened.map_err(|error| Failure::bad_replay(source.name(), error))?;
        Ok(Self { notices: opened.notices, ..Self::new(source.name().to_owned(), opened.replay) })
    }
}

impl Batch {
    pub(crate) fn of_arguments(arguments: &[PathBuf]) -> Self {
        let (sources, exit) = input::sources(arguments);
        input::note_exports(arguments);
        Self { exit: exit.into(), ..Self::of_entries(sources) }
    }

    pub(crate) fn of_entries(sources: Vec<Source>) -> Self {
        let progress = output::progress(sources.len(), "replays");
        Self { sources, progress, exit: Exit::Success.into(), failures: 0.into() }
    }

    /// The names of the batch's files. A bundle counts as one file.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(Source::name)
    }

    /// Every replay that can be read, in order.
    pub(crate) fn items(&self) -> impl Iterator<Item = BatchItem> {
        let (mut entries, mut seen) = (open_entries(&self.sources, BatchItem::of_opened), 0);
        let counted = iter::from_fn(move || {
            let entry = entries.next()?;
            seen += 1;
            // The total grows as bundles are split.
            self.progress.set_length((seen + entries.size_hint().0) as u64);
            Some(entry)
        });
        counted.filter_map(|entry| {
            let item = self.ok_or_report(entry)?;
            item.notices.iter().for_each(|notice| self.note(&item.name, notice));
            Some(item)
        })
    }

    /// The replays whose moves are all legal. Any other problem with a replay only gets a note.
    pub(crate) fn legal_items(&self) -> impl Iterator<Item = BatchItem> {
        self.items().filter_map(|item| match item.rejection.clone() {
            Some(illegal @ Rejection::IllegalMove(_)) => {
                self.ok_or_report(Err(Failure::bad_replay(&item.name, illegal)))
            }
            rejection => {
                if let Some(rejection) = rejection {
                    self.note(&item.name, rejection);
                }
                Some(item)
            }
        })
    }

    /// Returns the value, or else reports the failure and counts its replay as left out.
    pub(crate) fn ok_or_report<T>(&self, outcome: Outcome<T>) -> Option<T> {
        let report = |failure: Failure| {
            self.exit.set(self.exit.get().max(self.suspend_progress(|| output::report(failure))));
            self.failures.set(self.failures.get() + 1);
            self.progress.inc(1);
        };
        outcome.map_err(report).ok()
    }

    /// Counts a replay as done.
    pub(crate) fn advance(&self) {
        self.progress.inc(1);
    }

    pub(crate) fn note(&self, file: &Path, text: impl Display) {
        self.suspend_progress(|| output::note(file, text));
    }

    /// Hides the progress bar while `print` runs.
    pub(crate) fn suspend_progress<T>(&self, print: impl FnOnce() -> T) -> T {
        self.progress.suspend(print)
    }

    /// Says how many replays failed, since their errors may have scrolled away, and returns the
    /// worst exit code.
    pub(crate) fn finish(&self) -> Exit {
        self.progress.finish_and_clear();
        let (failures, total) = (self.failures.get(), self.progress.position() as usize);
        if failures > 0 && total > 1 {
            let (failures, total) = (grouped(failures as u64), counted(total, "replay"));
            output::message(format_args!("note: left out {failures} of {total}"));
        }
        self.exit.get()
    }
}
