//! The two steps of an export: copying the games out of the database, and then writing the rest.

use std::collections::HashMap;

use replay2048_contest::export::manifest::{Manifest, Player, VERSION};
use replay2048_contest::export::season::SeasonManifest;
use replay2048_contest::export::{GAMES, MANIFEST, SEASON_MANIFEST};
use replay2048_contest::series::SeasonRow;
use replay2048_contest::standings::{Contestant, Standing};
use replay2048_contest::words;
use replay2048_record::Moment;
use replay2048_record::seal::Signer;

use super::file_names::{file_stem, game_file};
use super::{Folder, pages};
use crate::Result;
use crate::engines::Engines;
use crate::site::export::check_command;
use crate::store::Database;
use crate::store::contests::Contest;

/// A contest at one instant, whose games are among the folder's drafts already.
pub(crate) struct Snapshot {
    folder: Folder,
    manifest: Manifest,
    standings: Vec<Standing>,
    /// The start of each player's file names.
    stems: HashMap<String, String>,
}

/// Copies a contest's sealed games into the folder. Call it inside a snapshot of the database, so
/// that the games, the manifest and the standings agree.
pub(crate) fn copy_games(
    db: &Database,
    signer: &Signer,
    contest: &Contest,
    folder: Folder,
    now: Moment,
) -> Result<Snapshot> {
    let (mut players, mut stems) = (Vec::new(), HashMap::new());
    for (id, removed) in db.exported_entries(contest)? {
        let Contestant { entrant, attempts_used, .. } = db.contestant(contest, id)?;
        let stem = file_stem(id, &entrant.name);
        let sealed = db.for_each_sealed_game(id, |attempt, replay| {
            folder.write(&game_file(&stem, attempt), replay)
        })?;
        stems.insert(entrant.name.clone(), stem);
        players.push(Player { entrant, removed, attempts_used, sealed });
    }
    let manifest = Manifest {
        version: VERSION,
        key: signer.key(),
        exported: now,
        terms: contest.terms.clone(),
        phase: contest.phase(now),
        players,
        decisions: db.decisions(contest.terms.name)?,
    };
    folder.check_replacement(&manifest)?;
    Ok(Snapshot { folder, manifest, standings: db.standings(signer, contest, now)?, stems })
}

impl Snapshot {
    /// Writes the README, the pages and the manifest, and returns the number of games. This is the
    /// slow step, and it needs no database.
    pub(crate) fn finish(self, signer: &Signer, engines: &Engines) -> Result<usize> {
        let Self { folder, manifest, standings, stems } = self;
        folder.write("README.txt", readme(&manifest))?;
        let needs_engine = standings.iter().any(|row| row.contestant.awaiting_flags() > 0);
        let engine = needs_engine.then(|| engines.load(manifest.terms.size, drop));
        pages::write(&folder, &manifest, standings, &stems, &engine.unwrap_or_default())?;
        folder.publish(MANIFEST, &manifest.signed_by(signer))?;
        let exported = manifest.players.iter().filter(|player| !player.removed);
        Ok(exported.map(|player| player.sealed.len()).sum())
    }
}

/// Writes a season's page and manifest, once its rounds are exported.
pub(crate) fn finish_season(
    folder: Folder,
    signer: &Signer,
    manifest: &SeasonManifest,
    standings: &[SeasonRow],
    teams: &[SeasonRow],
) -> Result<()> {
    pages::write_season(&folder, manifest, standings, teams)?;
    folder.publish(SEASON_MANIFEST, &manifest.signed_by(signer))
}

fn readme(manifest: &Manifest) -> String {
    format!(
        "The 2048 contest {name}, ranked by {count}.

Open index.html to see the standings, and to watch each game that counts. The pages need no server,
and work wherever this folder is published. They are not signed, and prove nothing.

{GAMES} holds every sealed game. {MANIFEST} holds the terms, a list of each player's games, and
the organiser's decisions, all signed by the referee. This command, run in this folder, checks them,
says if an attempt is missing, and recomputes the standings. It needs no network.

    {command}

Compare the key with the one that the organiser announced: anyone can make a key.

A seal does not prove that no engine or friend helped a player, that one person did not hold two
invitations, or that the organiser did not leak a secret.
",
        name = manifest.terms.name,
        count = words::ranking(&manifest.terms),
        command = check_command(manifest.key),
    )
}
