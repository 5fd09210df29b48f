//! Replays that are only opened, and those that a member brings in as their history.

use replay2048_record::Moment;
use serde_json::json;

use super::{guest, members, page, status};
use crate::in_process::{DAY, InProcess, TestClock};
use crate::rig::{Answer, Server, Site, database, eventually, text};
use crate::sandbox::Sandbox;

const GAME: &[u8] = b"seed: 42\nLDRU";

fn post(site: &Site, path: &str, token: &str, body: &[u8]) -> Answer {
    site.request(&format!("POST {path}"), &[&format!("Authorization: Bearer {token}")], body)
}

#[test]
fn an_opened_replay_is_for_its_browser_alone_and_is_never_stored() {
    let (sandbox, clock) = (Sandbox::new(), TestClock::at(Moment::now()));
    let ([ada], server) = (members(&sandbox, "ada"), InProcess::start(&sandbox, &clock));
    let opened = server.request("POST /api/previews", &[], GAME);
    let cookie =
        format!("Cookie: {}", opened.header("set-cookie").unwrap().split(';').next().unwrap());
    let own = |path: &str| server.request(&format!("GET {path}"), &[&cookie], b"").status;
    let path = text(&opened.json()["page"]);
    let paths = [
        path.clone(),
        format!("{path}.txt"),
        format!("{path}.png"),
        path.replace("/g/", "/api/reviews/"),
    ];
    for path in &paths {
        eventually(|| (own(path) == 200).then_some(()));
        assert_eq!(
            ["", &ada].map(|token| status(&server, &format!("GET {path}"), token)),
            [404; 2]
        );
    }
    assert_eq!(own(&format!("/g/{}", text(&opened.json()["id"]))), 404);
    let stored = "SELECT (SELECT count(*) FROM uploads) + (SELECT count(*) FROM reviews)";
    assert_eq!(database(&sandbox).query_one(stored, [], |row| row.get::<_, u32>(0)).unwrap(), 0);
    clock.advance(DAY);
    assert_eq!(own(&path), 404);
    assert_eq!(
        server.request("POST /api/previews", &["Origin: https://example.org"], GAME).status,
        403
    );
}

#[test]
fn a_vrs_file_is_held_to_its_name_on_every_route() {
    let sandbox = Sandbox::new();
    let ([ada], server) = (members(&sandbox, "ada"), Server::start(&sandbox));
    sandbox.write("game.txt", GAME);
    sandbox.run("convert game.txt game.vrs").exits(0);
    for route in ["/api/previews", "/api/replays", "/api/me/history"] {
        let send = |score| {
            post(
                &server,
                &format!("{route}?name=bo_4x4_2026-01-02_{score}.vrs"),
                &ada,
                &sandbox.read("game.vrs"),
            )
        };
        assert_eq!(send(99_999).status, 422, "{route}");
        let honest = send(12).json();
        assert_eq!(json!([honest["player"], honest["score"]]), json!(["bo", 12]), "{route}");
    }
}

#[test]
fn a_history_is_a_members_own_and_counts_for_nothing() {
    let sandbox = Sandbox::new();
    let ([ada], server) = (members(&sandbox, "ada"), Server::start(&sandbox));
    for token in ["", &guest(&server)] {
        assert_eq!(post(&server, "/api/me/history", token, GAME).status, 403);
    }
    // That is more than one address may publish in a minute.
    let add = |seed| post(&server, "/api/me/history", &ada, format!("seed: {seed}\n").as_bytes());
    let pages: Vec<String> = (0..45).map(|seed| text(&add(seed).json()["page"])).collect();
    assert_eq!(add(0).status, 200);
    let listed = || -> usize {
        let count = |number| {
            page(&server, &format!("/u/ada?games=history&page={number}"), "")
                .matches("../g/")
                .count()
        };
        (1..=3).map(count).sum()
    };
    let distinct = pages.iter().collect::<std::collections::HashSet<_>>().len();
    assert!(distinct > 30 && listed() == distinct);
    assert!(!page(&server, "/u/ada", "").contains("../g/"));
    assert_eq!(server.get_json("/api/players/ada")["sizes"], json!([]));
    assert_eq!(status(&server, &pages[0].replace("/g/", "DELETE /api/replays/"), &ada), 204);
    assert_eq!(listed(), distinct - 1);
}
