//! Importing games from elsewhere, without storing any game twice.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use replay2048_core::Origin;
use replay2048_record::{
    Coding, Demands, Fingerprint, Id, Opened, Overwrite, Problem, Replay, Report, Source,
    create_private_folder, open, verify_all, write_file,
};

use super::import_log::ImportLog;
use super::{Entry, Games, LibraryError};
use crate::paths::SAVED_EXTENSION;

/// Adds other people's games to a library and skips duplicates, even while other importers are
/// running.
#[derive(Debug)]
pub struct Importer {
    games: Games,
    known: KnownGames,
    /// How many bytes of the [`ImportLog`] have been read into `known`.
    log_offset: u64,
}

/// The library's games that pass verification, by the fingerprint of their boards.
#[derive(Debug, Default)]
struct KnownGames(HashMap<Fingerprint, Vec<(Provenance, Entry)>>);

/// Where a game's tiles come from, and the game's seal if it has one.
type Provenance = (Origin, Option<Vec<u8>>);

fn provenance(replay: &Replay) -> Provenance {
    (replay.origin(), replay.seal_bytes().map(Vec::from))
}

impl KnownGames {
    fn read(&mut self, entries: Vec<Entry>) {
        let identify = |replay: &Replay, report: &Report| {
            report.verdict().is_ok().then(|| (replay.fingerprint(), provenance(replay)))
        };
        let sources: Vec<Source> = entries.iter().map(Entry::source).collect();
        let demands = Demands::default();
        for ((_, game), entry) in verify_all(&sources, &demands, identify).zip(entries) {
            if let Some((fingerprint, provenance)) = game.flatten() {
                self.add(fingerprint, provenance, entry);
            }
        }
    }

    fn add(&mut self, fingerprint: Fingerprint, provenance: Provenance, entry: Entry) {
        self.0.entry(fingerprint).or_default().push((provenance, entry));
    }

    /// Finds the stored game of which this one is a duplicate.
    fn find(&self, fingerprint: Fingerprint, provenance: &Provenance) -> Option<&Entry> {
        let candidates = self.0.get(&fingerprint)?;
        let same = candidates.iter().find(|(other, _)| other == provenance);
        // A seed or a seal proves something that a copy with the same boards does not.
        let duplicate =
            if provenance.0.is_checkable() { same } else { same.or(candidates.first()) };
        duplicate.map(|(_, entry)| entry)
    }
}

impl Games {
    /// Makes an importer. This reads every game, to learn which ones the library already has.
    pub fn importer(&self) -> Result<Importer, LibraryError> {
        // The offset is taken first, so that a game that arrives during the reading is not missed.
        let log_offset = ImportLog::end(&self.library);
        let mut known = KnownGames::default();
        known.read(self.entries()?);
        Ok(Importer { games: self.clone(), known, log_offset })
    }

    /// The paths that an imported game may have. A later one is used when the earlier ones are
    /// taken, as by a damaged copy.
    fn imported_paths(&self, id: Id) -> impl Iterator<Item = PathBuf> {
        let names =
            (1..).map(move |copy| if copy == 1 { id.to_string() } else { format!("{id}-{copy}") });
        names.map(|name| self.folder(false).join(name).with_extension(SAVED_EXTENSION))
    }

    /// The imported copy of a game, if there is one that passes verification.
    pub fn imported(&self, id: Id) -> Option<Entry> {
        imported_entry(self.find_imported(id, None)?).ok()
    }

    fn find_imported(&self, id: Id, seal: Option<&[u8]>) -> Option<PathBuf> {
        let mut taken = self.imported_paths(id).take_while(|path| path.symlink_metadata().is_ok());
        taken.find(|path| holds_game(path, id, seal))
    }

    /// Verifies a replay and returns its imported copy, which is made now if there is none with its
    /// id. One of the player's own games never counts as that copy.
    pub fn import(&self, replay: &Replay) -> Result<Entry, LibraryError> {
        replay.verify(&Demands::default()).map_err(Problem::from)?;
        if let Some(path) = self.find_imported(replay.id(), replay.seal_bytes()) {
            return Ok(imported_entry(path)?);
        }
        let (path, _) = self.store_import(replay, &ImportLog::lock(&self.library)?)?;
        Ok(imported_entry(path)?)
    }

    /// Stores a game unless it is already imported. Returns the game's file and, if the file is
    /// new, the new end of the log.
    fn store_import(&self, replay: &Replay, log: &ImportLog) -> io::Result<(PathBuf, Option<u64>)> {
        let id = replay.id();
        if let Some(path) = self.find_imported(id, replay.seal_bytes()) {
            return Ok((path, None));
        }
        create_private_folder(&self.folder(false))?;
        let path = self.imported_paths(id).find(|path| path.symlink_metadata().is_err());
        let path = path.expect("the names never run out");
        write_file(&path, &replay.to_binary(Coding::default()), Overwrite::Refuse)?;
        let end = log.add(path.file_name().unwrap_or_default())?;
        Ok((path, Some(end)))
    }
}

/// Whether the file holds a valid game with this id. A sealed game has the same id as its copy with
/// no seal, so if `seal` is given, the file must have that too.
fn holds_game(path: &Path, id: Id, seal: Option<&[u8]>) -> bool {
    open(path).is_ok_and(|Opened { replay, .. }| {
        replay.id() == id
            && (seal.is_none() || replay.seal_bytes() == seal)
            && replay.verify(&Demands::default()).is_ok()
    })
}

fn imported_entry(path: PathBuf) -> io::Result<Entry> {
    let file = path.metadata()?;
    Entry::new(path, false, &file)
}

impl Importer {
    /// Verifies a replay and imports it. Returns `false` if it is a duplicate, which means that the
    /// library has a game with the same [`Fingerprint`].
    ///
    /// A seeded or sealed game is a duplicate only of a game with the same seed or seal. If the
    /// library has the game with listed spawns, it ends up with both.
    pub fn import(&mut self, replay: &Replay) -> Result<bool, LibraryError> {
        replay.verify(&Demands::default()).map_err(Problem::from)?;
        let (fingerprint, provenance) = (replay.fingerprint(), provenance(replay));
        if self.known.find(fingerprint, &provenance).is_some() {
            return Ok(false);
        }
        let log = ImportLog::lock(&self.games.library)?;
        self.catch_up(&log)?;
        if self.known.find(fingerprint, &provenance).is_some() {
            return Ok(false);
        }
        let (path, log_end) = self.games.store_import(replay, &log)?;
        self.known.add(fingerprint, provenance, imported_entry(path)?);
        self.log_offset = log_end.unwrap_or(self.log_offset);
        Ok(log_end.is_some())
    }

    /// The library's copy of a replay: either the one that [`Importer::import`] stored, or the one
    /// of which it is a duplicate. The latter may have another id, or be the player's own.
    pub fn entry_of(&self, replay: &Replay) -> Option<&Entry> {
        self.known.find(replay.fingerprint(), &provenance(replay))
    }

    /// Learns the games that other importers have added since this one last looked.
    fn catch_up(&mut self, log: &ImportLog) -> io::Result<()> {
        let folder = self.games.folder(false);
        for name in log.names_since(&mut self.log_offset)? {
            // These are read one at a time, since the thread pool's other threads may be waiting
            // for the lock that this one holds.
            let Ok(entry) = imported_entry(folder.join(name)) else { continue };
            let Ok(opened) = open(entry.path()) else { continue };
            if opened.replay.verify(&Demands::default()).is_ok() {
                self.known.add(opened.replay.fingerprint(), provenance(&opened.replay), entry);
            }
        }
        Ok(())
    }
}
