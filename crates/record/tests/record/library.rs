use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use replay2048_core::{Direction, Log, Variant};
use replay2048_record::{Demands, Entry, Library, LibraryError, Recording, Replay, Status, decode};
use tempfile::TempDir;

use crate::games::*;

const HOUR: Duration = Duration::from_secs(3600);

fn library() -> (TempDir, Library) {
    let folder = tempfile::tempdir().unwrap();
    let library = Library::at(folder.path());
    (folder, library)
}

fn begin(library: &Library, seed: u64) -> Recording {
    library.start(Replay::new(Log::seeded(variant("8x8"), seed)).unwrap(), 0)
}

fn play(recording: &mut Recording, moves: usize, millis: u32) {
    for _ in 0..moves {
        assert!(Direction::ALL.into_iter().any(|way| recording.play(way, millis).is_ok()));
    }
}

fn saved_game(library: &Library, seed: u64) -> PathBuf {
    let mut recording = begin(library, seed);
    play(&mut recording, 3, 5);
    recording.save().unwrap().unwrap()
}

fn set_date(path: &Path, date: SystemTime) {
    fs::File::options().write(true).open(path).unwrap().set_modified(date).unwrap();
}

fn only_entry(library: &Library) -> Entry {
    let mut entries = library.entries().unwrap();
    assert_eq!(entries.len(), 1);
    entries.remove(0)
}

fn stored(library: &Library) -> Replay {
    only_entry(library).source().open().unwrap().replay
}

#[test]
fn every_change_is_stored_as_it_is_made() {
    let (_folder, library) = library();
    let mut recording = begin(&library, 1);
    assert_eq!(library.entries().unwrap(), []);
    for round in 0..40 {
        play(&mut recording, 9, round);
        recording.undo();
        assert_eq!(&stored(&library), recording.timeline().replay());
    }
    assert!(stored(&library).is_assisted());
    assert_eq!(recording.timeline().end(), &stored(&library).log().play_out().game);
    let path = recording.save().unwrap().unwrap();
    assert_eq!(stored(&library), recording.to_replay());
    assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
}

#[test]
fn a_game_goes_on_after_a_save_or_a_crash_as_if_unbroken() {
    let (_folder, library) = library();
    let mut recording = begin(&library, 1);
    for is_saved in [true, false, false, true] {
        play(&mut recording, 10, 5);
        if is_saved {
            recording.save().unwrap();
        }
        drop(recording);
        recording = library.resume(&only_entry(&library), 0).unwrap();
    }
    let (_other, elsewhere) = self::library();
    let mut unbroken = begin(&elsewhere, 1);
    play(&mut unbroken, 40, 5);
    assert_eq!(recording.to_replay(), unbroken.to_replay());
}

#[test]
fn a_journal_torn_at_any_byte_gives_back_its_good_part() {
    let (_folder, library) = library();
    let mut recording = begin(&library, 1);
    play(&mut recording, 6, 5);
    let journal = fs::read(only_entry(&library).path()).unwrap();
    for lost in 0..=50usize {
        let opened = decode(&journal[..journal.len() - lost]).unwrap();
        let mut expected = recording.timeline().replay().clone();
        expected.truncate(6 - lost.div_ceil(10));
        assert_eq!((opened.replay, opened.notices.is_empty()), (expected, lost % 10 == 0));
    }
}

#[test]
fn a_damaged_journal_is_kept_and_reported() {
    let (_folder, library) = library();
    play(&mut begin(&library, 1), 20, 5);
    let entry = only_entry(&library);
    let mut journal = fs::read(entry.path()).unwrap();
    let fifth_from_last = journal.len() - 45;
    journal[fifth_from_last] ^= 1;
    fs::write(entry.path(), &journal).unwrap();

    let mut recording = library.resume(&entry, 0).unwrap();
    assert_eq!(recording.timeline().moves(), 15);
    let kept =
        recording.notices()[1].strip_prefix("the damaged journal is kept as ").unwrap().to_owned();
    play(&mut recording, 1, 5);
    assert_eq!(stored(&library).log().moves().len(), 16);
    assert_eq!(fs::read(kept).unwrap(), journal);
}

