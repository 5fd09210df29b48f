//! Writing an export's pages: the standings, the games that count, and what those load.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;
use replay2048_contest::export::manifest::Manifest;
use replay2048_contest::standings::{self, Outcome, Placing};
use replay2048_media::Hosted;
use replay2048_record::Timeline;

use super::Folder;
use super::write::game_file;
use crate::site::{self, Row};
use crate::store::{Error, Fault};

/// Apart from the games, where a check would take each page for a broken replay.
const PAGES: &str = "pages";
const ASSETS: &str = "assets";
const LOADED: [&str; 4] = ["base.css", "site.css", "viewer.css", "viewer.js"];

/// `stems` has what each player's files are named after. The games must be in the folder.
pub(super) fn write(
    folder: &Folder,
    manifest: &Manifest,
    placings: Vec<Placing>,
    stems: &HashMap<String, String>,
) -> Result<(), Error> {
    for (name, bytes) in site::assets::all().filter(|(name, _)| LOADED.contains(name)) {
        folder.write(&format!("{ASSETS}/{name}"), bytes)?;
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
        folder.write(&site::export::standings_file(number), page)?;
    }
    Ok(())
}

/// Studies the game for flags, unless that has been done, and gives the link to its page.
fn write_game(
    folder: &Folder,
    manifest: &Manifest,
    stem: &str,
    game: &mut Outcome,
) -> Result<String, Error> {
    let (source, page) = (game_file(stem, game.attempt), page_file(stem, game.attempt));
    let bytes = folder.read(&source)?;
    let replay = replay2048_record::decode(&bytes).map_err(Fault::damaged)?.replay;
    let index = format!("../{}", site::export::standings_file(1));

    let hosted = Hosted {
        assets: format!("../{ASSETS}/"),
        home: Some(index.clone()),
        contest: Some(index),
        referee: Some(manifest.key),
        downloads: vec![("Sealed game".into(), format!("../{source}"))],
        flags: game.findings.get_or_insert_with(|| standings::findings(&replay)).clone(),
        ..Hosted::default()
    };
    folder.write(&page, hosted.page(&Timeline::new(replay)))?;
    Ok(page)
}

/// An earlier export may have left pages for games that no longer count.
pub(super) fn remove_outdated(folder: &Path, current: &HashSet<PathBuf>) -> io::Result<()> {
    let is_game_page = |file: &Path| {
        let name = file.file_name().and_then(|name| name.to_str()?.strip_suffix(".html"));
        name.is_some_and(|name| {
            folder.join(format!("{}/{name}.r2048", replay2048_contest::export::GAMES)).is_file()
        })
    };
    for file in fs::read_dir(folder.join(PAGES)).into_iter().flatten() {
        let file = file?.path();
        if is_game_page(&file) && !current.contains(&file) {
            fs::remove_file(file)?;
        }
    }
    Ok(())
}

fn page_file(stem: &str, attempt: u32) -> String {
    format!("{PAGES}/{stem}-{attempt}.html")
}
