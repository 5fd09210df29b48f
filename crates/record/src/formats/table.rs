//! Every format: what it is called, and how it is recognised, read and written.

use std::path::Path;

use super::foreign::{episode, legacy, open_fun, rpl1, vrs};
use super::input::Input;
use super::losses::Part;
use super::{
    Format, Header, Opened, Sign, WriteError, binary, envelope, journal, json, share, text,
};
use crate::{Coding, ReadError, Replay};

pub(super) struct Row {
    pub(super) format: Format,
    name: &'static str,
    /// The usual extension and its synonyms, or none if no file is asked for in this format.
    extensions: &'static [&'static str],
    pub(super) signs: Signs,
    /// What is stated ahead of the moves, in formats where a few bytes can stand for a lot of work.
    pub(super) header: Option<fn(&Input) -> Option<Header>>,
    pub(super) read: fn(&Input) -> Result<Opened, ReadError>,
    write: Option<Write>,
    pub(super) drops: &'static [Part],
}

type Write = fn(&Replay) -> Result<Vec<u8>, WriteError>;

/// How a format is recognised.
pub(super) enum Signs {
    Bytes(fn(&[u8]) -> bool),
    Text(fn(&Input) -> Sign),
}

impl Sign {
    fn clear_if(is_clear: bool) -> Self {
        if is_clear { Self::Clear } else { Self::Absent }
    }

    /// An episode log starts with its player's name, which may be another format's prefix.
    fn by_prefix(input: &Input, recognises: impl Fn(&str) -> bool) -> Self {
        Self::clear_if(recognises(input.head()) && !episode::starts_with_whole_game(input.head()))
    }
}

/// The first row with a clear sign is taken, or failing that the first with a faint one.
pub(super) const FORMATS: &[Row] = &[
    Row {
        format: Format::Binary,
        name: "r2048",
        extensions: &["r2048", "binary"],
        signs: Signs::Bytes(envelope::recognises),
        header: Some(|input| binary::header(input.bytes)),
        read: |input| Ok(Opened::new(binary::decode(input.bytes)?, Format::Binary)),
        write: Some(|replay| Ok(replay.to_binary(Coding::Usual))),
        drops: &[],
    },
    Row {
        format: Format::Journal,
        name: "journal",
        extensions: &[],
        signs: Signs::Bytes(|bytes| bytes.starts_with(journal::MAGIC)),
        header: Some(|input| journal::header(input.bytes)),
        read: |input| Ok(journal::recover(input.bytes)?.opened),
        write: None,
        drops: &[Part::NewerSections],
    },
    Row {
        format: Format::OpenFun,
        name: "openfun",
        extensions: &[],
        signs: Signs::Text(|input| Sign::clear_if(open_fun::recognises(input.head()))),
        header: None,
        read: |input| open_fun::read(input.unicode()?.as_bytes(), input.head()),
        write: None,
        drops: &[Part::NewerSections],
    },
    Row {
        format: Format::Json,
        name: "json",
        extensions: &["json"],
        signs: Signs::Text(|input| json::sign(input.head())),
        header: None,
        read: |input| Ok(Opened::new(json::decode(input.unicode()?)?, Format::Json)),
        write: Some(|replay| Ok(replay.to_json()?.into_bytes())),
        drops: &[Part::NewerSections],
    },
    Row {
        format: Format::VerseLegacy,
        name: "legacy",
        extensions: &[],
        signs: Signs::Text(|input| {
            Sign::by_prefix(input, |head| legacy::recognises(head, || input.verse_symbols()))
        }),
        header: None,
        read: |input| legacy::decode(&input.verse_symbols()),
        write: None,
        drops: &[Part::NewerSections],
    },
    Row {
        format: Format::Vrs,
        name: "vrs",
        extensions: &["vrs"],
        signs: Signs::Text(|input| Sign::by_prefix(input, vrs::recognises)),
        header: None,
        read: |input| vrs::decode(&input.verse_symbols(), input.file),
        write: Some(Replay::to_vrs),
        drops: &[
            Part::Seed,
            Part::Seal,
            Part::Rules,
            Part::SingleStartingTile,
            Part::Target,
            Part::Claim,
            Part::Player,
            Part::Date,
            Part::Bot,
            Part::Assisted,
            Part::ExactTimes(vrs::keeps_time),
            Part::Note,
            Part::Bookmarks,
            Part::NewerSections,
        ],
    },
    Row {
        format: Format::Rpl1,
        name: "rpl1",
        extensions: &["rpl1"],
        signs: Signs::Text(|input| Sign::by_prefix(input, rpl1::recognises_text)),
        header: None,
        read: |input| rpl1::decode_text(input.unicode()?),
        write: Some(rpl1::encode_text),
        drops: NOT_IN_RPL1,
    },
    Row {
        format: Format::Rpl1Binary,
        name: "rplb",
        extensions: &["rplb"],
        signs: Signs::Bytes(rpl1::recognises),
        header: None,
        read: |input| rpl1::decode(input.bytes),
        write: Some(rpl1::encode),
        drops: NOT_IN_RPL1,
    },
    Row {
        format: Format::Episode,
        name: "episode",
        extensions: &["episode"],
        signs: Signs::Text(|input| Sign::clear_if(episode::recognises(input.head()))),
        header: None,
        read: |input| episode::decode(input.text(), input.not_unicode),
        write: Some(episode::encode),
        drops: &[
            Part::Seed,
            Part::Seal,
            Part::Rules,
            Part::SingleStartingTile,
            Part::Target,
            Part::FalseClaim,
            Part::ExactPlayer(episode::changes_player),
            Part::Assisted,
            Part::UnknownTimes,
            Part::Note,
            Part::Bookmarks,
            Part::NewerSections,
        ],
    },
    Row {
        format: Format::Text,
        name: "txt",
        extensions: &["txt", "text"],
        signs: Signs::Text(|input| text::sign(input.head())),
        header: None,
        read: |input| Ok(Opened::new(text::decode(input.unicode()?)?, Format::Text)),
        write: Some(|replay| Ok(replay.to_text()?.into_bytes())),
        drops: &[Part::NewerSections],
    },
    Row {
        format: Format::ShareCode,
        name: "code",
        extensions: &[],
        signs: Signs::Text(|input| Sign::clear_if(share::has_share_code(input.text()))),
        header: Some(|input| share::header(&input.codes)),
        // A code is ASCII and has a checksum, so the encoding of the chat around it does not matter.
        read: |input| share::decode(&input.codes),
        write: Some(|replay| Ok(format!("{}\n", replay.to_share_code()).into_bytes())),
        drops: &[Part::Times, Part::Note, Part::Bookmarks, Part::NewerSections],
    },
];

