//! The pages of an export, which need no server and no script but the viewer's.

use askama::Template;
use replay2048_contest::export::manifest::Manifest;
use replay2048_contest::export::season::SeasonManifest;
use replay2048_contest::series::{SeasonRow, Series};
use replay2048_contest::teams::TeamRow;
use replay2048_contest::{Phase, Terms};
use replay2048_record::seal::RefereeKey;

use super::layout::Head;
use super::paging::{self, Pages};
use super::standings::{LinkedStanding, Table, Teams};
use super::{decisions, filters, series, words};

/// An export has longer pages than the site, since its only search is the browser's.
const ROWS_PER_PAGE: usize = 250;

#[derive(Template)]
#[template(path = "export.html")]
struct Page<'a> {
    head: Head,
    manifest: &'a Manifest,
    terms: &'a Terms,
    phase: Phase,
    entrants: usize,
    table: Table<'a>,
    teams: Teams<'a>,
    pages: Pages,
    decisions: decisions::List<'a>,
}

#[derive(Template)]
#[template(path = "export_season.html")]
struct SeasonPage<'a> {
    head: Head,
    manifest: &'a SeasonManifest,
    series: &'a Series,
    players: series::Table<'a>,
    teams: series::Table<'a>,
}

fn head(terms: &Terms, assets: &str) -> Head {
    let description =
        format!("The standings and games of a 2048 contest: {}.", words::in_brief(terms));
    let head = Head::new("", format_args!("The results of {}", terms.heading()), description);
    Head { home: standings_file(1), assets: assets.into(), is_served: false, ..head }
}

/// Renders a season's page. `assets` is as for [`standings`].
pub(crate) fn season(
    manifest: &SeasonManifest,
    players: &[SeasonRow],
    teams: &[SeasonRow],
    assets: &str,
) -> String {
    let series = &manifest.series;
    let [players, teams] =
        [players, teams].map(|rows| series::Table::new(series, &manifest.rounds, rows, false));
    SeasonPage { head: head(&series.terms, assets), manifest, series, players, teams }.to_string()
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
    teams: &[TeamRow],
    assets: &str,
) -> Vec<String> {
    let Manifest { ref terms, phase, .. } = *manifest;
    let page = |number| {
        let (rows, pages) = paging::page(standings, ROWS_PER_PAGE, number, standings_file);
        let table = Table {
            terms,
            rows: rows.iter().collect(),
            is_brief: false,
            links_members: false,
            you: None,
        };
        let (head, teams) = (head(terms, assets), Teams { terms, rows: teams, links_teams: false });
        let entrants = standings.len();
        let decisions = decisions::List { decisions: &manifest.decisions, is_brief: false };
        Page { head, manifest, terms, phase, entrants, table, teams, pages, decisions }.to_string()
    };
    (1..=paging::count(standings.len(), ROWS_PER_PAGE)).map(page).collect()
}

/// The command that checks an export from inside its folder.
pub(crate) fn check_command(key: RefereeKey) -> String {
    format!("replay2048 contest check . --referee {key}")
}
