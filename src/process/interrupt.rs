//! Stops a long job cleanly on Ctrl-C, on SIGTERM, or when its terminal is closed.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

use crate::failure::{Failure, Outcome};

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// `timeout` and other wrappers deliver one signal twice. A signal counts as a second one only
/// after this gap.
const REPEAT_GAP: Duration = Duration::from_millis(300);

/// Returns a flag that the first signal sets. A second signal ends the process at once, in case a
/// deep search is slow to notice the flag.
pub(crate) fn watch() -> Outcome<Arc<AtomicBool>> {
    let stop = Arc::default();
    set_or_terminate(&stop).and_then(|()| set_on_hangup(&stop)).map_err(Failure::error)?;
    Ok(stop)
}

/// Like [`watch`], for a job whose child processes would be left running if it ended at once. The
/// first signal sets `stop`, the second sets `kill`, and only a third ends the process.
///
/// `on_slow_stop` is called if the job is still running [`REPEAT_GAP`] after the first signal,
/// which is when a second signal starts to count.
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
            thread::sleep(POLL_INTERVAL);
        }
        thread::sleep(REPEAT_GAP);
        set_or_terminate(&kill).map(|()| on_slow_stop())
    };
    thread::Builder::new().spawn(watcher).map(drop)
}

/// Makes a signal set the flag, or end the process if the flag is already set.
fn set_or_terminate(is_set: &Arc<AtomicBool>) -> io::Result<()> {
    for &signal in TERM_SIGNALS {
        flag::register_conditional_default(signal, is_set.clone())?;
        flag::register(signal, is_set.clone())?;
    }
    Ok(())
}

/// Makes SIGHUP set `stop`. A closed terminal can send SIGHUP several times, so it never counts as
/// a second signal.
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
