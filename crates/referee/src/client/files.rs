//! What the library holds of a contest between visits.
//!
//! Each contest has a folder in `contests`, named by the contest and a hash of the referee's
//! address and key. Its files have mode 0600, and all but the games are JSON. `HASH` stands for the
//! player.
//!
//! - `HASH.entry` has the name and token of someone who joined by open entry. Without it, only the
//!   organiser can give that name back. An invitation's token is never stored.
//! - `HASH.joining` has the join key, until the token has come.
//! - `HASH.attempt` has the commitment, the nonce and the tiles seen of the attempt under way. It
//!   is removed once the sealed game is stored. A referee that has changed the game is refused on
//!   every visit, until the attempt ends or this file is removed.
//! - `lost-*.r2048` is the game that was seen of an attempt lost to a restore or a deletion.
//! - `disputed-*/` has `seen.json`, and the `sealed.r2048` or `message.json` that contradicts it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use replay2048_library::{Entry, Games};
use replay2048_record::seal::{RefereeKey, Seal};
use replay2048_record::{Coding, Library, Overwrite, Replay, write_file, write_private_file};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::seen_attempt::SeenAttempt;
use super::{Entrant, Error, random_bytes};

const ENTRY_EXTENSION: &str = "entry";
const JOINING_EXTENSION: &str = "joining";
const ATTEMPT_EXTENSION: &str = "attempt";

/// What a referee gave someone who joined with no invitation.
#[derive(Serialize, Deserialize)]
struct OpenEntry {
    player: String,
    token: String,
    bot: bool,
}

/// What someone keeps while they wait for that.
#[derive(Serialize, Deserialize)]
struct Joining {
    join_key: String,
}

/// One player's files for one contest.
pub(super) struct Files {
    library: Library,
    output: Option<PathBuf>,
    folder: PathBuf,
    stem: String,
    /// `None` for an invited player.
    pub(super) name: Option<String>,
}

impl Files {
    /// A token is only ever sent to the address, and the key, that it came from.
    pub(super) fn of(entrant: &Entrant, key: RefereeKey, library: &Library) -> Result<Self, Error> {
        let link = &entrant.link;
        let referee = format!("{} {key}", link.base());
        let contest = link.contest().as_str().to_ascii_lowercase();
        let folder =
            library.root().join("contests").join(format!("{contest}-{}", digest(&referee)));
        let (stem, name) = match link.token() {
            Some(token) => (digest(&format!("token {token}")), None),
            None => {
                let name = entrant.name.clone().or_else(|| last_name(&folder, entrant.is_bot));
                let name = name.or_else(|| entrant.usual_name.clone()).ok_or(Error::NeedsName)?;
                (digest(&format!("name {}", name.to_lowercase())), Some(name))
            }
        };
        Ok(Self { library: library.clone(), output: entrant.output.clone(), folder, stem, name })
    }

    fn path(&self, extension: &str) -> PathBuf {
        self.folder.join(&self.stem).with_extension(extension)
    }

    pub(super) fn token(&self) -> Result<Option<String>, Error> {
        Ok(read::<OpenEntry>(&self.path(ENTRY_EXTENSION))?.map(|entry| entry.token))
    }

    /// The same on each try at joining, until a token has been saved.
    pub(super) fn join_key(&self) -> Result<String, Error> {
        let path = self.path(JOINING_EXTENSION);
        if let Some(Joining { join_key }) = read(&path)? {
            return Ok(join_key);
        }
        let joining = Joining { join_key: hex::encode(random_bytes()?) };
        // A library that takes no files is reported when the token comes.
        let _ = write_private(&path, replay2048_record::text::json(&joining).as_bytes());
        Ok(joining.join_key)
    }

    pub(super) fn save_token(&self, token: &str, bot: bool) -> io::Result<()> {
        let entry =
            OpenEntry { player: self.name.clone().unwrap_or_default(), token: token.into(), bot };
        write_private(&self.path(ENTRY_EXTENSION), &serde_json::to_vec(&entry)?)?;
        // If it stays, it is not read again.
        let _ = fs::remove_file(self.path(JOINING_EXTENSION));
        Ok(())
    }

