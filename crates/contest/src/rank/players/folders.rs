//! Which folder is a player's own.
//!
//! A player controls everything inside their folder, so their own folder is the outermost one that
//! could be theirs.
//!
//! If several folders are named, as in `entries/*`, they are taken for the players' own when any
//! has a replay directly in it, or when most have at most one folder in them. Otherwise they are
//! taken for rounds, each with a folder for each player. A warning names any such choice that
//! changes a name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use replay2048_record::Report;

use super::Warning;
use super::paths::{folder_of, name_of};
use super::player::stated_name;

/// What was found in one root: a folder or archive that was given as an argument.
#[derive(Default)]
struct Layout<'a> {
    has_loose_replays: bool,
    has_nested_replays: bool,
    /// The names that its replays state.
    players: BTreeSet<&'a str>,
    /// The folders at each depth.
    levels: Vec<BTreeSet<&'a Path>>,
}

impl Layout<'_> {
    /// The depth of the players' folders, below any folder that only wraps them all. Returns `None`
    /// if no folders here separate two players.
    fn player_depth(&self) -> Option<usize> {
        let level = self.levels.iter().position(|folders| folders.len() > 1)?;
        (level == 0 || !self.has_loose_replays).then_some(level)
    }
}

/// The layout of each root.
pub(super) struct Layouts<'a> {
    by_root: BTreeMap<&'a Path, Layout<'a>>,
    /// Whether each root is one player's folder, as with `entries/*`. With `round1 round2`, each
    /// root holds players' folders instead.
    roots_are_players: bool,
}

impl<'a> Layouts<'a> {
    pub(super) fn of(reports: &[&'a Report]) -> Self {
        let mut by_root: BTreeMap<&Path, Layout> = BTreeMap::new();
        for report in reports {
            let Some(root) = report.place().root() else { continue };
            let (layout, folders) = (by_root.entry(root).or_default(), report.place().folders());
            layout.has_loose_replays |= report.is_replay() && folders.is_empty();
            layout.has_nested_replays |= report.is_replay() && !folders.is_empty();
            layout.players.extend(stated_name(report));
            layout.levels.resize(layout.levels.len().max(folders.len()), BTreeSet::new());
            for (level, folder) in layout.levels.iter_mut().zip(folders) {
                level.insert(folder);
            }
        }
        let unbranched = by_root.values().filter(|layout| layout.player_depth().is_none()).count();
        let is_player_folder = |(root, layout): (&&Path, &Layout)| {
            layout.has_loose_replays || layout.players.iter().eq([&name_of(root)])
        };
        let roots_are_players = by_root.len() > 1
            && (by_root.iter().any(is_player_folder) || 2 * unbranched > by_root.len());
        Self { by_root, roots_are_players }
    }

    /// The folder of the player whose entry this is, if each player has one.
    pub(super) fn owner(&self, report: &'a Report) -> &'a Path {
        let Some(root) = report.place().root() else { return folder_of(report) };
        let folders = if self.roots_are_players { Vec::new() } else { report.place().folders() };
        let level = self.by_root[root].player_depth().unwrap_or(0);
        folders.get(level).or(folders.last()).copied().unwrap_or(root)
    }

    /// Whether the entry was itself an argument, or lies beside the players' folders and not in
    /// one.
    pub(super) fn is_loose(&self, report: &Report) -> bool {
        report.place().root().is_none()
            || (!self.roots_are_players && report.place().folders().is_empty())
    }

    /// The folder that holds several players' folders, this entry's among them.
    pub(super) fn round(&self, report: &'a Report) -> Option<&'a Path> {
        let root = report.place().root().filter(|_| !self.roots_are_players)?;
        let layout = &self.by_root[root];
        match layout.player_depth()?.checked_sub(1) {
            Some(wrapper) => layout.levels[wrapper].first().copied(),
            None => Some(root),
        }
    }

    /// A warning for each choice of [`Layouts::owner`] that the organiser may not have meant.
    pub(super) fn warnings(&self, reports: &[&Report]) -> Vec<Warning> {
        let nested = self.by_root.iter().filter(|(_, layout)| layout.has_nested_replays);
        let warning = |(&root, layout): (&&Path, &Layout)| match layout.player_depth() {
            _ if self.roots_are_players => Some(Warning::Subfolders(root.into())),
            _ if layout.has_loose_replays => Some(Warning::Loose(root.into())),
            Some(0) => None,
            Some(level) => {
                layout.levels[level - 1].first().map(|folder| Warning::Wrapper(folder.into()))
            }
            None => (self.by_root.len() > 1).then(|| Warning::NotAPlayer(root.into())),
        };
        let mut warnings: Vec<Warning> = nested.filter_map(warning).collect();
        if let [(&root, layout)] = self.by_root.iter().collect::<Vec<_>>()[..] {
            let replays = reports.iter().filter(|report| report.is_replay()).count();
            let are_all_in_root = reports.iter().all(|report| report.place().root().is_some());
            if are_all_in_root && !layout.has_nested_replays && replays > 1 {
                warnings.push(Warning::Flat(root.into()));
            }
        }
        warnings
    }
}
