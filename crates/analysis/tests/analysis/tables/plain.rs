//! The oracle: a recursive solver on real boards, with no layers, masks or symmetry.

use std::collections::HashMap;

use replay2048_core::{Board, Direction, Spawn};

pub(crate) struct Solver {
    /// The tile to make, while tiles at least that large must not move. With `None`, the aim is
    /// points.
    target: Option<u64>,
    /// Every board met so far, with what each move is worth.
    pub(crate) known: HashMap<Board, [Option<f64>; 4]>,
}

impl Solver {
    pub(crate) fn new(target: Option<u64>) -> Self {
        Self { target, known: HashMap::new() }
    }

    pub(crate) fn move_values(&mut self, board: &Board) -> [Option<f64>; 4] {
        if let Some(&values) = self.known.get(board) {
            return values;
        }
        let values = Direction::ALL.map(|direction| self.move_value(board, direction));
        self.known.insert(*board, values);
        values
    }

    fn move_value(&mut self, board: &Board, direction: Direction) -> Option<f64> {
        let slide = board.slide(direction)?;
        let Some(target) = self.target else {
            return Some(slide.merged as f64 + self.after_spawn(&slide.board));
        };
        let is_large = |cell| board.tiles().nth(cell) >= Some(target);
        let count_large = |board: &Board| board.tiles().filter(|&tile| tile >= target).count();
        if board
            .motions(direction)
            .iter()
            .any(|motion| is_large(motion.from) && motion.from != motion.to)
        {
            None
        } else if count_large(&slide.board) > count_large(board) {
            Some(1.0)
        } else {
            Some(self.after_spawn(&slide.board))
        }
    }

    pub(crate) fn after_spawn(&mut self, board: &Board) -> f64 {
        let best = |(spawned, chance)| {
            chance * self.move_values(&spawned).into_iter().flatten().fold(0.0, f64::max)
        };
        spawns(board).into_iter().map(best).sum::<f64>()
    }
}

/// Each board that a spawn can make, with its chance.
pub(crate) fn spawns(board: &Board) -> Vec<(Board, f64)> {
    let cells = board.empty_cells().count() as f64;
    let in_cell = |cell| {
        [(2, 0.9), (4, 0.1)].map(|(tile, chance)| {
            (board.with_spawn(Spawn::new(cell, tile).unwrap()).unwrap(), chance / cells)
        })
    };
    board.empty_cells().flat_map(in_cell).collect()
}
