use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

use crate::failure::{Failure, Outcome};

/// A flag that Ctrl-C or SIGTERM sets, so that a long job can end in good order.
pub(crate) fn watch() -> Outcome<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    for &signal in TERM_SIGNALS {
        // A second signal ends the process at once, in case a deep search is slow to notice.
        flag::register_conditional_default(signal, stop.clone())
            .and_then(|_| flag::register(signal, stop.clone()))
            .map_err(Failure::trouble)?;
    }
    Ok(stop)
}
