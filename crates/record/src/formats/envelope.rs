//! The frame of a binary replay: magic number, version, tagged sections, checksum.
//!
//! Every version keeps the magic number first and the checksum last.

use super::leb128;
use crate::{ErrorKind, ReadError};

pub(super) const MAGIC: &[u8; 4] = b"\x89R2K";
const VERSION: u8 = 1;
const END: u8 = 0;
const HEADER_BYTES: usize = MAGIC.len() + 1;
const CHECKSUM_BYTES: usize = 4;
/// The most bytes in a section's length. Four are enough for the largest file.
const MAX_LENGTH_BYTES: usize = 4;

/// A tag and its contents.
pub(super) type Section<'a> = (u8, &'a [u8]);

/// Whether a reader that does not know a tag may skip it. Lower-case letters are optional, and
/// capitals are not.
pub(super) fn is_optional(tag: u8) -> bool {
    tag & 0x20 != 0
}

/// Whether the bytes are a binary replay. Part of the magic number is enough, so that such a file
/// is reported as cut short.
pub(super) fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || (!bytes.is_empty() && MAGIC.starts_with(bytes))
}

pub(super) fn tag_name(tag: u8) -> String {
    format!("section '{}'", tag.escape_ascii())
}

pub(super) struct Writer(Vec<u8>);

impl Writer {
    pub(super) fn new() -> Self {
        Self([&MAGIC[..], &[VERSION]].concat())
    }

    pub(super) fn section(&mut self, tag: u8, contents: &[u8]) {
        self.0.push(tag);
        leb128::write(&mut self.0, contents.len() as u64);
        self.0.extend(contents);
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.0.push(END);
        let checksum = crc32fast::hash(&self.0);
        self.0.extend(checksum.to_le_bytes());
        self.0
    }
}

/// Checks a file's checksum and version, and returns its sections.
pub(super) fn read(file: &[u8]) -> Result<Vec<Section<'_>>, ReadError> {
    // The checksum comes first, so that damage is never taken for a newer release.
    if !has_valid_checksum(file) {
        return Err(diagnose(file));
    }
    if !file.starts_with(MAGIC) {
        return Err(ReadError::not_a_replay());
    }
    match file[MAGIC.len()] {
        VERSION => {}
        0 => return Err(ReadError::malformed("there is no format version 0")),
        newer => return Err(ReadError::newer(format_args!("format version {newer}"))),
    }
    match split_sections(&file[..file.len() - CHECKSUM_BYTES]) {
        Ok((sections, [])) => Ok(sections),
        Ok((_, rest)) => Err(trailing(rest.len())),
        Err(FramingError::Overrun(tag)) => Err(ReadError::malformed(format_args!(
            "the length of {} runs past the end",
            tag_name(tag)
        ))),
        Err(FramingError::Repeated(tag)) => {
            Err(ReadError::malformed(format_args!("{} is repeated", tag_name(tag))))
        }
        Err(FramingError::NoEnd) => Err(ReadError::malformed("the end mark is missing")),
    }
}

pub(crate) fn has_valid_checksum(file: &[u8]) -> bool {
    file.split_last_chunk().is_some_and(|(body, &checksum)| {
        body.len() > HEADER_BYTES && crc32fast::hash(body) == u32::from_le_bytes(checksum)
    })
}

/// Says what most likely happened to a file whose checksum fails.
fn diagnose(file: &[u8]) -> ReadError {
    match split_sections(file).map(|(_, rest)| rest.len().checked_sub(CHECKSUM_BYTES)) {
        Err(FramingError::Overrun(_) | FramingError::NoEnd) | Ok(None) => ReadError::new(
            ErrorKind::Truncated,
            format_args!("cut short at byte {}, or a length in it is damaged", file.len()),
        ),
        Ok(Some(extra)) if has_valid_checksum(&file[..file.len() - extra]) => trailing(extra),
        _ => ReadError::new(ErrorKind::Damaged, "damaged: its checksum does not match"),
    }
}

fn trailing(count: usize) -> ReadError {
    let bytes = crate::text::counted(count, "byte");
    ReadError::new(ErrorKind::TrailingBytes, format_args!("{bytes} after the end of the replay"))
}

/// Why a file could not be split into sections.
enum FramingError {
    Overrun(u8),
    Repeated(u8),
    NoEnd,
}

/// Returns the sections up to the end mark, and the bytes after it.
fn split_sections(file: &[u8]) -> Result<(Vec<Section<'_>>, &[u8]), FramingError> {
    let mut rest = file.get(HEADER_BYTES..).ok_or(FramingError::NoEnd)?;
    let mut sections: Vec<Section<'_>> = Vec::new();
    loop {
        let tag = *rest.split_off_first().ok_or(FramingError::NoEnd)?;
        if tag == END {
            return Ok((sections, rest));
        }
        if sections.iter().any(|&(seen, _)| seen == tag) {
            return Err(FramingError::Repeated(tag));
        }
        let length = leb128::read(&mut rest, MAX_LENGTH_BYTES).ok();
        let contents = length.and_then(|length| rest.split_off(..length as usize));
        sections.push((tag, contents.ok_or(FramingError::Overrun(tag))?));
    }
}
