//! The n-tuple networks for 4x4, 3x4 and 3x3, and the search that they guide.

mod grid;
mod search;
mod shape;
mod weights;

use std::sync::LazyLock;

use replay2048_core::{Board, PackedBoard, Size};

use self::search::Search;
use self::shape::{FourByFour, Shape, ThreeByFour, ThreeByThree};
use self::weights::Weights;
use crate::engine::search::Evaluations;

/// The weights, which `examples/train` writes.
const FILES: [&[u8]; 3] =
    [include_bytes!("4x4.deflate"), include_bytes!("3x4.deflate"), include_bytes!("3x3.deflate")];
pub(crate) const FILE_BYTES: usize = FILES[0].len() + FILES[1].len() + FILES[2].len();

static FOUR_BY_FOUR: LazyLock<Weights> = LazyLock::new(|| Weights::read::<FourByFour>(FILES[0]));
static THREE_BY_FOUR: LazyLock<Weights> = LazyLock::new(|| Weights::read::<ThreeByFour>(FILES[1]));
static THREE_BY_THREE: LazyLock<Weights> =
    LazyLock::new(|| Weights::read::<ThreeByThree>(FILES[2]));

/// A search for each size, set up when it is first needed.
#[derive(Default)]
pub(crate) struct Learned {
    four_by_four: Option<Search<FourByFour>>,
    three_by_four: Option<Search<ThreeByFour>>,
    three_by_three: Option<Search<ThreeByThree>>,
}

impl Learned {
    pub(crate) fn covers(size: Size) -> bool {
        [size.rows(), size.columns()].iter().all(|side| (3..=4).contains(side))
    }

    /// Evaluates each legal direction, in points. `None` if no network can take this board.
    pub(crate) fn directions(&mut self, board: &Board, depth: u8) -> Option<Evaluations> {
        match (board.size().rows(), board.size().columns()) {
            (4, 4) => search(&mut self.four_by_four, &FOUR_BY_FOUR, board, depth),
            (3, 4) | (4, 3) => search(&mut self.three_by_four, &THREE_BY_FOUR, board, depth),
            (3, 3) => search(&mut self.three_by_three, &THREE_BY_THREE, board, depth),
            _ => None,
        }
    }
}

fn search<S: Shape>(
    search: &mut Option<Search<S>>,
    weights: &'static LazyLock<Weights>,
    board: &Board,
    depth: u8,
) -> Option<Evaluations> {
    let bits = network_input::<S>(board)?;
    let search = search.get_or_insert_with(|| Search::new(weights));
    if board.size().rows() == S::ROWS {
        return Some(search.directions(bits, depth));
    }
    let [up, right, down, left] = search.directions(bits.transposed(), depth);
    Some([left, down, right, up])
}

/// The board as the network's input, or `None` if its tiles are too large.
///
/// If some tile value is missing below the largest tiles, all the tiles above that gap can be
/// halved with little change to how the board plays. That maps a later part of a game onto the
/// stages that were trained.
fn network_input<S: Shape>(board: &Board) -> Option<PackedBoard> {
    let max_trained = (S::STAGE * S::STAGES as u32).ilog2() as u8 - 1;
    let mut cells = [0; 16];
    for (row, exponents) in board.exponents().chunks(board.size().columns()).enumerate() {
        cells[4 * row..][..exponents.len()].copy_from_slice(exponents);
    }
    loop {
        let largest = cells.into_iter().max()?;
        // The smallest values are about to be made, so a gap there is not a real one.
        match (4..largest).rev().find(|value| !cells.contains(value)) {
            Some(gap) if largest > max_trained => {
                cells.iter_mut().for_each(|cell| *cell -= u8::from(*cell > gap));
            }
            _ => return (largest <= PackedBoard::MAX_EXPONENT).then(|| PackedBoard::pack(&cells)),
        }
    }
}

#[cfg(test)]
mod tests {
    use replay2048_core::{Direction, Game, Variant};

    use super::grid::Grid;
    use super::*;

    fn check_against_the_plain_rule<S: Shape>() {
        let (size, grid) =
            (Size::new(S::ROWS, S::COLUMNS).unwrap(), Grid::new(S::ROWS, S::COLUMNS));
        let features = |board| {
            let mut indices = Vec::new();
            S::for_each_feature(board, |index| indices.push(index));
            indices.sort_unstable();
            indices
        };
        for seed in 0..20 {
            let mut game = Game::new(Variant::new(size, Default::default()), seed);
            for direction in Direction::ALL.into_iter().cycle().take(200) {
                let (board, bits) = (*game.board(), network_input::<S>(game.board()).unwrap());
                let slid = |direction| {
                    network_input::<S>(&board.slide(direction).map_or(board, |slide| slide.board))
                        .unwrap()
                };
                assert_eq!(grid.slides(bits), Direction::ALL.map(slid));
                assert_eq!(grid.empties(bits).count_ones() as usize, board.empty_cells().count());
                for &image in &bits.symmetries(S::ROWS, S::COLUMNS)[..S::SYMMETRIES] {
                    assert_eq!(features(image), features(bits));
                }
                game.play(direction).ok();
            }
        }
    }

    #[test]
    fn each_grid_matches_the_plain_rule_and_each_network_is_symmetric() {
        check_against_the_plain_rule::<FourByFour>();
        check_against_the_plain_rule::<ThreeByFour>();
        check_against_the_plain_rule::<ThreeByThree>();
    }

    #[test]
    fn a_transposed_3x4_board_gets_the_same_values() {
        let wide =
            Board::from_tiles("3x4".parse().unwrap(), &[2, 4, 8, 64, 0, 0, 4, 32, 0, 0, 2, 2]);
        let tall =
            Board::from_tiles("4x3".parse().unwrap(), &[2, 0, 0, 4, 0, 0, 8, 4, 2, 64, 32, 2]);
        let mut learned = Learned::default();
        let [up, right, down, left] = learned.directions(&wide.unwrap(), 3).unwrap();
        assert!(up.is_none() && right.is_some() && down.is_some() && left.is_some());
        assert_eq!(learned.directions(&tall.unwrap(), 3).unwrap(), [left, down, right, up]);
    }

    #[test]
    fn tiles_past_training_are_halved_above_the_highest_gap() {
        let input = |row: [u64; 4]| {
            let board = Board::from_tiles(Size::default(), &[row, [0; 4], [0; 4], [0; 4]].concat());
            network_input::<FourByFour>(&board.unwrap()).unwrap().tiles()[..4].to_vec()
        };
        assert_eq!(input([16384, 4096, 512, 2]), [16384, 4096, 512, 2]);
        assert_eq!(input([32768, 16384, 2048, 2]), [16384, 8192, 2048, 2]);
        assert_eq!(input([131_072, 4096, 512, 2]), [16384, 4096, 512, 2]);
    }

    #[test]
    fn weights_round_trip_through_their_file() {
        let weights = (0..ThreeByThree::WEIGHTS).map(|index| (index % 997) as i16 - 500).collect();
        let written = Weights { weights, scales: vec![1.5; ThreeByThree::STAGES] };
        let read = Weights::read::<ThreeByThree>(&written.to_file());
        assert!(read.weights == written.weights && read.scales == written.scales);
    }
}
