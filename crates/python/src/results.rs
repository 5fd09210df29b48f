//! Evaluating a policy, and summing up recorded games. Each result is a summary's JSON and its text.

use std::path::PathBuf;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use replay2048_bot::env;
use replay2048_bot::summary::{Games, Seeds, Summary};
use replay2048_record::Demands;
use replay2048_record::text::json;

use crate::arrays::{self, Boards, Masks};
use crate::environments::{Settings, recorder_at};
use crate::errors::{env_error, os_error};
use crate::game::sources_at;
use crate::long_work;

#[pyclass(module = "_replay2048.native")]
pub(crate) struct Evaluation(env::Evaluation);

#[pymethods]
impl Evaluation {
    #[new]
    fn new(
        settings: &Settings,
        seeds: Vec<u64>,
        at_once: i64,
        record: Option<PathBuf>,
        player: &str,
    ) -> PyResult<Self> {
        let recorder = record.map(|path| recorder_at(&path, player)).transpose()?;
        let at_once = at_once.try_into().unwrap_or(0);
        env::Evaluation::new(settings.0, seeds, at_once, recorder).map(Self).map_err(env_error)
    }

    /// `None` once every game has ended.
    fn positions<'py>(&self, py: Python<'py>) -> Option<(Boards<'py>, Masks<'py>)> {
        let ((cells, legal), size) = (self.0.positions(), self.0.settings().variant.size());
        (!cells.is_empty()).then(|| (arrays::boards(py, size, cells), arrays::masks(py, legal)))
    }

    fn play(&mut self, py: Python, actions: PyReadonlyArray1<i64>) -> PyResult<()> {
        let actions = arrays::actions_of(&actions)?;
        py.detach(|| self.0.play(&actions)).map_err(env_error)
    }

    fn close(&mut self, py: Python) -> PyResult<()> {
        py.detach(|| self.0.close()).map_err(env_error)
    }

    fn summary(&self) -> (String, String) {
        described(&self.0.summary())
    }
}

#[pyfunction]
pub(crate) fn summary(
    py: Python,
    path: PathBuf,
    seeds: Option<Vec<u64>>,
) -> PyResult<(String, String)> {
    path.metadata().map_err(|it| os_error(it.kind(), format_args!("{}: {it}", path.display())))?;
    let summary = long_work::run(py, 0, |stop| {
        let go_on = |_: &_| if long_work::is_set(stop) { Err(()) } else { Ok(()) };
        let games = Games::try_read(&sources_at(&path), &Demands::default(), go_on);
        games.map(|games| Summary::of(&games, seeds.map(Seeds::from_iter).as_ref()))
    })?;
    Ok(described(&summary.expect("only an exception stops the reading")))
}

fn described(summary: &Summary) -> (String, String) {
    (json(summary), summary.to_string())
}
