//! The `gameState` that the original 2048 keeps in a browser's local storage.

use serde::Deserialize;
use serde_json::Value;

use super::{Position, PositionError, board_of, malformed, size_of};
use crate::ReadError;

/// Forks add keys of their own, which are ignored.
#[derive(Deserialize)]
struct State {
    grid: Option<Grid>,
    /// Only reported, so one that is not a whole number does no harm.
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
    position: Option<Place>,
    value: u64,
}

#[derive(Deserialize)]
struct Place {
    x: usize,
    y: usize,
}

fn parse(json: &str) -> Result<State, PositionError> {
    serde_json::from_str(json).map_err(|error| malformed(ReadError::from_json(error)))
}

pub(super) fn read(json: &str) -> Result<Position, PositionError> {
    let mut state = parse(json)?;
    match state.stored.take() {
        Some(Value::String(json)) => state = parse(&json)?,
        Some(object @ Value::Object(_)) => state = parse(&object.to_string())?,
        _ => {}
    }
    let Grid { size: side, cells } = state.grid.ok_or(PositionError::NotABoard)?;
    let size = size_of(side, side)?;
    if cells.len() != side || cells.iter().any(|column| column.len() != side) {
        return Err(malformed(format_args!(
            "the grid's size is {side}, but its cells are not {size}"
        )));
    }
    let tile = |cell| {
        let (row, column) = size.locate(cell);
        match &cells[column][row] {
            Some(Tile { position: Some(Place { x, y }), .. }) if (*x, *y) != (column, row) => {
                Err(malformed(format_args!(
                    "the tile in cells[{column}][{row}] says that it is at x {x}, y {y}"
                )))
            }
            Some(tile) => Ok(tile.value),
            None => Ok(0),
        }
    };
    let tiles = (0..size.cells()).map(tile).collect::<Result<Vec<_>, _>>()?;
    let saved_score = state.score.and_then(|score| score.as_u64());
    Ok(Position { board: board_of(size, &tiles)?, saved_score })
}
