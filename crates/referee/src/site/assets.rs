//! The site's scripts and styles, which share one folder with the viewer's.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};

/// The embedded files. Cargo notices a change to any of them, but notices a new file only when it
/// next builds this crate.
static WEB: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");

/// Each file's name and contents.
pub(crate) fn all() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let viewer = replay2048_media::assets().iter().map(|asset| (asset.name(), asset.bytes()));
    let files = WEB.files().filter_map(|file| Some((file.path().to_str()?, file.contents())));
    // An editor or a file manager may have left a file of its own in the folder.
    viewer.chain(files.filter(|(name, _)| {
        !name.starts_with('.') && (name.ends_with(".js") || name.ends_with(".css"))
    }))
}

/// The folder's path, `assets/DIGEST/`, which changes whenever one of the files does.
pub(crate) fn folder() -> &'static str {
    static FOLDER: LazyLock<String> = LazyLock::new(|| {
        let digest = all().fold(Sha256::new(), |digest, (_, bytes)| digest.chain_update(bytes));
        format!("assets/{}/", hex::encode(&digest.finalize()[..6]))
    });
    &FOLDER
}
