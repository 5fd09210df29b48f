//! How far a screen's background work has got, and whether the screen still wants it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Weak};

use super::task::Waker;

/// Stands for no work under way, among percentages.
const RESTING: u8 = u8::MAX;

/// The screen's end. Dropping it stops the work.
pub(crate) struct Gauge(Arc<AtomicU8>);

/// The work's end.
pub(crate) struct Reporter {
    percent: Weak<AtomicU8>,
    waker: Option<Waker>,
}

impl Default for Gauge {
    fn default() -> Self {
        Self(Arc::new(AtomicU8::new(RESTING)))
    }
}

impl Gauge {
    pub(crate) fn reporter(&self, waker: Option<&Waker>) -> Reporter {
        Reporter { percent: Arc::downgrade(&self.0), waker: waker.cloned() }
    }

    /// `None` while no work is under way.
    pub(crate) fn percent(&self) -> Option<u8> {
        Some(self.0.load(Ordering::Relaxed)).filter(|&percent| percent != RESTING)
    }
}

impl Reporter {
    fn is_wanted(&self) -> bool {
        self.percent.strong_count() > 0
    }

    /// Takes the share that is done, from 0 to 1.
    pub(crate) fn report(&self, done: f32) -> ControlFlow<()> {
        self.update(Some(done))
    }

    /// As [`Reporter::report`], with `None` for no work under way.
    pub(crate) fn update(&self, done: Option<f32>) -> ControlFlow<()> {
        self.show(done.map_or(RESTING, |done| (done * 100.0) as u8));
        if self.is_wanted() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    pub(crate) fn rest(&self) {
        self.show(RESTING);
    }

    fn show(&self, percent: u8) {
        if self.percent.upgrade().is_some_and(|it| it.swap(percent, Ordering::Relaxed) != percent) {
            self.waker.iter().for_each(|wake| wake());
        }
    }
}
