//! Where the player's folder is. The `replay2048-library` crate knows what it holds.

use std::path::{Path, PathBuf};
use std::{env, io};

use etcetera::BaseStrategy;

use super::write::create_private_folder;

/// The folder that holds a player's games and options.
#[derive(Clone, Debug)]
pub struct Library {
    root: PathBuf,
}

/// Neither `REPLAY2048_HOME` nor a home folder is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no home folder for the library; set REPLAY2048_HOME")]
pub struct NoHome;

impl Library {
    /// The library in `$REPLAY2048_HOME`, or else in the platform's data folder.
    pub fn locate() -> Result<Self, NoHome> {
        if let Some(home) = env::var_os("REPLAY2048_HOME").filter(|home| !home.is_empty()) {
            return Ok(Self::at(home));
        }
        let platform = etcetera::base_strategy::choose_native_strategy().map_err(|_| NoHome)?;
        Ok(Self::at(platform.data_dir().join("replay2048")))
    }

    /// The library in this folder, which is made when first written to.
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// The library's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Makes the library's folder if it is missing. Only its owner can read it, as the XDG
    /// specification asks.
    pub fn create_root(&self) -> io::Result<()> {
        create_private_folder(&self.root)
    }
}