    pub(super) fn attempt(&self) -> Result<Option<SeenAttempt>, Error> {
        read(&self.path(ATTEMPT_EXTENSION))
    }

    pub(super) fn save_attempt(&self, attempt: &SeenAttempt) -> io::Result<()> {
        write_private(&self.path(ATTEMPT_EXTENSION), &serde_json::to_vec(attempt)?)
    }

    /// False if another window has since ended this attempt, or begun another.
    pub(super) fn holds(&self, attempt: &SeenAttempt) -> bool {
        let stored = self.attempt().ok().flatten();
        stored.is_some_and(|stored| stored.heading.commitment == attempt.heading.commitment)
    }

    pub(super) fn forget(&self, attempt: &SeenAttempt) {
        if self.holds(attempt) {
            // If it stays, its receipt is collected again, and is not stored twice.
            let _ = fs::remove_file(self.path(ATTEMPT_EXTENSION));
        }
    }

    /// Sets aside what was seen, and what the referee sent against it.
    pub(super) fn save_evidence(
        &self,
        attempt: &SeenAttempt,
        (name, sent): (&str, &[u8]),
    ) -> io::Result<PathBuf> {
        let folder = self.folder.join(format!("disputed-{}", short_commitment(attempt)));
        write_private(&folder.join("seen.json"), &serde_json::to_vec(attempt)?)?;
        write_private(&folder.join(name), sent)?;
        Ok(folder)
    }

    /// Stores the game that was seen of an attempt which the referee has lost.
    pub(super) fn save_lost(
        &self,
        attempt: &SeenAttempt,
        replay: &Replay,
    ) -> Result<PathBuf, Error> {
        let file = self.folder.join(format!("lost-{}.r2048", short_commitment(attempt)));
        match write_private(&file, &replay.to_binary(Coding::default())) {
            Ok(()) => Ok(file),
            Err(error) => Err(Error::Local(format!("cannot write {}: {error}", file.display()))),
        }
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
        let is_copy = |entry: &Entry| {
            let other = entry.source().open().map(|opened| opened.replay);
            other.is_ok_and(|other| {
                other.log() == replay.log()
                    && other.check_seal().is_ok_and(|it| it.as_ref() == Some(seal))
            })
        };
        let entries = may_be_there.then(|| Games::of(&self.library).entries().ok()).flatten();
        match entries.into_iter().flatten().filter(Entry::is_own).find(is_copy) {
            Some(copy) => Ok(copy.path().to_owned()),
            None => Games::of(&self.library)
                .keep(replay)
                .map_err(|error| failed(self.library.root(), &error)),
        }
    }
}

/// The name under which a person, or a bot, last joined.
fn last_name(folder: &Path, is_bot: bool) -> Option<String> {
    let paths = fs::read_dir(folder).ok()?.flatten().map(|file| file.path());
    let entries = paths.filter(|path| path.extension().is_some_and(|it| it == ENTRY_EXTENSION));
    let dated = entries.filter_map(|path| {
        let entry = read::<OpenEntry>(&path).ok()?.filter(|entry| entry.bot == is_bot)?;
        Some((path.metadata().ok()?.modified().ok()?, entry.player))
    });
    dated.max().map(|(_, name)| name)
}

fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}

fn short_commitment(attempt: &SeenAttempt) -> String {
    hex::encode(&attempt.heading.commitment[..6])
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    let bytes = if path.exists() { fs::read(path) } else { Ok(Vec::new()) };
    let cause = match bytes {
        Ok(bytes) if bytes.is_empty() => return Ok(None),
        Ok(bytes) => match serde_json::from_slice(&bytes) {
            Ok(value) => return Ok(Some(value)),
            // The parser's own words could quote a token.
            Err(_) => "it is damaged".into(),
        },
        Err(error) => error.to_string(),
    };
    Err(Error::Local(format!("{}: {cause}; move it away to go on without it", path.display())))
}

fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_private_file(path, bytes, Overwrite::Replace)
}
