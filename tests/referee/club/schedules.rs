//! Rounds and windows, on a clock that the test moves.

use replay2048_record::Moment;
use serde_json::json;

use super::{members, table};
use crate::in_process::{DAY, InProcess, MINUTE, TestClock};
use crate::rig::slide;
use crate::sandbox::Sandbox;

/// Berlin's clocks go forward on 29 March 2099.
const WEEKLY: &str = "series new cup --every 1w --starts 2099-03-16T18:00 --zone Europe/Berlin";

fn clock_at(time: &str) -> TestClock {
    TestClock::at(format!("2099-{time}:00.000Z").parse().unwrap())
}

fn club(options: &str) -> (Sandbox, [String; 2]) {
    let sandbox = Sandbox::new();
    let tokens = members(&sandbox, "ada bo");
    sandbox.run("series delete daily").exits(0);
    sandbox.run(&format!("{WEEKLY} {options}")).exits(0);
    (sandbox, tokens)
}

#[test]
fn a_round_that_ends_in_mid_game_counts_it_and_the_next_opens() {
    let ((sandbox, [ada, _]), clock) = (club("--attempts 1"), clock_at("03-16T16:59"));
    let server = InProcess::start(&sandbox, &clock);
    assert_eq!(server.hello("cup-1", &ada).1["kind"], "no_contest");
    clock.advance(MINUTE);
    let mut playing = server.start_attempt("cup-1", &ada).0;
    while playing.step()["score"] == 0 {}
    clock.advance(7 * DAY);
    let sealed = playing.hear();
    assert_eq!([&sealed["ending"], &playing.ask(slide('L'))["kind"]], ["closed", "closed"]);
    assert_eq!(
        table(&server, "/api/contests/cup-1/standings", &["rank", "score"]),
        json!([[1, sealed["score"]]])
    );
    assert_eq!(server.hello("cup-2", &ada).1["attempt"], 1);
}

#[test]
fn rounds_that_were_due_during_downtime_are_made_and_keep_the_local_hour() {
    let (sandbox, [ada, _]) = club("--rounds 4");
    let server = InProcess::start(&sandbox, &clock_at("03-17T12:00"));
    server.start_attempt("cup-1", &ada).0.step();
    drop(server);

    let clock = clock_at("04-07T12:00");
    let server = InProcess::start(&sandbox, &clock);
    assert_eq!(server.hello("cup-4", &ada).1["type"], "offer");
    let rounds = [1, 2, 3, 4].map(|round| server.get_json(&format!("/api/contests/cup-{round}")));
    let times = rounds.each_ref().map(|round| &round["opens"].as_str().unwrap()[5..16]);
    assert_eq!(times, ["03-16T17:00", "03-23T17:00", "03-30T16:00", "04-06T16:00"]);
    assert!(
        rounds
            .windows(2)
            .all(|pair| pair[0]["closes"] == pair[1]["opens"] && pair[0]["phase"] == "closed")
    );
    assert_eq!(
        table(&server, "/api/series/cup/standings", &["player", "points", "rounds"]),
        json!([["ada", 1, 1]])
    );

    clock.advance(30 * DAY);
    assert_eq!(server.hello("cup-5", &ada).1["kind"], "no_contest");
}

#[test]
fn a_window_opens_with_the_first_attempt_and_ends_only_that_players_game() {
    let (sandbox, clock) = (Sandbox::new(), TestClock::at(Moment::now()));
    let [ada, bo] = members(&sandbox, "ada bo");
    sandbox.run("contest new cup --members --window 30m").exits(0);
    let server = InProcess::start(&sandbox, &clock);
    assert!(server.hello("cup", &bo).1.get("window_closes").is_none());
    let closes = replay2048_referee::server::Clock::now(&clock).after(30 * MINUTE);
    server.play_to("cup", &ada, 0);
    clock.advance(20 * MINUTE);
    let [(mut early, game), (mut late, _)] =
        [&ada, &bo].map(|token| server.start_attempt("cup", token));
    assert_eq!(game["window_closes"], closes.to_string());
    early.step();

    clock.advance(10 * MINUTE);
    assert_eq!(early.hear()["ending"], "closed");
    assert_eq!([&early.start()["kind"], &server.hello("cup", &ada).1["kind"]], ["no_attempts"; 2]);
    assert_eq!(late.step()["move"], 1);

    // A window closes on time even if no server is running.
    drop(server);
    clock.advance(DAY);
    let server = InProcess::start(&sandbox, &clock);
    assert_eq!(server.hello("cup", &bo).1["kind"], "no_attempts");
    let ended = closes.after(20 * MINUTE).to_string();
    assert_eq!(table(&server, "/api/players/bo/games", &["ended"]), json!([[ended]]));
}
