//! The engine of the first release. `luck` and the `engine` flag are reckoned by it, and published
//! standings rest on those, so its answers may never change.

mod network;
mod slides;
mod tuples;

use replay2048_core::Board;

pub(crate) use self::network::{FILE, Network};
use crate::engine::heuristic::HeuristicSearch;
use crate::engine::search::{Evaluations, Search};

/// With no more empty cells than this, a 4x4 board is in danger and cheap to search further.
const CROWDED: usize = 2;

#[derive(Default)]
pub(crate) struct FirstEngine {
    learned: Option<Search<Network>>,
    general: HeuristicSearch,
}

impl FirstEngine {
    pub(crate) fn directions(&mut self, board: &Board, depth: u8) -> Evaluations {
        let Some(bits) = Network::view(board) else { return self.general.directions(board, depth) };
        let plies = depth + u8::from(depth > 1 && board.empty_cells().count() <= CROWDED);
        self.learned.get_or_insert_with(|| Search::new(Network::new())).directions(&bits, plies)
    }
}

#[cfg(test)]
mod tests {
    use replay2048_core::{Game, Log, Variant};

    use super::*;
    use crate::engine::search::best_direction;

    /// The scores and the luck are what commit 3c23b5d gives for `bot --seed 1 --max-moves 600`.
    #[test]
    fn the_moves_and_the_luck_of_the_first_release_are_unchanged() {
        for (size, depth, score, hundredths) in [
            ("4x4", 2, 10_532, -27.0),
            ("4x4", 3, 10_532, -105.0),
            ("3x3", 3, 2956, -71.0),
            ("3x4", 2, 10_912, -54.0),
            ("5x5", 1, 8404, 33.0),
        ] {
            let variant = Variant::new(size.parse().unwrap(), Default::default());
            let (mut game, mut log) = (Game::new(variant, 1), Log::seeded(variant, 1));
            let mut engine = FirstEngine::default();
            while game.moves() < 600
                && let Some(best) = best_direction(&engine.directions(game.board(), depth))
            {
                log.push(best, game.play(best).unwrap().spawn);
            }
            let luck = (100.0 * crate::luck(&log)).trunc();
            assert_eq!((game.score(), luck), (score, hundredths), "{size} at depth {depth}");
        }
    }
}
