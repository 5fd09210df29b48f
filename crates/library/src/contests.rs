//! The files that a referee's client keeps in the library between connections to a contest.
//!
//! Each contest has a folder in `contests`, named by the contest and a hash of the referee's
//! address and key. The files have mode 0600, and all but the games are JSON. Below, `HASH` is a
//! hash of the player's name, invitation or id as a member.
//!
//! - `HASH.entry` has the name and token of someone who joined by open entry. Without it, only the
//!   organiser can give that name back. An invitation's token is never stored.
//! - `HASH.joining` has the join key, until the token arrives.
//! - `HASH.attempt` has the commitment, the nonce and the tiles seen so far in the current attempt.
//!   It is removed once the sealed game is stored. If the referee has changed the game, the client
//!   refuses it on every connection, until the attempt ends or this file is removed.
//! - `lost-*.r2048` is what the player saw of an attempt that the referee lost, because its data
//!   was restored from a backup or deleted.
//! - `disputed-*/` has `seen.json`, and the `sealed.r2048` or `message.json` that contradicts it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use replay2048_record::seal::RefereeKey;
use replay2048_record::{Coding, Library, Replay, text};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::paths::{self, ATTEMPT_EXTENSION, ENTRY_EXTENSION, JOINING_EXTENSION};
use crate::private_json::{ClientFileError, digest, read, write_private};

/// The library's folder for one contest.
#[derive(Clone, Debug)]
pub struct ContestFolder(PathBuf);

/// One player's files in a [`ContestFolder`].
#[derive(Clone, Debug)]
pub struct PlayerFiles {
    folder: PathBuf,
    stem: String,
}

