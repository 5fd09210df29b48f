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
/// A survey gets this share of the effort of choosing a move, and its margin is this many times as
/// wide. People reach boards that the network has seldom seen, where its favourite replies are often
/// not the best.
const SURVEY_EFFORT: f32 = 0.3;
const SURVEY_WIDTH: f32 = 20.0;
/// A survey overrules the deeper search that chose a move only if another is worth this many times as much.
const CLEARLY_BETTER: f32 = 1.05;
/// A survey's margin of error grows by these shares of how far it moved the best value from the
/// static one, of how far that value is below 1, and of how many cells the board lacks of 16.
const DOUBT: [f32; 3] = [0.3, 0.15, 0.007];
/// About how many boards a search of one ply looks at.
const MIN_BOARDS: f32 = 128.0;
const MAX_PLIES: u8 = 40;

/// A legal move at the root, and the latest estimate for it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) slide: Move,
    pub(crate) estimate: Estimate,
    is_dropped: bool,
}

/// One board's search.
pub(crate) struct Search<'a> {
    tree: &'a mut Tree,
    effort: &'static Effort,
    board: PackedBoard,
    sum: u32,
    /// The [stakes](Self::stakes) of the best static move, against ordinary ones.
    stakes: f32,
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
        let candidate =
            |&slide: &Move| Candidate { slide, estimate: slide.unsearched, is_dropped: false };
        let candidates = moves[..count].iter().map(candidate).collect();
        let mut search = Self { tree, effort, board, sum, stakes: 0.0, candidates };
        if count > 0 && effort.boards > 0.0 {
            search.deepen();
        }
        search
    }

    fn deepen(&mut self) {
        let first = self.candidates[0].slide;
        self.stakes = self.stakes(first) / ORDINARY_STAKES;
        self.tree.root_value = first.unsearched.value;
        let max_boards = self.max_boards() / self.smallness();
        self.tree.expect(max_boards.max(MIN_BOARDS));
        self.tree.margin = self.effort.margin * self.unit();
        let mut lead = self.effort.lead * self.unit();
        for plies in 1..=MAX_PLIES {
            let in_play = self.candidates.partition_point(|candidate| !candidate.is_dropped);
            let in_play = &mut self.candidates[..in_play];
            if in_play.len() < 2 || in_play[0].estimate.value == 0.0 {
                return;
            }
            for candidate in &mut *in_play {
                candidate.estimate = self.tree.chance_node(candidate.slide, self.sum, plies);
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

    /// A board that is nearly lost has high stakes on every move, but little left to win.
    fn max_boards(&self) -> f32 {
        self.effort.boards * (self.stakes.min(MAX_EFFORT) * self.tree.root_value.sqrt())
    }

    /// The difference in value that margins and leads are shares of.
    fn unit(&self) -> f32 {
        self.tree.root_value * (self.stakes / 2.0).min(2.0)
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

    /// Searches again, widely and to one depth for all moves, for figures that can be compared. The
    /// chosen move stays first, unless another turns out clearly better.
    ///
    /// Returns the margin of error, as a share of the chosen move's value.
    pub(crate) fn survey(&mut self) -> f32 {
        if self.candidates.is_empty() {
            return 0.0;
        }
        self.tree.forget();
        self.tree.is_for_show = true;
        let (moves, count) = self.tree.moves(self.board, self.sum);
        for slide in &moves[..count] {
            let is_same =
                |candidate: &&mut Candidate| candidate.slide.afterstate == slide.afterstate;
            for candidate in self.candidates.iter_mut().filter(is_same) {
                (candidate.slide, candidate.estimate) = (*slide, slide.unsearched);
            }
        }
        if self.effort.boards > 0.0 {
            // Games on a smaller board are shorter, so each move can have more.
            let share = SURVEY_EFFORT * self.smallness().sqrt();
            let max_boards = (share * self.max_boards()).max(MIN_BOARDS);
            self.tree.expect(8.0 * max_boards);
            self.tree.margin *= SURVEY_WIDTH;
            for plies in 1..=MAX_PLIES {
                for candidate in &mut self.candidates {
                    candidate.estimate = self.tree.chance_node(candidate.slide, self.sum, plies);
                }
                if self.tree.boards as f32 >= max_boards {
                    break;
                }
            }
        }
        for other in 1..self.candidates.len() {
            if self.candidates[other].estimate.value
                > CLEARLY_BETTER * self.candidates[0].estimate.value
            {
                self.candidates.swap(0, other);
            }
        }
        let (searched, unsearched) =
            (self.candidates[0].estimate.value, self.candidates[0].slide.unsearched.value);
        let drift = (searched - unsearched).abs() / searched.max(unsearched).max(f32::MIN_POSITIVE);
        DOUBT[0] * drift + DOUBT[1] * (1.0 - searched) + DOUBT[2] * (self.smallness() - 1.0)
    }
}
