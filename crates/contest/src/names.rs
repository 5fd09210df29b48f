//! The rule for players' names: when two are the same, when they look alike, and what a search finds.
//!
//! ```
//! use replay2048_contest::names::{Appearance, Search, normalize};
//!
//! assert_eq!(normalize(" Zoe\u{308}  Li"), "Zoë Li");
//! assert!(Appearance::of("AIice").is_like(&Appearance::of("Alice")));
//! assert!(Search::new("o'brien").finds("Seán O’Brien"));
//! ```

use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

use crate::club::MemberId;

/// The usual spelling of a name: composed (NFC), with one plain space between its words. Two names
/// are the same name if this is equal.
pub fn normalize(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

const GUEST: &str = "Guest ";
const GUEST_DIGITS: usize = 6;
const REMOVED: &str = "Removed player ";

/// The name that a guest's games are sealed under.
pub fn of_guest(id: MemberId) -> String {
    format!("{GUEST}{}", &id.to_string()[..GUEST_DIGITS])
}

/// What stands for the name of an entry that has been removed.
pub fn of_removed(entry: i64) -> String {
    format!("{REMOVED}{entry}")
}

/// Whether a name starts like [a guest's](of_guest).
pub fn is_guests(name: &str) -> bool {
    let digits = name.strip_prefix(GUEST).and_then(|rest| rest.get(..GUEST_DIGITS));
    digits.is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// Whether only the referee may give this name to anyone.
pub fn is_reserved(name: &str) -> bool {
    is_guests(name) || name.starts_with(REMOVED)
}

/// Two keys for how a name looks. Each is the name without accents, spaces or invisible characters,
/// and with look-alike letters made equal by Unicode's table of confusables.
///
/// There are two keys because one would match too many names: `I` looks like `l`, and is the
/// capital of `i`, but `Ella` and `Elia` are easy to tell apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Appearance {
    /// The key by shape, which is equal for `Alice` and `AIice`.
    pub shape: String,
    /// The key that ignores case, which is equal for `Alice` and `ALICE`.
    pub caseless: String,
}

impl Appearance {
    /// Identifies the rule and the Unicode tables in use. Whoever stores keys must compute them
    /// again when this changes.
    pub fn version() -> String {
        const RULE: u32 = 1;
        let tables = (
            char::UNICODE_VERSION,
            unicode_normalization::UNICODE_VERSION,
            unicode_security::UNICODE_VERSION,
        );
        format!("{RULE} {tables:?}")
    }

    /// The keys of a name.
    pub fn of(name: &str) -> Self {
        let letters = || name.nfkd().filter(|&symbol| !is_ignored(symbol));
        Self { shape: shape(letters()), caseless: shape(letters().flat_map(fold_case)) }
    }

    /// Whether one name could be taken for the other.
    pub fn is_like(&self, other: &Self) -> bool {
        self.shape == other.shape || self.caseless == other.caseless
    }

    /// Whether the name has nothing that can be seen.
    pub fn is_blank(&self) -> bool {
        self.shape.is_empty()
    }
}

/// One key that is equal for names that look alike, for use in a map. It must cover both case and
/// shape, so unlike [`Appearance`] it is also equal for `Ella` and `Elia`.
pub fn confusable_key(name: &str) -> String {
    let key = Appearance::of(name).caseless.replace(['i', 'L'], "l");
    if key.is_empty() { name.to_owned() } else { key }
}

fn shape(letters: impl Iterator<Item = char>) -> String {
    // The table turns `I` into `l`. If `L` became `l` too, `Ian` would look like `Lan`.
    let lower = |text: String| -> String {
        let lower = |symbol: char| symbol.to_lowercase().map(move |lower| (symbol, lower));
        let symbols = skeleton(&text).filter(|&symbol| !is_ignored(symbol)).flat_map(lower);
        symbols.map(|(symbol, lower)| if symbol == 'L' { symbol } else { lower }).collect()
    };
    // A small letter may have a look-alike that its capital lacks, as `m` has `rn`.
    lower(lower(letters.collect()))
}

/// A search for part of a name, which ignores what [`search_key`] leaves out.
#[derive(Clone, Debug, Default)]
pub struct Search {
    text: String,
    key: String,
}

impl Search {
    /// An empty search finds every name.
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), key: search_key(text) }
    }

    /// Whether the name has what is searched for.
    pub fn finds(&self, name: &str) -> bool {
        // The key is empty for a search such as a lone apostrophe, so the exact text is used
        // instead.
        if self.key.is_empty() {
            name.contains(&self.text)
        } else {
            search_key(name).contains(&self.key)
        }
    }
}

/// The text without case, accents, spaces, hyphens and apostrophes.
pub fn search_key(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    for symbol in text.chars() {
        match symbol {
            '\'' | '`' | '´' | '‘' | '’' | '‛' | '′' | 'ʹ' | 'ʻ' | 'ʼ' | 'ʾ' | 'ʿ' | 'ꞌ' | '＇' =>
                {}
            ' ' | '-' | '\u{2010}'..='\u{2015}' => {}
            '!'..='~' => key.push(symbol.to_ascii_lowercase()),
            _ => symbol.nfkd().filter(|&part| !is_ignored(part)).flat_map(fold_case).for_each(
                |letter| {
                    push_plain_letter(&mut key, letter);
                },
            ),
        }
    }
    key
}

