//! Many replays, opened a few at a time. One that fails is named, and does not hold up the rest.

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
pub(crate) struct Item {
    pub(crate) name: PathBuf,
    pub(crate) replay: Replay,
    pub(crate) rejection: Option<Rejection>,
    notices: Vec<String>,
}

impl Item {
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
        Self { sources, progress, exit: Exit::Done.into(), failures: 0.into() }
    }

    /// The names of its files, with bundles not yet split.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(Source::name)
    }

    /// Every replay that can be read, in order.
    pub(crate) fn items(&self) -> impl Iterator<Item = Item> {
        let (mut entries, mut seen) = (open_entries(&self.sources, Item::of_opened), 0);
        let counted = iter::from_fn(move || {
            let entry = entries.next()?;
            seen += 1;
            // The total grows as bundles are split.
            self.progress.set_length((seen + entries.size_hint().0) as u64);
            Some(entry)
        });
        counted.filter_map(|entry| {
            let item = self.keep(entry)?;
            item.notices.iter().for_each(|notice| self.note(&item.name, notice));
            Some(item)
        })
    }

    /// The replays whose moves are all legal. Any other fault in one is only noted.
    pub(crate) fn legal_items(&self) -> impl Iterator<Item = Item> {
        self.items().filter_map(|item| match item.rejection.clone() {
            Some(illegal @ Rejection::IllegalMove(_)) => {
                self.keep(Err(Failure::bad_replay(&item.name, illegal)))
            }
            rejection => {
                rejection.inspect(|rejection| self.note(&item.name, rejection));
                Some(item)
            }
        })
    }

    /// Reports a failure, which ends the work on its replay.
    pub(crate) fn keep<T>(&self, outcome: Outcome<T>) -> Option<T> {
        let report = |failure: Failure| {
            self.exit.set(self.exit.get().max(self.aside(|| output::report(failure))));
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
        self.aside(|| output::note(file, text));
    }

    /// Takes the progress bar out of the way of something that prints.
    pub(crate) fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.progress.suspend(print)
    }

    /// Says how many replays failed, since their errors may have scrolled away, and gives the exit
    /// code of the worst.
    pub(crate) fn finish(&self) -> Exit {
        self.progress.finish_and_clear();
        let (failures, total) = (self.failures.get(), self.progress.position() as usize);
        if failures > 0 && total > 1 {
            let (failures, total) = (grouped(failures as u64), counted(total, "replay"));
            output::remark(format_args!("note: left out {failures} of {total}"));
        }
        self.exit.get()
    }
}
