//! The moves that have not been taken back, and the board that they reach.

use replay2048_core::{Board, Direction, Fault, Spawn};

/// The board is saved once in this many moves.
const STRIDE: usize = 256;

/// A game's moves, with undo. Taking a move back costs constant time on average, without storing a
/// board for every move.
pub(super) struct History {
    turns: Vec<(Direction, Spawn)>,
    /// The board after 0, `STRIDE`, 2 × `STRIDE`… moves.
    kept: Vec<Board>,
    /// The latest boards, starting from one of those kept. It is never empty.
    recent: Vec<Board>,
    /// The first illegal move. No board is known from there on.
    fault: Option<Fault>,
}

fn board_after(
    board: &Board,
    (direction, spawn): (Direction, Spawn),
    number: usize,
) -> Result<Board, Fault> {
    let slide = board.slide(direction).ok_or(Fault::Blocked { number, direction })?;
    slide.board.with_spawn(spawn).ok_or(Fault::Occupied { number })
}

impl History {
    pub(super) fn new(start: Board) -> Self {
        Self { turns: Vec::new(), kept: vec![start], recent: vec![start], fault: None }
    }

    pub(super) fn turns(&self) -> &[(Direction, Spawn)] {
        &self.turns
    }

    pub(super) fn board(&self) -> Result<&Board, Fault> {
        self.fault.map_or(Ok(&self.recent[self.recent.len() - 1]), Err)
    }

    pub(super) fn push(&mut self, direction: Direction, spawn: Spawn) {
        self.turns.push((direction, spawn));
        let number = self.turns.len();
        match self.board().and_then(|board| board_after(board, (direction, spawn), number)) {
            Ok(board) => {
                if number.is_multiple_of(STRIDE) {
                    self.kept.push(board);
                }
                self.recent.push(board);
                if self.recent.len() > 2 * STRIDE {
                    self.recent.drain(..STRIDE);
                }
            }
            Err(fault) => self.fault = Some(fault),
        }
    }

    /// Goes back to an earlier number of moves. It fails if any move was illegal, so that an undo
    /// cannot hide one.
    pub(super) fn truncate(&mut self, moves: usize) -> Result<(), Fault> {
        self.board()?;
        self.recent.truncate(self.recent.len().saturating_sub(self.turns.len() - moves));
        self.turns.truncate(moves);
        self.kept.truncate(moves / STRIDE + 1);
        if self.recent.is_empty() {
            self.recent.push(self.kept[moves / STRIDE]);
            for index in moves - moves % STRIDE..moves {
                self.recent.push(board_after(self.board()?, self.turns[index], index + 1)?);
            }
        }
        Ok(())
    }
}
