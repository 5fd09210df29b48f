//! What every response of the site has in common.

use std::net::TcpStream;

use tungstenite::client::IntoClientRequest;

use crate::rig::{Server, text};
use crate::sandbox::Sandbox;

const GAME: &str = "seed: 42\nLDRU";

#[test]
fn every_response_has_the_security_policy_and_none_sets_a_cookie() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let page = text(&server.upload(GAME).json()["page"]);
    for path in ["/", "/c/lobby", &page, &format!("{page}.html"), "/api/contests/lobby", "/no"] {
        let answer = server.request(&format!("GET {path}"), &["Accept: text/html"], b"");
        let policy = answer.header("content-security-policy").unwrap();
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"), "{path}");
        assert!(policy.contains("frame-ancestors 'none'"));
        assert_eq!(answer.header("x-content-type-options"), Some("nosniff"));
        assert_eq!(answer.header("set-cookie"), None);
    }
}

#[test]
fn a_failure_is_a_page_for_a_browser_and_json_for_a_program() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    for path in ["/c/none", "/g/0123", "/g/%ff", "/w/00", "/a/b/c/%3Cb%3E", "/assets/0/base.css"] {
        let page = server.request(&format!("GET {path}"), &["Accept: text/html,*/*"], b"");
        assert!(page.status == 404 && page.text().starts_with("<!doctype html>"), "{path}");
        assert_eq!(server.get_json(path)["type"], "error");
    }
}

#[test]
fn a_page_is_compressed_if_asked_and_not_sent_twice() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let line = format!("GET {}", text(&server.upload(GAME).json()["page"]));
    let plain = server.request(&line, &["Accept-Encoding: br, gzip;q=0"], b"");
    let packed = server.request(&line, &["Accept-Encoding: br, gzip"], b"");
    assert_eq!(plain.header("content-encoding"), None);
    assert!(packed.body.starts_with(b"\x1f\x8b") && packed.body.len() < plain.body.len());
    let known = format!("If-None-Match: {}", plain.header("etag").unwrap());
    assert_eq!(server.request(&line, &[&known], b"").status, 304);
}

#[test]
fn another_sites_page_can_neither_play_nor_upload() {
    let sandbox = Sandbox::new();
    sandbox.run("club set --uploads anyone").exits(0);
    let server = Server::start_with(&sandbox, &["--public-url", "https://example.org:443/2048"]);
    let can_play = |origin: &str| {
        let mut request = "ws://test/api/play".into_client_request().unwrap();
        request.headers_mut().insert("origin", origin.parse().unwrap());
        tungstenite::client(request, TcpStream::connect(&server.address).unwrap()).is_ok()
    };
    for (origin, is_ours) in [
        ("http://test", true),
        ("https://example.org", true),
        ("http://test:81", false),
        ("https://example.org.example.net", false),
        ("null", false),
    ] {
        let header = format!("Origin: {origin}");
        let status = server.request("POST /api/replays", &[&header], GAME.as_bytes()).status;
        assert_eq!((can_play(origin), status != 403), (is_ours, is_ours), "{origin}");
    }
}

#[test]
fn a_prefix_may_be_taken_off_by_the_proxy_or_left_on() {
    let sandbox = Sandbox::new();
    let server = Server::start_with(&sandbox, &["--public-url", "https://example.org/play/2048"]);
    for path in ["/", "/c/lobby", "/play/2048/", "/play/2048/c/lobby?page=1"] {
        assert_eq!(server.get(path).0, 200, "{path}");
    }
    assert_eq!(server.get("/play/2048x/c/lobby").0, 404);
    for (path, target) in [
        ("/play/2048", "/play/2048/"),
        ("/play/2048/c/lobby/", "../lobby"),
        ("/c/lobby%2309af", "./lobby#09af"),
    ] {
        assert_eq!(
            server.request(&format!("GET {path}"), &[], b"").header("location"),
            Some(target)
        );
    }
}
