//! The engine for 4x4, 3x4 and 3x3: a `network`, and the `search` of a `tree` that it guides.
//!
//! `calibration` turns the search's values into points and chances. The examples `train` and
//! `calibrate` make the files in `trained`, and include the modules that they need.

mod calibration;
#[allow(dead_code, reason = "only the trainer writes weights")]
mod network;
mod search;
mod tree;

use std::sync::OnceLock;

use replay2048_core::{Board, Direction, PackedBoard, Size, Symmetry};

use self::calibration::Calibration;
use self::network::Network;
use self::network::shape::Shape;
use self::search::Search;
use self::tree::Tree;
use crate::engine::risk::risks;
use crate::engine::{Assessment, Outlook, Values};

/// The weights and the calibration for each of [`Shape::ALL`].
const FILES: [(&[u8], &str); 3] = [
    (include_bytes!("trained/4x4.deflate"), include_str!("trained/4x4.txt")),
    (include_bytes!("trained/3x4.deflate"), include_str!("trained/3x4.txt")),
    (include_bytes!("trained/3x3.deflate"), include_str!("trained/3x3.txt")),
];

const _: () = assert!(
    FILES[0].0.len() + FILES[1].0.len() + FILES[2].0.len() <= 9_700_000,
    "a package may have at most 10 MB"
);

/// A risk allows for any reply whose static value is at least this share of the best.
const PLAUSIBLE_SHARE: f32 = 0.5;

fn trained(shape: usize) -> &'static (Network, Calibration) {
    static TRAINED: [OnceLock<(Network, Calibration)>; 3] = [const { OnceLock::new() }; 3];
    let (weights, calibration) = FILES[shape];
    TRAINED[shape]
        .get_or_init(|| (Network::read(Shape::ALL[shape], weights), Calibration::read(calibration)))
}

/// A search tree for each shape, set up when it is first needed.
#[derive(Default)]
pub(crate) struct Learned([Option<Box<Tree>>; 3]);

/// A board as a network takes it.
struct Input {
    /// An index into [`Shape::ALL`].
    shape: usize,
    board: PackedBoard,
    /// How the real board was turned. A board and its mirror images all give the same input.
    symmetry: Symmetry,
}

impl Learned {
    pub(crate) fn covers(size: Size) -> bool {
        shape_of(size).is_some()
    }

    fn tree(&mut self, shape: usize) -> &mut Tree {
        self.0[shape].get_or_insert_with(|| {
            let (network, calibration) = trained(shape);
            Box::new(Tree::new(network, calibration))
        })
    }

    /// How good a board looks with no search, in no unit. `None` if no network can take it.
    pub(crate) fn glance(&mut self, board: &Board) -> Option<f32> {
        let Input { shape, board, .. } = Input::of(board)?;
        Some(glance(self.tree(shape), board))
    }

    /// Takes away the tile at `vacated`, and returns a function that [glances](Self::glance) at the
    /// board with a given tile on a given empty cell.
    pub(crate) fn glances_after_spawns(
        &mut self,
        board: &Board,
        vacated: usize,
    ) -> Option<impl FnMut(usize, u64) -> f32> {
        let (size, mut exponents) = (board.size(), [0; 16]);
        let exponents = exponents.get_mut(..size.cells())?;
        exponents.copy_from_slice(board.exponents());
        exponents[vacated] = 0;
        let (shape, afterstate) = packed(size, exponents)?;
        let tree = self.tree(shape);
        Some(move |cell, tile: u64| {
            let (row, column) = size.locate(cell);
            let spawned = afterstate.with(1 << (4 * (4 * row + column)), tile.ilog2() as u8);
            glance(tree, if size == size.landscape() { spawned } else { spawned.transposed() })
        })
    }

    /// A value for each direction, of which the chosen one has the highest. `None` if no network
    /// can take the board.
    pub(crate) fn values(&mut self, board: &Board, depth: u8) -> Option<Values> {
        let input = Input::of(board)?;
        let tree = self.tree(input.shape);
        let afterstates = input.afterstates(tree);
        let candidates = Search::choose(tree, input.board, depth).candidates;
        Some(afterstates.map(|afterstate| {
            let place = candidates.iter().position(|other| other.slide.afterstate == afterstate)?;
            // A dropped direction has an older value, which may be above the chosen one's latest.
            let best = candidates[0].estimate.value;
            Some(if place == 0 {
                best
            } else {
                candidates[place].estimate.value.min(best.next_down())
            })
        }))
    }

