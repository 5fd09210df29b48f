//! Auditing games from other environments.

use std::collections::BTreeMap;

use numpy::{PyReadonlyArray1, PyReadonlyArray3};
use pyo3::prelude::*;
use replay2048_bot::audit::{Fault, Spawns, Trajectory};
use replay2048_core::{Direction, Moves, Size};

use crate::arrays;
use crate::errors::{TrajectoryError, value_error};
use crate::game::Replay;

/// Checks games one by one, and then all their spawns together.
#[pyclass(module = "_replay2048.native")]
pub(crate) struct Audit {
    order: [Direction; 4],
    spawns: BTreeMap<Size, Spawns>,
}

#[pymethods]
impl Audit {
    #[new]
    fn new(order: &str) -> PyResult<Self> {
        let order =
            order.parse::<Moves>().ok().and_then(|all| Vec::from_iter(all.iter()).try_into().ok());
        let order =
            order.filter(|order: &[_; 4]| Direction::ALL.iter().all(|it| order.contains(it)));
        let order =
            order.ok_or_else(|| value_error("order must have each of U, R, D and L once"))?;
        Ok(Self { order, spawns: BTreeMap::new() })
    }

    /// `game` is its place among several.
    fn add(
        &mut self,
        py: Python,
        boards: PyReadonlyArray3<u8>,
        actions: PyReadonlyArray1<i64>,
        terminated: Option<bool>,
        game: Option<usize>,
    ) -> PyResult<Replay> {
        let boards = arrays::boards_of(&boards)?;
        let actions =
            Vec::from_iter(actions.as_array().iter().map(|&it| it.try_into().unwrap_or(u8::MAX)));
        let audited = py.detach(|| {
            let replay = Trajectory::new(&boards, &actions)
                .order(self.order)
                .terminated(terminated)
                .audit()?;
            let size = replay.log().variant().size();
            self.spawns.entry(size).or_insert_with(|| Spawns::new(size)).add(replay.log());
            Ok(replay.into())
        });
        audited.or_else(|fault| raise(py, &fault, game))
    }

    fn check_spawns(&self, py: Python) -> PyResult<()> {
        self.spawns.values().try_for_each(Spawns::check).or_else(|fault| raise(py, &fault, None))
    }
}

fn raise<T>(py: Python, fault: &Fault, game: Option<usize>) -> PyResult<T> {
    let prefix = game.map(|game| format!("game {game}, ")).unwrap_or_default();
    let error = TrajectoryError::new_err(format!("{prefix}{fault}"));
    error.value(py).setattr("game", game)?;
    error.value(py).setattr("step", fault.step)?;
    error.value(py).setattr("rule", <&str>::from(fault.rule))?;
    Err(error)
}
