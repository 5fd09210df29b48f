//! When notices appear and end, and that they hide nothing else.

use cursive::event::Event;
use replay2048_core::Variant;
use replay2048_library::Games;
use replay2048_record::{Library, Overwrite, Timeline};

use super::rig::*;
use crate::{Play, Start};

#[test]
fn a_refusal_ends_at_the_next_key_and_never_hides_a_question() {
    let mut rig = Rig::new(Play::new(Variant::default(), Some(42)));
    rig.press("au").shows("Undo is for practice").press("r").shows("Start a new game?");
    assert!(!rig.has("Undo"));

    Games::of(&Library::at(rig.home.path())).import(&circling("2x2", 1, 99)).unwrap();
    rig.press("n\x1b↓↓↓\no↑c").shows("That game is over").press("x").shows("Delete this game");
    assert!(!rig.has("That game is over"));
}

#[test]
fn the_win_notice_shows_beside_a_question_and_ends_with_its_game() {
    let long = Timeline::new(circling("8x8", 1, 3000));
    let win = long.milestones().iter().find(|milestone| milestone.tile == 2048).unwrap().at;
    for leave in ["y", "n\x1b", "nu"] {
        let mut rig = Rig::new(Play::new(variant("8x8"), Some(1)).practice());
        rig.press(&arrows(&circling("8x8", 1, win))).press("r");
        assert!(rig.has("You win") && rig.has("Start a new game?"));
        assert!(!rig.press(leave).has("You win"), "{leave:?}");
    }
}

#[test]
fn game_over_is_seen_beside_a_failure_or_a_refusal() {
    let folder = tempfile::tempdir().unwrap();
    let nowhere = folder.path().join("missing/out");
    let mut rig = Rig::new(Play::new(variant("2x2"), Some(1)).output(nowhere, Overwrite::Refuse));
    rig.press(&arrows(&circling("2x2", 1, 99))).shows("Cannot write").shows("Game over: ");
    rig.press("u").shows("Undo is for practice").shows("Game over: ");
}

#[test]
fn a_refused_note_stays_in_sight_beside_the_reason() {
    let mut rig = Rig::new(watch(&circling("4x4", 42, 9)));
    rig.press("b").paste(&"long ".repeat(20_000)).press("\n");
    rig.shows("Bookmarks not saved").shows("Bookmark note: ");
    assert!(!rig.key(Event::CtrlChar('u')).has("not saved"));
}

#[test]
fn an_error_in_the_new_game_form_is_gone_once_the_game_starts() {
    let mut rig = Rig::new(Start::Menu);
    rig.press("\n↓↓↓x\n").shows("A seed is");
    assert!(!rig.key(Event::CtrlChar('u')).press("\n").shows("Moves 0 ").has("A seed is"));
}
