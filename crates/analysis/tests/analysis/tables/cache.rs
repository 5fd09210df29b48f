//! The cache of tables on disk, including damaged files and builds that stop or overlap.

use std::fs;
use std::ops::ControlFlow;
use std::sync::Barrier;

use replay2048_analysis::tables::{Cache, Error, Exact, Flaw, Formation, Notice, Subject};
use replay2048_analysis::{Engine, EngineLoader};
use replay2048_core::Board;
use tempfile::TempDir;

use crate::tables::{board, formation, keep_going, size};

fn empty_cache() -> (TempDir, Cache) {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path().join("tables"));
    (folder, cache)
}

fn file_names(cache: &Cache) -> Vec<String> {
    let files = fs::read_dir(cache.folder()).unwrap();
    files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
}

fn must_not_build(_done: f32) -> ControlFlow<()> {
    panic!("the table was built again")
}

fn small() -> Formation {
    formation("xxxx/xxxx/xx../xx..", 32)
}

/// A board in the formation [`small`], with these four tiles in its free cells.
fn small_board([a, b, c, d]: [u64; 4]) -> Board {
    board("4x4", &[32, 64, 32, 64, 64, 32, 64, 32, 32, 64, a, b, 64, 32, c, d])
}

fn small_boards() -> impl Iterator<Item = Board> {
    let tiles = |digits: u64| [1, 5, 25, 125].map(|unit| (1 << (digits / unit % 5)) & !1);
    (0..625).map(tiles).map(small_board)
}

/// Damaged copies of a file: truncated, extended, zeroed, or with one bit flipped.
fn damaged_copies(whole: &[u8]) -> Vec<Vec<u8>> {
    let end = whole.len();
    let mut files: Vec<_> = [0, 5, 14, end / 2, end - 1].map(|end| whole[..end].to_vec()).into();
    files.extend([[whole, &[0]].concat(), [whole, whole].concat(), vec![0; end]]);
    for at in (0..end).step_by(end / 20).chain([13, end - 9, end - 1]) {
        files.push(whole.to_vec());
        files.last_mut().unwrap()[at] ^= 1;
    }
    files
}

#[test]
fn one_exact_table_serves_a_size_and_its_transpose() {
    let (_folder, cache) = empty_cache();
    assert!(cache.entries().unwrap().is_empty());
    let (built, notices) = cache.exact(size("3x2"), keep_going).unwrap();
    assert!(notices.is_empty() && cache.entries().unwrap().len() == 1);
    let (opened, notices) = cache.exact(size("2x3"), must_not_build).unwrap();
    assert_eq!((opened.mean(), notices), (built.mean(), vec![]));
    assert_eq!(file_names(&cache), ["2x3.table"]);

    fs::remove_file(cache.folder().join("2x3.table")).unwrap();
    let start = board("2x3", &[2, 0, 0, 0, 4, 0]);
    assert_eq!(opened.move_values(&start).unwrap(), built.move_values(&start).unwrap());
}

#[test]
fn an_exact_table_is_read_as_needed_and_later_damage_gives_no_wrong_value() {
    let (_folder, cache) = empty_cache();
    let expected = Exact::build(size("2x2"), keep_going).unwrap();
    let tiles = |digits: u64| [1, 6, 36, 216].map(|unit| (1 << (digits / unit % 6)) & !1);
    let boards = || (0..1296).map(|digits| board("2x2", &tiles(digits)));
    cache.exact(size("2x2"), keep_going).unwrap();
    let file = cache.folder().join("2x2.table");
    let whole = fs::read(&file).unwrap();
    let mut noticed = 0;
    for bytes in damaged_copies(&whole) {
        fs::write(&file, &whole).unwrap();
        let (table, _) = cache.exact(size("2x2"), must_not_build).unwrap();
        fs::write(&file, bytes).unwrap();
        for board in boards() {
            let values = table.move_values(&board);
            assert_eq!(values, expected.move_values(&board).filter(|_| table.notice().is_none()));
        }
        if let Some(notice) = table.notice() {
            assert_eq!(notice.to_string(), "2x2 is estimated, not exact: the table is damaged");
            noticed += 1;
        }
    }
    assert!(noticed > 15, "{noticed}");
}

