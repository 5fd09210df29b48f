//! What a player is told when the disk fails.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rustix::process::{Resource, Rlimit, prlimit};
use serde_json::json;

use crate::rig::{Server, as_move, cup, eventually, slide};
use crate::sandbox::Sandbox;

#[test]
#[ignore = "it needs strace, and permission to trace the server"]
fn no_tile_is_sent_unless_its_fsync_succeeds_and_a_failed_one_stops_the_server() {
    let sandbox = Sandbox::new();
    let (tokens, mut server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let (mut ada, _) = server.start_attempt("cup", &tokens[0]);
    let dealt = ada.step();

    let mut strace = Command::new("strace");
    strace.args(["-f", "-o", "/dev/null", "-e", "inject=fsync,fdatasync:error=EIO", "-p"]);
    let strace = strace.arg(server.pid().as_raw_nonzero().to_string()).stderr(Stdio::piped());
    let mut strace = strace.spawn().unwrap();
    let mut lines = BufReader::new(strace.stderr.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().contains("attached"));
    "LDRU".chars().for_each(|direction| _ = ada.send(slide(direction)));
    assert!(std::iter::from_fn(|| ada.try_hear()).all(|answer| answer["type"] == "blocked"));
    assert_eq!(server.wait(), Some(2));
    strace.wait().unwrap();

    assert!(String::from_utf8(sandbox.read("log")).unwrap().contains("the disk failed"));
    assert!(sandbox.path("home/referee/referee.sqlite-wal").exists());
    assert_eq!(Server::start(&sandbox).hello("cup", &tokens[0]).1["moves"][0], as_move(&dealt));
}

#[test]
fn pages_and_standings_stay_correct_if_the_disk_is_full_at_the_close() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada bo"), Server::start(&sandbox));
    let [mut ada, mut bo] = [0, 1].map(|index| server.start_attempt("cup", &tokens[index]).0);
    ada.resign();
    let score =
        std::iter::repeat_with(|| bo.step()["score"].clone()).find(|score| *score != 0).unwrap();
    let limit =
        |current| prlimit(Some(server.pid()), Resource::Fsize, Rlimit { current, maximum: None });
    limit(Some(0)).unwrap();
    crate::faults::close_soon(&sandbox);
    eventually(|| (server.get_json("/api/contests/cup")["phase"] == "closed").then_some(()));
    assert_eq!(bo.step()["kind"], "limit");

    assert_eq!(["/", "/c/cup", "/c/lobby"].map(|page| server.get(page).0), [200; 3]);
    let leader = || {
        let row = &server.get_json("/api/contests/cup/standings")[0];
        json!([row["player"], row["score"], row["games"]])
    };
    let unsealed = leader();
    limit(None).unwrap();
    assert_eq!(unsealed, json!(["bo", score, [bo.hear()["id"]]]));
    assert_eq!(leader(), unsealed);
}
