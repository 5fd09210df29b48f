//! Reviewing the replay on other threads, and keeping what has come back so far.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use replay2048_analysis::json::{FormationRow, SplitRow};
use replay2048_analysis::tables::FormationTable;
use replay2048_analysis::{Caveat, Engine, Grade, Judgement, Review};
use replay2048_library::{ReviewSummary, Reviews, cached_review};
use replay2048_record::{Library, Timeline};

use crate::background::engines::TableProgress;
use crate::background::task::{Task, Waker};
use crate::context::Context;

/// The graph is drawn from this many summaries, so that a frame costs the same in any game.
const SPANS: usize = 1024;
const REPORT_EVERY: Duration = Duration::from_millis(100);

/// A stretch of moves, for the graph.
#[derive(Clone, Copy)]
pub(super) struct Span {
    /// The position before its first move.
    pub(super) at: usize,
    /// The fewest points still expected in it, or else its lowest chance of staying alive.
    pub(super) height: f32,
    pub(super) worst: Option<Grade>,
}

#[derive(Default)]
pub(super) struct Findings {
    /// The progress of the table, while the review waits for it.
    pub(super) solving: Option<TableProgress>,
    /// The moves that have been judged so far.
    pub(super) review: Review,
    /// The position on screen and its next move, which is judged ahead of the others.
    early: Option<(usize, Judgement)>,
    /// For each position, the chances from the formation table with the highest target.
    pub(super) formations: HashMap<usize, FormationRow>,
    pub(super) spans: Vec<Span>,
    /// The positions just before each marked move.
    pub(super) marks: Vec<usize>,
    /// The marked moves, from the cache of reviews or else once every move is judged.
    pub(super) summary: Option<ReviewSummary>,
    /// The accuracy. Like the split below, it is known once every move is judged.
    pub(super) accuracy: Option<f64>,
    pub(super) split: Option<SplitRow>,
    /// The warning that the accuracy means little, if it does.
    pub(super) weak_accuracy: Option<Caveat>,
}

impl Findings {
    pub(super) fn judged(&self) -> usize {
        self.review.judgements().len()
    }

    /// The judgement of the move that follows the position after `at` moves.
    pub(super) fn of_move_after(&self, at: usize) -> Option<&Judgement> {
        let early =
            self.early.as_ref().filter(|(early, _)| *early == at).map(|(_, judgement)| judgement);
        self.review.judgements().get(at).or(early)
    }

    fn add(&mut self, judgement: Judgement, moves: usize) {
        let (at, outlook, grade) = (self.judged(), judgement.outlook(), judgement.grade());
        let height = outlook.prospects();
        match self.spans.last_mut().filter(|_| at % moves.div_ceil(SPANS) > 0) {
            Some(span) => {
                (span.height, span.worst) = (span.height.min(height), span.worst.max(grade))
            }
            None => self.spans.push(Span { at, height, worst: grade }),
        }
        if grade.is_some() {
            self.marks.push(at);
        }
        self.review.push(judgement);
    }
}

/// The background review of a replay. Dropping it stops the work.
#[derive(Default)]
pub(super) struct Analysis {
    findings: Arc<Mutex<Findings>>,
    /// Judges the move on screen, and then gives its engine back. `None` until the review starts.
    early: Option<Task<Engine>>,
    /// Looks the boards up in formation tables, and returns notices about damaged tables.
    formations: Option<Task<Vec<String>>>,
}

impl Analysis {
    /// Starts the review once its engine is ready, and has the move after `at` judged next.
    pub(super) fn tick(&mut self, timeline: &Timeline, at: usize, context: &mut Context) {
        if let Some(notices) = self.formations.as_ref().and_then(Task::take) {
            context.warn(&notices);
        }
        let Some(early) = &self.early else { return self.start(timeline, at, context) };
        if at < timeline.moves()
            && self.findings().of_move_after(at).is_none()
            && let Some(engine) = early.take()
        {
            self.judge_early(engine, timeline, at, context);
        }
    }

    fn start(&mut self, timeline: &Timeline, at: usize, context: &mut Context) {
        let engine = context.engine(timeline.end().variant().size());
        self.findings().solving = engine.as_ref().err().copied();
        let Ok(engine) = engine else { return };
        self.judge_early(engine.clone(), timeline, at, context);
        self.look_up_formations(timeline, context);
        let (findings, timeline, waker) =
            (Arc::downgrade(&self.findings), timeline.clone(), context.host.waker.clone());
        let library = context.library.clone();
        context.spawn(move || review(&findings, &timeline, &engine, &library, waker));
    }

    fn look_up_formations(&mut self, timeline: &Timeline, context: &Context) {
        let (findings, timeline) = (Arc::downgrade(&self.findings), timeline.clone());
        let tables = context.engines.formations();
        self.formations = Some(context.spawn(move || {
            for (at, step) in timeline.steps(0).enumerate() {
                let Some(findings) = findings.upgrade().filter(|_| !tables.is_empty()) else {
                    break;
                };
                let row = tables.iter().find_map(|table| FormationRow::new(table, &step.before));
                findings.lock().formations.extend(row.map(|row| (at, row)));
            }
            tables
                .iter()
                .filter_map(FormationTable::notice)
                .map(|notice| notice.to_string())
                .collect()
        }));
    }

    fn judge_early(
        &mut self,
        mut engine: Engine,
        timeline: &Timeline,
        at: usize,
        context: &Context,
    ) {
        let (findings, step) = (Arc::downgrade(&self.findings), timeline.steps(at).next());
        self.early = Some(context.spawn(move || {
            let judgement = step.and_then(|step| engine.judge(&step.before, step.turn.direction));
            if let Some(findings) = findings.upgrade() {
                findings.lock().early = judgement.map(|judgement| (at, judgement));
            }
            engine
        }));
    }

    pub(super) fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock()
    }
}

/// Reviews the whole game. The lock is never held during a search, so that no frame waits for one.
fn review(
    findings: &Weak<Mutex<Findings>>,
    timeline: &Timeline,
    engine: &Engine,
    library: &Library,
    waker: Option<Waker>,
) {
    let mut cache = Reviews::read(library);
    if let Some(findings) = findings.upgrade() {
        findings.lock().summary = cache.get(timeline).cloned();
    }
    let mut reported = Instant::now();
    let review = cached_review(library, timeline.replay(), engine, |judgement| {
        let Some(findings) = findings.upgrade() else { return ControlFlow::Break(()) };
        findings.lock().add(*judgement, timeline.moves());
        if let Some(wake) = waker.as_ref().filter(|_| reported.elapsed() >= REPORT_EVERY) {
            wake();
            reported = Instant::now();
        }
        ControlFlow::Continue(())
    });
    cache.keep(timeline, &review);
    if let Some(findings) = findings.upgrade() {
        let (summary, split) = (ReviewSummary::from(&review), review.split().map(SplitRow::from));
        let mut findings = findings.lock();
        findings.weak_accuracy = review.weak_accuracy();
        (findings.accuracy, findings.split) = (summary.accuracy, split);
        findings.summary = Some(summary);
    }
}
