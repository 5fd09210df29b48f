//! Ending a long job in good order: on Ctrl-C, on SIGTERM, or when its terminal is closed.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

use crate::failure::{Failure, Outcome};

const STOP_CHECK: Duration = Duration::from_millis(50);
/// `timeout` and other wrappers deliver one signal twice. A later one was sent on purpose.
const REPEAT_GAP: Duration = Duration::from_millis(300);

/// A flag that the first signal sets. A second ends the process at once, in case a deep search is
/// slow to notice.
pub(crate) fn watch() -> Outcome<Arc<AtomicBool>> {
    let stop = Arc::default();
    set_or_terminate(&stop).and_then(|()| set_on_hangup(&stop)).map_err(Failure::trouble)?;
    Ok(stop)
}

/// For a job with child processes, which ending at once would leave running. The first signal sets
/// `stop`, the second sets `kill`, and only a third ends the process.
///
/// `on_slow_stop` is called if the job outlasts the first by a moment, once a second would be heard.
pub(crate) fn watch_in_two_steps(
    stop: Arc<AtomicBool>,
    kill: Arc<AtomicBool>,
    on_slow_stop: impl FnOnce() + Send + 'static,
) -> io::Result<()> {
    for &signal in TERM_SIGNALS {
        flag::register(signal, stop.clone())?;
    }
    set_on_hangup(&stop)?;
    let watcher = move || {
        while !stop.load(Ordering::Relaxed) {
            thread::sleep(STOP_CHECK);
        }
        thread::sleep(REPEAT_GAP);
        set_or_terminate(&kill).map(|()| on_slow_stop())
    };
    thread::Builder::new().spawn(watcher).map(drop)
}

fn set_or_terminate(is_set: &Arc<AtomicBool>) -> io::Result<()> {
    for &signal in TERM_SIGNALS {
        flag::register_conditional_default(signal, is_set.clone())?;
        flag::register(signal, is_set.clone())?;
    }
    Ok(())
}

/// A closed terminal can send SIGHUP several times, so it never counts as a second signal.
#[cfg(unix)]
fn set_on_hangup(stop: &Arc<AtomicBool>) -> io::Result<()> {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use signal_hook::consts::SIGHUP;

    // Under `nohup` the signal is ignored, and a handler would undo that. Safe Rust cannot read a
    // signal's disposition, but a child inherits it.
    let probe = Command::new("/bin/sh").args(["-c", "kill -s HUP $$"]).status();
    if probe.is_ok_and(|status| status.signal() == Some(SIGHUP)) {
        flag::register(SIGHUP, stop.clone())?;
    }
    Ok(())
}

#[cfg(not(unix))]
fn set_on_hangup(_: &Arc<AtomicBool>) -> io::Result<()> {
    Ok(())
}
