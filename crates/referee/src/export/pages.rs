//! Writing an export's pages: the standings, the games that count, and their styles and scripts.

use std::collections::HashMap;

use rayon::prelude::*;
use replay2048_analysis::Engine;
use replay2048_contest::export::manifest::Manifest;
use replay2048_contest::export::season::SeasonManifest;
use replay2048_contest::series::SeasonRow;
use replay2048_contest::standings::{self, GameResult, Standing};
use replay2048_contest::{flags_of, teams};
use replay2048_media::{Download, Hosted};
use replay2048_record::Timeline;

use super::Folder;
use super::file_names::{game_file, page_file};
use crate::Error;
use crate::site::{self, LinkedStanding};

const ASSETS: &str = "assets";
const USED_ASSETS: [&str; 7] = [
    "analysis.css",
    "base.css",
    "contests.css",
    "site.css",
    "tables.css",
    "viewer.css",
    "viewer.js",
];

/// Writes all the pages. `stems` maps each player to the start of their file names. The games must
/// already be in the folder.
pub(super) fn write(
    folder: &Folder,
    manifest: &Manifest,
    standings: Vec<Standing>,
    stems: &HashMap<String, String>,
    engine: &Engine,
) -> Result<(), Error> {
    write_assets(folder)?;
    let teams = teams::rank(&standings::placings(&standings), &manifest.terms);
    let row = |mut standing: Standing| {
        let stem = &stems[&standing.contestant.entrant.name];
        let games = standing.contestant.games.par_iter_mut();
        let pages = games.map(|game| write_game(folder, manifest, stem, game, engine));
        let pages = pages.collect::<Result<_, Error>>()?;
        Ok(LinkedStanding { standing, pages })
    };
    let rows: Vec<LinkedStanding> =
        standings.into_par_iter().map(row).collect::<Result<_, Error>>()?;

    let standings = site::export::standings(manifest, &rows, &teams, &format!("{ASSETS}/"));
    for (number, page) in (1..).zip(&standings) {
        folder.write(&site::export::standings_file(number), page)?;
    }
    Ok(())
}

pub(super) fn write_season(
    folder: &Folder,
    manifest: &SeasonManifest,
    standings: &[SeasonRow],
    teams: &[SeasonRow],
) -> Result<(), Error> {
    write_assets(folder)?;
    let page = site::export::season(manifest, standings, teams, &format!("{ASSETS}/"));
    folder.write(&site::export::standings_file(1), page)
}

fn write_assets(folder: &Folder) -> Result<(), Error> {
    let mut used = site::assets::all().filter(|(name, _)| USED_ASSETS.contains(name));
    used.try_for_each(|(name, bytes)| folder.write(&format!("{ASSETS}/{name}"), bytes))
}

/// Writes a game's page, and returns its path. It checks the game for flags, unless that has been
/// done.
fn write_game(
    folder: &Folder,
    manifest: &Manifest,
    stem: &str,
    game: &mut GameResult,
    engine: &Engine,
) -> Result<String, Error> {
    let (source, page) = (game_file(stem, game.attempt), page_file(stem, game.attempt));
    let bytes = folder.read(&source)?;
    let replay = replay2048_record::decode(&bytes).map_err(Error::damaged)?.replay;
    let index = format!("../{}", site::export::standings_file(1));

    let hosted = Hosted {
        assets: format!("../{ASSETS}/"),
        home: Some(index.clone()),
        contest: Some((manifest.terms.heading().into(), index)),
        referee: Some(manifest.key),
        downloads: vec![Download {
            label: "Sealed game".into(),
            link: format!("../{source}"),
            losses: Vec::new(),
        }],
        flags: game.flags.get_or_insert_with(|| flags_of(&replay, engine).raised()).clone(),
        ..Hosted::default()
    };
    folder.write(&page, hosted.page(&Timeline::new(replay)))?;
    Ok(page)
}
