//! `rank`: standings, reasons and flags.

use replay2048_core::{Direction, Game, Rules, Variant};
use serde_json::json;

use crate::sandbox::{Sandbox, columns};

/// Plays up to `count` moves on a 5x5 board. Each is the first legal direction, starting from the
/// index that `first_choice` gives.
fn moves(seed: u64, count: usize, first_choice: impl Fn(&Game) -> usize) -> String {
    let mut game = Game::new(Variant::new("5x5".parse().unwrap(), Rules::Classic), seed);
    let play = |_| {
        let first = first_choice(&game);
        (0..4)
            .find_map(|turn| game.play(Direction::ALL[(first + turn) % 4]).ok())
            .map(|turn| turn.direction.letter())
    };
    (0..count).map_while(play).collect()
}

fn enter(sandbox: &Sandbox, file: &str, header: &str, moves: &str) {
    let seed = if header.contains("seed") { "" } else { "seed: 1\n" };
    sandbox.write(&format!("in/{file}.txt"), format!("size: 5x5\n{seed}{header}\n{moves}"));
}

fn contest() -> Sandbox {
    let sandbox = Sandbox::new();
    let game = |count: usize, offset: usize| moves(1, count, |game| game.moves() + offset);
    enter(&sandbox, "ada/first", "player: ada", &game(40, 0));
    enter(&sandbox, "ada/second", "player: ada", &game(140, 1));
    enter(&sandbox, "bo/game", "player: =cmd|'/c calc'!A1", &game(100, 2));
    enter(&sandbox, "cy/nameless", "", &game(100, 2));
    enter(&sandbox, "di/low", "player: di", &game(20, 3));
    enter(&sandbox, "ed/helped", "player: ed\nassisted: yes", &game(150, 3));
    enter(&sandbox, "fay/robot", "player: fay\nbot: yes", &game(150, 0));
    enter(&sandbox, "gus/boast", "player: gus\nscore: 99999", &game(30, 1));
    enter(&sandbox, "hal/other", "player: hal\nseed: 2", &moves(2, 50, Game::moves));
    sandbox.write("in/ivy/listed.txt", "size: 5x5\nstart: 2a1 2b1\nL=2e5");
    sandbox.write("in/readme", "hello");
    sandbox
}

#[test]
fn every_entry_is_ranked_or_given_its_reason() {
    let sandbox = contest();
    insta::assert_snapshot!("table", sandbox.run("rank in --seed 1 --size 5x5").exits(0).out);
    insta::assert_snapshot!("csv", sandbox.run("rank in/ada in/bo in/readme --csv").exits(0).out);
    insta::assert_snapshot!("json", sandbox.run("rank in/ada in/readme --json").exits(0).out);
}

#[test]
fn seeds_are_ranked_separately_without_any_seed_and_listed_games_always_are() {
    let sandbox = contest();
    let ranks = |options: &str| {
        let rows = sandbox
            .run(&format!(
                "rank in/di in/ed in/fay in/hal in/ivy --json --player-from folder {options}"
            ))
            .exits(0)
            .rows();
        columns(&rows, &["player", "rank"])
    };
    assert_eq!(
        ranks(""),
        json!([["di", 1], ["hal", 1], ["ed", null], ["fay", null], ["ivy", null]])
    );
    assert_eq!(
        ranks("--any-seed --admit listed,bot"),
        json!([["fay", 1], ["hal", 2], ["di", 3], ["ivy", 1], ["ed", null]])
    );
    assert_eq!(
        ranks("--seed 1 --size 5x5 --admit assisted,listed"),
        json!([["ed", 1], ["di", 2], ["ivy", 1], ["fay", null], ["hal", null]])
    );
    assert_eq!(sandbox.run("rank in/di --json --player-from file").row()["player"], "low");
    enter(&sandbox, "di/ada/sneak", "", "");
    let rows = sandbox.run("rank in --json --player-from folder").rows();
    assert_eq!(
        rows.iter().find(|row| row["file"] == "in/di/ada/sneak.txt").unwrap()["player"],
        "di"
    );
    sandbox.run("rank missing").fails(2, "missing: cannot be read");
    std::fs::create_dir(sandbox.path("empty")).unwrap();
    sandbox.run("rank empty").fails(2, "no replays");
}

#[test]
fn copies_are_flagged_on_both_sides_and_keep_their_ranks() {
    let sandbox = Sandbox::new();
    let parting_at =
        |at: usize| moves(1, 300, move |game| game.moves() + if game.moves() < at { 0 } else { 2 });
    let short = moves(1, 30, |_| 1);
    enter(&sandbox, "a-original", "", &parting_at(300));
    enter(&sandbox, "b-cut", "", &parting_at(300)[..160]);
    enter(&sandbox, "c-played-on", "", &parting_at(200));
    enter(&sandbox, "d-honest", "", &parting_at(150));
    enter(&sandbox, "e-timed", "player: e", &format!("{short}+100"));
    enter(&sandbox, "f-retimed", "player: f", &format!("{short}+50"));
    enter(&sandbox, "g-once", "player: g", &short[..20]);
    enter(&sandbox, "h-twice", "player: g", &short[..20]);
    let mut rows = sandbox.run("rank in --json").exits(0).rows();
    rows.sort_by_key(|row| row["file"].to_string());
    let flagged: Vec<bool> = rows.iter().map(|row| row["flags"] == json!(["copy"])).collect();
    assert_eq!(flagged, [true, true, true, false, true, true, false, false]);
    assert!(rows[..5].iter().all(|row| row["rank"].is_u64()));
}

#[test]
fn a_player_who_peeks_is_flagged_lucky() {
    fn room(game: &Game, direction: usize, depth: u32) -> usize {
        let mut next = game.clone();
        match next.play(Direction::ALL[direction]) {
            Err(_) => 0,
            Ok(_) if depth == 1 => next.board().empty_cells().count(),
            Ok(_) => (0..4).map(|direction| room(&next, direction, depth - 1)).max().unwrap(),
        }
    }
    let sandbox = Sandbox::new();
    enter(
        &sandbox,
        "peeks",
        "",
        &moves(1, 600, |game| (0..4).max_by_key(|&direction| room(game, direction, 3)).unwrap()),
    );
    let row = sandbox.run("rank in --json").exits(0).row();
    assert_eq!((&row["rank"], &row["flags"]), (&json!(1), &json!(["lucky"])));
}
