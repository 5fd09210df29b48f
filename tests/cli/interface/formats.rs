//! The replays and boards that a script writes or reads. `tests/frozen` has those that we stored.

use serde_json::{Value, json};

use super::shape::assert_shape;
use crate::sandbox::Sandbox;

#[test]
fn each_key_of_a_text_replay_is_read_and_written_as_json() {
    let text = "seed: 42\nsize: 4x4\nrules: classic\nscore: 4\nplayer: ada\nnote: first\n\
        date: 2026-12-25T18:30:00Z\nbot: yes\nassisted: no\nbookmark 1: here\n\nmoves: L D+480";
    let sandbox = Sandbox::new();
    let written = sandbox.feed("convert - - --to json", text).exits(0).out;
    assert_shape(
        &serde_json::from_str::<Value>(&written).unwrap(),
        json!({
            "format": "replay2048", "version": 1, "size": "4x4", "rules": "classic", "seed": "42",
            "score": 4, "player": "ada", "date": "2026-12-25T18:30:00Z", "bot": true,
            "assisted": false, "note": "first", "bookmarks": [{"move": 1, "note": "here"}],
            "start": [{"row": 3, "column": 1, "tile": 2}, {"row": 1, "column": 0, "tile": 2}],
            "moves": [
                {"direction": "L", "spawn": {"row": 3, "column": 3, "tile": 4}, "score": 0, "ms": null},
                {"direction": "D", "spawn": {"row": 2, "column": 1, "tile": 4}, "score": 4, "ms": 480},
            ],
        }),
    );
    sandbox.feed("verify - --seed 42 --score 4", written).exits(0);
}

#[test]
fn a_script_needs_to_write_only_a_seed_and_moves() {
    let sandbox = Sandbox::new();
    for replay in [
        "seed: 42\nLDRU",
        "SEED: 42\n← ↓, r u # a comment",
        r#"{"seed": "42", "moves": "LDRU"}"#,
        r#"{"seed": 42, "moves": ["L", "D", "right", "up"]}"#,
    ] {
        sandbox.feed("verify - --seed 42 --score 12", replay).exits(0);
    }
}

#[test]
fn the_extension_picks_the_format() {
    let sandbox = Sandbox::new();
    for (extension, mark) in [
        ("r2048", &b"\x89R2K"[..]),
        ("txt", b"seed: 42"),
        ("json", b"\"replay2048\""),
        ("vrs", b"4x4-1_"),
        ("rpl1", b"REPLAY_v1RPL_B64_"),
        ("rplb", b"RPL1"),
        ("episode", b"#L"),
        ("gif", b"GIF89a"),
        ("html", b"<html"),
        ("csv", b"game,file,"),
        ("jsonl", b"\"spawn_cell\":"),
    ] {
        sandbox.run(&format!("convert replays/tiny.r2048 out.{extension}")).exits(0);
        let bytes = sandbox.read(&format!("out.{extension}"));
        assert!(bytes.windows(mark.len()).any(|window| window == mark), "{extension}");
    }
}

#[test]
fn share_prints_only_the_code() {
    let out = Sandbox::new().run("share replays/tiny.r2048").exits(0).out;
    let rest = out.strip_prefix("r20480").and_then(|rest| rest.strip_suffix('\n'));
    assert!(rest.is_some_and(|rest| rest.chars().all(char::is_alphanumeric)), "{out}");
}

#[test]
fn a_board_is_read_in_each_format() {
    let sandbox = Sandbox::new();
    let rows = json!([[2, 4, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [8, 8, 0, 0]]);
    let game = "board: 2 4 0 0/0 0 0 0/0 0 0 0/8 8 0 0\nspawns: 1";
    let tile = |x: u8, y: u8, value: u8| json!({"position": {"x": x, "y": y}, "value": value});
    let saved_state = json!({"score": 1200, "grid": {"size": 4, "cells": [
        [tile(0, 0, 2), null, null, tile(0, 3, 8)],
        [tile(1, 0, 4), null, null, tile(1, 3, 8)],
        [null, null, null, null],
        [null, null, null, null],
    ]}});
    for board in [
        "2 4 0 0/0 0 0 0/0 0 0 0/8 8 0 0",
        "2,4,.,.;-,-,-,-;_,_,_,_;8,8,0,0",
        "https://2048verse.com/p/1200000000003300",
        "1200000000003300",
        &rows.to_string(),
        &saved_state.to_string(),
        &sandbox.feed("show -", game).out,
        &sandbox.feed("show - --json", game).out,
    ] {
        let run = sandbox.feed("analyze --board - --depth 1 --json", board).exits(0);
        assert_eq!(run.row()["board"], rows, "{board}");
    }
}
