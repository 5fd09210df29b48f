//! The names of the files in a zip archive.
//!
//! The zip format says that a name that is not UTF-8 is in code page 437. But Windows writes its
//! own code page, and does not say which. In Shift-JIS, Big5 and GBK, the second byte of a
//! character may equal `\`, which some programs also use as the path separator.

use std::borrow::Cow;
use std::ffi::OsString;

use crate::Place;

/// Replaces a `\` that is really half of a character, since Windows would take it for a separator.
const HALF_CHARACTER: &str = "%5C";

/// The place of a file in an archive, or `None` for a folder or a skipped file. `..` is dropped, so
/// no name can lead out of the archive.
///
/// Unless the name `is_utf_8`, each of its characters stands for one byte.
pub(super) fn place_within(archive: &Place, name: &str, is_utf_8: bool) -> Option<Place> {
    let name = with_slashes(name, is_utf_8);
    let parts = name.split('/').filter(|part| !matches!(*part, "" | "." | ".."));
    let mut path = OsString::with_capacity(archive.name.as_os_str().len() + 1 + name.len());
    path.push(&archive.name);
    let mut depth = archive.depth;
    for part in parts {
        if is_skipped(part.as_bytes()) {
            return None;
        }
        path.push(std::path::MAIN_SEPARATOR_STR);
        path.push(part);
        depth += 1;
    }
    (depth > archive.depth && !name.ends_with('/')).then(|| Place::below(path.into(), depth))
}

/// The name with `/` in place of each `\` that ends a folder's name.
fn with_slashes(name: &str, is_utf_8: bool) -> Cow<'_, str> {
    if !name.contains('\\') {
        return name.into();
    }
    let has_slashes = name.contains('/');
    let (mut converted, mut may_be_half) = (String::new(), false);
    for symbol in name.chars() {
        match symbol {
            '\\' if may_be_half => converted += HALF_CHARACTER,
            '\\' => converted.push('/'),
            _ => converted.push(symbol),
        }
        // A name with slashes needs no other separator. Without them, bytes are taken in pairs.
        may_be_half = !symbol.is_ascii() && (has_slashes || (!is_utf_8 && !may_be_half));
    }
    converted.into()
}

/// Whether a file or folder of this name is hidden, or is metadata that macOS adds.
pub(super) fn is_skipped(name: &[u8]) -> bool {
    name.starts_with(b".") || name == b"__MACOSX"
}
