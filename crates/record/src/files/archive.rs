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
use super::source::{Source, SourceKind, not_a_regular_file, sort_by_name};
use crate::limits::{self, LimitError};
use crate::{ErrorKind, Place, ReadError, is_named_zip};

/// How deep nested archives are opened. A web form's download, for example, may hold each player's
/// own archive.
const MAX_NESTING: usize = 2;
/// The most memory that is allocated in advance for a file, since its stated size may be false.
const MAX_INITIAL_CAPACITY: u64 = 64 << 10;
/// Spare capacity for the output buffer. Inflating is several times slower with less than this.
const INFLATION_SLACK: usize = 512;

/// An archive's bytes, which all its members share.
#[derive(Clone)]
struct SharedBytes(Arc<Vec<u8>>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

type Archive = ZipArchive<Cursor<SharedBytes>>;

/// One file in an archive.
#[derive(Clone)]
pub(super) struct Member {
    archive: Archive,
    index: usize,
    /// Its stated size when unpacked.
    pub(super) size: u64,
    has_utf_8_name: bool,
    /// Where the file's bytes are, if it is not compressed.
    stored: Option<UncompressedFile>,
}

/// An uncompressed file, which can be read from the archive without copying.
#[derive(Clone)]
struct UncompressedFile {
    archive: Arc<Vec<u8>>,
    range: Range<usize>,
    checksum: u32,
}

impl UncompressedFile {
    fn of(file: &ZipFile<Cursor<SharedBytes>>, archive: &Arc<Vec<u8>>) -> Option<Self> {
        let is_plain = file.compression() == CompressionMethod::Stored && !file.encrypted();
        let start = usize::try_from(file.data_start()?).ok()?;
        let range = start..start.checked_add(usize::try_from(file.size()).ok()?)?;
        (is_plain && file.compressed_size() == file.size()).then(|| Self {
            archive: archive.clone(),
            range,
            checksum: file.crc32(),
        })
    }

    fn bytes_if_intact(&self) -> Option<&[u8]> {
        self.archive.get(self.range.clone()).filter(|bytes| crc32fast::hash(bytes) == self.checksum)
    }
}

impl fmt::Debug for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Member({})", self.index)
    }
}

impl Member {
    /// A notice for the user, if the file's name may be garbled.
    pub(super) fn notice(&self) -> Option<String> {
        let notice = "its name in the archive is not UTF-8, and may be garbled; \
            to mend that, unpack the archive on the computer that made it, or pack it with UTF-8 names";
        (!self.has_utf_8_name).then(|| notice.to_owned())
    }

    pub(super) fn unpack(&self) -> Result<Cow<'_, [u8]>, ReadError> {
        if let Some(bytes) = self.stored.as_ref().and_then(UncompressedFile::bytes_if_intact) {
            return Ok(bytes.into());
        }
        let mut archive = self.archive.clone();
        check_supported(&archive.by_index_raw(self.index).map_err(from_zip_error)?)?;
        let file = archive.by_index(self.index).map_err(from_zip_error)?;
        // The stated size was counted against the limit, so reading stops just past it.
        let stated = file.size();
        LimitError::Input.fail_unless(stated <= limits::INPUT_BYTES as u64)?;
        let mut bytes =
            Vec::with_capacity(stated.min(MAX_INITIAL_CAPACITY) as usize + INFLATION_SLACK);
        file.take(stated + INFLATION_SLACK as u64).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 != stated {
            return Err(damaged("a file is not of its stated size"));
        }
        Ok(bytes.into())
    }
}

fn check_supported(file: &ZipFile<Cursor<SharedBytes>>) -> Result<(), ReadError> {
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

fn from_zip_error(error: ZipError) -> ReadError {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            ReadError::new(ErrorKind::Unsupported, format_args!("{error}; unpack it first"))
        }
        other => damaged(other),
    }
}

/// Whether a file of this name may be an archive. Office documents are zip files too, so the
/// content alone is not enough.
pub(super) fn may_be_zip_name(name: &Path) -> bool {
    name.extension().is_none() || is_named_zip(name)
}

pub(super) fn is_zip(name: &Path, bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..]) && may_be_zip_name(name)
}

/// Lists an archive's files in order of name. If there are none, it returns one source that fails
/// with the reason.
pub(super) fn list(place: &Place, bytes: Arc<Vec<u8>>) -> Vec<Source> {
    let bytes_left = limits::UNPACKED_BYTES;
    Budget { files: limits::BUNDLED_ENTRIES, bytes: bytes_left, nested_bytes: bytes_left }
        .list(place, bytes, 0)
        .unwrap_or_else(|error| vec![Source::failed(place.clone(), error)])
}

/// How much of each limit is left while an archive is listed.
#[derive(Clone, Copy)]
struct Budget {
    files: usize,
    bytes: u64,
    /// The bytes left for nested archives. Those are unpacked at once, so this is not refunded if
    /// one fails.
    nested_bytes: u64,
}

impl Budget {
    fn list(
        &mut self,
        place: &Place,
        bytes: Arc<Vec<u8>>,
        nesting: usize,
    ) -> Result<Vec<Source>, ReadError> {
        let mut archive =
            Archive::new(Cursor::new(SharedBytes(bytes.clone()))).map_err(from_zip_error)?;
        let (mut sources, mut nested) = (Vec::new(), Vec::new());
        for index in 0..archive.len() {
            let file = archive.by_index_data(index).map_err(from_zip_error)?;
            let has_utf_8_name = str::from_utf8(file.name_raw()).is_ok();
            let Some(place) =
                place_within(place, &file.name().map_err(from_zip_error)?, has_utf_8_name)
            else {
                continue;
            };
            let (size, is_link) = (file.size(), file.is_symlink());
            // If a file's own header is damaged, only that file fails, when it is unpacked.
            let stored = archive.by_index_raw(index).ok();
            let stored = stored.and_then(|file| UncompressedFile::of(&file, &bytes));
            self.files = self.files.checked_sub(1).ok_or(LimitError::BundledEntries)?;
            // A file past the limit for one file fails alone, and is never unpacked.
            let counted = if size <= limits::INPUT_BYTES as u64 { size } else { 0 };
            self.bytes = self.bytes.checked_sub(counted).ok_or(LimitError::Unpacked)?;
            let member = Member { archive: archive.clone(), index, size, has_utf_8_name, stored };
            if is_link {
                sources.push(Source { place, kind: not_a_regular_file() });
            } else if nesting < MAX_NESTING && is_named_zip(&place.name) {
                self.nested_bytes =
                    self.nested_bytes.checked_sub(counted).ok_or(LimitError::Unpacked)?;
                nested.push((place, member));
            } else {
                sources.push(Source { place, kind: SourceKind::Member(member) });
            }
        }
        for (place, member) in nested {
            sources.extend(self.list_nested(place, member, nesting + 1));
        }
        if archive.has_duplicate_names() {
            let cause = "the archive has several files or folders of one name, and only the last of them is \
                read; unpack it and rename the others";
            sources.push(Source::failed(place.clone(), ReadError::malformed(cause)));
        }
        if sources.is_empty() {
            return Err(ReadError::new(ErrorKind::Empty, "the archive has no files"));
        }
        sort_by_name(&mut sources);
        Ok(sources)
    }

    /// Lists a nested archive. If one player's archive is too large, only that one fails, and it
    /// uses none of the other players' budget.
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
