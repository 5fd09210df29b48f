//! The menu, and the screens that it leads to.

use std::fs;

use cursive::event::Event;
use replay2048_core::Variant;
use replay2048_library::Games;
use replay2048_record::Library;

use super::rig::*;
use crate::draw::colours::Depth;
use crate::{Play, Start};

#[test]
fn the_menu_offers_the_game_that_was_left() {
    let mut rig = Rig::new(Start::Menu);
    assert!(!rig.has("Continue"));
    rig.press("↓ ").shows("seed 20261225").press("←↓→");
    let mut rig = rig.reopen(Start::Menu);
    rig.snapshot("menu").press("\n").shows("Moves 3 ").press("?").snapshot("help_playing");
}

#[test]
fn a_key_typed_before_the_menu_has_found_a_game_still_chooses_continue() {
    let mut rig = Rig::new(Start::Menu);
    rig.press("↓ ←↓→").display.app().context.host.waker = Some(std::sync::Arc::new(|| ()));
    rig.press("\x1b\n").shows("Moves 3 ");
}

#[test]
fn a_new_game_uses_the_settings_of_its_form() {
    let mut rig = Rig::new(Start::Menu);
    rig.press("\n←↓→↓→↓9q\n")
        .shows("A seed is a whole number")
        .key(Event::CtrlChar('u'))
        .wait(10_000);
    rig.press("99↓→")
        .snapshot("new_game")
        .press("\n")
        .shows("3x5 moves · seed 99 played with help");
}

#[test]
fn options_are_saved_and_used() {
    let mut rig = Rig::new(Start::Menu);
    rig.press("↑↑↑\nquinn↓→↓↓a\n").shows("'a' cannot move both up and left");
    rig.key(Event::CtrlChar('u'))
        .wait(10_000)
        .press("i")
        .snapshot("options")
        .press("\n")
        .shows("Options saved");
    let mut rig = rig.reopen(Play::new(Variant::default(), Some(42)));
    rig.press("wasdi").shows("quinn · ").shows("Score 12 ");
}

#[test]
fn a_mistake_in_the_options_is_named_and_play_goes_on() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("options.toml"), "\nanimation = 3").unwrap();
    Rig::at(home, Start::Menu, Depth::None)
        .shows("options.toml, line 2: ")
        .press("\n\n")
        .shows("Moves 0 ");
}

#[test]
fn the_library_sorts_continues_and_deletes() {
    let mut rig = Rig::new(Play::new(Variant::default(), Some(42)));
    rig.press("asdw");
    let library = Library::at(rig.home.path());
    Games::of(&library).importer().unwrap().import(&circling("3x3", 1, 999)).unwrap();
    rig.press("\x1b↓↓↓\n").snapshot("library").press("b").snapshot("bests").press("\x1b");
    rig.press("?").snapshot("help_library").press("→").shows("Help · playing").press("\x1b");
    rig.press("o")
        .shows("by score")
        .shows("Score verified · imported")
        .press("c")
        .shows("That game is over")
        .press("xn");
    assert_eq!(rig.games().len(), 2);
    rig.press("xy").shows("1 game ").press("c←").shows("Moves 5 ");
    assert_eq!(rig.games().len(), 1);
}

#[test]
fn a_claimed_game_comes_back_from_the_bin_with_its_labels_and_counts() {
    let mut rig = Rig::new(Play::new(Variant::default(), Some(42)));
    rig.press("asdw");
    Games::of(&Library::at(rig.home.path())).import(&circling("2x2", 1, 999)).unwrap();
    rig.press("\x1b↓↓↓\n/size:2x2\n").shows("1 of 2 games").press("tfun\ni").shows("#fun");
    rig.press("xy");
    assert_eq!(rig.games().len(), 1);
    rig.press("z").shows("Bin · 1 game").press("uz/fun\n").shows("marked as mine");
    assert_eq!(rig.games().len(), 2);
    rig.press("\x1b\x1b");
    for _ in 0..12 {
        if !rig.screen().lines().any(|line| line.contains('▶') && line.contains("Progress")) {
            rig.press("↓");
        }
    }
    rig.press("\n").awaits("classic, marked as mine").draws_at_any_size();
}

#[test]
fn a_code_shown_at_game_over_opens_from_the_menu() {
    let game = circling("4x4", 42, 9999);
    let mut rig = Rig::new(Play::new(Variant::default(), Some(42)));
    let shown = rig.press(&arrows(&game)).press("c").snapshot("share_code").screen();
    let copied = rig.display.app().context.clipboard.take().unwrap();
    assert_eq!(replay2048_record::decode(copied.as_bytes()).unwrap().replay.log(), game.log());

    let mut rig = Rig::new(Start::Menu);
    rig.paste(&shown).shows("Move 0 / 204").press("c").shows(&copied[..60]).press("\x1b\x1b↓↓↓\n");
    rig.press(&copied[..40]).press("\n").shows("cut off").wait(10_000).snapshot("open_code");
    rig.press(&copied[40..]).press("\n").shows("✓ Score verified");
}
