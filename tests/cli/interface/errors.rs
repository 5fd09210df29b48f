//! The words that say why a replay failed, or was left out.

use serde_json::json;

use super::shape::{TEXT, assert_shape};
use crate::sandbox::{Sandbox, columns};

const SEEDED: &str = "seed: 42\nLDRU";
const LISTED: &str = "start: 2a1 2b1\nL=2d4";
const SET_UP: &str = "board: 2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 8\nspawns: 42\nL";
const SEALED: &str = include_str!("../../frozen/referee-v1/sealed.txt");

#[test]
fn each_failure_has_its_error_kind() {
    let sandbox = Sandbox::new();
    let check = |contents: &[u8], demands: &str, kind: &str| {
        let run = sandbox.feed(&format!("verify - --json {demands}"), contents);
        let expected = json!({"status": "rejected", "error": {"kind": kind, "message": TEXT}});
        assert_shape(&run.row(), expected);
        run.exits(1);
    };

    let binary = sandbox.read("replays/tiny.r2048");
    let mut damaged = binary.clone();
    damaged[12] ^= 1;
    check(&damaged, "", "damaged");
    check(&binary[..20], "", "truncated");
    check(&[&binary[..], b"x"].concat(), "", "trailing_bytes");

    // The public key of the first test vector of RFC 8032.
    let other_key = "--referee d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";
    for (contents, demands, kind) in [
        ("", "", "empty"),
        ("hello", "", "not_a_replay"),
        ("seed: 42\nscroe: 12\nLDRU", "", "malformed"),
        ("ada:place@1|0331#L|place@2", "", "unsupported"),
        (&format!("seed: 42\nplayer: {}", "a".repeat(1000)), "", "limit"),
        ("start: 2a1 2b2\nL=2a1", "", "illegal_move"),
        ("seed: 42\nscore: 13\nLDRU", "", "false_claim"),
        (SEEDED, "--score 13", "wrong_score"),
        (SEEDED, "--seed 43", "wrong_seed"),
        (SEEDED, "--size 3x3", "wrong_size"),
        (SEEDED, "--rules moves", "wrong_rules"),
        (LISTED, "--seed 42", "listed_spawns"),
        (SET_UP, "--seed 42", "set_up"),
        (SEEDED, "--finished", "unfinished"),
        (SEEDED, "--max-moves 3", "too_long"),
        (&SEALED.replace("player: Zoë", "player: eve"), "", "bad_seal"),
        (SEEDED, "--contest spring", "not_refereed"),
        (SEALED, other_key, "wrong_referee"),
        (SEALED, "--contest autumn", "wrong_contest"),
    ] {
        check(contents.as_bytes(), demands, kind);
    }
}

#[test]
fn a_file_that_cannot_be_judged_is_unread() {
    let sandbox = Sandbox::new();
    sandbox.write("newer", r#"{"format": "replay2048", "version": 99}"#);
    for (file, kind) in [("missing", "io"), ("newer", "newer")] {
        assert_shape(
            &sandbox.run(&format!("verify {file} --json")).row(),
            json!({
                "file": file, "status": "unread", "id": null, "score": null,
                "error": {"kind": kind, "message": TEXT},
            }),
        );
    }
}

#[test]
fn an_error_names_the_move_at_fault() {
    let row = Sandbox::new().feed("verify - --json", "start: 2a1 2b1\nL=2a2 L=2d4").row();
    assert_shape(&row, json!({"moves": 1, "error": {"kind": "illegal_move", "move": 2}}));
}

#[test]
fn rank_gives_each_reason_and_admit_lifts_it() {
    let sandbox = Sandbox::new();
    sandbox.write("best", "player: ada\nseed: 42\nLDRU");
    let entry = |options: &str| {
        let rows = sandbox.run(&format!("rank best entry --json {options}")).exits(0).rows();
        rows.into_iter().find(|row| row["file"] == "entry").unwrap()
    };
    for (contents, reason, admitted_as) in [
        ("hello", "not_a_replay", None),
        ("seed: 42\nassisted: yes\nL", "assisted", Some("assisted")),
        ("seed: 42\nbot: yes\nL", "bot", Some("bot")),
        (LISTED, "listed_spawns", Some("listed")),
        (SET_UP, "set_up", None),
        ("player: ada\nseed: 42\nL", "not_best", None),
    ] {
        sandbox.write("entry", contents);
        assert_shape(&entry(""), json!({"rank": null, "reason": reason, "explanation": TEXT}));
        if let Some(kind) = admitted_as {
            assert!(entry(&format!("--admit {kind}"))["rank"].is_number(), "{kind}");
        }
    }
}

#[test]
fn compare_gives_each_reason() {
    let sandbox = Sandbox::new();
    for (file, contents) in [
        ("a/1", SEEDED),
        ("b/1", SEEDED),
        ("b/2", SEEDED),
        ("b/3", r#"{"format": "replay2048", "version": 99}"#),
        ("b/4", "hello"),
        ("b/5", LISTED),
        ("b/6", "seed: 7"),
        ("b/7", "seed: 7\nD"),
        ("b/8", "seed: 8"),
    ] {
        sandbox.write(file, contents);
    }
    let left_out = |options: &str| {
        let row = sandbox.run(&format!("compare a b --json {options}")).row();
        let mut entries = row["b"]["left_out"].as_array().unwrap().clone();
        entries.sort_by_key(|entry| entry["file"].to_string());
        entries
    };
    let entries = left_out("");
    assert_eq!(
        columns(&entries, &["reason"]),
        json!([
            ["copy"],
            ["unread"],
            ["rejected"],
            ["no_seed"],
            ["repeated_seed"],
            ["repeated_seed"],
            ["unpaired"]
        ])
    );
    assert_shape(&entries[0], json!({"file": TEXT, "message": null}));
    assert_shape(&entries[1], json!({"file": TEXT, "message": TEXT}));

    for side in ["a", "b"] {
        sandbox.write(&format!("{side}/9"), sandbox.read("replays/small-3x3.r2048"));
    }
    assert_eq!(left_out("--finished")[0]["reason"], "unfinished");
}
