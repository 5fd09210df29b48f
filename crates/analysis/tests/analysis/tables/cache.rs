use std::fs;
use std::ops::ControlFlow;
use std::sync::Barrier;

use replay2048_analysis::tables::{Cache, Error, Exact, Flaw, Formation, Notice, Subject};
use replay2048_analysis::{Engine, EngineLoader};
use replay2048_core::Board;
use tempfile::TempDir;

use crate::tables::{board, formation, go_on, size};

fn empty_cache() -> (TempDir, Cache) {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path().join("tables"));
    (folder, cache)
}

fn file_names(cache: &Cache) -> Vec<String> {
    let files = fs::read_dir(cache.folder()).unwrap();
    files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
}

fn never(_done: f32) -> ControlFlow<()> {
    panic!("the table was built again")
}

fn small() -> Formation {
    formation("xxxx/xxxx/xx../xx..", 32)
}

/// With these four tiles in the free cells of [`small`].
fn small_board([a, b, c, d]: [u64; 4]) -> Board {
    board("4x4", &[32, 64, 32, 64, 64, 32, 64, 32, 32, 64, a, b, 64, 32, c, d])
}

fn small_boards() -> impl Iterator<Item = Board> {
    let tiles = |digits: u64| [1, 5, 25, 125].map(|unit| (1 << (digits / unit % 5)) & !1);
    (0..625).map(tiles).map(small_board)
}

