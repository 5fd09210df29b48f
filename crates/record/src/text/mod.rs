//! Reading text as people save it, and showing names, notes and numbers safely.

pub mod csv;

use std::borrow::Cow;
use std::time::Duration;

/// Bytes that are not Unicode text. It displays as where they are, and how to save the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} is not UTF-8 text; save the file again with the encoding UTF-8")]
pub struct NotUnicode {
    /// The first line with such bytes, counted from 1.
    pub line: usize,
}

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark. The mark is removed.
///
/// No other encoding is guessed at, since a wrong guess would silently garble names.
///
/// ```
/// use replay2048_record::text::{NotUnicode, decode};
///
/// assert_eq!(decode(b"\xff\xfeZ\0o\0\xeb\0").as_deref(), Ok("Zoë"));
/// assert_eq!(decode(b"Ada\nZo\xeb"), Err(NotUnicode { line: 2 }));
/// ```
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotUnicode> {
    let (text, error) = decode_lossy(bytes);
    error.map_or(Ok(text), Err)
}

/// As [`decode`], but it also gives the text on an error, with `�` for the bytes at fault.
pub(crate) fn decode_lossy(bytes: &[u8]) -> (Cow<'_, str>, Option<NotUnicode>) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // No text has a NUL, but UTF-16 with no mark is full of them, and can be valid UTF-8.
    let offset = text.find(if is_malformed { char::REPLACEMENT_CHARACTER } else { '\0' });
    let error = offset.map(|offset| NotUnicode { line: position(&text, offset).0 });
    (text, error)
}

/// Bytes as Latin-1, with the additions of Windows. Only formats whose symbols are single bytes use it.
pub(crate) fn decode_latin_1(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::WINDOWS_1252.decode(bytes).0
}

/// A line without a byte-order mark at its start. [`decode`] removes a file's first mark, but files
/// that were joined end to end may each have had one.
pub fn without_byte_order_mark(line: &str) -> &str {
    line.trim_start_matches('\u{feff}')
}

/// Splits text that is in a Markdown fence into the rest of the fence's first line, and the body.
/// The body starts with the line break, so that lines keep their numbers.
pub(crate) fn split_fence(text: &str) -> Option<(&str, &str)> {
    let inside = text.trim().strip_prefix("```")?;
    let (language, body) = inside.split_at(inside.find(['\n', '\r'])?);
    Some((language, body.strip_suffix("```").unwrap_or(body)))
}

/// The line and column of a byte offset, both counted from 1.
pub fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = text.get(..offset).unwrap_or(text);
    // A carriage return by itself ends a line too.
    let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
    (
        breaks + 1,
        before.chars().rev().take_while(|symbol| !matches!(symbol, '\n' | '\r')).count() + 1,
    )
}

/// Whether a terminal or a page would act on this character instead of showing it.
pub fn is_unprintable(symbol: char) -> bool {
    let reorders_or_breaks = matches!(
        symbol,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    symbol.is_control() || reorders_or_breaks
}

/// The text as one harmless line: breaks and tabs become spaces, other controls become `�`.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let shown = text.chars().map(|symbol| match symbol {
        '\n' | '\t' => ' ',
        _ if is_unprintable(symbol) => char::REPLACEMENT_CHARACTER,
        _ => symbol,
    });
    shown.collect::<String>().into()
}

/// One line of JSON with every unprintable character escaped, so that it is safe for a terminal.
///
/// # Panics
///
/// If JSON cannot hold the value, such as a map with lists for keys.
pub fn json(value: &(impl serde::Serialize + ?Sized)) -> String {
    let json = serde_json::to_string(value).expect("the value has only string keys");
    if !json.contains(is_unprintable) {
        return json;
    }
    let escaped = |symbol: char| {
        if is_unprintable(symbol) {
            format!("\\u{:04x}", u32::from(symbol))
        } else {
            symbol.to_string()
        }
    };
    json.chars().map(escaped).collect()
}

/// A number with commas between its thousands: `20,316`.
pub fn grouped(number: u64) -> String {
    let mut digits = number.to_string();
    for comma in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(comma, ',');
    }
    digits
}

/// A number of things: `1 move`, `1,404 moves`.
pub fn counted(count: usize, thing: &str) -> String {
    format!("{} {thing}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// A duration as a clock shows it: `12:41`, or `1:02:03` from an hour up.
pub fn clock(time: Duration) -> String {
    let seconds = time.as_secs();
    match seconds / 3600 {
        0 => format!("{}:{:02}", seconds / 60, seconds % 60),
        hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
    }
}

/// As [`clock`], with tenths of a second, rounded down: `12:41.7`.
pub fn clock_in_tenths(time: Duration) -> String {
    format!("{}.{}", clock(time), time.subsec_millis() / 100)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_replaced_or_escaped() {
        assert_eq!(printable("a\x1b[2J\u{9b}\u{202e}\nЖ"), "a�[2J�� Ж");
        assert_eq!(json("a\u{9b}\x7f"), r#""a\u009b\u007f""#);
    }

    #[test]
    fn numbers_and_times_read_naturally() {
        let numbers = [0, 999, 1000, 629_680, 10_000_000].map(grouped);
        assert_eq!(numbers, ["0", "999", "1,000", "629,680", "10,000,000"]);
        assert_eq!([counted(1, "move"), counted(0, "move")], ["1 move", "0 moves"]);
        assert_eq!(
            [761, 3723].map(|seconds| clock(Duration::from_secs(seconds))),
            ["12:41", "1:02:03"]
        );
        assert_eq!(clock_in_tenths(Duration::from_millis(59_999)), "0:59.9");
    }
}
