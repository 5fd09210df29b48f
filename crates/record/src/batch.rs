use rayon::prelude::*;
use replay2048_core::{Log, play_out_all};

use crate::{Demands, Replay, Report, Source};

/// Files that one thread takes at a time.
const LARGEST_SHARE: usize = 1024;
/// A thread holds the replays of about this many bytes at once.
const HELD_BYTES: usize = 4 << 20;

/// Verifies many replays on the threads of the current `rayon` pool, in bounded memory.
///
/// Reports come in the order of `sources`, and the work is done as they are asked for. `inspect`
/// runs on the worker threads, for each replay that could be read; `|_, _| ()` asks for nothing.
///
/// ```
/// use replay2048_record::{Demands, Source, Status, verify_all};
///
/// let sources = [Source::reader("junk", &b"junk"[..]), Source::file("missing.r2048")];
/// let demands = Demands::default();
/// let statuses = verify_all(&sources, &demands, |_, _| ()).map(|(report, _)| report.status());
/// assert_eq!(statuses.collect::<Vec<_>>(), [Status::Rejected, Status::Unread]);
/// ```
pub fn verify_all<'a, T: Send + 'a>(
    sources: &'a [Source],
    demands: &'a Demands,
    inspect: impl Fn(&Replay, &Report) -> T + Sync + 'a,
) -> impl Iterator<Item = (Report, Option<T>)> + 'a {
    let shares = rayon::current_num_threads() * 2;
    let share = sources.len().div_ceil(shares).clamp(1, LARGEST_SHARE);
    sources.chunks(share * shares).flat_map(move |round| {
        let reports = round.par_chunks(share).map(|share| verify_share(share, demands, &inspect));
        reports.collect::<Vec<_>>().into_iter().flatten()
    })
}

fn verify_share<T>(
    mut sources: &[Source],
    demands: &Demands,
    inspect: &impl Fn(&Replay, &Report) -> T,
) -> Vec<(Report, Option<T>)> {
    let mut reports = Vec::with_capacity(sources.len());
    while !sources.is_empty() {
        let (mut held, mut bytes) = (Vec::new(), 0);
        while let Some(source) = sources.first().filter(|_| bytes < HELD_BYTES) {
            let opened = source.open();
            bytes += opened.as_ref().map_or(0, |opened| opened.replay.heap_bytes());
            held.push((source.name(), opened));
            sources = &sources[1..];
        }
        let logs: Vec<&Log> =
            held.iter().flat_map(|(_, opened)| opened).map(|opened| opened.replay.log()).collect();
        let mut endings = play_out_all(&logs).into_iter();
        reports.extend(held.into_iter().map(|(name, opened)| match opened {
            Ok(opened) => {
                let ending = endings.next().expect("each log has its ending");
                let report = Report::judged(name, &opened, ending, demands);
                let found = inspect(&opened.replay, &report);
                (report, Some(found))
            }
            Err(error) => (Report::unreadable(name, error), None),
        }));
    }
    reports
}
