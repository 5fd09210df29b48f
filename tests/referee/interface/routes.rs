//! HTTP routes, with their statuses and keys.
//!
//! The statuses 413, 429, 503 and 507 are tested with the limits that cause them, in `uploads.rs`
//! and `connections.rs`.

use serde_json::json;

use super::Played;
use super::shape::{ARRAY, NUMBER, TEXT, assert_shape};
use crate::rig::{Server, eventually, text};
use crate::sandbox::Sandbox;

const TINY: &str = "seed: 42\nLDRU";
const TINY_ID: &str = "24c38b640dc2097525cdcfd1b6973bbe";

#[test]
fn each_page_and_download_is_at_its_path() {
    let Played { server, token, game, sealed, sandbox: _sandbox } = Played::new();
    let (commitment, id) = (text(&game["commitment"]), text(&sealed["id"]));
    let (_player, under_way) = server.start_attempt("cup", &token);
    let mut paths = vec![
        ("/".to_owned(), &b"<html"[..]),
        ("/c/cup".to_owned(), b"<html"),
        ("/c/lobby".to_owned(), b"<html"),
        (format!("/w/{}", text(&under_way["commitment"])), b"<html"),
        (format!("/g/{id}"), b"<html"),
        (format!("/api/games/{commitment}.r2048"), b"\x89R2K"),
    ];
    for (extension, mark) in [
        ("r2048", &b"\x89R2K"[..]),
        ("txt", b"player: ada"),
        ("json", b"\"replay2048\""),
        ("code", b"r20480"),
        ("vrs", b"2x3-1_"),
        ("html", b"<html"),
        ("png", b"\x89PNG"),
    ] {
        paths.extend([&id, &commitment].map(|key| (format!("/g/{key}.{extension}"), mark)));
    }
    for (path, mark) in paths {
        let (status, body) = server.get(&path);
        assert_eq!(status, 200, "{path}");
        assert!(body.windows(mark.len()).any(|window| window == mark), "{path}");
    }
}

#[test]
fn what_does_not_exist_is_404_with_an_error_object() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    for (path, kind) in [
        ("/api/contests/nothing".to_owned(), "no_contest"),
        ("/api/contests/nothing/standings".to_owned(), "no_contest"),
        ("/api/contests/nothing/decisions".to_owned(), "no_contest"),
        (format!("/api/games/{}.r2048", "0".repeat(64)), "not_found"),
        (format!("/api/reviews/{TINY_ID}"), "not_found"),
        (format!("/g/{TINY_ID}.r2048"), "not_found"),
    ] {
        let answer = server.request(&format!("GET {path}"), &[], b"");
        assert_eq!(answer.status, 404, "{path}");
        assert_shape(&answer.json(), json!({"type": "error", "kind": kind, "message": TEXT}));
    }
}

#[test]
fn a_contest_and_its_standings() {
    let played = Played::new();
    let Played { server, sandbox, .. } = &played;
    played.assert_listing(&server.get_json("/api/contests/cup"));
    played.assert_standings(&server.get_json("/api/contests/cup/standings"));

    let terms = "--opens 2100-01-04T18:30 --zone Europe/Berlin --lasts 7d --count mean:3";
    sandbox.run(&format!("contest new later {terms} --watch delay:120")).exits(0);
    assert_shape(
        &server.get_json("/api/contests/later"),
        json!({
            "phase": "not_open", "opens": "2100-01-04T17:30:00.000Z", "closes": "2100-01-11T17:30:00.000Z",
            "attempts": null, "count": "mean:3", "watch": "delay:120",
        }),
    );
    sandbox.run("contest new early --lasts 7d --count race:2048 --watch off").exits(0);
    sandbox.run("contest close early").exits(0);
    assert_shape(
        &server.get_json("/api/contests/early"),
        json!({"phase": "closed", "announced_close": TEXT, "count": "race:2048", "watch": "off"}),
    );
}

