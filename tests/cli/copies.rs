//! The `copy` flag, and how `import` recognises a game that it already has.

use replay2048_core::{Direction, Game, Log, Rules, Size, Spawn, Variant};
use replay2048_record::{Coding, Replay};
use serde_json::json;

use crate::sandbox::Sandbox;

/// Plays up to `count` moves. Each is the first legal direction, starting from the index that
/// `first_choice` gives.
fn game(size: &str, seed: u64, count: usize, mut first_choice: impl FnMut(&Game) -> usize) -> Log {
    let mut log = Log::seeded(Variant::new(size.parse().unwrap(), Rules::Classic), seed);
    let mut game = log.start();
    while game.moves() < count {
        let first = first_choice(&game);
        let Some(turn) =
            (0..4).find_map(|direction| game.play(Direction::ALL[(first + direction) % 4]).ok())
        else {
            break;
        };
        log.push(turn.direction, turn.spawn);
    }
    log
}

/// The same game with listed spawns and its starting tiles swapped, on a mirrored or rotated board.
/// `cell` maps each cell, and `directions` names what U, R, D and L become.
fn listed(log: &Log, size: Size, cell: impl Fn(usize, usize) -> usize, directions: &str) -> Log {
    let moved = |spawn: Spawn| {
        let (row, column) = log.variant().size().locate(spawn.cell());
        Spawn::new(cell(row, column), spawn.tile()).unwrap()
    };
    let turned = |direction: Direction| {
        Direction::from_char(directions.chars().nth(direction as usize).unwrap()).unwrap()
    };
    let start: Vec<Spawn> = log.starting_tiles().into_iter().rev().map(moved).collect();
    let turns = log.steps().map(|step| (turned(step.turn.direction), moved(step.turn.spawn)));
    Log::listed(Variant::new(size, Rules::Classic), &start, turns).unwrap()
}

fn enter(sandbox: &Sandbox, player: &str, file: &str, log: &Log) {
    let replay = Replay::new(log.clone()).unwrap();
    sandbox.write(&format!("in/{player}/{file}"), replay.to_binary(Coding::Plain));
}

/// The evidence against each flagged file, in order of name.
fn evidence(sandbox: &Sandbox) -> Vec<String> {
    let rows = sandbox.run("rank in --admit listed --player-from folder --json").exits(0).rows();
    let flagged = rows.iter().filter(|row| row["flags"] != json!([]));
    let mut lines: Vec<_> = flagged
        .map(|row| format!("{} {}", row["file"], row["evidence"][0]).replace('"', ""))
        .collect();
    lines.sort();
    lines
}

/// Returns two games that open with different moves, but have the same boards from move `length`
/// on.
fn rejoining(length: u32, moves: usize) -> (Log, Log) {
    let pairs = (0..).find_map(|seed| {
        let original = game("5x5", seed, moves, Game::moves);
        let opening = |log: &Log| log.steps().take(length as usize).collect::<Vec<_>>();
        let detours = (0..4usize.pow(length)).map(|directions| {
            game("5x5", seed, length as usize, |game| directions >> (2 * game.moves()))
        });
        let (usual, last) = (opening(&original), length as usize - 1);
        let mut copy = detours.into_iter().find(|detour| {
            let steps = opening(detour);
            steps[last].after == usual[last].after
                && steps[0].turn.direction != usual[0].turn.direction
                && (last == 0 || steps[0].after != usual[0].after)
        })?;
        original
            .steps()
            .skip(length as usize)
            .for_each(|step| copy.push(step.turn.direction, step.turn.spawn));
        Some((original, copy))
    });
    pairs.unwrap()
}

#[test]
fn another_move_to_the_same_board_is_the_same_game() {
    let (sandbox, (original, copy)) = (Sandbox::new(), rejoining(1, 100));
    enter(&sandbox, "ada", "g", &original);
    enter(&sandbox, "eve", "g", &copy);
    assert_eq!(
        evidence(&sandbox),
        [
            "in/ada/g the same game as in/eve/g, under another name or with other times",
            "in/eve/g the same game as in/ada/g, under another name or with other times"
        ]
    );
    let rows = sandbox.run("verify in --json").exits(0).rows();
    assert_ne!(rows[0]["id"], rows[1]["id"]);
    assert_eq!(sandbox.run("import in").exits(0).out.matches("already").count(), 1);
}

#[test]
fn a_detour_that_rejoins_the_original_is_flagged() {
    let (sandbox, (original, copy)) = (Sandbox::new(), rejoining(2, 200));
    enter(&sandbox, "ada", "g", &original);
    enter(&sandbox, "eve", "g", &copy);
    assert_eq!(evidence(&sandbox)[1], "in/eve/g its moves 41 to 200 are those of in/ada/g");
}

#[test]
fn a_mirrored_or_turned_game_is_the_same_game() {
    let (sandbox, original) = (Sandbox::new(), game("4x5", 1, 100, Game::moves));
    let (wide, tall) = (original.variant().size(), "5x4".parse().unwrap());
    enter(&sandbox, "ada", "g", &original);
    enter(
        &sandbox,
        "bo",
        "swapped",
        &listed(&original, wide, |row, column| row * 5 + column, "URDL"),
    );
    enter(
        &sandbox,
        "cy",
        "mirrored",
        &listed(&original, wide, |row, column| row * 5 + 4 - column, "ULDR"),
    );
    enter(
        &sandbox,
        "di",
        "turned",
        &listed(&original, tall, |row, column| column * 4 + 3 - row, "RDLU"),
    );
    enter(&sandbox, "ed", "honest", &game("4x5", 1, 100, |_| 0));
    let flagged = evidence(&sandbox);
    assert!(
        flagged.len() == 4 && flagged.iter().all(|line| line.contains("the same game")),
        "{flagged:?}"
    );
    assert_eq!(sandbox.run("import in").exits(0).out.matches(": imported").count(), 2);
}

#[test]
fn a_players_own_game_in_other_formats_is_no_copy() {
    let (sandbox, log) = (Sandbox::new(), game("5x5", 1, 200, Game::moves));
    enter(&sandbox, "ada", "g", &log);
    let mut timed = Replay::new(log).unwrap();
    timed.set_times(vec![Some(100); 200]).unwrap();
    sandbox.write("in/ada/timed", timed.to_text().unwrap());
    sandbox.write("in/ada/code", timed.to_share_code());
    sandbox.write("in/ada/listed", timed.to_vrs().unwrap());
    assert_eq!(evidence(&sandbox), [""; 0]);
}

#[test]
fn honest_games_on_the_smallest_board_are_not_flagged() {
    let (sandbox, mut random) = (Sandbox::new(), 1usize);
    for player in 0..100 {
        let log = game("2x2", 1, 100, |_| {
            random = random * 75 % 65_537;
            random / 7
        });
        enter(&sandbox, &format!("p{player}"), "g", &log);
    }
    assert_eq!(evidence(&sandbox), [""; 0]);
}