#[test]
fn a_flawed_exact_table_is_noticed_and_built_again() {
    let (_folder, cache) = empty_cache();
    cache.exact(size("2x3"), keep_going).unwrap();
    cache.exact(size("2x2"), keep_going).unwrap();
    let [entry, other] = &cache.entries().unwrap()[..] else { panic!() };
    let whole = fs::read(&entry.file).unwrap();
    let mut outdated = whole.clone();
    outdated[8] += 1;
    let damaged = damaged_copies(&whole).into_iter().chain([fs::read(&other.file).unwrap()]);
    for (bytes, flaw) in
        damaged.map(|bytes| (bytes, Flaw::Damaged)).chain([(outdated, Flaw::Outdated)])
    {
        fs::write(&entry.file, bytes).unwrap();
        assert_eq!(entry.check(), Err(flaw.clone()));
        let (_, notices) = cache.exact(size("2x2"), keep_going).unwrap();
        assert_eq!(notices, [Notice::Rebuilt(entry.file.clone(), flaw)]);
        assert!(fs::read(&entry.file).unwrap() == whole);
    }
}

#[test]
fn a_formation_damaged_before_or_after_opening_gives_no_wrong_chance() {
    let (_folder, cache) = empty_cache();
    let table = cache.solve(small(), keep_going).unwrap();
    let expected: Vec<_> = small_boards().map(|board| table.chances(&board).unwrap()).collect();
    let entry = &cache.entries().unwrap()[0];
    let whole = fs::read(&entry.file).unwrap();
    let mut noticed = [0, 0];
    for bytes in damaged_copies(&whole) {
        fs::write(&entry.file, &whole).unwrap();
        let (early, late) = (cache.formations().remove(0), cache.formations().remove(0));
        early.chances(&small_board([0, 2, 0, 0])).unwrap();
        fs::write(&entry.file, bytes).unwrap();
        assert_eq!(entry.check(), Err(Flaw::Damaged));
        for (table, noticed) in [early, late].iter().zip(&mut noticed) {
            for (board, expected) in small_boards().zip(&expected) {
                match table.chances(&board) {
                    Some(chances) => assert_eq!((chances, table.notice()), (*expected, None)),
                    None => assert_eq!(
                        table.notice(),
                        Some(Notice::Unusable(entry.file.clone(), Flaw::Damaged))
                    ),
                }
            }
            *noticed += usize::from(table.notice().is_some());
        }
    }
    assert!(noticed[0] > 20 && noticed[1] > noticed[0], "{noticed:?}");
}

#[test]
fn an_exact_table_is_built_in_memory_with_a_notice_if_the_folder_cannot_be_made() {
    let (_folder, cache) = empty_cache();
    fs::write(cache.folder(), "a file in the way").unwrap();
    let (exact, notices) = cache.exact(size("2x2"), keep_going).unwrap();
    assert_eq!(exact.mean().round(), 67.0);
    assert!(matches!(notices[..], [Notice::NotStored(..)]));
    assert!(matches!(cache.solve(small(), must_not_build), Err(Error::Io(_))));
    assert!(cache.formations().is_empty());
}

#[test]
fn a_stopped_build_leaves_the_older_table_and_nothing_else() {
    let (_folder, cache) = empty_cache();
    cache.solve(small(), keep_going).unwrap();
    let stop = |done| if done > 0.5 { ControlFlow::Break(()) } else { keep_going(done) };
    assert!(matches!(cache.solve(small(), stop), Err(Error::Stopped)));
    assert_eq!(file_names(&cache), ["xxxx-xxxx-xx__-xx__-32.table"]);
    assert_eq!(cache.entries().unwrap()[0].check(), Ok(()));
}

