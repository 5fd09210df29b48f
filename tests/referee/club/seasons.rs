//! Teams, board sums and seasons: in commands, on the site, and in an export that is checked offline.

use serde_json::{Value, json};

use super::{members, table};
use crate::in_process::{DAY, InProcess, TestClock};
use crate::rig::{Server, listed, text};
use crate::sandbox::{Sandbox, columns};

#[test]
fn a_season_is_the_same_in_the_command_the_route_and_the_export() {
    let (sandbox, clock) =
        (Sandbox::new(), TestClock::at("2099-01-01T00:00:00.000Z".parse().unwrap()));
    let ([ada, bo], [cy]) =
        (members(&sandbox, "ada bo --team Red"), members(&sandbox, "cy --team Blue"));
    sandbox.run("series delete daily").exits(0);
    sandbox
        .run("series new cup --every 1d --starts 2099-01-01T00:00Z --rounds 3 --drop 1 --teams 1")
        .exits(0);
    let server = InProcess::start(&sandbox, &clock);
    for (round, order) in (1..).zip([&[&ada, &bo, &cy][..], &[&cy, &ada], &[&cy, &bo, &ada]]) {
        for (token, score) in order.iter().zip([200, 40, 0]) {
            server.play_to(&format!("cup-{round}"), token, score);
        }
        clock.advance(DAY);
    }
    assert_eq!(server.hello("cup-3", &ada).1["kind"], "closed");
    sandbox.run("member rename bo Bob").exits(0);
    sandbox.run("member team ada Blue").exits(0);
    sandbox.run("series export cup out --review none").exits(0);

    let key = text(&server.get_json("/api/club")["key"]);
    for (route, option, who, expected) in [
        ("standings", "", "player", json!([[1, "cy", 5, 3], [2, "Bob", 4, 2], [2, "ada", 4, 3]])),
        ("teams", "--teams", "team", json!([[1, "Blue", 4, 3], [2, "Red", 3, 3]])),
    ] {
        let rows = sandbox.run(&format!("series standings cup --json {option}")).exits(0).rows();
        assert_eq!(columns(&rows, &["rank", who, "points", "rounds"]), expected);
        assert_eq!(server.get_json(&format!("/api/series/cup/{route}")), Value::from(rows.clone()));
        assert_eq!(
            sandbox
                .run(&format!("contest check out --json --referee {key} {option}"))
                .exits(0)
                .rows(),
            rows
        );
    }
    let csv = sandbox.run("series standings cup --csv").out;
    assert!(csv.contains(r#"1,"cy",5,3,"r1=(1) r2=2 r3=3""#), "{csv}");

    let check = |words: &str| {
        let run = sandbox.run(&format!("contest check out --referee {key}")).exits(1);
        assert!(run.err.contains(words), "{run:?}");
    };
    std::fs::remove_file(sandbox.path("out/cup-2/games/cy-1.r2048")).unwrap();
    check("error: cup-2: ");
    std::fs::remove_dir_all(sandbox.path("out/cup-1")).unwrap();
    check("cup-1: its export is missing");
    let manifest = String::from_utf8(sandbox.read("out/series.json")).unwrap();
    sandbox.write("out/series.json", manifest.replace("\"drop\": 1", "\"drop\": 0"));
    check("series.json has changed");
}

#[test]
fn a_weighted_count_of_board_sums_adds_up_to_a_teams_total() {
    let sandbox = Sandbox::new();
    let tokens: [String; 3] = members(&sandbox, "ada bo cy --team Red");
    sandbox
        .run("contest new cup --members --measure sum --count weighted:2:0.5 --teams 2")
        .exits(0);
    let server = Server::start(&sandbox);
    let mut totals = Vec::new();
    for (token, scores) in tokens.iter().zip([&[40, 300, 0][..], &[60], &[0]]) {
        let sum = |&score: &u64| {
            server.verify(&sandbox, &server.play_to("cup", token, score));
            let board: Vec<Vec<u64>> =
                serde_json::from_value(sandbox.run("show game.r2048 --json").row()["board"].take())
                    .unwrap();
            board.concat().iter().sum::<u64>()
        };
        let mut sums: Vec<u64> = scores.iter().map(sum).collect();
        sums.sort_unstable();
        totals.push(sums.pop().unwrap() + sums.pop().unwrap_or(0) / 2);
    }
    sandbox.run("contest export cup out --review none").exits(0);
    for command in
        ["contest standings cup".into(), format!("contest check out --referee {}", server.key)]
    {
        let rows = sandbox.run(&format!("{command} --json --review none")).exits(0).rows();
        assert_eq!(columns(&rows, &["score"]), json!([[totals[0]], [totals[1]], [totals[2]]]));
        let team = sandbox.run(&format!("{command} --json --review none --teams")).exits(0).row();
        assert_eq!(
            team,
            json!({"rank": 1, "team": "Red", "score": totals[0] + totals[1], "players": ["ada", "bo"]})
        );
    }
    assert_eq!(
        table(&server, "/api/contests/cup/teams", &["score"]),
        json!([[totals[0] + totals[1]]])
    );
}

#[test]
fn a_series_that_makes_no_sense_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.run("contest new taken-2").exits(0);
    for (command, words) in [
        ("series new monthly --every 1m", "minutes or months"),
        ("series new daily --every 1d", "already a series"),
        ("series new taken --every 1d", "taken-2 is the name of a round"),
        ("contest new daily-9", "daily-9 is the name of a round"),
        ("series new cup --every 1d --rounds 2 --drop 2", "every round would be dropped"),
        ("series new cup --every 1d --points 1,2", "a worse rank would earn more"),
        ("series new cup --every 1s --starts 2020-01-01T00:00Z", "over 1,000 rounds in the past"),
        ("series new cup --every 1d --starts 2099-01-01T00:00", "zone"),
        ("series new cup --every 1d --private --open-entry", "cannot be private"),
        ("series new cup --every 1d --count race:64 --teams 2", "a race has no teams"),
        ("series standings cup", "no series named cup"),
    ] {
        let run = sandbox.run(command).exits(2);
        assert!(run.err.contains(words), "{run:?}");
    }
}

#[test]
fn ending_a_series_closes_its_round_unless_that_may_run_on() {
    let sandbox = Sandbox::new();
    for (name, option, phase) in [("one", "", "closed"), ("two", "--after-round", "open")] {
        sandbox.run(&format!("series new {name} --every 1w")).exits(0);
        for _ in 0..2 {
            let ended = sandbox.run(&format!("series end {name} {option} --json")).exits(0).rows();
            assert_eq!(columns(&ended, &["round", "rounds", "next"]), json!([[1, 1, null]]));
        }
        assert_eq!(listed(&sandbox, &format!("{name}-1"))["phase"], phase);
    }
}
