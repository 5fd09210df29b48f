//! The columns of CSV output, in order.

use serde_json::json;

use super::shape::{NUMBER, TEXT, assert_first_columns, assert_shape};
use crate::sandbox::Sandbox;

#[test]
fn rank() {
    let sandbox = Sandbox::new();
    let columns = "rank player score max_tile moves luck flags division status reason size rules \
        seed finished assisted bot id file explanation evidence";
    assert_first_columns(&sandbox.run("rank replays/tiny.r2048 --csv").exits(0).out, columns);
    let excel = sandbox.run("rank replays/tiny.r2048 --excel").exits(0).out;
    assert_first_columns(excel.strip_prefix('\u{feff}').expect("a byte-order mark"), columns);
}

#[test]
fn the_table_of_moves() {
    let sandbox = Sandbox::new();
    let table = |options: &str| {
        sandbox.run(&format!("convert replays/tiny.r2048 - --to csv {options}")).exits(0).out
    };
    let columns =
        "game file size move board direction spawn_cell spawn_tile points score over timed time_ms";
    assert_first_columns(&table(""), columns);
    let worth = "best worth_up worth_right worth_down worth_left worth_in exact";
    assert_first_columns(&table("--worth --depth 1"), &format!("{columns} {worth}"));
}

#[test]
fn the_table_of_moves_as_json_lines() {
    let sandbox = Sandbox::new();
    let row =
        |game: &str| sandbox.feed("convert - - --to jsonl --worth --depth 1", game).exits(0).row();
    assert_shape(
        &row("start: 2a1 2b1\nL=4d4+480"),
        json!({
            "game": 1, "file": TEXT, "size": "4x4", "move": 1,
            "board": "2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0", "direction": "L", "spawn_cell": 15,
            "spawn_tile": 4, "points": 4, "score": 4, "over": false, "timed": true, "time_ms": 480,
            "best": TEXT, "worth_up": null, "worth_right": NUMBER, "worth_down": NUMBER,
            "worth_left": NUMBER, "worth_in": "points", "exact": false,
        }),
    );
    assert_shape(
        &row("size: 5x5\nstart: 2a1 2b1\nL=4d4"),
        json!({"timed": false, "time_ms": 0, "worth_in": "survival"}),
    );
}