    /// `None` if no network can take the board.
    pub(crate) fn assess(&mut self, board: &Board, depth: u8) -> Option<Assessment> {
        let input = Input::of(board)?;
        let (shape, calibration) = (Shape::ALL[input.shape], &trained(input.shape).1);
        let tree = self.tree(input.shape);
        let afterstates = input.afterstates(tree);
        let mut search = Search::choose(tree, input.board, depth);
        let doubt = search.survey();
        let candidates = search.candidates;
        let places = afterstates.map(|afterstate| {
            candidates.iter().position(|candidate| candidate.slide.afterstate == afterstate)
        });
        let risks = risks(board, |board| match self.values(board, 1) {
            Some(values) => plausible(&values),
            None => board.legal_moves().collect(),
        });
        let outlooks = Direction::ALL.map(|direction| {
            let candidate = candidates[places[direction as usize]?];
            let later =
                calibration.points(shape, candidate.slide.afterstate, candidate.estimate.value);
            Some(Outlook {
                points: Some(board.slide(direction)?.merged as f32 + later),
                chance: Some(candidate.estimate.chance),
                risk: risks[direction as usize],
            })
        });
        let best = Direction::ALL.into_iter().rfind(|&way| places[way as usize] == Some(0));
        let next_tile = 1 << shape.next_large(board.exponents().iter().copied());
        Some(Assessment::estimated(board, best, outlooks, Some(next_tile)).with_doubt(doubt))
    }
}

/// The directions that a search might well choose, by their static values. On a board that is nearly
/// lost, the best static value alone often misses the one way out.
fn plausible(values: &Values) -> Vec<Direction> {
    let least = PLAUSIBLE_SHARE * values.iter().flatten().fold(0.0, |best, &value| value.max(best));
    Direction::ALL.into_iter().filter(|&way| values[way as usize] >= Some(least)).collect()
}

fn shape_of(size: Size) -> Option<usize> {
    let size = size.landscape();
    Shape::ALL.iter().position(|shape| (shape.rows, shape.columns) == (size.rows(), size.columns()))
}

fn glance(tree: &mut Tree, board: PackedBoard) -> f32 {
    tree.glance(board).map_or(f32::MIN, |(_, outputs)| outputs[0])
}

/// The index of a board's shape, and its tiles as that network takes them. `None` if the size has no
/// network, or the tiles are too large for it.
///
/// If some value is missing below the largest tiles, all the tiles above that gap can be halved
/// with little change to how the board plays. That maps a later part of a game onto the stages
/// that were trained.
fn packed(size: Size, exponents: &[u8]) -> Option<(usize, PackedBoard)> {
    let (index, mut cells) = (shape_of(size)?, [0; 16]);
    for (row, exponents) in exponents.chunks(size.columns()).enumerate() {
        cells[4 * row..][..exponents.len()].copy_from_slice(exponents);
    }
    let trained_sum = (Shape::ALL[index].stages as u64) << Shape::ALL[index].large;
    while cells.iter().map(|&cell| 1u64 << cell & !1).sum::<u64>() >= trained_sum {
        let largest = cells.into_iter().max()?;
        // The smallest values are about to be made, so a gap there is not a real one.
        match (4..largest).rev().find(|value| !cells.contains(value)) {
            Some(gap) => cells.iter_mut().for_each(|cell| *cell -= u8::from(*cell > gap)),
            None if largest <= PackedBoard::MAX_EXPONENT => break,
            None => return None,
        }
    }
    Some((index, PackedBoard::pack(&cells)))
}

impl Input {
    /// `None` if the board cannot be [`packed`].
    fn of(board: &Board) -> Option<Self> {
        let size = board.size();
        let (shape, packed) = packed(size, board.exponents())?;
        let images = packed.symmetries(size.rows(), size.columns());
        let images = images.into_iter().zip(Symmetry::ALL);
        let (board, symmetry) = images
            .filter(|(_, symmetry)| symmetry.size(size) == size.landscape())
            .min_by_key(|&(board, _)| board)?;
        Some(Self { shape, board, symmetry })
    }

