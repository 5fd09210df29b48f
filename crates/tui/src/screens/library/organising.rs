//! What the Library does to the selected games: labels, comparing and the bin.

use replay2048_record::Entry;
use replay2048_record::text::counted;
use replay2048_study::{Change, Labels};

use super::LibraryScreen;
use crate::context::Context;
use crate::output_file::OutputFile;
use crate::screen::{Action, Route, Screen};

/// What is being typed.
#[derive(Clone, Copy)]
pub(super) enum Prompt {
    Search,
    Title,
    Tags,
}

impl LibraryScreen {
    /// The ticked games in view, or else the one under the pointer.
    pub(super) fn chosen(&self) -> Vec<Entry> {
        let entries = self.games.iter().map(|(entry, _)| entry);
        let ticked: Vec<_> =
            entries.clone().filter(|it| self.ticked.contains(it.path())).cloned().collect();
        if ticked.is_empty() {
            entries.skip(self.selected).take(1).cloned().collect()
        } else {
            ticked
        }
    }

    pub(super) fn answer(&mut self, prompt: Prompt, text: &str, context: &mut Context) {
        match prompt {
            Prompt::Search => match text.parse() {
                Ok(filter) => {
                    (self.filter, self.search) = (filter, text.trim().into());
                    self.rearrange();
                }
                Err(error) => context.complain(format!("{error}.")),
            },
            Prompt::Title => self.label(&[Change::Title(text.trim().into())], context),
            Prompt::Tags => {
                let change = |word: &str| match Change::tag(word.trim_start_matches('-')).ok()? {
                    Change::Tag(tag) if word.starts_with('-') => Some(Change::Untag(tag)),
                    change => Some(change),
                };
                self.label(
                    &text.split_whitespace().filter_map(change).collect::<Vec<_>>(),
                    context,
                );
            }
        }
    }

    pub(super) fn claim(&mut self, context: &mut Context) {
        match self.chosen().iter().find(|entry| !entry.is_own()) {
            Some(entry) => self.label(&[Change::Claimed(!self.labels.of(entry).claimed)], context),
            None => context.complain("Only an imported game needs claiming."),
        }
    }

    fn label(&mut self, changes: &[Change], context: &mut Context) {
        let mut file = None;
        for entry in self.chosen() {
            for change in changes {
                match Labels::store(&context.library, &entry, change) {
                    Ok(written) => file = Some(written),
                    Err(error) => return context.complain(format!("Not saved: {error}.")),
                }
            }
        }
        drop(context.spawn(move || file.map(|file| file.sync_data())));
        self.read_labels(context);
        self.rearrange();
    }

    pub(super) fn read_labels(&mut self, context: &mut Context) {
        match Labels::read(&context.library) {
            Ok(labels) => self.labels = labels,
            Err(error) => context.complain(format!("The labels cannot be read: {error}.")),
        }
        self.labels.damage().into_iter().for_each(|damage| context.complain(damage));
    }

    pub(super) fn compare(&self, context: &mut Context) -> Action {
        let Ok(pair) = <[Entry; 2]>::try_from(self.chosen()) else {
            context.complain("Tick two games with m to compare them.");
            return Action::Stay;
        };
        match pair.map(|entry| entry.source().open()) {
            [Ok(one), Ok(other)] => {
                return Action::Open(Route::Compare(Box::new([one.replay, other.replay])));
            }
            [Err(error), _] | [_, Err(error)] => context.complain(error.to_string()),
        }
        Action::Stay
    }

    pub(super) fn delete(&mut self, context: &mut Context) {
        let (library, bin) = (context.library.clone(), context.library.bin());
        self.last_binned.clear();
        for entry in self.chosen() {
            let deleted = if self.is_in_bin {
                bin.delete(&entry)
            } else {
                library.move_to(&entry, &bin).map(|binned| self.last_binned.push(binned))
            };
            match deleted {
                Ok(()) => {
                    OutputFile::forget(&library, entry.path());
                    self.games.retain(|(other, _)| *other != entry);
                }
                Err(error) => context.complain(format!("Not deleted: {error}.")),
            }
        }
        self.selected = self.selected.min(self.games.len().saturating_sub(1));
        self.ticked.clear();
        context.forget_bests();
    }

    /// Brings back the chosen games of the bin, or else those that were deleted last.
    pub(super) fn restore(&mut self, context: &mut Context) {
        let last = std::mem::take(&mut self.last_binned);
        let entries = if self.is_in_bin { self.chosen() } else { last };
        context.tell(format!("{} restored.", counted(entries.len(), "game")));
        for entry in entries {
            if let Err(error) = context.library.bin().move_to(&entry, &context.library) {
                context.complain(format!("Not restored: {error}."));
            }
        }
        context.forget_bests();
        self.show(context);
    }
}
