//! Decides how deep to search a board, by iterative deepening.
//!
//! Most moves of a game are safe whatever one plays, and a few hundred decide it. So the effort
//! follows the *stakes*, and a direction is dropped once it is clearly behind.

use replay2048_core::{PackedBoard, Spawn};

use super::tree::{Estimate, Move, Tree};

/// The limits of the search at one depth.
struct Effort {
    /// At ordinary stakes, no further ply is begun once this many boards have been looked at.
    boards: f32,
    /// A direction is dropped if it is this share behind after the first ply.
    lead: f32,
    /// Inside the tree, a move is searched if its static value is within this share of the best.
    margin: f32,
    /// The bits of index of the transposition table.
    table_bits: u32,
}

const EFFORTS: [Effort; 6] = [
    Effort { boards: 0.0, lead: 0.0, margin: 0.0, table_bits: 4 },
    Effort { boards: 100.0, lead: 0.15, margin: 0.02, table_bits: 12 },
    Effort { boards: 3000.0, lead: 0.2, margin: 0.02, table_bits: 15 },
    Effort { boards: 16_000.0, lead: 0.3, margin: 0.025, table_bits: 17 },
    Effort { boards: 60_000.0, lead: 0.45, margin: 0.03, table_bits: 19 },
    Effort { boards: 240_000.0, lead: 0.7, margin: 0.03, table_bits: 21 },
];
const ORDINARY_STAKES: f32 = 0.005;
/// The most that high stakes multiply the effort by.
const MAX_EFFORT: f32 = 16.0;
/// `Effort::lead` is multiplied by this after each ply, since deeper values are more reliable.
const LEAD_DECAY: f32 = 0.7;
/// The share of `Effort::boards` that goes to figures for all the directions, once one is chosen.
const SURVEY_SHARE: f32 = 0.5;
/// About how many boards a search of one ply looks at.
const MIN_BOARDS: f32 = 128.0;
const MAX_PLIES: u8 = 40;

/// A legal move at the root, and the latest estimate for it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) slide: Move,
    pub(crate) estimate: Estimate,
    /// How deep the search behind the estimate was.
    plies: u8,
    is_dropped: bool,
}

impl Candidate {
    fn search(&mut self, tree: &mut Tree, sum: u32, plies: u8) {
        (self.estimate, self.plies) = (tree.chance_node(self.slide, sum, plies), plies);
    }
}

/// One board's search.
pub(crate) struct Search<'a> {
    tree: &'a mut Tree,
    effort: &'static Effort,
    sum: u32,
    /// The legal moves. The first is the chosen one.
    pub(crate) candidates: Vec<Candidate>,
}

impl<'a> Search<'a> {
    /// Searches a board for as long as it takes to choose a move.
    pub(crate) fn choose(tree: &'a mut Tree, board: PackedBoard, depth: u8) -> Self {
        let (effort, sum) = (&EFFORTS[usize::from(depth) - 1], board.sum());
        tree.begin(board, effort.table_bits);
        tree.expect(MIN_BOARDS);
        let (moves, count) = tree.moves(board, sum);
        let candidate = |&slide: &Move| Candidate {
            slide,
            estimate: slide.unsearched,
            plies: 0,
            is_dropped: false,
        };
        let candidates = moves[..count].iter().map(candidate).collect();
        let mut search = Self { tree, effort, sum, candidates };
        if count > 0 && effort.boards > 0.0 {
            search.deepen();
        }
        search
    }

    fn deepen(&mut self) {
        let first = self.candidates[0].slide;
        let stakes = self.stakes(first) / ORDINARY_STAKES;
        // A board that is nearly lost has high stakes on every move, but little left to win.
        let worth = stakes.min(MAX_EFFORT) * first.unsearched.value.sqrt();
        let max_boards = self.effort.boards * worth / self.smallness();
        self.tree.expect(max_boards.max(MIN_BOARDS));
        let unit = first.unsearched.value * (stakes / 2.0).min(2.0);
        (self.tree.root_value, self.tree.margin) =
            (first.unsearched.value, self.effort.margin * unit);
        let mut lead = self.effort.lead * unit;
        for plies in 1..=MAX_PLIES {
            let in_play = self.candidates.partition_point(|candidate| !candidate.is_dropped);
            let in_play = &mut self.candidates[..in_play];
            if in_play.len() < 2 || in_play[0].estimate.value == 0.0 {
                return;
            }
            for candidate in &mut *in_play {
                candidate.search(self.tree, self.sum, plies);
            }
            // The sort is stable, so if every move loses, the one that lasts longest stays first.
            in_play.sort_by(|one, other| other.estimate.value.total_cmp(&one.estimate.value));
            let best = in_play[0].estimate.value;
            for candidate in in_play {
                candidate.is_dropped = candidate.estimate.value + lead < best;
            }
            if self.tree.boards as f32 >= max_boards {
                return;
            }
            lead *= LEAD_DECAY;
        }
    }

    /// A smaller board has higher stakes on every move and far fewer boards to look at, so the effort
    /// is divided by this.
    fn smallness(&self) -> f32 {
        (17 - self.tree.shape.rows * self.tree.shape.columns) as f32
    }

    /// How far the next spawn can move the value, as a share of it. Something is added for a board
    /// with many different tiles, on which trouble is never far away.
    fn stakes(&mut self, slide: Move) -> f32 {
        let (mut empties, mut variance) = (self.tree.grid.empties(slide.afterstate), 0.0);
        let count = empties.count_ones() as f32;
        while empties != 0 {
            for (exponent, chance) in Spawn::CHANCES {
                let board = slide.afterstate.with(1 << empties.trailing_zeros(), exponent);
                let value = self.tree.max_node(board, self.sum + (1 << exponent), 0).value;
                let change = value / slide.unsearched.value - 1.0;
                variance += chance / count * change * change;
            }
            empties &= empties - 1;
        }
        let shape = self.tree.shape;
        let missing_cells = (16 - shape.rows * shape.columns) as u32;
        let tiles = (self.sum >> (shape.large - 3)).count_ones() + missing_cells / 2;
        variance.sqrt().max(1e-4) + 0.0005 * tiles.saturating_sub(5).pow(2) as f32
    }

    /// Searches on until every move has a figure that can be shown, even a forced or a dropped one.
    /// The chosen move stays the same.
    pub(crate) fn survey(&mut self) {
        let max_boards = self.tree.boards as f32 + SURVEY_SHARE * self.effort.boards;
        self.tree.expect(max_boards.max(MIN_BOARDS));
        for plies in 1..=MAX_PLIES {
            if self.tree.boards as f32 >= max_boards {
                return;
            }
            for candidate in self.candidates.iter_mut().filter(|candidate| candidate.plies < plies)
            {
                candidate.search(self.tree, self.sum, plies);
            }
        }
    }
}
