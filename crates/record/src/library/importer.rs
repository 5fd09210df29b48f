use std::collections::HashSet;
use std::path::PathBuf;

use super::slot::SAVED_EXTENSION;
use crate::{
    Coding, Demands, Entry, Id, Library, LibraryError, Overwrite, Problem, Replay, write_file,
};

/// Adds other people's games to a [`Library`], each once.
#[derive(Debug)]
pub struct Importer {
    library: Library,
    known: HashSet<Id>,
}

impl Library {
    /// Reads the library, to know which games it already has.
    pub fn importer(&self) -> Result<Importer, LibraryError> {
        let known = self
            .scan()?
            .into_iter()
            .filter(|(_, report)| report.verdict().is_ok())
            .filter_map(|(_, report)| Some(report.summary()?.id))
            .collect();
        Ok(Importer { library: self.clone(), known })
    }

    /// The names that an imported game may have. All but the first are for when that is damaged.
    fn imported_paths(&self, id: Id) -> impl Iterator<Item = PathBuf> {
        let names =
            (1..).map(move |copy| if copy == 1 { id.to_string() } else { format!("{id}-{copy}") });
        names.map(|name| self.folder(false).join(name).with_extension(SAVED_EXTENSION))
    }

    /// The imported copy of a game, if there is a whole one.
    pub fn imported(&self, id: Id) -> Option<Entry> {
        let is_whole = |path: &PathBuf| {
            crate::open(path).is_ok_and(|opened| {
                opened.replay.id() == id && opened.replay.verify(&Demands::default()).is_ok()
            })
        };
        let path = self.imported_paths(id).take_while(|path| path.exists()).find(is_whole)?;
        Entry::new(path.clone(), false, &path.metadata().ok()?).ok()
    }

    /// The imported copy of a replay that passes verification, made now if there is none. One of
    /// one's own games is never taken for it.
    pub fn import(&self, replay: &Replay) -> Result<Entry, LibraryError> {
        replay.verify(&Demands::default()).map_err(Problem::from)?;
        if let Some(entry) = self.imported(replay.id()) {
            return Ok(entry);
        }
        super::create_folder(&self.folder(false))?;
        let path = self
            .imported_paths(replay.id())
            .find(|path| !path.exists())
            .expect("the names never run out");
        write_file(&path, &replay.to_binary(Coding::default()), Overwrite::Refuse)?;
        Ok(Entry::new(path.clone(), false, &path.metadata()?)?)
    }
}

impl Importer {
    /// Imports a replay that passes verification. False if the library already had its game.
    pub fn import(&mut self, replay: &Replay) -> Result<bool, LibraryError> {
        if self.known.contains(&replay.id()) {
            replay.verify(&Demands::default()).map_err(Problem::from)?;
            return Ok(false);
        }
        self.library.import(replay)?;
        Ok(self.known.insert(replay.id()))
    }
}
