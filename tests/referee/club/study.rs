//! Reviews, hints and puzzles, and who is refused them.

use std::time::Duration;

use replay2048_record::Moment;
use serde_json::{Value, json};

use super::{members, page, status};
use crate::in_process::{DAY, InProcess, MINUTE, TestClock};
use crate::rig::{Server, Site, database, eventually, text};
use crate::sandbox::Sandbox;

const DAILY: &[u8] = include_bytes!("../../../replays/daily.r2048");
const POSITION: &str = "GET /api/positions?board=2+4+8+0/0+0+2+0/0+0+0+0/16+0+0+4";

/// Asks until the answer is no longer 202.
fn ready(site: &Site, line: &str, token: &str, body: Value) -> Value {
    eventually(|| Some(site.send(line, token, body.clone())).filter(|answer| answer.status != 202))
        .json()
}

/// Uploads a game, and returns the request for its review.
fn review_of(site: &Site, game: impl AsRef<[u8]>) -> String {
    text(&site.upload(game).json()["page"]).replace("/g/", "GET /api/reviews/")
}

#[test]
fn a_board_has_the_answer_that_the_terminal_gives() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    for board in ["2 4 8 0/0 0 2 0/0 0 0 0/16 0 0 4", "2 4 8/0 0 2"] {
        let printed = sandbox.command(&["analyze", "--json", "--board", board]).output().unwrap();
        let mut expected: Value = serde_json::from_slice(&printed.stdout).unwrap();
        expected["why"] = Value::Null;
        let line = format!("GET /api/positions?board={}", board.replace(' ', "+"));
        assert_eq!(ready(&server, &line, "", Value::Null), expected);
    }
    let review = ready(&server, &review_of(&server, DAILY), "", Value::Null);
    let Value::Object(mark) = &review["marks"][0] else { panic!("{review}") };
    let rows: Vec<Vec<u64>> = serde_json::from_value(mark["why"]["board"].clone()).unwrap();
    let rows: Vec<_> = rows
        .iter()
        .map(|row| row.iter().map(u64::to_string).collect::<Vec<_>>().join("+"))
        .collect();
    let line =
        format!("GET /api/positions?board={}&played={}", rows.join("/"), text(&mark["played"]));
    assert_eq!(ready(&server, &line, "", Value::Null)["why"], mark["why"]);

    for bad in ["", "board=3+3/2+2", "board=2+0/0+0&played=L", "board=2+0/0+0&played=up!"] {
        assert_eq!(status(&server, &format!("GET /api/positions?{bad}"), ""), 400, "{bad}");
    }
}

#[test]
fn a_member_gets_no_study_from_their_first_move_until_their_game_ends() {
    let sandbox = Sandbox::new();
    let ([ada, bo], server) = (members(&sandbox, "ada bo"), Server::start(&sandbox));
    let review = review_of(&server, DAILY);
    ready(&server, &review, "", Value::Null);
    let game = review.replace("GET /api/reviews/", "/g/");
    let offered = |token: &str| {
        let routes = [&review, POSITION, "POST /api/me/puzzles/next"]
            .map(|line| status(&server, line, token) < 300);
        let pages = [
            (game.clone(), "id=\"study\""),
            (format!("{game}.html"), "id=\"carried-review\""),
            ("/practice".into(), "id=\"hint\""),
            ("/puzzles".into(), "id=\"puzzle\""),
        ];
        [&routes[..], &pages.map(|(path, mark)| page(&server, &path, token).contains(mark))]
            .concat()
    };
    let (mut player, _) = server.start_attempt("lobby", &ada);
    assert_eq!(offered(&ada), [true; 7], "the front page starts a game by itself");
    player.step();
    assert_eq!((offered(&ada), offered(&bo)), (vec![false; 7], vec![true; 7]));
    player.resign();
    assert_eq!(offered(&ada), [true; 7]);
    server.start_attempt("daily-1", &ada);
    assert_eq!(offered(&ada), [false; 7]);
}

