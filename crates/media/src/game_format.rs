//! The formats that one game can be written in, and which of them a file name asks for.

use std::path::Path;

use replay2048_record::{Format, Replay, Timeline, WriteError};

use crate::{Clip, Error, Rendered};

/// A format for one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameFormat {
    /// A format that can be read back and verified.
    Replay(Format),
    /// A format that is only for watching.
    Medium(Medium),
}

/// A kind of file that is only for watching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// See [`gif`](crate::gif()).
    Gif,
    /// See [`html`](crate::html).
    Html,
}

impl Medium {
    /// Renders part or all of a game.
    pub fn render(self, timeline: &Timeline, clip: &Clip) -> Result<Rendered, Error> {
        match self {
            Self::Gif => crate::gif(timeline, clip),
            Self::Html => crate::html(timeline, clip),
        }
    }
}

impl GameFormat {
    /// Every format that has an extension.
    pub fn all() -> impl Iterator<Item = Self> {
        let replays = Format::all().filter(|format| format.extension().is_some());
        replays.map(Self::Replay).chain([Medium::Gif, Medium::Html].map(Self::Medium))
    }

    /// The format's file extensions, with no dot, the usual one first.
    pub fn extensions(self) -> Vec<&'static str> {
        match self {
            Self::Replay(format) => [format.extension().as_slice(), format.synonyms()].concat(),
            Self::Medium(Medium::Gif) => vec!["gif"],
            Self::Medium(Medium::Html) => vec!["html", "htm"],
        }
    }

    /// The format that a file's extension names, ignoring case.
    pub fn of_path(path: &Path) -> Option<Self> {
        let asked = path.extension()?;
        let is_asked = |extension: &&str| asked.eq_ignore_ascii_case(extension);
        Self::all().find(|format| format.extensions().iter().any(is_asked))
    }

    /// Whether such files can be joined end to end, to make one that holds all their games.
    pub fn holds_many(self) -> bool {
        matches!(self, Self::Replay(format) if format.holds_many())
    }

    /// Encodes the whole game in this format.
    pub fn encode(self, replay: &Replay) -> Result<Rendered, WriteError> {
        Ok(match self {
            Self::Replay(format) => {
                Rendered { bytes: replay.to_format(format)?, notices: Vec::new() }
            }
            Self::Medium(medium) => medium
                .render(&Timeline::new(replay.clone()), &Clip::default())
                .expect("the default clip fits every game"),
        })
    }
}

/// Encodes a game in the format that a file's extension names, or as `.r2048` if it names none.
///
/// The notices say what the file lacks, and each starts with the file's name.
pub fn encode_for_file(replay: &Replay, file: &Path) -> Result<Rendered, WriteError> {
    const WATCH_ONLY: &str = "it is only for watching, and cannot be verified or read back";
    let format = GameFormat::of_path(file).unwrap_or(GameFormat::Replay(Format::Binary));
    let Rendered { bytes, notices } = format.encode(replay)?;
    let file = file.display();
    let mut notices: Vec<_> = notices.iter().map(|notice| format!("{file}: {notice}")).collect();
    match format {
        GameFormat::Medium(_) => notices.push(format!("{file}: {WATCH_ONLY}")),
        GameFormat::Replay(format) => {
            let losses = replay.losses(format);
            if !losses.is_empty() {
                notices.push(format!("{file} cannot hold {}", losses.join(", ")));
            }
        }
    }
    Ok(Rendered { bytes, notices })
}