/// Adds a letter as people type it in ASCII. Unicode does not decompose these into a letter and an
/// accent.
fn push_plain_letter(key: &mut String, letter: char) {
    match letter {
        'æ' => key.push_str("ae"),
        'œ' => key.push_str("oe"),
        'ß' => key.push_str("ss"),
        'þ' => key.push_str("th"),
        'đ' | 'ð' => key.push('d'),
        'ħ' => key.push('h'),
        'ł' => key.push('l'),
        'ø' => key.push('o'),
        _ => key.push(letter),
    }
}

/// Folds case by converting to upper case first, so that `ß` equals `ss`, and `ς` equals `σ`.
fn fold_case(symbol: char) -> impl Iterator<Item = char> {
    symbol.to_uppercase().flat_map(char::to_lowercase)
}

/// Whether a character is a space, an accent or invisible. The marks of other scripts are kept,
/// since many are vowels.
fn is_ignored(symbol: char) -> bool {
    const BLANK_BRAILLE: char = '\u{2800}';
    // A skeleton leaves out Unicode's default ignorable code points.
    let is_invisible = || skeleton(symbol.encode_utf8(&mut [0; 4])).next().is_none();
    symbol.is_whitespace()
        || matches!(symbol, '\u{300}'..='\u{36f}' | BLANK_BRAILLE)
        || (!symbol.is_ascii() && is_invisible())
}

/// Whether the text has an e-mail address anywhere in it.
pub fn has_email_address(text: &str) -> bool {
    let text: String =
        text.nfkc().filter(|&symbol| symbol.is_whitespace() || !is_ignored(symbol)).collect();
    let parts: Vec<&str> = text.split('@').collect();
    parts.windows(2).any(|pair| {
        let is_in_domain = |symbol: char| symbol.is_alphanumeric() || "-_.,。".contains(symbol);
        let domain = pair[1].trim_start().split(|symbol| !is_in_domain(symbol)).next();
        // A comma for the dot is a common slip, which hides nothing of the address.
        let labels = domain.unwrap_or_default().split(['.', ',', '。']);
        !pair[0].trim().is_empty() && labels.filter(|label| !label.is_empty()).count() > 1
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_alike(one: &str, other: &str) -> bool {
        Appearance::of(one).is_like(&Appearance::of(other))
    }

    #[test]
    fn names_that_can_be_mistaken_look_alike() {
        for (real, others) in [
            ("Alice", &["AIice", "aIice", "A1ice", "ALICE", "Alíce", "Ali ce", "Ａｌｉｃｅ"][..]),
            (
                "Bob",
                &["B0B", "b0b", "\u{412}\u{43e}b", "Bob\u{200b}", "Bob\u{3164}", "B\u{2800}ob"],
            ),
            ("Tom", &["\u{422}om", "\u{3a4}OM", "Torn", "𝐓𝐨𝐦"]),
            ("Том", &["том", "ТОМ"]),
            ("Eva", &["E\u{3bd}a"]),
            ("Ian", &["lan", "ian"]),
            ("Strauß", &["STRAUSS"]),
            ("O'Brien", &["O’Brien", "OʼBrien", "0'Brien"]),
        ] {
            for other in others {
                assert!(are_alike(real, other), "{real} and {other}");
            }
        }
    }

    #[test]
    fn different_names_do_not_look_alike() {
        for (one, other) in [
            ("Ella", "Elia"),
            ("Ian", "Lan"),
            ("Ila", "Lia"),
            ("Eva", "Ena"),
            ("Alex Kim", "Alex Kim 2"),
            ("张伟", "章伟"),
            ("कमल", "कमला"),
            ("かき", "かぎ"),
            ("🙂", "🎲"),
        ] {
            assert!(!are_alike(one, other), "{one} and {other}");
        }
        assert!(Appearance::of("\u{200b} \u{3164}\u{301}").is_blank());
    }

    #[test]
    fn the_single_key_covers_both_case_and_shape() {
        for other in ["ALICE", "AIice", "a1ice"] {
            assert_eq!(confusable_key(other), confusable_key("Alice"), "{other}");
        }
        assert_ne!(confusable_key("Eva"), confusable_key("Ena"));
        assert_ne!(confusable_key("\u{200b}"), confusable_key("\u{3164}"));
    }

    #[test]
    fn a_search_ignores_accents_case_spacing_and_apostrophes() {
        for (name, searches) in [
            ("Zoë", &["zoe", "ZOË", "Zoe\u{308}"][..]),
            ("Jan Müller", &["muller", "jan  muller", "janmuller", "Jan\u{a0}M"]),
            ("O'Brien", &["O’Brien", "o´brien", "obrien", "o brien"]),
            ("Søren Łoś-Weiß", &["soren los weiss"]),
            ("İpek Işık", &["ipek isik"]),
            ("Οδυσσέας", &["ΟΔΥΣΣΕΑΣ"]),
        ] {
            for search in searches {
                assert!(Search::new(search).finds(name), "{search} in {name}");
            }
        }
        assert_ne!(search_key("AIice"), search_key("Alice"));
    }

    #[test]
    fn an_email_address_is_detected_however_it_is_written() {
        for text in [
            "ada@example.org",
            "Ada <ada@example.org>",
            "Ada,ada@example.org",
            "ada＠example．org",
            "ada @ example.org",
            "ada@\u{200b}example,org",
            "伟@例子。中国",
        ] {
            assert!(has_email_address(text), "{text}");
        }
        for text in ["@ada", "@ada.l", "P@t", "Ada @ home.", "Dr. Ada"] {
            assert!(!has_email_address(text), "{text}");
        }
    }
}