    /// The afterstate for each direction of the real board.
    fn afterstates(&self, tree: &Tree) -> [PackedBoard; 4] {
        let slides = tree.grid.slides(self.board);
        Direction::ALL.map(|direction| slides[self.symmetry.direction(direction) as usize])
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;
    use replay2048_core::{Game, Variant};

    use super::network::Evaluator;
    use super::network::weights::{DENSE, WIDTH, Weights, sigmoid};
    use super::*;

    fn boards(size: &str) -> impl Iterator<Item = Board> {
        let variant = Variant::new(size.parse().unwrap(), Default::default());
        (0..10).flat_map(move |seed| {
            let mut game = Game::new(variant, seed);
            Direction::ALL
                .into_iter()
                .cycle()
                .take(200)
                .filter_map(move |direction| game.play(direction).ok().map(|_| *game.board()))
        })
    }

    fn input(board: &Board) -> Input {
        Input::of(board).unwrap()
    }

    #[test]
    fn each_grid_slides_as_the_plain_rule_says() {
        let mut learned = Learned::default();
        for board in ["4x4", "3x4", "4x3", "3x3"].into_iter().flat_map(boards) {
            let input = input(&board);
            let plain = Direction::ALL.map(|direction| {
                let slid = board.slide(direction).map_or(board, |slide| slide.board);
                PackedBoard::of(&input.symmetry.board(&slid)).unwrap()
            });
            assert_eq!(input.afterstates(learned.tree(input.shape)), plain);
        }
    }

    #[test]
    fn a_survey_overrules_the_chosen_move_only_for_one_that_is_clearly_better() {
        let (mut learned, mut overruled) = (Learned::default(), 0);
        for board in boards("3x3").filter(|board| !board.is_over()) {
            let input = input(&board);
            let mut search = Search::choose(learned.tree(input.shape), input.board, 2);
            let chosen = search.candidates[0].slide.afterstate;
            search.survey();
            let (first, others) = search.candidates.split_first().unwrap();
            let ratio = |other: &search::Candidate| other.estimate.value / first.estimate.value;
            assert!(!others.iter().any(|other| ratio(other) > 1.05), "{board:?}");
            if first.slide.afterstate != chosen {
                let chosen = others.iter().find(|other| other.slide.afterstate == chosen);
                assert!(ratio(chosen.unwrap()) < 1.0 / 1.05, "{board:?}");
                overruled += 1;
            }
        }
        assert!(overruled > 0);
    }

    #[test]
    fn the_points_just_before_the_last_tile_are_what_the_engine_goes_on_to_score() {
        let tiles = [4096, 128, 64, 32, 2048, 256, 16, 32, 1024, 512, 0, 2];
        let board = Board::from_tiles("3x4".parse().unwrap(), &tiles).unwrap();
        let points = Learned::default().assess(&board, 2).unwrap().best_outlook().unwrap().points;
        // Ten games from there scored 35,600 ± 2,100.
        assert!((24_000.0..53_000.0).contains(&points.unwrap()), "{points:?}");
    }

    #[test]
    fn new_weights_come_with_a_new_edition() {
        let mut checksum = crc32fast::Hasher::new();
        for (weights, calibration) in FILES {
            checksum.update(weights);
            calibration.split_whitespace().for_each(|number| checksum.update(number.as_bytes()));
        }
        assert_eq!((crate::Engine::EDITION, checksum.finalize()), (3, 280_786_907));
    }

    #[test]
    fn every_simd_level_gives_the_same_outputs() {
        let network = &trained(0).0;
        let [mut best, mut baseline] =
            [Level::new(), Level::baseline()].map(|level| Evaluator::new(network).at_level(level));
        for board in boards("4x4").map(|board| input(&board).board) {
            assert_eq!(
                best.log_odds(&[board], board.sum()),
                baseline.log_odds(&[board], board.sum())
            );
        }
    }

    #[test]
    fn tiles_past_training_are_halved_above_the_highest_gap() {
        let large_tiles = |row: [u64; 4]| {
            let board = Board::from_tiles(Size::default(), &[row, [0; 4], [0; 4], [0; 4]].concat());
            input(&board.unwrap()).board.tiles().into_iter().filter(|&tile| tile > 2).sum::<u32>()
        };
        assert_eq!(large_tiles([32768, 16384, 2048, 2]), 32768 + 16384 + 2048);
        assert_eq!(large_tiles([65536, 32768, 2048, 2]), 32768 + 16384 + 2048);
        assert_eq!(large_tiles([131_072, 4096, 512, 2]), 32768 + 4096 + 512);
    }

    #[test]
    fn the_next_large_tile_stays_the_same_while_a_chain_merges() {
        let next = |tiles: &[u32]| {
            1 << Shape::ALL[0].next_large(tiles.iter().map(|tile| tile.ilog2() as u8))
        };
        assert_eq!(next(&[256, 256, 2]), 512);
        assert_eq!(next(&[16384, 4096, 1024, 64]), 512);
        assert_eq!(next(&[8192, 2048, 1024, 512, 64, 64]), 4096);
        assert_eq!(next(&[8192, 2048, 1024, 512, 512]), 4096);
        assert_eq!(next(&[8192, 2048, 2048]), 4096);
    }

    #[test]
    fn the_sigmoid_is_close_to_the_true_one() {
        for log_odds in (-150..150).map(|tenths| tenths as f32 / 10.0) {
            assert!((sigmoid(log_odds) * (1.0 + (-log_odds).exp()) - 1.0).abs() < 2e-4);
        }
    }

    #[test]
    fn weights_round_trip_through_their_file() {
        let shape = Shape::ALL[2];
        let weights = |count| (0..count).map(|index: usize| (index % 997) as i16 - 500).collect();
        let written = Weights { rows: weights(shape.stored_rows() * WIDTH), dense: weights(DENSE) };
        let read = Weights::read(shape, &written.to_file());
        assert!(read.rows == written.rows && read.dense == written.dense);
    }
}
