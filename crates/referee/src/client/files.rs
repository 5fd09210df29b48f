//! What the client stores between visits, and where its sealed games go.

use std::path::{Path, PathBuf};
use std::{fs, io};

use replay2048_library::{ContestFileError, ContestFolder, Evidence, Games, PlayerFiles};
use replay2048_record::seal::{RefereeKey, Seal};
use replay2048_record::{Coding, Library, Overwrite, Replay, write_file};

use super::seen_attempt::SeenAttempt;
use super::{Entrant, Error, random_bytes};

/// One player's files for one contest.
pub(super) struct Files {
    player: PlayerFiles,
    games: Games,
    output: Option<PathBuf>,
    /// `None` for an invited player.
    pub(super) name: Option<String>,
}

impl Files {
    pub(super) fn of(entrant: &Entrant, key: RefereeKey, library: &Library) -> Result<Self, Error> {
        let link = &entrant.link;
        let folder =
            ContestFolder::of(library, link.contest().as_str(), &link.base().to_string(), key);
        let (player, name) = match link.token() {
            Some(token) => (folder.invited(token), None),
            None => {
                let name = entrant.name.clone().or_else(|| folder.last_name(entrant.is_bot));
                let name = name.or_else(|| entrant.usual_name.clone()).ok_or(Error::NeedsName)?;
                (folder.named(&name), Some(name))
            }
        };
        Ok(Self { player, games: Games::of(library), output: entrant.output.clone(), name })
    }

    pub(super) fn token(&self) -> Result<Option<String>, Error> {
        self.player.token().map_err(local)
    }

    /// The same on each try at joining, until a token has been saved.
    pub(super) fn join_key(&self) -> Result<String, Error> {
        if let Some(join_key) = self.player.join_key().map_err(local)? {
            return Ok(join_key);
        }
        let join_key = hex::encode(random_bytes()?);
        // A library that takes no files is reported when the token comes.
        let _ = self.player.save_join_key(&join_key);
        Ok(join_key)
    }

    pub(super) fn save_token(&self, token: &str, bot: bool) -> io::Result<()> {
        self.player.save_token(self.name.as_deref().unwrap_or_default(), token, bot)
    }

    pub(super) fn attempt(&self) -> Result<Option<SeenAttempt>, Error> {
        self.player.attempt().map_err(local)
    }

    pub(super) fn save_attempt(&self, attempt: &SeenAttempt) -> io::Result<()> {
        self.player.save_attempt(attempt)
    }

    /// False if another window has since ended this attempt, or begun another.
    pub(super) fn holds(&self, attempt: &SeenAttempt) -> bool {
        let stored = self.attempt().ok().flatten();
        stored.is_some_and(|stored| stored.info.commitment == attempt.info.commitment)
    }

    pub(super) fn forget(&self, attempt: &SeenAttempt) {
        if self.holds(attempt) {
            // If it stays, its receipt is collected again, and is not stored twice.
            let _ = self.player.remove_attempt();
        }
    }

    /// Sets aside what was seen, and what the referee sent against it.
    pub(super) fn save_evidence(
        &self,
        attempt: &SeenAttempt,
        sent: Evidence,
    ) -> io::Result<PathBuf> {
        self.player.save_dispute(&short_commitment(attempt), attempt, sent)
    }

    /// Stores the game that was seen of an attempt which the referee has lost.
    pub(super) fn save_lost(
        &self,
        attempt: &SeenAttempt,
        replay: &Replay,
    ) -> Result<PathBuf, Error> {
        self.player.save_lost(&short_commitment(attempt), replay).map_err(local)
    }

    /// Looking for an earlier copy reads the whole library, so it is done only if there may be one.
    pub(super) fn keep(
        &self,
        attempt: &SeenAttempt,
        (replay, seal): (&Replay, &Seal),
        may_be_there: bool,
    ) -> Result<PathBuf, Error> {
        let failed = |place: &Path, cause: &dyn std::fmt::Display| {
            Error::Local(format!(
                "the sealed game cannot be stored in {}: {cause}; the next visit collects it",
                place.display()
            ))
        };
        if let Some(folder) = &self.output {
            let (contest, number) = (seal.attempt.contest, seal.attempt.number);
            let file =
                folder.join(format!("{contest}-{number}-{}.r2048", short_commitment(attempt)));
            let bytes = replay.to_binary(Coding::default());
            return match write_file(&file, &bytes, Overwrite::Refuse) {
                Err(error) if !fs::read(&file).is_ok_and(|held| held == bytes) => {
                    Err(failed(&file, &error))
                }
                _ => Ok(file),
            };
        }
        if may_be_there && let Some(copy) = self.games.find_sealed(replay, seal) {
            return Ok(copy.path().to_owned());
        }
        self.games.keep(replay).map_err(|error| failed(self.games.library().root(), &error))
    }
}

fn short_commitment(attempt: &SeenAttempt) -> String {
    hex::encode(&attempt.info.commitment[..6])
}

fn local(error: ContestFileError) -> Error {
    Error::Local(error.to_string())
}
