//! The messages, as `docs/protocol.md` gives them.

use replay2048_core::{Board, Direction, Spawn};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::rig::{NONCE, Server, as_move, cup, database, hello, slide, text};
use crate::sandbox::Sandbox;

fn keys(message: &Value) -> String {
    message.as_object().unwrap().keys().map(String::as_str).collect::<Vec<_>>().join(" ")
}

/// Reads a sealed game's secret, from the offset that `docs/formats.md` gives.
pub(crate) fn secret_of(sandbox: &Sandbox, file: &str) -> Vec<u8> {
    let json: Value =
        serde_json::from_str(&sandbox.run(&format!("convert {file} - --to json")).out).unwrap();
    hex::decode(text(&json["seal"])).unwrap()[32..64].to_vec()
}

#[test]
fn a_game_is_dealt_by_the_documented_rule_and_sealed() {
    let sandbox = Sandbox::new();
    let (tokens, server) =
        (cup(&sandbox, "--size 3x4 --attempts 1", "ada"), Server::start(&sandbox));
    let (mut ada, offer) = server.hello("cup", &tokens[0]);
    let commitment = &offer["commitment"];
    assert_eq!(
        offer,
        json!({"type": "offer", "player": "ada", "size": "3x4", "rules": "classic", "attempt": 1,
               "attempts": 1, "commitment": commitment})
    );
    let game = ada.start();
    assert_eq!(
        keys(&game),
        "attempt attempts board commitment elapsed moves nonce player rules score size start type"
    );
    assert_eq!(
        [&game["commitment"], &game["nonce"], &game["moves"]],
        [commitment, &json!(NONCE), &json!([])]
    );
    let (dealt, sealed) = ada.finish();
    assert_eq!(keys(&dealt[0]), "direction move over score spawn type");
    assert_eq!(keys(&sealed), "ending file id page score type");
    assert_eq!(ada.start()["kind"], "no_attempts");
    assert_eq!(server.hello("cup", &tokens[0]).1["kind"], "no_attempts");

    let verdict = server.verify(&sandbox, &sealed);
    assert_eq!(
        [&verdict["id"], &verdict["score"], &verdict["moves"]],
        [&sealed["id"], &sealed["score"], &json!(dealt.len())]
    );
    let referee = &verdict["referee"];
    assert!(text(&referee["started"]) <= text(&referee["ended"]));
    assert_eq!(
        *referee,
        json!({"key": server.key, "contest": "cup", "player": "ada", "attempt": 1, "ending": "over",
               "started": referee["started"], "ended": referee["ended"]})
    );

    let secret = secret_of(&sandbox, "game.r2048");
    assert_eq!(*commitment, hex::encode(Sha256::digest(&secret)));
    let starts = game["start"].as_array().unwrap().iter().map(|spawn| (None, spawn));
    let moves = dealt
        .iter()
        .map(|dealt| (Direction::from_name(&text(&dealt["direction"])), &dealt["spawn"]));
    let mut board = Board::empty("3x4".parse().unwrap());
    for (index, (direction, spawn)) in (0u64..).zip(starts.chain(moves)) {
        board = direction.map_or(board, |direction| board.slide(direction).unwrap().board);
        let hash = Sha256::digest(
            [&secret[..], &hex::decode(NONCE).unwrap(), &index.to_le_bytes()].concat(),
        );
        let draw = u64::from_le_bytes(hash[..8].try_into().unwrap());
        let empty: Vec<usize> = board.empty_cells().collect();
        let cell = empty[((draw >> 32) as usize * empty.len()) >> 32];
        let tile = if (draw as u32) < 429_496_730 { 4 } else { 2 };
        assert_eq!(*spawn, json!({"row": cell / 4, "column": cell % 4, "tile": tile}));
        board = board.with_spawn(Spawn::new(cell, tile).unwrap()).unwrap();
    }
    assert!(board.is_over());
}

