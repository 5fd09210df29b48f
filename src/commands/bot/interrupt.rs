use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

use crate::failure::{Failure, Outcome};

/// Ctrl-C and its kin, caught so that the games so far are kept and outside bots are reaped.
pub(super) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub(super) fn watch() -> Outcome<Self> {
        let has_come = Arc::new(AtomicBool::new(false));
        for &signal in TERM_SIGNALS {
            // A second signal ends the process at once, in case a deep search is slow to notice.
            flag::register_conditional_default(signal, has_come.clone())
                .and_then(|_| flag::register(signal, has_come.clone()))
                .map_err(Failure::trouble)?;
        }
        Ok(Self(has_come))
    }

    pub(super) fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
