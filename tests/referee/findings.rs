//! What the engine finds in a contest's games: perfect play, and accuracy.

use std::ops::ControlFlow;

use replay2048_analysis::Engine;
use replay2048_analysis::tables::Exact;
use replay2048_core::{Board, Size};
use serde_json::{Value, json};

use crate::rig::{Server, cup, database, eventually, slide};
use crate::sandbox::{Sandbox, columns};

/// Plays a game of 2x4 from its table, without saying that it is a program.
fn play_perfectly(server: &Server, token: &str, engine: &mut Engine) {
    let (mut player, game) = server.start_attempt("cup", token);
    let mut rows: Vec<Vec<u64>> = serde_json::from_value(game["board"].clone()).unwrap();
    let board = |rows: &[Vec<u64>]| Board::from_tiles(size(), &rows.concat()).unwrap();
    while let Some(best) = engine.best_move(&board(&rows)) {
        let dealt = player.ask(slide(best.letter()));
        let [row, column, tile] =
            ["row", "column", "tile"].map(|key| dealt["spawn"][key].as_u64().unwrap());
        rows = board(&rows).slide(best).unwrap().board.rows();
        rows[row as usize][column as usize] = tile;
    }
    assert_eq!(player.hear()["type"], "sealed");
}

fn size() -> Size {
    "2x4".parse().unwrap()
}

fn is_as_expected(rows: &[Value]) -> bool {
    columns(rows, &["player", "accuracy"]) == json!([["ada", 100.0], ["bo", null]])
        && rows[0]["evidence"].to_string().contains("it made the move of perfect play")
}

#[test]
fn perfect_play_is_flagged_and_every_kind_of_standings_shows_its_accuracy() {
    let sandbox = Sandbox::new();
    // Most games are long enough to be flagged, but the referee picks the tiles.
    let tokens = cup(&sandbox, "--size 2x4 --count mean:10", "ada bo");
    let server = Server::start(&sandbox);
    let table = Exact::build(size(), |_| ControlFlow::Continue(())).unwrap();
    let mut engine = Engine::default().with_table(table);
    (0..10).for_each(|_| play_perfectly(&server, &tokens[0], &mut engine));
    server.start_attempt("cup", &tokens[1]).0.resign();

    eventually(|| {
        let rows = server.get_json("/api/contests/cup/standings");
        is_as_expected(rows.as_array().unwrap()).then_some(())
    });
    eventually(|| String::from_utf8(server.get("/c/cup").1).unwrap().find(">100.0%<"));
    drop(server);

    let forget = "UPDATE attempts SET findings = NULL, is_reviewed = 0, accuracy = NULL";
    database(&sandbox).execute_batch(forget).unwrap();
    eventually(|| {
        is_as_expected(&sandbox.run("contest standings cup --json").exits(0).rows()).then_some(())
    });
    sandbox.run("contest export cup out").exits(0);
    assert!(String::from_utf8(sandbox.read("out/index.html")).unwrap().contains(">100.0%<"));
    let rows = sandbox.run("contest check out --json").exits(3).rows();
    assert!(is_as_expected(&rows), "{rows:?}");
}

#[test]
fn standings_are_shown_even_if_a_table_cannot_be_stored() {
    let sandbox = Sandbox::new();
    let tokens = cup(&sandbox, "--size 2x3", "ada");
    sandbox.write("home/referee/tables", "a file in the folder's place");
    let server = Server::start(&sandbox);
    let sealed = server.start_attempt("cup", &tokens[0]).0.finish().1;
    let expected = json!([["ada", sealed["score"]]]);
    let rows = server.get_json("/api/contests/cup/standings");
    assert_eq!(columns(rows.as_array().unwrap(), &["player", "score"]), expected);
    let rows = sandbox.run("contest standings cup --json").exits(0).rows();
    assert_eq!(columns(&rows, &["player", "score"]), expected);
}
