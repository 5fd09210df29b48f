//! NumPy arrays to and from the flat lists of the other crates. A new array takes over its list's memory.

use numpy::ndarray::{Array, IntoDimension};
use numpy::{
    Element, IntoPyArray, PyArray, PyArray2, PyArray3, PyReadonlyArray1, PyReadonlyArray3,
    PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use replay2048_core::{Board, Size};

use crate::errors::value_error;

pub(crate) type Boards<'py> = Bound<'py, PyArray3<u8>>;
pub(crate) type Masks<'py> = Bound<'py, PyArray2<bool>>;

pub(crate) fn shaped<T: Element, D: IntoDimension>(
    py: Python<'_>,
    shape: D,
    values: Vec<T>,
) -> Bound<'_, PyArray<T, D::Dim>> {
    let array = Array::from_shape_vec(shape.into_dimension(), values);
    array.expect("the list was made for this shape").into_pyarray(py)
}

pub(crate) fn boards(py: Python<'_>, size: Size, cells: Vec<u8>) -> Boards<'_> {
    shaped(py, [cells.len() / size.cells(), size.rows(), size.columns()], cells)
}

pub(crate) fn masks(py: Python<'_>, legal: Vec<u8>) -> Masks<'_> {
    shaped(py, [legal.len() / 4, 4], legal.into_iter().map(|is_legal| is_legal != 0).collect())
}

/// The size of these boards, and a copy of their cells, which no other thread can change.
pub(crate) fn cells_of(boards: &PyReadonlyArray3<u8>) -> PyResult<(Size, Vec<u8>)> {
    let (rows, columns) = (boards.shape()[1], boards.shape()[2]);
    let wrong = || {
        value_error(format_args!(
            "a board's rows and columns are each from 2 to 8, not {rows} and {columns}"
        ))
    };
    let size = Size::new(rows, columns).ok_or_else(wrong)?;
    let array = boards.as_array();
    Ok((size, array.as_slice().map_or_else(|| array.iter().copied().collect(), <[u8]>::to_vec)))
}

pub(crate) fn boards_of(boards: &PyReadonlyArray3<u8>) -> PyResult<Vec<Board>> {
    let (size, cells) = cells_of(boards)?;
    let board = |cells| Board::from_exponents(size, cells).map_err(value_error);
    cells.chunks(size.cells()).map(board).collect()
}

/// A byte for each action. If any is out of range for a byte, they all are 255.
pub(crate) fn actions_of(actions: &PyReadonlyArray1<i64>) -> PyResult<Vec<u8>> {
    let actions = actions.as_slice()?;
    let spoilt =
        if actions.iter().fold(0, |bits, action| bits | action) >> 8 == 0 { 0 } else { 255 };
    Ok(actions.iter().map(|&action| action as u8 | spoilt).collect())
}
