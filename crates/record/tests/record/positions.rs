//! Reading one board from rows, a link or a saved state.

use replay2048_record::position::{self, PositionError, to_rows};
use serde_json::{Value, json};

const ROWS: &str = "2 4 0 0/0 0 0 0/0 0 0 0/8 65536 0 0";

#[track_caller]
fn rows_of(text: &str) -> String {
    to_rows(&position::read(text).unwrap_or_else(|error| panic!("{text}: {error}")).board)
}

#[track_caller]
fn assert_refused(text: &str, words: &str) {
    let error = position::read(text).unwrap_err().to_string();
    assert!(error.contains(words) && !error.contains(char::is_control), "{text}: {error}");
}

/// [`ROWS`] as the original game saves it: by columns.
fn saved_state() -> Value {
    let mut cells = vec![vec![Value::Null; 4]; 4];
    for (x, y, value) in [(0, 0, 2), (1, 0, 4), (0, 3, 8), (1, 3, 65536)] {
        cells[x][y] = json!({ "position": { "x": x, "y": y }, "value": value });
    }
    json!({ "grid": { "size": 4, "cells": cells }, "score": 1200, "over": false, "aFork": 1 })
}

#[test]
fn rows_are_read_however_they_are_typed() {
    for text in [
        ROWS,
        " 2,4,0,0 / 0,0,0,0 / 0,0,0,0 / 8,65536,0,0 /\n",
        "2\t4\t0\t0\r\n0\t0\t0\t0\r\n0\t0\t0\t0\r\n8\t65536\t0\t0\r\n",
        "\"2\",\"4\",0,0\n0,0,0,0\n0,0,0,0\n8,65536,0,0",
        "\t2 4 0 0;\n\t0 0 0 0;\n\t0 0 0 0;\n\t8 65536 0 0;",
        "2;4;0;0\n0;0;0;0\n0;0;0;0\n8;65536;0;0",
        "2 4 0 0; 0 0 0 0; 0 0 0 0; 8 65536 0 0",
        "| 2 | 4 | 0 | 0 |\n| 0 | 0 | 0 | 0 |\n| 0 | 0 | 0 | 0 |\n| 8 | 65536 | 0 | 0 |",
        "    2     4 . .\n. . . .\n. . . .\n    8 65536 . .",
        "[[2,4,0,0],[0,0,0,0],[0,0,0,0],[8,65536,0,0]]",
        "[\n [\n 2,\n 4,\n 0,\n 0\n ],\n [0,0,0,0],\n [0,0,0,0],\n [8,65536,0,0]\n]",
        &format!("\u{feff}\"{ROWS}\""),
        "2,4,0,0,\r\n0,0,0,0,\r\n0,0,0,0,\r\n8,65536,0,0,\r\n",
        "2, 4, 0, 0,\n0, 0, 0, 0,\n0, 0, 0, 0,\n8, 65536, 0, 0",
        "2\t4\t0\t0\t\n0\t0\t0\t0\t\n0\t0\t0\t0\t\n8\t65536\t0\t0\t\n",
        "\n2 4 0 0\n\n0 0 0 0\n\t\n0 0 0 0\n \n8 65536 0 0\n\t\n",
        "2.0,4.0,0.0,0.0\n0.0,0.0,0.0,0.0\n0.0,0.0,0.0,0.0\n8.0,65536.0,0.0,0.0",
        "[[2. 4. 0. 0.]\n [0. 0. 0. 0.]\n [0. 0. 0. 0.]\n [8.0e+00 6.5536e+04 0. 0.]]",
        "2,4,0,0\n0,0,0,0\n0,0,0,0\n8,\"65,536\",0,0",
        "2\t4\t0\t0\n0\t0\t0\t0\n0\t0\t0\t0\n8\t65.536\t0\t0",
        "2;4;0;0\n0;0;0;0\n0;0;0;0\n8;65\u{a0}536;0;0",
        "2 4 0 0 /\n0 0 0 0 /\n0 0 0 0 /\n8 65536 0 0 /\n",
        "[[2,4,0,0,],\n[0,0,0,0,],\n[0,0,0,0,],\n[8,65536,0,0,],\n]",
        "    2     4 . .\r\n. . . .\r\n. . . .\r\n8 65536 . .\r\n\r\nMove 1,020 of 1,020, score 4,892, game over\r\n",
        r#"{"move":1,"board":[[2,4,0,0],[0,0,0,0],[0,0,0,0],[8,65536,0,0]],"score":4}"#,
        &format!("```\n{ROWS}\n```"),
    ] {
        assert_eq!(rows_of(text), ROWS);
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{ROWS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(to_rows(&replay2048_record::read_position(&utf16[..]).unwrap().board), ROWS);
}

#[test]
fn a_link_gives_its_size_by_its_length() {
    for text in [
        "https://2048verse.com/p/1200000000003g00",
        "<https://2048verse.com/p/1200000000003G00/?from=chat#top>",
        "/p/1200000000003g00",
        "1200000000003g00",
    ] {
        assert_eq!(rows_of(text), ROWS);
    }
    assert_eq!(rows_of("/p/1234000a"), "2 4 8 16/0 0 0 1024");
    assert_eq!(rows_of("/p/123000001"), "2 4 8/0 0 0/0 0 2");
    assert_eq!(rows_of("/p/123400000001"), "2 4 8 16/0 0 0 0/0 0 0 2");
}

#[test]
fn a_saved_state_is_read_by_columns_wherever_it_was_copied_from() {
    let state = saved_state().to_string();
    for text in [
        state.clone(),
        format!("'{state}'"),
        json!(state).to_string(),
        json!({ "bestScore": "9000", "gameState": state }).to_string(),
        json!({ "gameState": saved_state() }).to_string(),
    ] {
        assert_eq!(rows_of(&text), ROWS);
    }
    assert!(position::read(&state).unwrap().notice().unwrap().contains("score of 1,200"));
    assert_eq!(position::read(ROWS).unwrap().notice(), None);
}

#[test]
fn each_mistake_has_its_own_message() {
    assert_refused("2 4/0 3", "row 2, column 2: 3 is not a tile");
    assert_refused("2 1/0 0", "row 1, column 2: 1 is not a tile");
    assert_refused("2 4/\x1bc 0", "is not a tile");
    assert_refused("2 -4/0 0", "row 1, column 2: -4 is not a tile");
    assert_refused("2 4/0 1125899906842624", "too large");
    assert_refused("2 4 0/0 0", "row 2 has 2 cells, but row 1 has 3");
    assert_refused("2.5 4/0 0", "row 1, column 1: 2.5 is not a tile");
    assert_refused("Endgame,\n,\n2,4\n0,8", "line 1: Endgame is not a tile");
    assert_refused("2,4,0\n0,n/a,8", "line 2: n/a is not a tile");
    assert_refused("2 4 0 0", "only one row");
    assert_refused("2/4/8", "the board is 3x1");
    assert_refused(&"2 0/".repeat(9), "the board is 9x2");
    assert_refused("/p/120000000000330", "this has 15");
    assert_refused("/p/12000000000033-0", "'-' is not a cell");

    let changed = |pointer: &str, value: Value| {
        let mut state = saved_state();
        *state.pointer_mut(pointer).unwrap() = value;
        state.to_string()
    };
    assert_refused(&changed("/grid/size", json!(5)), "its cells are not 5x5");
    assert_refused(&changed("/grid/size", json!(u64::MAX)), "2 to 8 rows");
    assert_refused(&changed("/grid/cells/1/0/value", json!(6)), "row 1, column 2: 6 is not");
    assert_refused(&changed("/grid/cells/1/0/position/y", json!(2)), "at x 1, y 2");
    assert_refused(&saved_state().to_string()[..80], "cut short");
}

#[test]
fn a_blank_row_or_cell_is_reported_and_never_dropped() {
    for (text, words) in [
        ("\t\n2\t2\n4\t8\n", "row 1 is blank"),
        ("2\t4\n\t\n8\t8", "row 2 is blank"),
        ("2\t0\r\n8\t8\r\n\t\r\n", "row 3 is blank"),
        ("```\n2\t0\n8\t8\n\t\n```", "row 3 is blank"),
        (",\n2,2\n4,8", "row 1 is blank"),
        ("2 4//8 8", "row 2 is blank"),
        ("2 4; ;8 8", "row 2 is blank"),
        ("[[2,4],[],[8,8]]", "row 2 is blank"),
        ("\t2\t4\n8\t8", "row 1, column 1: a cell is blank"),
        ("2,4,,\n,,8,8", "row 1, column 3: a cell is blank"),
        ("2,,\n,,\n,,", "row 1, column 2: a cell is blank"),
        ("[[2,,4],[8,,8]]", "row 1, column 2: a cell is blank"),
        ("| 2 | 4 |   |\n|   | 0 | 8 |", "row 1, column 3: a cell is blank"),
        // The blank column would make it square.
        ("2,4,\n0,8,\n0,0,", "row 1, column 3: a cell is blank"),
        // With no 0 anywhere, this may as well be a 2x3 board.
        ("2,4,\n8,8,", "row 1, column 3: a cell is blank"),
    ] {
        assert_refused(text, words);
    }
}

#[test]
fn other_text_is_not_a_board_and_endless_input_is_refused() {
    for text in ["", "position", "board.txt", "games/2026/12", "seed: 42\nLDRU", "{\"a\":1}"] {
        assert_eq!(position::read(text), Err(PositionError::NotABoard), "{text}");
    }
    assert_eq!(
        replay2048_record::read_position(std::io::repeat(b'2')),
        Err(PositionError::TooLong)
    );
}

#[test]
fn a_floats_point_is_not_a_thousands_mark() {
    for text in [
        "[[1.024e+03 2.048e+03]\n [4.096E+03 0.000e+00]]",
        "1.024000000000000000e+03 2.048000000000000000e+03\n\
         4.096000000000000000e+03 0.000000000000000000e+00\n",
        "1024;2.048\n4096;0",
    ] {
        assert_eq!(rows_of(text), "1024 2048/4096 0", "{text}");
    }
}
