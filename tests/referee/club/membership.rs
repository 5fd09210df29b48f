//! What an organiser does with members, and how people become members.

use replay2048_record::Moment;
use serde_json::{Value, json};

use super::{device, guest, members, names, status, table};
use crate::in_process::{DAY, InProcess, TestClock};
use crate::rig::{Server, cup, eventually, listed, slide, text};
use crate::sandbox::{Sandbox, columns};

#[test]
fn one_token_enters_each_contest_that_its_member_may() {
    let sandbox = Sandbox::new();
    let [ada, bo] = members(&sandbox, "ada bo");
    sandbox.run("contest new league --members").exits(0);
    let (invitation, server) = (cup(&sandbox, "", "ada").remove(0), Server::start(&sandbox));
    for contest in ["lobby", "free-2x4", "daily-1", "league", "cup"] {
        assert_eq!(server.hello(contest, &ada).1["player"], "ada", "{contest}");
    }
    assert_eq!(server.hello("cup", &bo).1["kind"], "forbidden");
    assert_eq!(server.hello("league", &guest(&server)).1["kind"], "forbidden");
    assert_eq!(server.hello("league", &invitation).1["kind"], "bad_token");
    assert_eq!(server.join_by_name("league", "cy").1["kind"], "bad_token");

    server.play_to("cup", &invitation, 0);
    assert_eq!(server.hello("cup", &ada).1["attempt"], 2);
    assert_eq!(server.join_by_name("lobby", "ADA").1["kind"], "name_taken");
}

#[test]
fn a_roster_gives_teams_and_leaves_existing_members_alone() {
    let sandbox = Sandbox::new();
    let [ada] = members(&sandbox, "Ada --team Red");
    let roster = "Name;Team\r\nAda;Blue\r\nBo;red\r\nCy;-\r\nDi;\r\n";
    let run = sandbox.feed("member add --from - --json", roster).exits(0);
    assert_eq!(
        columns(&run.rows(), &["player", "team"]),
        json!([["Bo", "Red"], ["Cy", null], ["Di", null]])
    );
    assert!(run.err.contains("Ada stays in Red"), "{run:?}");
    assert_eq!(sandbox.run("member links ada --json").row()["token"], ada);
    sandbox.run("member add Eve ADA").fails(2, "looks like");
    assert_eq!(sandbox.run("member list --json").rows().len(), 4);
}

#[test]
fn a_guest_is_on_no_list_until_they_take_a_name_which_keeps_their_games() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let token = guest(&server);
    let sealed = server.play_to("lobby", &token, 4);
    let lists = ["/api/contests/lobby/standings", "/api/leaderboards/4x4"];
    assert!(lists.iter().all(|path| names(&server, path).is_empty()));
    assert!(sandbox.run("member list --json").rows().is_empty());

    let name = |name: &str| server.send("PATCH /api/me", &token, json!({"player": name})).status;
    assert_eq!(
        [name("Guest 0a0a0a"), name("a@example.org"), name("Zoë"), name("Zoë"), name("Bo")],
        [400, 400, 200, 200, 403]
    );
    assert!(lists.iter().all(|path| names(&server, path) == ["Zoë"]));
    assert_eq!(table(&server, "/api/players/zoe/games", &["id"]), json!([[sealed["id"]]]));
    assert_eq!(server.send("POST /api/members", "", json!({"player": "ZOE"})).status, 409);
}

#[test]
fn guests_and_unused_names_lapse_but_no_one_who_has_a_name_and_a_game() {
    let (sandbox, clock) = (Sandbox::new(), TestClock::at(Moment::now()));
    let [invited] = members(&sandbox, "ada");
    let server = InProcess::start(&sandbox, &clock);
    let join =
        |name| text(&server.send("POST /api/members", "", json!({"player": name})).json()["token"]);
    let [idle_guest, playing_guest, idle, playing] =
        [guest(&server), guest(&server), join("bo"), join("cy")];
    for token in [&playing_guest, &playing] {
        server.play_to("lobby", token, 0);
    }
    let count = || -> u32 {
        crate::rig::database(&sandbox)
            .query_one("SELECT count(*) FROM members", [], |row| row.get(0))
            .unwrap()
    };
    for (days, left) in [(2, 4), (29, 2)] {
        clock.advance(days * DAY);
        eventually(|| (count() == left).then_some(()));
    }
    let tokens = [idle_guest, playing_guest, idle, playing, invited];
    assert_eq!(
        tokens.map(|token| status(&server, "GET /api/me", &token)),
        [401, 401, 401, 200, 200]
    );
    assert_eq!(server.send("POST /api/members", "", json!({"player": "bo"})).status, 201);
}

