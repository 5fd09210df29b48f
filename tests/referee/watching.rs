//! Watching games as they are played.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::rig::{Player, Server, cup, database, slide, text};
use crate::sandbox::Sandbox;

fn watch(server: &Server, game: &Value) -> Player {
    let path = format!("/api/watch/{}", text(&game["commitment"]));
    Player::connect_to(&server.address, &path).unwrap()
}

/// Reads until the game ends. Returns the last position, and the message after it.
fn watch_to_the_end(watcher: &mut Player) -> (Value, Value) {
    let mut last = Value::Null;
    loop {
        match watcher.hear() {
            position if position["type"] == "position" => last = position,
            ending => return (last, ending),
        }
    }
}

#[test]
fn a_watcher_sees_each_move_and_then_the_seal_and_never_the_secret() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let (mut ada, game) = server.start_attempt("cup", &tokens[0]);
    let mut watcher = watch(&server, &game);
    let first = watcher.hear();
    assert_eq!((&first["move"], &first["board"]), (&json!(0), &game["board"]));
    assert!(first.get("direction").is_none());
    for _ in 0..5 {
        let (dealt, position) = (ada.step(), watcher.hear());
        for key in ["move", "direction", "spawn", "score"] {
            assert_eq!(position[key], dealt[key]);
        }
        let keys: Vec<_> = position.as_object().unwrap().keys().collect();
        assert_eq!(
            keys,
            ["away", "board", "direction", "elapsed", "move", "score", "spawn", "type"]
        );
    }
    assert_eq!(watch(&server, &game).hear()["move"], 5);

    let sealed = ada.resign();
    assert_eq!((watcher.hear(), watcher.try_hear()), (sealed.clone(), None));
    assert_eq!(watch(&server, &game).hear(), sealed);
}

#[test]
fn a_watcher_who_reads_nothing_holds_no_one_up_and_still_gets_the_end() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "--size 8x8", "ada"), Server::start(&sandbox));
    let (mut ada, game) = server.start_attempt("cup", &tokens[0]);
    let mut idlers: Vec<_> = (0..20).map(|_| watch(&server, &game)).collect();
    idlers.iter_mut().for_each(|idler| assert_eq!(idler.hear()["move"], 0));
    let last = (0..2000).map(|_| ada.step()).reduce(|_, later| later).unwrap();
    let sealed = ada.resign();
    for idler in &mut idlers {
        let (position, ending) = watch_to_the_end(idler);
        assert_eq!((&position["move"], &position["score"]), (&last["move"], &last["score"]));
        assert_eq!(ending, sealed);
    }
}

/// A game that is watched an hour late, with three moves that are two hours old and four new ones. It
/// gives the game as it began, and as it stood after the old moves.
fn with_old_and_new_moves(sandbox: &Sandbox) -> (Server, Player, [Value; 2]) {
    let (tokens, server) = (cup(sandbox, "--watch delay:3600", "ada"), Server::start(sandbox));
    let (mut ada, game) = server.start_attempt("cup", &tokens[0]);
    (0..3).for_each(|_| drop(ada.step()));
    server.stop(Signal::TERM);
    database(sandbox).execute("UPDATE attempts SET started = started - 7200000", []).unwrap();
    let server = Server::start(sandbox);
    let (mut ada, resumed) = server.hello("cup", &tokens[0]);
    (0..4).for_each(|_| drop(ada.step()));
    (server, ada, [game, resumed])
}

#[test]
fn a_delay_hides_every_move_that_is_more_recent_than_it() {
    let sandbox = Sandbox::new();
    let (server, _ada, [game, resumed]) = with_old_and_new_moves(&sandbox);
    let position = watch(&server, &game).hear();
    assert_eq!((&position["move"], &position["board"]), (&json!(3), &resumed["board"]));
    assert!((3_600_000..3_700_000).contains(&position["elapsed"].as_u64().unwrap()));
}

#[test]
fn a_delayed_game_is_shown_to_its_end() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "--watch delay:1", "ada"), Server::start(&sandbox));
    let (mut ada, game) = server.start_attempt("cup", &tokens[0]);
    let mut watcher = watch(&server, &game);
    assert_eq!(watcher.hear()["move"], 0);
    (0..9).for_each(|_| drop(ada.step()));
    let sealed = ada.resign();
    let (position, ending) = watch_to_the_end(&mut watcher);
    assert_eq!((&position["move"], ending), (&json!(9), sealed));
}

#[test]
fn a_game_whose_player_has_left_is_watched_until_the_contest_closes() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let (mut ada, game) = server.start_attempt("cup", &tokens[0]);
    ada.step();
    server.stop(Signal::KILL);
    let server = Server::start(&sandbox);
    let mut watcher = watch(&server, &game);
    let position = watcher.hear();
    assert_eq!((&position["move"], &position["away"]), (&json!(1), &json!(true)));
    let (ada, _) = server.hello("cup", &tokens[0]);
    assert_eq!(watcher.hear()["away"], false);
    drop(ada);
    assert_eq!(watcher.hear()["away"], true);
    sandbox.run("contest close cup").exits(0);
    assert_eq!(watcher.hear()["ending"], "closed");
}

#[test]
fn watching_can_be_forbidden_and_a_watcher_cannot_play() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "--watch off", "ada"), Server::start(&sandbox));
    assert_eq!(server.get_json("/api/contests/cup")["watch"], "off");
    let (mut ada, game) = server.start_attempt("cup", &tokens[0]);
    assert_eq!(watch(&server, &game).hear()["kind"], "forbidden");
    assert_eq!(server.get(&format!("/g/{}", text(&game["commitment"]))).0, 404);
    assert_eq!(watch(&server, &json!({"commitment": "00"})).hear()["kind"], "not_found");
    assert_eq!(ada.resign(), watch(&server, &game).hear());

    let mut bo = server.connect();
    bo.ask(json!({"type": "hello", "version": 1, "contest": "lobby", "player": "bo"}));
    let mut watcher = watch(&server, &bo.start());
    watcher.hear();
    watcher.send(slide('L'));
    assert_eq!((watcher.try_hear(), &bo.step()["move"]), (None, &json!(1)));

    let refused = sandbox.run("contest new late --watch delay:0").exits(2);
    assert!(refused.err.contains("live, off, or delay:SECONDS"));
}

#[test]
fn a_watcher_who_comes_late_has_the_true_time() {
    let sandbox = Sandbox::new();
    let (tokens, server) = (cup(&sandbox, "", "ada"), Server::start(&sandbox));
    let (_ada, game) = server.start_attempt("cup", &tokens[0]);
    let mut early = watch(&server, &game);
    let first = early.hear()["elapsed"].as_u64().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(400));
    assert!(watch(&server, &game).hear()["elapsed"].as_u64().unwrap() >= first + 400);
}

#[test]
fn a_delayed_game_that_has_ended_is_still_shown_late() {
    let sandbox = Sandbox::new();
    let (server, mut ada, [game, resumed]) = with_old_and_new_moves(&sandbox);
    let sealed = ada.resign();

    let (page, position) =
        (format!("/w/{}", text(&game["commitment"])), watch(&server, &game).hear());
    assert_eq!((&position["move"], &position["board"]), (&json!(3), &resumed["board"]));
    assert_eq!(server.get(&page).0, 200);
    server.stop(Signal::TERM);
    database(&sandbox).execute("UPDATE attempts SET ended = ended - 3600000", []).unwrap();
    let server = Server::start(&sandbox);
    assert_eq!((watch(&server, &game).hear(), server.get(&page).0), (sealed, 307));
}
