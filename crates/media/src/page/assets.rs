//! The scripts and style sheets in `web`, built into the files that pages and sites use.

use std::sync::LazyLock;

use super::{compacted, linker, palette};

/// A file for a site to serve, such as a script or a style sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Asset {
    pub(super) name: &'static str,
    pub(super) text: &'static str,
}

impl Asset {
    /// The file's name, whose extension gives its type.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The file's contents.
    pub fn bytes(&self) -> &'static [u8] {
        self.text.as_bytes()
    }
}

macro_rules! web {
    ($($path:literal),* $(,)?) => {
        [$(Asset { name: $path, text: include_str!(concat!("../../web/", $path)) }),*]
    };
}

/// Modules that a site's other pages import too. In this list and the next, each module must come
/// after those that it imports.
const SHARED: &[Asset] =
    &web!["dom.js", "text.js", "slide.js", "board.js", "poll.js", "outlooks.js", "variations.js",];
const VIEWER: &[Asset] = &web![
    "viewer/game.js",
    "viewer/marks.js",
    "viewer/playback.js",
    "viewer/address.js",
    "viewer/arrows.js",
    "viewer/caption.js",
    "viewer/controls.js",
    "viewer/list.js",
    "viewer/grades.js",
    "viewer/pins.js",
    "viewer/review-marks.js",
    "viewer/review.js",
    "viewer/study.js",
    "viewer/speeds.js",
    "viewer/timeline.js",
    "viewer/main.js",
];
const VIEWER_STYLE: &str =
    concat!(include_str!("../../web/viewer.css"), include_str!("../../web/viewer-details.css"));
const ANALYSIS_STYLE: &str = include_str!("../../web/analysis.css");

static BASE_STYLE: LazyLock<String> =
    LazyLock::new(|| palette::rules() + include_str!("../../web/base.css"));

/// The files that a site serves, all from one folder, for [`Hosted`](super::Hosted) pages and for
/// its own pages.
///
/// Serve them all: their names and contents may differ in each release.
pub fn assets() -> &'static [Asset] {
    static ALL: LazyLock<Vec<Asset>> = LazyLock::new(|| {
        let built = [
            Asset { name: "base.css", text: &BASE_STYLE },
            Asset { name: "analysis.css", text: ANALYSIS_STYLE },
            Asset { name: "viewer.css", text: VIEWER_STYLE },
            Asset { name: "viewer.js", text: viewer_script() },
        ];
        [&built, SHARED].concat()
    });
    &ALL
}

/// The viewer's modules, linked into one classic script, since browsers load no modules from
/// `file:` addresses.
pub(super) fn viewer_script() -> &'static str {
    static SCRIPT: LazyLock<String> = LazyLock::new(|| {
        compacted(&linker::link(
            SHARED.iter().chain(VIEWER).map(|module| (module.name, module.text)),
        ))
    });
    &SCRIPT
}

pub(super) fn whole_style() -> &'static str {
    // This also drops any carriage returns, as a browser does before it checks the style's hash.
    static STYLE: LazyLock<String> =
        LazyLock::new(|| compacted(&[&BASE_STYLE, ANALYSIS_STYLE, VIEWER_STYLE].concat()));
    &STYLE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_is_linked_before_it_is_imported() {
        let script = viewer_script();
        for (at, _) in script.match_indices("= modules[") {
            let module = script[at + 2..].split_once(';').unwrap().0;
            assert!(script[..at].contains(&format!("\n{module} = ")), "{module}");
        }
        assert!(!script.contains("\nimport") && !script.contains("\nexport"));
    }

    #[test]
    fn inline_code_cannot_end_its_element() {
        for code in [viewer_script(), whole_style()].map(str::to_lowercase) {
            assert!(["</script", "</style", "<!--"].iter().all(|end| !code.contains(end)));
        }
    }
}
