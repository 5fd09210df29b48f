//! Two games side by side.

use cursive::event::Key;
use replay2048_core::Direction::{Left, Up};
use replay2048_core::{Direction, Log, Spawn, Variant};
use replay2048_record::Replay;

use super::rig::*;
use crate::Compare;

fn compare(first: &Replay, second: &Replay) -> Rig {
    Rig::new(Compare::new(first.clone(), second.clone()))
}

/// The same game up to `at`, and then another move.
fn detour(from: &Replay, at: usize) -> Replay {
    let mut replay = from.clone();
    replay.truncate(at);
    let mut game = replay.log().play_out().game;
    let mut others =
        Direction::ALL.into_iter().filter(|&other| Some(other) != from.log().moves().get(at));
    let turn = others.find_map(|direction| game.play(direction).ok()).unwrap();
    replay.push(turn.direction, turn.spawn, Some(400)).unwrap();
    replay
}

/// A 4x4 game from its position after `skipped` moves, mirrored left to right, with listed spawns.
fn mirrored(from: &Replay, skipped: usize) -> Replay {
    let flip = |cell: usize, tile| Spawn::new(cell ^ 3, tile);
    let steps: Vec<_> = from.log().steps().skip(skipped).collect();
    let tiles = steps[0].before.tiles().enumerate().filter(|&(_, tile)| tile > 0);
    let start: Vec<_> = tiles.map(|(cell, tile)| flip(cell, tile).unwrap()).collect();
    let mut log = Log::listed(variant("4x4"), &start, []).unwrap();
    for turn in steps.iter().map(|step| step.turn) {
        let direction = Direction::ALL[(4 - turn.direction as usize) % 4];
        log.push(direction, flip(turn.spawn.cell(), turn.spawn.tile()).unwrap());
    }
    Replay::new(log).unwrap()
}

#[test]
fn two_tries_at_one_seed_part_where_their_moves_differ() {
    let first = circling("4x4", 42, 60);
    let mut rig = compare(&first, &detour(&first, 37));
    rig.shows("37 moves in common").shows("The same boards up to move 37.");
    rig.press(".").snapshot("compare").press("→").shows("Apart from here to the end.");
    rig.press(".").shows("neither part nor meet after").key(Key::End);
    rig.shows("Move 60 / 60 Move 38 / 38").press(",").shows("Move 37 / 60 Move 37 / 38");
    rig.press("?").snapshot("help_comparing");
}

#[test]
fn a_mirrored_copy_is_shown_to_match() {
    let first = circling("4x4", 42, 60);
    let mut rig = compare(&first, &mirrored(&first, 0));
    rig.shows("The same game · B is shown mirrored to match").press("5");
    for row in rig.screen().lines().skip(2).take(13) {
        let cells: Vec<char> = format!("{row:81}").chars().skip(1).collect();
        assert_eq!(cells[..40], cells[40..], "{}", rig.screen());
    }
}

#[test]
fn a_stretch_is_lined_up_when_one_game_reaches_it_later() {
    // This game starts from one tile, so its second board can be another game's first.
    let mut log = Log::listed(variant("4x4"), &[Spawn::new(5, 2).unwrap()], []).unwrap();
    let mut game = log.start();
    for direction in Direction::ALL.into_iter().cycle() {
        game.play(direction).into_iter().for_each(|turn| log.push(direction, turn.spawn));
        if game.moves() == 60 {
            break;
        }
    }
    let first = Replay::new(log).unwrap();
    let mut rig = compare(&first, &mirrored(&first, 1));
    rig.shows("59 moves in common").shows("They meet at A's move 1, B's 0.");
    rig.press(".").shows("Move 1 / 60 Move 0 / 59").press("↓").shows("Move 11 / 60 Move 10 / 59");
    rig.shows("The same boards from here to the end.").press("t").shows("needs two timed games");
}

#[test]
fn a_set_up_game_is_lined_up_with_the_game_that_its_board_came_from() {
    let whole = circling("4x4", 42, 60);
    let board = whole.log().steps().nth(30).unwrap().before;
    let set_up = Replay::new(Log::set_up(board, Default::default(), 1).unwrap()).unwrap();
    let mut rig = compare(&whole, &set_up);
    rig.shows("One board in common").press(".").shows("Move 30 / 60 Move 0 / 0");
}

#[test]
fn games_that_part_can_meet_again() {
    let game = |turns: [(Direction, usize); 3]| {
        let turns = turns.map(|(direction, cell)| (direction, Spawn::new(cell, 2).unwrap()));
        Replay::new(Log::listed(variant("3x3"), &[Spawn::new(4, 4).unwrap()], turns).unwrap())
            .unwrap()
    };
    let first = game([(Left, 2), (Up, 8), (Left, 4)]);
    let mut rig = compare(&first, &game([(Up, 2), (Left, 8), (Left, 4)]));
    rig.shows("2 boards in common, in 2 stretches").shows("A plays left, and B plays up");
    rig.press("→").shows("They meet at move 3.").press(".").shows("Move 3 / 3 Move 3 / 3");
}

#[test]
fn by_time_the_faster_game_runs_ahead() {
    let (slow, mut fast) = (circling("4x4", 42, 60), circling("4x4", 42, 60));
    fast.set_times(vec![Some(100); 60]).unwrap();
    let mut rig = Rig::new(Compare::new(slow, fast).at(5));
    rig.press("t").shows("by time, 0:02").shows("Move 5 / 60 Move 20 / 60");
    rig.press(" ").wait(500).shows("Move 7 / 60 Move 30 / 60").shows("B is ahead by ");
    rig.press("t").shows("Move 7 / 60 Move 7 / 60");
}

#[test]
fn any_two_games_can_be_compared() {
    let moves = "RLDLRLDLLULLDLLLDDDLRDLDLLDLDRDLDDLDRU".parse().unwrap();
    let illegal = Replay::new(Log::from_moves(Variant::default(), 15, moves)).unwrap();
    let mut rig = compare(&circling("2x3", 1, 999), &illegal);
    rig.key(Key::End).shows("Nothing in common").shows("Next game over Next an illegal move");
    rig.draws_at_any_size();
    compare(&circling("8x8", 1, 900), &circling("8x8", 1, 700)).press(".").snapshot("compare_8x8");
    let empty = circling("2x2", 1, 0);
    compare(&empty, &empty).press(" .t→").shows("The same game");
}
