//! The package's exceptions and warnings.

use std::fmt::Display;
use std::io;

use pyo3::create_exception;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use replay2048_bot::env;
use replay2048_record::text::printable;

create_exception!(replay2048, ReplayError, PyValueError, "A replay cannot be read or written.");
create_exception!(replay2048, TrajectoryError, PyValueError, "A game breaks a rule.");
create_exception!(replay2048, IllegalActionError, PyValueError, "An action changes nothing.");
create_exception!(replay2048, ContestError, PyRuntimeError, "A contest cannot be played.");

pub(crate) fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// The subclass of `OSError` for this kind.
pub(crate) fn os_error(kind: io::ErrorKind, message: impl Display) -> PyErr {
    io::Error::new(kind, printable(&message.to_string())).into()
}

pub(crate) fn env_error(error: env::Error) -> PyErr {
    match &error {
        env::Error::File { source, .. } => os_error(source.kind(), &error),
        env::Error::Illegal { .. } => IllegalActionError::new_err(error.to_string()),
        env::Error::Interrupted => Python::attach(PyErr::fetch),
        env::Error::NotReset => PyRuntimeError::new_err(error.to_string()),
        _ => value_error(error),
    }
}

/// Warns at the line that called the package.
pub(crate) fn warn(py: Python, message: impl Display) -> PyResult<()> {
    let arguments = (printable(&message.to_string()).into_owned(), py.None(), 2);
    py.import("warnings")?.call_method1("warn", arguments).map(drop)
}
