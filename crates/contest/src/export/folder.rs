//! Recognising an export on disk, and reading its manifest.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::manifest::Manifest;
use super::season::SeasonManifest;
use super::{GAMES, MANIFEST, ManifestError, SEASON_MANIFEST};

/// The largest manifest that is read, which has room for about two million games.
const MAX_MANIFEST_BYTES: u64 = 256 << 20;

/// Whether a folder has a manifest and a folder of games. Neither is read.
pub fn is_export(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file() && folder.join(GAMES).is_dir()
}

/// Reads an export's manifest, and checks its signature.
pub fn manifest_in(folder: &Path) -> Result<Manifest, ManifestError> {
    Manifest::read(&read(folder, MANIFEST)?)
}

/// Whether a folder has a series' manifest. It is not read.
pub fn is_season(folder: &Path) -> bool {
    folder.join(SEASON_MANIFEST).is_file()
}

/// Reads the manifest of a series' export, and checks its signature.
pub fn season_manifest_in(folder: &Path) -> Result<SeasonManifest, ManifestError> {
    SeasonManifest::read(&read(folder, SEASON_MANIFEST)?)
}

fn read(folder: &Path, name: &'static str) -> Result<Vec<u8>, ManifestError> {
    let mut bytes = Vec::new();
    let file = File::open(folder.join(name));
    let read = file.and_then(|file| file.take(MAX_MANIFEST_BYTES).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| ManifestError::Io(name, cause))
}
