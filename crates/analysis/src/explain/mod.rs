//! Why a move was bad, and how a game came to be lost.
//!
//! Every figure for a move is from [`Engine::assess`], so it is the one that the same board gets
//! anywhere else. The chance of a spawn comes from the rules.

mod ending;
mod line;
mod mark;

use replay2048_core::{Board, Spawn};

pub use self::ending::{BadSpawn, LossAccount};
pub use self::line::{Variation, VariationMove};
pub use self::mark::Explanation;
use crate::engine::risk::spawns;
use crate::engine::{Engine, Outlook};

/// One of the spawns that can follow a move, and what it leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpawnOutcome {
    /// The new tile.
    pub spawn: Spawn,
    /// The chance that it comes, from 0 to 1.
    pub chance: f32,
    /// The outlook of the best reply to it, or `None` if it ends the game.
    pub outlook: Option<Outlook>,
}

impl SpawnOutcome {
    fn prospects(&self) -> f32 {
        self.outlook.map_or(0.0, |outlook| outlook.prospects())
    }
}

/// Every spawn that can follow an afterstate, the worst first.
fn outcomes(engine: &mut Engine, afterstate: &Board) -> Vec<SpawnOutcome> {
    let outcome = |(spawn, chance, board)| SpawnOutcome {
        spawn,
        chance,
        outlook: engine.assess(&board).best_outlook(),
    };
    let mut outcomes: Vec<_> = spawns(afterstate).map(outcome).collect();
    outcomes.sort_by(|one, other| one.prospects().total_cmp(&other.prospects()));
    outcomes
}

/// Names a cell, as in `row 1, column 4`.
fn place_of(board: &Board, cell: usize) -> String {
    let (row, column) = board.size().locate(cell);
    format!("row {}, column {}", row + 1, column + 1)
}

fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
