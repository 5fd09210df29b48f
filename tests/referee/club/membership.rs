//! What an organiser does with members, and how people become members.

use replay2048_record::Moment;
use serde_json::{Value, json};

use super::{device, guest, members, names, page, status, table};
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
fn removing_a_member_names_the_contests_where_their_name_remains() {
    let sandbox = Sandbox::new();
    cup(&sandbox, "", "Zed");
    members::<1>(&sandbox, "Zed");
    assert!(sandbox.run("member remove Zed").exits(0).err.contains("cup still has a player"));
}

#[test]
fn a_roster_brings_back_no_one_who_has_been_renamed_or_removed() {
    let sandbox = Sandbox::new();
    sandbox.write("roster", "Ada\nBo\nCy");
    sandbox.run("member add --from roster").exits(0);
    sandbox.run("contest new cup").exits(0);
    let invite =
        || columns(&sandbox.run("contest invite cup Ada --json").exits(0).rows(), &["token"]);
    let invitation = invite();
    sandbox.run("member rename Ada Lovelace").exits(0);
    sandbox.run("member remove Bo").exits(0);
    let again = sandbox.run("member add --from roster").exits(0);
    assert!(
        again.out.is_empty()
            && again.err.contains("Ada is now Lovelace")
            && again.err.contains("Bo was removed"),
        "{again:?}"
    );
    assert_eq!(invite(), invitation);
    let csv = sandbox.run("member add Bo --csv").exits(0).out;
    assert!(
        csv.lines().nth(1).is_some_and(|row| row.contains("Bo") && row.contains("/me#")),
        "{csv}"
    );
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
fn inviting_from_a_roster_follows_renames_and_removals() {
    let sandbox = Sandbox::new();
    sandbox.run("contest new cup").exits(0);
    sandbox.run("contest invite cup Cy").exits(0);
    members::<3>(&sandbox, "Ada Bo Cy");
    sandbox.run("member rename Cy Cyrus").exits(0);
    sandbox.run("member rename Ada Adah").exits(0);
    sandbox.run("member remove Bo").exits(0);
    sandbox.write("roster.txt", "Ada\nBo\nCy\n");
    let run = sandbox.run("contest invite cup --from roster.txt --json").exits(0);
    assert!(run.err.contains("Bo was removed") && !run.err.contains("cannot be shown"), "{run:#?}");
    assert_eq!(
        run.rows().iter().map(|row| text(&row["player"])).collect::<Vec<_>>(),
        ["Adah", "Cy"]
    );
}

fn is_in_data_folder(sandbox: &Sandbox, name: &[u8]) -> bool {
    let files = std::fs::read_dir(sandbox.path("home/referee")).unwrap();
    let mut contents = files.filter_map(|file| std::fs::read(file.unwrap().path()).ok());
    contents.any(|bytes| bytes.windows(name.len()).any(|word| word.eq_ignore_ascii_case(name)))
}

#[test]
fn a_restore_brings_no_removed_name_into_a_file_and_its_old_database_is_pointed_out() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (members::<2>(&sandbox, "Zenobia Xanthippe"), Server::start(&sandbox));
    tokens.iter().for_each(|token| drop(server.play_to("lobby", token, 8)));
    drop(server);
    // The members must outgrow a page of the database.
    let others: Vec<String> = (0..300).map(|number| format!("player-{number}")).collect();
    sandbox.run(&format!("member add {}", others.join(" "))).exits(0);
    for command in ["backup saved", "member remove Zenobia --force", "restore saved"] {
        sandbox.run(command).exits(0);
    }
    assert!(!is_in_data_folder(&sandbox, b"zenobia"));
    let removal = sandbox.run("member remove Xanthippe --force").exits(0);
    assert!(removal.err.contains("replaced-1.sqlite: this database from before a restore"));
}

#[test]
fn a_removed_name_is_in_no_file_of_the_data_folder() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (members::<2>(&sandbox, "Zenobia Xanthippe"), Server::start(&sandbox));
    tokens.iter().for_each(|token| drop(server.play_to("lobby", token, 8)));
    let is_on_disk = |name: &[u8]| is_in_data_folder(&sandbox, name);
    sandbox.run("member remove Zenobia --force").exits(0);
    assert!(!is_on_disk(b"zenobia") && is_on_disk(b"xanthippe"));

    // A long read, such as a backup, only delays it. This one outlasts two of the server's tries.
    let backup = rusqlite::Connection::open(sandbox.path("home/referee/referee.sqlite")).unwrap();
    backup.execute_batch("BEGIN; SELECT count(*) FROM members").unwrap();
    assert_eq!(status(&server, "DELETE /api/me", &tokens[1]), 204);
    std::thread::sleep(std::time::Duration::from_millis(600));
    drop(backup);
    eventually(|| (!is_on_disk(b"xanthippe")).then_some(()));
}

#[test]
fn a_game_that_a_guest_never_touched_is_not_in_their_records() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let token = guest(&server);
    server.play_to("lobby", &token, 4);
    server.start_attempt("lobby", &token);
    sandbox.run("contest close lobby").exits(0);
    let member = text(&server.send("GET /api/me", &token, Value::Null).json()["member"]);
    assert!(page(&server, &format!("/u/{member}"), &token).contains("<span>1 game</span>"));
}

#[test]
fn removal_takes_a_name_out_of_a_decision_about_a_game_with_no_move() {
    let sandbox = Sandbox::new();
    let ([token], server) = (members(&sandbox, "Zenobia"), Server::start(&sandbox));
    server.start_attempt("lobby", &token);
    sandbox.run("contest void lobby Zenobia 1 --why stray").exits(0);
    let is_named = || sandbox.run("contest standings lobby").exits(0).out.contains("Zenobia");
    assert!(is_named());
    sandbox.run("member remove Zenobia --force").exits(0);
    assert!(!is_named());
}

#[test]
fn a_teams_name_must_fit_in_an_address() {
    let sandbox = Sandbox::new();
    members::<1>(&sandbox, "ada");
    sandbox.run("member team ada ..").fails(2, "cannot be a team's name");
}

#[test]
fn free_play_lists_a_member_only_once_they_have_moved() {
    let sandbox = Sandbox::new();
    let ([ada], server) = (members(&sandbox, "ada"), Server::start(&sandbox));
    let listed = || {
        let rows = sandbox.run("contest standings lobby --json").exits(0).rows();
        rows.iter().map(|row| text(&row["player"])).collect::<Vec<_>>()
    };
    let (mut player, _) = server.start_attempt("lobby", &ada);
    let bo = guest(&server);
    server.start_attempt("lobby", &bo);
    assert_eq!(server.send("PATCH /api/me", &bo, json!({"player": "bo"})).status, 200);
    assert_eq!(listed(), [""; 0]);
    player.step();
    assert_eq!(listed(), ["ada"]);
    sandbox.run("contest close lobby").exits(0);
    assert_eq!([listed(), names(&server, "/api/leaderboards/4x4")], [["ada"]; 2]);
}

#[test]
fn an_entry_that_is_taken_back_before_its_first_move_is_listed_when_it_plays() {
    let sandbox = Sandbox::new();
    let ([dee], server) = (members(&sandbox, "dee"), Server::start(&sandbox));
    let invite = |arguments: &str| {
        text(&sandbox.run(&format!("contest invite lobby {arguments} --json")).row()["token"])
    };
    server.send("POST /api/entries", &dee, json!({"token": invite("cyril")}));
    server.start_attempt("lobby", &dee);
    server.hello("lobby", &invite("dee --new-link")).0.step();
    assert_eq!(sandbox.run("contest standings lobby --json").row()["player"], "cyril");
}
