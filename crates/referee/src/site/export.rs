//! The pages of an export, which need no server and no script but the viewer's.

use askama::Template;
use replay2048_contest::export::manifest::Manifest;
use replay2048_contest::{Phase, Terms};
use replay2048_record::seal::RefereeKey;

use super::layout::Head;
use super::paging::{self, Pages};
use super::standings::{LinkedStanding, Table};
use super::{decisions, filters, words};

/// An export has longer pages than the site, since its only search is the browser's.
const ROWS_PER_PAGE: usize = 250;
/// The content security policy. It goes in the page, since a static host sends no such header.
const POLICY: &str =
    "default-src 'none'; style-src 'self'; img-src data:; base-uri 'none'; form-action 'none'";

#[derive(Template)]
#[template(path = "export.html")]
struct Page<'a> {
    head: Head,
    policy: &'static str,
    manifest: &'a Manifest,
    terms: &'a Terms,
    phase: Phase,
    entrants: usize,
    table: Table<'a>,
    pages: Pages,
    decisions: decisions::List<'a>,
}

/// The file name of a page of the standings, counted from 1.
pub(crate) fn standings_file(number: usize) -> String {
    if number == 1 { "index.html".into() } else { format!("standings-{number}.html") }
}

/// Renders each page of the standings, in order. `assets` is the folder of their styles, ending in
/// a slash.
pub(crate) fn standings(
    manifest: &Manifest,
    standings: &[LinkedStanding],
    assets: &str,
) -> Vec<String> {
    let Manifest { ref terms, phase, .. } = *manifest;
    let page = |number| {
        let (rows, pages) = paging::page(standings, ROWS_PER_PAGE, number, standings_file);
        let head = Head {
            title: format!("The results of {}", terms.name),
            description: format!(
                "The standings and games of a 2048 contest: {}.",
                words::in_brief(terms)
            ),
            home: standings_file(1),
            assets: assets.into(),
        };
        let table = Table { terms, rows: rows.iter().collect(), is_brief: false };
        let entrants = standings.len();
        let decisions = decisions::List { decisions: &manifest.decisions, is_brief: false };
        Page { head, policy: POLICY, manifest, terms, phase, entrants, table, pages, decisions }
            .to_string()
    };
    (1..=paging::count(standings.len(), ROWS_PER_PAGE)).map(page).collect()
}

/// The command that checks an export from inside its folder.
pub(crate) fn check_command(key: RefereeKey) -> String {
    format!("replay2048 contest check . --referee {key}")
}
