//! How many connections fit under the system's limit on open files.
//!
//! A process that runs out of file descriptors can neither accept a connection nor open a file of
//! its database. So the server divides them up when it starts, and refuses what does not fit.
//!
//! A limit of 1,024 files gives 236 HTTP connections and 708 WebSockets, of which 177 may be
//! watchers. From 18,080 files up, those are 4,000, 14,000 and 2,000. When HTTP connections run
//! short, idle ones are closed first.

use replay2048_record::text::grouped;

use crate::limits;

/// Connections that are open only to be told that the server is full.
pub(crate) const REFUSALS: usize = 16;
/// Files that are reserved for [`REFUSALS`], the database, the tables and the runtime.
const RESERVED_FILES: usize = REFUSALS + 64;
/// The most WebSockets: players, watchers, and sockets that have not said `hello` yet.
const WEBSOCKETS: usize = limits::PLAYERS + limits::WATCHERS + limits::OTHER_CONNECTIONS;
/// With this many open files, only the referee's own limits apply.
const WANTED_FILES: usize = RESERVED_FILES + WEBSOCKETS + limits::OTHER_CONNECTIONS;

/// The most connections of each kind at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Capacity {
    /// HTTP connections. WebSockets are counted separately, so that pages load however many people
    /// are playing.
    pub(crate) http: usize,
    pub(crate) websockets: usize,
    /// How many of `websockets` may be watchers. The cap stops watchers from keeping players out.
    pub(crate) watchers: usize,
}

impl Capacity {
    /// Raises the process's limit as far as it may, and warns if that is too low.
    pub(crate) fn of_this_process() -> Self {
        let files = raise_open_file_limit();
        let capacity = Self::with_open_files(files);
        if capacity.websockets < limits::PLAYERS + limits::WATCHERS {
            tracing::warn!(
                "the limit of {} open files leaves room for only {} players and watchers at once; \
                 raise it to {WANTED_FILES}, with ulimit -n or systemd's LimitNOFILE",
                grouped(files as u64),
                grouped(capacity.websockets as u64),
            );
        }
        capacity
    }

    fn with_open_files(files: usize) -> Self {
        // Even under an absurd limit, a few connections are worth trying.
        let spare = files.saturating_sub(RESERVED_FILES).max(8);
        let http = (spare / 4).min(limits::OTHER_CONNECTIONS);
        let websockets = (spare - http).min(WEBSOCKETS);
        Self { http, websockets, watchers: (websockets / 4).min(limits::WATCHERS) }
    }
}

/// Raises the limit on open files, and returns the new limit. Many systems start a process with
/// only 1,024, but allow more.
#[cfg(unix)]
fn raise_open_file_limit() -> usize {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let usable = |limit: Option<u64>| limit.unwrap_or(u64::MAX).min(WANTED_FILES as u64);
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let raised = Rlimit { current: Some(usable(maximum)), maximum };
    if usable(current) < usable(maximum) && setrlimit(Resource::Nofile, raised).is_ok() {
        usable(maximum) as usize
    } else {
        usable(current) as usize
    }
}

#[cfg(not(unix))]
fn raise_open_file_limit() -> usize {
    WANTED_FILES
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_connection_gets_a_share_of_the_open_files() {
        for files in 100..=WANTED_FILES {
            let Capacity { http, websockets, watchers } = Capacity::with_open_files(files);
            assert!(http > 0 && 0 < watchers && watchers < websockets, "{files}");
            assert_eq!(RESERVED_FILES + http + websockets, files);
        }
    }

    #[test]
    fn the_capacities_match_the_documented_figures() {
        assert_eq!(WANTED_FILES, 18_080);
        assert_eq!(
            [1024, WANTED_FILES].map(Capacity::with_open_files),
            [
                Capacity { http: 236, websockets: 708, watchers: 177 },
                Capacity { http: 4000, websockets: 14_000, watchers: 2000 }
            ]
        );
    }
}
