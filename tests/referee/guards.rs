//! Clients that misbehave, and the limits that they meet.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use tungstenite::Message;

use crate::rig::{Player, Server, as_move, cup, hello, slide};
use crate::sandbox::Sandbox;

fn last_message(player: &mut Player) -> Value {
    std::iter::from_fn(|| player.try_hear()).last().unwrap()
}

#[test]
fn a_malformed_message_gets_an_error_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let mut ada = server.connect();
    assert_eq!(ada.ask(slide('L'))["kind"], "malformed");
    ada.ask(hello("cup", &tokens[0]));
    for early in [slide('L'), json!({"type": "resign"}), json!({"type": "start", "nonce": "00"})] {
        assert_eq!(ada.ask(early)["kind"], "malformed");
    }
    ada.start();
    let deep = format!("{{\"type\":{}", "[".repeat(4000));
    for junk in [
        "",
        "L",
        "{",
        "{}",
        "null",
        r#"["resign"]"#,
        r#"{"type":"undo"}"#,
        r#"{"type":"move"}"#,
        &deep,
    ] {
        assert_eq!(ada.ask(junk)["kind"], "malformed", "{junk}");
    }
    assert_eq!(
        [&ada.start()["kind"], &ada.ask(hello("cup", &tokens[0]))["kind"]],
        ["malformed"; 2]
    );
    ada.0.send(Message::binary(&b"{}"[..])).unwrap();
    assert_eq!(ada.hear()["kind"], "malformed");
    assert_eq!(ada.step()["move"], 1);
    assert_eq!(ada.ask(json!({"type": "resign", "from": "a later client"}))["type"], "sealed");
}

#[test]
fn an_oversized_message_ends_the_connection_with_an_error() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    for size in [4097, 100_000] {
        let mut player = server.connect();
        player.send(" ".repeat(size));
        assert_eq!(last_message(&mut player)["kind"], "limit");
    }
}

#[test]
fn a_flood_is_cut_off_and_a_client_that_never_reads_blocks_no_one() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada flood deaf"), Server::start(&sandbox));
    let [mut ada, mut flood, non_reader] =
        [0, 1, 2].map(|index| server.start_attempt("cup", &tokens[index]).0);
    // A masked text frame of `{}`.
    let frames = b"\x81\x82\0\0\0\0{}".repeat(200_000);
    let streams = [&flood, &non_reader].map(|player| player.0.get_ref().try_clone().unwrap());
    std::thread::scope(|scope| {
        for mut stream in streams {
            let frames = &frames;
            scope.spawn(move || stream.write_all(frames));
        }
        let flooded = scope.spawn(move || last_message(&mut flood));
        assert_eq!(ada.finish().1["ending"], "over");
        assert_eq!(flooded.join().unwrap()["kind"], "limit");
    });
    assert_eq!(server.hello("cup", &tokens[1]).1["type"], "game");
}

#[test]
fn a_connection_that_says_nothing_is_closed() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let (mut silent, mut slow) = (server.connect(), TcpStream::connect(&server.address).unwrap());
    slow.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
    slow.write_all(b"GET / HT").unwrap();
    assert_eq!(last_message(&mut silent)["kind"], "limit");
    assert!(slow.read_to_end(&mut Vec::new()).is_ok());
}

#[test]
fn open_entry_has_a_limit_that_invitations_do_not() {
    let sandbox = Sandbox::new();
    sandbox.run("contest new cup").exits(0);
    let crowd = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 10000)
        INSERT INTO players (contest, name, shape_key, token_hash, is_invited, joined)
        SELECT 1, i, i, randomblob(32), 0, unixepoch() * 1000 FROM n";
    crate::rig::database(&sandbox).execute(crowd, []).unwrap();
    let (invited, server) =
        (sandbox.run("contest invite lobby ada --json").row(), Server::start(&sandbox));
    assert_eq!(server.join_by_name("lobby", "late").1["kind"], "limit");
    assert_eq!(server.hello("lobby", invited["token"].as_str().unwrap()).1["type"], "offer");

    // A day later, the unused names make way.
    crate::rig::database(&sandbox)
        .execute("UPDATE players SET joined = joined - 86400000", [])
        .unwrap();
    assert_eq!(server.join_by_name("lobby", "late").1["type"], "offer");
}

/// This also tests that the moves are compacted, and read back by a new server.
#[test]
fn a_game_is_sealed_at_the_limit_of_moves() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "--size 8x8", "ada"), Server::start(&sandbox));
    server.start_attempt("cup", &tokens[0]);
    drop(server);
    // Playing every move would take a minute, so all but the last few are inserted into the
    // database.
    let db = crate::rig::database(&sandbox);
    let (secret, nonce) =
        db.query_one("SELECT secret, nonce FROM attempts", [], |row| row.try_into()).unwrap();
    let deal = replay2048_core::Deal::new(secret, nonce);
    let mut game = deal
        .start(replay2048_core::Variant::new("8x8".parse().unwrap(), Default::default()))
        .start();
    let directions = replay2048_core::Direction::ALL
        .into_iter()
        .cycle()
        .filter(|&direction| deal.play(&mut game, direction).is_ok());
    let steps: Vec<u8> = directions
        .take(249_997)
        .flat_map(|direction| [1, 0, 0, 0, 0, 0, 0, 0, direction as u8, 0, 0, 0, 0])
        .collect();
    db.execute("INSERT INTO recent_moves (steps) VALUES (?)", [steps]).unwrap();

    let server = Server::start(&sandbox);
    let (mut ada, game) = server.hello("cup", &tokens[0]);
    assert_eq!(game["moves"].as_array().unwrap().len(), 249_997);
    let dealt = ada.step();
    drop(server);
    assert_eq!(db.query_one("SELECT count(*) FROM moves", [], |row| row.get(0)), Ok(1));
    let server = Server::start(&sandbox);
    let (mut ada, game) = server.hello("cup", &tokens[0]);
    assert_eq!(game["moves"][249_997], as_move(&dealt));
    let (_, sealed) = ada.finish();
    assert_eq!(
        [&sealed["ending"], &server.verify(&sandbox, &sealed)["moves"]],
        [&json!("limit"), &json!(250_000)]
    );
}
