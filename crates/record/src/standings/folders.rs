//! Which folder is a player's own.
//!
//! A player decides everything inside their folder, so it is the outermost one that can be theirs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Warning;
use crate::Report;
use crate::source::is_named_zip;

/// What was found in one of the folders or archives that were named.
#[derive(Default)]
struct Layout<'a> {
    has_loose_replays: bool,
    has_nested_replays: bool,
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

/// The player's folder for each report.
pub(super) fn owning(reports: &[&Report], warnings: &mut Vec<Warning>) -> Vec<PathBuf> {
    let layouts = layouts(reports);
    // `sub/*` names the players' folders, and `round1 round2` names folders of those.
    let unbranched = layouts.values().filter(|layout| layout.branching().is_none()).count();
    let roots_are_players = layouts.len() > 1
        && (layouts.values().any(|layout| layout.has_loose_replays)
            || 2 * unbranched > layouts.len());

    for (&root, layout) in layouts.iter().filter(|(_, layout)| layout.has_nested_replays) {
        warnings.extend(match layout.branching() {
            _ if roots_are_players => Some(Warning::Subfolders(root.into())),
            _ if layout.has_loose_replays => Some(Warning::Loose(root.into())),
            Some(0) => None,
            Some(level) => layout.levels[level - 1].first().map(|it| Warning::Wrapper(it.into())),
            None => (layouts.len() > 1).then(|| Warning::NotAPlayer(root.into())),
        });
    }

    if let [(&root, layout)] = layouts.iter().collect::<Vec<_>>()[..] {
        let replays = reports.iter().filter(|report| report.is_replay()).count();
        let is_all = reports.iter().all(|report| report.place.root().is_some());
        let is_flat = is_all && !layout.has_nested_replays && replays > 1;
        warnings.extend(is_flat.then(|| Warning::Flat(root.into())));
    }

    let owner = |report: &&Report| {
        let Some(root) = report.place.root() else {
            return report.file().parent().unwrap_or(Path::new("")).to_owned();
        };
        let folders = if roots_are_players { Vec::new() } else { report.place.folders() };
        let level = layouts[root].branching().unwrap_or(0);
        folders.get(level).or(folders.last()).copied().unwrap_or(root).to_owned()
    };
    reports.iter().map(owner).collect()
}

fn layouts<'a>(reports: &[&'a Report]) -> BTreeMap<&'a Path, Layout<'a>> {
    let mut layouts: BTreeMap<&Path, Layout> = BTreeMap::new();
    for report in reports {
        let Some(root) = report.place.root() else { continue };
        let (layout, folders) = (layouts.entry(root).or_default(), report.place.folders());
        layout.has_loose_replays |= report.is_replay() && folders.is_empty();
        layout.has_nested_replays |= report.is_replay() && !folders.is_empty();
        layout.levels.resize(layout.levels.len().max(folders.len()), BTreeSet::new());
        for (level, folder) in layout.levels.iter_mut().zip(folders) {
            level.insert(folder);
        }
    }
    layouts
}

/// The name of a folder, or of an archive without its extension.
pub(super) fn name_of(folder: &Path) -> String {
    // `.` and `..` have no name until they are resolved.
    let resolved = || Path::new(".").join(folder).canonicalize().ok();
    let folder = folder.file_name().map(PathBuf::from).or_else(resolved).unwrap_or_default();
    let name = if is_named_zip(&folder) { folder.file_stem() } else { folder.file_name() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}
