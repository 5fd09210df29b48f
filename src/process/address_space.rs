//! Lets the program run under a limit on address space (`ulimit -v`, or systemd's `LimitAS`).
//!
//! glibc reserves 64 MiB of address space for each thread's malloc arena. A few idle threads can
//! therefore use up a limit that is far larger than the program's data, and the next allocation
//! aborts. Without `unsafe`, the number of arenas can be limited only through the environment that
//! the process starts with.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{env, thread};

use rustix::process::{Resource, getrlimit};

/// One arena is allowed for each this many bytes of the limit, so that arenas take an eighth of it.
const BYTES_PER_ARENA: u64 = 8 * (64 << 20);
/// glibc's default limit on arenas.
const ARENAS_PER_CORE: u64 = 8;
/// One thread is allowed for each this many bytes of the limit. A review thread's stack and search
/// tables need only a small part of that.
const BYTES_PER_THREAD: u64 = 64 << 20;
/// This variable tells the restarted process which variables were set for it, separated by spaces.
const OWN_VARIABLES: &str = "REPLAY2048_OWN_VARIABLES";

/// The variables that [`restart_to_fit`] has set, which are not meant for an outside bot.
pub(crate) fn own_variables() -> Vec<String> {
    let names = env::var(OWN_VARIABLES).unwrap_or_default();
    names.split_whitespace().chain([OWN_VARIABLES]).map(String::from).collect()
}

/// Restarts the process with fewer arenas and threads, if the limit requires that. Call this before
/// any other work. A variable that the user has set is not changed.
pub(crate) fn restart_to_fit() {
    let Some(limit) = getrlimit(Resource::As).current else { return };
    let cores = thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    let settings = [
        ("MALLOC_ARENA_MAX", limit / BYTES_PER_ARENA, ARENAS_PER_CORE * cores),
        ("RAYON_NUM_THREADS", limit / BYTES_PER_THREAD, cores),
    ];
    let lowered: Vec<_> = settings
        .into_iter()
        .filter(|&(name, fitting, default)| fitting < default && env::var_os(name).is_none())
        .map(|(name, fitting, _)| (name, fitting.max(1).to_string()))
        .collect();
    let mut arguments = env::args_os();
    if !lowered.is_empty()
        && let (Ok(program), Some(name)) = (env::current_exe(), arguments.next())
    {
        let names: Vec<_> = lowered.iter().map(|&(name, _)| name).collect();
        let mut command = Command::new(program);
        command.arg0(name).args(arguments).env(OWN_VARIABLES, names.join(" ")).envs(lowered);
        // `exec` returns only if it fails. The work may still fit within the limit, so the program
        // goes on.
        let _ = command.exec();
    }
}
