//! Undoing an organiser's mistakes: `edit`, `reopen`, `void`, `uninvite` and `delete`.

use serde_json::{Value, json};

use crate::rig::{Player, Server, cup, hello, text};
use crate::sandbox::{Sandbox, columns};

fn listed(sandbox: &Sandbox, keys: &[&str]) -> Value {
    columns(&[crate::rig::listed(sandbox, "cup")], keys)[0].clone()
}

fn standings(sandbox: &Sandbox) -> Value {
    let rows = sandbox.run("contest standings cup --json").exits(0).rows();
    columns(&rows, &["rank", "player", "attempts_used"])
}

/// The kinds of the public decisions. The site, the export and its check must all agree on them.
fn decisions(sandbox: &Sandbox, server: &Server) -> Vec<String> {
    let _ = std::fs::remove_dir_all(sandbox.path("out"));
    sandbox.run("contest export cup out").exits(0);
    let check = sandbox.run(&format!("contest check out --referee {}", server.key)).exits(0);
    assert_eq!(check.out, sandbox.run("contest standings cup").out);
    let manifest: Value = serde_json::from_slice(&sandbox.read("out/contest.json")).unwrap();
    let decisions = server.get_json("/api/contests/cup/decisions");
    assert_eq!(manifest["decisions"], decisions);
    decisions.as_array().unwrap().iter().map(|decision| text(&decision["kind"])).collect()
}

fn assert_pages_contain(sandbox: &Sandbox, server: &Server, words: &str) {
    for page in [server.get("/c/cup").1, sandbox.read("out/index.html")] {
        assert!(String::from_utf8(page).unwrap().contains(words), "{words}");
    }
}

#[test]
fn before_play_every_term_can_be_edited_and_unset_with_no_record() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "--size 5x5", "ada"), Server::start(&sandbox));
    let keys = ["size", "attempts", "count", "closes", "bots", "open_entry", "watch", "phase"];
    let times = "--opens 2099-01-01T00:00Z --lasts 7d";
    let terms = "--size 3x3 --attempts 3 --count mean:2 --bots --open-entry --watch off";
    sandbox.run(&format!("contest edit cup {terms} {times}")).exits(0);
    let closes = "2099-01-08T00:00:00.000Z";
    assert_eq!(
        listed(&sandbox, &keys),
        json!(["3x3", 3, "mean:2", closes, true, true, "off", "not_open"])
    );
    let unset = "--unlimited-attempts --open-now --no-close --no-bots --no-open-entry";
    sandbox.run(&format!("contest edit cup {unset}")).exits(0);
    assert_eq!(
        listed(&sandbox, &keys),
        json!(["3x3", null, "mean:2", null, false, false, "off", "open"])
    );
    assert_eq!(server.hello("cup", &tokens[0]).1["size"], "3x3");
    assert!(decisions(&sandbox, &server).is_empty());
}

#[test]
fn after_play_an_edit_is_public_and_disturbs_no_game() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "--attempts 1", "ada bo"), Server::start(&sandbox));
    let [mut ada, mut bo] = [0, 1].map(|index| server.start_attempt("cup", &tokens[index]).0);
    ada.step();
    bo.resign();
    let edit = sandbox.run("contest edit cup --attempts 2 --closes 2099-01-01T00:00Z").exits(0);
    let words = "changed attempts from 1 to 2; the close from no set time to 2099-01-01 00:00 UTC";
    assert!(edit.out.contains(words), "{edit:?}");
    assert_eq!(ada.step()["move"], 2);
    assert_eq!(columns(&[bo.hear()], &["type", "attempt", "attempts"]), json!([["offer", 2, 2]]));
    assert_eq!(decisions(&sandbox, &server), ["edit"]);
    assert_pages_contain(&sandbox, &server, words);

    sandbox.run("contest edit cup --attempts 1").exits(0);
    assert_eq!(bo.start()["kind"], "no_attempts");
}

