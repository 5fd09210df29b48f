//! The file that `play -o` writes beside the library's own, and keeping it up to date.
//!
//! While a game can be continued, the library's `outputs/NAME.toml` holds the file's path and the
//! hash of its bytes. A later run replaces the file only if it still has exactly those bytes.
//!
//! The file follows restarts until a game is played to its end, and then keeps that game.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fs, io};

use replay2048_media::{Rendered, encode_for_file};
use replay2048_record::{Library, Overwrite, Replay, create_private_folder, limits, write_file};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::paths;

/// A file outside the library that is kept up to date with a game.
#[derive(Clone, Debug)]
pub struct OutputFile {
    /// Where it is.
    pub path: PathBuf,
    replaces: Replaces,
    /// Whether it was named in this run, and not recalled from an earlier one.
    pub is_named_now: bool,
}

#[derive(Clone, Debug)]
enum Replaces {
    Nothing,
    Anything,
    BytesWithHash(String),
}

#[derive(Deserialize, Serialize)]
struct Link {
    path: PathBuf,
    /// Missing if there was no file yet.
    sha256: Option<String>,
}

impl OutputFile {
    /// A file that the player has just named. Nothing is written yet.
    pub fn new(path: PathBuf, overwrite: Overwrite) -> Self {
        let replaces =
            if overwrite == Overwrite::Replace { Replaces::Anything } else { Replaces::Nothing };
        Self { path, replaces, is_named_now: true }
    }

    /// The output file of the library's game at `game`, if it has one.
    pub fn recall(library: &Library, game: &Path) -> Option<Self> {
        let toml = fs::read_to_string(paths::output_link(library, game)).ok()?;
        let Link { path, sha256 } = toml_edit::de::from_str(&toml).ok()?;
        let replaces = sha256.map_or(Replaces::Nothing, Replaces::BytesWithHash);
        Some(Self { path, replaces, is_named_now: false })
    }

    /// Links the file to the library's game at `game`, for a later run to [recall](Self::recall).
    pub fn remember(&self, library: &Library, game: &Path) -> io::Result<()> {
        let sha256 = match &self.replaces {
            Replaces::Nothing => None,
            Replaces::Anything => hash_of_file(&self.path),
            Replaces::BytesWithHash(hash) => Some(hash.clone()),
        };
        let link = Link { path: std::path::absolute(&self.path)?, sha256 };
        let toml = toml_edit::ser::to_string(&link).map_err(io::Error::other)?;
        let path = paths::output_link(library, game);
        path.parent().map(create_private_folder).transpose()?;
        write_file(path, toml.as_bytes(), Overwrite::Replace)
    }

    /// Removes the link of the library's game at `game`.
    pub fn forget(library: &Library, game: &Path) {
        // A link that stays behind can only ever update its own game's file.
        let _ = fs::remove_file(paths::output_link(library, game));
    }

    /// Whether something else has written, moved or removed the file.
    pub fn was_changed(&self) -> bool {
        match &self.replaces {
            Replaces::Nothing => self.path.is_file(),
            Replaces::Anything => false,
            Replaces::BytesWithHash(hash) => hash_of_file(&self.path).as_ref() != Some(hash),
        }
    }

    /// Writes the format that the file's extension names, and gives notes on what it lacks.
    pub fn write(&mut self, replay: &Replay) -> Result<Vec<String>, Box<dyn Error>> {
        let overwrite = match self.replaces {
            Replaces::Nothing => Overwrite::Refuse,
            _ if self.path.exists() && self.was_changed() => {
                return Err("something else has changed it, so it is left as it is".into());
            }
            Replaces::Anything | Replaces::BytesWithHash(_) => Overwrite::Replace,
        };
        let Rendered { bytes, notices } = encode_for_file(replay, &self.path)?;
        write_file(&self.path, &bytes, overwrite)?;
        // A pipe or a device keeps no bytes to compare.
        if self.path.is_file() {
            self.replaces = Replaces::BytesWithHash(hash(&bytes));
        }
        Ok(notices)
    }
}

fn hash_of_file(path: &Path) -> Option<String> {
    let is_plausible =
        path.metadata().is_ok_and(|it| it.is_file() && it.len() <= limits::INPUT_BYTES as u64);
    Some(hash(&is_plausible.then(|| fs::read(path))?.ok()?))
}

fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
