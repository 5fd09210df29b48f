//! Recording, resuming and listing games.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use replay2048_core::{Direction, Log, Rules, Variant};
use replay2048_library::{Catalogue, Entry, Games, Labels, LibraryError, Recording};
use replay2048_record::{Demands, Library, Replay, Status, decode, position};
use tempfile::TempDir;

use crate::samples::*;

const HOUR: Duration = Duration::from_secs(3600);

fn empty_library() -> (TempDir, Games) {
    let folder = tempfile::tempdir().unwrap();
    let games = Games::of(&Library::at(folder.path()));
    (folder, games)
}

fn begin(games: &Games, seed: u64) -> Recording {
    games.start(Replay::new(Log::seeded(variant("8x8"), seed)).unwrap(), 0)
}

fn play(recording: &mut Recording, moves: usize, millis: u32) {
    for _ in 0..moves {
        assert!(
            Direction::ALL.into_iter().any(|direction| recording.play(direction, millis).is_ok())
        );
    }
}

fn saved_game(games: &Games, seed: u64) -> PathBuf {
    let mut recording = begin(games, seed);
    play(&mut recording, 3, 5);
    recording.save().unwrap().unwrap()
}

fn set_date(path: &Path, date: SystemTime) {
    fs::File::options().write(true).open(path).unwrap().set_modified(date).unwrap();
}

fn only_entry(games: &Games) -> Entry {
    let mut entries = games.entries().unwrap();
    assert_eq!(entries.len(), 1);
    entries.remove(0)
}

fn catalogue(games: &Games) -> Catalogue {
    Catalogue::read(games, &Labels::default()).unwrap()
}

fn stored(games: &Games) -> Replay {
    only_entry(games).source().open().unwrap().replay
}

#[test]
fn every_change_is_stored_as_it_is_made() {
    let (_folder, games) = empty_library();
    let mut recording = begin(&games, 1);
    assert_eq!(games.entries().unwrap(), []);
    for round in 0..40 {
        play(&mut recording, 9, round);
        recording.undo();
        assert_eq!(&stored(&games), recording.timeline().replay());
    }
    assert!(stored(&games).is_assisted());
    assert_eq!(recording.timeline().end(), &stored(&games).log().play_out().game);
    let path = recording.save().unwrap().unwrap();
    assert_eq!(stored(&games), recording.to_replay());
    assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
}

#[test]
fn a_game_resumed_after_a_save_or_a_crash_matches_one_played_without_a_break() {
    let (_folder, games) = empty_library();
    let mut recording = begin(&games, 1);
    for is_saved in [true, false, false, true] {
        play(&mut recording, 10, 5);
        if is_saved {
            recording.save().unwrap();
        }
        drop(recording);
        recording = games.resume(&only_entry(&games), 0).unwrap();
    }
    let (_other, elsewhere) = empty_library();
    let mut unbroken = begin(&elsewhere, 1);
    play(&mut unbroken, 40, 5);
    assert_eq!(recording.to_replay(), unbroken.to_replay());
}

#[test]
fn a_journal_torn_at_any_byte_keeps_its_complete_records() {
    let (_folder, games) = empty_library();
    let mut recording = begin(&games, 1);
    play(&mut recording, 6, 5);
    let journal = fs::read(only_entry(&games).path()).unwrap();
    for lost in 0..=50usize {
        let opened = decode(&journal[..journal.len() - lost]).unwrap();
        let mut expected = recording.timeline().replay().clone();
        expected.truncate(6 - lost.div_ceil(10));
        assert_eq!((opened.replay, opened.notices.is_empty()), (expected, lost % 10 == 0));
    }
}

#[test]
fn a_damaged_journal_is_kept_and_reported() {
    let (_folder, games) = empty_library();
    play(&mut begin(&games, 1), 20, 5);
    let entry = only_entry(&games);
    let mut journal = fs::read(entry.path()).unwrap();
    let fifth_from_last = journal.len() - 45;
    journal[fifth_from_last] ^= 1;
    fs::write(entry.path(), &journal).unwrap();

    let mut recording = games.resume(&entry, 0).unwrap();
    assert_eq!(recording.timeline().moves(), 15);
    let kept =
        recording.notices()[1].strip_prefix("the damaged journal is kept as ").unwrap().to_owned();
    play(&mut recording, 1, 5);
    assert_eq!(stored(&games).log().moves().len(), 16);
    assert_eq!(fs::read(kept).unwrap(), journal);
}