#[test]
fn changing_the_board_voids_every_attempt_and_needs_force() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "--attempts 1", "ada bo"), Server::start(&sandbox));
    let ((mut ada, _), (mut bo, _)) =
        (server.start_attempt("cup", &tokens[0]), server.hello("cup", &tokens[1]));
    sandbox.run("contest edit cup --size 2x2").fails(2, "voids its 1 attempt; --force");
    assert_eq!(ada.step()["move"], 1);

    sandbox.run("contest edit cup --size 2x2 --force").exits(0);
    assert_eq!(ada.hear()["ending"], "stopped");
    assert_eq!(columns(&[ada.hear()], &["size", "attempt", "attempts"]), json!([["2x2", 2, 2]]));
    assert_eq!([&bo.start()["kind"], &bo.hear()["size"]], ["malformed", "2x2"]);
    assert_eq!(bo.start()["size"], "2x2");
    bo.finish();
    assert_eq!(standings(&sandbox), json!([[1, "bo", 1], [null, "ada", 0]]));
    assert_eq!(decisions(&sandbox, &server), ["edit"]);
}

#[test]
fn a_program_may_finish_its_game_after_programs_are_shut_out() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "--bots", "hal"), Server::start(&sandbox));
    let mut greeting = hello("cup", &tokens[0]);
    greeting["bot"] = true.into();
    let mut hal = server.connect();
    hal.ask(&greeting);
    hal.start();
    sandbox.run("contest edit cup --no-bots").exits(0);
    let mut hal = server.connect();
    assert_eq!(hal.ask(&greeting)["type"], "game");
    hal.resign();
    hal.hear();
    assert_eq!(hal.start()["kind"], "not_open");
}

#[test]
fn the_check_says_when_a_receipt_is_newer_than_the_export() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let (mut ada, _) = server.start_attempt("cup", &tokens[0]);
    let assert_later = |export: &str, sealed: Value| {
        sandbox.write(&format!("{export}/games/mine.r2048"), server.get(&text(&sealed["file"])).1);
        let check = sandbox.run(&format!("contest check {export}")).exits(1);
        assert!(check.err.contains("sealed after this export"), "{check:?}");
    };
    sandbox.run("contest export cup early").exits(0);
    sandbox.run("contest void cup ada 1 --why test").exits(0);
    assert_later("early", ada.hear());
    for command in ["close cup", "export cup final", "reopen cup"] {
        sandbox.run(&format!("contest {command}")).exits(0);
    }
    assert_later("final", server.start_attempt("cup", &tokens[0]).0.resign());
}

#[test]
fn an_edit_that_forbids_watching_sends_the_watchers_away() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let (mut ada, game) = server.start_attempt("cup", &tokens[0]);
    let path = format!("/api/watch/{}", text(&game["commitment"]));
    let mut watcher = Player::connect_to(&server.address, &path).unwrap();
    assert_eq!(watcher.hear()["move"], 0);
    sandbox.run("contest edit cup --watch off").exits(0);
    ada.step();
    assert_eq!(watcher.hear()["kind"], "forbidden");
}

#[test]
fn a_void_attempt_counts_for_nothing_and_is_given_back() {
    let sandbox = Sandbox::new();
    let tokens = cup(&sandbox, "--size 3x4 --attempts 1", "ada");
    let server = Server::start(&sandbox);
    let (mut ada, _) = server.start_attempt("cup", &tokens[0]);
    assert_ne!(ada.finish().1["score"], 0);
    sandbox.run("contest void cup ada 1 --why <b>outage").exits(0);
    assert_eq!(ada.hear()["attempt"], 2);
    assert_eq!(standings(&sandbox), json!([[null, "ada", 0]]));
    ada.start();
    ada.resign();
    assert_eq!(ada.start()["kind"], "no_attempts");
    assert_eq!(server.get_json("/api/contests/cup/standings")[0]["score"], 0);
    assert_eq!(decisions(&sandbox, &server), ["void"]);
    assert_pages_contain(&sandbox, &server, "had attempt 1 voided: <bdi>&#60;b&#62;outage");

    std::fs::remove_file(sandbox.path("out/games/ada-1.r2048")).unwrap();
    assert!(sandbox.run("contest check out").exits(1).err.contains("attempt 1 of ada is missing"));
}

