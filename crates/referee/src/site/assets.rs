//! The site's scripts, styles and icons, which share one folder with the viewer's.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use replay2048_media::compacted;
use sha2::{Digest, Sha256};

/// The embedded files. Cargo notices a change to any of them, but notices a new file only when it
/// next builds this crate.
static WEB: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");

/// The sides of the icons, in pixels: Apple's, and the two that a manifest needs.
pub(super) const ICON_SIDES: [u16; 3] = [180, 192, 512];

static SOURCES: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
    let viewer = replay2048_media::assets().iter().map(|asset| (asset.name(), asset.bytes()));
    let files = WEB.files().filter_map(|file| Some((file.path().to_str()?, file.contents())));
    // An editor or a file manager may have left a file of its own in the folder.
    let files = files.filter(|(name, _)| {
        !name.starts_with('.') && (name.ends_with(".js") || name.ends_with(".css"))
    });
    viewer
        .chain(files)
        .map(|(name, bytes)| (name, compacted(&String::from_utf8_lossy(bytes))))
        .collect()
});

/// Each file's name and contents.
pub(crate) fn all() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    static ICONS: LazyLock<[(String, Vec<u8>); 3]> =
        LazyLock::new(|| ICON_SIDES.map(|side| (icon_name(side), replay2048_media::logo(side))));
    let sources = SOURCES.iter().map(|(name, text)| (*name, text.as_bytes()));
    sources.chain(ICONS.iter().map(|(name, png)| (name.as_str(), png.as_slice())))
}

pub(super) fn icon_name(side: u16) -> String {
    format!("icon-{side}.png")
}

/// The folder's path, `assets/DIGEST/`, which changes whenever one of the files does.
pub(crate) fn folder() -> &'static str {
    static FOLDER: LazyLock<String> = LazyLock::new(|| {
        let digest = all().fold(Sha256::new(), |digest, (_, bytes)| digest.chain_update(bytes));
        format!("assets/{}/", hex::encode(&digest.finalize()[..6]))
    });
    &FOLDER
}

/// The modules that one imports, directly or not. A page names them all, so that a browser need not find
/// them out one round trip at a time.
pub(super) fn imports_of(module: &'static str) -> Vec<&'static str> {
    let mut found = vec![module];
    for next in 0.. {
        let Some(&module) = found.get(next) else { break };
        let source =
            SOURCES.iter().find(|(name, _)| *name == module).map_or("", |(_, source)| source);
        for name in source.split(" from \"./").skip(1).filter_map(|rest| rest.split('"').next()) {
            if !found.contains(&name) {
                found.push(name);
            }
        }
    }
    found.split_off(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_string_spans_lines_and_every_import_is_served() {
        for (name, source) in SOURCES.iter().filter(|(name, _)| name.ends_with(".js")) {
            assert!(source.lines().all(|line| line.matches('`').count() % 2 == 0), "{name}");
            for import in imports_of(name) {
                assert!(all().any(|(served, _)| served == import), "{name} imports {import}");
            }
        }
        assert_eq!(imports_of("board.js"), ["dom.js"]);
    }
}
