//! Recognising an export on disk, and reading its manifest.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::manifest::{Manifest, ManifestError};
use super::{GAMES, MANIFEST};

/// The largest manifest that is read, which has room for about two million games.
const MAX_MANIFEST_BYTES: u64 = 256 << 20;

/// Whether a folder has a manifest and a folder of games. Neither is read.
pub fn is_export(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file() && folder.join(GAMES).is_dir()
}

/// Reads an export's manifest, and checks its signature.
pub fn manifest_in(folder: &Path) -> Result<Manifest, ManifestError> {
    let mut bytes = Vec::new();
    File::open(folder.join(MANIFEST))?.take(MAX_MANIFEST_BYTES).read_to_end(&mut bytes)?;
    Manifest::read(&bytes)
}