/// A file cut, grown, wiped, and with bits changed all through it.
fn spoiled(whole: &[u8]) -> Vec<Vec<u8>> {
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
fn an_exact_table_is_built_once_for_both_ways_round() {
    let (_folder, cache) = empty_cache();
    assert!(cache.entries().unwrap().is_empty());
    let (built, notices) = cache.exact(size("3x2"), go_on).unwrap();
    assert!(notices.is_empty() && cache.entries().unwrap().len() == 1);
    let (opened, notices) = cache.exact(size("2x3"), never).unwrap();
    assert_eq!((opened.mean(), notices), (built.mean(), vec![]));
    assert_eq!(file_names(&cache), ["2x3.table"]);

    fs::remove_file(cache.folder().join("2x3.table")).unwrap();
    let start = board("2x3", &[2, 0, 0, 0, 4, 0]);
    assert_eq!(opened.worths(&start).unwrap(), built.worths(&start).unwrap());
}

#[test]
fn an_exact_table_is_read_as_needed_and_later_damage_gives_no_wrong_worth() {
    let (_folder, cache) = empty_cache();
    let right = Exact::build(size("2x2"), go_on).unwrap();
    let tiles = |digits: u64| [1, 6, 36, 216].map(|unit| (1 << (digits / unit % 6)) & !1);
    let boards = || (0..1296).map(|digits| board("2x2", &tiles(digits)));
    cache.exact(size("2x2"), go_on).unwrap();
    let file = cache.folder().join("2x2.table");
    let whole = fs::read(&file).unwrap();
    let mut noticed = 0;
    for bytes in spoiled(&whole) {
        fs::write(&file, &whole).unwrap();
        let (table, _) = cache.exact(size("2x2"), never).unwrap();
        fs::write(&file, bytes).unwrap();
        for board in boards() {
            let worths = table.worths(&board);
            assert_eq!(worths, right.worths(&board).filter(|_| table.notice().is_none()));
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
    cache.exact(size("2x3"), go_on).unwrap();
    cache.exact(size("2x2"), go_on).unwrap();
    let [entry, other] = &cache.entries().unwrap()[..] else { panic!() };
    let whole = fs::read(&entry.file).unwrap();
    let mut outdated = whole.clone();
    outdated[8] += 1;
    let damaged = spoiled(&whole).into_iter().chain([fs::read(&other.file).unwrap()]);
    for (bytes, flaw) in damaged.map(|it| (it, Flaw::Damaged)).chain([(outdated, Flaw::Outdated)]) {
        fs::write(&entry.file, bytes).unwrap();
        assert_eq!(entry.check(), Err(flaw.clone()));
        let (_, notices) = cache.exact(size("2x2"), go_on).unwrap();
        assert_eq!(notices, [Notice::Rebuilt(entry.file.clone(), flaw)]);
        assert!(fs::read(&entry.file).unwrap() == whole);
    }
}

#[test]
fn a_formation_damaged_before_or_after_opening_gives_no_wrong_chance() {
    let (_folder, cache) = empty_cache();
    let table = cache.solve(small(), go_on).unwrap();
    let right: Vec<_> = small_boards().map(|board| table.chances(&board).unwrap()).collect();
    let entry = &cache.entries().unwrap()[0];
    let whole = fs::read(&entry.file).unwrap();
    let mut noticed = [0, 0];
    for bytes in spoiled(&whole) {
        fs::write(&entry.file, &whole).unwrap();
        let (early, late) = (cache.formations().remove(0), cache.formations().remove(0));
        early.chances(&small_board([0, 2, 0, 0])).unwrap();
        fs::write(&entry.file, bytes).unwrap();
        assert_eq!(entry.check(), Err(Flaw::Damaged));
        for (table, noticed) in [early, late].iter().zip(&mut noticed) {
            for (board, right) in small_boards().zip(&right) {
                match table.chances(&board) {
                    Some(chances) => assert_eq!((chances, table.notice()), (*right, None)),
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
fn a_folder_that_cannot_be_made_costs_an_exact_table_only_a_notice() {
    let (_folder, cache) = empty_cache();
    fs::write(cache.folder(), "a file in the way").unwrap();
    let (exact, notices) = cache.exact(size("2x2"), go_on).unwrap();
    assert_eq!(exact.mean().round(), 67.0);
    assert!(matches!(notices[..], [Notice::NotStored(..)]));
    assert!(matches!(cache.solve(small(), never), Err(Error::Io(_))));
    assert!(cache.formations().is_empty());
}

#[test]
fn a_stopped_build_leaves_the_older_table_and_nothing_else() {
    let (_folder, cache) = empty_cache();
    cache.solve(small(), go_on).unwrap();
    let stop = |done| if done > 0.5 { ControlFlow::Break(()) } else { go_on(done) };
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
            // Listing sweeps the folder, while both drafts are in it.
            cache.entries().unwrap();
            go_on(done)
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
    cache.solve(high, go_on).unwrap();
    cache.solve(low, go_on).unwrap();
    cache.exact(size("2x2"), go_on).unwrap();
    for name in ["notes.txt", "4x4.table", "3x2.table", "L3-64.table"] {
        fs::write(cache.folder().join(name), "mine").unwrap();
    }
    let subjects: Vec<_> = cache.entries().unwrap().iter().map(|entry| entry.subject).collect();
    let expected = [Subject::Exact(size("2x2")), Subject::Formation(low), Subject::Formation(high)];
    assert_eq!(subjects, expected);
    assert_eq!(cache.formations().iter().map(|it| it.formation()).collect::<Vec<_>>(), [high, low]);
    assert_eq!(file_names(&cache).len(), 7);
}

/// If this fails, older files would be misread: raise the format's version.
#[test]
fn the_format_is_the_one_that_its_version_stands_for() {
    let (_folder, cache) = empty_cache();
    cache.exact(size("2x3"), go_on).unwrap();
    cache.solve(formation("44", 32), go_on).unwrap();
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

    assert_eq!(loader.clone().load(small, go_on).unwrap().1, []);
    let (mut engine, _) = loader.load(small, never).unwrap();
    assert!(!engine.lacks_table(small) && engine.lacks_table(size("2x2")));
    assert_eq!(loader.unload_if_damaged(small), None);

    fs::write(&cache.entries().unwrap()[0].file, "").unwrap();
    let late = board("2x4", &[128, 64, 32, 16, 0, 2, 4, 8]);
    assert!(!engine.assess(&late).is_exact() && engine.lacks_table(small));
    let damage = Notice::Estimated(small, "the table is damaged".into());
    assert_eq!(loader.damage(), std::slice::from_ref(&damage));
    assert_eq!(loader.unload_if_damaged(small), Some(damage));

    let (mut engine, notices) = loader.load(small, go_on).unwrap();
    assert!(engine.assess(&late).is_exact() && matches!(notices[..], [Notice::Rebuilt(..)]));
}
