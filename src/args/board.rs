//! Reads the board that a `--board` argument gives.

use std::fs::File;
use std::io;
use std::path::Path;

use replay2048_core::{Board, Size};
use replay2048_record::position::{self, PositionError};
use replay2048_record::read_position;

use crate::failure::{Failure, Outcome};
use crate::output;

pub(crate) const HELP: &str = "A board to start from: rows of tiles such as \"2 4 0 0/0 0 0 0/0 0 \
    0 0/8 8 0 0\", a 2048verse position link, or a file (- for standard input). The file may \
    hold rows, a link, or the original game's saved state";

/// Reads the board, and checks that a game can start from it and that it has `size`, if given.
pub(crate) fn read(argument: &Path, size: Option<Size>) -> Outcome<Board> {
    let (name, position) = if argument == Path::new("-") {
        ("standard input".as_ref(), read_position(io::stdin().lock()))
    } else if argument.exists() {
        let file = File::open(argument).map_err(|error| Failure::at_path(argument, error))?;
        (argument, read_position(file))
    } else {
        let position = position::read(&argument.to_string_lossy());
        if let Err(unknown @ PositionError::NotABoard) = position {
            let message = format_args!("--board: no file has that name, and {unknown}");
            return Err(Failure::error(message));
        }
        ("--board".as_ref(), position)
    };
    let position = position.map_err(|error| Failure::at_path(name, error))?;
    let board = position.of_size(size).map_err(|error| Failure::at_path(name, error))?;
    board.check_set_up().map_err(|invalid| Failure::at_path(name, invalid))?;
    if let Some(notice) = position.notice() {
        output::note(name, notice);
    }
    Ok(board)
}
