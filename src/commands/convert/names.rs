//! Chooses safe, distinct names for the files in a folder of converted games. A source's name is
//! untrusted, since it may come from anyone's zip archive.
//!
//! With the argument `games`, `games/ada/1.r2048` becomes `ada/1`. `chat.txt:12` becomes `chat-12`.
//! A name that is taken, even in another letter case, gets a number: `1-2`. A character that some
//! system forbids becomes `-`, a name is cut at 200 bytes, and only the innermost eight folders are
//! kept.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use replay2048_record::text::is_unprintable;
use unicode_normalization::UnicodeNormalization;

/// Most file systems allow 255 bytes. This leaves room for a number and an extension.
const MAX_NAME_BYTES: usize = 200;
const MAX_FOLDERS: usize = 8;

pub(super) struct Names<'a> {
    arguments: HashSet<&'a Path>,
    extension: &'static str,
    /// Maps each name in use to the last number that was added to it. The keys are decomposed and
    /// in lower case, because some file systems ignore those differences.
    taken: HashMap<String, usize>,
}

impl<'a> Names<'a> {
    pub(super) fn new(arguments: &'a [PathBuf], extension: &'static str) -> Self {
        let arguments = arguments.iter().map(PathBuf::as_path).collect();
        Self { arguments, extension, taken: HashMap::new() }
    }

    /// Returns a relative path that no other source has, and whether a number had to be added.
    pub(super) fn take(&mut self, source: &Path) -> (PathBuf, bool) {
        let wanted = self.wanted(source);
        let key = |name: &str| name.nfd().flat_map(char::to_lowercase).collect::<String>();
        let mut name = wanted.clone();
        while self.taken.contains_key(&key(&name)) {
            let number = self.taken.entry(key(&wanted)).or_default();
            *number += 1;
            name = format!("{wanted}-{number}");
        }
        self.taken.insert(key(&name), 1);
        (format!("{name}.{}", self.extension).into(), name != wanted)
    }

    /// The source's path within the folder or archive that was named, without its extension. If
    /// several arguments were given, each folder or archive gets a subfolder of its own.
    fn wanted(&self, source: &Path) -> String {
        let root =
            source.ancestors().skip(1).filter(|folder| self.arguments.contains(folder)).last();
        let root = match root {
            Some(root) if self.arguments.len() == 1 => Some(root),
            Some(root) => root.parent(),
            None => source.parent(),
        };
        let within = root.and_then(|root| source.strip_prefix(root).ok()).unwrap_or(source);
        let mut parts = within.components().rev().filter_map(|part| match part {
            Component::Normal(part) => Some(part.to_string_lossy()),
            _ => None,
        });
        let mut path = sanitize(&stem(&parts.next().unwrap_or_default()));
        for folder in parts.take(MAX_FOLDERS) {
            path = format!("{}/{path}", sanitize(folder.strip_suffix(".zip").unwrap_or(&folder)));
        }
        path
    }
}

/// Removes the extension: `game.r2048` becomes `game`, and `chat.txt:12` becomes `chat:12`.
fn stem(name: &str) -> String {
    let is_line =
        |&colon: &usize| name[colon + 1..].chars().all(|symbol| matches!(symbol, '0'..='9' | '#'));
    let (file, line) = name.split_at(name.rfind(':').filter(is_line).unwrap_or(name.len()));
    format!("{}{line}", file.rsplit_once('.').map_or(file, |(stem, _)| stem))
}

/// Makes a name valid on every system. The result is not hidden, and does not look like an option.
fn sanitize(name: &str) -> String {
    let is_forbidden = |symbol| is_unprintable(symbol) || r#"<>:"/\|?*#"#.contains(symbol);
    let within_limit = name.char_indices().take_while(|&(at, _)| at < MAX_NAME_BYTES);
    let name: String =
        within_limit.map(|(_, symbol)| if is_forbidden(symbol) { '-' } else { symbol }).collect();
    match name.trim_matches(['.', ' ', '-']) {
        "" => "replay".into(),
        name if is_device_on_windows(name) => format!("_{name}"),
        name => name.into(),
    }
}

fn is_device_on_windows(name: &str) -> bool {
    let word = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    let port = word.strip_suffix(char::is_numeric);
    matches!(&*word, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || matches!(port, Some("com" | "lpt"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(arguments: &[&str], sources: &[&str]) -> Vec<PathBuf> {
        let arguments: Vec<_> = arguments.iter().map(PathBuf::from).collect();
        let mut names = Names::new(&arguments, "txt");
        sources.iter().map(|source| names.take(source.as_ref()).0).collect()
    }

    #[test]
    fn a_name_is_the_path_within_the_folder_or_archive_given() {
        assert_eq!(
            names(&["in/"], &["in/1.5.r2048", "in/ada.zip/a/b", "in/chat.txt:12#2"]),
            ["1.5.txt", "ada/a/b.txt", "chat-12-2.txt"].map(Path::new)
        );
        assert_eq!(
            names(
                &["x/old", "new.zip", "..", "x/y.vrs"],
                &["x/old/1", "new.zip/1", "../2", "x/y.vrs", "-"]
            ),
            ["old/1.txt", "new/1.txt", "2.txt", "y.txt", "replay.txt"].map(Path::new)
        );
    }

    #[test]
    fn names_differ_on_every_file_system() {
        assert_eq!(
            names(&[], &["é.a", "É-2.a", "e\u{301}.b", "é-3", "É"]),
            ["é.txt", "É-2.txt", "e\u{301}-3.txt", "é-3-2.txt", "É-4.txt"].map(Path::new)
        );
    }

    #[test]
    fn any_name_is_made_valid_on_every_system() {
        let cases = [
            ("C:", "C"),
            (".. ", "replay"),
            ("-rf", "rf"),
            ("a\x1b[2J|b", "a-[2J-b"),
            ("NUL.tar", "_NUL.tar"),
            ("com1", "_com1"),
            ("common", "common"),
        ];
        assert_eq!(cases.map(|(name, _)| sanitize(name)), cases.map(|(_, safe)| safe));
        assert_eq!(sanitize(&"é".repeat(999)).len(), MAX_NAME_BYTES);
    }
}