#[test]
fn an_unusable_journal_falls_back_on_the_saved_game_and_a_damaged_game_is_left_alone() {
    let (_folder, library) = library();
    let mut recording = begin(&library, 1);
    play(&mut recording, 3, 5);
    let saved = recording.save().unwrap().unwrap();
    fs::write(saved.with_extension("journal"), b"\x89R2J\xff").unwrap();
    assert_eq!(stored(&library), recording.to_replay());
    assert_eq!(library.resume(&only_entry(&library), 0).unwrap().timeline().moves(), 3);

    fs::write(&saved, b"ruined").unwrap();
    assert!(matches!(library.resume(&only_entry(&library), 0), Err(LibraryError::Unusable(_))));
    assert_eq!(library.scan().unwrap()[0].1.status(), Status::Rejected);
    assert_eq!(fs::read(saved).unwrap(), b"ruined");
}

#[test]
fn a_game_in_play_cannot_be_taken() {
    let (_folder, library) = library();
    let mut recording = begin(&library, 1);
    play(&mut recording, 3, 5);
    let entry = only_entry(&library);
    assert!(entry.is_in_use());
    assert!(matches!(library.resume(&entry, 0), Err(LibraryError::InUse)));
    assert!(matches!(library.delete(&entry), Err(LibraryError::InUse)));
    drop(recording);
    library.edit(&entry, |replay| replay.set_bookmark(2, "here")).unwrap();
    assert_eq!(stored(&library).bookmarks()[0].note, "here");
    library.delete(&entry).unwrap();
    assert_eq!(library.entries().unwrap(), []);
}

#[test]
fn play_goes_on_while_the_disk_refuses_and_catches_up_after() {
    let (folder, library) = library();
    let obstacle = folder.path().join("games");
    fs::write(&obstacle, "").unwrap();
    let mut recording = begin(&library, 1);
    play(&mut recording, 5, 5);
    assert!(recording.trouble().is_some() && recording.save().is_err());
    fs::remove_file(obstacle).unwrap();
    play(&mut recording, 1, 5);
    assert!(recording.trouble().is_none());
    assert_eq!(stored(&library).log().moves().len(), 6);
}

#[test]
fn playing_on_from_listed_spawns_lists_more() {
    let (_folder, library) = library();
    let mut recording = library.start(Replay::new(listing(tiny().log())).unwrap(), 7);
    play(&mut recording, 5, 5);
    recording.undo();
    play(&mut recording, 5, 5);
    let proof = stored(&library).verify(&Demands::default()).unwrap();
    assert_eq!(
        (proof.status(), proof.game().board()),
        (Status::Legal, recording.timeline().end().board())
    );
}

#[test]
fn bests_count_only_ones_own_unassisted_games() {
    let (_folder, library) = library();
    let finish = |moves: usize, millis: u32, is_assisted: bool| {
        let mut recording = begin(&library, 1);
        play(&mut recording, moves, millis);
        if is_assisted {
            recording.mark_assisted();
        }
        recording.save().unwrap();
        recording.timeline().clone()
    };
    let (long, quick) = (finish(60, 900, false), finish(30, 200, false));
    finish(200, 1, true);
    let theirs = Replay::new(circling("8x8", 1, 500)).unwrap();
    let mut importer = library.importer().unwrap();
    assert_eq!(
        [&theirs, &theirs, quick.replay()].map(|game| importer.import(game).unwrap()),
        [true, false, false]
    );
    assert_eq!(library.entries().unwrap().len(), 4);

    let bests = library.bests().unwrap();
    assert_eq!(bests.scores().collect::<Vec<_>>(), [(variant("8x8"), long.end().score())]);
    let last = quick.milestones().last().unwrap();
    assert_eq!(
        bests.split(variant("8x8"), last.tile),
        Some(Duration::from_millis(200) * last.at as u32)
    );
    assert_eq!(bests.score(Variant::default()), None);
}

