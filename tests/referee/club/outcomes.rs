//! What the end of a game says: a best, a rank and a streak.

use replay2048_record::Moment;
use serde_json::{Value, json};

use super::{guest, members, status};
use crate::in_process::{DAY, InProcess, TestClock};
use crate::rig::{Server, Site, eventually, text};
use crate::sandbox::Sandbox;

/// These keys of a sealed game's outcome.
fn outcome(site: &Site, sealed: &Value, keys: &[&str]) -> Value {
    let path = text(&sealed["file"]).replace("games", "outcomes").replace(".r2048", "");
    let outcome = site.get_json(&path);
    keys.iter().map(|key| outcome[key].clone()).collect()
}

#[test]
fn a_game_is_set_against_its_players_earlier_ones_and_against_the_others() {
    let sandbox = Sandbox::new();
    let ([ada, bo], server) = (members(&sandbox, "ada bo"), Server::start(&sandbox));
    server.play_to("lobby", &bo, 20);
    let keys = ["previous_best", "new_best", "rank", "previous_rank", "ranked"];
    let first = server.play_to("lobby", &ada, 0);
    // A best in another contest counts, but one on another size does not.
    let (mut player, _) = server.start_attempt("lobby", &ada);
    let daily = server.play_to("daily-1", &ada, 8);
    server.play_to("free-3x4", &ada, 0);
    // This game started before the daily, and ends after it.
    let (third, worse) = (player.finish().1, server.play_to("lobby", &ada, 0));
    assert_eq!(outcome(&server, &first, &keys), json!([null, false, 2, null, 2]));
    assert_eq!(outcome(&server, &daily, &keys), json!([first["score"], true, 1, null, 1]));
    assert_eq!(outcome(&server, &third, &keys), json!([daily["score"], true, 1, 2, 2]));
    assert_eq!(outcome(&server, &worse, &keys), json!([third["score"], false, 1, 1, 2]));

    sandbox.run("contest disqualify lobby ada --why test").exits(0);
    assert_eq!(outcome(&server, &third, &keys), json!([null, false, null, null, 1]));
}

#[test]
fn a_guest_is_told_the_rank_that_a_name_would_give() {
    let sandbox = Sandbox::new();
    let ([ada], server) = (members(&sandbox, "ada"), Server::start(&sandbox));
    let visitor = guest(&server);
    server.play_to("lobby", &ada, 20);
    server.play_to("lobby", &visitor, 0);
    let sealed = server.play_to("lobby", &visitor, 100);
    let keys = ["guest", "new_best", "rank", "previous_rank", "ranked"];
    assert_eq!(outcome(&server, &sealed, &keys), json!([true, true, 1, 2, 2]));
    server.send("PATCH /api/me", &visitor, json!({"player": "bo"}));
    assert_eq!(outcome(&server, &sealed, &keys), json!([false, true, 1, 2, 2]));
    let page = super::page(&server, &text(&sealed["page"]), "");
    assert!(page.contains("<title>bo: ") && page.contains("who played as <bdi>Guest"));

    let (_player, game) = server.start_attempt("lobby", &ada);
    assert_eq!(
        status(&server, &format!("GET /api/outcomes/{}", text(&game["commitment"])), ""),
        404
    );
}

#[test]
fn a_streak_grows_each_day_and_starts_again_after_a_missed_one() {
    let (sandbox, clock) = (Sandbox::new(), TestClock::at(Moment::now()));
    let ([ada], server) = (members(&sandbox, "ada"), InProcess::start(&sandbox, &clock));
    let mut streaks = Vec::new();
    for day in 1..=7 {
        let today = format!("c/daily-{day}");
        eventually(|| {
            (server.request("GET /daily", &[], b"").header("location") == Some(&today))
                .then_some(())
        });
        if day != 4 {
            streaks.push(outcome(
                &server,
                &server.play_to(&today[2..], &ada, 4),
                &["streak", "daily"],
            ));
        }
        clock.advance(DAY);
    }
    assert_eq!(streaks, [1, 2, 3, 1, 2, 3].map(|days| json!([days, true])));
}

#[test]
fn a_visitor_who_never_swipes_is_forgotten_in_a_day() {
    let (sandbox, clock) = (Sandbox::new(), TestClock::at(Moment::now()));
    let server = InProcess::start(&sandbox, &clock);
    let [idle, keen] = [guest(&server), guest(&server)];
    server.start_attempt("lobby", &idle);
    server.start_attempt("lobby", &keen).0.step();
    clock.advance(2 * DAY);
    let guests = || {
        crate::rig::database(&sandbox)
            .query_one("SELECT count(*) FROM members", [], |row| row.get::<_, u32>(0))
    };
    eventually(|| (guests().unwrap() < 2).then_some(()));
    assert_eq!([&idle, &keen].map(|token| status(&server, "GET /api/me", token)), [401, 200]);
}
