//! Every format: what it is called, and how it is recognised, read and written.

use super::foreign::{episode, legacy, open_fun, rpl1, vrs};
use super::input::Input;
use super::losses::Part;
use super::{
    Confidence, Format, Header, Opened, WriteError, binary, envelope, journal, json, share, text,
};
use crate::{Coding, ReadError, Replay};

/// Everything that is specific to one format.
pub(super) struct FormatSpec {
    pub(super) format: Format,
    name: &'static str,
    /// The usual extension and its synonyms, or none if a file name cannot select this format.
    extensions: &'static [&'static str],
    pub(super) detector: Detector,
    /// Reads the header alone. Only formats in which a few bytes can take long to decode have this.
    pub(super) header: Option<fn(&Input) -> Option<Header>>,
    pub(super) read: fn(&Input) -> Result<Opened, ReadError>,
    write: Option<WriteFn>,
    /// The parts of a replay that the format cannot hold.
    pub(super) drops: &'static [Part],
}

type WriteFn = fn(&Replay) -> Result<Vec<u8>, WriteError>;

/// How a format is recognised.
pub(super) enum Detector {
    Bytes(fn(&[u8]) -> bool),
    Text(fn(&Input) -> Confidence),
}

impl Confidence {
    fn strong_if(matches: bool) -> Self {
        if matches { Self::Strong } else { Self::Absent }
    }

    /// Matches a format by its prefix, unless the text is an episode log. That starts with a
    /// player's name, which may equal the prefix.
    fn by_prefix(input: &Input, recognises: impl Fn(&str) -> bool) -> Self {
        Self::strong_if(recognises(input.head()) && !episode::starts_with_whole_game(input.head()))
    }
}

/// Every format. Detection picks the first strong match, or else the first weak one.
pub(super) const FORMATS: &[FormatSpec] = &[
    FormatSpec {
        format: Format::Binary,
        name: "r2048",
        extensions: &["r2048", "binary"],
        detector: Detector::Bytes(envelope::recognises),
        header: Some(|input| binary::header(input.bytes)),
        read: |input| Ok(Opened::new(binary::decode(input.bytes)?, Format::Binary)),
        write: Some(|replay| Ok(replay.to_binary(Coding::Usual))),
        drops: &[],
    },
    FormatSpec {
        format: Format::Journal,
        name: "journal",
        extensions: &[],
        detector: Detector::Bytes(|bytes| bytes.starts_with(journal::MAGIC)),
        header: Some(|input| journal::header(input.bytes)),
        read: |input| Ok(journal::recover(input.bytes)?.opened),
        write: None,
        drops: &[Part::NewerSections],
    },
    FormatSpec {
        format: Format::OpenFun,
        name: "openfun",
        extensions: &[],
        detector: Detector::Text(|input| Confidence::strong_if(open_fun::recognises(input.head()))),
        header: None,
        read: |input| open_fun::read(input.unicode()?.as_bytes(), input.head()),
        write: None,
        drops: &[Part::NewerSections],
    },
    FormatSpec {
        format: Format::Json,
        name: "json",
        extensions: &["json"],
        detector: Detector::Text(|input| json::detect(input.head())),
        header: None,
        read: |input| Ok(Opened::new(json::decode(input.unicode()?)?, Format::Json)),
        write: Some(|replay| Ok(replay.to_json()?.into_bytes())),
        drops: &[Part::NewerSections],
    },
    FormatSpec {
        format: Format::VerseLegacy,
        name: "legacy",
        extensions: &[],
        detector: Detector::Text(|input| {
            Confidence::by_prefix(input, |head| legacy::recognises(head, || input.verse_symbols()))
        }),
        header: None,
        read: |input| legacy::decode(&input.verse_symbols()),
        write: None,
        drops: &[Part::NewerSections],
    },
    FormatSpec {
        format: Format::Vrs,
        name: "vrs",
        extensions: &["vrs"],
        detector: Detector::Text(|input| Confidence::by_prefix(input, vrs::recognises)),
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
            Part::ExactTimesUnless(vrs::keeps_time),
            Part::Note,
            Part::Bookmarks,
            Part::NewerSections,
        ],
    },
    FormatSpec {
        format: Format::Rpl1,
        name: "rpl1",
        extensions: &["rpl1"],
        detector: Detector::Text(|input| Confidence::by_prefix(input, rpl1::recognises_text)),
        header: None,
        read: |input| rpl1::decode_text(input.unicode()?),
        write: Some(rpl1::encode_text),
        drops: NOT_IN_RPL1,
    },
    FormatSpec {
        format: Format::Rpl1Binary,
        name: "rplb",
        extensions: &["rplb"],
        detector: Detector::Bytes(rpl1::recognises),
        header: None,
        read: |input| rpl1::decode(input.bytes),
        write: Some(rpl1::encode),
        drops: NOT_IN_RPL1,
    },
    FormatSpec {
        format: Format::Episode,
        name: "episode",
        extensions: &["episode"],
        detector: Detector::Text(|input| Confidence::strong_if(episode::recognises(input.head()))),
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
            Part::ExactPlayerIf(episode::changes_player),
            Part::Assisted,
            Part::UnknownTimes,
            Part::Note,
            Part::Bookmarks,
            Part::NewerSections,
        ],
    },
    FormatSpec {
        format: Format::Text,
        name: "txt",
        extensions: &["txt", "text"],
        detector: Detector::Text(|input| text::detect(input.head())),
        header: None,
        read: |input| Ok(Opened::new(text::decode(input.unicode()?)?, Format::Text)),
        write: Some(|replay| Ok(replay.to_text()?.into_bytes())),
        drops: &[Part::NewerSections],
    },
    FormatSpec {
        format: Format::ShareCode,
        name: "code",
        extensions: &[],
        detector: Detector::Text(|input| {
            Confidence::strong_if(share::has_share_code(input.text()))
        }),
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
    pub(super) fn spec(self) -> &'static FormatSpec {
        FORMATS.iter().find(|spec| spec.format == self).expect("every format is in the table")
    }

    /// Every format that this release knows.
    pub fn all() -> impl Iterator<Item = Self> {
        FORMATS.iter().map(|spec| spec.format)
    }

    /// One lower-case word for it.
    pub fn name(self) -> &'static str {
        self.spec().name
    }

    /// The extension that asks for a file to be written in this format, with no dot.
    pub fn extension(self) -> Option<&'static str> {
        self.spec().extensions.first().copied()
    }

    /// Other words that stand for its [extension](Format::extension).
    pub fn synonyms(self) -> &'static [&'static str] {
        self.spec().extensions.get(1..).unwrap_or_default()
    }

    /// Whether files in this format can be joined end to end, to make one that holds all their games.
    pub fn holds_many(self) -> bool {
        self == Self::Episode
    }
}

impl Replay {
    /// The bytes of a file in `format`. [`Replay::losses`] says what that leaves out.
    pub fn to_format(&self, format: Format) -> Result<Vec<u8>, WriteError> {
        format.spec().write.ok_or(WriteError::ReadOnly(format))?(self)
    }
}
