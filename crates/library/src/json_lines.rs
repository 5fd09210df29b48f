//! Append-only files with one JSON value on each line.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use replay2048_record::text::{counted, without_byte_order_mark};
use replay2048_record::{Library, create_private_folder};
use serde::Serialize;

/// Calls `parse` with each line that is not blank. A missing file has no lines.
///
/// Returns a notice for the user if the file cannot be read, or if `parse` returns `None` for any
/// line.
pub(crate) fn read(path: &Path, mut parse: impl FnMut(&str) -> Option<()>) -> Option<String> {
    let problem = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return None,
        Err(error) => format!("it cannot be read, and is not used: {error}"),
        Ok(bytes) => {
            // Each line is decoded alone, since a crash may have cut one off in mid-character.
            let (mut unread, mut advice) = (0, "");
            for line in bytes.split(|byte| matches!(byte, b'\n' | b'\r')) {
                match str::from_utf8(line).map(without_byte_order_mark) {
                    Ok(line) if line.trim().is_empty() || parse(line).is_some() => continue,
                    Ok(_) => {}
                    Err(_) => advice = "; if you edited the file, save it with the encoding UTF-8",
                }
                unread += 1;
            }
            if unread == 0 {
                return None;
            }
            let unread = counted(unread, "line");
            format!("{unread} damaged or from a newer release, and not used{advice}")
        }
    };
    Some(format!("{}: {problem}", path.display()))
}

/// Appends a line with a single write, so that the lines of two processes never mix.
pub(crate) fn append(library: &Library, path: &Path, line: &impl Serialize) -> io::Result<()> {
    library.create_root()?;
    path.parent().map_or(Ok(()), create_private_folder)?;
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    // If the last line was cut short, this one must start on a new line, or it would be unreadable
    // too.
    let start = if last == [b'\n'] { "" } else { "\n" };
    file.write_all(format!("{start}{}\n", serde_json::to_string(line)?).as_bytes())
}

/// Waits until every line is on the disk.
pub(crate) fn sync(path: &Path) -> io::Result<()> {
    match File::options().write(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        file => file?.sync_data(),
    }
}
