//! Sharing games through the site: uploads, their pages, and their reviews.

#[cfg(target_os = "linux")]
mod memory;

use replay2048_core::{Direction, Game, Log, Variant};
use replay2048_record::{Coding, Format, Replay, decode};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::rig::{Server, cup, database, eventually, text};
use crate::sandbox::Sandbox;

// The limits, as `docs/protocol.md` states them.
const MOVES: usize = 250_000;
const REVIEWED_MOVES: usize = 60_000;
const UPLOAD_BYTES: usize = 8 << 20;
const UPLOADS_PER_ADDRESS: usize = 30;

/// Plays a game by cycling through the four directions.
pub(crate) fn game(size: &str, seed: u64, moves: usize) -> Replay {
    let variant = Variant::new(size.parse().unwrap(), Default::default());
    let (mut game, mut log) = (Game::new(variant, seed), Log::seeded(variant, seed));
    for direction in Direction::ALL.into_iter().cycle() {
        if game.moves() == moves || game.is_over() {
            break;
        }
        if let Ok(turn) = game.play(direction) {
            log.push(direction, turn.spawn);
        }
    }
    Replay::new(log).unwrap()
}

pub(crate) fn binary(replay: &Replay) -> Vec<u8> {
    replay.to_binary(Coding::Plain)
}

pub(crate) fn fetched(server: &Server, page: &Value) -> Replay {
    decode(&server.get(&format!("{}.r2048", text(page))).1).unwrap().replay
}

#[test]
fn a_set_up_game_is_taken_and_its_page_says_what_it_is() {
    let sandbox = Sandbox::new();
    let (server, typed) = (Server::start(&sandbox), b"board: 1024 1024/0 0\nseed: 1\nL");
    let answer = server.upload(typed).json();
    assert_eq!((&answer["status"], &answer["set_up"]), (&json!("legal"), &json!(true)));
    assert_eq!(fetched(&server, &answer["page"]), decode(typed).unwrap().replay);
    let page = String::from_utf8(server.get(&text(&answer["page"])).1).unwrap();
    assert!(page.contains("2,048 points from a set-up board"));
}

#[test]
fn an_upload_is_answered_as_verify_would_and_a_second_sender_gets_a_page_of_their_own() {
    let sandbox = Sandbox::new();
    let (server, mut replay) = (Server::start(&sandbox), game("4x4", 42, 60));
    replay.set_player("ada").unwrap();
    replay.set_note("mine").unwrap();
    sandbox.write("upload", binary(&replay));
    let mut expected = sandbox.run("verify upload --json").exits(0).row();
    expected["page"] = format!("/g/{}", replay.id()).into();
    expected["url"] = format!("http://test/g/{}", replay.id()).into();
    let first = server.upload(binary(&replay));
    (expected["first"], expected["token"]) = (Value::Null, text(&first.json()["token"]).into());
    assert_eq!((first.status, first.json()), (201, expected.clone()));

    for format in [Format::Binary, Format::Text, Format::Json] {
        let again = server.upload(replay.to_format(format).unwrap());
        let answer = again.json();
        assert_eq!(
            (again.status, &answer["url"], &answer["token"]),
            (200, &expected["url"], &Value::Null)
        );
    }
    let mut theirs = replay.clone();
    theirs.set_player("bo").unwrap();
    theirs.set_bookmark(3, "theirs").unwrap();
    let second = server.upload(binary(&theirs)).json();
    assert_eq!((&second["first"], fetched(&server, &second["page"])), (&expected["url"], theirs));
    server.stop(Signal::KILL);
    assert_eq!(fetched(&Server::start(&sandbox), &expected["page"]), replay);
}