#[test]
fn a_reopened_contest_has_its_announced_close_and_resumes_no_sealed_attempt() {
    let sandbox = Sandbox::new();
    let tokens = cup(&sandbox, "--closes 2099-01-01T00:00Z", "ada");
    let server = Server::start(&sandbox);
    let (mut ada, first) = server.start_attempt("cup", &tokens[0]);
    sandbox.run("contest close cup").exits(0);
    assert_eq!(ada.hear()["ending"], "closed");
    sandbox.run("contest edit cup --bots").fails(2, "reopen it first");

    sandbox.run("contest reopen cup").exits(0);
    let terms = listed(&sandbox, &["phase", "closes", "announced_close"]);
    assert_eq!(terms, json!(["open", "2099-01-01T00:00:00.000Z", null]));
    let offer = ada.hear();
    assert!(offer["attempt"] == 2 && offer["commitment"] != first["commitment"]);
    assert_eq!(decisions(&sandbox, &server), ["reopen"]);
}

#[test]
fn an_unused_invitation_is_forgotten_and_a_used_one_keeps_its_games() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada mispelt"), Server::start(&sandbox));
    let (mut ada, _) = server.start_attempt("cup", &tokens[0]);
    sandbox.run("contest uninvite cup mispelt nobody").fails(2, "no player named nobody");
    assert_eq!(listed(&sandbox, &["players"]), json!([2]));

    sandbox.run("contest uninvite cup mispelt ada").exits(0);
    sandbox.run("contest uninvite cup ada").exits(0);
    assert_eq!(ada.hear()["kind"], "bad_token");
    assert!(tokens.iter().all(|token| server.hello("cup", token).1["kind"] == "bad_token"));
    assert_eq!(standings(&sandbox), json!([[1, "ada", 1]]));
    assert_eq!(decisions(&sandbox, &server), ["uninvite"; 2]);
    assert!(!String::from_utf8_lossy(&sandbox.read("out/contest.json")).contains("mispelt"));
}

#[test]
fn a_deleted_contest_leaves_nothing_to_the_next_but_a_public_note() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    cup(&sandbox, "", "ada");
    sandbox.run("contest delete cup").exits(0);
    let tokens = cup(&sandbox, "", "ada");
    assert!(decisions(&sandbox, &server).is_empty());

    let mut other = server.connect();
    other.ask(json!({"type": "hello", "version": 1, "contest": "lobby", "player": "bo"}));
    other.start();
    let (mut ada, _) = server.start_attempt("cup", &tokens[0]);
    let page = text(&ada.resign()["page"]);
    ada.hear();
    ada.start();
    ada.step();
    other.step();
    sandbox.run("contest delete cup").fails(2, "destroys its 2 attempts; --force");
    sandbox.run("contest delete cup --force").exits(0);
    assert_eq!(ada.hear()["kind"], "no_contest");
    assert_eq!([server.get("/c/cup").0, server.get(&page).0], [404; 2]);

    // The new attempts get the ids of the deleted ones, and must not get their moves.
    let tokens = cup(&sandbox, "", "ada cy");
    for token in &tokens {
        let (mut player, _) = server.start_attempt("cup", token);
        assert_eq!(server.verify(&sandbox, &player.resign())["moves"], 0);
    }
    assert_eq!(server.verify(&sandbox, &other.resign())["moves"], 1);
    assert_eq!(decisions(&sandbox, &server), ["delete"]);
    assert_eq!(server.get_json("/api/contests/cup")["reset"]["cause"], "delete");
}

#[test]
fn a_refused_change_names_its_cause() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    (0..3).for_each(|_| _ = server.start_attempt("cup", &tokens[0]).0.resign());
    sandbox.run("contest void cup ada 1 --why test").exits(0);
    for (command, words) in [
        ("edit cup", "changes nothing"),
        ("edit cup --attempts 1", "ada has already used 2 attempts"),
        ("edit cup --closes 2020-01-01T00:00Z", "in the past"),
        ("edit cup --lasts 8d", "no opening time"),
        ("edit cup --opens +1h", "play has begun"),
        ("edit cup --count race:64", "voids its 2 attempts"),
        ("reopen cup", "has not closed"),
        ("void cup ada 4 --why test", "ada has no attempt 4"),
        ("void cup ada 1 --why test", "void already"),
        ("void cup ada 2 --why=", "a reason is needed"),
        ("delete other", "no contest named other"),
    ] {
        sandbox.run(&format!("contest {command}")).fails(2, words);
    }
    assert_eq!(decisions(&sandbox, &server), ["void"]);
}
