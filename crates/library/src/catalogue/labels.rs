//! Titles, tags and claims. They are stored in a file of their own, so no game's file is rewritten.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::str::FromStr;

use replay2048_record::Library;
use replay2048_record::text::{is_unprintable, printable};
use serde::{Deserialize, Deserializer, Serialize};

use crate::games::Entry;
use crate::{json_lines, paths};

const VERSION: u32 = 1;

/// What the player has said about one game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Label {
    /// The game's title.
    pub title: Option<String>,
    /// The game's tags.
    pub tags: BTreeSet<String>,
    /// Whether the player says that this imported game is their own.
    pub claimed: bool,
}

/// One change to a [`Label`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Sets the title, or removes it if this is empty.
    Title(String),
    /// Adds a tag.
    Tag(Tag),
    /// Removes a tag.
    Untag(Tag),
    /// Makes or withdraws a claim.
    Claimed(bool),
    /// Removes the title, the tags and the claim, as when the game is permanently deleted.
    Clear,
}

/// A tag: one word, in lower case. It is parsed from what the player typed, with or without a `#`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tag(#[serde(deserialize_with = "deserialize_tag")] String);

/// The text was not a [`Tag`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a tag is one word, and does not start with -")]
pub struct ParseTagError;

/// One line of the labels file.
#[derive(Serialize, Deserialize)]
struct LabelLine {
    version: u32,
    game: String,
    change: Change,
}

/// The labels of a library's games.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    games: HashMap<String, Label>,
    blank: Label,
    notice: Option<String>,
}

impl Label {
    /// The title and tags on one line, safe to print.
    pub fn caption(&self) -> String {
        let tags = self.tags.iter().map(|tag| format!("#{tag}"));
        printable(&self.title.iter().cloned().chain(tags).collect::<Vec<_>>().join(" ")).into()
    }
}

impl FromStr for Tag {
    type Err = ParseTagError;

    fn from_str(text: &str) -> Result<Self, ParseTagError> {
        let tag = normalise_tag(text);
        let is_break = |symbol: char| symbol.is_whitespace() || is_unprintable(symbol);
        let is_word = !tag.is_empty() && !tag.starts_with('-') && !tag.contains(is_break);
        if is_word { Ok(Self(tag)) } else { Err(ParseTagError) }
    }
}

/// Gives a tag its standard spelling, whether it was typed here or edited into the file.
fn normalise_tag(text: &str) -> String {
    text.trim().trim_start_matches('#').to_lowercase()
}

fn deserialize_tag<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    String::deserialize(deserializer).map(|text| normalise_tag(&text))
}

impl Labels {
    /// Reads the library's labels. Lines that cannot be read are skipped, with a
    /// [notice](Self::notice).
    pub fn read(library: &Library) -> Self {
        let mut labels = Self::default();
        labels.notice = json_lines::read(&paths::labels(library), |line| labels.add(line));
        labels
    }

    /// Applies one line of the file. Returns `None` if the line is damaged or has another version.
    fn add(&mut self, line: &str) -> Option<()> {
        let Ok(LabelLine { version: VERSION, game, change }) = serde_json::from_str(line) else {
            return None;
        };
        let label = self.games.entry(game).or_default();
        match change {
            Change::Title(title) => label.title = Some(title).filter(|title| !title.is_empty()),
            Change::Tag(Tag(tag)) => drop(label.tags.insert(tag)),
            Change::Untag(Tag(tag)) => drop(label.tags.remove(&tag)),
            Change::Claimed(claimed) => label.claimed = claimed,
            Change::Clear => *label = Label::default(),
        }
        Some(())
    }

    /// A game's label, which is blank if it has never had one.
    pub fn of(&self, entry: &Entry) -> &Label {
        self.games.get(&entry.name()).unwrap_or(&self.blank)
    }

    /// A message for the user, if the file or any of its lines could not be read. Such lines are
    /// left in the file. The message starts with the file's path, which has not been made safe for
    /// a terminal.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    /// Stores a change. The change survives a power cut only after [`Labels::sync`].
    pub fn store(library: &Library, entry: &Entry, change: &Change) -> io::Result<()> {
        let line = LabelLine { version: VERSION, game: entry.name(), change: change.clone() };
        json_lines::append(library, &paths::labels(library), &line)
    }

    /// Waits until every stored change is on the disk.
    pub fn sync(library: &Library) -> io::Result<()> {
        json_lines::sync(&paths::labels(library))
    }
}
