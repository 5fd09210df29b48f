//! Afterstates and the engine, on batches of boards.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use numpy::{IntoPyArray, PyArray1, PyArray2, PyArray4, PyReadonlyArray3};
use pyo3::prelude::*;
use rayon::prelude::*;
use replay2048_analysis::tables::{Cache, Exact};
use replay2048_analysis::{self as analysis, Assessment, EngineLoader};
use replay2048_core::{Board, Direction, Size};
use replay2048_library::paths;
use replay2048_record::Library;

use crate::arrays::{self, Masks};
use crate::errors::{value_error, warn};
use crate::long_work;

/// Starting threads is worth its cost only for work that takes longer than this.
const TIME_ALONE: Duration = Duration::from_millis(1);

type Afterstates<'py> = (Bound<'py, PyArray4<u8>>, Bound<'py, PyArray2<i64>>, Masks<'py>);

#[pyfunction]
pub(crate) fn afterstates<'py>(
    py: Python<'py>,
    boards: PyReadonlyArray3<u8>,
) -> PyResult<Afterstates<'py>> {
    let (size, cells) = arrays::cells_of(&boards)?;
    let all = py.detach(|| replay2048_core::afterstates(size, &cells)).map_err(value_error)?;
    let count = cells.len() / size.cells();
    Ok((
        arrays::shaped(py, [count, 4, size.rows(), size.columns()], all.cells),
        arrays::shaped(
            py,
            [count, 4],
            all.points.into_iter().map(|points| points as i64).collect(),
        ),
        arrays::masks(py, all.legal),
    ))
}

#[pyclass(frozen, module = "_replay2048.native")]
pub(crate) struct Engine {
    loader: EngineLoader,
    threads: usize,
    /// Engines that have made their search tables, and are not in use.
    idle: std::sync::Mutex<BTreeMap<Size, Vec<analysis::Engine>>>,
}

#[pymethods]
impl Engine {
    #[classattr]
    const DEFAULT_DEPTH: u8 = analysis::Engine::DEFAULT_DEPTH;

    #[new]
    fn new(depth: i64, threads: usize) -> PyResult<Self> {
        let max = analysis::Engine::MAX_DEPTH;
        let engine = depth.try_into().ok().and_then(analysis::Engine::with_depth);
        let engine =
            engine.ok_or_else(|| value_error(format_args!("depth must be from 1 to {max}")))?;
        let cache = Library::locate().ok().map(|library| Cache::at(paths::tables(&library)));
        Ok(Self { loader: EngineLoader::new(engine, cache), threads, idle: Default::default() })
    }

    fn worths<'py>(
        &self,
        py: Python<'py>,
        boards: PyReadonlyArray3<u8>,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let boards = arrays::boards_of(&boards)?;
        let assessments = self.for_each(py, &boards, |engine, board| engine.assess(board))?;
        // A table holds only the boards that play can reach. Any other would get a chance for its points.
        let lacks_points =
            |it: &Assessment| it.best_outlook().is_some_and(|it| it.points.is_none());
        if let Some(index) = assessments.iter().position(lacks_points)
            && Exact::covers(boards[index].size())
        {
            return Err(value_error(format_args!(
                "no game comes to board {index}, so its worth is not known"
            )));
        }
        let worth = |it: &Assessment, way| it.outlook(way).map_or(f32::NAN, |it| it.prospects());
        let worths =
            Vec::from_iter(assessments.iter().map(|it| Direction::ALL.map(|way| worth(it, way))));
        Ok(arrays::shaped(py, [worths.len(), 4], worths.into_flattened()))
    }

    fn best_moves<'py>(
        &self,
        py: Python<'py>,
        boards: PyReadonlyArray3<u8>,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let best = |engine: &mut analysis::Engine, board: &_| {
            engine.best_move(board).map_or(0, |it| it as i64)
        };
        Ok(self.for_each(py, &arrays::boards_of(&boards)?, best)?.into_pyarray(py))
    }
}

impl Engine {
    fn for_each<T: Send>(
        &self,
        py: Python,
        boards: &[Board],
        work: impl Fn(&mut analysis::Engine, &Board) -> T + Sync,
    ) -> PyResult<Vec<T>> {
        let Some(size) = boards.first().map(Board::size) else { return Ok(Vec::new()) };
        let (fresh, began) = (self.load(py, size)?, Instant::now());
        let idle = || self.idle.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let run = |boards: &[Board], goes_on: &dyn Fn() -> bool| {
            let engine = idle().get_mut(&size).and_then(Vec::pop);
            let mut engine = engine.unwrap_or_else(|| fresh.clone());
            let boards = boards.iter().take_while(|_| goes_on());
            let done: Vec<T> = boards.map(|board| work(&mut engine, board)).collect();
            idle().entry(size).or_default().push(engine);
            done
        };
        let mut done = py.detach(|| run(boards, &|| began.elapsed() < TIME_ALONE));
        if let rest @ [_, ..] = &boards[done.len()..] {
            // Each piece is about as much work as was just done.
            let pieces = rest.par_chunks(done.len().max(1));
            done.extend(long_work::run(py, self.threads, |stop| {
                let piece = |boards| run(boards, &|| !long_work::is_set(stop));
                pieces.flat_map_iter(piece).collect::<Vec<T>>()
            })?);
        }
        // A damaged table is built again for the next call.
        if let Some(notice) = self.loader.unload_if_damaged(size) {
            idle().remove(&size);
            warn(py, notice)?;
        }
        Ok(done)
    }

    fn load(&self, py: Python, size: Size) -> PyResult<analysis::Engine> {
        if let Some(engine) = self.loader.get(size) {
            return Ok(engine);
        }
        let loaded = long_work::run(py, self.threads, |stop| {
            self.loader.load(size, |_| match long_work::is_set(stop) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            })
        })?;
        let (engine, notices) = loaded.expect("only an exception stops the load");
        notices.iter().try_for_each(|notice| warn(py, notice)).map(|()| engine)
    }
}
