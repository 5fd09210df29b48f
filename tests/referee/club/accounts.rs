//! What members do for themselves, and that no one else can do it for them.

use std::io::{Read, Write};
use std::net::TcpStream;

use replay2048_record::Moment;
use serde_json::{Value, json};

use super::{device, guest, members, names, status};
use crate::in_process::{InProcess, MINUTE, TestClock};
use crate::rig::{Server, Site, text};
use crate::sandbox::Sandbox;

const PASSWORD: &str = "corre\u{301}ct horse";

/// Signs a browser in, and returns its `Cookie` header.
fn browser(site: &Site, link: &str) -> String {
    let body = json!({"token": link}).to_string();
    let answer = site.request("POST /api/session", &["Origin: http://test"], body.as_bytes());
    assert_eq!(answer.json()["token"], Value::Null, "no script may read it");
    let (cookie, attributes) = answer.header("set-cookie").unwrap().split_once(';').unwrap();
    assert_eq!(attributes, " Path=/; Max-Age=34560000; HttpOnly; SameSite=Lax");
    format!("Cookie: {cookie}")
}

#[test]
fn no_action_works_when_signed_out_or_revoked_or_from_another_origin() {
    let sandbox = Sandbox::new();
    let ([ada], server) = (members(&sandbox, "ada"), Server::start(&sandbox));
    let (cookie, (revoked, revoked_id), (_, id)) =
        (browser(&server, &ada), device(&server, &ada), device(&server, &ada));
    let revoke = format!("DELETE /api/me/devices/{revoked_id}");
    assert_eq!([status(&server, &revoke, &ada), status(&server, &revoke, &ada)], [204, 404]);
    let account = || server.send("GET /api/me", &ada, Value::Null).json();
    let before = account();

    let password = json!({"password": PASSWORD});
    for line in [
        "PATCH /api/me",
        "DELETE /api/me",
        "POST /api/me/links",
        &format!("DELETE /api/me/devices/{id}"),
    ] {
        for token in ["", &revoked] {
            assert_eq!(server.send(line, token, password.clone()).status, 401, "{line}");
        }
    }
    for line in [
        "PATCH /api/me",
        "DELETE /api/me",
        "POST /api/me/links",
        &format!("DELETE /api/me/devices/{id}"),
        "POST /api/members",
        "POST /api/session",
        "DELETE /api/session",
        "POST /api/entries",
        "POST /api/replays",
    ] {
        for origin in ["Origin: http://elsewhere.test", "Origin: null"] {
            let answer = server.request(line, &[origin, &cookie], password.to_string().as_bytes());
            assert_eq!((answer.status, answer.header("set-cookie")), (403, None), "{line}");
        }
    }
    for line in ["GET /api/me", "GET /api/me/games.zip"] {
        assert_eq!(status(&server, line, &revoked), 401);
        assert_eq!(
            server.request(line, &["Origin: http://elsewhere.test", &cookie], b"").status,
            401
        );
        let own = server.request(line, &[&cookie], b"");
        assert_eq!((own.status, own.header("cache-control")), (200, Some("private, no-cache")));
    }
    assert_eq!(server.hello("lobby", &revoked).1["kind"], "bad_token");
    assert_eq!(account(), before);
}

#[test]
fn neither_another_member_nor_a_guest_can_revoke_a_device() {
    let sandbox = Sandbox::new();
    let ([ada, bo], server) = (members(&sandbox, "ada bo"), Server::start(&sandbox));
    let (phone, id) = device(&server, &ada);
    for other in [bo, guest(&server)] {
        assert_eq!(status(&server, &format!("DELETE /api/me/devices/{id}"), &other), 404);
    }
    let mut playing = server.hello("lobby", &phone).0;
    assert_eq!([(); 2].map(|()| status(&server, "DELETE /api/session", &phone)), [204, 204]);
    assert_eq!(playing.start()["kind"], "bad_token");
    assert_eq!(
        [status(&server, "GET /api/me", &phone), status(&server, "GET /api/me", &ada)],
        [401, 200]
    );
}

