//! Deciding which player each entry belongs to, and warning where that is in doubt.

mod claims;
mod folders;
mod paths;
mod player;
mod warning;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use replay2048_record::Report;
use replay2048_record::text::is_unprintable;

use self::folders::Layouts;
use self::paths::{escaped, folder_of, name_of};
pub(super) use self::player::Player;
use self::player::{Folder, stated_name};
pub use self::warning::Warning;
use super::Division;
use crate::names::{Appearance, normalize};

/// Where a player's name is taken from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NameFrom {
    /// As [`NameFrom::Replay`], but an entry never counts for the player of another folder.
    /// `claims.rs` gives the cases.
    #[default]
    Auto,
    /// The name in the replay, or its file's name if it has none. Files of the same name in
    /// different folders are told apart by their folders.
    Replay,
    /// The file's name, without its extension.
    File,
    /// The outermost folder that sets the file apart from other players' within the folder searched,
    /// or else the folder that it is directly in. `folders.rs` gives the cases.
    Folder,
}

/// The player of each report. `divisions` says where each is ranked, if anywhere.
pub(super) fn identify(
    reports: &[&Report],
    divisions: &[Option<Division>],
    latest_names: &[Option<&str>],
    from: NameFrom,
) -> (Vec<Player>, Vec<Warning>) {
    let mut warnings = Vec::new();
    let names = match from {
        NameFrom::Auto | NameFrom::Replay => {
            // A seal keeps the name that its game was played under, and an export says who that is now.
            let names = stated_or_by_file(reports, &mut warnings).into_iter().zip(latest_names);
            names.map(|(stated, latest)| latest.map_or(stated, String::from)).collect()
        }
        NameFrom::File => {
            let files = reports.iter().map(|report| file_of(report).with_extension(""));
            let files: Vec<PathBuf> = files.collect();
            let names = reports.iter().map(|report| display_name(&stem(file_of(report)))).collect();
            warn_of_shared_names(reports, &files, names, &mut warnings)
        }
        NameFrom::Folder => {
            let layouts = Layouts::of(reports);
            warnings.extend(layouts.warnings(reports));
            let folders: Vec<PathBuf> =
                reports.iter().map(|report| layouts.owner(report).into()).collect();
            let names = folders.iter().map(|folder| display_name(&name_of(folder))).collect();
            warn_of_shared_names(reports, &folders, names, &mut warnings)
        }
    };
    let mut players: Vec<Player> =
        names.into_iter().map(|name| Player { name, folder: Folder::Any }).collect();
    if from == NameFrom::Auto {
        warnings.extend(claims::keep_apart(reports, divisions, &mut players));
    }
    let names = players.iter().map(|player| &player.name);
    let named = reports.iter().zip(names).filter(|(report, _)| report.is_replay());
    warnings.extend(look_alikes(named.map(|(_, name)| name).collect()));
    (players, warnings)
}

fn file_of(report: &Report) -> &Path {
    report.place().log.as_deref().unwrap_or(report.file())
}

fn stem(file: &Path) -> String {
    escaped(file.file_stem().unwrap_or(file.as_os_str()))
}

fn grouped<K: Ord, V: Ord>(pairs: impl Iterator<Item = (K, V)>) -> BTreeMap<K, BTreeSet<V>> {
    let mut groups: BTreeMap<K, BTreeSet<V>> = BTreeMap::new();
    for (key, value) in pairs {
        groups.entry(key).or_default().insert(value);
    }
    groups
}

fn stated_or_by_file(reports: &[&Report], warnings: &mut Vec<Warning>) -> Vec<String> {
    // The name of a code in a chat log includes its line, since each code may be a different
    // player's.
    let label = |report: &Report| match report.place().log {
        Some(_) => escaped(report.file().file_name().unwrap_or_default()),
        None => display_name(&stem(report.file())),
    };
    let nameless =
        reports.iter().filter(|report| report.is_replay() && stated_name(report).is_none());
    let mut repeated = grouped(nameless.map(|report| (label(report), folder_of(report))));
    repeated.retain(|_, folders| folders.len() > 1);
    warnings.extend(repeated.keys().cloned().map(Warning::Nameless));

    let name = |report: &&Report| {
        if let Some(name) = stated_name(report) {
            // Two names that a referee has sealed are two players, however they are spelled.
            let is_sealed = report.verdict().is_ok_and(|verified| verified.seal().is_some());
            return if is_sealed { name.to_owned() } else { display_name(name) };
        }
        let label = label(report);
        let Some(folders) = repeated.get(&label) else { return label };
        // The folders are sorted, so a prefix of both the first and the last is a prefix of all.
        let holds_all = |above: &&Path| {
            folders
                .first()
                .into_iter()
                .chain(folders.last())
                .all(|folder| folder.starts_with(above))
        };
        let shared = folder_of(report).ancestors().find(holds_all).unwrap_or(Path::new(""));
        let own = folder_of(report).strip_prefix(shared).unwrap_or(folder_of(report));
        escaped(own.join(label))
    };
    reports.iter().map(name).collect()
}

/// Returns `names`, which were taken from `places`, and warns where one name may cover several
/// people.
fn warn_of_shared_names(
    reports: &[&Report],
    places: &[PathBuf],
    names: Vec<String>,
    warnings: &mut Vec<Warning>,
) -> Vec<String> {
    let replays = (0..reports.len()).filter(|&index| reports[index].is_replay());
    for (name, places) in grouped(replays.map(|index| (&names[index], &places[index]))) {
        if places.len() > 1 {
            warnings.push(Warning::SameName(name.clone(), places.into_iter().cloned().collect()));
        }
    }
    let named_in_logs = reports
        .iter()
        .filter_map(|report| Some((report.place().log.as_ref()?, stated_name(report)?)));
    let shared = grouped(named_in_logs).into_iter().filter(|(_, names)| names.len() > 1);
    warnings.extend(shared.map(|(log, _)| Warning::SharedLog(log.clone())));
    names
}

/// Normalises a name, unless that would hide that it is blank or has control characters.
fn display_name(name: &str) -> String {
    if name.trim().is_empty() || name.contains(is_unprintable) {
        name.into()
    } else {
        normalize(name)
    }
}

fn look_alikes(names: BTreeSet<&String>) -> impl Iterator<Item = Warning> {
    let keys = names.into_iter().flat_map(|name| {
        let Appearance { shape, caseless } = Appearance::of(name);
        [((false, shape), name), ((true, caseless), name)]
    });
    let groups = grouped(keys.filter(|((_, key), _)| !key.is_empty())).into_values();
    let groups: BTreeSet<_> = groups.filter(|names| names.len() > 1).collect();
    groups.into_iter().map(|names| Warning::LookAlikes(names.into_iter().cloned().collect()))
}
