//! The files and messages of a site and its clients, in `tests/frozen/referee-v2`. Every release
//! must open them in full, and they are never regenerated. `browser.json` is read by
//! `tests/browser/play-stored.test.js`.
//!
//! The key and the tokens in it were made for these files, and open nothing else.

use std::time::Duration;

use replay2048_record::Library;
use replay2048_referee::client::{Entrant, Event, Session};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::frozen::{copy_of_frozen, fingerprint};
use crate::rig::{Player, Server, database, eventually, text};
use crate::sandbox::{Sandbox, columns};

const SET: &str = "referee-v2";
const KEY: &str = "6627bb771a5359dbdb8352bb6df9fc769fed83798602143922c005686b024b3a";
const UPLOAD: &str = "bb59393fabd56452fb1145ec398bd4dd";
/// The commitment of ada's attempt, which is under way in the lobby.
const UNDER_WAY: &str = "38bfe5b8ca4f605ddd3c26a82fbb9ca4059d42f067297397a250335182408832";
const SEALED: &str = "089218fd18e8679740296e4cc9064dd236dc8020a3039697c10ecd8ebb97debe";

fn message(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_slice(&sandbox.read(&format!("messages/{name}.json"))).unwrap()
}

/// Asserts that every frozen key is still there, with the same value unless `may_differ` allows
/// another.
#[track_caller]
fn assert_keeps(today: &Value, frozen: &Value, may_differ: impl Fn(&str) -> bool) {
    for (key, value) in frozen.as_object().unwrap() {
        assert!(
            today.get(key).is_some_and(|current| current == value || may_differ(key)),
            "{key}: {today}"
        );
    }
}

/// Moves the client's files to the folder for this server's address, and returns their library.
fn library(sandbox: &Sandbox, server: &Server) -> Library {
    let folder = |address: &str| {
        format!("lobby-{}", hex::encode(&Sha256::digest(format!("http://{address} {KEY}"))[..8]))
    };
    let contests = sandbox.path("home/contests");
    std::fs::rename(sandbox.path("client"), &contests).unwrap();
    let [old, new] =
        ["127.0.0.1:24748", &server.address].map(|address| contests.join(folder(address)));
    std::fs::rename(old, new).unwrap();
    Library::at(sandbox.path("home"))
}

fn entrant(server: &Server) -> Entrant {
    Entrant::new(format!("http://{}/c/lobby", server.address).parse().unwrap())
}

fn next_event(session: &mut Session) -> Event {
    eventually(|| session.next_event(Duration::from_secs(1)).unwrap())
}

#[test]
fn the_files_are_untouched() {
    assert_eq!(fingerprint(SET), (0x491e42c7, 16));
}

#[test]
fn the_race_has_its_terms_and_standings_in_the_data_folder_and_the_export() {
    let sandbox = copy_of_frozen(SET);
    let (server, frozen) = (Server::start(&sandbox), message(&sandbox, "standings"));
    assert_eq!(
        columns(frozen.as_array().unwrap(), &["rank", "player", "score", "disqualified"]),
        json!([[1, "eve", 88, null], [2, "di", 128, null]])
    );
    let checked = sandbox.run(&format!("contest check export --json --referee {KEY}")).exits(0);
    let served = eventually(|| {
        let rows = server.get_json("/api/contests/sprint/standings");
        (0..2).all(|row| rows[row]["awaiting_flags"] == 0).then_some(rows)
    });
    for rows in [served, checked.rows().into()] {
        (0..2).for_each(|row| assert_keeps(&rows[row], &frozen[row], |_| false));
    }
    let listing = server.get_json("/api/contests/sprint");
    assert_keeps(&listing, &message(&sandbox, "contest"), |key| key == "now");
}

#[test]
fn the_upload_keeps_its_link_and_has_a_review() {
    let sandbox = copy_of_frozen(SET);
    let listed = json!({"id": UPLOAD, "uploaded": "2026-12-25T21:31:14.312Z", "player": "Zoë",
        "score": 296, "bytes": 50});
    assert_keeps(&sandbox.run("uploads list --json").exits(0).row(), &listed, |_| false);

    let server = Server::start(&sandbox);
    let again = server.upload(server.get(&format!("/g/{UPLOAD}.r2048")).1);
    assert_eq!(again.status, 200);
    assert_keeps(&again.json(), &message(&sandbox, "upload"), |key| key == "url");

    // A later engine makes the review again, and may judge otherwise.
    let path = format!("/api/reviews/{UPLOAD}");
    eventually(|| (server.get(&path).0 == 200).then_some(()));
    assert_keeps(&server.get_json(&path), &message(&sandbox, "review"), |_| true);
    sandbox.run(&format!("uploads remove {UPLOAD}")).exits(0);
    assert_eq!(server.get(&path).0, 404);
}

#[test]
fn the_flags_and_reviews_of_the_earlier_engine_are_cleared() {
    let sandbox = copy_of_frozen(SET);
    let stored = || {
        let count = "SELECT (SELECT count(findings) FROM attempts), (SELECT count(*) FROM reviews)";
        database(&sandbox).query_one(count, [], |row| <(u32, u32)>::try_from(row)).unwrap()
    };
    assert!(matches!(stored(), (1.., 1..)), "{:?}", stored());
    sandbox.run("contest list").exits(0);
    assert_eq!(stored(), (0, 0));
}

#[test]
fn watchers_get_each_message_with_every_key() {
    let sandbox = copy_of_frozen(SET);
    let server = Server::start(&sandbox);
    for (commitment, name) in [(UNDER_WAY, "position"), (SEALED, "sealed")] {
        let watcher = Player::connect_to(&server.address, &format!("/api/watch/{commitment}"));
        assert_keeps(&watcher.unwrap().hear(), &message(&sandbox, name), |key| key == "elapsed");
    }
}

#[test]
fn the_client_resumes_its_stored_attempt_and_checks_the_referee_against_it() {
    let sandbox = copy_of_frozen(SET);
    let server = Server::start(&sandbox);
    let mut ada = Session::join(&entrant(&server), &library(&sandbox, &server)).unwrap();
    // A notice would come first if the nonce, or any move that was seen, had not been read.
    let Event::Game(game) = next_event(&mut ada) else { panic!("the game comes first") };
    assert_eq!((game.info.player.as_str(), game.log.moves().len()), ("ada", 6));
    ada.resign();
    let Event::Sealed(receipt) = next_event(&mut ada) else { panic!("the seal comes next") };
    assert_eq!(receipt.game.score(), 20);
}

#[test]
fn the_entrant_whose_offer_was_lost_still_gets_in() {
    let sandbox = copy_of_frozen(SET);
    let server = Server::start(&sandbox);
    let token = text(&server.connect().ask(message(&sandbox, "hello"))["token"]);
    assert_eq!(server.hello("lobby", &token).1["player"], "bo");

    let mut bo = Session::join(&entrant(&server).name("bo"), &library(&sandbox, &server)).unwrap();
    assert!(matches!(next_event(&mut bo), Event::Offer(offer) if offer.player == "bo"));
}
