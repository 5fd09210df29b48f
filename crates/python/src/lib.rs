//! `_replay2048.native`, the module under the Python package in `python/`.
//!
//! It has no rule of its own: it turns arrays into the other crates' types, and their errors into
//! exceptions. The package checks shapes and types first, and holds the documentation. `native.pyi` has
//! the types of everything here.

#![cfg(feature = "module")]

mod arrays;
mod audit;
mod contest;
mod engine;
mod environments;
mod errors;
mod game;
mod long_work;
mod results;

use pyo3::prelude::*;

#[pymodule]
mod native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        audit::Audit,
        contest::play_contest,
        engine::{Engine, afterstates},
        environments::{Environments, Settings},
        errors::{ContestError, IllegalActionError, ReplayError, TrajectoryError},
        game::{Replay, check_player, load, load_all},
        results::{Evaluation, summary},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| replay2048::run(arguments))
    }
}
