//! Turning the names of files and folders into players' names.

use std::path::{Path, PathBuf};

use replay2048_record::{Report, is_named_zip};

/// The folder or archive that an entry is directly in.
pub(super) fn folder_of(report: &Report) -> &Path {
    report.file().parent().unwrap_or(Path::new(""))
}

/// The name of a folder, or of an archive without its extension.
pub(super) fn name_of(folder: &Path) -> String {
    // `.` and `..` have no name until they are resolved.
    let resolved = || Path::new(".").join(folder).canonicalize().ok();
    let folder = folder.file_name().map(PathBuf::from).or_else(resolved).unwrap_or_default();
    let name = if is_named_zip(&folder) { folder.file_stem() } else { folder.file_name() };
    escaped(name.unwrap_or_default())
}

/// A path as text, with `%D5` and the like for bytes that are not UTF-8. With `�` for each, names
/// in another encoding would all come out the same.
pub(super) fn escaped(path: impl AsRef<Path>) -> String {
    let mut text = String::new();
    for chunk in path.as_ref().as_os_str().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}
