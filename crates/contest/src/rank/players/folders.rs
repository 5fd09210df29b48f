//! Which folder is a player's own.
//!
//! A player decides everything inside their folder, so it is the outermost one that can be theirs.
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
use super::player::stated;

/// What was found in one of the folders or archives that were named.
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
    /// The depth of the players' folders, past any that only wrap them all. `None` if nothing in
    /// here sets two players apart.
    fn branching(&self) -> Option<usize> {
        let level = self.levels.iter().position(|folders| folders.len() > 1)?;
        (level == 0 || !self.has_loose_replays).then_some(level)
    }
}

/// The layout of each folder or archive that was named.
pub(super) struct Layouts<'a> {
    by_root: BTreeMap<&'a Path, Layout<'a>>,
    /// `sub/*` names the players' folders, and `round1 round2` names folders of those.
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
            layout.players.extend(stated(report));
            layout.levels.resize(layout.levels.len().max(folders.len()), BTreeSet::new());
            for (level, folder) in layout.levels.iter_mut().zip(folders) {
                level.insert(folder);
            }
        }
        let unbranched = by_root.values().filter(|layout| layout.branching().is_none()).count();
        let is_a_players = |(root, layout): (&&Path, &Layout)| {
            layout.has_loose_replays || layout.players.iter().eq([&name_of(root)])
        };
        let roots_are_players = by_root.len() > 1
            && (by_root.iter().any(is_a_players) || 2 * unbranched > by_root.len());
        Self { by_root, roots_are_players }
    }

    /// The folder of the player whose entry this is, if each player has one.
    pub(super) fn owner(&self, report: &'a Report) -> &'a Path {
        let Some(root) = report.place().root() else { return folder_of(report) };
        let folders = if self.roots_are_players { Vec::new() } else { report.place().folders() };
        let level = self.by_root[root].branching().unwrap_or(0);
        folders.get(level).or(folders.last()).copied().unwrap_or(root)
    }

    /// Whether the entry was named itself, or lies beside the players' folders and not in one.
    pub(super) fn is_loose(&self, report: &Report) -> bool {
        report.place().root().is_none()
            || (!self.roots_are_players && report.place().folders().is_empty())
    }

    /// The folder that holds several players' folders, this entry's among them.
    pub(super) fn round(&self, report: &'a Report) -> Option<&'a Path> {
        let root = report.place().root().filter(|_| !self.roots_are_players)?;
        let layout = &self.by_root[root];
        match layout.branching()?.checked_sub(1) {
            Some(wrapper) => layout.levels[wrapper].first().copied(),
            None => Some(root),
        }
    }

    /// Each choice of [`Layouts::owner`] that the organiser may not have meant.
    pub(super) fn warnings(&self, reports: &[&Report]) -> Vec<Warning> {
        let nested = self.by_root.iter().filter(|(_, layout)| layout.has_nested_replays);
        let doubt = |(&root, layout): (&&Path, &Layout)| match layout.branching() {
            _ if self.roots_are_players => Some(Warning::Subfolders(root.into())),
            _ if layout.has_loose_replays => Some(Warning::Loose(root.into())),
            Some(0) => None,
            Some(level) => layout.levels[level - 1].first().map(|it| Warning::Wrapper(it.into())),
            None => (self.by_root.len() > 1).then(|| Warning::NotAPlayer(root.into())),
        };
        let mut warnings: Vec<Warning> = nested.filter_map(doubt).collect();
        if let [(&root, layout)] = self.by_root.iter().collect::<Vec<_>>()[..] {
            let replays = reports.iter().filter(|report| report.is_replay()).count();
            let is_all = reports.iter().all(|report| report.place().root().is_some());
            let is_flat = is_all && !layout.has_nested_replays && replays > 1;
            warnings.extend(is_flat.then(|| Warning::Flat(root.into())));
        }
        warnings
    }
}
