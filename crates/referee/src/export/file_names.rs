//! What a player's files are called in an export.
//!
//! A name has only lower-case ASCII letters, digits, `_` and `-`, and starts with a letter or a
//! digit. So Jekyll publishes it, a URL needs no escapes for it, and no file system folds or
//! normalizes it. The attempt's number always follows, which keeps it from being a Windows device
//! such as `con`.

use replay2048_contest::export::GAMES;

/// The folder of the games' pages. It is separate from the games, where a check would take each
/// page for a broken replay.
pub(super) const PAGES: &str = "pages";
/// The most characters of a player's name in a file name. Windows limits a whole path to 260.
const MAX_STEM_CHARS: usize = 40;

/// The start of the player's file names, which differs for each `id`.
///
/// A name that is safe already is kept: `ada`. Any other is spelled in ASCII, and the id is added:
/// `zhang-wei-p3`. Only the second kind has a `-`, so the two kinds cannot collide.
pub(super) fn file_stem(id: i64, player: &str) -> String {
    let is_safe = |symbol: char| matches!(symbol, 'a'..='z' | '0'..='9' | '_');
    if (1..=MAX_STEM_CHARS).contains(&player.len())
        && player.chars().all(is_safe)
        && !player.starts_with('_')
    {
        return player.to_owned();
    }
    let mut ascii = deunicode::deunicode_with_tofu(player, " ").replace('\'', "");
    ascii.truncate(MAX_STEM_CHARS);
    let words = ascii.split(|symbol: char| !symbol.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let readable = if words.is_empty() { "player".into() } else { words.join("-") };
    format!("{}-p{id}", readable.to_ascii_lowercase())
}

/// The path of a sealed game, relative to the export's folder.
pub(super) fn game_file(stem: &str, attempt: u32) -> String {
    format!("{GAMES}/{stem}-{attempt}.r2048")
}

/// The path of a game's page, relative to the export's folder.
pub(super) fn page_file(stem: &str, attempt: u32) -> String {
    format!("{PAGES}/{stem}-{attempt}.html")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_is_readable_and_safe_on_any_host() {
        for (player, stem) in [
            ("ada_2", "ada_2"),
            ("Ada", "ada-p3"),
            ("张伟", "zhang-wei-p3"),
            ("Иван", "ivan-p3"),
            ("Zoe\u{308} O’Brien", "zoe-obrien-p3"),
            ("_ada", "ada-p3"),
            ("#.~a+b%20/..\\c:", "a-b-20-c-p3"),
            ("...", "player-p3"),
            ("ada-p3", "ada-p3-p3"),
        ] {
            assert_eq!(file_stem(3, player), stem);
        }
        assert_eq!(file_stem(3, &"a".repeat(64)), "a".repeat(MAX_STEM_CHARS) + "-p3");
        assert!(file_stem(3, &"张".repeat(64)).len() <= MAX_STEM_CHARS + 3);
    }
}
