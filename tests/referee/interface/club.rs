//! The keys of a club's commands and routes.

use serde_json::{Value, json};

use super::shape::{ARRAY, NUMBER, TEXT, assert_first_columns, assert_shape};
use crate::rig::{Server, text};
use crate::sandbox::Sandbox;

#[test]
fn commands_and_routes_have_their_keys() {
    let sandbox = Sandbox::new();
    let run = |line: &str| sandbox.run(&format!("{line} --json")).exits(0).rows().pop().unwrap();
    let added = run("member add ada --team Red");
    let (token, member) = (text(&added["token"]), &added["member"]);
    let link = format!("http://127.0.0.1:2048/me#{token}");
    assert_shape(&added, json!({"player": "ada", "link": link, "member": TEXT, "team": "Red"}));
    let made = run(
        "series new cup --every 1w --rounds 3 --drop 1 --points 9,6 --teams 2 --window 1h --measure sum --title Cup",
    );
    let server = Server::start(&sandbox);
    let id = server.play_to("cup-1", &token, 0)["id"].take();

    let series = json!({
        "name": "cup", "title": "Cup", "about": null, "measure": "sum", "teams": 2, "window": 3600,
        "members": true, "private": false, "listed": null, "starts": TEXT, "every": "1w", "zone": "UTC",
        "rounds": 3, "drop": 1, "points": [9, 6], "round": 1, "next": TEXT,
    });
    let season_row = json!({
        "rank": 1, "player": "ada", "member": member, "points": 9, "rounds": 1,
        "results": [{"round": 1, "rank": 1, "points": 9, "dropped": false}],
    });
    let club = json!({"name": null, "about": null, "joining": "open", "uploads": "anyone", "key": server.key});
    let team = json!({"rank": 1, "team": "Red", "score": NUMBER, "players": ["ada"]});
    assert_shape(&made, series.clone());
    for (command, expected) in [
        ("series list", series.clone()),
        ("series standings cup", season_row.clone()),
        ("club show", club.clone()),
        ("contest standings cup-1", json!({"member": member, "team": "Red"})),
        ("contest standings cup-1 --teams", team.clone()),
        ("series export cup out", json!({"games": 1, "key": server.key})),
        (
            "member list",
            json!({"player": "ada", "member": member, "team": "Red", "invited": true, "joined": TEXT, "seen": TEXT, "devices": 0, "games": 1}),
        ),
        (
            &format!("sign-in http://{}/me#{token}", server.address),
            json!({"url": TEXT, "key": server.key, "club": null, "player": "ada", "member": member}),
        ),
    ] {
        assert_shape(&run(command), expected);
    }
    assert_first_columns(
        &sandbox.run("series standings cup --csv").out,
        "rank player points rounds results",
    );
    assert_first_columns(
        &sandbox.run("contest standings cup-1 --teams --csv").out,
        "rank team score players",
    );
    let manifest: Value = serde_json::from_slice(&sandbox.read("out/series.json")).unwrap();
    assert_shape(
        &manifest,
        json!({
            "version": 1, "key": server.key, "exported": TEXT, "series": {"name": "cup"}, "latest_round": 1,
            "rounds": [1], "is_final": false, "signature": TEXT,
        }),
    );

    let game = json!({"id": id, "contest": "cup-1", "size": "4x4", "score": 0, "sum": NUMBER, "ended": TEXT,
        "ranked": true, "commitment": TEXT, "page": TEXT});
    let device = json!({"id": NUMBER, "label": TEXT, "added": TEXT, "used": TEXT});
    for (path, expected) in [
        ("club", club),
        ("contests", json!(ARRAY)),
        ("contests/cup-1/teams", json!([team])),
        ("series", json!([{"name": "daily"}, series])),
        ("series/cup/standings", json!([season_row])),
        ("series/cup/teams", json!([{"rank": 1, "team": "Red", "points": 9}])),
        (
            "players/ada",
            json!({"player": "ada", "member": member, "team": "Red",
            "sizes": [{"size": "4x4", "games": 1, "best_score": 0, "rating": null}]}),
        ),
        ("players/ada/games", json!([game])),
        (
            "leaderboards/4x4?period=week&by=score",
            json!([{"rank": 1, "player": "ada", "member": member, "score": 0, "rating": null, "game": id}]),
        ),
        (
            "me",
            json!({"player": "ada", "member": member, "team": "Red", "has_password": false, "devices": [device, device]}),
        ),
    ] {
        assert_shape(
            &server.send(&format!("GET /api/{path}"), &token, Value::Null).json(),
            expected,
        );
    }
    let another = server.send("POST /api/me/links", &token, Value::Null).json();
    assert_shape(&another, json!({"link": TEXT, "token": TEXT, "lasts": 900, "qr": ARRAY}));
    for page in ["/me", "/u/ada", "/top/4x4", "/s/cup"] {
        assert_eq!(server.get(page).0, 200, "{page}");
    }
}
