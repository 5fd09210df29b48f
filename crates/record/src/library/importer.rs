use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use super::slot::SAVED_EXTENSION;
use crate::{Coding, Demands, Id, Library, LibraryError, Overwrite, Problem, Replay, write_file};

/// Adds other people's games to a [`Library`], each once.
#[derive(Debug)]
pub struct Importer {
    folder: PathBuf,
    known: HashMap<Id, PathBuf>,
}

impl Library {
    /// Reads the library, to know which games it already has.
    pub fn importer(&self) -> Result<Importer, LibraryError> {
        let games = self.scan()?.into_iter();
        let known = games.filter_map(|(entry, report)| Some((report.summary()?.id, entry.path)));
        Ok(Importer { folder: self.folder(false), known: known.collect() })
    }
}

impl Importer {
    /// Whether the library has a game with this replay's id.
    pub fn has(&self, replay: &Replay) -> bool {
        self.known.contains_key(&replay.id())
    }

    /// Stores a replay that passes verification, unless its game is there already, and says where
    /// the game is.
    pub fn import(&mut self, replay: &Replay) -> Result<PathBuf, LibraryError> {
        replay.verify(&Demands::default()).map_err(Problem::from)?;
        let id = replay.id();
        if let Some(path) = self.known.get(&id) {
            return Ok(path.clone());
        }
        fs::create_dir_all(&self.folder)?;
        // If the name is taken, it is by a damaged copy, which is kept.
        let names =
            (1..).map(|copy| if copy == 1 { id.to_string() } else { format!("{id}-{copy}") });
        let mut paths = names.map(|name| self.folder.join(name).with_extension(SAVED_EXTENSION));
        let path = paths.find(|path| !path.exists()).expect("the names never run out");
        write_file(&path, &replay.to_binary(Coding::default()), Overwrite::Refuse)?;
        self.known.insert(id, path.clone());
        Ok(path)
    }
}
