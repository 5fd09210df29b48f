//! Many replays, opened a few at a time. One that fails is named, and does not hold up the rest.

use std::cell::Cell;
use std::fmt::Display;
use std::iter;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use replay2048_record::text::{counted, grouped};
use replay2048_record::{Demands, Format, Rejection, Replay, Source};

use crate::failure::{Exit, Failure, Outcome};
use crate::parallel::map_in_order;
use crate::{input, output};

/// A replay can take megabytes, so few are held.
const OPENED_PER_THREAD: usize = 8;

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

    /// With the format that it is in.
    fn open(source: &Source) -> Outcome<(Self, Format)> {
        let opened = source.open().map_err(|error| Failure::bad_replay(source.name(), error))?;
        let item = Self::new(source.name().to_owned(), opened.replay);
        Ok((Self { notices: opened.notices, ..item }, opened.format))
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
        let opened = map_in_order(self.sources.iter(), OPENED_PER_THREAD, |source| {
            // A bundle fails to open, or opens as one of its share codes.
            Item::open(source).ok().filter(|(_, format)| *format != Format::ShareCode).ok_or(source)
        });
        let entries = opened.flat_map(|opened| -> Box<dyn Iterator<Item = _>> {
            match opened {
                Ok(opened) => Box::new(iter::once(Ok(opened))),
                Err(source) => {
                    let entries = source.entries();
                    self.progress.inc_length(entries.len() as u64 - 1);
                    Box::new(map_in_order(entries.into_iter(), OPENED_PER_THREAD, |entry| {
                        Item::open(&entry)
                    }))
                }
            }
        });
        entries.filter_map(|opened| {
            let (item, _) = self.keep(opened)?;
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
            self.exit.set(self.exit.get().max(self.aside(|| failure.report())));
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
