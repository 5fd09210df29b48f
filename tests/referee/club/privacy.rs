//! No route shows a private contest, a removed member, a token or a password's hash.

use serde_json::{Value, json};

use super::{device, guest, members, status};
use crate::rig::{Player, Server, cup, text};
use crate::sandbox::Sandbox;
use crate::uploads::{binary, game};

/// The routes about the club as a whole, and about the member `bo`.
const LISTS: [&str; 14] = [
    "/",
    "/contests",
    "/me",
    "/u/bo",
    "/top/4x4",
    "/top/4x4?period=week",
    "/api/club",
    "/api/contests",
    "/api/series",
    "/api/players/bo",
    "/api/players/bo/games",
    "/api/leaderboards/4x4",
    "/api/leaderboards/4x4?period=week",
    "/api/me",
];

fn about_contest(name: &str) -> Vec<String> {
    let api = ["", "/standings", "/standings?page=1", "/teams", "/decisions"];
    api.iter()
        .map(|rest| format!("/api/contests/{name}{rest}"))
        .chain([format!("/c/{name}"), format!("/c/{name}/standings.png")])
        .collect()
}

fn about_series(name: &str) -> Vec<String> {
    let api = ["", "/standings", "/teams"].map(|rest| format!("/api/series/{name}{rest}"));
    api.into_iter().chain([format!("/s/{name}"), format!("/s/{name}/standings.png")]).collect()
}

fn about_game(sealed: &Value) -> Vec<String> {
    let (file, id) = (text(&sealed["file"]), text(&sealed["id"]));
    let commitment = &file["/api/games/".len()..][..64];
    let pages = [&*id, commitment].into_iter().flat_map(|key| {
        ["", ".png", ".json", ".r2048"].map(|extension| format!("/g/{key}{extension}"))
    });
    pages
        .chain([
            format!("/w/{commitment}"),
            format!("/api/outcomes/{commitment}"),
            format!("/api/reviews/{id}"),
            file.clone(),
        ])
        .collect()
}

fn body(server: &Server, path: &str, token: &str) -> String {
    String::from_utf8_lossy(&server.send(&format!("GET {path}"), token, Value::Null).body).into()
}

#[test]
fn a_private_contest_is_like_none_to_those_who_may_not_enter() {
    let sandbox = Sandbox::new();
    let [ada, bo] = members(&sandbox, "ada bo");
    let (invitations, server) =
        (cup(&sandbox, "--private --title Hidden", "bo cy"), Server::start(&sandbox));
    let sealed = server.play_to("cup", &bo, 12);
    let (_playing, under_way) = server.start_attempt("cup", &bo);
    let commitment = text(&under_way["commitment"]);
    let routes =
        [about_contest("cup"), about_game(&sealed), vec![format!("/w/{commitment}")]].concat();

    for outsider in ["", &ada, &guest(&server)] {
        for path in &routes {
            assert_eq!(status(&server, &format!("GET {path}"), outsider), 404, "{path}");
        }
        assert_eq!(body(&server, "/c/cup", outsider), body(&server, "/c/none", outsider));
        assert_eq!(server.hello("cup", outsider).1, server.hello("none", outsider).1);
        for path in LISTS {
            let shown = body(&server, path, outsider);
            assert!(
                !["cup", "Hidden", &text(&sealed["id"]), &commitment]
                    .iter()
                    .any(|it| shown.contains(it)),
                "{path}"
            );
        }
    }
    let mut watcher =
        Player::connect_to(&server.address, &format!("/api/watch/{commitment}")).unwrap();
    assert_eq!(watcher.hear()["kind"], "not_found");
    assert_eq!(server.get_json("/api/players/bo")["sizes"], json!([]));

    for insider in [&bo, &invitations[1]] {
        for path in &routes {
            // A member with a game under way is refused a review.
            let is_refused = *insider == bo && path.starts_with("/api/reviews/");
            let found = status(&server, &format!("GET {path}"), insider);
            assert!(if is_refused { found == 403 } else { found < 400 }, "{path}");
        }
        assert!(body(&server, "/", insider).contains("Hidden"));
    }
    assert!(body(&server, "/api/players/bo/games", &bo).contains("cup"));
}

#[test]
fn a_private_series_shows_only_to_members() {
    let sandbox = Sandbox::new();
    let [bo] = members(&sandbox, "bo");
    sandbox.run("series new inner --every 1w --private").exits(0);
    let server = Server::start(&sandbox);
    server.play_to("inner-1", &bo, 0);
    for path in [about_series("inner"), about_contest("inner-1")].concat() {
        let statuses =
            ["", &guest(&server), &bo].map(|token| status(&server, &format!("GET {path}"), token));
        assert_eq!(statuses, [404, 404, 200], "{path}");
    }
    assert!(LISTS.iter().all(|path| !body(&server, path, "").contains("inner")));
}

