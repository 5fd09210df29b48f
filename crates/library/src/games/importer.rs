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

/// Adds other people's games to a library, each once, even while other importers are at work.
#[derive(Debug)]
pub struct Importer {
    games: Games,
    known: Known,
    /// How much of the [`ImportLog`] is in `known`.
    log_offset: u64,
}

/// The games that pass verification, by their boards.
#[derive(Debug, Default)]
struct Known(HashMap<Fingerprint, Vec<(Proof, Entry)>>);

/// Where a game's tiles come from, with the seal that says so.
type Proof = (Origin, Option<Vec<u8>>);

fn proof(replay: &Replay) -> Proof {
    (replay.origin(), replay.seal_bytes().map(Vec::from))
}

impl Known {
    fn read(&mut self, entries: Vec<Entry>) {
        let identify = |replay: &Replay, report: &Report| {
            report.verdict().is_ok().then(|| (replay.fingerprint(), proof(replay)))
        };
        let sources: Vec<Source> = entries.iter().map(Entry::source).collect();
        let demands = Demands::default();
        for ((_, game), entry) in verify_all(&sources, &demands, identify).zip(entries) {
            if let Some((boards, proof)) = game.flatten() {
                self.add(boards, proof, entry);
            }
        }
    }

    fn add(&mut self, boards: Fingerprint, proof: Proof, entry: Entry) {
        self.0.entry(boards).or_default().push((proof, entry));
    }

    /// A game whose tiles can be checked proves something that its listed spawns do not.
    fn find(&self, boards: Fingerprint, proof: &Proof) -> Option<&Entry> {
        let held = self.0.get(&boards)?;
        let same = held.iter().find(|(other, _)| other == proof);
        same.or(held.first().filter(|_| !proof.0.is_checkable())).map(|(_, entry)| entry)
    }
}

impl Games {
    /// Reads the library, to know which games it already has.
    pub fn importer(&self) -> Result<Importer, LibraryError> {
        // Taken first, so that a game that arrives during the reading is not missed.
        let log_offset = ImportLog::end(&self.library);
        let mut known = Known::default();
        known.read(self.entries()?);
        Ok(Importer { games: self.clone(), known, log_offset })
    }

    /// The names that an imported game may have. All but the first are for when that is damaged.
    fn imported_paths(&self, id: Id) -> impl Iterator<Item = PathBuf> {
        let names =
            (1..).map(move |copy| if copy == 1 { id.to_string() } else { format!("{id}-{copy}") });
        names.map(|name| self.folder(false).join(name).with_extension(SAVED_EXTENSION))
    }

    /// The imported copy of a game, if there is a whole one.
    pub fn imported(&self, id: Id) -> Option<Entry> {
        imported_entry(self.find_imported(id, None)?).ok()
    }

    fn find_imported(&self, id: Id, seal: Option<&[u8]>) -> Option<PathBuf> {
        let mut taken = self.imported_paths(id).take_while(|path| path.symlink_metadata().is_ok());
        taken.find(|path| holds(path, id, seal))
    }

    /// The imported copy of a replay that passes verification, made now if there is none with its
    /// id. One of one's own games is never taken for it.
    pub fn import(&self, replay: &Replay) -> Result<Entry, LibraryError> {
        replay.verify(&Demands::default()).map_err(Problem::from)?;
        if let Some(path) = self.find_imported(replay.id(), replay.seal_bytes()) {
            return Ok(imported_entry(path)?);
        }
        let (path, _) = self.store_import(replay, &ImportLog::lock(&self.library)?)?;
        Ok(imported_entry(path)?)
    }

    /// Gives the game's file and, unless that was there already, the new end of the log.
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

/// A sealed game has the same id as its copy with no seal, so any `seal` must be there too.
fn holds(path: &Path, id: Id, seal: Option<&[u8]>) -> bool {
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
    /// Imports a replay that passes verification. False if the library already had its game, which
    /// is any with the same [`Fingerprint`].
    ///
    /// A seeded or sealed game is kept out only by one with the same seed or seal. If the
    /// library has it with listed spawns, it then has both.
    pub fn import(&mut self, replay: &Replay) -> Result<bool, LibraryError> {
        replay.verify(&Demands::default()).map_err(Problem::from)?;
        let (boards, proof) = (replay.fingerprint(), proof(replay));
        if self.known.find(boards, &proof).is_some() {
            return Ok(false);
        }
        let log = ImportLog::lock(&self.games.library)?;
        self.catch_up(&log)?;
        if self.known.find(boards, &proof).is_some() {
            return Ok(false);
        }
        let (path, log_end) = self.games.store_import(replay, &log)?;
        self.known.add(boards, proof, imported_entry(path)?);
        self.log_offset = log_end.unwrap_or(self.log_offset);
        Ok(log_end.is_some())
    }

    /// The library's game that stands for a replay: the one that [`Importer::import`] made of it,
    /// or the one that kept it out, which may have another id or be one's own.
    pub fn entry_of(&self, replay: &Replay) -> Option<&Entry> {
        self.known.find(replay.fingerprint(), &proof(replay))
    }

    /// Learns the games that other importers have added since this one last looked.
    fn catch_up(&mut self, log: &ImportLog) -> io::Result<()> {
        let folder = self.games.folder(false);
        for name in log.names_since(&mut self.log_offset)? {
            // Not in parallel: the pool's other threads may be waiting for the lock that we hold.
            let Ok(entry) = imported_entry(folder.join(name)) else { continue };
            let Ok(opened) = open(entry.path()) else { continue };
            if opened.replay.verify(&Demands::default()).is_ok() {
                self.known.add(opened.replay.fingerprint(), proof(&opened.replay), entry);
            }
        }
        Ok(())
    }
}
