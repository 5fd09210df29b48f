//! Profiles, ratings and leaderboards, against the same figures worked out from the games.

use std::cmp::Reverse;

use replay2048_record::Moment;
use serde_json::{Value, json};

use super::{members, names, table};
use crate::in_process::{DAY, InProcess, TestClock};
use crate::rig::{Server, Site, database, hello};
use crate::sandbox::Sandbox;

/// The 4x4 rating from the ten best-scoring of a player's newest games.
fn rating(site: &Site, name: &str, newest: usize) -> f64 {
    let games = table(site, &format!("/api/players/{name}/games"), &["score", "sum"]);
    let mut games: Vec<(u32, u32)> = serde_json::from_value(games).unwrap();
    games.truncate(newest);
    games.sort_by_key(|&game| Reverse(game));
    562.5 * (f64::from(games[..10].iter().map(|game| game.1).sum::<u32>()) / 10.0).log2() - 6000.0
}

#[track_caller]
fn assert_close(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-6, "{found} is not {expected}");
}

#[test]
fn a_rating_comes_from_the_ten_best_games_of_its_period() {
    let (sandbox, clock) = (Sandbox::new(), TestClock::at(Moment::now()));
    let ([ada, bo], server) = (members(&sandbox, "ada bo"), InProcess::start(&sandbox, &clock));
    let best = server.play_to("lobby", &ada, 200);
    let runner_up = server.play_to("daily-1", &bo, 100);
    clock.advance(3 * DAY);
    for game in 0..12 {
        assert_eq!(server.get_json("/api/players/ada")["sizes"][0]["rating"].is_null(), game < 9);
        server.play_to("lobby", &ada, game * 7 % 12 * 4);
    }
    let record = &server.get_json("/api/players/ada")["sizes"][0];
    assert_eq!(
        json!([record["size"], record["games"], record["best_score"]]),
        json!(["4x4", 13, best["score"]])
    );
    assert_close(&record["rating"], rating(&server, "ada", 13));
    let leaders = json!([
        [1, "ada", best["score"], best["id"]],
        [2, "bo", runner_up["score"], runner_up["id"]]
    ]);
    let board = |query: &str| {
        table(
            &server,
            &format!("/api/leaderboards/4x4{query}"),
            &["rank", "player", "score", "game"],
        )
    };
    assert_eq!(
        [board(""), board("?period=week"), board("?page=2")],
        [leaders.clone(), leaders.clone(), json!([])]
    );
    assert_eq!(names(&server, "/api/leaderboards/4x4?by=rating"), ["ada"]);

    clock.advance(5 * DAY);
    let week = server.get_json("/api/leaderboards/4x4?period=week");
    assert_eq!((week.as_array().unwrap().len(), board("")), (1, leaders));
    assert_close(&week[0]["rating"], rating(&server, "ada", 12));
    clock.advance(3 * DAY);
    assert_eq!(board("?period=week"), json!([]));
    assert_eq!(
        ["4x4?by=luck", "9x9"].map(|path| server.get(&format!("/api/leaderboards/{path}")).0),
        [400, 404]
    );
}

#[test]
fn only_a_members_own_classic_games_in_public_count() {
    let sandbox = Sandbox::new();
    let [ada] = members(&sandbox, "ada");
    for terms in ["cup --bots", "secret --private", "slow --rules moves", "tall --size 4x3"] {
        sandbox.run(&format!("contest new {terms} --members")).exits(0);
    }
    let server = Server::start(&sandbox);
    for contest in ["cup", "cup", "secret", "slow", "tall", "free-3x4"] {
        server.play_to(contest, &ada, 4);
    }
    let (mut bot, mut as_bot) = (server.connect(), hello("cup", &ada));
    as_bot["bot"] = true.into();
    bot.ask(as_bot);
    bot.start();
    bot.resign();
    let counts = || {
        let sizes = server.get_json("/api/players/ada")["sizes"].clone();
        let count = |size| {
            sizes
                .as_array()
                .unwrap()
                .iter()
                .find(|record| record["size"] == size)
                .map(|it| it["games"].clone())
        };
        json!([count("4x4"), count("3x4"), names(&server, "/api/leaderboards/4x4").len()])
    };
    assert_eq!(counts(), json!([2, 2, 1]));
    for (command, expected) in [
        ("void cup ada 1 --why test", json!([1, 2, 1])),
        ("disqualify cup ada --why test", json!([null, 2, 0])),
        ("edit secret --no-private", json!([1, 2, 1])),
        ("reinstate cup ada", json!([2, 2, 1])),
        ("delete tall --force", json!([2, 1, 1])),
    ] {
        sandbox.run(&format!("contest {command}")).exits(0);
        assert_eq!(counts(), expected, "{command}");
    }
}

#[test]
fn what_is_kept_up_game_by_game_is_what_working_it_all_out_gives() {
    let sandbox = Sandbox::new();
    let tokens: [String; 3] = members(&sandbox, "ada bo cy");
    sandbox.run("contest new cup --members --count weighted:3:0.6 --measure sum").exits(0);
    let server = Server::start(&sandbox);
    for game in 0..40 {
        server.play_to(["cup", "lobby"][game % 2], &tokens[game % 3], game as u64 * 5 % 8 * 4);
    }
    let figures = |server: &Server| {
        let standings = table(
            server,
            "/api/contests/cup/standings?page=1",
            &["rank", "player", "score", "games"],
        );
        let paths = ["leaderboards/4x4?by=rating", "leaderboards/4x4?period=week", "players/bo"];
        (standings, paths.map(|path| server.get_json(&format!("/api/{path}"))))
    };
    let before = figures(&server);
    assert_eq!(
        before.0,
        table(&server, "/api/contests/cup/standings", &["rank", "player", "score", "games"])
    );
    drop(server);
    let forget = "DELETE FROM records; UPDATE players SET total = NULL; UPDATE referee SET rankings_version = 0;
        UPDATE attempts SET merit = NULL, sum = NULL, tile = NULL, size = NULL, ranked_size = NULL";
    database(&sandbox).execute_batch(forget).unwrap();
    assert_eq!(figures(&Server::start(&sandbox)), before);

    let damage = "UPDATE sealed_games SET replay = x'00' WHERE attempt = 1";
    database(&sandbox).execute_batch(&format!("{forget}; {damage}")).unwrap();
    let server = Server::start(&sandbox);
    assert_eq!(server.get_json("/api/players/bo"), before.1[2], "ada's damaged game stops nothing");
    assert_eq!(server.get("/u/ada").0, 200);
}
