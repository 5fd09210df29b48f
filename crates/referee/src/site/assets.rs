//! The site's scripts and styles, which share one folder with the viewer's.

use std::sync::LazyLock;

use sha2::{Digest, Sha256};

macro_rules! embedded {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("../../web/", $name)))),*] };
}

const OWN: &[(&str, &str)] = embedded![
    "contest.js",
    "front.js",
    "live.js",
    "morph.js",
    "play-entry.js",
    "play-game.js",
    "play-input.js",
    "play-private.js",
    "play-result.js",
    "play-saving.js",
    "play-words.js",
    "play.css",
    "play.js",
    "session-contest.js",
    "session-diagnosis.js",
    "session-http.js",
    "session-line.js",
    "session-memory.js",
    "session-moves.js",
    "session-receipt.js",
    "session-retry.js",
    "session.js",
    "sha256.js",
    "site.css",
    "standings.js",
    "times.js",
    "upload.js",
    "watch.css",
    "watch.js",
    "witness-game.js",
    "witness-seal.js",
    "witness.js",
];

/// Each file's name and contents.
pub(crate) fn all() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let viewer = replay2048_media::assets().iter().map(|asset| (asset.name(), asset.bytes()));
    viewer.chain(OWN.iter().map(|&(name, text)| (name, text.as_bytes())))
}

/// `assets/DIGEST/`, which changes whenever one of the files does.
pub(crate) fn folder() -> &'static str {
    static FOLDER: LazyLock<String> = LazyLock::new(|| {
        let digest = all().fold(Sha256::new(), |digest, (_, bytes)| digest.chain_update(bytes));
        format!("assets/{}/", hex::encode(&digest.finalize()[..6]))
    });
    &FOLDER
}
