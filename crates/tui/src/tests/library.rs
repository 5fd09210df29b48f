//! Searching, labelling, deleting, racing and comparing in the Library.

use std::fs;

use replay2048_core::Variant;
use replay2048_library::{Games, Labels};
use replay2048_record::Library;

use super::rig::{Rig, circling};
use crate::draw::colours::Depth;
use crate::{Play, Start};

/// Opens the Library screen, with games by cy, bo and ada in that order. Only ada's was played
/// here.
fn three_games() -> Rig {
    let home = tempfile::tempdir().unwrap();
    let library = Library::at(home.path());
    for (player, size, day) in [("ada", "4x4", 1), ("bo", "4x4", 2), ("cy", "3x3", 3)] {
        let mut game = circling(size, day, 9999);
        game.set_player(player).unwrap();
        game.set_started(format!("2026-03-0{day}").parse().ok());
        game.set_bot(player == "cy");
        match player {
            "ada" => drop(Games::of(&library).keep(&game).unwrap()),
            _ => drop(Games::of(&library).import(&game).unwrap()),
        }
    }
    let mut rig = Rig::at(home, Start::Menu, Depth::None);
    rig.press("↓↓\n").shows("Library · 3 games");
    rig
}

#[test]
fn the_list_follows_a_search_as_it_is_typed() {
    let mut rig = three_games();
    rig.press("/siz").shows("Library · 3 games").press("e:4").shows("Library · 3 games");
    rig.press("x4").shows("2 of 3 games").snapshot("library_search");
    rig.press(" date:03\n").shows("\"03\" is not a date").shows("Search: size:4x4 date:03");
    rig.press("\x1b").shows("Library · 3 games");
    rig.press("/").paste("until:2026-03-01").press("\n").shows("1 of 3 games").shows("ada ·");
    rig.press("\x1b").shows("Library · 3 games").shows("ada ·");
    rig.press("/nobody\n").shows("No game matches").press("xtnim*=\n\x1b\x1b").shows("New game");
}

#[test]
fn orders_come_in_turn_and_can_be_reversed() {
    let mut rig = three_games();
    rig.press("oooo").shows("by player").shows("ada ·");
    rig.press("-").shows("by player, reversed").shows("cy ·").press("-oo").shows("by date");
}

#[test]
fn ticked_games_are_labelled_at_once_and_the_labels_last() {
    let mut rig = three_games();
    rig.press("*").shows("3 ticked").press("tOld, fun\n").shows("3 games labelled");
    rig.press("i")
        .shows("2 games marked as yours")
        .press("\x1b↓t-fun\nnQuiet start\n")
        .wait(10_000);
    rig.press("m").snapshot("library_labelled");
    rig.press("n").paste(&"long".repeat(26)).press("\n").shows("at most 100 characters");
    let mut rig = rig.reopen(Start::Menu);
    rig.press("↓↓\n/quiet #old kind:claimed\n").shows("1 of 3 games").shows("bo ·");
    rig.press("i").shows("marked as someone else's").shows("No game matches");
}

#[test]
fn a_game_that_a_search_hides_is_not_deleted() {
    let mut rig = three_games();
    rig.press("*/size:4x4\nx").shows("Delete 2 games").press("y\x1b").shows("cy ·");
    assert_eq!(rig.games().len(), 1);
}

#[test]
fn deletions_are_undone_in_turn_or_restored_after_a_restart() {
    let mut rig = three_games();
    rig.press("mmxy").shows("2 games deleted").press("xy").shows("No games yet");
    rig.press("u").shows("1 game restored").press("u").shows("2 games restored");
    rig.press("u").shows("Nothing to undo").press("*xy");
    let mut rig = rig.reopen(Start::Menu);
    rig.press("↓↓\nz").snapshot("library_bin").press("\n").shows("Restore it first");
    rig.press("u*x").shows("Delete 2 games for good?").press("y").shows("The bin is empty");
    rig.press("\x1b").shows("Library · 1 game ");
}

#[test]
fn labels_are_removed_with_the_last_copy_of_their_game() {
    let mut rig = three_games();
    let library = Library::at(rig.home.path());
    let game = rig.games().into_iter().find(|game| game.player() == Some("cy")).unwrap();
    rig.press("tfun\nxy");
    let entry = Games::of(&library).import(&game).unwrap();
    let caption = || Labels::read(&library).of(&entry).caption();
    rig.press("zxy").shows("The bin is empty");
    assert_eq!(caption(), "#fun");
    rig.press("z/cy\nxyzxy").shows("The bin is empty");
    assert_eq!(caption(), "");
}

#[test]
fn a_game_keeps_its_output_file_until_it_is_deleted_for_good() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.r2048");
    let play = Play::new(Variant::default(), Some(42));
    let mut rig = Rig::new(play.output(&path, replay2048_record::Overwrite::Refuse));
    rig.press("asdw\x1b↓↓↓\nxyuc←").shows("Moves 5 ").press("\x1b");
    assert_eq!(replay2048_record::open(&path).unwrap().replay.log().moves().len(), 5);
    rig.press("xyzxy").shows("The bin is empty");
    assert_eq!(rig.home.path().join("outputs").read_dir().unwrap().count(), 0);
}

#[test]
fn a_game_is_raced_and_two_are_compared() {
    let mut rig = three_games();
    rig.press("=").shows("Tick two games").press("↓m=").shows("A bo ·").shows("B ada ·");
    rig.press("\x1b*=").shows("Tick two games").press("r").shows("Moves 0 ").shows("ada");
}

#[test]
fn damaged_labels_and_games_are_named() {
    let rig = three_games();
    fs::write(rig.home.path().join("labels.jsonl"), "ruined").unwrap();
    fs::write(rig.home.path().join("imported/old.r2048"), "ruined").unwrap();
    let mut rig = rig.reopen(Start::Menu);
    rig.press("↓↓\n").shows("labels.jsonl: 1 line damaged");
    rig.press("↓↓↓").shows("cannot be read").shows("not a replay").draws_at_any_size();
    rig.press("xy").shows("1 game deleted");
}
