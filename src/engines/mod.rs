//! The engine for each game that a command analyses.

pub(crate) mod perfect_play;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use replay2048_analysis::{Engine, EngineLoader};
use replay2048_library::Games;
use replay2048_record::{Library, Replay, Timeline};

use crate::failure::{Failure, Outcome};
use crate::output::{self, confirm};

/// Gives an engine to each game that may be analysed.
///
/// When dropped, it reports any table that has gone bad.
pub(crate) struct Engines {
    loader: EngineLoader,
    library: Option<Library>,
    stop: Arc<AtomicBool>,
    marks_unasked: bool,
}

impl Engines {
    pub(crate) fn new(engine: Engine) -> Self {
        Self {
            loader: perfect_play::loader(engine),
            library: Library::locate().ok(),
            stop: Arc::default(),
            marks_unasked: false,
        }
    }

    /// Gives up building a table once `stop` is set.
    pub(crate) fn until(mut self, stop: Arc<AtomicBool>) -> Self {
        self.stop = stop;
        self
    }

    /// Takes `--yes`: whether unfinished games are marked assisted without a question.
    pub(crate) fn assume_yes(mut self, marks_unasked: bool) -> Self {
        self.marks_unasked = marks_unasked;
        self
    }

    /// An unfinished game of one's own gets an engine only once the user has agreed to mark it
    /// assisted, and it is marked.
    pub(crate) fn for_game(&self, file: &Path, replay: &Replay) -> Outcome<Engine> {
        self.mark_if_in_progress(file, replay)?;
        perfect_play::load_table(&self.loader, replay.log().variant().size(), &self.stop)
    }

    fn mark_if_in_progress(&self, file: &Path, replay: &Replay) -> Outcome<()> {
        let Some(library) = &self.library else { return Ok(()) };
        if let Some(entry) = Games::of(library).find(file)
            && entry.is_spoiled_by_analysis(&Timeline::new(replay.clone()))
        {
            if !self.marks_unasked {
                self.ask_to_mark(file)?;
            }
            Games::of(library)
                .mark_assisted(&entry)
                .map_err(|error| Failure::trouble_with(file, error))?;
            output::note(file, "the game is not over, so it is now marked assisted");
        }
        Ok(())
    }

    fn ask_to_mark(&self, file: &Path) -> Outcome<()> {
        let is_stopped = || self.stop.load(Ordering::Relaxed);
        let question =
            format!("{} is not over. Analyse it, and mark it assisted for good?", file.display());
        let refusal = match if is_stopped() { Some(false) } else { confirm::ask(question) } {
            Some(true) if !is_stopped() => return Ok(()),
            Some(_) => "not analysed, and not marked",
            None => {
                "this game of yours is not over, so it is not analysed; \
                 --yes analyses it, and marks it assisted for good"
            }
        };
        Err(Failure::trouble_with(file, refusal))
    }
}

impl Drop for Engines {
    fn drop(&mut self) {
        perfect_play::report_damage(&self.loader);
    }
}