#[test]
fn an_unusable_journal_falls_back_on_the_saved_game_and_a_damaged_game_is_left_alone() {
    let (_folder, games) = empty_library();
    let mut recording = begin(&games, 1);
    play(&mut recording, 3, 5);
    let saved = recording.save().unwrap().unwrap();
    fs::write(saved.with_extension("journal"), b"\x89R2J\xff").unwrap();
    assert_eq!(stored(&games), recording.to_replay());
    assert_eq!(games.resume(&only_entry(&games), 0).unwrap().timeline().moves(), 3);

    fs::write(&saved, b"ruined").unwrap();
    assert!(matches!(games.resume(&only_entry(&games), 0), Err(LibraryError::Unusable(_))));
    assert_eq!(catalogue(&games).games()[0].status(), Status::Rejected);
    assert_eq!(fs::read(saved).unwrap(), b"ruined");
}

#[test]
fn a_game_in_play_cannot_be_resumed_or_deleted() {
    let (_folder, games) = empty_library();
    let mut recording = begin(&games, 1);
    play(&mut recording, 3, 5);
    let entry = only_entry(&games);
    assert!(entry.is_in_use());
    assert!(matches!(games.resume(&entry, 0), Err(LibraryError::InUse)));
    assert!(matches!(games.delete(&entry), Err(LibraryError::InUse)));
    drop(recording);
    games.edit(&entry, |replay| replay.set_bookmark(2, "here")).unwrap();
    assert_eq!(stored(&games).bookmarks()[0].note, "here");
    games.delete(&entry).unwrap();
    assert_eq!(games.entries().unwrap(), []);
}

#[test]
fn play_continues_while_writes_fail_and_is_stored_once_they_work() {
    let (folder, games) = empty_library();
    let obstacle = folder.path().join("games");
    fs::write(&obstacle, "").unwrap();
    let mut recording = begin(&games, 1);
    play(&mut recording, 5, 5);
    assert!(recording.write_error().is_some() && recording.save().is_err());
    fs::remove_file(obstacle).unwrap();
    play(&mut recording, 1, 5);
    assert!(recording.write_error().is_none());
    assert_eq!(stored(&games).log().moves().len(), 6);
}

#[test]
fn continuing_a_game_with_listed_spawns_lists_the_new_spawns_too() {
    let (_folder, games) = empty_library();
    let mut recording = games.start(Replay::new(with_listed_spawns(tiny().log())).unwrap(), 7);
    play(&mut recording, 5, 5);
    recording.undo();
    play(&mut recording, 5, 5);
    let verified = stored(&games).verify(&Demands::default()).unwrap();
    assert_eq!(
        (verified.status(), verified.game().board()),
        (Status::Legal, recording.timeline().end().board())
    );
}