#[test]
fn a_contest_by_invitation_is_unlisted_until_the_organiser_lists_it() {
    let sandbox = Sandbox::new();
    let (_, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let shown = || {
        [("/", "c/cup"), ("/api/contests", "\"cup\""), ("/c/cup", "noindex")]
            .map(|(path, words)| body(&server, path, "").contains(words))
    };
    assert_eq!(shown(), [false, false, true]);
    sandbox.run("contest edit cup --listed").exits(0);
    assert_eq!(shown(), [true, true, false]);
}

#[test]
fn a_removed_member_is_on_no_route_and_an_export_still_accounts_for_their_attempts() {
    let sandbox = Sandbox::new();
    let [rude, bo] = members(&sandbox, "Rudeword bo --team Red");
    sandbox.run("series new cup --every 1w --teams 2").exits(0);
    let server = Server::start(&sandbox);
    let sealed = [&rude, &rude, &bo].map(|token| server.play_to("cup-1", token, 12));
    let header = format!("Authorization: Bearer {rude}");
    let upload =
        server.request("POST /api/replays", &[&header], &binary(&game("4x4", 1, 9))).json();
    let mut playing = server.start_attempt("cup-1", &rude).0;
    sandbox.run("contest void cup-1 Rudeword 1 --why Rudeword-asked").exits(0);
    sandbox.run("series export cup out").exits(0);

    sandbox.run("member remove rudeword").fails(2, "erases their 3 attempts for good; --force");
    sandbox.run("member remove rudeword --force").exits(0);
    assert_eq!(playing.hear()["kind"], "bad_token");
    let own = [
        "/u/Rudeword",
        "/api/players/Rudeword",
        "/api/players/Rudeword/games",
        &text(&upload["page"]),
    ]
    .map(String::from);
    for path in [about_game(&sealed[0]), about_game(&sealed[1]), own.into()].concat() {
        assert_eq!(server.get(&path).0, 404, "{path}");
    }
    for path in
        [about_contest("cup-1"), about_series("cup"), LISTS.map(String::from).into()].concat()
    {
        assert!(!body(&server, &path, &bo).to_lowercase().contains("rudeword"), "{path}");
    }
    sandbox.run("member remove rudeword --force").fails(2, "no member named");

    sandbox.run("series export cup out --force").exits(0);
    for file in replay2048_record::Source::folder(sandbox.path("out")) {
        let (name, bytes) =
            (file.name().display().to_string(), std::fs::read(file.name()).unwrap());
        assert!(
            !(name.clone() + &String::from_utf8_lossy(&bytes)).to_lowercase().contains("rudeword"),
            "{name}"
        );
    }
    let check = sandbox.run(&format!("contest check out --json --referee {}", server.key)).exits(0);
    assert!(
        check.row()["player"] == "bo"
            && check.err.contains("A player was removed, with 3 attempts"),
        "{check:?}"
    );
}

#[test]
fn a_name_that_joined_one_contest_can_be_removed_too() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let token = text(&server.join_by_name("lobby", "Rudeword").1["token"]);
    server.play_to("lobby", &token, 0);
    sandbox.run("member remove Rudeword --force").exits(0);
    assert!(
        about_contest("lobby").iter().all(|path| !body(&server, path, "").contains("Rudeword"))
    );
    assert_eq!(server.hello("lobby", &token).1["kind"], "bad_token");
}

#[test]
fn no_route_or_log_has_a_token_or_a_passwords_hash() {
    let sandbox = Sandbox::new();
    let ([link], server) = (members(&sandbox, "bo"), Server::start(&sandbox));
    let (phone, _) = device(&server, &link);
    server.send("PATCH /api/me", &phone, json!({"password": "correct horse"}));
    server.send("POST /api/session", "", json!({"player": "bo", "password": "incorrect horse"}));
    let sealed = server.play_to("daily-1", &phone, 4);
    let routes = [
        about_contest("daily-1"),
        about_series("daily"),
        about_game(&sealed),
        LISTS.map(String::from).into(),
    ];
    let mut shown: Vec<String> =
        routes.concat().iter().map(|path| body(&server, path, &phone)).collect();
    shown.extend([
        sandbox.run("member list --json").out,
        String::from_utf8(sandbox.read("log")).unwrap(),
    ]);
    for text in shown {
        assert!(
            ![&*link, &phone, "argon2", "correct horse"].iter().any(|secret| text.contains(secret)),
            "{text}"
        );
    }
}

#[test]
fn the_names_of_members_teams_and_the_club_stay_text() {
    let sandbox = Sandbox::new();
    let markup = "<img/src=x>";
    let [token] = members(&sandbox, &format!("{markup} --team {markup}"));
    sandbox.run(&format!("club set --name {markup} --about {markup}")).exits(0);
    sandbox
        .run(&format!("series new cup --every 1w --teams 1 --title {markup} --about {markup}"))
        .exits(0);
    let server = Server::start(&sandbox);
    server.send("POST /api/session", "", json!({"token": token, "device": markup}));
    server.play_to("cup-1", &token, 0);
    for path in [
        "/",
        "/contests",
        "/practice",
        "/me",
        "/c/cup-1",
        "/s/cup",
        "/top/4x4",
        "/u/%3Cimg%2Fsrc=x%3E",
        "/team/%3Cimg%2Fsrc=x%3E",
    ] {
        let page = body(&server, path, &token);
        assert!(page.contains("&#60;img/src=x&#62;") && !page.contains("<img"), "{path}");
    }
}
