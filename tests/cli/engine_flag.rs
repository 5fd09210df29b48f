//! The `engine` flag, and accuracy in standings.

use replay2048_analysis::Engine;
use replay2048_core::{Board, Deal, Direction, Log, Variant};
use replay2048_record::seal::{Attempt, Signer};
use replay2048_record::{Coding, Moment, Replay};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, columns};

/// A refereed game of up to `moves` moves, each of which the referee timed at `millis`.
fn sealed(
    player: &str,
    moves: usize,
    millis: u32,
    mut choose: impl FnMut(&Board) -> Option<Direction>,
) -> Replay {
    let (secret, nonce) = ([player.as_bytes()[0]; 32], [0; 16]);
    let deal = Deal::new(secret, nonce);
    let (mut game, mut turns) = (deal.start(Variant::default()).start(), Vec::new());
    while let Some(direction) = choose(game.board()).filter(|_| turns.len() < moves) {
        deal.play(&mut game, direction).unwrap();
        turns.push((direction, millis));
    }
    let started: Moment = "2026-01-01T00:00:00Z".parse().unwrap();
    let attempt = Attempt::new("cup".parse().unwrap(), player.into(), 1, (secret, nonce), started);
    Signer::new(&[7; 32]).seal(attempt, Variant::default(), turns).unwrap()
}

#[test]
fn an_engine_is_flagged_from_untimed_moves_and_keeps_its_rank() {
    let sandbox = Sandbox::new();
    let (mut log, mut engine) =
        (Log::seeded(Variant::default(), 1), Engine::with_depth(2).unwrap());
    let mut game = log.start();
    for _ in 0..400 {
        let best = engine.best_move(game.board()).unwrap();
        log.push(best, game.play(best).unwrap().spawn);
    }
    sandbox.write("in/ada.r2048", Replay::new(log).unwrap().to_binary(Coding::Plain));

    let row = sandbox.run("rank in --json --jobs 1").exits(0).row();
    assert_eq!((&row["rank"], &row["flags"]), (&json!(1), &json!(["engine"])));
    let evidence = row["evidence"][0].as_str().unwrap();
    assert!(evidence.starts_with("it made the engine's move, at depth 2, in "), "{evidence}");
    assert_eq!(sandbox.run("rank in --json --jobs 4").exits(0).row(), row);
    assert!(sandbox.run("rank in").exits(0).out.contains(evidence));
}

#[test]
fn speed_counts_only_when_a_referee_timed_it_and_the_moves_are_good() {
    let mut engine = Engine::with_depth(1).unwrap();
    let mut best = |board: &Board| engine.best_move(board);
    let corner = |board: &Board| {
        Direction::ALL.into_iter().find(|&direction| board.slide(direction).is_some())
    };

    // These games are too short to be flagged for their moves alone.
    let mut self_timed = Replay::new(sealed("dee", 90, 2, &mut best).log().clone()).unwrap();
    self_timed.set_times(vec![Some(2); 90]).unwrap();
    let mut untimed = sealed("eve", 90, 2, &mut best);
    untimed.clear_times();
    let entries = [
        ("ada", sealed("ada", 90, 2, &mut best)),
        ("bob", sealed("bob", 90, 400, &mut best)),
        ("cy", sealed("cy", 90, 2, corner)),
        ("dee", self_timed),
        ("eve", untimed),
    ];
    let sandbox = Sandbox::new();
    for (player, replay) in entries {
        sandbox.write(&format!("in/{player}.r2048"), replay.to_binary(Coding::Plain));
    }

    let mut rows = sandbox.run("rank in --admit listed --json").exits(0).rows();
    rows.sort_by_key(|row| row["player"].to_string());
    assert_eq!(
        columns(&rows, &["player", "status", "flags"]),
        json!([
            ["ada", "verified", ["engine"]],
            ["bob", "verified", []],
            ["cy", "verified", []],
            ["dee", "legal", []],
            ["eve", "verified", []],
        ])
    );
    let evidence = rows[0]["evidence"][0].as_str().unwrap();
    assert!(evidence.starts_with("90 of its moves were witnessed at a mean of 2 ms"), "{evidence}");
}

#[test]
fn perfect_play_on_a_small_board_is_flagged_and_sound_play_is_not() {
    let sandbox = Sandbox::new();
    sandbox.run("bot --size 2x4 --seed 7 -o in").exits(0);
    // With no table, the engine plays well but calls close choices in its own way.
    let variant = Variant::new("2x4".parse().unwrap(), Default::default());
    let (mut log, mut engine) = (Log::seeded(variant, 7), Engine::with_depth(4).unwrap());
    let mut game = log.start();
    while let Some(best) = engine.best_move(game.board()) {
        log.push(best, game.play(best).unwrap().spawn);
    }
    sandbox.write("in/sound.r2048", Replay::new(log).unwrap().to_binary(Coding::Plain));

    let rows = sandbox.run("rank in --admit bot --player-from file --json").exits(0).rows();
    let is_perfect = |row: &Value| row["evidence"].to_string().contains("move of perfect play");
    let found: Vec<_> =
        rows.iter().map(|row| (is_perfect(row), row["accuracy"] == 100.0)).collect();
    assert_eq!(found, [(true, true), (false, false)]);
}

#[test]
fn standings_review_the_leaders_unless_all_games_are_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.run("bot --size 2x3 --seed 1 --games 250 -o in").exits(0);
    let rank = "rank in --any-seed --admit bot --player-from file --json";
    let reviewed = |rows: &[Value]| rows.iter().filter(|row| row["accuracy"] == 100.0).count();

    let leaders = sandbox.run(rank).exits(0);
    let all = sandbox.run(&format!("{rank} --review all")).exits(0);
    assert!(leaders.err.contains("--review all also finds the accuracy of"), "{}", leaders.err);
    assert!(!all.err.contains("--review all"), "{}", all.err);
    assert_eq!(leaders.rows()[..20], all.rows()[..20]);
    assert!((20..reviewed(&all.rows())).contains(&reviewed(&leaders.rows())));
}
