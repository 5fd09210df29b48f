//! Reporting the progress of background work to its screen, and cancelling the work when the screen
//! closes.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Weak};

use super::task::Waker;

/// The value that is stored in place of a percentage while no work is under way.
const IDLE: u8 = u8::MAX;

/// The side of a progress report that the screen reads. Dropping it stops the work.
pub(crate) struct Gauge(Arc<AtomicU8>);

/// The side of a progress report that the background work writes.
pub(crate) struct Reporter {
    percent: Weak<AtomicU8>,
    waker: Option<Waker>,
}

impl Default for Gauge {
    fn default() -> Self {
        Self(Arc::new(AtomicU8::new(IDLE)))
    }
}

impl Gauge {
    pub(crate) fn reporter(&self, waker: Option<&Waker>) -> Reporter {
        Reporter { percent: Arc::downgrade(&self.0), waker: waker.cloned() }
    }

    /// `None` while no work is under way.
    pub(crate) fn percent(&self) -> Option<u8> {
        Some(self.0.load(Ordering::Relaxed)).filter(|&percent| percent != IDLE)
    }
}

impl Reporter {
    fn is_wanted(&self) -> bool {
        self.percent.strong_count() > 0
    }

    /// Reports the fraction that is done, from 0 to 1. It returns `Break` if the work should stop.
    pub(crate) fn report(&self, done: f32) -> ControlFlow<()> {
        self.update(Some(done))
    }

    /// Like [`Reporter::report`], where `None` means that no work is under way.
    pub(crate) fn update(&self, done: Option<f32>) -> ControlFlow<()> {
        self.store(done.map_or(IDLE, |done| (done * 100.0) as u8));
        if self.is_wanted() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    pub(crate) fn set_idle(&self) {
        self.store(IDLE);
    }

    fn store(&self, percent: u8) {
        if let Some(shared) = self.percent.upgrade()
            && shared.swap(percent, Ordering::Relaxed) != percent
            && let Some(wake) = &self.waker
        {
            wake();
        }
    }
}
