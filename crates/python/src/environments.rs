//! The games under both forms of the Gymnasium environment.

use std::path::{Path, PathBuf};

use numpy::{IntoPyArray, PyArray1, PyArray3, PyReadonlyArray1, ToPyArray};
use pyo3::prelude::*;
use replay2048_bot::env::{self, Recorder, Restart, Step};
use replay2048_core::{Observation, Variant};

use crate::arrays::{self, Boards, Masks};
use crate::errors::{env_error, value_error};
use crate::game::Replay;

/// With fewer games than this, a step is over before another thread could use the GIL.
const MIN_GAMES_TO_DETACH: usize = 256;

type Vector<'py, T> = Bound<'py, PyArray1<T>>;
/// The boards, the masks, the seeds and the scores.
type Seen<'py> = (Boards<'py>, Masks<'py>, Vector<'py, u64>, Vector<'py, i64>);
/// What is seen, the rewards, the terminations, the truncations, and what was seen before a restart.
type Stepped<'py> =
    (Seen<'py>, Vector<'py, f32>, Vector<'py, bool>, Vector<'py, bool>, Option<Seen<'py>>);
/// The board, the reward, the termination, the truncation, the mask, the seed and the score.
type SteppedOne<'py> =
    (Bound<'py, numpy::PyArray2<u8>>, f64, bool, bool, Vector<'py, bool>, u64, u32);

/// Ctrl-C interrupts it. The exception waits in the interpreter until [`env_error`] takes it.
pub(crate) fn recorder_at(path: &Path, player: &str) -> PyResult<Recorder> {
    let is_interrupted =
        || Python::attach(|py| py.check_signals().map_err(|error| error.restore(py)).is_err());
    Ok(Recorder::at(path, player).map_err(env_error)?.interrupted_by(is_interrupted))
}

#[pyclass(frozen, module = "_replay2048.native")]
pub(crate) struct Settings(pub(crate) env::Settings);

#[pymethods]
impl Settings {
    #[new]
    fn new(
        size: &str,
        rules: &str,
        max_moves: Option<i64>,
        max_illegal: Option<i64>,
        is_strict: bool,
    ) -> PyResult<Self> {
        let variant =
            Variant::new(size.parse().map_err(value_error)?, rules.parse().map_err(value_error)?);
        // The environment refuses 0, with a message that gives the range.
        let limit =
            |given: Option<i64>, usual| given.map_or(usual, |it| it.try_into().unwrap_or(0));
        let usual = env::Settings::default();
        let (max_moves, max_illegal) =
            (limit(max_moves, usual.max_moves), limit(max_illegal, usual.max_illegal));
        Ok(Self(env::Settings { variant, max_moves, max_illegal, is_strict, ..usual }))
    }
}

#[pyclass(module = "_replay2048.native")]
pub(crate) struct Environments(env::Environments);

#[pymethods]
impl Environments {
    #[new]
    fn new(settings: &Settings, count: i64, restart: &str, keeps_moves: bool) -> PyResult<Self> {
        let restart = match restart {
            "NextStep" => Restart::NextStep,
            "SameStep" => Restart::SameStep,
            "Disabled" => Restart::Never,
            _ => return Err(value_error(format_args!("{restart} is no autoreset mode"))),
        };
        let settings = env::Settings { restart, keeps_moves, ..settings.0 };
        env::Environments::new(settings, count.try_into().unwrap_or(0)).map(Self).map_err(env_error)
    }

    #[staticmethod]
    fn from_json(json: &str) -> PyResult<Self> {
        env::Environments::from_json(json).map(Self).map_err(env_error)
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        let size = self.0.settings().variant.size();
        (size.rows(), size.columns())
    }

    #[getter]
    fn max_exponent(&self) -> u8 {
        self.0.settings().max_exponent()
    }

    #[getter]
    fn is_reset(&self) -> bool {
        !self.0.seeds().is_empty()
    }

    fn record(&mut self, path: Option<PathBuf>, player: &str) -> PyResult<()> {
        let recorder = match path {
            Some(path) => recorder_at(&path, player)?,
            None => Recorder::in_memory(player).map_err(env_error)?,
        };
        self.0.record(recorder).map_err(env_error)
    }

    fn disown_games(&mut self) {
        self.0.disown_games();
    }

    fn reset<'py>(&mut self, py: Python<'py>, seeds: Option<Vec<u64>>) -> PyResult<Seen<'py>> {
        let seen = py.detach(|| self.0.reset(seeds.as_deref())).map_err(env_error)?;
        Ok(self.arrays(py, seen, self.0.seeds()).0)
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
    ) -> PyResult<Stepped<'py>> {
        let actions = arrays::actions_of(&actions)?;
        let step = if actions.len() < MIN_GAMES_TO_DETACH {
            self.0.step(&actions)
        } else {
            py.detach(|| self.0.step(&actions))
        };
        let Step { seen, terminated, truncated, last } = step.map_err(env_error)?;
        let (seen, points) = self.arrays(py, seen, self.0.seeds());
        // Points are multiples of 4 below 2^26, which a float holds exactly.
        let rewards: Vec<f32> = points.into_iter().map(|points| points as i32 as f32).collect();
        let last = last.map(|(seen, seeds)| self.arrays(py, seen, &seeds).0);
        let [terminated, truncated] = [terminated, truncated].map(|flags| flags.into_pyarray(py));
        Ok((seen, rewards.into_pyarray(py), terminated, truncated, last))
    }

    fn step_one<'py>(&mut self, py: Python<'py>, action: i64) -> PyResult<SteppedOne<'py>> {
        let Step { seen, terminated, truncated, .. } =
            self.0.step(&[action.try_into().unwrap_or(u8::MAX)]).map_err(env_error)?;
        let board = numpy::ndarray::ArrayView::from_shape(self.shape(), &seen.cells);
        let mask = [0, 1, 2, 3].map(|direction| seen.legal[direction] != 0);
        Ok((
            board.map_err(value_error)?.to_pyarray(py),
            seen.points[0].into(),
            terminated[0],
            truncated[0],
            mask.to_pyarray(py),
            self.0.seeds()[0],
            seen.scores[0],
        ))
    }

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Masks<'py>> {
        let legal = self.games()?.flat_map(|game| game.board().legal_mask());
        Ok(arrays::masks(py, legal.collect()))
    }

    fn texts(&self) -> PyResult<Vec<String>> {
        let score = replay2048_record::text::grouped;
        Ok(self.games()?.map(|it| format!("{}\nscore {}", it.board(), score(it.score()))).collect())
    }

    fn pictures<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyArray3<u8>>>> {
        let draw = |game: replay2048_core::Game| {
            py.check_signals()?;
            let picture = py.detach(|| replay2048_media::pixels(game.board()));
            Ok(arrays::shaped(py, [picture.height, picture.width, 3], picture.rgb))
        };
        self.games()?.map(draw).collect()
    }

    fn current(&mut self, player: &str) -> PyResult<Replay> {
        let episode = self.0.episode(0).ok_or(env::Error::NotReset).map_err(env_error)?;
        episode.into_replay(player).map(Replay::from).map_err(value_error)
    }

    fn take(&mut self) -> PyResult<Option<Vec<Replay>>> {
        let Some(recorder) = self.0.recorder().filter(|it| !it.is_on_disk()) else {
            return Ok(None);
        };
        let replays = recorder.take().into_iter().map(|it| it.into_replay(recorder.player()));
        replays
            .map(|replay| replay.map(Replay::from).map_err(value_error))
            .collect::<PyResult<_>>()
            .map(Some)
    }

    fn close(&mut self, py: Python) -> PyResult<()> {
        py.detach(|| self.0.close()).map_err(env_error)
    }
}

impl Environments {
    fn games(&self) -> PyResult<impl Iterator<Item = replay2048_core::Game>> {
        self.is_reset().then(|| self.0.games()).ok_or_else(|| env_error(env::Error::NotReset))
    }

    /// Also gives back the points.
    fn arrays<'py>(
        &self,
        py: Python<'py>,
        seen: Observation,
        seeds: &[u64],
    ) -> (Seen<'py>, Vec<u32>) {
        let boards = arrays::boards(py, self.0.settings().variant.size(), seen.cells);
        let scores: Vec<i64> = seen.scores.into_iter().map(i64::from).collect();
        let masks = arrays::masks(py, seen.legal);
        ((boards, masks, seeds.to_pyarray(py), scores.into_pyarray(py)), seen.points)
    }
}
