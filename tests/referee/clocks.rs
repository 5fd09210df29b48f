//! The server's clock: how it closes contests, what happens when it jumps, and
//! what is shown at the instant of a close.

use std::time::Duration;

use replay2048_record::Moment;
use replay2048_referee::server::Clock;
use serde_json::json;

use crate::faults::close_soon;
use crate::in_process::{DAY, InProcess, MINUTE, TestClock};
use crate::rig::{Player, Server, Site, cup, database, eventually, listed, slide};
use crate::sandbox::{Sandbox, columns};

fn enter(server: &Site, token: &str) -> Player {
    server.hello("cup", token).0
}

#[test]
fn a_contest_closes_when_the_servers_clock_reaches_its_close() {
    let sandbox = Sandbox::new();
    let tokens = cup(&sandbox, "--lasts 1h", "ada");
    let clock = TestClock::at(Moment::now());
    let server = InProcess::start(&sandbox, &clock);
    let mut ada = enter(&server, &tokens[0]);
    ada.start();
    clock.advance(50 * MINUTE);
    assert_eq!(ada.step()["move"], 1);
    clock.advance(11 * MINUTE);
    assert_eq!(ada.hear()["ending"], "closed");
    assert_eq!(ada.ask(slide('L'))["kind"], "closed");
}

#[test]
fn a_jump_past_the_close_is_followed_once_it_has_lasted_five_minutes() {
    let sandbox = Sandbox::new();
    let tokens = cup(&sandbox, "--lasts 1h", "ada");
    let clock = TestClock::at(Moment::now());
    let server = InProcess::start(&sandbox, &clock);
    let mut ada = enter(&server, &tokens[0]);
    ada.start();
    clock.set(clock.now().after(DAY));
    assert_eq!(ada.step()["move"], 1);
    clock.advance(4 * MINUTE);
    assert_eq!(ada.step()["move"], 2);
    clock.advance(MINUTE);
    assert_eq!(ada.hear()["ending"], "closed");
}

#[test]
fn a_clock_that_jumps_past_the_close_closes_nothing() {
    let sandbox = Sandbox::new();
    let tokens = cup(&sandbox, "--lasts 1h", "ada");
    let start = Moment::now();
    let clock = TestClock::at(start);
    let server = InProcess::start(&sandbox, &clock);
    let mut ada = enter(&server, &tokens[0]);
    ada.start();
    for (time, moves) in [(start.after(DAY), 1..=3), (start, 4..=6)] {
        clock.set(time);
        moves.for_each(|number| assert_eq!(ada.step()["move"], number));
    }
    assert_eq!(listed(&sandbox, "cup")["phase"], "open");
}

#[test]
fn a_race_keeps_its_time_when_the_clock_is_set_back_between_two_runs() {
    let sandbox = Sandbox::new();
    let tokens = cup(&sandbox, "--count race:8", "ada");
    let clock = TestClock::at(Moment::now().after(DAY));
    let server = InProcess::start(&sandbox, &clock);
    enter(&server, &tokens[0]).start();
    clock.advance(MINUTE);
    drop(server);
    let server = InProcess::start(&sandbox, &TestClock::at(Moment::now()));
    enter(&server, &tokens[0]).finish();
    let millis = sandbox.run("contest standings cup --json").row()["score"].as_u64().unwrap();
    assert!((MINUTE..DAY / 2).contains(&Duration::from_millis(millis)), "{millis}");
}

#[test]
fn a_command_that_only_reads_shows_the_final_standings_and_seals_nothing() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    server.start_attempt("cup", &tokens[0]).0.step();
    drop(server);
    close_soon(&sandbox);
    eventually(|| (listed(&sandbox, "cup")["phase"] == "closed").then_some(()));
    let standings =
        || columns(&sandbox.run("contest standings cup --json").rows(), &["rank", "games"]);
    let unsealed = standings();
    assert_eq!(unsealed[0][0], 1);
    let sealed =
        database(&sandbox).query_one("SELECT count(ending) FROM attempts", [], |row| row.get(0));
    assert_eq!(sealed, Ok(0));
    sandbox.run("contest export cup out").exits(0);
    assert_eq!(standings(), unsealed);
}

#[test]
fn the_first_page_with_final_standings_has_the_right_winner() {
    for is_by_hand in [false, true] {
        let sandbox = Sandbox::new();
        let (tokens, server) = (cup(&sandbox, "", "ada bo"), Server::start(&sandbox));
        let [mut ada, mut bo] = [0, 1].map(|index| server.start_attempt("cup", &tokens[index]).0);
        ada.resign();
        while bo.step()["score"] == json!(0) {}
        let page = || String::from_utf8(server.get("/c/cup").1).unwrap();
        let leader = |page: &str| page.split("<tbody data-key=\"").nth(1).unwrap()[..2].to_owned();
        assert_eq!(leader(&page()), "ad");
        if is_by_hand {
            sandbox.run("contest close cup").exits(0);
        } else {
            close_soon(&sandbox);
        }
        let last = eventually(|| Some(page()).filter(|page| page.contains("Final standings")));
        assert_eq!(leader(&last), "bo");
    }
}
