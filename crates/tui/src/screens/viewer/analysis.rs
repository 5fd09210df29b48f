//! Reviewing the replay on another thread, and keeping what has come back so far.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use replay2048_analysis::{Engine, Grade, Judgement, Review};
use replay2048_record::Timeline;

use crate::context::Context;
use crate::task::Waker;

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
    review: Review,
    /// The position on screen and its next move, which is judged ahead of the others.
    early: Option<(usize, Judgement)>,
    pub(super) spans: Vec<Span>,
    /// The positions just before each mistake and blunder.
    pub(super) mistakes: Vec<usize>,
    /// Known once every move is judged.
    pub(super) accuracy: Option<f64>,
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
        let height = outlook.points.unwrap_or(1.0 - outlook.risk);
        match self.spans.last_mut().filter(|_| at % moves.div_ceil(SPANS) > 0) {
            Some(span) => {
                (span.height, span.worst) = (span.height.min(height), span.worst.max(grade))
            }
            None => self.spans.push(Span { at, height, worst: grade }),
        }
        self.mistakes.extend((grade >= Some(Grade::Mistake)).then_some(at));
        self.review.push(judgement);
    }
}

#[derive(Default)]
struct Shared {
    findings: Mutex<Findings>,
    watched: AtomicUsize,
}

impl Shared {
    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Dropping it stops the work.
pub(super) struct Analysis(Arc<Shared>);

impl Analysis {
    pub(super) fn start(timeline: &Timeline, at: usize, context: &Context) -> Self {
        let shared = Arc::new(Shared { watched: at.into(), ..Shared::default() });
        let (weak, timeline, waker) =
            (Arc::downgrade(&shared), timeline.clone(), context.host.waker.clone());
        context.spawn(move || work(&weak, &timeline, waker));
        Self(shared)
    }

    /// Says which position is on screen, so that it is judged next.
    pub(super) fn watch(&self, at: usize) {
        self.0.watched.store(at, Ordering::Relaxed);
    }

    pub(super) fn findings(&self) -> MutexGuard<'_, Findings> {
        self.0.findings()
    }
}

/// The lock is never held during a search, so that no frame waits for one.
fn work(shared: &Weak<Shared>, timeline: &Timeline, waker: Option<Waker>) -> Option<()> {
    let (mut engine, mut reported) = (Engine::default(), Instant::now());
    for step in timeline.steps(0) {
        let shared = shared.upgrade()?;
        let watched = shared.watched.load(Ordering::Relaxed);
        let is_awaited =
            watched < timeline.moves() && shared.findings().of_move_after(watched).is_none();
        if is_awaited {
            let ahead = timeline.steps(watched).next()?;
            let judgement = engine.judge(&ahead.before, ahead.turn.direction)?;
            shared.findings().early = Some((watched, judgement));
        }
        let judgement = engine.judge(&step.before, step.turn.direction)?;
        shared.findings().add(judgement, timeline.moves());
        if let Some(wake) =
            waker.as_ref().filter(|_| is_awaited || reported.elapsed() >= REPORT_EVERY)
        {
            wake();
            reported = Instant::now();
        }
    }
    let shared = shared.upgrade()?;
    let mut findings = shared.findings();
    findings.accuracy = findings.review.accuracy();
    Some(())
}
