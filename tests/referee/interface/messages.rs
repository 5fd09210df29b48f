//! The messages of `/api/play` and `/api/watch`.
//!
//! The ending `limit` takes a game of 250,000 moves, so `guards.rs` tests it.

use serde_json::{Value, json};

use super::shape::{ARRAY, NUMBER, TEXT, assert_shape};
use crate::rig::{NONCE, Player, Server, cup, hello, slide, text};
use crate::sandbox::Sandbox;

fn spawn() -> Value {
    json!({"row": NUMBER, "column": NUMBER, "tile": NUMBER})
}

fn join(contest: &str, player: &str) -> Value {
    json!({"type": "hello", "version": 1, "contest": contest, "player": player})
}

#[test]
fn a_player_joins_starts_moves_reconnects_and_resigns() {
    let sandbox = Sandbox::new();
    sandbox.run("contest new cup --open-entry --bots --attempts 2").exits(0);
    let server = Server::start(&sandbox);
    let mut ada = server.connect();
    let offer = ada.ask(json!({
        "type": "hello", "version": 1, "contest": "cup", "player": "ada", "join_key": NONCE,
        "bot": true,
    }));
    let attempt = json!({
        "player": "ada", "size": "4x4", "rules": "classic", "attempt": 1, "attempts": 2,
        "commitment": TEXT,
    });
    assert_shape(&offer, json!({"type": "offer", "token": TEXT}));
    assert_shape(&offer, attempt.clone());

    let game = ada.ask(json!({"type": "start", "nonce": NONCE}));
    assert_shape(&game, attempt);
    assert_shape(
        &game,
        json!({
            "type": "game", "nonce": NONCE, "start": [spawn(), spawn()], "moves": [],
            "board": [ARRAY, ARRAY, ARRAY, ARRAY], "score": 0, "elapsed": NUMBER,
        }),
    );
    let dealt = ada.step();
    assert_shape(
        &dealt,
        json!({
            "type": "dealt", "move": 1, "direction": TEXT, "spawn": spawn(), "score": NUMBER,
            "over": false,
        }),
    );

    let (mut again, resumed) = server.hello("cup", &text(&offer["token"]));
    assert_shape(&ada.hear(), json!({"type": "error", "kind": "replaced", "message": TEXT}));
    let moves = json!([{"direction": dealt["direction"], "spawn": dealt["spawn"]}]);
    assert_shape(&resumed, json!({"type": "game", "moves": moves}));

    let sealed = again.ask(json!({"type": "resign"}));
    assert_shape(
        &sealed,
        json!({
            "type": "sealed", "ending": "resigned", "score": dealt["score"], "id": TEXT,
            "file": format!("/api/games/{}.r2048", text(&offer["commitment"])),
            "page": format!("/g/{}", text(&sealed["id"])),
        }),
    );
    assert_shape(&again.hear(), json!({"type": "offer", "attempt": 2}));
    assert_eq!(server.verify(&sandbox, &sealed)["bot"], true);
}

#[test]
fn a_move_that_changes_nothing_is_blocked() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let (mut ada, _) = server.start_attempt("cup", &tokens[0]);
    let answer = (0..1000).map(|_| ada.ask(slide('L'))).find(|answer| answer["type"] != "dealt");
    assert_shape(&answer.unwrap(), json!({"type": "blocked"}));
}

#[test]
fn each_way_to_end_an_attempt_has_its_ending() {
    for (terms, organisers_command, ending) in [
        ("--size 2x2", None, "over"),
        ("--count race:8", None, "target"),
        ("", Some("contest close cup"), "closed"),
        ("", Some("contest void cup ada 1 --why outage"), "stopped"),
    ] {
        let sandbox = Sandbox::new();
        let (tokens, server) = (cup(&sandbox, terms, "ada"), Server::start(&sandbox));
        let (mut ada, _) = server.start_attempt("cup", &tokens[0]);
        let sealed = match organisers_command {
            Some(command) => {
                sandbox.run(command).exits(0);
                ada.hear()
            }
            None => ada.finish().1,
        };
        assert_shape(&sealed, json!({"type": "sealed", "ending": ending}));
        assert_eq!(server.verify(&sandbox, &sealed)["referee"]["ending"], ending);
    }
}

#[test]
fn each_refusal_has_its_kind() {
    let sandbox = Sandbox::new();
    let tokens = cup(&sandbox, "--attempts 1 --open-entry --watch off", "ada");
    sandbox.run("contest new later --open-entry --opens +1d").exits(0);
    let server = Server::start(&sandbox);
    sandbox.run("contest close lobby").exits(0);
    let (mut ada, game) = server.start_attempt("cup", &tokens[0]);
    let watch = |commitment: &str| {
        Player::connect_to(&server.address, &format!("/api/watch/{commitment}")).unwrap().hear()
    };
    let error = |kind: &str| json!({"type": "error", "kind": kind, "message": TEXT});
    assert_shape(&watch(&text(&game["commitment"])), error("forbidden"));
    assert_shape(&watch(&"0".repeat(64)), error("not_found"));
    assert_shape(&ada.ask(json!({"type": "ping"})), error("malformed"));
    ada.resign();

    for (message, kind) in [
        (hello("cup", "wrong"), "bad_token"),
        (join("nothing", "bo"), "no_contest"),
        (join("later", "bo"), "not_open"),
        (join("lobby", "bo"), "closed"),
        (hello("cup", &tokens[0]), "no_attempts"),
        (join("cup", "Ada"), "name_taken"),
        (join("cup", &"a".repeat(5000)), "limit"),
    ] {
        assert_shape(&server.connect().ask(message), error(kind));
    }
}

#[test]
fn a_watcher_gets_positions_and_then_the_seal() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let (mut ada, game) = server.start_attempt("cup", &tokens[0]);
    let dealt = ada.step();
    let path = format!("/api/watch/{}", text(&game["commitment"]));
    let mut watcher = Player::connect_to(&server.address, &path).unwrap();
    let mut messages = std::iter::from_fn(|| watcher.try_hear());
    assert_shape(
        &messages.find(|message| message["move"] != 0).unwrap(),
        json!({
            "type": "position", "move": 1, "direction": dealt["direction"], "spawn": dealt["spawn"],
            "board": ARRAY, "score": dealt["score"], "elapsed": NUMBER, "away": false,
        }),
    );
    let sealed = ada.resign();
    assert_shape(&messages.find(|message| message["type"] != "position").unwrap(), sealed);
}
