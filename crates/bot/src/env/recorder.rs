//! Where the games of an environment go: to a folder, into zip archives, or nowhere until they are
//! taken. No file is ever overwritten.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::io::{self, Cursor, ErrorKind, Write};
use std::path::{Path, PathBuf};

use replay2048_core::Log;
use replay2048_record::limits::{self, LimitError};
use replay2048_record::{Coding, Overwrite, Replay, is_named_zip, write_file};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::Error;

/// An archive is written once its games take this many bytes. With their names, that is still within
/// the limit for one file.
const ARCHIVE_BYTES: usize = 128 << 20;
const FILES_BETWEEN_CHECKS: usize = 64;

/// One game of an environment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Episode {
    /// Its seed and moves.
    pub log: Log,
    /// The score that the environment gave it.
    pub score: u64,
}

impl Episode {
    /// A replay that is marked `bot` and claims the score. An empty `player` records no name.
    pub fn into_replay(self, player: &str) -> Result<Replay, LimitError> {
        let mut replay = Replay::new(self.log)?;
        replay.set_player(player)?;
        replay.set_claim(Some(self.score));
        replay.set_bot(true);
        Ok(replay)
    }
}

/// Keeps games until they are written. If writing fails, it still has them, and tries again with the
/// next.
#[derive(Debug)]
pub struct Recorder {
    player: String,
    target: Target,
    waiting: VecDeque<Episode>,
    waiting_bytes: usize,
    /// The number in the name of the latest file of each seed that has several.
    repeats: HashMap<u64, usize>,
    is_interrupted: fn() -> bool,
}

#[derive(Debug)]
enum Target {
    Memory,
    Folder(PathBuf),
    Archive(PathBuf),
}

impl Recorder {
    /// A recorder that writes nothing, and keeps its games for [`Recorder::take`].
    pub fn in_memory(player: &str) -> Result<Self, Error> {
        limits::check_player(player)?;
        let (player, waiting, repeats) = (player.to_owned(), VecDeque::new(), HashMap::new());
        Ok(Self {
            player,
            target: Target::Memory,
            waiting,
            waiting_bytes: 0,
            repeats,
            is_interrupted: || false,
        })
    }

    /// A recorder that writes each game as `SEED.r2048`, in a folder or in a `.zip` archive. It makes
    /// any folder that is missing.
    ///
    /// An archive is written when it is full or [finished](Recorder::finish). If a name is taken, the
    /// new file gets `-2`, `-3` and so on, as does each archive after the first.
    pub fn at(path: &Path, player: &str) -> Result<Self, Error> {
        let recorder = Self::in_memory(player)?;
        // The program may change its folder before a game ends.
        let path = std::path::absolute(path).map_err(at(path))?;
        let (folder, target) = match path.parent().filter(|_| is_named_zip(&path)) {
            Some(folder) => (folder, Target::Archive(path.clone())),
            None => (&*path, Target::Folder(path.clone())),
        };
        fs::create_dir_all(folder).map_err(at(folder))?;
        // An archive's first write may come hours later.
        tempfile::tempfile_in(folder).map_err(at(folder))?;
        Ok(Self { target, ..recorder })
    }

    /// Makes a long write ask this now and then, and give up if it says so.
    #[must_use]
    pub fn interrupted_by(self, is_interrupted: fn() -> bool) -> Self {
        Self { is_interrupted, ..self }
    }

    /// Fails if a game on one of these seeds, or their archive, could not have its usual name.
    pub fn check_vacant(&self, seeds: &[u64]) -> Result<(), Error> {
        let taken = match &self.target {
            Target::Memory => None,
            Target::Folder(folder) => {
                seeds.iter().map(|&seed| folder.join(file_name(seed))).find(|file| file.exists())
            }
            Target::Archive(file) => Some(file.clone()).filter(|file| file.exists()),
        };
        let cause = "it is there from an earlier run; record this one in another place";
        taken.map_or(Ok(()), |file| Err(at(&file)(io::Error::new(ErrorKind::AlreadyExists, cause))))
    }

    /// The name in the replays, which may be empty.
    pub fn player(&self) -> &str {
        &self.player
    }

    /// The games that have not been written, in the order that they ended.
    pub fn take(&mut self) -> Vec<Episode> {
        self.waiting_bytes = 0;
        std::mem::take(&mut self.waiting).into()
    }

