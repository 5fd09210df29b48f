//! Keeping one folder's entries from counting for the player of another.
//!
//! A player can put any name in a replay, but the organiser chose the folder that it is in.
//!
//! For example, where `eve/1` is a file in the folder `eve`:
//!
//! - `ada/1` and `eve/1`, both named ada, are the players `ada` and `ada (eve)`.
//! - If `eve/1` is named eve and `eve/2` is named ada, both count for `eve`.
//! - Beside `ada/1`, three replays in `late` named bo, cy and late are `bo (late)`, `cy (late)` and
//!   `late`.
//! - Two replays named ada in one folder are one player.
//! - So are `round1/ada/1` and `round2/ada/1` in `rank round1 round2`, if other players' folders
//!   lie beside them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use replay2048_record::Report;

use super::Warning;
use super::folders::Layouts;
use super::paths::{folder_of, name_of};
use super::player::{Folder, Player, stated_name};
use crate::names::confusable_key;
use crate::rank::Division;

/// An entry, and the name that it gives itself.
struct Claim<'a> {
    report: &'a Report,
    division: Option<Division>,
    player: &'a mut Player,
    /// The folder that is its player's, if each player has one.
    owner: &'a Path,
    /// Whether that folder has the player's name.
    is_in_own_folder: bool,
}

/// Gives each player a folder, so that one name in two folders is two players, and shows the folder
/// in the name wherever they could be confused.
pub(super) fn keep_apart(
    reports: &[&Report],
    divisions: &[Option<Division>],
    players: &mut [Player],
) -> Vec<Warning> {
    let layouts = Layouts::of(reports);
    let mut folder_names: HashMap<&Path, String> = HashMap::new();
    let mut claims = Vec::new();
    for ((&report, &division), player) in reports.iter().zip(divisions).zip(players) {
        let owner = layouts.owner(report);
        let folder_name =
            folder_names.entry(owner).or_insert_with(|| confusable_key(&name_of(owner)));
        // A seal proves the name, wherever the file is.
        let is_sealed = report.verdict().is_ok_and(|verified| verified.seal().is_some());
        if report.is_replay() && !is_sealed {
            let is_in_own_folder = *folder_name == confusable_key(&player.name);
            claims.push(Claim { report, division, player, owner, is_in_own_folder });
        }
    }

    let mut warnings = Vec::new();
    let mut owners = players_by_folder(&claims, &layouts);
    let shared = remove_shared_folders(&mut owners, &claims);
    for claim in &mut claims {
        if let Some(name) = owners.get(claim.owner) {
            if !claim.is_in_own_folder
                && let Some(stated_name) = stated_name(claim.report)
            {
                warnings.push(Warning::Renamed(
                    claim.report.file().into(),
                    stated_name.into(),
                    name.clone(),
                ));
            }
            (claim.player.name, claim.is_in_own_folder) = (name.clone(), true);
        }
        let folder = if claim.is_in_own_folder { claim.owner } else { folder_of(claim.report) };
        // Each round has a folder for the same player.
        let in_round =
            layouts.round(claim.report).and_then(|round| folder.strip_prefix(round).ok());
        claim.player.folder = match in_round.filter(|path| !path.as_os_str().is_empty()) {
            Some(folder) => Folder::InEachRound(folder.into()),
            None => Folder::At(folder.into()),
        };
    }
    warnings.extend(shared.iter().map(|folder| Warning::SharedFolder(folder.into())));
    warnings.extend(show_folders(&mut claims, &folder_names.into_values().collect(), &shared));
    warnings
}

/// The folders that are known to be one player's, each with that player's name.
///
/// A folder is a player's if a replay in it has the folder's name. But someone in `round1` could call
/// themselves `round1`, so that rule applies only if the organiser names folders after players. The
/// sign of that is a folder in which every replay has the folder's name.
fn players_by_folder<'a>(claims: &[Claim<'a>], layouts: &Layouts<'a>) -> HashMap<&'a Path, String> {
    let (mut owners, mut mixed) = (HashMap::new(), HashSet::new());
    for claim in claims {
        if !claim.is_in_own_folder {
            mixed.insert(claim.owner);
        } else if !layouts.is_loose(claim.report) {
            owners.entry(claim.owner).or_insert_with(|| claim.player.name.clone());
        }
    }
    if owners.keys().all(|folder| mixed.contains(folder)) {
        owners.clear();
    }
    owners
}

/// Removes and returns the folders whose replays state two or more names besides the folder's. Such a
/// folder may be a shared one, such as `late`, where one player has taken its name.
fn remove_shared_folders<'a>(
    owners: &mut HashMap<&'a Path, String>,
    claims: &[Claim<'a>],
) -> BTreeSet<&'a Path> {
    let mut other_names: HashMap<&Path, HashSet<String>> = HashMap::new();
    for claim in claims.iter().filter(|claim| !claim.is_in_own_folder) {
        let stated_name = stated_name(claim.report);
        other_names.entry(claim.owner).or_default().extend(stated_name.map(confusable_key));
    }
    other_names.retain(|folder, names| names.len() > 1 && owners.remove(folder).is_some());
    other_names.into_keys().collect()
}

/// Adds the folder to a player's name, as in `ada (eve)`, if the entry is in a `shared` folder, if
/// another folder has that name, or if another folder's entry in the same division states it. A
/// player whose own folder has the name keeps it, unless another such folder has it too.
fn show_folders(
    claims: &mut [Claim],
    folder_names: &HashSet<String>,
    shared: &BTreeSet<&Path>,
) -> Vec<Warning> {
    let keys: Vec<String> = claims.iter().map(|claim| confusable_key(&claim.player.name)).collect();
    let mut claimed: HashMap<_, HashSet<&Folder>> = HashMap::new();
    let mut owned: HashMap<_, HashSet<&Folder>> = HashMap::new();
    for (claim, key) in claims.iter().zip(&keys).filter(|(claim, _)| claim.division.is_some()) {
        let Player { name, folder } = &*claim.player;
        claimed.entry((claim.division, key)).or_default().insert(folder);
        if claim.is_in_own_folder {
            owned.entry((claim.division, name)).or_default().insert(folder);
        }
    }
    let are_several =
        |folders: Option<&HashSet<_>>| folders.is_some_and(|folders| folders.len() > 1);
    let is_contested = |(claim, key): (&Claim, &String)| {
        if claim.is_in_own_folder {
            are_several(owned.get(&(claim.division, &claim.player.name)))
        } else {
            are_several(claimed.get(&(claim.division, key))) || folder_names.contains(key)
        }
    };
    let contested: Vec<bool> = claims.iter().zip(&keys).map(is_contested).collect();

    let mut shown: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (claim, is_contested) in claims.iter_mut().zip(contested) {
        if is_contested || (shared.contains(claim.owner) && !claim.is_in_own_folder) {
            let label = format!("{} ({})", claim.player.name, claim.player.folder.label());
            let name = std::mem::replace(&mut claim.player.name, label.clone());
            if is_contested {
                shown.entry(name).or_default().insert(label);
            }
        }
    }
    let warning =
        |(name, labels): (_, BTreeSet<_>)| Warning::KeptApart(name, Vec::from_iter(labels));
    shown.into_iter().map(warning).collect()
}