#[test]
fn joining_is_limited_by_address_and_refusals_are_logged() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let by_name =
        |number: &u32| server.join_by_name("lobby", &format!("p{number}")).1["type"] == "offer";
    assert!((200..220).contains(&(0..1000).take_while(by_name).count()));
    let from = |address: &str, body: Value| {
        let header = format!("X-Forwarded-For: {address}");
        server.request("POST /api/members", &[&header], body.to_string().as_bytes()).status
    };
    assert!((0..5).any(|number| from("127.0.0.1", json!({"player": format!("m{number}")})) == 429));
    assert_eq!(from("192.0.2.1", json!({"player": "ada"})), 201);
    // A guest has a limit apart, until they take a name.
    let take_name = |number| {
        server.send("PATCH /api/me", &guest(&server), json!({"player": format!("g{number}")}))
    };
    assert!((0..5).map(take_name).any(|answer| answer.status == 429));
    let log = String::from_utf8(sandbox.read("log")).unwrap();
    assert!(log.contains("127.0.0.1 was refused: too many new players"), "{log}");
}

#[test]
fn the_first_public_start_shuts_out_strangers_unless_told() {
    let public = ["--public-url", "https://example.org"];
    let settings = |sandbox: &Sandbox| {
        columns(&sandbox.run("club show --json").rows(), &["joining", "uploads"])
    };
    let sandbox = Sandbox::new();
    let [ada] = members(&sandbox, "ada");
    assert_eq!(settings(&sandbox), json!([["open", "anyone"]]));
    let server = Server::start_with(&sandbox, &public);
    assert_eq!(settings(&sandbox), json!([["invited", "members"]]));
    assert!(
        String::from_utf8(sandbox.read("log"))
            .unwrap()
            .contains("--joining invited and --uploads members")
    );
    assert_eq!(
        [status(&server, "POST /api/members", ""), server.upload("seed: 1\nL").status],
        [403, 403]
    );
    for contest in ["lobby", "daily-1"] {
        assert_eq!(server.join_by_name(contest, "bo").1["kind"], "bad_token");
        assert_eq!(server.hello(contest, &ada).1["type"], "offer");
    }
    sandbox.run("club set --joining open").exits(0);
    assert_eq!(server.join_by_name("lobby", "bo").1["type"], "offer");

    let told = Sandbox::new();
    told.run("club set --joining open").exits(0);
    let _server = Server::start_with(&told, &public);
    assert_eq!(settings(&told), json!([["open", "members"]]));
}

#[test]
fn a_new_link_signs_out_a_lost_phone_in_mid_game() {
    let sandbox = Sandbox::new();
    let ([link], server) = (members(&sandbox, "ada"), Server::start(&sandbox));
    let (phone, _) = device(&server, &link);
    server.send("PATCH /api/me", &phone, json!({"password": "the thief's own"}));
    let spare = text(&server.send("POST /api/me/links", &phone, json!({})).json()["token"]);
    let mut thief = server.start_attempt("lobby", &phone).0;
    thief.step();

    let new = text(&sandbox.run("member relink ada --json").exits(0).row()["token"]);
    assert_eq!(thief.ask(slide('L'))["kind"], "bad_token");
    for body in [
        json!({"token": link}),
        json!({"token": phone}),
        json!({"token": spare}),
        json!({"player": "ada", "password": "the thief's own"}),
    ] {
        assert_eq!(server.send("POST /api/session", "", body).status, 401);
    }
    assert_eq!(server.hello("lobby", &new).1["moves"].as_array().unwrap().len(), 1);
}

#[test]
fn a_rename_is_followed_everywhere_but_in_seals() {
    let sandbox = Sandbox::new();
    let ([ada, _], server) = (members(&sandbox, "ada bo"), Server::start(&sandbox));
    server.play_to("lobby", &ada, 0);
    let mut playing = server.start_attempt("lobby", &ada).0;
    sandbox.run("contest void lobby ada 1 --why test").exits(0);
    sandbox.run("member rename ada BO").fails(2, "is taken");
    sandbox.run("member rename ada Lovelace").exits(0);
    assert_eq!(server.verify(&sandbox, &playing.resign())["player"], "ada");
    assert_eq!(playing.hear()["player"], "Lovelace");
    for path in
        ["/api/contests/lobby/standings", "/api/contests/lobby/decisions", "/api/leaderboards/4x4"]
    {
        assert_eq!(names(&server, path), ["Lovelace"], "{path}");
    }
    assert_eq!([server.get("/u/Lovelace").0, server.get("/u/ada").0], [200, 404]);

    // Someone else takes the old name, and plays an attempt of the same number.
    let [other] = members(&sandbox, "ada");
    server.play_to("lobby", &other, 0);
    sandbox.run("contest export lobby out").exits(0);
    let checked =
        sandbox.run(&format!("contest check out --json --referee {}", server.key)).exits(0);
    assert_eq!(
        columns(&checked.rows(), &["player", "attempts_used"]),
        json!([["Lovelace", 1], ["ada", 1]])
    );
    let mut ranked = sandbox.run("rank out --json --review none").exits(0).rows();
    ranked.retain(|row| !row["rank"].is_null());
    ranked.sort_by_key(|row| row["player"].to_string());
    assert_eq!(columns(&ranked, &["player"]), json!([["Lovelace"], ["ada"]]));
    sandbox.run("contest export lobby home/referee --force").fails(2, "give away the key");
}

