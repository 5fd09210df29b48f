use std::path::{Path, PathBuf};
use std::{env, fs, io};

use replay2048_core::{Direction, Turn};
use replay2048_record::journal::Event;
use replay2048_record::{Coding, Overwrite, Problem, Refused, Replay, Timeline, write_file};

use super::LibraryError;
use super::journal_file::JournalFile;
use super::slot::Slot;

/// A game being played. Each change is in its journal by the time that the call returns, so
/// dropping a recording, or killing its process, loses nothing.
///
/// If the disk refuses, play goes on in memory and [`Recording::trouble`] says why.
#[derive(Debug)]
pub struct Recording {
    timeline: Timeline,
    folder: PathBuf,
    journal: Option<JournalFile>,
    is_changed: bool,
    trouble: Option<io::Error>,
    notices: Vec<String>,
    fresh_seed: u64,
}

impl Recording {
    pub(super) fn new(mut timeline: Timeline, folder: PathBuf, fresh_seed: u64) -> Self {
        timeline.cut(timeline.moves(), fresh_seed);
        Self {
            timeline,
            folder,
            journal: None,
            is_changed: false,
            trouble: None,
            notices: Vec::new(),
            fresh_seed,
        }
    }

    pub(super) fn resume(
        slot: Slot,
        folder: PathBuf,
        fresh_seed: u64,
    ) -> Result<Self, LibraryError> {
        let (opened, end) = slot.load()?;
        if opened.replay.is_sealed() {
            return Err(LibraryError::Sealed);
        }
        let timeline = Timeline::new(opened.replay);
        timeline.verdict().map_err(Problem::from)?;
        let mut recording = Self::new(timeline, folder, fresh_seed);
        recording.journal = Some(JournalFile::open(slot, end, recording.timeline.replay())?);
        recording.notices = opened.notices;
        Ok(recording)
    }

    /// The game so far.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Plays a move that took `millis`.
    pub fn play(&mut self, direction: Direction, millis: u32) -> Result<Turn, Refused> {
        let turn = self.timeline.play(direction, millis)?;
        self.store(Event::Move { direction, spawn: turn.spawn, millis });
        Ok(turn)
    }

    /// Takes back the last move with its draw, and marks the game `assisted`. At the start, it
    /// does nothing.
    pub fn undo(&mut self) {
        if let Some(earlier) = self.timeline.moves().checked_sub(1) {
            self.mark_assisted();
            self.fresh_seed = self.fresh_seed.wrapping_add(1);
            self.timeline.cut(earlier, self.fresh_seed);
            self.store(Event::Undo);
        }
    }

    /// Marks the game `assisted`, for good.
    pub fn mark_assisted(&mut self) {
        if !self.timeline.replay().is_assisted() {
            self.timeline.mark_assisted();
            self.store(Event::Assisted);
        }
    }

    /// Journals a change that the timeline already has.
    fn store(&mut self, event: Event) {
        self.is_changed = true;
        let journal = match self.journal.take() {
            Some(mut journal) => {
                journal.queue(event);
                Ok(journal)
            }
            None => Slot::create(&self.folder)
                .and_then(|slot| JournalFile::open(slot, None, self.timeline.replay())),
        };
        self.trouble = journal.and_then(|journal| self.journal.insert(journal).flush()).err();
    }

    /// Why the last change is not on disk, if it is not.
    pub fn trouble(&self) -> Option<&io::Error> {
        self.trouble.as_ref()
    }

    /// The game's journal, if that holds every change so far.
    pub fn journal_path(&self) -> Option<&Path> {
        let journal = self.journal.as_ref().filter(|_| self.trouble.is_none())?;
        Some(&journal.slot().journal_path)
    }

    /// Sentences for the user on what was found when the game was resumed.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The game so far, claiming its score.
    pub fn to_replay(&self) -> Replay {
        let mut replay = self.timeline.replay().clone();
        replay.set_claim(Some(self.timeline.end().score()));
        replay
    }

    /// Stores the game as a `.r2048` file and lets go of it. `None` if a new game never changed.
    ///
    /// After an error, recording goes on as before. Changes after a save start a new entry in the library.
    pub fn save(&mut self) -> Result<Option<PathBuf>, LibraryError> {
        let path = match &self.journal {
            Some(journal) => journal.slot().save(&self.to_replay())?,
            None if self.is_changed => Slot::create(&self.folder)?.save(&self.to_replay())?,
            None => return Ok(None),
        };
        (self.journal, self.is_changed, self.trouble) = (None, false, None);
        Ok(Some(path))
    }

    /// Stores the game in the system's temporary folder, for when the library refuses it.
    pub fn save_in_temporary_folder(&self) -> Option<PathBuf> {
        let replay = self.to_replay();
        let path = env::temp_dir().join(format!("{}.r2048", replay.id()));
        let bytes = replay.to_binary(Coding::default());
        let is_there = write_file(&path, &bytes, Overwrite::Refuse).is_ok()
            || fs::read(&path).is_ok_and(|held| held == bytes);
        is_there.then_some(path)
    }
}
