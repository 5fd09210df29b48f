//! Writing a contest out, for anyone to check.

use std::fs;
use std::path::Path;

use replay2048_record::seal::Signer;
use replay2048_record::{Moment, Overwrite, write_file};
use rusqlite::Connection;

use super::manifest::{Manifest, Player, VERSION};
use super::{GAMES, MANIFEST, check_command};
use crate::store::contests::Contest;
use crate::store::{Error, Stored, players, results};

/// Call it inside a transaction, so that the games and the manifest agree. Gives the number of games.
pub(crate) fn write(
    db: &Connection,
    signer: &Signer,
    contest: &Contest,
    folder: &Path,
    now: Moment,
) -> Stored<usize> {
    let games = folder.join(GAMES);
    fs::create_dir_all(&games).map_err(Error::in_file(&games))?;
    let (mut entrants, mut count) = (Vec::new(), 0);
    for (id, player, attempts_used) in results::entrants(db, contest)? {
        let stem = file_stem(id, &player);
        let sealed = results::sealed_games(db, id, |attempt, replay| {
            let file = games.join(format!("{stem}-{attempt}.r2048"));
            // Syncing each of many files would take minutes, and a check finds any that is lost.
            Ok(fs::write(&file, replay).map_err(Error::in_file(file))?)
        })?;
        count += sealed.len();
        entrants.push(Player { player, attempts_used, sealed });
    }
    let manifest = Manifest {
        version: VERSION,
        key: signer.key(),
        exported: now,
        terms: contest.terms.clone(),
        phase: contest.phase(now),
        players: entrants,
        decisions: players::decisions(db, contest)?,
    };
    for (name, text) in [("README.txt", guide(&manifest)), (MANIFEST, manifest.signed_by(signer))] {
        let file = folder.join(name);
        write_file(&file, text.as_bytes(), Overwrite::Replace).map_err(Error::in_file(file))?;
    }
    Ok(count)
}

/// Safe on any system, and different for each player even where case is ignored.
fn file_stem(id: i64, player: &str) -> String {
    let is_safe = |symbol: char| matches!(symbol, 'a'..='z' | '0'..='9' | '_');
    let safe: String =
        player.to_ascii_lowercase().chars().map(|it| if is_safe(it) { it } else { '_' }).collect();
    if safe == player { safe } else { format!("{safe}+{id}") }
}

fn guide(manifest: &Manifest) -> String {
    format!(
        "The 2048 contest {name}, ranked by {count}.

{GAMES} holds every sealed game. {MANIFEST} holds the terms, a list of each player's games, and
the organiser's decisions, all signed by the referee. This command, run in this folder, checks them,
says if an attempt is missing, and recomputes the standings. It needs no network.

    {command}

Compare the key with the one that the organiser announced: anyone can make a key.

A seal does not prove that no engine or friend helped a player, that one person did not hold two
invitations, or that the organiser did not leak a secret.
",
        name = manifest.terms.name,
        count = manifest.terms.count.in_words(),
        command = check_command(".", manifest.key),
    )
}
