//! Provides the engine for each game that a command analyses.

pub(crate) mod perfect_play;
mod reviewer;
mod standings;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use replay2048_analysis::{Engine, EngineLoader};
use replay2048_library::Games;
use replay2048_record::{Library, Replay, Timeline};

pub(crate) use self::reviewer::Reviewer;
pub(crate) use self::standings::LibraryAnalyst;
use crate::failure::{Failure, Outcome};
use crate::output::{self, confirm};

/// Provides an engine for each game that may be analysed.
///
/// When dropped, it reports any table that was found to be damaged.
pub(crate) struct Engines {
    loader: EngineLoader,
    library: Option<Library>,
    stop: Arc<AtomicBool>,
    assume_yes: bool,
}

impl Engines {
    pub(crate) fn new(engine: Engine) -> Self {
        Self {
            loader: perfect_play::loader(engine),
            library: Library::locate().ok(),
            stop: Arc::default(),
            assume_yes: false,
        }
    }

    /// Gives up building a table once `stop` is set.
    pub(crate) fn until(mut self, stop: Arc<AtomicBool>) -> Self {
        self.stop = stop;
        self
    }

    /// Sets whether unfinished games are marked assisted without asking, as with `--yes`.
    pub(crate) fn assume_yes(mut self, assume_yes: bool) -> Self {
        self.assume_yes = assume_yes;
        self
    }

    /// Returns the engine for a game. If the game is the user's own and unfinished, they must first
    /// agree to have it marked assisted.
    pub(crate) fn for_game(&self, file: &Path, replay: &Replay) -> Outcome<Engine> {
        self.mark_if_in_progress(file, replay)?;
        perfect_play::load_table(&self.loader, replay.log().variant().size(), &self.stop)
    }

    /// The cache of reviews, which works even if there is no library to keep it in.
    pub(crate) fn reviewer(&self) -> Reviewer {
        Reviewer::new(self.library.clone())
    }

    fn mark_if_in_progress(&self, file: &Path, replay: &Replay) -> Outcome<()> {
        let Some(library) = &self.library else { return Ok(()) };
        if let Some(entry) = Games::of(library).find(file)
            && entry.is_spoiled_by_analysis(&Timeline::new(replay.clone()))
        {
            if !self.assume_yes {
                self.ask_to_mark(file)?;
            }
            Games::of(library)
                .mark_assisted(&entry)
                .map_err(|error| Failure::at_path(file, error))?;
            output::note(file, "the game is not over, so it is now marked as played with help");
        }
        Ok(())
    }

    fn ask_to_mark(&self, file: &Path) -> Outcome<()> {
        let is_stopped = || self.stop.load(Ordering::Relaxed);
        let question =
            format!("{} is not over. Review it, and mark it as played with help?", file.display());
        let refusal = match if is_stopped() { Some(false) } else { confirm::ask(question) } {
            Some(true) if !is_stopped() => return Ok(()),
            Some(_) => "not reviewed, and not marked; once you have finished it, it needs no mark",
            None => {
                "this game of yours is not over, so it is not reviewed; \
                 --yes reviews it, and marks it for good as played with help (assisted)"
            }
        };
        Err(Failure::at_path(file, refusal))
    }
}

impl Drop for Engines {
    fn drop(&mut self) {
        perfect_play::report_damage(&self.loader);
    }
}
