//! The errors of reading a roster.

use replay2048_record::text::NotUnicode;

/// Why a roster gave no names, and what to do about it. Cells in its message are not escaped.
///
/// In a workbook, "line" means a row. Columns are listed by number, each with its first cell.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum Error {
    #[error("is too large to be a roster")]
    TooLarge,
    #[error(transparent)]
    Encoding(#[from] NotUnicode),
    #[error("cannot be read as a workbook ({0}); save it again as .xlsx or CSV")]
    Workbook(String),
    #[error("has the sheets {0:?}; choose one with --sheet")]
    WhichSheet(Vec<String>),
    #[error("is not a workbook, so it has no sheets; leave out --sheet")]
    NoSheets,
    #[error("has no names")]
    Empty,
    #[error("line {line} opens a quote that is never closed; remove it, or close it")]
    OpenQuote { line: usize },
    #[error(
        "line {line} has more cells than there are headings; put quotes around a name with a comma in it, or give each column a heading"
    )]
    ExtraCells { line: usize },
    #[error("has no column of names, only {}; an e-mail address is never used, since names are public. Add a column with the heading Name", listed(.0))]
    NoNames(Vec<(usize, String)>),
    #[error("the names could be in {}; choose with --column HEADING, or give it twice to join two", listed(.0))]
    WhichColumn(Vec<(usize, String)>),
    #[error("the names could be in {}; choose with --column HEADING, or with --column NUMBER if there are no headings. If each line is one name, add a first line that says Name", listed(.0))]
    NoHeadings(Vec<(usize, String)>),
    #[error("the teams could be in {}; choose with --team-column", listed(.0))]
    WhichTeamColumn(Vec<(usize, String)>),
    #[error("line {line} has {cell:?} for a team; write the team's name there, or nothing")]
    NotTeam { line: usize, cell: String },
    #[error("has no column \"{wanted}\", only {}", listed(columns))]
    NoColumn { wanted: String, columns: Vec<(usize, String)> },
    #[error(
        "line {line}, \"{text}\", could be a player, a title or a heading; delete it if it is a title, give --column HEADING if it has headings, or else put the heading Name above the names"
    )]
    MaybeHeading { line: usize, text: String },
    #[error(
        "line {line}, \"{text}\", could be a player or a title; delete it, or fill in the rest of its row"
    )]
    MaybeTitle { line: usize, text: String },
    #[error(
        "line {line} could be a player, but is above the headings on line {headings}; make the headings the first line, and delete any title"
    )]
    AboveHeadings { line: usize, headings: usize },
    #[error(
        "line {line} could be a player or the headings; give --column HEADING if it has the headings, or else add a first line with a heading for each column, such as Name,Role"
    )]
    MaybePlayer { line: usize },
    #[error("line {line} has no name; fill it in, or delete the line")]
    NoName { line: usize },
    #[error(
        "line {line} has an e-mail address for a name, and names are public; write the player's name there"
    )]
    Address { line: usize },
    #[error("line {line} has {cell:?} for a name; write one name there, as text")]
    NotName { line: usize, cell: String },
    #[error("lines {} and {} both have the name {name}; delete one, or if they are two people, add an initial or a number", lines[0], lines[1])]
    Repeated { name: String, lines: [usize; 2] },
}

fn listed(columns: &[(usize, String)]) -> String {
    numbered("column", columns)
}

/// Lists numbered items, as in `line 1 ("Chess club"), line 3 ("Name")`.
pub(super) fn numbered(noun: &str, items: &[(usize, String)]) -> String {
    const MAX_SHOWN: usize = 12;
    let shown = |(number, text): &(usize, String)| {
        format!("{noun} {number} (\"{}\")", text.chars().take(40).collect::<String>())
    };
    let shown: Vec<String> = items.iter().take(MAX_SHOWN).map(shown).collect();
    shown.join(", ") + if items.len() > MAX_SHOWN { " and more" } else { "" }
}
