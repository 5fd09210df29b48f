//! A board as `replay2048 show` prints it: rows, and then `Move 3 of 375, score 4,892`.

/// Splits off that last line, and returns the text above it and its score. Any other text is
/// returned whole.
pub(super) fn without_last_line(text: &str) -> (&str, Option<u64>) {
    let split = || {
        let (rows, line) = text.trim_end().rsplit_once(['\n', '\r'])?;
        let words: Vec<&str> = line.split_whitespace().collect();
        let ["Move", _, "of", _, "score", score, ..] = words[..] else { return None };
        let score = score.replace(',', "").parse().ok()?;
        Some((rows, Some(score)))
    };
    split().unwrap_or((text, None))
}
