//! The moves that still stand and the board that they reach, however many were taken back.

use replay2048_core::{Board, Direction, Fault, Spawn};

/// One board in this many is kept for good.
const STRIDE: usize = 256;

/// Undo costs a constant time for each move taken back, on average, and a board is not kept for
/// each move.
pub(super) struct History {
    turns: Vec<(Direction, Spawn)>,
    /// The board after 0, `STRIDE`, 2 × `STRIDE`… moves.
    kept: Vec<Board>,
    /// The latest boards, starting from one of those kept. It is never empty.
    recent: Vec<Board>,
    /// The first illegal move. No board is known from there on.
    fault: Option<Fault>,
}

fn played(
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
        match self.board().and_then(|board| played(board, (direction, spawn), number)) {
            Ok(board) => {
                self.kept.extend(number.is_multiple_of(STRIDE).then_some(board));
                self.recent.push(board);
                if self.recent.len() > 2 * STRIDE {
                    self.recent.drain(..STRIDE);
                }
            }
            Err(fault) => self.fault = Some(fault),
        }
    }

    /// Goes back to an earlier number of moves. No undo may hide an illegal move.
    pub(super) fn truncate(&mut self, moves: usize) -> Result<(), Fault> {
        self.board()?;
        self.recent.truncate(self.recent.len().saturating_sub(self.turns.len() - moves));
        self.turns.truncate(moves);
        self.kept.truncate(moves / STRIDE + 1);
        if self.recent.is_empty() {
            self.recent.push(self.kept[moves / STRIDE]);
            for index in moves - moves % STRIDE..moves {
                self.recent.push(played(self.board()?, self.turns[index], index + 1)?);
            }
        }
        Ok(())
    }
}
