//! Tests the rules against games from a separate implementation, and against worked examples.

use replay2048_core::{
    Blocked, Board, Direction, Fault, Game, InvalidBoard, InvalidLog, Log, Moves, Rules, Size,
    Spawn, Variant,
};
use serde_json::{Value, json};

fn board(size: &str, tiles: &[u64]) -> Board {
    Board::from_tiles(size.parse().unwrap(), tiles).unwrap()
}

fn spawn(cell: usize, tile: u64) -> Spawn {
    Spawn::new(cell, tile).unwrap()
}

#[test]
fn every_test_vector_plays_to_its_expected_result() {
    let vectors = include_str!("rules-vectors.jsonl").lines();
    assert_eq!(vectors.clone().count(), 18);
    for line in vectors {
        let vector: Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| vector[key].as_str().unwrap();
        let variant = Variant::new(text("size").parse().unwrap(), text("rules").parse().unwrap());
        let log =
            Log::from_moves(variant, text("seed").parse().unwrap(), text("moves").parse().unwrap());
        let played = log.play_out();
        assert_eq!(json!(played.game.board().rows()), vector["board"], "{line}");
        assert_eq!(json!(played.game.score()), vector["score"], "{line}");
        assert_eq!(json!(played.game.is_over()), vector["over"], "{line}");
        assert_eq!(json!(played.fault.map(Fault::number)), vector["illegal_move"], "{line}");
        assert_eq!(log.steps().last().map_or(log.start(), |step| step.after), played.game);
    }
}

#[test]
fn merging_starts_at_the_wall_and_happens_once() {
    for (row, direction, expected, merged) in [
        ([4, 4, 4, 0], Direction::Left, [8, 4, 0, 0], 8),
        ([4, 4, 4, 0], Direction::Right, [0, 0, 4, 8], 8),
        ([2, 2, 4, 0], Direction::Left, [4, 4, 0, 0], 4),
        ([2, 2, 2, 2], Direction::Left, [4, 4, 0, 0], 8),
        ([131072, 0, 131072, 0], Direction::Left, [262144, 0, 0, 0], 262144),
        ([1 << 40, 1 << 40, 0, 0], Direction::Left, [1 << 41, 0, 0, 0], 1 << 41),
    ] {
        let slide = board("2x4", &[row, [0; 4]].concat()).slide(direction).unwrap();
        assert_eq!((&slide.board.rows()[0][..], slide.merged), (&expected[..], merged));
    }
}

#[test]
fn motions_say_which_tile_went_where() {
    let motions = board("2x4", &[4, 0, 4, 4, 0, 0, 0, 2]).motions(Direction::Left);
    let motions: Vec<_> =
        motions.iter().map(|motion| (motion.from, motion.to, motion.merges)).collect();
    assert_eq!(motions, [(0, 0, false), (2, 0, true), (3, 1, false), (7, 4, false)]);
}

#[test]
fn a_full_board_with_a_merge_left_is_not_over() {
    assert!(!board("2x2", &[2, 4, 2, 8]).is_over());
    assert!(board("2x2", &[2, 4, 4, 2]).is_over());
}

#[test]
fn a_blocked_move_takes_no_draw() {
    let start = Game::from_board(board("2x2", &[2, 0, 0, 0]), Rules::Classic, 1);
    let mut game = start.clone();
    assert_eq!(game.play(Direction::Left), Err(Blocked));
    assert_eq!(game, start);
}

#[test]
fn a_game_is_won_at_2048_and_goes_on() {
    let mut game = Game::from_board(board("2x3", &[1024, 1024, 0, 0, 0, 0]), Rules::Classic, 1);
    assert!(!game.is_won());
    game.play(Direction::Left).unwrap();
    assert!(game.is_won() && !game.is_over());
}

#[test]
fn a_listed_spawn_needs_an_empty_cell() {
    for cell in [3, 16] {
        let turns = [(Direction::Right, spawn(cell, 2))];
        let log = Log::listed(Variant::default(), &[spawn(0, 2)], turns).unwrap();
        let played = log.play_out();
        assert_eq!((played.fault, played.game), (Some(Fault::Occupied { number: 1 }), log.start()));
    }
}

#[test]
fn a_listed_start_is_checked() {
    let [a, b, c] = [0, 1, 2].map(|cell| spawn(cell, 4));
    for start in [&[][..], &[a, a], &[a, b, c], &[spawn(16, 2)]] {
        assert_eq!(Log::listed(Variant::default(), start, []), Err(InvalidLog::Start));
    }
    let counted = Variant::new(Size::default(), Rules::Moves);
    assert_eq!(Log::listed(counted, &[a], []), Err(InvalidLog::StartingFour));
}

#[test]
fn bad_values_are_refused() {
    for text in ["1x4", "4x9", "4", "x", "4x4x4", "-4x4"] {
        assert!(text.parse::<Size>().is_err(), "{text}");
    }
    for tile in [1, 3, 1 << 63] {
        assert_eq!(
            Board::from_tiles("2x2".parse().unwrap(), &[tile, 0, 0, 0]),
            Err(InvalidBoard::Tile(tile))
        );
    }
    let error = "L←x".parse::<Moves>().unwrap_err();
    assert_eq!((error.found, error.offset), ('x', 4));
    assert_eq!(Moves::from_packed(&[0b0100], 1), None);
    assert_eq!(Moves::from_packed(&[], 1), None);
}