#[test]
fn each_decision() {
    let Played { server, sandbox, .. } = Played::new();
    for command in [
        "disqualify cup ada --why engine",
        "reinstate cup ada",
        "void cup ada 1 --why outage",
        "uninvite cup ada",
        "edit cup --attempts 5",
        "close cup",
        "reopen cup",
    ] {
        sandbox.run(&format!("contest {command}")).exits(0);
    }
    let decisions = server.get_json("/api/contests/cup/decisions");
    assert_shape(
        &decisions,
        json!([
            {"kind": "disqualify", "at": TEXT, "player": "ada", "disqualified": "engine"},
            {"kind": "reinstate", "at": TEXT, "player": "ada", "disqualified": null},
            {"kind": "void", "at": TEXT, "player": "ada", "attempt": 1, "why": "outage"},
            {"kind": "uninvite", "at": TEXT, "player": "ada"},
            {"kind": "edit", "at": TEXT, "after": {"attempts": 5}, "voided": 0},
            {"kind": "reopen", "at": TEXT, "before": {"closes": TEXT}, "after": {"closes": null}},
        ]),
    );
    Played::assert_terms(&decisions[4]["before"]);
}

#[test]
fn a_restore_and_a_deletion_are_decisions_and_change_reset() {
    let Played { server, sandbox, .. } = Played::new();
    sandbox.run("backup monday.backup").exits(0);
    drop(server);
    sandbox.run("restore monday.backup").exits(0);
    let server = Server::start(&sandbox);
    let check = |cause: &str, decision| {
        let reset = json!({"reset": {"at": TEXT, "cause": cause}});
        assert_shape(&server.get_json("/api/contests/cup"), reset);
        assert_shape(&server.get_json("/api/contests/cup/decisions"), json!([decision]));
    };
    check("restore", json!({"kind": "restore", "at": TEXT, "backup": TEXT, "stopped": 0}));
    sandbox.run("contest delete cup --force").exits(0);
    sandbox.run("contest new cup").exits(0);
    check("delete", json!({"kind": "delete", "at": TEXT, "attempts": 1}));
}

#[test]
fn an_upload() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let page = format!("/g/{TINY_ID}");
    let mut verdict = sandbox.feed("verify - --json", TINY).exits(0).row();
    verdict["file"] = TEXT.into();
    for status in [201, 200] {
        let answer = server.upload(TINY);
        assert_eq!(answer.status, status);
        assert_shape(&answer.json(), verdict.clone());
        assert_shape(&answer.json(), json!({"url": format!("http://test{page}"), "page": page}));
    }

    let failure =
        |kind| json!({"url": null, "page": null, "error": {"kind": kind, "message": TEXT}});
    let rejected = server.upload("hello");
    assert_eq!((rejected.status, &rejected.json()["status"]), (422, &json!("rejected")));
    assert_shape(&rejected.json(), failure("not_a_replay"));
    let foreign = server.request("POST /api/replays", &["Origin: https://example.org"], b"");
    assert_eq!(foreign.status, 403);
    assert_shape(&foreign.json(), failure("forbidden"));
}

#[test]
fn a_page_can_ask_whether_it_may_play() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    assert_eq!(server.request("POST /api/play", &[], b"").status, 204);
    let refusal = server.request("POST /api/play", &["Origin: https://example.org"], b"");
    assert_eq!(refusal.status, 403);
    assert_shape(&refusal.json(), json!({"kind": "forbidden", "message": TEXT}));
}

#[test]
fn a_review_is_202_until_it_is_ready() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    server.upload(TINY);
    let ask = || server.request(&format!("GET /api/reviews/{TINY_ID}"), &[], b"");
    let waiting = ask();
    assert_eq!(waiting.status, 202);
    assert_shape(
        &waiting.json(),
        json!({"ahead": 0, "done": NUMBER, "moves": 4, "marks": ARRAY, "solving": null}),
    );
    let ready = eventually(|| Some(ask()).filter(|answer| answer.status != 202));
    assert_eq!(ready.status, 200);
    assert_shape(
        &ready.json(),
        json!({
            "accuracy": NUMBER, "luck": NUMBER, "turning_point": null, "beyond_strength_from": null,
            "exact": false, "split": null, "marks": ARRAY, "marks_left_out": 0,
            "table_missing": false,
        }),
    );
}
