//! Zip archives, read in memory. A file in one is unpacked only when it is opened.

use std::borrow::Cow;
use std::fmt;
use std::io::{Cursor, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use zip::read::ZipFile;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::member_name::place_within;
use super::source::{Content, Source, irregular, sort_by_name};
use crate::limits::{self, LimitError};
use crate::{ErrorKind, Place, ReadError, is_named_zip};

/// Archives within archives are opened this deep: players' own, in a web form's download.
const MOST_NESTED: usize = 2;
/// The most that is allocated on the word of a file's stated size.
const FIRST_ROOM: u64 = 64 << 10;
/// Inflating is several times slower when less room than this is left.
const INFLATION_SLACK: usize = 512;

#[derive(Clone)]
struct Shared(Arc<Vec<u8>>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

type Archive = ZipArchive<Cursor<Shared>>;

/// One file in an archive.
#[derive(Clone)]
pub(super) struct Member {
    archive: Archive,
    index: usize,
    has_utf_8_name: bool,
    /// Where it lies, if it is not compressed.
    stored: Option<Stored>,
}

#[derive(Clone)]
struct Stored {
    archive: Arc<Vec<u8>>,
    range: Range<usize>,
    checksum: u32,
}

impl Stored {
    fn of(file: &ZipFile<Cursor<Shared>>, archive: &Arc<Vec<u8>>) -> Option<Self> {
        let is_plain = file.compression() == CompressionMethod::Stored && !file.encrypted();
        let start = usize::try_from(file.data_start()?).ok()?;
        let range = start..start.checked_add(usize::try_from(file.size()).ok()?)?;
        (is_plain && file.compressed_size() == file.size()).then(|| Self {
            archive: archive.clone(),
            range,
            checksum: file.crc32(),
        })
    }

    fn if_sound(&self) -> Option<&[u8]> {
        self.archive.get(self.range.clone()).filter(|it| crc32fast::hash(it) == self.checksum)
    }
}

impl fmt::Debug for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Member({})", self.index)
    }
}

impl Member {
    /// A sentence for the user, if the file's name may not be shown as it was meant.
    pub(super) fn notice(&self) -> Option<String> {
        let notice = "its name in the archive is not UTF-8, and may be garbled; \
            to mend that, unpack the archive on the computer that made it, or pack it with UTF-8 names";
        (!self.has_utf_8_name).then(|| notice.to_owned())
    }

    pub(super) fn unpack(&self) -> Result<Cow<'_, [u8]>, ReadError> {
        if let Some(bytes) = self.stored.as_ref().and_then(Stored::if_sound) {
            return Ok(bytes.into());
        }
        let mut archive = self.archive.clone();
        check_supported(&archive.by_index_raw(self.index).map_err(fault)?)?;
        let file = archive.by_index(self.index).map_err(fault)?;
        // The stated size was counted against the limit, so no more than that is taken.
        let stated = file.size();
        LimitError::Input.unless(stated <= limits::INPUT_BYTES as u64)?;
        let mut bytes = Vec::with_capacity(stated.min(FIRST_ROOM) as usize + INFLATION_SLACK);
        file.take(stated + INFLATION_SLACK as u64).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 != stated {
            return Err(damaged("a file is not of its stated size"));
        }
        Ok(bytes.into())
    }
}

fn check_supported(file: &ZipFile<Cursor<Shared>>) -> Result<(), ReadError> {
    use CompressionMethod::{Deflate64, Deflated, Stored};

    let how = match file.compression() {
        _ if file.encrypted() => "encrypted with a password".to_owned(),
        Stored | Deflated | Deflate64 => return Ok(()),
        method => format!("compressed by another method than Deflate ({method})"),
    };
    let message = format!("it is {how}, which is not supported; unpack the archive first");
    Err(ReadError::new(ErrorKind::Unsupported, message))
}

