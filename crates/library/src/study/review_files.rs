//! The cache of whole reviews, which `analyze`, the viewer and `stats` share.
//!
//! Each review is a file of assessments with a checksum. If one is damaged, deleted or cannot be
//! written, the game is just reviewed again, so nothing here returns an error.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs, io};

use bincode::config;
use replay2048_analysis::{Assessment, Engine, Judgement, Review};
use replay2048_record::{Library, Replay, create_private_folder};

use crate::paths;

/// The oldest reviews are deleted to keep the folder under this size. It is about two million moves.
const MAX_FOLDER_BYTES: u64 = 128 << 20;
/// A smaller file counts as this size, which bounds the number of files.
const MIN_FILE_BYTES: u64 = 16 << 10;
/// Listing the folder is slow, so a process does it at its first review, and then after this many bytes.
const BYTES_BETWEEN_CLEANUPS: u64 = 8 << 20;
/// A longer review would push most of the others out.
const MAX_MOVES: usize = 1_000_000;

/// Reviews a game, or reads its review from the library's cache. `on_judgement` is as for
/// [`Review::streamed`], and is called in either case.
pub fn cached_review(
    library: &Library,
    replay: &Replay,
    engine: &Engine,
    mut on_judgement: impl FnMut(&Judgement) -> ControlFlow<()> + Send,
) -> Review {
    let (log, path) =
        (replay.log(), paths::review(library, &replay.id().to_string(), engine.depth()));
    if let Some(review) = read(&path).and_then(|all| Review::from_assessments(log, engine, &all)) {
        let _ = review.judgements().iter().try_for_each(&mut on_judgement);
        return review;
    }
    let review = Review::streamed(log, engine, on_judgement);
    let (moves, size) = (review.judgements().len(), log.variant().size());
    // An estimate must not outlast the lack of a table.
    let is_final = !engine.lacks_table(size);
    if is_final && (1..=MAX_MOVES).contains(&moves) && moves == log.play_out().game.moves() {
        let _ = write(library, &path, &review);
    }
    review
}

fn read(path: &Path) -> Option<Vec<Assessment>> {
    let bytes = fs::read(path).ok()?;
    let (checksum, body) = bytes.split_first_chunk()?;
    if u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
        return None;
    }
    Some(bincode::serde::decode_from_slice(body, config::standard()).ok()?.0)
}

fn write(library: &Library, path: &Path, review: &Review) -> io::Result<()> {
    let assessments: Vec<_> = review.judgements().iter().map(Judgement::assessment).collect();
    let body =
        bincode::serde::encode_to_vec(assessments, config::standard()).map_err(io::Error::other)?;
    let folder = paths::reviews(library);
    library.create_root()?;
    create_private_folder(&folder)?;
    let checksum = crc32fast::hash(&body).to_le_bytes();
    // The checksum shows a file that is cut short, so there is no need to wait for the disk.
    fs::write(path, [&checksum[..], &body].concat())?;

    static WRITTEN: AtomicU64 = AtomicU64::new(0);
    let bytes = MIN_FILE_BYTES.max(body.len() as u64);
    let before = WRITTEN.fetch_add(bytes, Ordering::Relaxed);
    if before.next_multiple_of(BYTES_BETWEEN_CLEANUPS) < before + bytes {
        delete_oldest(&folder, MAX_FOLDER_BYTES)?;
    }
    Ok(())
}

fn delete_oldest(folder: &Path, max_bytes: u64) -> io::Result<()> {
    let files = fs::read_dir(folder)?.filter_map(|entry| {
        let entry = entry.ok()?;
        let file = entry.metadata().ok()?;
        Some((Reverse(file.modified().ok()?), file.len().max(MIN_FILE_BYTES), entry.path()))
    });
    let (mut files, mut kept): (Vec<_>, _) = (files.collect(), 0);
    files.sort_unstable();
    for (_, bytes, path) in files {
        kept += bytes;
        if kept > max_bytes {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    fn the_oldest_reviews_make_room() {
        let folder = tempfile::tempdir().unwrap();
        for (age, name) in [(3, "old"), (1, "new"), (2, "middle")] {
            let file = fs::File::create(folder.path().join(name)).unwrap();
            file.set_len(100_000).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(60 * age)).unwrap();
        }
        delete_oldest(folder.path(), 250_000).unwrap();
        let left = ["old", "middle", "new"].map(|name| folder.path().join(name).exists());
        assert_eq!(left, [false, true, true]);
    }
}