const NOT_IN_RPL1: &[Part] = &[
    Part::SeedIf(rpl1::drops_seed),
    Part::Seal,
    Part::Rules,
    Part::Target,
    Part::Claim,
    Part::Player,
    Part::Date,
    Part::Bot,
    Part::Assisted,
    Part::Note,
    Part::Bookmarks,
    Part::NewerSections,
];

impl Format {
    pub(super) fn row(self) -> &'static Row {
        FORMATS.iter().find(|row| row.format == self).expect("every form has a row")
    }

    /// Every format that this release knows.
    pub fn all() -> impl Iterator<Item = Self> {
        FORMATS.iter().map(|row| row.format)
    }

    /// One lower-case word for it.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The extension that asks for a file to be written in this format, with no dot.
    pub fn extension(self) -> Option<&'static str> {
        self.row().extensions.first().copied()
    }

    /// Other words that stand for its [extension](Format::extension).
    pub fn synonyms(self) -> &'static [&'static str] {
        self.row().extensions.get(1..).unwrap_or_default()
    }

    /// Whether files in this format can be joined end to end, to make one that holds all their games.
    pub fn holds_many(self) -> bool {
        self == Self::Episode
    }

    /// The format that a file's extension asks for, in either case. Reading never goes by it.
    pub fn of_path(path: &Path) -> Option<Self> {
        let asked = path.extension()?;
        let is_asked = |row: &&Row| row.extensions.iter().any(|it| asked.eq_ignore_ascii_case(it));
        FORMATS.iter().find(is_asked).map(|row| row.format)
    }
}

impl Replay {
    /// The bytes of a file in `format`. [`Replay::losses`] says what that leaves out.
    pub fn to_format(&self, format: Format) -> Result<Vec<u8>, WriteError> {
        format.row().write.ok_or(WriteError::ReadOnly(format))?(self)
    }
}
