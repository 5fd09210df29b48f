//! Paths as people type, paste or drag them into a terminal.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

/// The paths that the text may mean, the most literal first: the text itself, the text without its
/// quotes or escapes, and the path of a `file://` URL.
pub(crate) fn candidates(text: &str, home: Option<&Path>) -> Vec<PathBuf> {
    let text = text.trim();
    // Windows quotes a path without escaping its backslashes.
    let quoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let escaped = shlex::split(text).and_then(|words| <[String; 1]>::try_from(words).ok());
    let url = text.strip_prefix("file://").map(|path| percent_decode_str(path).decode_utf8_lossy());
    let escaped = escaped.as_ref().map(|[word]| word.as_str());
    let candidates = [Some(text), quoted, escaped, url.as_deref()];
    candidates.into_iter().flatten().map(|path| with_home(path, home)).collect()
}

/// The path with a leading `~` replaced by the home folder.
pub(crate) fn with_home(path: &str, home: Option<&Path>) -> PathBuf {
    match (Path::new(path).strip_prefix("~"), home) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
