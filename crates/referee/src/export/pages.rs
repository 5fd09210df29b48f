//! Writing an export's pages: the standings, the games that count, and what those load.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::{fs, io};

use rayon::prelude::*;
use replay2048_media::Hosted;
use replay2048_record::Timeline;

use super::manifest::Manifest;
use super::write::{game_file, replace};
use crate::site::{self, Row};
use crate::standings::{self, Outcome, Placing};
use crate::store::{Error, Fault};

/// Apart from the games, where a check would take each page for a broken replay.
const PAGES: &str = "pages";
const ASSETS: &str = "assets";
const LOADED: [&str; 4] = ["base.css", "site.css", "viewer.css", "viewer.js"];

/// `stems` has what each player's files are named after. The games must be in the folder.
pub(super) fn write(
    folder: &Path,
    manifest: &Manifest,
    placings: Vec<Placing>,
    stems: &HashMap<String, String>,
) -> Result<(), Error> {
    for inner in [PAGES, ASSETS].map(|name| folder.join(name)) {
        fs::create_dir_all(&inner).map_err(Error::in_file(&inner))?;
    }
    for (name, bytes) in site::assets::all().filter(|(name, _)| LOADED.contains(name)) {
        replace(&folder.join(ASSETS).join(name), bytes)?;
    }
    let row = |mut placing: Placing| {
        let stem = &stems[&placing.entrant.player];
        let games = placing.entrant.games.par_iter_mut();
        let pages = games.map(|game| write_game(folder, manifest, stem, game));
        let pages = pages.collect::<Result<_, Error>>()?;
        Ok(Row { placing, pages })
    };
    let rows: Vec<Row> = placings.into_par_iter().map(row).collect::<Result<_, Error>>()?;

    let standings = site::export::standings(manifest, &rows, &format!("{ASSETS}/"));
    for (number, page) in (1..).zip(&standings) {
        replace(&folder.join(site::export::standings_file(number)), page)?;
    }
    remove_outdated(folder, manifest, &rows, stems)
}

/// Studies the game for flags, unless that has been done, and gives the link to its page.
fn write_game(
    folder: &Path,
    manifest: &Manifest,
    stem: &str,
    game: &mut Outcome,
) -> Result<String, Error> {
    let (source, page) = (game_file(stem, game.attempt), page_file(stem, game.attempt));
    let bytes = fs::read(folder.join(&source)).map_err(Error::in_file(folder.join(&source)))?;
    let replay = replay2048_record::decode(&bytes).map_err(Fault::damaged)?.replay;
    let index = format!("../{}", site::export::standings_file(1));

    let mut hosted = Hosted::default();
    hosted.assets = format!("../{ASSETS}/");
    (hosted.home, hosted.contest) = (Some(index.clone()), Some(index));
    hosted.referee = Some(manifest.key);
    hosted.downloads = vec![("Sealed game".into(), format!("../{source}"))];
    hosted.flags = game.findings.get_or_insert_with(|| standings::findings(&replay)).clone();
    let file = folder.join(&page);
    fs::write(&file, hosted.page(&Timeline::new(replay))).map_err(Error::in_file(file))?;
    Ok(page)
}

/// An earlier export may have left pages for games that have been bettered since.
fn remove_outdated(
    folder: &Path,
    manifest: &Manifest,
    rows: &[Row],
    stems: &HashMap<String, String>,
) -> Result<(), Error> {
    let linked: HashSet<&String> = rows.iter().flat_map(|row| &row.pages).collect();
    let pages = manifest.players.iter().flat_map(|player| {
        (1..=player.sealed.len() as u32).map(|attempt| page_file(&stems[&player.player], attempt))
    });
    for file in pages.filter(|page| !linked.contains(page)).map(|page| folder.join(page)) {
        match fs::remove_file(&file) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                return Err(Error::in_file(file)(cause));
            }
            _ => {}
        }
    }
    Ok(())
}

fn page_file(stem: &str, attempt: u32) -> String {
    format!("{PAGES}/{stem}-{attempt}.html")
}
