//! How connections end at a stop, and what happens when there are too many.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use rustix::process::{Signal, kill_process};
use serde_json::Value;

use crate::rig::{Player, Server, cup, eventually, text};
use crate::sandbox::{BINARY, Sandbox};

const GAME: &str = "seed: 42\nLDRU";
/// This limit leaves room for 12 HTTP connections and 36 WebSockets, of which 9 may be watchers.
const OPEN_FILES: usize = 128;

fn start_with_few_files(sandbox: &Sandbox) -> Server {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -n {OPEN_FILES} && exec \"$0\" \"$@\""), BINARY]);
    shell.current_dir(sandbox.path("")).env("REPLAY2048_HOME", "home").stdout(Stdio::piped());
    Server::start_by(shell, sandbox, &[])
}

fn log(sandbox: &Sandbox) -> String {
    String::from_utf8(sandbox.read("log")).unwrap()
}

/// Sends an upload's headers, and returns once the server is waiting for the body.
fn begin_upload(server: &Server) -> TcpStream {
    let mut stream = TcpStream::connect(&server.address).unwrap();
    let head = "POST /api/replays HTTP/1.1\r\nHost: test\r\nExpect: 100-continue";
    write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n", GAME.len()).unwrap();
    let mut answer = [0; 25];
    stream.read_exact(&mut answer).unwrap();
    assert_eq!(&answer, b"HTTP/1.1 100 Continue\r\n\r\n");
    stream
}

fn finish_upload(mut stream: TcpStream) -> String {
    stream.write_all(GAME.as_bytes()).unwrap();
    io::read_to_string(stream).unwrap()
}

#[test]
fn a_stop_lets_an_upload_finish_but_does_not_wait_for_ever() {
    let sandbox = Sandbox::new();
    let mut server = Server::start(&sandbox);
    let (upload, stalled) = (begin_upload(&server), begin_upload(&server));
    kill_process(server.pid(), Signal::TERM).unwrap();
    eventually(|| TcpStream::connect(&server.address).err());

    let answer = finish_upload(upload);
    assert!(answer.starts_with("HTTP/1.1 201"), "{answer}");
    assert_eq!(server.wait(), Some(0));
    assert_eq!(io::read_to_string(stalled).unwrap(), "", "it was cut off, not timed out");
    assert_eq!(sandbox.run("uploads list --json").exits(0).rows().len(), 1);
}

#[test]
fn with_few_files_players_are_refused_while_pages_and_games_go_on() {
    let sandbox = Sandbox::new();
    let names: Vec<String> = (0..OPEN_FILES).map(|index| format!("player{index}")).collect();
    let tokens = cup(&sandbox, "--size 2x2", &names.join(" "));
    let server = start_with_few_files(&sandbox);
    let (mut players, refused): (Vec<_>, Vec<_>) = tokens
        .iter()
        .map(|token| server.hello("cup", token))
        .partition(|(_, answer)| answer["type"] == "offer");
    assert_eq!(players.len(), 36);
    assert!(refused.iter().all(|(_, answer)| answer["kind"] == "limit"));

    assert_eq!([server.get("/c/cup").0, server.upload(GAME).status], [200, 201]);
    let (mut first, _) = players.remove(0);
    first.start();
    server.verify(&sandbox, &first.finish().1);
    drop(first);
    eventually(|| (server.hello("cup", &tokens[99]).1["type"] == "offer").then_some(()));
    for words in ["128 open files leaves room for only 36 players", "the server is full"] {
        assert!(log(&sandbox).contains(words), "{words}");
    }
}

#[test]
fn with_few_files_watchers_cannot_keep_players_out() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada bo"), start_with_few_files(&sandbox));
    let (_ada, game) = server.start_attempt("cup", &tokens[0]);
    let path = format!("/api/watch/{}", text(&game["commitment"]));
    let watch = |_| {
        let mut watcher = Player::connect_to(&server.address, &path).unwrap();
        (watcher.hear(), watcher)
    };
    let watchers: Vec<(Value, Player)> = (0..50).map(watch).collect();
    assert_eq!(watchers.iter().filter(|(first, _)| first["type"] == "position").count(), 9);
    assert_eq!(server.hello("cup", &tokens[1]).1["type"], "offer");
}

#[test]
fn a_full_server_closes_idle_connections_and_lets_a_busy_one_finish() {
    let sandbox = Sandbox::new();
    let server = start_with_few_files(&sandbox);
    let upload = begin_upload(&server);
    let _idle: Vec<_> = (0..20).map(|_| TcpStream::connect(&server.address).unwrap()).collect();
    assert_eq!(server.get("/").0, 200);
    assert!(finish_upload(upload).starts_with("HTTP/1.1 201"));
}

#[test]
fn a_request_is_refused_while_every_connection_is_busy() {
    let sandbox = Sandbox::new();
    let server = start_with_few_files(&sandbox);
    let uploads: Vec<_> = (0..12).map(|_| begin_upload(&server)).collect();
    let page = server.request("GET /c/lobby", &["Accept: text/html"], b"");
    assert!(page.status == 503 && page.text().contains("too many connections"), "{}", page.text());
    assert_eq!(server.get_json("/api/contests/lobby")["kind"], "limit");
    sandbox.write("game.txt", GAME);
    let share = sandbox.run(&format!("share game.txt --to http://{}", server.address));
    share.fails(2, "the site refused the upload: the referee has too many connections");
    assert!(log(&sandbox).contains("all 12 HTTP connections are busy"));

    drop(uploads);
    eventually(|| (server.get("/c/lobby").0 == 200).then_some(()));
}