#[test]
fn a_link_for_another_device_works_once_and_for_a_quarter_of_an_hour() {
    let (sandbox, clock) = (Sandbox::new(), TestClock::at(Moment::now()));
    let ([ada], server) = (members(&sandbox, "ada"), InProcess::start(&sandbox, &clock));
    let link = || text(&server.send("POST /api/me/links", &ada, json!({})).json()["token"]);
    let sign_in =
        |token: &str| server.send("POST /api/session", "", json!({"token": token})).status;
    let (replaced, latest) = (link(), link());
    assert_eq!(status(&server, "GET /api/me", &latest), 401, "it only signs in");
    assert_eq!([sign_in(&replaced), sign_in(&latest), sign_in(&latest)], [401, 200, 401]);
    let late = link();
    clock.advance(15 * MINUTE);
    assert_eq!(sign_in(&late), 401);
}

#[test]
fn a_password_signs_in_however_its_accents_are_typed_but_cannot_be_guessed_at() {
    let sandbox = Sandbox::new();
    let ([ada, _], server) = (members(&sandbox, "ada bo"), Server::start(&sandbox));
    let set = |token: &str, password: &str| {
        server.send("PATCH /api/me", token, json!({"password": password})).status
    };
    assert_eq!(
        [set(&guest(&server), PASSWORD), set(&ada, "short"), set(&ada, PASSWORD)],
        [403, 400, 200]
    );
    let sign_in = |name: &str, password: &str| {
        server.send("POST /api/session", "", json!({"player": name, "password": password})).status
    };
    assert_eq!(
        [
            sign_in("Ada", "corréct horse"),
            sign_in("bo", PASSWORD),
            sign_in("bo", ""),
            sign_in("cy", PASSWORD)
        ],
        [200, 401, 401, 401]
    );
    assert_eq!((0..20).take_while(|_| sign_in("ada", "a wrong guess") == 401).count(), 9);
    assert_eq!(sign_in("ada", PASSWORD), 429);
}

#[test]
fn a_member_downloads_all_their_games_and_then_leaves() {
    let sandbox = Sandbox::new();
    let ([ada, bo], server) = (members(&sandbox, "ada bo"), Server::start(&sandbox));
    for (contest, token) in [("lobby", &ada), ("lobby", &ada), ("daily-1", &ada), ("lobby", &bo)] {
        server.play_to(contest, token, 4);
    }
    // HTTP/1.0 has no chunks.
    let (mut stream, mut response) = (TcpStream::connect(&server.address).unwrap(), Vec::new());
    write!(stream, "GET /api/me/games.zip HTTP/1.0\r\nAuthorization: Bearer {ada}\r\n\r\n")
        .unwrap();
    stream.read_to_end(&mut response).unwrap();
    sandbox.write(
        "games.zip",
        &response[response.windows(4).position(|end| end == b"\r\n\r\n").unwrap() + 4..],
    );
    let verified =
        sandbox.run(&format!("verify games.zip --json --referee {}", server.key)).exits(0).rows();
    let mut files: Vec<String> = verified.iter().map(|row| text(&row["file"])).collect();
    files.sort();
    assert_eq!(
        files,
        ["daily-1/1", "lobby/1", "lobby/2"].map(|name| format!("games.zip/{name}.r2048"))
    );

    assert_eq!([(); 2].map(|()| status(&server, "DELETE /api/me", &ada)), [204, 401]);
    assert_eq!(names(&server, "/api/contests/lobby/standings"), ["bo"]);
}

#[test]
fn a_request_that_cannot_be_read_names_its_fault() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let long = format!("{{\"player\":\"{}\"}}", "x".repeat(5000));
    for (body, words) in [
        ("{", "cannot be read"),
        ("{\"player\":7}", "cannot be read"),
        (&long, "over 4096 bytes"),
        ("{\"player\":\" \"}", "name"),
    ] {
        let answer = server.request("POST /api/members", &[], body.as_bytes());
        assert!(answer.status == 400 && answer.text().contains(words), "{}", answer.text());
    }
}