#[test]
fn an_old_journal_never_costs_a_later_saved_game() {
    let (_folder, library) = library();
    let mut recording = begin(&library, 1);
    play(&mut recording, 3, 5);
    let entry = only_entry(&library);
    let old_journal = fs::read(entry.path()).unwrap();
    play(&mut recording, 40, 5);
    recording.save().unwrap();
    fs::write(entry.path(), old_journal).unwrap();

    let mut resumed = library.resume(&entry, 0).unwrap();
    assert!(resumed.notices()[0].starts_with("a different game was saved"));
    resumed.save().unwrap();
    let mut lengths: Vec<_> = library
        .scan()
        .unwrap()
        .iter()
        .map(|(_, report)| report.verdict().unwrap().game().moves())
        .collect();
    lengths.sort_unstable();
    assert_eq!(lengths, [3, 43]);
}

#[test]
fn undo_can_reach_back_past_the_start_of_a_journal() {
    let (_folder, library) = library();
    let mut recording = library.start(full(), 0);
    recording.undo();
    play(&mut recording, 1, 5);
    (0..3).for_each(|_| recording.undo());
    play(&mut recording, 2, 5);
    assert_eq!(&stored(&library), recording.timeline().replay());
    assert_eq!((recording.timeline().moves(), stored(&library).bookmarks()), (3, &[][..]));
}

#[test]
fn a_rejected_copy_does_not_keep_the_good_one_out() {
    let (_folder, library) = library();
    let mut boast = tiny();
    boast.set_claim(Some(99));
    fs::write(library.import(&tiny()).unwrap().path(), boast.to_binary(Default::default()))
        .unwrap();
    assert!(library.importer().unwrap().import(&tiny()).unwrap());
    assert_eq!(library.entries().unwrap().len(), 2);
}

#[test]
fn ones_own_newest_game_is_never_an_imported_one() {
    let (_folder, library) = library();
    library.import(&tiny()).unwrap();
    assert_eq!(library.newest_own().unwrap(), None);
    let [older, newer] = [1, 2].map(|seed| saved_game(&library, seed));
    set_date(&older, SystemTime::now() - 2 * HOUR);
    set_date(&newer, SystemTime::now() - HOUR);
    assert!(!library.entries().unwrap()[0].is_own());
    assert_eq!(library.newest_own().unwrap().unwrap().path(), newer);
}

#[test]
fn a_file_dated_in_the_future_counts_from_when_it_was_put_there() {
    for ahead in [HOUR, 100_000 * HOUR] {
        let (_folder, library) = library();
        let (earlier, future) = (saved_game(&library, 1), saved_game(&library, 2));
        set_date(&earlier, SystemTime::now() - HOUR);
        set_date(&future, SystemTime::now() + ahead);
        // File times move in ticks of several milliseconds.
        std::thread::sleep(Duration::from_millis(30));
        let later = saved_game(&library, 3);
        let order = || -> Vec<PathBuf> {
            library.entries().unwrap().iter().map(|entry| entry.path().to_owned()).collect()
        };
        assert_eq!(order(), [later.clone(), future.clone(), earlier.clone()]);
        assert_eq!(library.newest_own().unwrap().unwrap().path(), later);
        library.mark_assisted(&library.find(&future).unwrap()).unwrap();
        assert_eq!(order(), [later, future, earlier]);
    }
}

#[cfg(unix)]
#[test]
fn every_folder_made_for_the_library_is_private() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| Library::at(folder.path().join(name));
    saved_game(&at("data/played"), 1);
    at("given").import(&tiny()).unwrap();
    at("empty").create_root().unwrap();
    for name in ["data", "data/played", "data/played/games", "given", "given/imported", "empty"] {
        let mode = folder.path().join(name).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o700, "{name}");
    }
}

/// Release 1.0 holds a game by locking its journal, and may share a library with this one.
#[cfg(unix)]
#[test]
fn the_first_release_and_this_one_keep_each_other_out_of_a_game() {
    let (_folder, library) = library();
    let mut recording = begin(&library, 1);
    play(&mut recording, 3, 5);
    let entry = only_entry(&library);
    let journal = fs::File::open(entry.path()).unwrap();
    assert!(matches!(journal.try_lock(), Err(fs::TryLockError::WouldBlock)));
    drop(recording);
    journal.try_lock().unwrap();
    assert!(entry.is_in_use());
    assert!(matches!(library.resume(&entry, 0), Err(LibraryError::InUse)));
}
