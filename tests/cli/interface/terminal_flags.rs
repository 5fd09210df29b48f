//! What the flags of `play` and `drill` do, as a script can see it afterwards.

use serde_json::{Value, json};

use super::shape::assert_shape;
use crate::pty::Pty;
use crate::sandbox::{BINARY, Sandbox};

fn start(sandbox: &Sandbox, arguments: &str) -> Pty {
    Pty::run(&sandbox.path(""), BINARY, &format!("exec \"$0\" {arguments}"), (80, 24))
}

#[test]
fn each_flag_of_play_shows_in_the_stored_game() {
    for (flags, expected) in [
        ("--seed 42 --player ada", json!({"player": "ada", "assisted": false})),
        ("--seed 42 --practice", json!({"score": 12, "assisted": true})),
        ("--seed 42 --target 2048", json!({"target": 2048, "assisted": false})),
        ("--ghost replays/tiny.r2048", json!({"seed": "42", "assisted": true})),
        ("--daily=2026-12-25", json!({"seed": "20261225"})),
        ("--size 3x5 --rules moves", json!({"size": "3x5", "rules": "moves"})),
        ("--board 0,2,0/0,0,0/0,0,64", json!({"size": "3x3", "set_up": true})),
    ] {
        let sandbox = Sandbox::new();
        let mut pty = start(&sandbox, &format!("play {flags}"));
        pty.wait_for("Moves 0 ");
        pty.press("asdwq");
        assert!(pty.wait_for_exit().success());
        assert_shape(&sandbox.run("verify mine --json").row(), expected);
    }
}

#[test]
fn drill_mistakes_asks_about_a_game_of_ones_own_and_stores_the_answer() {
    let sandbox = Sandbox::new();
    sandbox.feed("import - --claim", "size: 2x3\nseed: 13\nDDDDLLRLLLDLRDD").exits(0);
    let mut pty = start(&sandbox, "drill --mistakes");
    pty.wait_for("of your game ");
    // T shows the answer, which counts as a miss.
    pty.press("t");
    let file = sandbox.path("home/study/results.jsonl");
    let stored = || std::fs::read_to_string(&file).unwrap_or_default();
    pty.wait_until(|_| stored().ends_with('\n'));
    pty.wait_for("The best move is ");
    pty.press("q");
    assert!(pty.wait_for_exit().success());
    let result: Value = serde_json::from_str(&stored()).unwrap();
    assert_shape(&result, json!({"version": 1, "kind": "answer", "answer": null, "right": false}));
}
