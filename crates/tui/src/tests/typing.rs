//! Text fields, typed paths, and saving a share code.

use std::fs;

use cursive::event::{Event, Key};
use replay2048_record::Coding;

use super::rig::*;
use crate::Start;

fn under_the_cursor(rig: &Rig) -> String {
    let cells = rig.cells();
    let row = (0..80).map(|column| cells.cell(22, column).unwrap());
    row.filter(|cell| cell.inverse()).map(|cell| cell.contents()).collect()
}

#[test]
fn a_line_is_edited_at_its_cursor() {
    let mut rig = Rig::new(watch(&circling("4x4", 42, 9)));
    rig.press("ba日e\u{301}z←←");
    assert_eq!(under_the_cursor(&rig), "e\u{301}");
    assert_eq!(under_the_cursor(rig.press("←")), "日");
    rig.paste("本\n\x1b語 ").key(Key::Home).key(Key::Del).press("→→").key(Key::Backspace);
    rig.key(Key::End).press("!\n");
    assert_eq!(rig.games()[0].bookmarks()[0].note, "本 語日e\u{301}z!");
}

#[test]
fn the_cursor_stays_in_sight_on_a_long_line() {
    let mut rig = Rig::new(watch(&circling("4x4", 42, 9)));
    let wide = "語لا".repeat(40);
    rig.press("b").paste(&format!("start{wide}|{wide}end")).shows("end");
    assert_eq!(under_the_cursor(rig.key(Key::Home).shows("start")), "s");
    assert_eq!(under_the_cursor(rig.press(&"→".repeat(125))), "|");
}

#[test]
fn a_path_opens_however_it_was_dragged_or_typed() {
    let mut rig = Rig::new(Start::Menu);
    let home = rig.home.path().display().to_string();
    let game = circling("4x4", 42, 9).to_binary(Coding::Plain);
    fs::write(format!("{home}/ada's game.r2048"), game).unwrap();
    for path in [
        format!("{home}/ada's game.r2048"),
        format!("\"{home}/ada's game.r2048\""),
        format!("'{home}/ada'\\''s game.r2048' "),
        format!("{home}/ada\\'s\\ game.r2048 "),
        format!("file://{home}/ada%27s%20game.r2048\r\n"),
        "~/ada's game.r2048".into(),
    ] {
        rig.paste(&path).shows("Move 0 / 9").press("\x1b↓↓↓\n");
        rig.press(path.trim()).press("\n").shows("Move 0 / 9").press("\x1b");
    }
    rig.press("↓↓↓\n~\n").shows("is not a regular file");
    rig.press("/ada's gam.r2048\n").shows("no file has that name");
    rig.press("←←←←←←e\n").shows("Move 0 / 9");
}

#[test]
fn a_code_too_long_for_the_screen_can_be_saved_or_printed() {
    let game = circling("4x4", 42, 9999);
    let mut rig = Rig::new(watch(&game));
    rig.press("c").resize(40, 8).shows("the start of").resize(80, 24).shows("If nothing pastes");
    fs::write(rig.home.path().join("code"), "precious").unwrap();
    rig.press("s").shows("Save as: code-").key(Event::CtrlChar('u'));
    rig.press("~/code\n").shows("Cannot write").press(".txt\n").shows("The share code is in");
    let read = |name| fs::read_to_string(rig.home.path().join(name)).unwrap();
    assert_eq!([read("code"), read("code.txt")], ["precious".into(), game.to_share_code() + "\n"]);
    assert_eq!(rig.press("pp").quit().notes[1..], [game.to_share_code()]);
}
