//! Turning names, notes, numbers and times into text for people.

use std::borrow::Cow;
use std::time::Duration;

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

/// Compact JSON with every unprintable character escaped. Parsers still read the same values.
pub fn printable_json(json: String) -> String {
    if !json.contains(is_unprintable) {
        return json;
    }
    let escaped = |symbol: char| match is_unprintable(symbol) {
        true => format!("\\u{:04x}", u32::from(symbol)),
        false => symbol.to_string(),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_never_survive() {
        assert_eq!(printable("a\x1b[2J\u{9b}\u{202e}\nЖ"), "a�[2J�� Ж");
        assert_eq!(printable_json("\"a\u{9b}\x7f\"".into()), r#""a\u009b\u007f""#);
    }

    #[test]
    fn numbers_and_times_read_naturally() {
        let numbers = [0, 999, 1000, 629_680, 10_000_000].map(grouped);
        assert_eq!(numbers, ["0", "999", "1,000", "629,680", "10,000,000"]);
        assert_eq!([counted(1, "move"), counted(0, "move")], ["1 move", "0 moves"]);
        assert_eq!([761, 3723].map(|s| clock(Duration::from_secs(s))), ["12:41", "1:02:03"]);
    }
}
