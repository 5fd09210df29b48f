use std::borrow::Cow;
use std::iter::Flatten;
use std::{slice, vec};

use rayon::prelude::*;
use replay2048_core::{Log, play_out_all};

use crate::is_named_zip;
use crate::{Demands, ErrorKind, Format, Opened, Problem, Replay, Report, Source, limits};

/// Files that one thread takes at a time.
const LARGEST_SHARE: usize = 512;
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
    Reports::new(sources, Batch { demands, inspect }, false)
}

/// As [`verify_all`], with a report for each of the [entries](Source::entries) of each source.
pub fn verify_entries<'a, T: Send + 'a>(
    sources: &'a [Source],
    demands: &'a Demands,
    inspect: impl Fn(&Replay, &Report) -> T + Sync + 'a,
) -> impl Iterator<Item = (Report, Option<T>)> + 'a {
    Reports::new(sources, Batch { demands, inspect }, true)
}

/// Two shares for each thread, so that none waits long for the others.
fn shares_in_round() -> usize {
    rayon::current_num_threads() * 2
}

/// The sources that were given, and then each bundle that has been opened within the one before.
/// Bundles are held in memory, so they are taken one at a time.
struct Reports<'a, T, F> {
    batch: Batch<'a, F>,
    splits_bundles: bool,
    queues: Vec<Queue<'a, T>>,
}

struct Queue<'a, T> {
    sources: Cow<'a, [Source]>,
    reported: usize,
    /// What became of the next few sources.
    ready: Flatten<vec::IntoIter<Vec<Option<Inspected<T>>>>>,
    /// How many more entries there may be, if these sources came from a bundle.
    room: Option<usize>,
}

impl<'a, T> Queue<'a, T> {
    fn new(sources: impl Into<Cow<'a, [Source]>>, room: Option<usize>) -> Self {
        Self { sources: sources.into(), reported: 0, ready: Vec::new().into_iter().flatten(), room }
    }
}

impl<'a, T, F> Reports<'a, T, F> {
    fn new(sources: &'a [Source], batch: Batch<'a, F>, splits_bundles: bool) -> Self {
        Self { batch, splits_bundles, queues: vec![Queue::new(sources, None)] }
    }
}

impl<T: Send, F: Fn(&Replay, &Report) -> T + Sync> Iterator for Reports<'_, T, F> {
    type Item = Inspected<T>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let queue = self.queues.last_mut()?;
            let waiting = &queue.sources[queue.reported..];
            let Some(source) = waiting.first() else {
                self.queues.pop();
                continue;
            };
            let Some(outcome) = queue.ready.next() else {
                let shares = self.batch.verify_round(waiting, self.splits_bundles);
                queue.ready = shares.into_iter().flatten();
                continue;
            };
            queue.reported += 1;
            if outcome.is_some() {
                return outcome;
            }
            let parts = match &mut queue.room {
                Some(room) => source.split_within(room),
                None => source.split(),
            };
            let Some(parts) = parts else {
                return self.batch.verify_share(slice::from_ref(source), false).pop().flatten();
            };
            let room = limits::BUNDLED_ENTRIES.saturating_sub(parts.len());
            self.queues.push(Queue::new(parts, Some(room)));
        }
    }
}

struct Batch<'a, F> {
    demands: &'a Demands,
    inspect: F,
}

impl<T: Send, F: Fn(&Replay, &Report) -> T + Sync> Batch<'_, F> {
    /// The first few shares of `sources`, verified in parallel.
    fn verify_round(&self, sources: &[Source], splits: bool) -> Vec<Vec<Option<Inspected<T>>>> {
        let round = &sources[..sources.len().min(shares_in_round() * LARGEST_SHARE)];
        let shares = round.par_chunks(round.len().div_ceil(shares_in_round()));
        shares.map(|share| self.verify_share(share, splits)).collect()
    }

    /// If it `splits` bundles, `None` stands for one.
    fn verify_share(&self, mut sources: &[Source], splits: bool) -> Vec<Option<Inspected<T>>> {
        let mut reports = Vec::with_capacity(sources.len());
        while !sources.is_empty() {
            let (mut held, mut bytes) = (Vec::with_capacity(sources.len()), 0);
            while let Some(source) = sources.first().filter(|_| bytes < HELD_BYTES) {
                let opened = self.open(source, splits);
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

    /// `None` for a bundle, or a file named as one. Only what might be one is read a second time.
    fn open(&self, source: &Source, splits: bool) -> Option<Result<Opened, Problem>> {
        if splits && is_named_zip(source.name()) {
            return None;
        }
        let screen = |header| Ok(self.demands.screen(header)?);
        let opened = source.open_screened(self.demands.can_screen().then_some(&screen as _));
        let may_be_bundle = match &opened {
            Ok(opened) => opened.format == Format::ShareCode,
            Err(Problem::Read(error)) if splits && error.is_bundle => return None,
            Err(problem) => Problem::kind(problem) != ErrorKind::Io,
        };
        let is_bundle = splits && may_be_bundle && source.split().is_some();
        (!is_bundle).then_some(opened)
    }
}
