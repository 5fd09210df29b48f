//! Verifying many replays at once.

use replay2048_core::{Log, play_out_all};

use super::entries::{Entries, RoundSize};
use super::{Contents, Source};
use crate::formats::Recognised;
use crate::verdict::read_for;
use crate::{Demands, Problem, Replay, Report, limits};

/// Each thread gets two chunks, so that none waits long for the others.
const ROUND: RoundSize = RoundSize { chunks_per_thread: 2, max_chunk_len: 512 };
/// A thread holds about this many bytes of replays at once.
const MAX_HELD_BYTES: usize = 4 << 20;

/// Verifies many replays on the threads of the current `rayon` pool, in bounded memory.
///
/// Reports come in the order of `sources`, and the work is done as they are asked for. `inspect`
/// runs on the worker threads, for each replay that could be read; `|_, _| ()` asks for nothing.
/// Each verdict is the one that [`verify_bytes`](crate::verify_bytes) would give.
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
    let batch = Batch { demands, inspect, splits_bundles: false, max_bundle_bytes: 0 };
    Entries::new(sources, ROUND, move |chunk: &[Source]| batch.verify(chunk))
}

/// As [`verify_all`], with a report for each of the [entries](Source::entries) of each source.
pub fn verify_entries<'a, T: Send + 'a>(
    sources: &'a [Source],
    demands: &'a Demands,
    inspect: impl Fn(&Replay, &Report) -> T + Sync + 'a,
) -> impl Iterator<Item = (Report, Option<T>)> + 'a {
    let max_bundle_bytes = if sources.len() == 1 { limits::INPUT_BYTES } else { MAX_HELD_BYTES };
    let batch = Batch { demands, inspect, splits_bundles: true, max_bundle_bytes };
    Entries::new(sources, ROUND, move |chunk: &[Source]| batch.verify(chunk))
}

struct Batch<'a, F> {
    demands: &'a Demands,
    inspect: F,
    splits_bundles: bool,
    /// A chunk keeps this many bytes of bundles. Any more are read again when their turn comes.
    max_bundle_bytes: usize,
}

impl<T, F: Fn(&Replay, &Report) -> T> Batch<'_, F> {
    /// Verifies a chunk. It decodes many games and then plays them together, since SIMD is faster
    /// that way.
    fn verify(&self, mut sources: &[Source]) -> Vec<Contents<(Report, Option<T>)>> {
        let (mut reports, mut bundle_bytes) = (Vec::with_capacity(sources.len()), 0);
        while !sources.is_empty() {
            let (mut held, mut replay_bytes) = (Vec::with_capacity(sources.len()), 0);
            while replay_bytes < MAX_HELD_BYTES
                && let Some(source) = sources.split_off_first()
            {
                let mut contents = self.read(source);
                match &mut contents {
                    Ok(Contents::One(opened)) => replay_bytes += opened.replay.heap_bytes(),
                    Ok(Contents::Bundle(bundle))
                        if bundle_bytes + bundle.heap_bytes() > self.max_bundle_bytes =>
                    {
                        bundle.release()
                    }
                    Ok(Contents::Bundle(bundle)) => bundle_bytes += bundle.heap_bytes(),
                    Err(_) => {}
                }
                held.push((&source.place, contents));
            }
            let logs = held.iter().filter_map(|(_, contents)| match contents {
                Ok(Contents::One(opened)) => Some(opened.replay.log()),
                _ => None,
            });
            let mut endings = play_out_all(&logs.collect::<Vec<&Log>>()).into_iter();
            reports.extend(held.into_iter().map(|(place, contents)| match contents {
                Ok(Contents::One(opened)) => {
                    let ending = endings.next().expect("each log has its ending");
                    let report = Report::judged(place, &opened, ending, self.demands);
                    let found = (self.inspect)(&opened.replay, &report);
                    Contents::One((report, Some(found)))
                }
                Ok(Contents::Bundle(bundle)) => Contents::Bundle(bundle),
                Err(problem) => Contents::One((Report::unopened(place, problem), None)),
            }));
        }
        reports
    }

    fn read(&self, source: &Source) -> Result<Contents, Problem> {
        let decode = |recognised: &Recognised| read_for(recognised, self.demands);
        if self.splits_bundles {
            source.contents_with(decode)
        } else {
            source.open_with(decode).map(Contents::One)
        }
    }
}
