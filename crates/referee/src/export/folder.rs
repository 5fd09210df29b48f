//! The folder that an export goes into.
//!
//! Every file is written to a hidden folder inside it, and moved into place only when all are
//! complete. So an interrupted export leaves no partial file, and the earlier export keeps all its
//! games.

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};
use std::path::{Path, PathBuf};
use std::{fs, io};

use replay2048_contest::export::manifest::Manifest;
use replay2048_contest::export::{
    GAMES, MANIFEST, ManifestError, is_season, manifest_in, season_manifest_in,
};
use replay2048_contest::{Action, Phase};
use replay2048_record::seal::{ContestName, RefereeKey};
use replay2048_record::{Moment, sync_folder};
use walkdir::WalkDir;

use super::file_names::PAGES;
use crate::Error;

const DRAFTS: &str = ".export-draft";
const NEWER: &str = "an export by a newer replay2048";

pub(crate) struct Folder {
    path: PathBuf,
    drafts: PathBuf,
    /// The manifest of the export that is already in the folder, if it is valid.
    earlier: Option<Manifest>,
}

/// Whether a folder has nothing in it but what an interrupted export left.
pub fn is_vacant(folder: &Path) -> bool {
    let mut files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.all(|file| file.file_name() == DRAFTS)
}

impl Folder {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        match manifest_in(path) {
            Err(ManifestError::Newer(_)) => Err(Error::KeptExport(path.into(), NEWER)),
            _ if is_season(path) => Err(Error::KeptExport(path.into(), "a series' export")),
            found => Self::prepare(path, found.ok()),
        }
    }

    /// Opens the folder for a series' own files. Each round has a folder inside it.
    pub(crate) fn open_for_season(
        path: &Path,
        key: RefereeKey,
        name: ContestName,
    ) -> Result<Self, Error> {
        let contents = match season_manifest_in(path) {
            Err(ManifestError::Newer(_)) => NEWER,
            Ok(old) if (old.key, old.series.terms.name) != (key, name) => "another series' export",
            _ if path.join(MANIFEST).exists() => "a contest's export",
            _ => return Self::prepare(path, None),
        };
        Err(Error::KeptExport(path.into(), contents))
    }

    fn prepare(path: &Path, earlier: Option<Manifest>) -> Result<Self, Error> {
        let drafts = path.join(DRAFTS);
        let _ = fs::remove_dir_all(&drafts);
        fs::create_dir_all(&drafts).map_err(Error::in_file(path))?;
        Ok(Self { path: path.into(), drafts, earlier })
    }

    /// Writes a file into the hidden folder of drafts. `name` is relative to the export's folder.
    pub(super) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        let draft = self.drafts.join(name);
        // There is no fsync: for many files it would take minutes, and a check finds any file that
        // is lost.
        let folder = fs::create_dir_all(draft.parent().unwrap_or(&self.drafts));
        folder
            .and_then(|()| fs::write(draft, contents))
            .map_err(Error::in_file(self.path.join(name)))
    }

    pub(super) fn read(&self, name: &str) -> Result<Vec<u8>, Error> {
        fs::read(self.drafts.join(name)).map_err(Error::in_file(self.path.join(name)))
    }

    /// Fails if the new export lacks anything that the earlier export has.
    pub(super) fn check_replacement(&self, new: &Manifest) -> Result<(), Error> {
        let Some(old) = &self.earlier else { return Ok(()) };
        let contents = if (old.key, old.terms.name) != (new.key, new.terms.name) {
            "another contest's export"
        } else if old.phase == Phase::Closed && new.phase != Phase::Closed {
            "a final export, and the contest is not closed now"
        } else if !games_of(old).is_subset(&games_of(new)) {
            "an export with games that this referee no longer has"
        } else if !decisions_of(new).starts_with(&decisions_of(old)) {
            "an export with decisions that this referee no longer has"
        } else {
            return Ok(());
        };
        Err(Error::KeptExport(self.path.clone(), contents))
    }

    /// Moves the files into place, and then the manifest that lists them.
    pub(super) fn publish(self, name: &str, manifest: &str) -> Result<(), Error> {
        let moved = self.move_drafts().map_err(Error::in_file(&self.path))?;
        let file = self.path.join(name);
        let draft = self.drafts.join(name);
        fs::write(&draft, manifest)
            .and_then(|()| fs::File::options().write(true).open(&draft)?.sync_all())
            .and_then(|()| fs::rename(&draft, &file))
            .map_err(Error::in_file(file))?;
        sync_folder(&self.path);
        if let Some(earlier) = &self.earlier {
            remove_outdated_pages(&self.path, &moved)
                .and_then(|()| remove_outdated_games(&self.path, earlier, &moved))
                .map_err(Error::in_file(&self.path))?;
        }
        Ok(())
    }

    fn move_drafts(&self) -> io::Result<HashSet<PathBuf>> {
        let mut moved = HashSet::new();
        let drafts: Vec<_> = WalkDir::new(&self.drafts).into_iter().collect::<Result<_, _>>()?;
        for draft in drafts {
            let name = draft.path().strip_prefix(&self.drafts).map_err(io::Error::other)?;
            let target = self.path.join(name);
            if draft.file_type().is_dir() {
                fs::create_dir_all(target)?;
                continue;
            }
            // An unchanged file is not replaced, since it is safely on disk and its draft may not
            // be yet.
            if fs::read(&target).ok() != Some(fs::read(draft.path())?) {
                fs::rename(draft.path(), &target)?;
            }
            moved.insert(target);
        }
        Ok(moved)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.drafts);
    }
}

