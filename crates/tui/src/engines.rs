//! The engine for each size, and the tables that it waits for.

use std::collections::HashMap;
use std::fmt;

use replay2048_analysis::Engine;
use replay2048_analysis::tables::{Cache, Exact, FormationTable};
use replay2048_core::Size;
use replay2048_library::paths;
use replay2048_record::Library;

use crate::gauge::Gauge;
use crate::task::{Task, Waker};

/// How far a table has got.
#[derive(Clone, Copy)]
pub(crate) struct Solving {
    size: Size,
    percent: u8,
}

/// A sentence, and a bar.
impl fmt::Display for Solving {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size, percent } = *self;
        let bar = "█".repeat(usize::from(percent / 5));
        write!(f, "Working out perfect play on {size} {bar:░<20} {percent:>2}%")
    }
}

/// An engine, and what the user should hear of its table.
type Prepared = (Engine, Vec<String>);

enum State {
    Solving(Task<Prepared>, Gauge),
    Ready(Box<Engine>),
}

/// A build outlives the screen that asked for it, so that leaving and coming back loses nothing.
pub(crate) struct Engines {
    cache: Cache,
    by_size: HashMap<Size, State>,
}

impl Engines {
    pub(crate) fn new(library: &Library) -> Self {
        Self { cache: Cache::at(paths::tables(library)), by_size: HashMap::new() }
    }

    /// Each notice comes only once.
    pub(crate) fn poll(&mut self, size: Size, waker: Option<&Waker>) -> Result<Prepared, Solving> {
        let state = self.by_size.entry(size).or_insert_with(|| start(&self.cache, size, waker));
        match state {
            State::Ready(engine) => {
                let notices: Vec<_> = engine.table_notices().map(|it| it.to_string()).collect();
                let engine = Engine::clone(engine);
                if !notices.is_empty() {
                    // The next call opens the table afresh, which builds it again.
                    self.by_size.remove(&size);
                }
                Ok((engine, notices))
            }
            State::Solving(task, gauge) => {
                let percent = gauge.percent().unwrap_or(0).min(99);
                let (engine, notices) = task.take().ok_or(Solving { size, percent })?;
                *state = State::Ready(engine.clone().into());
                Ok((engine, notices))
            }
        }
    }

    pub(crate) fn formations(&self) -> Vec<FormationTable> {
        self.cache.formations()
    }
}

fn start(cache: &Cache, size: Size, waker: Option<&Waker>) -> State {
    if !Exact::covers(size) {
        return State::Ready(Box::default());
    }
    let (cache, gauge) = (cache.clone(), Gauge::default());
    let reporter = gauge.reporter(waker);
    let task = Task::spawn(waker, move || {
        let equipped =
            Engine::default().with_table_for(size, Some(&cache), |done| reporter.report(done));
        let (engine, notices) = equipped.unwrap_or_default();
        (engine, notices.iter().map(ToString::to_string).collect())
    });
    State::Solving(task, gauge)
}
