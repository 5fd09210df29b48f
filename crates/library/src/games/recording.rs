//! Recording a game while it is played.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

use replay2048_core::{Direction, Turn};
use replay2048_record::journal::Event;
use replay2048_record::{Coding, Overwrite, Problem, Refused, Replay, Timeline, write_file};

use super::LibraryError;
use super::journal_file::JournalFile;
use super::locked_game::LockedGame;

/// A game being played. Each change is in the game's journal by the time that the call returns, so
/// dropping a recording, or killing its process, loses nothing.
///
/// If a write fails, play goes on in memory and [`Recording::write_error`] gives the error.
#[derive(Debug)]
pub struct Recording {
    timeline: Timeline,
    folder: PathBuf,
    journal: Option<JournalFile>,
    is_changed: bool,
    /// The date that a resumed game had in the library.
    earlier_date: Option<SystemTime>,
    write_error: Option<io::Error>,
    notices: Vec<String>,
    fresh_seed: u64,
}

impl Recording {
    pub(super) fn new(mut timeline: Timeline, folder: PathBuf, fresh_seed: u64) -> Self {
        // This drops any illegal moves, seal and claimed score, and reseeds listed spawns.
        timeline.cut(timeline.moves(), fresh_seed);
        Self {
            timeline,
            folder,
            journal: None,
            is_changed: false,
            earlier_date: None,
            write_error: None,
            notices: Vec::new(),
            fresh_seed,
        }
    }

    pub(super) fn resume(
        locked_game: LockedGame,
        date: SystemTime,
        folder: PathBuf,
        fresh_seed: u64,
    ) -> Result<Self, LibraryError> {
        let (opened, end) = locked_game.load()?;
        if opened.replay.is_sealed() {
            return Err(LibraryError::Sealed);
        }
        let timeline = Timeline::new(opened.replay);
        timeline.verdict().map_err(Problem::from)?;
        let mut recording = Self::new(timeline, folder, fresh_seed);
        recording.journal = Some(JournalFile::open(locked_game, end, recording.timeline.replay())?);
        (recording.notices, recording.earlier_date) = (opened.notices, Some(date));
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

    /// Takes back the last move and the tile that it spawned, and marks the game `assisted`. At the
    /// start of a game, this does nothing.
    pub fn undo(&mut self) {
        if let Some(earlier) = self.timeline.moves().checked_sub(1) {
            self.mark_assisted();
            self.fresh_seed = self.fresh_seed.wrapping_add(1);
            self.timeline.cut(earlier, self.fresh_seed);
            self.store(Event::Undo);
        }
    }

    /// Marks the game `assisted`. The mark cannot be removed.
    pub fn mark_assisted(&mut self) {
        if !self.timeline.replay().is_assisted() {
            self.timeline.mark_assisted();
            self.store(Event::Assisted);
        }
    }

    /// Writes to the journal a change that has already been made to the timeline.
    fn store(&mut self, event: Event) {
        self.is_changed = true;
        let journal = match self.journal.take() {
            Some(mut journal) => {
                journal.queue(event);
                Ok(journal)
            }
            None => LockedGame::create(&self.folder).and_then(|locked_game| {
                JournalFile::open(locked_game, None, self.timeline.replay())
            }),
        };
        self.write_error = journal.and_then(|journal| self.journal.insert(journal).flush()).err();
    }

    /// The error that kept the last change from being stored, if there was one.
    pub fn write_error(&self) -> Option<&io::Error> {
        self.write_error.as_ref()
    }

    /// The game's journal, if that holds every change so far.
    pub fn journal_path(&self) -> Option<&Path> {
        if self.write_error.is_some() {
            return None;
        }
        let journal = self.journal.as_ref()?;
        Some(&journal.locked_game().journal_path)
    }

    /// Messages for the user about any damage or conflict that was found when the game was resumed.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The game so far, as a replay that states its score.
    pub fn to_replay(&self) -> Replay {
        let mut replay = self.timeline.replay().clone();
        replay.set_claim(Some(self.timeline.end().score()));
        replay
    }

    /// Stores the game as a `.r2048` file, and releases its lock. Returns `None` if a new game
    /// never changed. A finished game that was only looked at keeps its date, and so its place in the list.
    ///
    /// After an error, recording goes on as before. A change after a successful save starts a new
    /// entry in the library.
    pub fn save(&mut self) -> Result<Option<PathBuf>, LibraryError> {
        let kept_date =
            self.earlier_date.filter(|_| !self.is_changed && self.timeline.is_finished());
        let path = match &self.journal {
            Some(journal) => journal.locked_game().save(&self.to_replay(), kept_date)?,
            None if self.is_changed => {
                LockedGame::create(&self.folder)?.save(&self.to_replay(), None)?
            }
            None => return Ok(None),
        };
        (self.journal, self.earlier_date) = (None, None);
        (self.is_changed, self.write_error) = (false, None);
        Ok(Some(path))
    }

    /// Stores the game in the system's temporary folder, for when it cannot be saved in the
    /// library.
    pub fn save_in_temporary_folder(&self) -> Option<PathBuf> {
        let replay = self.to_replay();
        let path = env::temp_dir().join(format!("{}.r2048", replay.id()));
        let bytes = replay.to_binary(Coding::default());
        let is_there = write_file(&path, &bytes, Overwrite::Refuse).is_ok()
            || fs::read(&path).is_ok_and(|existing| existing == bytes);
        is_there.then_some(path)
    }
}