/// Removes the pages that an earlier export wrote for games that no longer count.
fn remove_outdated_pages(folder: &Path, current: &HashSet<PathBuf>) -> io::Result<()> {
    let is_game_page = |file: &Path| {
        let name = file.file_name().and_then(|name| name.to_str()?.strip_suffix(".html"));
        name.is_some_and(|name| folder.join(format!("{GAMES}/{name}.r2048")).is_file())
    };
    for file in fs::read_dir(folder.join(PAGES)).into_iter().flatten() {
        let file = file?.path();
        if is_game_page(&file) && !current.contains(&file) {
            fs::remove_file(file)?;
        }
    }
    Ok(())
}

/// Removes the files that an earlier export wrote under a name that has since changed or been removed.
fn remove_outdated_games(
    folder: &Path,
    earlier: &Manifest,
    current: &HashSet<PathBuf>,
) -> io::Result<()> {
    let listed = games_of(earlier);
    let was_exported = |file: &Path| {
        let replay = replay2048_record::open(file).ok()?.replay;
        let attempt = replay.check_seal().ok()??.attempt;
        let is_our_name = file.to_str()?.ends_with(&format!("-{}.r2048", attempt.number));
        Some(
            is_our_name
                && listed.contains(&(attempt.number, replay.id().to_string(), attempt.ended)),
        )
    };
    for file in fs::read_dir(folder.join(GAMES)).into_iter().flatten() {
        let file = file?.path();
        if !current.contains(&file) && file.is_file() && was_exported(&file) == Some(true) {
            fs::remove_file(file)?;
        }
    }
    Ok(())
}

/// An export's games, apart from their players' names, which can change.
fn games_of(manifest: &Manifest) -> HashSet<(u32, String, Moment)> {
    manifest.games().into_keys().map(|(_, number, id, ended)| (number, id, ended)).collect()
}

/// An export's decisions, apart from their names and reasons, which can change or be erased.
fn decisions_of(manifest: &Manifest) -> Vec<(Moment, Discriminant<Action>)> {
    manifest
        .decisions
        .iter()
        .map(|decision| (decision.at, discriminant(&decision.action)))
        .collect()
}
