//! Removing the letters that RTF, JSON and HTML put into the middle of a long word.

/// The longest tag or entity that is expected in the middle of a word.
const MAX_TAG_BYTES: usize = 200;

pub(super) fn is_rtf(text: &str) -> bool {
    text.trim_start().starts_with("{\\rtf")
}

pub(super) fn may_have_markup(text: &str) -> bool {
    text.contains(['\\', '<', '&'])
}

/// The text with a space for each piece of markup. Lines keep their numbers; in RTF, they are
/// those that a word processor shows.
pub(super) fn strip(text: &str) -> String {
    let is_rtf = is_rtf(text);
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(symbol) = rest.chars().next() {
        let markup =
            if is_rtf { rtf_markup(rest) } else { escape_or_tag(rest).map(|length| (length, " ")) };
        match markup.filter(|&(length, _)| rest.is_char_boundary(length)) {
            Some((length, shown)) => {
                plain += shown;
                rest = &rest[length..];
            }
            None => {
                plain.push(symbol);
                rest = &rest[symbol.len_utf8()..];
            }
        }
    }
    plain
}

/// The length of the markup that `text` starts with, and what it shows as.
fn rtf_markup(text: &str) -> Option<(usize, &'static str)> {
    let count =
        |bytes: &[u8], is_in: fn(&u8) -> bool| bytes.iter().take_while(|byte| is_in(byte)).count();
    match text.as_bytes() {
        [b'{' | b'}' | b'\r' | b'\n', ..] => Some((1, "")),
        [b'\\', b'\'', _, _, ..] => Some((4, " ")),
        [b'\\', b'\r' | b'\n', ..] => Some((2, "\n")),
        [b'\\', word @ ..] if word.first().is_some_and(u8::is_ascii_alphabetic) => {
            let letters = count(word, u8::is_ascii_alphabetic);
            let number = count(&word[letters..], |byte| byte.is_ascii_digit() || *byte == b'-');
            let space = usize::from(word.get(letters + number) == Some(&b' '));
            let ends_line = matches!(&word[..letters], b"par" | b"line");
            Some((1 + letters + number + space, if ends_line { "\n" } else { "" }))
        }
        [b'\\', _, ..] => Some((2, " ")),
        _ => None,
    }
}

fn escape_or_tag(text: &str) -> Option<usize> {
    let closed_by = |end: u8, is_inside: fn(&u8) -> bool| {
        let inside = text.bytes().skip(1).take(MAX_TAG_BYTES).take_while(is_inside).count();
        (text.as_bytes().get(inside + 1) == Some(&end)).then_some(inside + 2)
    };
    match text.as_bytes() {
        [b'\\', b'u', digits @ ..] if digits.get(..4)?.iter().all(u8::is_ascii_hexdigit) => Some(6),
        [b'\\', b'n' | b'r' | b't' | b'\\', ..] => Some(2),
        [b'<', ..] => closed_by(b'>', |byte| !matches!(byte, b'<' | b'>' | b'\n' | b'\r')),
        [b'&', ..] => closed_by(b';', |byte| byte.is_ascii_alphanumeric() || *byte == b'#'),
        _ => None,
    }
}