#[test]
fn an_entry_becomes_a_members_by_its_token_or_by_the_organiser() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "Zoe Bob Cyd"), Server::start(&sandbox));
    tokens.iter().for_each(|token| _ = server.play_to("cup", token, 0));
    let [zoe, bo] = members(&sandbox, "Zoe Bo");
    let games = |name: &str| table(&server, &format!("/api/players/{name}/games"), &["contest"]);
    assert_eq!(games("Zoe"), json!([]), "a name alone attaches nothing");

    let present = |member: &str, entry: usize| {
        server.send("POST /api/entries", member, json!({"token": tokens[entry]})).json()["attached"]
            == true
    };
    assert_eq!(
        [present("", 0), present(&guest(&server), 0), present(&zoe, 0), present(&zoe, 0)],
        [false, false, true, true]
    );
    assert_eq!([present(&bo, 0), present(&zoe, 1)], [false, false]);
    sandbox.run("member attach Bo cup Bob").exits(0);
    sandbox.run("member attach Bo cup Cyd").fails(2, "one person has one entry");
    assert_eq!([games("Zoe"), games("Bo")], [json!([["cup"]]), json!([["cup"]])]);
    assert_eq!(names(&server, "/api/contests/cup/standings"), ["Bo", "Cyd", "Zoe"]);
    assert_eq!(server.hello("cup", &tokens[1]).1["player"], "Bo");
    assert_eq!(listed(&sandbox, "cup")["players"], 3);
}

#[test]
fn a_new_link_takes_an_entry_back_from_whoever_attached_it_with_the_old_one() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "Ada Bo"), Server::start(&sandbox));
    tokens.iter().for_each(|token| _ = server.play_to("cup", token, 0));
    let [eve] = members(&sandbox, "Eve");
    let present = |entry: usize| {
        server.send("POST /api/entries", &eve, json!({"token": tokens[entry]})).json()["attached"]
            .take()
    };
    sandbox.run("contest disqualify cup Bo --why cheating").exits(0);
    assert_eq!([present(1), present(0)], [false, true]);
    let mut playing = server.start_attempt("cup", &eve).0;
    let row = sandbox.run("contest invite cup Ada --new-link --json").exits(0).row();
    assert_eq!(row["player"], "Ada");
    assert_eq!(playing.ask(json!({"type": "resign"}))["type"], "error");
    assert_eq!(server.hello("cup", &eve).1["type"], "error");
    assert_eq!(status(&server, "DELETE /api/me", &eve), 204);
    assert_eq!(names(&server, "/api/contests/cup/standings"), ["Ada", "Bo"]);
}

#[test]
fn no_name_can_stand_for_another_members_id() {
    let sandbox = Sandbox::new();
    let (id, server) =
        (text(&sandbox.run("member add ada --json").row()["member"]), Server::start(&sandbox));
    for name in [id.clone(), id.to_uppercase()] {
        assert_eq!(server.send("POST /api/members", "", json!({"player": name})).status, 400);
    }
    assert_eq!(server.get_json(&format!("/api/players/{id}"))["player"], "ada");
}

#[test]
fn a_change_of_joining_leaves_alone_the_entry_that_the_organiser_has_set() {
    let sandbox = Sandbox::new();
    for command in [
        "member add ada",
        "contest close free-2x4",
        "club set --joining invited",
        "contest reopen free-2x4",
        "contest edit lobby --private",
    ] {
        sandbox.run(command).exits(0);
    }
    assert_eq!(listed(&sandbox, "free-2x4")["open_entry"], false);
    sandbox.run("club set --joining open").exits(0);
    assert_eq!(
        ["lobby", "free-2x4"].map(|name| listed(&sandbox, name)["open_entry"].clone()),
        [false, true]
    );
}

#[test]
fn no_one_joins_a_closed_round_by_taking_a_name_or_an_entry() {
    let sandbox = Sandbox::new();
    let ([ada], server) = (members(&sandbox, "ada"), Server::start(&sandbox));
    let (guest, by_name) =
        (guest(&server), text(&server.join_by_name("daily-1", "try 7").1["token"]));
    for token in [&guest, &by_name] {
        server.play_to("daily-1", token, 4);
    }
    sandbox.run("contest close daily-1").exits(0);
    assert_eq!(server.send("PATCH /api/me", &guest, json!({"player": "bo"})).status, 200);
    assert_eq!(
        server.send("POST /api/entries", &ada, json!({"token": by_name})).json()["attached"],
        false
    );
    for path in ["/api/series/daily/standings", "/api/leaderboards/4x4"] {
        assert!(names(&server, path).is_empty(), "{path}");
    }
    assert_eq!(table(&server, "/api/players/bo/games", &["ranked"]), json!([[false]]));
}

#[test]
fn a_teams_name_must_fit_in_an_address() {
    let sandbox = Sandbox::new();
    members::<1>(&sandbox, "ada");
    sandbox.run("member team ada ..").fails(2, "cannot be a team's name");
}
