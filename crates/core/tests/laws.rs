//! Property tests: laws that hold on every board and in every game.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use replay2048_core::{
    Board, Direction, Game, Log, Moves, PackedBoard, Rules, Size, Symmetry, Variant,
};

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

fn rotated_clockwise(board: &Board) -> Board {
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
        for (_, slide) in board.slides() {
            prop_assert_eq!(slide.board.tiles().sum::<u64>(), board.tiles().sum::<u64>());
        }
    }

    #[test]
    fn the_directions_agree_under_rotation(board in boards()) {
        for index in 0..4 {
            let slid_then_rotated = board.slide(Direction::ALL[index]).map(|slide| (rotated_clockwise(&slide.board), slide.merged));
            let rotated_then_slid = rotated_clockwise(&board).slide(Direction::ALL[(index + 1) % 4]);
            prop_assert_eq!(slid_then_rotated, rotated_then_slid.map(|slide| (slide.board, slide.merged)));
        }
    }

    #[test]
    fn a_slide_is_the_same_slide_under_every_symmetry(board in boards()) {
        for symmetry in Symmetry::ALL {
            let image = symmetry.board(&board);
            prop_assert_eq!(image.legal_moves().count(), board.slides().count());
            for (direction, slide) in board.slides() {
                let slid_image = image.slide(symmetry.direction(direction)).unwrap().board;
                prop_assert!(symmetry.maps(&slide.board, &slid_image));
                prop_assert!(!symmetry.maps(&slide.board, &image));
            }
        }
    }

    #[test]
    fn the_symmetries_that_do_not_mirror_are_the_four_rotations(board in boards()) {
        let rotations = std::iter::successors(Some(board), |board| Some(rotated_clockwise(board)));
        let unmirrored = Symmetry::ALL.into_iter().filter(|symmetry| !symmetry.is_mirror());
        let images: HashSet<_> = unmirrored.map(|symmetry| symmetry.board(&board)).collect();
        prop_assert_eq!(images, rotations.take(4).collect());
    }

    #[test]
    fn a_packed_board_agrees_with_the_plain_one(board in boards()) {
        let (rows, columns) = (board.size().rows(), board.size().columns());
        let packed = PackedBoard::of(&board);
        prop_assert_eq!(packed.is_some(), rows <= 4 && columns <= 4);
        if let Some(packed) = packed {
            let images = Symmetry::ALL.map(|symmetry| PackedBoard::of(&symmetry.board(&board)).unwrap());
            prop_assert_eq!(packed.symmetries(rows, columns), images);
            let empties = packed.empties() & PackedBoard::cells(rows, columns);
            prop_assert_eq!(empties.count_ones() as usize, board.empty_cells().count());
            let fours = board.tiles().filter(|&tile| tile == 4).count();
            prop_assert_eq!(packed.holding(2).count_ones() as usize, fours);
        }
    }

    #[test]
    fn the_classic_score_follows_from_the_board_and_the_fours(size in sizes(), seed: u64, tries in directions()) {
        let mut game = Game::new(Variant::new(size, Rules::Classic), seed);
        let mut fours = game.board().tiles().filter(|&tile| tile == 4).count();
        fours += tries.iter().filter_map(|&direction| game.play(direction).ok()).filter(|turn| turn.spawn.tile() == 4).count();
        let from_twos: u64 = game.board().tiles().filter(|&tile| tile > 0).map(|tile| tile * u64::from(tile.ilog2() - 1)).sum();
        prop_assert_eq!(game.score(), from_twos - 4 * fours as u64);
    }

    #[test]
    fn listing_the_spawns_gives_the_same_game(size in sizes(), seed: u64, tries in directions()) {
        let variant = Variant::new(size, Rules::Classic);
        let mut game = Game::new(variant, seed);
        let mut log = Log::listed(variant, &Log::seeded(variant, seed).starting_tiles(), []).unwrap();
        tries.iter().filter_map(|&direction| game.play(direction).ok()).for_each(|turn| log.push(turn.direction, turn.spawn));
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
