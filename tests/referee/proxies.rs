//! The public URL, and what a badly set-up proxy causes.

use std::net::TcpStream;

use serde_json::Value;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Error, HandshakeError};

use crate::frozen::copy_of_frozen;
use crate::rig::{Server, database, text};
use crate::sandbox::Sandbox;

const ORIGIN: &str = "Origin: https://example.org";

fn logged(sandbox: &Sandbox, words: &str) -> Vec<String> {
    let log = String::from_utf8(sandbox.read("log")).unwrap();
    log.lines().filter(|line| line.contains(words)).map(str::to_owned).collect()
}

#[test]
fn a_refused_origin_is_answered_and_logged_with_how_to_fix_it() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let mut request = "ws://test/api/play".into_client_request().unwrap();
    request.headers_mut().insert("origin", "https://example.org".parse().unwrap());
    let Err(HandshakeError::Failure(Error::Http(answer))) =
        tungstenite::client(request, TcpStream::connect(&server.address).unwrap())
    else {
        panic!("the handshake was not refused");
    };
    let refusal: Value = serde_json::from_slice(answer.body().as_ref().unwrap()).unwrap();
    let message = text(&refusal["message"]);
    assert_eq!((answer.status().as_u16(), text(&refusal["kind"])), (403, "forbidden".into()));
    for words in ["https://example.org", &server.address, "--public-url"] {
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(logged(&sandbox, &message).len(), 1);

    let asked = server.request("POST /api/play", &[ORIGIN], b"");
    assert_eq!((asked.status, asked.json()), (403, refusal));
    let upload = server.request("POST /api/replays", &[ORIGIN], b"");
    assert_eq!(upload.json()["error"]["message"], message);
    assert_eq!(server.request("POST /api/play", &["Origin: http://test"], b"").status, 204);
    assert_eq!(server.request("POST /api/play", &[], b"").status, 204);
}

#[test]
fn a_handshake_without_upgrade_is_answered_and_logged_with_how_to_fix_it() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let rest = ["Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==", "Sec-WebSocket-Version: 13"];
    for path in ["/api/play", "/api/watch/00"] {
        let answer = server.request(&format!("GET {path}"), &rest, b"");
        assert_eq!((answer.status, text(&answer.json()["type"])), (400, "error".into()));
        assert!(text(&answer.json()["message"]).contains("pass on the Upgrade and Connection"));
    }
    assert_eq!(logged(&sandbox, "pass on the Upgrade and Connection").len(), 2);
}

#[test]
fn a_client_can_neither_flood_the_log_nor_put_control_characters_in_it() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let origin = format!("Origin: https://\u{9b}31m\t\"{}", "a".repeat(5000));
    for _ in 0..50 {
        assert_eq!(server.request("POST /api/play", &[&origin], b"").status, 403);
    }
    let lines = logged(&sandbox, "--public-url");
    assert!((1..10).contains(&lines.len()), "{lines:?}");
    assert!(lines[0].contains(r#""https://\xc2\x9b31m\t\"aaa"#) && lines[0].len() < 400);

    server.get("/api/play");
    assert_eq!(logged(&sandbox, "Upgrade").len(), 1, "one kind of warning hides no other");
}

#[test]
fn the_public_url_is_remembered_until_it_is_replaced_or_forgotten() {
    let sandbox = Sandbox::new();
    let link = |player: &str| {
        let row = sandbox.run(&format!("contest invite lobby {player} --json")).exits(0).row();
        text(&row["link"])
    };
    let status = |server: &Server| server.request("POST /api/play", &[ORIGIN], b"").status;
    for (url, player) in [("http://127.0.0.1:8080", "ada"), ("https://example.org/2048", "bo")] {
        drop(Server::start_with(&sandbox, &["--public-url", url]));
        let _server = Server::start(&sandbox);
        assert!(link(player).starts_with(&format!("{url}/c/lobby#")));
        assert_eq!(logged(&sandbox, &format!("the public URL {url} as before")).len(), 1);
    }

    let server = Server::start(&sandbox);
    assert_eq!((status(&server), server.get("/2048/c/lobby").0), (204, 200));
    sandbox.run("serve --listen 127.0.0.1:0 --no-public-url").fails(2, "another server");
    drop(server);
    assert_eq!(status(&Server::start(&sandbox)), 204, "a start that fails forgets nothing");

    drop(Server::start_with(&sandbox, &["--no-public-url"]));
    let server = Server::start(&sandbox);
    assert_eq!(status(&server), 403);
    assert!(link("cy").starts_with(&format!("http://{}/c/lobby#", server.address)));
}

#[test]
fn an_old_databases_url_becomes_the_public_url_unless_it_was_the_listen_address() {
    for (url, is_public) in [
        ("https://example.org/2048", true),
        ("http://192.168.1.20:2048", true),
        ("http://127.0.0.1:8080/2048", true),
        ("http://127.example.org:8080", true),
        ("http://127.0.0.1:2048", false),
        ("http://[::1]:2048", false),
    ] {
        let sandbox = copy_of_frozen("referee-v1");
        database(&sandbox).execute("UPDATE referee SET url = ?", [url]).unwrap();
        let server = Server::start(&sandbox);
        let base = if is_public { url.into() } else { format!("http://{}", server.address) };
        let row = sandbox.run("contest invite lobby newcomer --json").exits(0).row();
        assert!(text(&row["link"]).starts_with(&format!("{base}/c/lobby#")), "{url}: {row}");
    }
}
