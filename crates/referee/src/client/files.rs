//! The files that the client keeps between sessions: tokens, the attempt under way and sealed
//! games.

use std::path::{Path, PathBuf};
use std::{fs, io};

use replay2048_library::{Evidence, Games, PlayerFiles};
use replay2048_record::seal::Seal;
use replay2048_record::{Coding, Library, Overwrite, Replay, write_file};

use super::seen_attempt::SeenAttempt;
use super::{Entrant, Error, random_bytes};

/// One player's files for one contest.
pub(super) struct Files {
    player: PlayerFiles,
    games: Games,
    output: Option<PathBuf>,
    /// The name that the player joins under. It is `None` for an invited player or a member.
    pub(super) name: Option<String>,
}

impl Files {
    pub(super) fn new(
        player: PlayerFiles,
        name: Option<String>,
        entrant: &Entrant,
        library: &Library,
    ) -> Self {
        Self { player, games: Games::of(library), output: entrant.output.clone(), name }
    }

    /// Returns the player's join key, which stays the same on every try until a token has been
    /// saved.
    pub(super) fn join_key(&self) -> Result<String, Error> {
        if let Some(join_key) = self.player.join_key()? {
            return Ok(join_key);
        }
        let join_key = hex::encode(random_bytes()?);
        // If the library cannot be written, the player is told when saving the token fails.
        let _ = self.player.save_join_key(&join_key);
        Ok(join_key)
    }

    pub(super) fn save_token(&self, token: &str, bot: bool) -> io::Result<()> {
        self.player.save_token(self.name.as_deref().unwrap_or_default(), token, bot)
    }

    pub(super) fn attempt(&self) -> Result<Option<SeenAttempt>, Error> {
        Ok(self.player.attempt()?)
    }

    pub(super) fn save_attempt(&self, attempt: &SeenAttempt) -> io::Result<()> {
        self.player.save_attempt(attempt)
    }

    /// Whether this is still the stored attempt. Another process may have ended it, or begun
    /// another.
    pub(super) fn holds(&self, attempt: &SeenAttempt) -> bool {
        let stored = self.attempt().ok().flatten();
        stored.is_some_and(|stored| stored.info.commitment == attempt.info.commitment)
    }

    pub(super) fn forget(&self, attempt: &SeenAttempt) {
        if self.holds(attempt) {
            // If the file stays, the next session downloads the receipt again, but does not store
            // it twice.
            let _ = self.player.remove_attempt();
        }
    }

    /// Saves what the client saw, and the referee's data that contradicts it.
    pub(super) fn save_evidence(
        &self,
        attempt: &SeenAttempt,
        sent: Evidence,
    ) -> io::Result<PathBuf> {
        self.player.save_dispute(&short_commitment(attempt), attempt, sent)
    }

    /// Stores the client's own record of an attempt that the referee has lost.
    pub(super) fn save_lost(
        &self,
        attempt: &SeenAttempt,
        replay: &Replay,
    ) -> Result<PathBuf, Error> {
        Ok(self.player.save_lost(&short_commitment(attempt), replay)?)
    }

    /// Stores a sealed game, and returns its path. Searching for an earlier copy reads the whole
    /// library, so that is done only if `may_be_stored`.
    pub(super) fn store_sealed(
        &self,
        attempt: &SeenAttempt,
        (replay, seal): (&Replay, &Seal),
        may_be_stored: bool,
    ) -> Result<PathBuf, Error> {
        let store_error = |path: &Path, cause: &dyn std::fmt::Display| {
            Error::Local(format!(
                "the sealed game cannot be stored in {}: {cause}; join again to download it",
                path.display()
            ))
        };
        if let Some(folder) = &self.output {
            let (contest, number) = (seal.attempt.contest, seal.attempt.number);
            let file =
                folder.join(format!("{contest}-{number}-{}.r2048", short_commitment(attempt)));
            let bytes = replay.to_binary(Coding::default());
            return match write_file(&file, &bytes, Overwrite::Refuse) {
                Err(error) if !fs::read(&file).is_ok_and(|stored| stored == bytes) => {
                    Err(store_error(&file, &error))
                }
                _ => Ok(file),
            };
        }
        if may_be_stored && let Some(copy) = self.games.find_sealed(replay, seal) {
            return Ok(copy.path().to_owned());
        }
        self.games.keep(replay).map_err(|error| store_error(self.games.library().root(), &error))
    }
}

fn short_commitment(attempt: &SeenAttempt) -> String {
    hex::encode(&attempt.info.commitment[..6])
}
