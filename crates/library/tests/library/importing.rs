//! Importing each game only once, even when several importers run at the same time.

use replay2048_core::{Direction, Log, Spawn};
use replay2048_library::{Catalogue, Games, Labels, Listing};
use replay2048_record::{Library, Replay, Status};

use crate::samples::*;

fn seeded() -> Replay {
    Replay::new(circling("5x5", 1, 100)).unwrap()
}

/// The game of [`seeded`] with listed spawns. It may be mirrored, or have its starting tiles in the
/// other order.
fn listed(is_mirrored: bool, is_start_swapped: bool) -> Replay {
    let log = seeded().log().clone();
    let spawn = |spawn: Spawn| {
        let (row, column) = (spawn.cell() / 5, spawn.cell() % 5);
        Spawn::new(row * 5 + if is_mirrored { 4 - column } else { column }, spawn.tile()).unwrap()
    };
    let mirror = |direction| match direction {
        Direction::Left if is_mirrored => Direction::Right,
        Direction::Right if is_mirrored => Direction::Left,
        direction => direction,
    };
    let mut start: Vec<Spawn> = log.starting_tiles().iter().copied().map(spawn).collect();
    if is_start_swapped {
        start.reverse();
    }
    let turns = log.steps().map(|step| (mirror(step.turn.direction), spawn(step.turn.spawn)));
    Replay::new(Log::listed(log.variant(), &start, turns).unwrap()).unwrap()
}

/// Imports the games in each way that [`Importers`] lists, and checks that all agree. Returns which
/// of the games were new, and the statuses in the library afterwards.
fn import<const N: usize>(games: [Replay; N]) -> ([bool; N], Vec<Status>) {
    let outcomes = [Importers::One, Importers::InTurn, Importers::AtOnce].map(|importers| {
        let folder = tempfile::tempdir().unwrap();
        let library = Games::of(&Library::at(folder.path()));
        let mut early = [(); N].map(|()| library.importer().unwrap());
        let are_new = std::array::from_fn(|index| match importers {
            Importers::One => early[0].import(&games[index]).unwrap(),
            Importers::InTurn => library.importer().unwrap().import(&games[index]).unwrap(),
            Importers::AtOnce => early[index].import(&games[index]).unwrap(),
        });
        let catalogue = Catalogue::read(&library, &Labels::default()).unwrap();
        let mut statuses: Vec<Status> = catalogue.games().iter().map(Listing::status).collect();
        statuses.sort_by_key(ToString::to_string);
        (are_new, statuses)
    });
    assert!(outcomes.iter().all(|outcome| outcome == &outcomes[0]), "{outcomes:?}");
    outcomes[0].clone()
}

enum Importers {
    /// One importer adds every game.
    One,
    /// Each game has its own importer, which starts after the one before has finished.
    InTurn,
    /// Each game has its own importer, and all have read the library before any adds to it.
    AtOnce,
}

#[test]
fn only_one_of_several_games_with_the_same_boards_is_imported() {
    let games = [listed(false, false), listed(true, false), listed(false, true)];
    assert!(games[1..].iter().all(|copy| copy.id() != games[0].id()));
    assert_eq!(import(games), ([true, false, false], vec![Status::Legal]));
}

#[test]
fn a_listed_copy_is_a_duplicate_of_a_seeded_game_but_not_the_reverse() {
    assert_eq!(
        import([seeded(), listed(true, true), seeded()]),
        ([true, false, false], vec![Status::Verified])
    );
    assert_eq!(
        import([listed(false, false), seeded(), seeded()]),
        ([true, true, false], vec![Status::Legal, Status::Verified])
    );
}

#[test]
fn a_game_that_was_copied_in_meanwhile_is_a_duplicate_and_not_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let library = Games::of(&Library::at(folder.path()));
    let mut importer = library.importer().unwrap();
    let entry = library.import(&tiny()).unwrap();
    // As if the file had been copied in by hand.
    std::fs::remove_file(folder.path().join(".imports")).unwrap();
    assert!(!importer.import(&tiny()).unwrap());
    assert!(entry.path().ends_with(format!("imported/{}.r2048", tiny().id())));
    assert_eq!(library.entries().unwrap(), [entry]);
}

#[test]
fn a_sealed_game_is_not_a_duplicate_of_its_copy_with_no_seal() {
    let folder = tempfile::tempdir().unwrap();
    let mut importer = Games::of(&Library::at(folder.path())).importer().unwrap();
    let bare = Replay::new(sealed().log().clone()).unwrap();
    assert_eq!(
        [&bare, &sealed(), &sealed(), &bare].map(|replay| importer.import(replay).unwrap()),
        [true, true, false, false]
    );
}
