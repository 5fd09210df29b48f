//! Honest players, and the boards that they play on.

use rand_xoshiro::rand_core::Rng;
use replay2048_core::{Board, Direction, Game, Log, Rules, Size, Variant};

/// Every size with no more rows than columns. The others are their transposes.
pub(crate) fn sizes() -> impl Iterator<Item = Size> {
    (Size::MIN_SIDE..=Size::MAX_SIDE).flat_map(|rows| {
        (rows..=Size::MAX_SIDE).filter_map(move |columns| Size::new(rows, columns))
    })
}

/// The legal moves, in the order that a player with a corner habit prefers them.
pub(crate) fn legal(board: &Board) -> impl Iterator<Item = Direction> {
    [Direction::Left, Direction::Down, Direction::Right, Direction::Up]
        .into_iter()
        .filter(|&direction| board.slide(direction).is_some())
}

pub(crate) fn at_random(board: &Board, rng: &mut impl Rng) -> Option<Direction> {
    legal(board).max_by_key(|_| rng.next_u64())
}

pub(crate) fn play(
    size: Size,
    seed: u64,
    max_moves: usize,
    mut choose: impl FnMut(&Game) -> Option<Direction>,
) -> Log {
    let variant = Variant::new(size, Rules::Classic);
    let (mut game, mut log) = (Game::new(variant, seed), Log::seeded(variant, seed));
    while let Some(direction) = choose(&game).filter(|_| game.moves() < max_moves) {
        log.push(direction, game.play(direction).unwrap().spawn);
    }
    log
}

/// Each direction in turn.
pub(crate) fn circling(game: &Game) -> Option<Direction> {
    (0..4)
        .map(|turn| Direction::ALL[(game.moves() + turn) % 4])
        .find(|&direction| game.board().slide(direction).is_some())
}

/// The tiles, weighted along a path that winds down to a bottom corner.
pub(crate) fn snake_value(board: &Board) -> f64 {
    let (mut value, mut weight) = (0.0, 1.0);
    for (row, cells) in board.exponents().chunks(board.size().columns()).enumerate() {
        for place in 0..cells.len() {
            let exponent = cells[if row % 2 == 0 { place } else { cells.len() - 1 - place }];
            value += weight * ((1u64 << exponent) & !1) as f64;
            weight *= 1.5;
        }
    }
    value
}

/// The legal move whose afterstate has the highest value.
pub(crate) fn best_by(board: &Board, mut value: impl FnMut(&Board) -> f64) -> Option<Direction> {
    let values =
        Direction::ALL.map(|direction| Some((value(&board.slide(direction)?.board), direction)));
    values.into_iter().flatten().max_by(|one, other| one.0.total_cmp(&other.0)).map(|best| best.1)
}

/// The move that leaves the most empty cells, with no care for where the large tiles are.
pub(crate) fn merging(board: &Board) -> Option<Direction> {
    best_by(board, |afterstate| afterstate.empty_cells().count() as f64)
}

pub(crate) fn snaking(board: &Board) -> Option<Direction> {
    best_by(board, snake_value)
}

/// Keeps a snake with like tiles side by side, and plans three slides ahead, ignoring spawns.
pub(crate) fn planning(board: &Board) -> Option<Direction> {
    fn plan(board: &Board, slides: u32) -> f64 {
        let now = snake_value(board) - 20.0 * roughness(board);
        if slides == 1 {
            return now;
        }
        let next = Direction::ALL.into_iter().filter_map(|direction| board.slide(direction));
        now + next.map(|slide| plan(&slide.board, slides - 1)).fold(now, f64::max)
    }
    best_by(board, |afterstate| plan(afterstate, 3))
}

/// The sum of the differences between neighbours.
pub(crate) fn roughness(board: &Board) -> f64 {
    let (cells, columns) = (board.exponents(), board.size().columns());
    let gap = |one: usize, other: usize| (1u64 << cells[one]).abs_diff(1 << cells[other]) as f64;
    let across =
        (1..cells.len()).filter(|cell| cell % columns != 0).map(|cell| gap(cell, cell - 1));
    across.chain((columns..cells.len()).map(|cell| gap(cell, cell - columns))).sum()
}
