//! The board editor, and games from a set-up board.

use cursive::event::{Event, Key, MouseButton, MouseEvent};
use replay2048_core::Rules;
use replay2048_record::position;

use super::rig::*;
use crate::{Play, Start};

const ROWS: &str = "2 4 0 0/0 0 0 0/0 0 0 0/8 8 0 0";

fn editor(board: &str) -> Rig {
    let mut rig = Rig::new(Start::Menu);
    rig.paste(board).shows("Board editor");
    rig
}

fn copied(rig: &mut Rig) -> String {
    rig.press("c").display.app().context.clipboard.take().unwrap()
}

/// Sends a mouse event to where some words first show.
fn point<'a>(rig: &'a mut Rig, event: MouseEvent, words: &str) -> &'a mut Rig {
    let screen = rig.screen();
    let place = screen.lines().enumerate().find_map(|(y, row)| {
        let before = &row[1..row.find(words)?];
        Some((before.chars().count(), y))
    });
    let position = place.unwrap_or_else(|| panic!("no {words:?} in\n{screen}")).into();
    rig.key(Event::Mouse { offset: (0, 0).into(), position, event })
}

#[test]
fn a_board_is_typed_as_it_is_written() {
    let mut rig = Rig::new(Start::Menu);
    rig.press("↓↓↓↓↓\n")
        .shows("Type a tile")
        .press("\n")
        .shows("Cannot play: the board has no tiles");
    rig.press("{{[2 1024 0/128 65536 4");
    assert_eq!(copied(&mut rig), "2 1024 0/128 65536 4");
    rig.press("↑1→→25↓+←-7").shows("No tile starts with 7");
    assert_eq!(copied(&mut rig), "2 256 16/64 131072 4");
    rig.key(Key::Backspace).press("x");
    assert_eq!(copied(&mut rig), "0 0 0/0 0 0");
    assert_eq!(copied(rig.press("uuuuu")), "2 1024 16/128 65536 4");
    assert_eq!(copied(rig.press("\x1b↓↓↓↓↓\n")), "2 1024 16/128 65536 4");
}

#[test]
fn the_mouse_chooses_sets_swaps_and_resizes() {
    let (press, release) = (MouseEvent::Press, MouseEvent::Release);
    let mut rig = editor("0 0 0 0/0 0 0 0/0 0 1048576 0/0 0 0 2097152");
    rig.press("e");
    point(&mut rig, press(MouseButton::Left), "1048576");
    point(&mut rig, release(MouseButton::Left), "2097152");
    point(&mut rig, MouseEvent::WheelUp, "2097152");
    point(&mut rig, press(MouseButton::Right), "1048576");
    point(&mut rig, press(MouseButton::Left), "512");
    point(&mut rig, release(MouseButton::Left), "4194304");
    point(&mut rig, press(MouseButton::Left), "›");
    assert_eq!(copied(&mut rig), "0 0 0 0/0 0 0 0/0 0 4194304 0/0 0 0 512/0 0 0 0");
}

#[test]
fn each_direction_is_assessed_once_the_board_stops_changing() {
    let mut rig = editor("16 8 4/2 2 0");
    rig.shows("Thinking…").wait(300).shows("exact points").snapshot("editor");
    rig.press("?").snapshot("help_editor").press("\x1be");
    assert!(!rig.has("exact points"));
    rig.paste("2 4/4 2").shows("Not playable: the board has no move left");
    rig.paste("2 4/4 3").shows("row 2, column 2: 3 is not a tile");
    rig.paste(&["65536 2 0 0 0 0 0 0"; 8].join("/")).press("↑←").snapshot("editor_8x8");
}

#[test]
fn a_pasted_link_or_file_opens_the_editor_and_an_error_is_explained() {
    let mut rig = editor("https://2048verse.com/p/1200000000003300");
    assert_eq!(copied(&mut rig), ROWS);
    let state = r#"{"grid":{"size":2,"cells":[[null,{"value":8}],[null,null]]},"score":16}"#;
    std::fs::write(rig.home.path().join("state.json"), state).unwrap();
    assert_eq!(copied(rig.press("\x1b").paste("~/state.json")), "0 0/8 0");
    rig.paste(state).shows("the saved score of 16 is not carried over");
    rig.press("\x1b").paste("2 4/0").shows("row 2 has 1 cell");
}

#[test]
fn pasted_cells_give_the_right_board_or_a_clear_error() {
    let mut rig = editor("2,4,\r0,8,\r");
    assert_eq!(copied(&mut rig), "2 4/0 8");
    rig.paste("\t\r2\t2\r4\t8\r").shows("row 1 is blank");
    assert_eq!(copied(&mut rig), "2 4/0 8");
    assert_eq!(copied(rig.paste("8 .\r2 4\r\rMove 3 of 9, score 12\r")), "8 0/2 4");
    rig.press("\x1b").paste("2\t2\r4\t8\r\t\r").shows("row 3 is blank");
}

#[test]
fn a_game_from_the_editor_comes_back_to_its_board_and_sets_no_best() {
    let mut rig = editor(ROWS);
    rig.press("m\n").shows("4x4 moves · set-up board ● recording").shows("Best –");
    rig.press("←↑u").shows("played with help").shows("Moves 1 ");
    rig.press("r").shows("Start again from the set-up board?").press("y→").shows("● recording");
    let mut rig = rig.reopen(Start::Menu);
    rig.press("\n").shows("set-up board").shows("Moves 1 ").press("ry↓");
    let board = position::read(ROWS).unwrap().board;
    let games = rig.games();
    assert_eq!(games.len(), 3);
    assert!(games.iter().all(|game| game.log().set_up_board() == Some(&board)));
    rig.reopen(Play::new(games[0].log().variant(), None)).shows("Best 0 ");
}

#[test]
fn a_lost_set_up_game_is_tried_again_or_left_for_a_whole_one() {
    let board = position::read("0 64/32 16").unwrap().board;
    let mut rig = Rig::new(Play::from_board(board, Rules::Classic, None).unwrap());
    rig.press("←").shows("Game over: 0 points. ").shows("r try again");
    rig.press("r")
        .shows("set-up board")
        .shows("Moves 0 ")
        .press("←n")
        .shows("2x2 classic · seed 7");
}