#[test]
fn builds_at_the_same_time_leave_each_other_alone() {
    let (_folder, cache) = empty_cache();
    let in_step = Barrier::new(2);
    let build = || {
        let progress = |done| {
            in_step.wait();
            // Listing removes stale drafts, and must leave these two alone.
            cache.entries().unwrap();
            keep_going(done)
        };
        cache.solve(formation("44", 64), progress).unwrap();
    };
    std::thread::scope(|scope| {
        scope.spawn(build);
        build();
    });
    assert_eq!(file_names(&cache).len(), 1);
    assert_eq!(cache.entries().unwrap()[0].check(), Ok(()));
}

#[test]
fn only_tables_are_listed_and_other_files_are_left() {
    let (_folder, cache) = empty_cache();
    let [low, high] = [8, 16].map(|target| formation("xxxx/xxxx/xx../xx..", target));
    cache.solve(high, keep_going).unwrap();
    cache.solve(low, keep_going).unwrap();
    cache.exact(size("2x2"), keep_going).unwrap();
    for name in ["notes.txt", "4x4.table", "3x2.table", "L3-64.table"] {
        fs::write(cache.folder().join(name), "mine").unwrap();
    }
    let subjects: Vec<_> = cache.entries().unwrap().iter().map(|entry| entry.subject).collect();
    let expected = [Subject::Exact(size("2x2")), Subject::Formation(low), Subject::Formation(high)];
    assert_eq!(subjects, expected);
    assert_eq!(
        cache.formations().iter().map(|table| table.formation()).collect::<Vec<_>>(),
        [high, low]
    );
    assert_eq!(file_names(&cache).len(), 7);
}

/// If this fails, older files would be misread: raise the format's version.
#[test]
fn the_file_format_does_not_change_without_its_version() {
    let (_folder, cache) = empty_cache();
    cache.exact(size("2x3"), keep_going).unwrap();
    cache.solve(formation("44", 32), keep_going).unwrap();
    let files = cache.entries().unwrap().into_iter().map(|entry| fs::read(entry.file).unwrap());
    let found: Vec<_> = files.map(|bytes| (bytes[8], crc32fast::hash(&bytes))).collect();
    assert_eq!(found, [(1, 1_392_310_848), (1, 2_336_293_723)]);
}

#[test]
fn a_loader_loads_each_table_once_for_all_its_clones_and_again_after_damage() {
    let (_folder, cache) = empty_cache();
    let loader = EngineLoader::new(Engine::default(), Some(cache.clone()));
    let (small, large) = (size("2x4"), size("4x4"));
    assert!(!loader.get(large).unwrap().lacks_table(large));
    assert!(loader.load(small, |_| ControlFlow::Break(())).is_none());
    assert!(loader.get(small).is_none());

    assert_eq!(loader.clone().load(small, keep_going).unwrap().1, []);
    let (mut engine, _) = loader.load(small, must_not_build).unwrap();
    assert!(!engine.lacks_table(small) && engine.lacks_table(size("2x2")));
    assert_eq!(loader.unload_if_damaged(small), None);

    fs::write(&cache.entries().unwrap()[0].file, "").unwrap();
    let late = board("2x4", &[128, 64, 32, 16, 0, 2, 4, 8]);
    assert!(!engine.assess(&late).is_exact() && engine.lacks_table(small));
    let damage = Notice::Estimated(small, "the table is damaged".into());
    assert_eq!(loader.damage(), std::slice::from_ref(&damage));
    assert_eq!(loader.unload_if_damaged(small), Some(damage));

    let (mut engine, notices) = loader.load(small, keep_going).unwrap();
    assert!(engine.assess(&late).is_exact() && matches!(notices[..], [Notice::Rebuilt(..)]));
}
