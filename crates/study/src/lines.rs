//! Files of JSON lines that are only ever added to.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use replay2048_record::Library;
use serde::Serialize;

/// The lines that are not blank. With no file, there are none.
pub(crate) fn read(path: &Path) -> io::Result<Vec<String>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        bytes => bytes?,
    };
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.split(['\n', '\r', '\u{feff}']).filter(|line| !line.trim().is_empty());
    Ok(lines.map(str::to_owned).collect())
}

/// A line goes in with one write to the end of the file, so two processes never mix theirs.
pub(crate) fn append(library: &Library, path: &Path, line: &impl Serialize) -> io::Result<File> {
    library.create_root()?;
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    // A line that was cut short must not take this one with it.
    let start = if last == [b'\n'] { "" } else { "\n" };
    file.write_all(format!("{start}{}\n", serde_json::to_string(line)?).as_bytes())?;
    Ok(file)
}