#[test]
fn a_game_under_way_closes_only_the_study_of_its_own_size() {
    let sandbox = Sandbox::new();
    let ([ada], server) = (members(&sandbox, "ada"), Server::start(&sandbox));
    let review = review_of(&server, DAILY);
    server.start_attempt("free-3x4", &ada).0.step();
    for (line, is_refused) in [
        (&*review, false),
        (POSITION, false),
        ("GET /api/positions?board=2+0+0+0/0+0+0+0/0+0+0+2", true),
        ("GET /api/positions?board=2+0+0/0+0+0/0+0+0/0+0+2", true),
        ("POST /api/me/puzzles/next", true),
    ] {
        assert_eq!(status(&server, line, &ada) == 403, is_refused, "{line}");
    }
    assert!(page(&server, "/practice", &ada).contains("id=\"hint\""));
    let turned = "/practice?board=2+0+0/0+0+0/0+0+0/0+0+2";
    assert!(page(&server, turned, &ada).contains("give-up.js?contest=free-3x4"));

    // An attempt at the daily cannot be had again, so no button throws it away.
    server.start_attempt("daily-1", &ada);
    let puzzles = page(&server, "/puzzles", &ada);
    assert!(puzzles.contains("your game in Daily") && !puzzles.contains("give-up.js"));
}

#[test]
fn a_short_review_overtakes_a_long_one_which_is_dropped_when_no_one_waits() {
    let (sandbox, clock) = (Sandbox::new(), TestClock::at(Moment::now()));
    members::<1>(&sandbox, "ada");
    let server = InProcess::start(&sandbox, &clock);
    let long = review_of(&server, include_bytes!("../../../replays/engine.r2048"));
    let done = || {
        server.send(&long, "", Value::Null).json()["done"]
            .as_u64()
            .expect("the long review is still under way")
    };
    eventually(|| (done() > 0).then_some(()));
    assert!(
        ready(&server, &review_of(&server, "seed: 42\nLDRU"), "", Value::Null)["accuracy"]
            .is_number()
    );

    // Each request makes it awaited again, so the clock moves on before each. It then starts anew.
    let mut before = done();
    eventually(|| {
        clock.advance(MINUTE);
        std::thread::sleep(Duration::from_millis(500));
        let now = done();
        (now < std::mem::replace(&mut before, now)).then_some(())
    });
}

#[test]
fn a_puzzle_comes_back_at_growing_intervals_and_goes_with_its_member() {
    let (sandbox, clock) = (Sandbox::new(), TestClock::at(Moment::now()));
    let ([ada, bo], server) = (members(&sandbox, "ada bo"), InProcess::start(&sandbox, &clock));
    let next = |token: &str| ready(&server, "POST /api/me/puzzles/next", token, Value::Null);
    assert_eq!(next(&ada), json!({"puzzle": null, "next": null}));
    server.request("POST /api/me/history", &[&format!("Authorization: Bearer {ada}")], DAILY);
    let marks = ready(&server, &review_of(&server, DAILY), "", Value::Null)["marks"].clone();
    let answer = |puzzle: &Value, key: &str| {
        let mark =
            marks.as_array().unwrap().iter().find(|mark| mark["move"] == puzzle["move"]).unwrap();
        assert_eq!(puzzle["board"], mark["why"]["board"]);
        let line = format!("POST /api/me/puzzles/{}", puzzle["id"]);
        assert_eq!(server.send(&line, &bo, json!({"direction": mark[key]})).status, 404);
        ready(&server, &line, &ada, json!({"direction": mark[key]}))["right"].clone()
    };
    // It answers each puzzle that is due twice, which must count once.
    let sitting = |key: &str| -> Vec<Value> {
        let due = std::iter::from_fn(|| Some(next(&ada)["puzzle"].take()).filter(Value::is_object));
        let answer_twice = |puzzle: Value| {
            let right = answer(&puzzle, key);
            let again = json!({"direction": puzzle["played"]});
            server.send(&format!("POST /api/me/puzzles/{}", puzzle["id"]), &ada, again);
            right
        };
        due.map(answer_twice).collect()
    };
    assert_eq!(sitting("played"), [false; 3]);
    let mut counts = Vec::new();
    for _ in 0..14 {
        clock.advance(DAY);
        let answers = sitting("best");
        assert!(answers.iter().all(|right| right == true));
        counts.push(answers.len());
    }
    assert_eq!(counts, [3, 3, 0, 0, 3, 0, 0, 0, 0, 0, 0, 3, 0, 0]);
    assert_eq!(status(&server, "POST /api/me/puzzles/next", ""), 401);

    server.request("POST /api/me/history", &[&format!("Authorization: Bearer {bo}")], DAILY);
    assert!(next(&bo)["puzzle"]["board"].is_array());
    for token in [&ada, &bo] {
        assert_eq!(status(&server, "DELETE /api/me", token), 204);
    }
    let left = "SELECT (SELECT count(*) FROM puzzles) + (SELECT count(*) FROM puzzle_games)";
    assert_eq!(database(&sandbox).query_one(left, [], |row| row.get::<_, u32>(0)).unwrap(), 0);
}
