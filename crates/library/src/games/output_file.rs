//! The extra copy of a game that `play -o` writes outside the library, and keeps up to date.
//!
//! While a game can be continued, the library's `outputs/NAME.toml` holds the file's path and the
//! hash of its bytes. A later run replaces the file only if it still has exactly those bytes.
//!
//! After a restart, the file holds the new game. Once a game is played to its end, the file keeps
//! that game.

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
    /// The file's path.
    pub path: PathBuf,
    may_replace: MayReplace,
    /// Whether the file was named in this run, as opposed to recalled from an earlier one.
    pub is_from_command_line: bool,
}

/// What the next write is allowed to overwrite.
#[derive(Clone, Debug)]
enum MayReplace {
    Nothing,
    Anything,
    BytesWithHash(String),
}

/// The contents of `outputs/NAME.toml`.
#[derive(Deserialize, Serialize)]
struct OutputLink {
    path: PathBuf,
    /// The hash of the file's bytes, or `None` if there was no file yet.
    sha256: Option<String>,
}

impl OutputFile {
    /// A file that the player has just named. Nothing is written yet.
    pub fn new(path: PathBuf, overwrite: Overwrite) -> Self {
        let may_replace = if overwrite == Overwrite::Replace {
            MayReplace::Anything
        } else {
            MayReplace::Nothing
        };
        Self { path, may_replace, is_from_command_line: true }
    }

    /// The output file of the library's game at `game`, if it has one.
    pub fn recall(library: &Library, game: &Path) -> Option<Self> {
        let toml = fs::read_to_string(paths::output_link(library, game)).ok()?;
        let OutputLink { path, sha256 } = toml_edit::de::from_str(&toml).ok()?;
        let may_replace = sha256.map_or(MayReplace::Nothing, MayReplace::BytesWithHash);
        Some(Self { path, may_replace, is_from_command_line: false })
    }

    /// Links the file to the library's game at `game`, for a later run to [recall](Self::recall).
    pub fn remember(&self, library: &Library, game: &Path) -> io::Result<()> {
        let sha256 = match &self.may_replace {
            MayReplace::Nothing => None,
            MayReplace::Anything => hash_of_file(&self.path),
            MayReplace::BytesWithHash(hash) => Some(hash.clone()),
        };
        let link = OutputLink { path: std::path::absolute(&self.path)?, sha256 };
        let toml = toml_edit::ser::to_string(&link).map_err(io::Error::other)?;
        let path = paths::output_link(library, game);
        path.parent().map(create_private_folder).transpose()?;
        write_file(path, toml.as_bytes(), Overwrite::Replace)
    }

    /// Removes the link between the library's game at `game` and its output file.
    pub fn forget(library: &Library, game: &Path) {
        // A failure is harmless: a link that stays behind can only ever update its own game's file.
        let _ = fs::remove_file(paths::output_link(library, game));
    }

    /// Whether something else has written, moved or removed the file.
    pub fn was_changed(&self) -> bool {
        match &self.may_replace {
            MayReplace::Nothing => self.path.is_file(),
            MayReplace::Anything => false,
            MayReplace::BytesWithHash(hash) => hash_of_file(&self.path).as_ref() != Some(hash),
        }
    }

    /// Writes the game in the format that the file's extension names. Returns notices on what that
    /// format leaves out.
    pub fn write(&mut self, replay: &Replay) -> Result<Vec<String>, Box<dyn Error>> {
        let overwrite = match self.may_replace {
            MayReplace::Nothing => Overwrite::Refuse,
            _ if self.path.exists() && self.was_changed() => {
                return Err("something else has changed it, so it is left as it is".into());
            }
            MayReplace::Anything | MayReplace::BytesWithHash(_) => Overwrite::Replace,
        };
        let Rendered { bytes, notices } = encode_for_file(replay, &self.path)?;
        write_file(&self.path, &bytes, overwrite)?;
        // A pipe or a device keeps no bytes to compare.
        if self.path.is_file() {
            self.may_replace = MayReplace::BytesWithHash(hash(&bytes));
        }
        Ok(notices)
    }
}

fn hash_of_file(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    if !metadata.is_file() || metadata.len() > limits::INPUT_BYTES as u64 {
        return None;
    }
    Some(hash(&fs::read(path).ok()?))
}

fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