#[test]
fn a_game_is_downloaded_in_each_format_and_has_a_link_preview() {
    let sandbox = Sandbox::new();
    sandbox.run("club set --uploads anyone").exits(0);
    let server = Server::start_with(&sandbox, &["--public-url", "https://example.org/2048"]);
    let replay = game("4x4", 7, 80);
    let answer = server.upload(binary(&replay)).json();
    let page = text(&answer["page"]);
    assert_eq!(answer["url"], format!("https://example.org/2048{page}"));
    let html = String::from_utf8(server.get(&page).1).unwrap();
    assert!(html.contains(&format!("content=\"https://example.org/2048{page}.png\"")));
    assert!(server.get(&format!("{page}.png")).1.starts_with(b"\x89PNG"));

    for extension in ["r2048", "txt", "json", "code", "vrs", "html"] {
        assert!(html.contains(&format!("href=\"{}.{extension}\"", replay.id())), "{extension}");
        let file = server.request(&format!("GET {page}.{extension}"), &[], b"");
        assert!(file.header("content-disposition").unwrap().starts_with("attachment"));
        match extension {
            "html" => assert!(file.text().starts_with("<!doctype html>")),
            _ => assert_eq!(decode(&file.body).unwrap().replay.fingerprint(), replay.fingerprint()),
        }
    }
    assert_eq!(server.get(&format!("{page}.exe")).0, 404);

    let lone_tile = r#"{"format":"replay2048","version":1,"size":"4x4","rules":"classic",
        "start":[{"row":0,"column":0,"tile":2}],"moves":[]}"#;
    let page = text(&server.upload(lone_tile).json()["page"]);
    assert!(!String::from_utf8(server.get(&page).1).unwrap().contains(".vrs"));
    assert!(text(&server.get_json(&format!("{page}.vrs"))["message"]).contains("two tiles"));
}

#[test]
fn an_invalid_or_oversized_upload_is_refused_with_its_cause_and_not_stored() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let (mut false_score, mut oversized) = (game("4x4", 1, 30), game("8x8", 1, 600));
    false_score.set_claim(Some(1_000_000));
    (0..600).for_each(|at| oversized.set_bookmark(at, &"x".repeat(4096)).unwrap());
    let moves = "LR".repeat(MOVES).parse().unwrap();
    let too_long = Replay::new(Log::from_moves(Variant::default(), 1, moves)).unwrap();
    for (body, status, kind) in [
        (Vec::new(), 422, "empty"),
        (b"\xff\xfe junk".to_vec(), 422, "not_a_replay"),
        (binary(&false_score), 422, "false_claim"),
        (binary(&too_long), 422, "too_long"),
        (binary(&oversized), 413, "limit"),
        (vec![b' '; UPLOAD_BYTES + 1], 413, "limit"),
    ] {
        let answer = server.upload(body);
        let row = answer.json();
        assert_eq!((answer.status, text(&row["error"]["kind"])), (status, kind.into()), "{row}");
        assert_eq!(row.get("url"), Some(&Value::Null));
    }
    assert!(sandbox.run("uploads list --json").exits(0).rows().is_empty());
}

#[test]
fn uploads_are_limited_in_rate_by_address() {
    let sandbox = Sandbox::new();
    let (server, body) = (Server::start(&sandbox), binary(&game("4x4", 1, 5)));
    let from = |address: &str| {
        let header = format!("X-Forwarded-For: 198.51.100.9, {address}");
        server.request("POST /api/replays", &[&header], &body).status
    };
    let granted = (0..250).take_while(|_| from("192.0.2.1") != 429).count();
    assert!((UPLOADS_PER_ADDRESS..250).contains(&granted), "{granted}");
    assert_eq!(from("192.0.2.2"), 200);
}

#[test]
fn the_organiser_can_limit_storage_remove_an_upload_and_turn_uploads_off() {
    let sandbox = Sandbox::new();
    let server = Server::start_with(&sandbox, &["--upload-room", "1"]);
    let [one, other] = [1, 2].map(|seed| {
        let mut replay = game("8x8", seed, 200);
        (0..150).for_each(|at| replay.set_bookmark(at, &"x".repeat(4096)).unwrap());
        binary(&replay)
    });
    let kept = server.upload(&one).json();
    assert_eq!((server.upload(&other).status, server.upload(&one).status), (507, 200));
    let listed = sandbox.run("uploads list --json").exits(0).row();
    assert_eq!((&listed["id"], &listed["bytes"]), (&kept["id"], &json!(one.len())));

    sandbox.run("uploads remove http://test/c/cup#09af").fails(2, "not a game's link");
    let removal = format!("uploads remove <{}#12>.", text(&kept["url"]));
    sandbox.run(&removal).exits(0);
    assert_eq!(server.get(&text(&kept["page"])).0, 404);
    assert!(sandbox.run(&removal).exits(2).err.contains("there is no upload"));
    let page = text(&server.upload(&other).json()["page"]);

    drop(server);
    let server = Server::start_with(&sandbox, &["--no-uploads"]);
    let refused = server.upload(&one);
    assert_eq!((refused.status, &refused.json()["error"]["kind"]), (403, &json!("forbidden")));
    assert_eq!(server.get(&page).0, 200);
}

