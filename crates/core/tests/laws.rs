//! Laws that hold on every board and in every game.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use replay2048_core::{Board, Direction, Game, Log, Moves, Rules, Size, Variant};

fn sizes() -> impl Strategy<Value = Size> {
    (2..=8usize, 2..=8usize).prop_map(|(rows, columns)| Size::new(rows, columns).unwrap())
}

fn boards() -> impl Strategy<Value = Board> {
    let tile = prop::sample::select(vec![0, 0, 2, 2, 4, 8, 32768, 65536, 131072]);
    (sizes(), prop::collection::vec(tile, 64))
        .prop_map(|(size, tiles)| Board::from_tiles(size, &tiles[..size.cells()]).unwrap())
}

fn directions() -> impl Strategy<Value = Vec<Direction>> {
    prop::collection::vec(prop::sample::select(Direction::ALL.to_vec()), 0..400)
}

fn turned_clockwise(board: &Board) -> Board {
    let (rows, size) = (board.rows(), board.size());
    let tiles =
        (0..size.columns()).flat_map(|column| rows.iter().rev().map(move |row| row[column]));
    Board::from_tiles(Size::new(size.columns(), size.rows()).unwrap(), &tiles.collect::<Vec<_>>())
        .unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2048), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_slide_keeps_the_tile_sum(board in boards()) {
        for slide in Direction::ALL.into_iter().filter_map(|way| board.slide(way)) {
            prop_assert_eq!(slide.board.tiles().sum::<u64>(), board.tiles().sum::<u64>());
        }
    }

    #[test]
    fn the_directions_agree_under_rotation(board in boards()) {
        for way in 0..4 {
            let slid_then_turned = board.slide(Direction::ALL[way]).map(|s| (turned_clockwise(&s.board), s.merged));
            let turned_then_slid = turned_clockwise(&board).slide(Direction::ALL[(way + 1) % 4]);
            prop_assert_eq!(slid_then_turned, turned_then_slid.map(|s| (s.board, s.merged)));
        }
    }

    #[test]
    fn the_classic_score_follows_from_the_board_and_the_fours(size in sizes(), seed: u64, tries in directions()) {
        let mut game = Game::new(Variant::new(size, Rules::Classic), seed);
        let mut fours = game.board().tiles().filter(|&tile| tile == 4).count();
        fours += tries.iter().filter_map(|&way| game.play(way).ok()).filter(|turn| turn.spawn.tile() == 4).count();
        let from_twos: u64 = game.board().tiles().filter(|&t| t > 0).map(|t| t * u64::from(t.ilog2() - 1)).sum();
        prop_assert_eq!(game.score(), from_twos - 4 * fours as u64);
    }

    #[test]
    fn listing_the_spawns_gives_the_same_game(size in sizes(), seed: u64, tries in directions()) {
        let variant = Variant::new(size, Rules::Classic);
        let mut game = Game::new(variant, seed);
        let mut log = Log::listed(variant, &Log::seeded(variant, seed).starting_tiles(), []).unwrap();
        tries.iter().filter_map(|&way| game.play(way).ok()).for_each(|turn| log.push(turn.direction, turn.spawn));
        let end = log.play_out().game;
        prop_assert_eq!((end.board(), end.score(), end.moves()), (game.board(), game.score(), game.moves()));
    }

    #[test]
    fn packed_moves_behave_as_a_list(mut list in directions(), keep in 0..400usize) {
        let mut moves: Moves = list.iter().copied().collect();
        moves.truncate(keep);
        list.truncate(keep);
        prop_assert_eq!(moves.iter().collect::<Vec<_>>(), list);
        prop_assert_eq!(Moves::from_packed(moves.as_packed(), moves.len()), Some(moves));
    }
}