/// Something that a referee sent which contradicts what the player saw.
#[derive(Clone, Copy, Debug)]
pub enum Evidence<'a> {
    /// The bytes of a sealed game.
    SealedGame(&'a [u8]),
    /// A message of the protocol.
    Message(&'a str),
}

/// The contents of `HASH.entry`: what a referee gave to someone who joined with no invitation.
#[derive(Serialize, Deserialize)]
struct OpenEntry {
    player: String,
    token: String,
    bot: bool,
}

/// The contents of `HASH.joining`, which is kept until the referee answers a request to join.
#[derive(Serialize, Deserialize)]
struct Joining {
    join_key: String,
}

impl ContestFolder {
    /// Locates a contest's folder. It depends on the referee's address and key, so that a token is
    /// only ever sent to the referee that issued it.
    pub fn of(library: &Library, contest: &str, address: &str, key: RefereeKey) -> Self {
        let referee = digest(&format!("{address} {key}"));
        Self(paths::contest(library, &contest.to_ascii_lowercase(), &referee))
    }

    /// Whether the library has nothing for this contest, but has something for one of that name at another
    /// address or with another key.
    pub fn may_have_moved(&self) -> bool {
        let contest =
            |folder: &Path| Some(folder.file_name()?.to_str()?.rsplit_once('-')?.0.to_owned());
        let mut others =
            self.0.parent().and_then(|all| fs::read_dir(all).ok()).into_iter().flatten().flatten();
        !self.0.exists() && others.any(|other| contest(&other.path()) == contest(&self.0))
    }

    /// Takes over the files that were kept for the referee's former address. Call it only once the referee has
    /// proved that it has moved.
    pub fn take_over(&self, former: &Self) -> io::Result<()> {
        fs::rename(&former.0, &self.0)?;
        // The former address may still work, so its tokens stay there too.
        for file in fs::read_dir(&self.0)?.flatten().map(|file| file.path()) {
            if let Some(name) =
                file.file_name().filter(|_| file.extension() == Some(ENTRY_EXTENSION.as_ref()))
            {
                write_private(&former.0.join(name), &fs::read(&file)?)?;
            }
        }
        Ok(())
    }

    /// The name under which a person, or a bot, last joined by open entry.
    pub fn last_name(&self, is_bot: bool) -> Option<String> {
        let files = fs::read_dir(&self.0).ok()?.flatten().map(|file| file.path());
        let entries = files.filter(|path| path.extension() == Some(ENTRY_EXTENSION.as_ref()));
        let dated = entries.filter_map(|path| {
            let entry = read::<OpenEntry>(&path).ok()?.filter(|entry| entry.bot == is_bot)?;
            Some((path.metadata().ok()?.modified().ok()?, entry.player))
        });
        dated.max().map(|(_, name)| name)
    }

    /// The files of the player who has this invitation.
    pub fn invited(self, token: &str) -> PlayerFiles {
        PlayerFiles { folder: self.0, stem: digest(&format!("token {token}")) }
    }

    /// The files of the member with this id.
    pub fn member(self, id: &str) -> PlayerFiles {
        PlayerFiles { folder: self.0, stem: digest(&format!("member {id}")) }
    }

    /// The files of the player who joins by open entry under this name.
    pub fn named(self, name: &str) -> PlayerFiles {
        PlayerFiles { folder: self.0, stem: digest(&format!("name {}", name.to_lowercase())) }
    }
}

impl PlayerFiles {
    fn path(&self, extension: &str) -> PathBuf {
        self.folder.join(&self.stem).with_extension(extension)
    }

    /// The token from open entry.
    pub fn token(&self) -> Result<Option<String>, ClientFileError> {
        Ok(read::<OpenEntry>(&self.path(ENTRY_EXTENSION))?.map(|entry| entry.token))
    }

    /// Stores the token from open entry, which replaces the join key.
    pub fn save_token(&self, player: &str, token: &str, bot: bool) -> io::Result<()> {
        let entry = OpenEntry { player: player.into(), token: token.into(), bot };
        write_private(&self.path(ENTRY_EXTENSION), &serde_json::to_vec(&entry)?)?;
        // A failure is harmless: once there is a token, the join key is not read again.
        let _ = fs::remove_file(self.path(JOINING_EXTENSION));
        Ok(())
    }

    /// The key of a request to join that has had no answer yet.
    pub fn join_key(&self) -> Result<Option<String>, ClientFileError> {
        Ok(read::<Joining>(&self.path(JOINING_EXTENSION))?.map(|joining| joining.join_key))
    }

    /// Stores the key of a request to join.
    pub fn save_join_key(&self, join_key: &str) -> io::Result<()> {
        let joining = Joining { join_key: join_key.into() };
        write_private(&self.path(JOINING_EXTENSION), text::json(&joining).as_bytes())
    }

    /// What the player has seen of the current attempt, in the client's own type.
    pub fn attempt<T: DeserializeOwned>(&self) -> Result<Option<T>, ClientFileError> {
        read(&self.path(ATTEMPT_EXTENSION))
    }

    /// Stores what the player has seen of the current attempt.
    pub fn save_attempt(&self, seen: &impl Serialize) -> io::Result<()> {
        write_private(&self.path(ATTEMPT_EXTENSION), &serde_json::to_vec(seen)?)
    }

    /// Removes what [`Self::save_attempt`] stored.
    pub fn remove_attempt(&self) -> io::Result<()> {
        fs::remove_file(self.path(ATTEMPT_EXTENSION))
    }

    /// Stores what the player saw of an attempt, and the evidence that contradicts it. Returns
    /// their folder, which has `attempt_id` in its name.
    pub fn save_dispute(
        &self,
        attempt_id: &str,
        seen: &impl Serialize,
        evidence: Evidence,
    ) -> io::Result<PathBuf> {
        let folder = paths::dispute(&self.folder, attempt_id);
        let (name, sent) = match evidence {
            Evidence::SealedGame(bytes) => (paths::DISPUTE_SEALED_GAME, bytes),
            Evidence::Message(text) => (paths::DISPUTE_MESSAGE, text.as_bytes()),
        };
        write_private(&folder.join(paths::DISPUTE_SEEN), &serde_json::to_vec(seen)?)?;
        write_private(&folder.join(name), sent)?;
        Ok(folder)
    }

    /// Stores what the player saw of an attempt that the referee has lost. Returns the file, which
    /// has `attempt_id` in its name.
    pub fn save_lost(&self, attempt_id: &str, replay: &Replay) -> Result<PathBuf, ClientFileError> {
        let file = paths::lost_game(&self.folder, attempt_id);
        match write_private(&file, &replay.to_binary(Coding::default())) {
            Ok(()) => Ok(file),
            Err(error) => Err(ClientFileError::Unwritable(file, error)),
        }
    }
}