fn damaged(cause: impl fmt::Display) -> ReadError {
    ReadError::new(ErrorKind::Damaged, format_args!("the archive is damaged or cut short: {cause}"))
}

fn fault(error: ZipError) -> ReadError {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            ReadError::new(ErrorKind::Unsupported, format_args!("{error}; unpack it first"))
        }
        other => damaged(other),
    }
}

/// Office documents are zip archives in all but name, so the name counts too.
pub(super) fn may_be_named(name: &Path) -> bool {
    name.extension().is_none() || is_named_zip(name)
}

pub(super) fn is_one(name: &Path, bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..]) && may_be_named(name)
}

/// Its files in order of name, or one source that fails with the reason why there are none.
pub(super) fn list(place: &Place, bytes: Arc<Vec<u8>>) -> Vec<Source> {
    let bytes_left = limits::UNPACKED_BYTES;
    Allowance { files: limits::BUNDLED_ENTRIES, bytes: bytes_left, nested_bytes: bytes_left }
        .list(place, bytes, 0)
        .unwrap_or_else(|error| vec![Source::failed(place.clone(), error)])
}

/// What is left of the limits.
#[derive(Clone, Copy)]
struct Allowance {
    files: usize,
    bytes: u64,
    /// For archives within, which are unpacked at once. This is never given back.
    nested_bytes: u64,
}

impl Allowance {
    fn list(
        &mut self,
        place: &Place,
        bytes: Arc<Vec<u8>>,
        nesting: usize,
    ) -> Result<Vec<Source>, ReadError> {
        let mut archive = Archive::new(Cursor::new(Shared(bytes.clone()))).map_err(fault)?;
        let (mut sources, mut nested) = (Vec::new(), Vec::new());
        for index in 0..archive.len() {
            let file = archive.by_index_raw(index).map_err(fault)?;
            let has_utf_8_name = str::from_utf8(file.name_raw()).is_ok();
            let Some(place) = place_within(place, &file.name().map_err(fault)?, has_utf_8_name)
            else {
                continue;
            };
            let (size, is_link) = (file.size(), file.is_symlink());
            let stored = Stored::of(&file, &bytes);
            drop(file);
            self.files = self.files.checked_sub(1).ok_or(LimitError::BundledEntries)?;
            // A file past the limit for one file fails alone, and is never unpacked.
            let counted = if size <= limits::INPUT_BYTES as u64 { size } else { 0 };
            self.bytes = self.bytes.checked_sub(counted).ok_or(LimitError::Unpacked)?;
            let member = Member { archive: archive.clone(), index, has_utf_8_name, stored };
            if is_link {
                sources.push(Source { place, content: irregular() });
            } else if nesting < MOST_NESTED && is_named_zip(&place.name) {
                self.nested_bytes =
                    self.nested_bytes.checked_sub(counted).ok_or(LimitError::Unpacked)?;
                nested.push((place, member));
            } else {
                sources.push(Source { place, content: Content::Member(member) });
            }
        }
        for (place, member) in nested {
            sources.extend(self.list_nested(place, member, nesting + 1));
        }
        if archive.has_duplicate_names() {
            let cause = "the archive has several files of one name, and only the last of them is \
                read; unpack it and rename the others";
            sources.push(Source::failed(place.clone(), ReadError::malformed(cause)));
        }
        if sources.is_empty() {
            return Err(ReadError::new(ErrorKind::Empty, "the archive has no files"));
        }
        sort_by_name(&mut sources);
        Ok(sources)
    }

    /// One player's oversized archive fails alone, and uses up nothing of the others' allowance.
    fn list_nested(&mut self, place: Place, member: Member, nesting: usize) -> Vec<Source> {
        let before = *self;
        let listed =
            member.unpack().and_then(|bytes| self.list(&place, bytes.into_owned().into(), nesting));
        listed.unwrap_or_else(|error| {
            (self.files, self.bytes) = (before.files, before.bytes);
            vec![Source::failed(place, error)]
        })
    }
}
