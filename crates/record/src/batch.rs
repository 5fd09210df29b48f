use rayon::prelude::*;
use replay2048_core::{Log, play_out_all};

use crate::{Demands, ErrorKind, Form, Opened, Problem, Replay, Report, Source, limits};

/// Files that one thread takes at a time.
const LARGEST_SHARE: usize = 1024;
/// A thread holds the replays of about this many bytes at once.
const HELD_BYTES: usize = 4 << 20;

type Inspected<T> = (Report, Option<T>);

/// Verifies many replays on the threads of the current `rayon` pool, in bounded memory.
///
/// Reports come in the order of `sources`, and the work is done as they are asked for. `inspect`
/// runs on the worker threads, for each replay that could be read; `|_, _| ()` asks for nothing.
/// A very long replay that states a seed, size or rule set other than those demanded is rejected
/// unread, and so is one past [`Demands::max_moves`].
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
    let batch = Batch { demands, inspect, splits_bundles: false };
    rounds(sources).flat_map(move |round| batch.verify(round, None))
}

/// As [`verify_all`], with a report for each of the [entries](Source::entries) of each source.
pub fn verify_entries<'a, T: Send + 'a>(
    sources: &'a [Source],
    demands: &'a Demands,
    inspect: impl Fn(&Replay, &Report) -> T + Sync + 'a,
) -> impl Iterator<Item = (Report, Option<T>)> + 'a {
    let batch = Batch { demands, inspect, splits_bundles: true };
    rounds(sources).flat_map(move |round| batch.verify(round, None))
}

/// Two shares for each thread, so that none waits long for the others.
fn shares_in_round() -> usize {
    rayon::current_num_threads() * 2
}

fn rounds(sources: &[Source]) -> impl Iterator<Item = &[Source]> {
    sources.chunks(shares_in_round() * LARGEST_SHARE)
}

struct Batch<'a, F> {
    demands: &'a Demands,
    inspect: F,
    splits_bundles: bool,
}

impl<T: Send, F: Fn(&Replay, &Report) -> T + Sync> Batch<'_, F> {
    /// `room` is how many more entries the bundle that these sources came from may have.
    fn verify(&self, round: &[Source], mut room: Option<&mut usize>) -> Vec<Inspected<T>> {
        let shares = round.par_chunks(round.len().div_ceil(shares_in_round()));
        let outcomes: Vec<_> = shares.map(|share| self.verify_share(share)).collect();
        let mut reports = Vec::with_capacity(round.len());
        for (source, outcome) in round.iter().zip(outcomes.into_iter().flatten()) {
            match outcome {
                Some(report) => reports.push(report),
                // Bundles are held in memory, so they are taken one at a time.
                None => {
                    let parts = match &mut room {
                        Some(room) => source.split_within(room),
                        None => source.split(),
                    };
                    let parts = parts.unwrap_or_else(|| vec![source.clone()]);
                    let mut room = limits::BUNDLED_ENTRIES.saturating_sub(parts.len());
                    reports.extend(
                        rounds(&parts).flat_map(|round| self.verify(round, Some(&mut room))),
                    );
                }
            }
        }
        reports
    }

    /// `None` stands for a bundle.
    fn verify_share(&self, mut sources: &[Source]) -> Vec<Option<Inspected<T>>> {
        let mut reports = Vec::with_capacity(sources.len());
        while !sources.is_empty() {
            let (mut held, mut bytes) = (Vec::new(), 0);
            while let Some(source) = sources.first().filter(|_| bytes < HELD_BYTES) {
                let opened = self.open(source);
                bytes += opened.iter().flatten().map(|it| it.replay.heap_bytes()).sum::<usize>();
                held.push((&source.place, opened));
                sources = &sources[1..];
            }
            let read = held.iter().flat_map(|(_, opened)| opened).flatten();
            let logs: Vec<&Log> = read.map(|opened| opened.replay.log()).collect();
            let mut endings = play_out_all(&logs).into_iter();
            reports.extend(held.into_iter().map(|(place, opened)| match opened? {
                Ok(opened) => {
                    let ending = endings.next().expect("each log has its ending");
                    let report = Report::judged(place, &opened, ending, self.demands);
                    let found = (self.inspect)(&opened.replay, &report);
                    Some((report, Some(found)))
                }
                Err(problem) => Some((Report::unopened(place, problem), None)),
            }));
        }
        reports
    }

    /// `None` for a bundle. Only a file that might be one is read a second time.
    fn open(&self, source: &Source) -> Option<Result<Opened, Problem>> {
        let screen = |heading| Ok(self.demands.screen(heading)?);
        let opened = source.open_screened(self.demands.can_screen().then_some(&screen as _));
        let may_be_bundle = match &opened {
            Ok(opened) => opened.form == Form::ShareCode,
            Err(problem) => Problem::kind(problem) != ErrorKind::Io,
        };
        let is_bundle = self.splits_bundles && may_be_bundle && source.split().is_some();
        (!is_bundle).then_some(opened)
    }
}