#[test]
fn an_upload_neither_enters_a_contest_nor_displaces_a_sealed_game() {
    let (sandbox, elsewhere) = (Sandbox::new(), Sandbox::new());
    let [(server, sealed), (other, foreign)] = [&sandbox, &elsewhere].map(|sandbox| {
        let (tokens, server) = (cup(sandbox, "--size 2x3", "ada"), Server::start(sandbox));
        let sealed = server.start_attempt("cup", &tokens[0]).0.finish().1;
        (server, sealed)
    });
    assert_eq!(server.upload(other.get(&text(&foreign["file"])).1).status, 201);
    let standings = server.get_json("/api/contests/cup/standings");
    assert_eq!(standings[0]["games"], json!([sealed["id"]]));
    assert_eq!(standings[0]["attempts_used"], 1);

    let genuine = fetched(&server, &sealed["page"]);
    let mut renamed = decode(genuine.to_format(Format::Text).unwrap().as_slice()).unwrap().replay;
    renamed.set_note("I cheated").unwrap();
    assert_eq!(
        server.upload(binary(&renamed)).json()["first"],
        format!("http://test{}", text(&sealed["page"]))
    );
    assert_eq!(server.upload(binary(&genuine)).json()["page"], sealed["page"]);
    assert_eq!(fetched(&server, &sealed["page"]), genuine);
    sandbox.run(&format!("uploads remove {}", text(&sealed["id"]))).exits(2);
}

#[test]
fn sealed_games_with_one_id_have_a_page_each() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "--size 2x2", "ada"), Server::start(&sandbox));
    let (mut ada, _) = server.hello("cup", &tokens[0]);
    // A 2x2 game has only 48 ways to start.
    for attempt in 1..=49 {
        ada.start();
        let (sealed, _offer) = (ada.resign(), ada.hear());
        let verified = fetched(&server, &sealed["page"]).verify(&Default::default()).unwrap();
        assert_eq!(verified.seal().unwrap().attempt.number, attempt);
    }
}

#[test]
fn a_review_matches_analyze_and_is_cached() {
    let sandbox = Sandbox::new();
    let (server, replay) = (Server::start(&sandbox), game("4x4", 3, 1000));
    sandbox.write("game.r2048", binary(&replay));
    let mut expected = sandbox.run("analyze game.r2048 --json").exits(0).row();
    expected.as_object_mut().unwrap().remove("moves");
    expected["marks_left_out"] = 0.into();
    expected["table_missing"] = false.into();
    assert_ne!(expected["marks"], json!([]));

    let path = format!("/api/reviews/{}", replay.id());
    assert_eq!(server.get(&path).0, 404);
    server.upload(binary(&replay));
    let waiting = server.request(&format!("GET {path}"), &[], b"");
    assert_eq!(
        (waiting.status, &waiting.json()["moves"]),
        (202, &json!(replay.log().moves().len()))
    );
    let db = database(&sandbox);
    eventually(|| db.query_one("SELECT id FROM reviews", [], |row| row.get::<_, i64>(0)).ok());
    drop(server);
    let server = Server::start(&sandbox);
    assert_eq!(server.get_json(&path), expected);

    db.execute("UPDATE reviews SET version = '0.1.0'", []).unwrap();
    assert_eq!(server.get(&path).0, 202);

    let long = game("8x8", 3, REVIEWED_MOVES + 1);
    server.upload(binary(&long));
    assert_eq!(server.get(&format!("/api/reviews/{}", long.id())).0, 422);
}

#[test]
fn a_small_game_is_reviewed_by_a_table_in_the_data_folder() {
    let sandbox = Sandbox::new();
    let (server, replay) = (Server::start(&sandbox), game("2x3", 3, 1000));
    server.upload(binary(&replay));
    let path = format!("/api/reviews/{}", replay.id());
    assert!(server.request(&format!("GET {path}"), &[], b"").json()["marks"].is_array());
    eventually(|| (server.get(&path).0 == 200).then_some(()));
    let review = server.get_json(&path);
    assert!(review["exact"] == true && review["split"]["expected"].as_u64() > Some(400));
    assert_eq!(sandbox.path("home/referee/tables").read_dir().unwrap().count(), 1);
}
