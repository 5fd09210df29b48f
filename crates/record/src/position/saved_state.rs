//! The `gameState` that the original 2048 keeps in a browser's local storage, and the JSON that
//! `replay2048 show` prints.

use replay2048_core::Board;
use serde::Deserialize;
use serde_json::Value;

use super::{Position, PositionError, board_of, malformed, rows, size_of};
use crate::ReadError;

/// The saved state. Forks of the game add keys of their own, which are ignored.
#[derive(Deserialize)]
struct State {
    grid: Option<Grid>,
    /// Our own list of rows. A fork may have something else under this key.
    board: Option<Value>,
    /// The score is only reported, so any value is accepted here.
    score: Option<Value>,
    /// The state as a string or an object, in a copy of the whole storage.
    #[serde(rename = "gameState")]
    stored: Option<Value>,
}

#[derive(Deserialize)]
struct Grid {
    size: usize,
    /// By column, and then by row.
    cells: Vec<Vec<Option<Tile>>>,
}

#[derive(Deserialize)]
struct Tile {
    position: Option<Coordinates>,
    value: u64,
}

#[derive(Deserialize)]
struct Coordinates {
    x: usize,
    y: usize,
}

fn parse(json: &str) -> Result<State, PositionError> {
    serde_json::from_str(json).map_err(|error| malformed(ReadError::from(error)))
}

pub(super) fn read(json: &str) -> Result<Position, PositionError> {
    let mut state = parse(json)?;
    match state.stored.take() {
        Some(Value::String(json)) => state = parse(&json)?,
        Some(object @ Value::Object(_)) => state = parse(&object.to_string())?,
        _ => {}
    }
    let board = match (state.grid, state.board) {
        (Some(grid), _) => read_grid(grid)?,
        (None, Some(list @ Value::Array(_))) => rows::read(&list.to_string())?,
        (None, _) => return Err(PositionError::NotABoard),
    };
    Ok(Position { board, saved_score: state.score.and_then(|score| score.as_u64()) })
}

fn read_grid(Grid { size: side, cells }: Grid) -> Result<Board, PositionError> {
    let size = size_of(side, side)?;
    if cells.len() != side || cells.iter().any(|column| column.len() != side) {
        return Err(malformed(format_args!(
            "the grid's size is {side}, but its cells are not {size}"
        )));
    }
    let tile = |cell| {
        let (row, column) = size.locate(cell);
        match &cells[column][row] {
            Some(Tile { position: Some(Coordinates { x, y }), .. })
                if (*x, *y) != (column, row) =>
            {
                Err(malformed(format_args!(
                    "the tile in cells[{column}][{row}] says that it is at x {x}, y {y}"
                )))
            }
            Some(tile) => Ok(tile.value),
            None => Ok(0),
        }
    };
    let tiles = (0..size.cells()).map(tile).collect::<Result<Vec<_>, _>>()?;
    board_of(size, &tiles)
}
