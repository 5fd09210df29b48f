//! Replays: loading, verifying and saving them.

use std::io;
use std::path::{Path, PathBuf};

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use replay2048_bot::summary::is_other_file;
use replay2048_media::{Clip, GameFormat};
use replay2048_record::text::{json, printable};
use replay2048_record::{
    self as record, Coding, Contents, Demands, ErrorKind, Library, Opened, Overwrite, ReadError,
    Report, Source, Timeline, VerdictRow,
};
use replay2048_referee::client::Pasted;

use crate::arrays::{self, Boards};
use crate::errors::{ReplayError, os_error, value_error, warn};
use crate::long_work;

/// No file has a longer name.
const MAX_NAME_BYTES: usize = 255;

#[pyclass(frozen, module = "_replay2048.native")]
pub(crate) struct Replay(pub(crate) record::Replay);

impl From<record::Replay> for Replay {
    fn from(replay: record::Replay) -> Self {
        Self(replay)
    }
}

type Steps<'py> = (Boards<'py>, Bound<'py, PyArray1<u8>>, Bound<'py, PyArray1<i64>>);

#[pymethods]
impl Replay {
    /// What `verify --json` prints.
    fn verdict(&self, py: Python) -> String {
        py.detach(|| json(&VerdictRow::from(&Report::of(&self.0, &Demands::default()))))
    }

    /// The boards, the actions and the rewards, up to any illegal move.
    fn steps<'py>(&self, py: Python<'py>) -> Steps<'py> {
        let log = self.0.log();
        let (mut cells, mut actions, mut rewards) =
            (log.start().board().exponents().to_vec(), Vec::new(), Vec::new());
        py.detach(|| {
            for step in log.steps() {
                cells.extend(step.after.board().exponents());
                actions.push(step.turn.direction as u8);
                rewards.push(step.turn.points as i64);
            }
        });
        let boards = arrays::boards(py, log.variant().size(), cells);
        (boards, actions.into_pyarray(py), rewards.into_pyarray(py))
    }

    fn to_bytes(&self, py: Python) -> Vec<u8> {
        py.detach(|| self.0.to_binary(Coding::default()))
    }

    fn share_code(&self, py: Python) -> String {
        py.detach(|| self.0.to_share_code())
    }

    fn page(&self, py: Python) -> PyResult<String> {
        let page =
            py.detach(|| replay2048_media::html(&Timeline::new(self.0.clone()), &Clip::default()));
        let page = page.map_err(|error| ReplayError::new_err(error.to_string()))?;
        Ok(String::from_utf8_lossy(&page.bytes).into_owned())
    }

    fn save(&self, py: Python, path: PathBuf, overwrite: bool) -> PyResult<()> {
        if path.extension().is_some() && GameFormat::of_path(&path).is_none() {
            return Err(value_error(format_args!(
                "{}: its extension names no format of a game, such as .r2048, .json or .html",
                path.display()
            )));
        }
        let file = py.detach(|| replay2048_media::encode_for_file(&self.0, &path));
        let file = file.map_err(|error| ReplayError::new_err(error.to_string()))?;
        let overwrite = if overwrite { Overwrite::Replace } else { Overwrite::Refuse };
        record::write_file(&path, &file.bytes, overwrite)
            .map_err(|error| os_error(error.kind(), format_args!("{}: {error}", path.display())))?;
        file.notices.iter().try_for_each(|notice| warn(py, notice))
    }
}

#[pyfunction]
pub(crate) fn check_player(name: &str) -> PyResult<()> {
    record::limits::check_player(name).map_err(value_error)
}

#[derive(FromPyObject)]
pub(crate) enum Given {
    Text(String),
    Bytes(pyo3::pybacked::PyBackedBytes),
    Path(PathBuf),
}

#[pyfunction]
pub(crate) fn load(py: Python, given: Given) -> PyResult<Replay> {
    let (source, opened) = py.detach(|| {
        let source = match given {
            Given::Text(text) => source_of(&text),
            Given::Bytes(bytes) => Source::reader("the bytes", &*bytes),
            Given::Path(path) => Source::named(path),
        };
        let opened = source.contents().and_then(|contents| match contents {
            Contents::One(opened) => Ok(opened),
            Contents::Bundle(bundle) => match &bundle.entries()[..] {
                [only] => only.open(),
                _ => source.open(),
            },
        });
        (source, opened)
    });
    accept(py, source.name(), opened)
}

#[pyfunction]
pub(crate) fn load_all(py: Python, path: PathBuf) -> PyResult<Vec<Replay>> {
    let all = long_work::run(py, 0, |stop| {
        let sources = sources_at(&path);
        let opened =
            record::open_entries(&sources, |source, opened| (source.name().to_owned(), opened));
        opened.take_while(|_| !long_work::is_set(stop)).collect::<Vec<_>>()
    })?;
    let (mut replays, is_alone) = (Vec::new(), all.len() == 1 && !path.is_dir());
    for (name, opened) in all {
        match opened {
            Err(error) if is_other_file(&name, error.kind()) && !is_alone => {
                warn(py, format_args!("{}: {error}", name.display()))?;
            }
            opened => replays.push(accept(py, &name, opened)?),
        }
    }
    Ok(replays)
}

pub(crate) fn sources_at(path: &Path) -> Vec<Source> {
    if path.is_dir() { Source::folder(path) } else { vec![Source::named(path)] }
}

/// A string is a file's name, unless there is no such file and it can only be a replay or a link.
fn source_of(text: &str) -> Source {
    let is_no_name = text.len() > MAX_NAME_BYTES || text.contains(['\n', '{']);
    match (!Path::new(text).exists()).then(|| Pasted::of(text)) {
        Some(Pasted::Link(link)) => link.source(Library::locate().ok().as_ref()),
        Some(Pasted::Code) => Source::reader("the code", text.as_bytes()),
        Some(_) if is_no_name => Source::reader("the text", text.as_bytes()),
        _ => Source::named(text),
    }
}

fn accept(py: Python, name: &Path, opened: Result<Opened, ReadError>) -> PyResult<Replay> {
    let opened = opened.map_err(|error| {
        let message = format!("{}: {error}", name.display());
        if error.kind() == ErrorKind::Io {
            let is_link = name.to_string_lossy().contains("://");
            let cause = std::fs::File::open(name).err().filter(|_| !is_link);
            os_error(cause.map_or(io::ErrorKind::Other, |cause| cause.kind()), message)
        } else {
            ReplayError::new_err(printable(&message).into_owned())
        }
    })?;
    opened.notices.iter().try_for_each(|it| warn(py, format_args!("{}: {it}", name.display())))?;
    Ok(opened.replay.into())
}
