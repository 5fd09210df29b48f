//! The input to a format's reader: the bytes, and the same bytes decoded as text.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use super::HEAD_BYTES;
use super::share::{Code, has_share_code};
use crate::text::{self, NotUnicode};

#[derive(Default)]
pub(super) struct Input<'a> {
    pub(super) bytes: &'a [u8],
    /// The file's name, which only `.vrs` looks at.
    pub(super) file: Option<&'a Path>,
    /// The bytes as text. It is empty for a binary format.
    pub(super) decoded: Cow<'a, str>,
    /// Where [`Input::text`] is in `decoded`.
    pub(super) text: Range<usize>,
    /// Where [`Input::head`] is in `decoded`.
    head: Range<usize>,
    pub(super) not_unicode: Option<NotUnicode>,
    /// The share codes in the text, once that is known to be its format.
    pub(super) codes: Vec<Code>,
}

impl<'a> Input<'a> {
    pub(super) fn of_binary(bytes: &'a [u8]) -> Self {
        Self { bytes, ..Self::default() }
    }

    /// Decodes the first `length` bytes.
    pub(super) fn of_text(bytes: &'a [u8], length: usize, file: Option<&'a Path>) -> Self {
        let (decoded, not_unicode) = text::decode_lossy(&bytes[..length]);
        let range_of = |part: &str| {
            let start = part.as_ptr().addr() - decoded.as_ptr().addr();
            start..start + part.len()
        };
        let text = unfenced(&decoded);
        let start = text.trim_start();
        let head_end = (0..=HEAD_BYTES.min(start.len())).rfind(|&end| start.is_char_boundary(end));
        let (text, head) = (range_of(text), range_of(&start[..head_end.unwrap_or(0)]));
        Self { bytes, file, decoded, text, head, not_unicode, codes: Vec::new() }
    }

    /// The text, without any Markdown fence round it. It has `�` for bytes that are not Unicode, so
    /// most readers take [`Input::unicode`] instead.
    pub(super) fn text(&self) -> &str {
        &self.decoded[self.text.clone()]
    }

    /// The start of the text, past any white space.
    pub(super) fn head(&self) -> &str {
        &self.decoded[self.head.clone()]
    }

    /// The text, unless it would be garbled.
    pub(super) fn unicode(&self) -> Result<&str, NotUnicode> {
        self.not_unicode.map_or(Ok(self.text()), Err)
    }

    /// The text of one of 2048verse's formats, which may be saved as Unicode or as Latin-1.
    pub(super) fn verse_symbols(&self) -> Cow<'_, str> {
        self.unicode().map(Cow::from).unwrap_or_else(|_| {
            let symbols = text::decode_latin_1(self.bytes);
            let inside = unfenced(&symbols);
            if inside.len() == symbols.len() { symbols } else { inside.to_owned().into() }
        })
    }
}

/// Removes a Markdown fence, unless a share code starts on the fence's own line, where a language
/// would be named.
fn unfenced(text: &str) -> &str {
    match text::split_fence(text) {
        Some((language, inside)) if !has_share_code(language) => inside,
        _ => text,
    }
}
