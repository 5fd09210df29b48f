//! Titles, tags and claims. They are kept beside the games, so no game's file is rewritten.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io;
use std::path::PathBuf;

use replay2048_record::text::{counted, is_unprintable, printable};
use replay2048_record::{Entry, Library};
use serde::{Deserialize, Serialize};

use crate::lines;

const VERSION: u32 = 1;

/// What the player has said about one game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Label {
    /// Its name.
    pub title: Option<String>,
    /// Its tags.
    pub tags: BTreeSet<String>,
    /// Whether it is an imported game that the player says is their own.
    pub claimed: bool,
}

/// One change to a [`Label`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Change {
    /// Sets the title, or removes it if this is empty.
    Title(String),
    /// Adds a tag.
    Tag(String),
    /// Removes a tag.
    Untag(String),
    /// Makes or withdraws a claim.
    Claimed(bool),
    /// Removes the title, the tags and the claim, as when the game is deleted for good.
    Clear,
}

#[derive(Serialize, Deserialize)]
struct Line {
    version: u32,
    game: String,
    change: Change,
}

/// The labels of a library's games.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    games: HashMap<String, Label>,
    blank: Label,
    unread_lines: usize,
}

impl Label {
    /// The title and tags on one line, safe to print.
    pub fn caption(&self) -> String {
        let tags = self.tags.iter().map(|tag| format!("#{tag}"));
        printable(&self.title.iter().cloned().chain(tags).collect::<Vec<_>>().join(" ")).into()
    }
}

impl Change {
    /// Adds a tag as it was typed, which must be one word.
    pub fn tag(text: &str) -> io::Result<Self> {
        let tag = plain_tag(text);
        let is_break = |symbol: char| symbol.is_whitespace() || is_unprintable(symbol);
        if tag.is_empty() || tag.starts_with('-') || tag.contains(is_break) {
            let rule = "a tag is one word, and does not start with -";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, rule));
        }
        Ok(Self::Tag(tag))
    }
}

/// The one spelling of a tag, whether it was typed here or written into the file by hand.
fn plain_tag(text: &str) -> String {
    text.trim().trim_start_matches('#').to_lowercase()
}

/// It stays the same while a game goes from journal to saved file, or to the bin, and back.
pub(crate) fn name(entry: &Entry) -> String {
    let folder = if entry.is_own() { "games" } else { "imported" };
    format!("{folder}/{}", entry.path().file_stem().unwrap_or_default().to_string_lossy())
}

impl Labels {
    /// The file that holds them. It may not exist.
    pub fn path(library: &Library) -> PathBuf {
        library.root().join("labels.jsonl")
    }

    /// Reads the library's labels. With no file, there are none.
    pub fn read(library: &Library) -> io::Result<Self> {
        let mut labels = Self::default();
        for line in lines::read(&Self::path(library))? {
            let Ok(Line { version: VERSION, game, change }) = serde_json::from_str(&line) else {
                labels.unread_lines += 1;
                continue;
            };
            let label = labels.games.entry(game).or_default();
            match change {
                Change::Title(title) => label.title = Some(title).filter(|it| !it.is_empty()),
                Change::Tag(tag) => drop(label.tags.insert(plain_tag(&tag))),
                Change::Untag(tag) => drop(label.tags.remove(&plain_tag(&tag))),
                Change::Claimed(claimed) => label.claimed = claimed,
                Change::Clear => *label = Label::default(),
            }
        }
        Ok(labels)
    }

    /// A game's label, which is blank if it has never had one.
    pub fn of(&self, entry: &Entry) -> &Label {
        self.games.get(&name(entry)).unwrap_or(&self.blank)
    }

    /// A warning, if any lines could not be read. They stay in the file.
    pub fn damage(&self) -> Option<String> {
        let lines = counted(self.unread_lines, "line");
        (self.unread_lines > 0)
            .then(|| format!("labels.jsonl: {lines} damaged or from a newer release, and not used"))
    }

    /// Stores a change. It gives the file, which is yet to be [synced](File::sync_data).
    pub fn store(library: &Library, entry: &Entry, change: &Change) -> io::Result<File> {
        let line = Line { version: VERSION, game: name(entry), change: change.clone() };
        lines::append(library, &Self::path(library), &line)
    }
}
