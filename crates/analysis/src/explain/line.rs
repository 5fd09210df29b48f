//! A few moves that could follow on a board, to step through.

use replay2048_core::{Board, Direction, Spawn};

use crate::engine::Engine;
use crate::engine::risk::spawns;

/// The most moves in a line.
const LINE_MOVES: usize = 5;

/// One move of a [`Variation`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VariationMove {
    /// The move.
    pub direction: Direction,
    /// The board after the slide.
    pub afterstate: Board,
    /// The new tile.
    pub spawn: Spawn,
    /// The board with that tile.
    pub board: Board,
}

/// A move, followed by the engine's moves. It is shorter than usual only if the game ends.
///
/// Each spawn is a 2 on the cell that is neither the kindest nor the harshest, unless the line is
/// meant to show a certain one.
pub type Variation = Vec<VariationMove>;

pub(super) fn line(
    engine: &mut Engine,
    start: &Board,
    first: Direction,
    mut first_spawn: Option<Spawn>,
) -> Variation {
    let (mut line, mut next) = (Variation::new(), Some((*start, first)));
    while let Some((before, direction)) = next {
        let Some(afterstate) = before.slide(direction).map(|slide| slide.board) else { break };
        let spawn = first_spawn.take().or_else(|| middling_spawn(engine, &afterstate));
        let Some((spawn, board)) =
            spawn.and_then(|spawn| Some((spawn, afterstate.with_spawn(spawn)?)))
        else {
            break;
        };
        line.push(VariationMove { direction, afterstate, spawn, board });
        let best = (line.len() < LINE_MOVES).then(|| engine.assess(&board).best()).flatten();
        next = best.map(|best| (board, best));
    }
    line
}

fn middling_spawn(engine: &mut Engine, afterstate: &Board) -> Option<Spawn> {
    let twos = spawns(afterstate).filter(|(spawn, ..)| spawn.tile() == 2);
    let mut twos: Vec<_> = twos.map(|(spawn, _, board)| (engine.glance(&board), spawn)).collect();
    twos.sort_by(|one, other| one.0.total_cmp(&other.0));
    twos.get(twos.len() / 2).map(|&(_, spawn)| spawn)
}
