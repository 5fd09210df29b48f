//! CSV in which users' text stays text.

use crate::text::printable;

/// Who will open the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// A program. Text is changed only where a spreadsheet would run it as a formula.
    #[default]
    Plain,
    /// Excel, which needs a byte-order mark to read UTF-8, and converts even quoted cells.
    Excel,
}

/// One value of a row.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Text, which is written in quotes. It may be untrusted.
    Text(String),
    /// A number, which is written without quotes.
    Number(String),
    /// `true` or `false`.
    Truth(bool),
}

impl Cell {
    /// Text, or an empty cell.
    pub fn text(value: Option<impl ToString>) -> Self {
        Self::Text(value.map(|value| value.to_string()).unwrap_or_default())
    }

    /// A number, or an empty cell.
    pub fn number(value: Option<impl ToString>) -> Self {
        value.map_or(Self::Text(String::new()), |value| Self::Number(value.to_string()))
    }

    /// `true`, `false`, or an empty cell.
    pub fn truth(value: Option<bool>) -> Self {
        value.map_or(Self::Text(String::new()), Self::Truth)
    }

    fn to_csv(&self, dialect: Dialect) -> String {
        const EXACT_DIGITS: usize = 15;
        let is_excel = dialect == Dialect::Excel;
        match self {
            Self::Number(digits) if is_excel && digits.len() > EXACT_DIGITS => {
                format!("\"'{digits}\"")
            }
            Self::Number(digits) => digits.clone(),
            Self::Truth(truth) => format!("\"{truth}\""),
            Self::Text(text) => {
                let text = printable(text);
                let guard =
                    if is_formula(&text) || (is_excel && is_converted(&text)) { "'" } else { "" };
                quoted(&format!("{guard}{text}"))
            }
        }
    }
}

/// A column's header, and how to get its cell from a row.
pub type Column<Row> = (&'static str, fn(&Row) -> Cell);

/// Writes a header line, and then a line for each row. Text that a spreadsheet would misread gets a
/// leading apostrophe.
pub fn write<Row>(columns: &[Column<Row>], rows: &[Row], dialect: Dialect) -> String {
    let line = |cell: &dyn Fn(&Column<Row>) -> Cell| {
        let cells: Vec<String> =
            columns.iter().map(|column| cell(column).to_csv(dialect)).collect();
        cells.join(",") + "\n"
    };
    let mut csv = String::from(if dialect == Dialect::Excel { "\u{feff}" } else { "" });
    csv += &line(&|(header, _)| Cell::text(Some(header)));
    csv.extend(rows.iter().map(|row| line(&|(_, cell)| cell(row))));
    csv
}

/// The text as one quoted cell, with no guard against formulas. The quotes keep a name whole even
/// in a spreadsheet that also splits on semicolons.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// Whether a spreadsheet would run this text as a formula.
pub fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Whether a spreadsheet may turn this text into a number, a date, a time or a truth value.
pub fn is_converted(text: &str) -> bool {
    const MONTHS: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
    ];
    let text = text.trim().to_lowercase();
    let fits_a_number = |word: &str| {
        matches!(word, "" | "e" | "a" | "p" | "am" | "pm")
            || (word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(word)))
    };
    let mut words = text.split(|symbol: char| !symbol.is_alphabetic());
    let starts_like_one = words
        .next()
        .is_some_and(|first| first.is_empty() || (first.len() >= 3 && fits_a_number(first)));
    matches!(text.as_str(), "true" | "false")
        || (text.contains(char::is_numeric) && starts_like_one && words.all(fits_a_number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_dates_and_booleans_are_told_from_names() {
        for text in
            ["007", "1e5", "1E+5", " 3.50", "$5", "50%", "1-2", "MARCH1", "Sept 2", "3 pm", "True"]
        {
            assert!(is_converted(text), "{text}");
        }
        for text in ["ada", "ada1", "p1", "e", "2pac", "May", "4x4", ""] {
            assert!(!is_converted(text), "{text}");
        }
    }
}
