//! The engine for each game that a command analyses.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use replay2048_analysis::Engine;
use replay2048_core::Size;
use replay2048_record::{Library, Replay, Timeline};

use crate::failure::{Failure, Outcome};
use crate::{output, perfect_play};

/// Equips an engine once for each size.
pub(crate) struct Engines {
    bare: Engine,
    equipped: HashMap<Size, Engine>,
    library: Option<Library>,
    stop: Arc<AtomicBool>,
}

impl Engines {
    pub(crate) fn new(bare: Engine) -> Self {
        Self {
            bare,
            equipped: HashMap::new(),
            library: Library::locate().ok(),
            stop: Arc::default(),
        }
    }

    /// Gives up building a table once `stop` is set.
    pub(crate) fn until(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// An unfinished game of one's own is marked assisted first, and gets no engine if that fails.
    pub(crate) fn for_game(&mut self, file: &Path, replay: &Replay) -> Outcome<Engine> {
        self.mark_if_in_progress(file, replay)?;
        let size = replay.log().variant().size();
        Ok(match self.equipped.entry(size) {
            Entry::Occupied(engine) => engine.get().clone(),
            Entry::Vacant(place) => {
                place.insert(perfect_play::equip(self.bare.clone(), size, &self.stop)?).clone()
            }
        })
    }

    fn mark_if_in_progress(&self, file: &Path, replay: &Replay) -> Outcome<()> {
        let Some(library) = &self.library else { return Ok(()) };
        if let Some(entry) = library.find(file)
            && entry.is_spoiled_by_analysis(&Timeline::new(replay.clone()))
        {
            library.mark_assisted(&entry).map_err(|error| Failure::trouble_with(file, error))?;
            output::note(file, "the game is not over, so it is now marked assisted");
        }
        Ok(())
    }
}
