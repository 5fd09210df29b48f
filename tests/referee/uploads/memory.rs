//! The referee's memory use stays bounded, whatever clients request.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;
use std::{fs, thread};

use replay2048_record::Replay;
use rustix::process::{Resource, Rlimit, prlimit};
use serde_json::{Value, json};

use super::{MOVES, UPLOAD_BYTES, binary, game};
use crate::rig::{Answer, Server, eventually, text};
use crate::sandbox::{BINARY, Sandbox};

const QUEUED_REVIEWS: u64 = 32;
const UPLOADS_AT_ONCE: u64 = 32;

fn peak_megabytes(server: &Server) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim().trim_end_matches(" kB").parse::<u64>().unwrap() * 1024 / 1_000_000
}

/// Uploads from the visitor's own address, which has its own rate limit.
fn upload_from(server: &Server, visitor: u64, body: &[u8]) -> Answer {
    server.request("POST /api/replays", &[&format!("X-Forwarded-For: 192.0.2.{visitor}")], body)
}

/// Waits for a game's review, and returns its `exact` and `table_missing` values.
fn review_of(server: &Server, replay: &Replay) -> Value {
    let path = format!("/api/reviews/{}", replay.id());
    eventually(|| (server.get(&path).0 == 200).then_some(()));
    let review = server.get_json(&path);
    json!([review["exact"], review["table_missing"]])
}

#[test]
fn the_3x3_table_is_built_and_used_in_less_memory_than_it_takes_of_disk() {
    let sandbox = Sandbox::new();
    // The referee builds in the same way, but at a priority that other tests would starve.
    let mut solve = Command::new("sh");
    solve.args(["-c", "ulimit -d 131072 && exec \"$0\" solve 3x3 --jobs 2", BINARY]);
    let solved = solve.env("REPLAY2048_HOME", sandbox.path("library")).output().unwrap();
    assert!(solved.status.success(), "{solved:?}");
    assert_eq!(sandbox.path("library/tables/3x3.table").metadata().unwrap().len(), 159_704_768);

    let (server, replay) = (Server::start(&sandbox), game("3x3", 3, 1000));
    fs::rename(sandbox.path("library/tables"), sandbox.path("home/referee/tables")).unwrap();
    server.upload(binary(&replay));
    assert_eq!(review_of(&server, &replay), json!([true, false]));
    assert!(peak_megabytes(&server) < 128, "{} MB", peak_megabytes(&server));
}

#[test]
fn a_review_whose_table_does_not_fit_is_an_estimate_and_is_not_stored() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let limit = Rlimit { current: Some(20_000_000), maximum: None };
    prlimit(Some(server.pid()), Resource::Fsize, limit).unwrap();
    // These are more games than the queue holds, so finished estimates must be evicted from it.
    for seed in 0..=QUEUED_REVIEWS {
        let replay = game("2x4", seed, 20);
        upload_from(&server, seed, &binary(&replay));
        assert_eq!(review_of(&server, &replay), json!([false, true]));
    }
    let log = String::from_utf8(sandbox.read("log")).unwrap();
    assert_eq!(log.matches("2x4 is estimated, not exact: the table does not fit").count(), 1);

    drop(server);
    assert_eq!(review_of(&Server::start(&sandbox), &game("2x4", 0, 20)), json!([true, false]));
}

#[test]
fn the_largest_uploads_at_once_are_all_answered_in_little_memory() {
    let sandbox = Sandbox::new();
    let (server, junk) = (&Server::start(&sandbox), &vec![0; UPLOAD_BYTES]);
    thread::scope(|scope| {
        for visitor in 0..UPLOADS_AT_ONCE {
            scope.spawn(move || assert_eq!(upload_from(server, visitor, junk).status, 422));
        }
    });
    assert!(peak_megabytes(server) < 128, "{} MB", peak_megabytes(server));
}

#[test]
fn unread_downloads_are_limited_and_do_not_block_pages() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let page = text(&server.upload(binary(&game("8x8", 3, MOVES))).json()["page"]);
    let start_download = || {
        let (mut stream, mut head) = (TcpStream::connect(&server.address).unwrap(), [0; 12]);
        write!(stream, "GET {page}.json HTTP/1.1\r\nHost: test\r\n\r\n").unwrap();
        stream.read_exact(&mut head).unwrap();
        (stream, head.ends_with(b"200"))
    };
    let unread = [(); 3].map(|()| start_download());
    assert_eq!(unread.each_ref().map(|(_, is_sent)| *is_sent), [true, false, false]);
    assert_eq!((server.get("/").0, server.get(&page).0), (200, 200));

    drop(unread);
    eventually(|| start_download().1.then_some(()));
}