#[test]
fn bests_count_only_the_players_own_unassisted_games() {
    let (_folder, games) = empty_library();
    let finish = |moves: usize, millis: u32, is_assisted: bool| {
        let mut recording = begin(&games, 1);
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
    let mut importer = games.importer().unwrap();
    assert_eq!(
        [&theirs, &theirs, quick.replay()].map(|game| importer.import(game).unwrap()),
        [true, false, false]
    );
    assert_eq!(games.entries().unwrap().len(), 4);

    let bests = catalogue(&games).bests(None);
    assert_eq!(bests.scores().collect::<Vec<_>>(), [(variant("8x8"), long.end().score())]);
    let last = quick.milestones().last().unwrap();
    assert_eq!(
        bests.split(variant("8x8"), last.tile),
        Some(Duration::from_millis(200) * last.at as u32)
    );
    assert_eq!(bests.score(Variant::default()), None);
}

#[test]
fn an_old_journal_never_overwrites_a_later_saved_game() {
    let (_folder, games) = empty_library();
    let mut recording = begin(&games, 1);
    play(&mut recording, 3, 5);
    let entry = only_entry(&games);
    let old_journal = fs::read(entry.path()).unwrap();
    play(&mut recording, 40, 5);
    recording.save().unwrap();
    fs::write(entry.path(), old_journal).unwrap();

    let mut resumed = games.resume(&entry, 0).unwrap();
    assert!(resumed.notices()[0].starts_with("a different game was saved"));
    resumed.save().unwrap();
    let catalogue = catalogue(&games);
    assert!(catalogue.games().iter().all(|game| game.status().is_pass()));
    let mut lengths: Vec<_> =
        catalogue.games().iter().map(|game| game.facts().unwrap().moves).collect();
    lengths.sort_unstable();
    assert_eq!(lengths, [3, 43]);
}

#[test]
fn undo_can_reach_back_past_the_start_of_a_journal() {
    let (_folder, games) = empty_library();
    let mut recording = games.start(full(), 0);
    recording.undo();
    play(&mut recording, 1, 5);
    (0..3).for_each(|_| recording.undo());
    play(&mut recording, 2, 5);
    assert_eq!(&stored(&games), recording.timeline().replay());
    assert_eq!((recording.timeline().moves(), stored(&games).bookmarks()), (3, &[][..]));
}

#[test]
fn a_rejected_copy_does_not_block_importing_the_good_one() {
    let (_folder, games) = empty_library();
    let mut wrong_score = tiny();
    wrong_score.set_claim(Some(99));
    fs::write(games.import(&tiny()).unwrap().path(), wrong_score.to_binary(Default::default()))
        .unwrap();
    assert!(games.importer().unwrap().import(&tiny()).unwrap());
    assert_eq!(games.entries().unwrap().len(), 2);
}

#[test]
fn the_newest_own_game_is_never_an_imported_one() {
    let (_folder, games) = empty_library();
    games.import(&tiny()).unwrap();
    assert_eq!(games.newest_own().unwrap(), None);
    let [older, newer] = [1, 2].map(|seed| saved_game(&games, seed));
    set_date(&older, SystemTime::now() - 2 * HOUR);
    set_date(&newer, SystemTime::now() - HOUR);
    assert!(!games.entries().unwrap()[0].is_own());
    assert_eq!(games.newest_own().unwrap().unwrap().path(), newer);
}

#[test]
fn resuming_makes_an_unfinished_game_the_newest_but_looking_at_a_finished_one_does_not() {
    for is_finished in [false, true] {
        let (_folder, games) = empty_library();
        let mut recording = games.start(Replay::new(Log::seeded(variant("2x2"), 1)).unwrap(), 0);
        play(&mut recording, 1, 5);
        while is_finished && Direction::ALL.into_iter().any(|way| recording.play(way, 5).is_ok()) {}
        let older = recording.save().unwrap().unwrap();
        let newer = saved_game(&games, 2);
        set_date(&older, SystemTime::now() - 2 * HOUR);
        set_date(&newer, SystemTime::now() - HOUR);
        let entry = games.entries().unwrap().into_iter().find(|entry| entry.path() == older);
        games.resume(&entry.unwrap(), 0).unwrap().save().unwrap();
        let newest = if is_finished { newer } else { older };
        assert_eq!(games.newest_own().unwrap().unwrap().path(), newest);
    }
}

#[test]
fn a_file_dated_in_the_future_is_sorted_by_when_it_was_put_there() {
    for ahead in [HOUR, 100_000 * HOUR] {
        let (_folder, games) = empty_library();
        let (earlier, future) = (saved_game(&games, 1), saved_game(&games, 2));
        set_date(&earlier, SystemTime::now() - HOUR);
        set_date(&future, SystemTime::now() + ahead);
        // File times move in ticks of several milliseconds.
        std::thread::sleep(Duration::from_millis(30));
        let later = saved_game(&games, 3);
        let order = || -> Vec<PathBuf> {
            games.entries().unwrap().iter().map(|entry| entry.path().to_owned()).collect()
        };
        assert_eq!(order(), [later.clone(), future.clone(), earlier.clone()]);
        assert_eq!(games.newest_own().unwrap().unwrap().path(), later);
        games.mark_assisted(&games.find(&future).unwrap()).unwrap();
        assert_eq!(order(), [later, future, earlier]);
    }
}

#[cfg(unix)]
#[test]
fn every_folder_made_for_the_library_is_private() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| Games::of(&Library::at(folder.path().join(name)));
    saved_game(&at("data/played"), 1);
    at("given").import(&tiny()).unwrap();
    at("empty").library().create_root().unwrap();
    for name in ["data", "data/played", "data/played/games", "given", "given/imported", "empty"] {
        let mode = folder.path().join(name).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o700, "{name}");
    }
}

#[test]
fn a_new_game_from_a_sealed_one_has_no_seal_and_the_stored_one_cannot_be_resumed() {
    let (_folder, games) = empty_library();
    assert!(!games.start(sealed(), 1).to_replay().is_sealed());
    let entry = games.find(&games.keep(&sealed()).unwrap()).unwrap();
    assert!(matches!(games.resume(&entry, 1), Err(LibraryError::Sealed)));
    assert_eq!(entry.source().open().unwrap().replay, sealed());
}

#[test]
fn the_journal_of_a_set_up_game_survives_a_crash_and_an_undo() {
    let (_folder, games) = empty_library();
    let board = position::read("2 4 0 0/0 0 0 0/0 0 0 0/8 8 0 0").unwrap().board;
    let start = Log::set_up(board, Rules::Classic, 42).unwrap();
    let mut recording = games.start(Replay::new(start.clone()).unwrap(), 9);
    for direction in [Direction::Left, Direction::Right] {
        recording.play(direction, 100).unwrap();
    }
    recording.undo();
    recording.play(Direction::Up, 100).unwrap();
    let end = recording.timeline().end().clone();
    drop(recording);
    let resumed = games.resume(&games.entries().unwrap()[0], 10).unwrap();
    assert_eq!(
        resumed.timeline().replay().log(),
        &start.with_moves("LU".parse().unwrap()).unwrap()
    );
    assert_eq!(resumed.timeline().end(), &end);
}
