//! The daily game, and when it is continued.

use replay2048_core::Variant;
use replay2048_record::{Library, Overwrite};

use super::rig::*;
use crate::{Play, Start};

/// The daily seed for the rig's date.
const SEED: u64 = 20_261_225;

fn daily() -> Play {
    Play::daily(Variant::default(), SEED)
}

fn first_moves(count: usize) -> String {
    arrows(&circling("4x4", SEED, count))
}

#[test]
fn the_daily_continues_from_the_command_and_from_the_menu() {
    let mut rig = Rig::new(daily());
    rig.press(&first_moves(3));
    let mut rig = rig.reopen(Play::new(Variant::default(), Some(42)));
    rig.press("←");
    let mut rig = rig.reopen(daily());
    rig.shows("You have already begun this daily").shows("Moves 3 ");
    rig.press(&first_moves(5).chars().skip(3).collect::<String>());
    let mut rig = rig.reopen(Start::Menu);
    rig.press("↓↓\n").shows("Moves 5 ").quit();
    assert_eq!(rig.games().len(), 2);
    assert_eq!(rig.games()[0].log(), circling("4x4", SEED, 5).log());
}

#[test]
fn a_finished_daily_is_shown_and_its_tiles_come_again_only_after_a_question() {
    let mut rig = Rig::new(daily());
    rig.press(&first_moves(9999));
    let mut rig = rig.reopen(daily());
    rig.shows("Game over").press("\n").shows("Game over");
    rig.press("r").shows("Play the same tiles again?").press("n").shows("Game over");
    rig.press("n←→").quit();
    let seeds: Vec<_> = rig.games().iter().map(|game| game.log().seed()).collect();
    assert!(seeds.len() == 2 && seeds.contains(&Some(SEED)) && seeds.contains(&Some(7)));
}

#[test]
fn looking_at_a_finished_daily_does_not_make_it_the_last_game() {
    let mut rig = Rig::new(daily());
    rig.press(&first_moves(9999)).shows("a new best");
    let mut rig = rig.reopen(Play::new(Variant::default(), Some(42)));
    rig.press("←").quit();
    let games = replay2048_library::Games::of(&Library::at(rig.home.path()));
    let before = games.entries().unwrap();
    let mut rig = rig.reopen(daily());
    rig.shows("points.").quit();
    assert_eq!(games.entries().unwrap(), before);
}

#[test]
fn a_daily_that_had_help_is_still_marked_after_a_restart() {
    let mut rig = Rig::new(daily());
    rig.press(&first_moves(3)).quit();
    let games = replay2048_library::Games::of(&Library::at(rig.home.path()));
    games.mark_assisted(&games.entries().unwrap()[0]).unwrap();
    let mut rig = rig.reopen(daily());
    rig.press("ry").press(&first_moves(2)).quit();
    assert_eq!(Vec::from_iter(rig.games().iter().map(|game| game.is_assisted())), [true, true]);
}

#[test]
fn practice_another_player_or_another_kind_of_game_leaves_the_daily_alone() {
    let mut rig = Rig::new(daily().player("ada"));
    rig.press(&first_moves(3));
    for other in [
        daily().player("ada").practice(),
        daily().player("bo"),
        daily().player("ada").target(64).unwrap(),
        Play::daily(variant("3x3"), SEED).player("ada"),
    ] {
        rig = rig.reopen(other);
        rig.shows("Moves 0 ").press("←→↓↑←→↓↑");
    }
    rig.reopen(daily().player("ada")).shows("Moves 3 ").shows("recording");
}

#[test]
fn the_name_in_the_options_tells_whose_daily_it_is() {
    let mut rig = Rig::new(daily().player("ada"));
    rig.press(&first_moves(3));
    let mut rig = rig.reopen(daily());
    rig.shows("Moves 3 ");
    std::fs::write(rig.home.path().join("options.toml"), "player = \"bo\"").unwrap();
    rig.reopen(daily()).shows("Moves 0 ");
}

#[test]
fn a_continued_daily_keeps_its_output_file_or_takes_a_new_one() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
    let mut rig = Rig::new(daily().output(&first, Overwrite::Refuse));
    rig.press(&first_moves(3)).quit();
    let library = Library::at(rig.home.path());
    assert!(daily().is_saved_in(&first, &library) && !daily().is_saved_in(&second, &library));
    rig.reopen(daily().output(&second, Overwrite::Refuse)).quit();
    let written = replay2048_record::open(&second).unwrap().replay;
    assert_eq!(written.log(), circling("4x4", SEED, 3).log());
}