#[test]
fn a_second_connection_takes_the_attempt_over_as_it_stands() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "--attempts 2", "ada"), Server::start(&sandbox));
    // An offer that is not accepted uses no attempt.
    let (mut undecided, offer) = server.hello("cup", &tokens[0]);
    let (mut first, game) = server.start_attempt("cup", &tokens[0]);
    assert_eq!(undecided.hear()["kind"], "replaced");
    assert!(game["attempt"] == 1 && game["commitment"] != offer["commitment"]);

    let dealt: Vec<Value> = (0..5).map(|_| first.step()).collect();
    let (mut second, resumed) = server.hello("cup", &tokens[0]);
    assert_eq!(resumed["moves"], dealt.iter().map(as_move).collect::<Value>());
    assert_eq!([&resumed["start"], &resumed["score"]], [&game["start"], &dealt[4]["score"]]);
    assert_eq!((first.hear()["kind"].clone(), first.try_hear()), (json!("replaced"), None));
    assert_eq!(second.step()["move"], 6);
    assert_eq!(second.resign()["ending"], "resigned");
    assert_eq!(second.hear()["attempt"], 2);
}

#[test]
fn messages_sent_ahead_are_each_answered_in_order() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "--size 8x8", "ada"), Server::start(&sandbox));
    let (mut ada, _) = server.start_attempt("cup", &tokens[0]);
    let directions: Vec<char> = "LLLDX".chars().cycle().take(1000).collect();
    directions.iter().for_each(|&direction| ada.send(slide(direction)).unwrap());
    let mut moves = 0;
    for direction in directions {
        let answer = ada.hear();
        match text(&answer["type"]).as_str() {
            "dealt" => {
                moves += 1;
                assert_eq!(
                    [&answer["move"], &answer["direction"]],
                    [&json!(moves), &json!(direction)]
                );
            }
            "blocked" => assert_ne!(direction, 'X'),
            _ => assert_eq!((direction, &answer["kind"]), ('X', &json!("malformed"))),
        }
    }
    assert_eq!(server.verify(&sandbox, &ada.resign())["moves"], moves);
}

#[test]
fn each_refusal_of_a_hello_has_its_kind() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    sandbox.run("contest new later --open-entry --opens +1d").exits(0);
    let join = |contest: &str, name: &str| json!({"type": "hello", "version": 1, "contest": contest, "player": name});
    let joined = server.connect().ask(join("lobby", "Bo"));
    assert_eq!(server.hello("lobby", &text(&joined["token"])).1["player"], "Bo");
    for (message, kind) in [
        (hello("cup", "wrong"), "bad_token"),
        (hello("lobby", &tokens[0]), "bad_token"),
        (join("cup", "ada"), "bad_token"),
        (hello("../cup", &tokens[0]), "no_contest"),
        (join("later", "bo"), "not_open"),
        (
            json!({"type": "hello", "version": 1, "contest": "cup", "token": tokens[0], "bot": true}),
            "not_open",
        ),
        (join("lobby", "Bo"), "name_taken"),
        (join("lobby", " b\u{43e}\u{200b}"), "name_taken"),
        (join("lobby", "\u{200b} "), "malformed"),
        (join("lobby", "a\x1b[2J"), "malformed"),
        (join("lobby", &"a".repeat(65)), "malformed"),
        (json!({"type": "hello", "version": 2, "contest": "cup", "token": tokens[0]}), "malformed"),
    ] {
        assert_eq!(server.connect().ask(&message)["kind"], kind, "{message}");
    }
    assert_eq!(server.get("/api/contests/nothing/standings").0, 404);
    assert_eq!(server.get_json("/api/contests/later")["phase"], "not_open");
}