    /// Whether it writes its games.
    pub fn is_on_disk(&self) -> bool {
        !matches!(self.target, Target::Memory)
    }

    pub(super) fn extend(&mut self, episodes: impl Iterator<Item = Episode>) {
        for episode in episodes {
            self.waiting_bytes += bytes_of(&episode);
            self.waiting.push_back(episode);
        }
    }

    /// Writes what is due.
    pub(super) fn flush(&mut self) -> Result<(), Error> {
        self.write(false)
    }

    /// Writes every game that is waiting.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.write(true)
    }

    fn write(&mut self, is_last: bool) -> Result<(), Error> {
        while let Some(first) = self.waiting.front() {
            let is_time_to_ask = self.waiting.len().is_multiple_of(FILES_BETWEEN_CHECKS);
            if matches!(self.target, Target::Folder(_)) && is_time_to_ask && (self.is_interrupted)()
            {
                return Err(Error::Interrupted);
            }
            let is_full = self.waiting.len() >= limits::BUNDLED_ENTRIES
                || self.waiting_bytes >= ARCHIVE_BYTES;
            let written = match &self.target {
                Target::Folder(folder) => {
                    let (seed, bytes) = self.encode(first)?;
                    let from = self.repeats.get(&seed).copied().unwrap_or(1);
                    if let number @ 2.. = write_new(&folder.join(file_name(seed)), from, &bytes)? {
                        self.repeats.insert(seed, number);
                    }
                    1
                }
                Target::Archive(file) if is_last || is_full => self.write_archive(file)?,
                Target::Archive(_) | Target::Memory => break,
            };
            self.waiting_bytes -=
                self.waiting.drain(..written).map(|it| bytes_of(&it)).sum::<usize>();
        }
        Ok(())
    }

    fn encode(&self, episode: &Episode) -> Result<(u64, Vec<u8>), Error> {
        let replay = episode.clone().into_replay(&self.player)?;
        Ok((replay.log().seed().unwrap_or_default(), replay.to_binary(Coding::Plain)))
    }

    /// Returns how many games it holds.
    fn write_archive(&self, file: &Path) -> Result<usize, Error> {
        // A replay's moves do not compress.
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let (mut count, mut size, mut plays) = (0, 0, HashMap::new());
        let failed = |error: zip::result::ZipError| at(file)(error.into());
        for episode in self.waiting.iter().take(limits::BUNDLED_ENTRIES) {
            if size >= ARCHIVE_BYTES {
                break;
            }
            let (seed, bytes) = self.encode(episode)?;
            let number = plays.entry(seed).and_modify(|plays| *plays += 1).or_insert(1);
            let name = numbered(Path::new(&file_name(seed)), *number);
            archive.start_file(name.to_string_lossy(), options).map_err(failed)?;
            archive.write_all(&bytes).map_err(at(file))?;
            (count, size) = (count + 1, size + bytes_of(episode));
        }
        write_new(file, 1, archive.finish().map_err(failed)?.get_ref()).map(|_| count)
    }
}

fn bytes_of(episode: &Episode) -> usize {
    episode.log.moves().as_packed().len()
}

fn file_name(seed: u64) -> String {
    format!("{seed}.r2048")
}

fn numbered(file: &Path, number: usize) -> PathBuf {
    let mut name = file.file_stem().unwrap_or_default().to_owned();
    if number > 1 {
        name.push(format!("-{number}"));
    }
    name.push(".");
    name.push(file.extension().unwrap_or_default());
    file.with_file_name(name)
}

/// Writes under the first free name from this number on, unless a file on the way already has these
/// bytes. Returns the name's number.
fn write_new(file: &Path, mut number: usize, bytes: &[u8]) -> Result<usize, Error> {
    loop {
        let file = numbered(file, number);
        match write_file(&file, bytes, Overwrite::Refuse) {
            Err(_) if has_contents(&file, bytes) => return Ok(number),
            Err(_) if file.symlink_metadata().is_ok() => number += 1,
            written => return written.map(|()| number).map_err(at(&file)),
        }
    }
}

fn has_contents(file: &Path, bytes: &[u8]) -> bool {
    file.metadata().is_ok_and(|found| found.is_file() && found.len() == bytes.len() as u64)
        && fs::read(file).is_ok_and(|found| found == bytes)
}

fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::File { path: path.to_owned(), source }
}
