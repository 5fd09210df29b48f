//! Recognising an export on disk, and reading its manifest.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::manifest::{Manifest, ManifestError};
use super::{GAMES, MANIFEST};

/// Room for about two million games.
const MANIFEST_BYTES: u64 = 256 << 20;

/// Whether a folder has a manifest and a folder of games. Neither is read.
pub fn is_export(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file() && folder.join(GAMES).is_dir()
}

/// Reads an export's manifest, and checks its signature.
pub fn manifest_in(folder: &Path) -> Result<Manifest, ManifestError> {
    let mut bytes = Vec::new();
    File::open(folder.join(MANIFEST))?.take(MANIFEST_BYTES).read_to_end(&mut bytes)?;
    Manifest::read(&bytes)
}