#[test]
fn a_join_key_recovers_a_lost_token_until_an_attempt_starts() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let join = |name: &str, key: &str| {
        let hello = json!({"type": "hello", "version": 1, "contest": "lobby", "player": name, "join_key": key});
        server.connect().ask(hello)
    };
    let (key, other_key) = (&"5e".repeat(16), &"6f".repeat(16));
    let token = text(&join("ada", key)["token"]);
    assert_eq!(join("ada", key)["token"], token);
    assert_ne!(text(&join("bo", key)["token"]), token);
    assert_eq!(join("ada", other_key)["kind"], "name_taken");
    assert_eq!(join("cy", "5e")["kind"], "malformed");

    server.start_attempt("lobby", &token);
    assert_eq!(join("ada", key)["kind"], "name_taken");
}

#[test]
fn uninvited_players_have_a_million_attempts_where_the_terms_set_no_limit() {
    let sandbox = Sandbox::new();
    let (_, server) = (cup(&sandbox, "--open-entry --attempts 2", "cy"), Server::start(&sandbox));
    database(&sandbox).execute("UPDATE contests SET open_attempts = 999999", []).unwrap();
    let join = |contest: &str, name: &str| {
        let hello = json!({"type": "hello", "version": 1, "contest": contest, "player": name});
        server.connect().ask(hello)
    };
    let after_one_attempt = |contest: &str| {
        let token = text(&join(contest, "ada")["token"]);
        server.start_attempt(contest, &token).0.resign();
        server.hello(contest, &token).1
    };
    assert_eq!(after_one_attempt("cup")["attempt"], 2);
    let refusal = after_one_attempt("lobby");
    assert!(refusal["kind"] == "no_attempts" && text(&refusal["message"]).contains("no room"));
    assert_eq!(join("lobby", "bo")["kind"], "limit");

    let invitation = sandbox.run("contest invite lobby di --json").exits(0).row();
    assert_eq!(server.hello("lobby", &text(&invitation["token"])).1["attempt"], 1);
}

#[test]
fn a_race_ends_at_its_tile_and_is_ranked_by_the_referees_time() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "--count race:16", "ada bo"), Server::start(&sandbox));
    let (_, sealed) = server.start_attempt("cup", &tokens[0]).0.finish();
    server.start_attempt("cup", &tokens[1]).0.resign();
    assert_eq!(
        [&sealed["ending"], &server.verify(&sandbox, &sealed)["max_tile"]],
        [&json!("target"), &json!(16)]
    );
    let replay = replay2048_record::open(sandbox.path("game.r2048")).unwrap().replay;
    let rows = sandbox.run("contest standings cup --json").rows();
    assert_eq!(rows[0]["score"], replay.times().map(Option::unwrap).sum::<u32>());
    assert_eq!(
        [&rows[0]["rank"], &rows[1]["rank"], &rows[1]["attempts_used"]],
        [&json!(1), &Value::Null, &json!(1)]
    );
}

#[test]
fn a_game_under_way_is_not_served_and_no_secret_is_logged_or_token_stored() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let (mut ada, game) = server.start_attempt("cup", &tokens[0]);
    assert_eq!(server.get(&format!("/api/games/{}.r2048", text(&game["commitment"]))).0, 404);
    server.connect().ask(format!("{{\"type\":\"{}\"}}", tokens[0]));
    server.verify(&sandbox, &ada.resign());
    let (log, secret) =
        (String::from_utf8(sandbox.read("log")).unwrap(), secret_of(&sandbox, "game.r2048"));
    assert!(
        log.contains("sealing") && !log.contains(&tokens[0]) && !log.contains(&hex::encode(secret)),
        "{log}"
    );
    for file in sandbox.path("home/referee").read_dir().unwrap().map(Result::unwrap) {
        let (bytes, metadata) = (std::fs::read(file.path()).unwrap(), file.metadata().unwrap());
        let holds = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
        assert!(!holds(tokens[0].as_bytes()) && !holds(&hex::decode(&tokens[0]).unwrap()));
        assert!(
            bytes.is_empty() || std::os::unix::fs::MetadataExt::mode(&metadata) & 0o77 == 0,
            "{file:?}"
        );
    }
}
