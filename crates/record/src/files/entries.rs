//! Working through many sources in parallel, in order and in bounded memory.
//!
//! Sources are taken in rounds, and each thread takes a chunk of a round at a time. A bundle is
//! split when its turn comes, and all its entries are yielded before the next source.

use std::borrow::Cow;
use std::iter::Flatten;
use std::vec;

use rayon::prelude::*;

use super::{Contents, Source};
use crate::{Opened, ReadError, limits};

/// A larger bundle is not kept in memory until its turn, but read again.
const MAX_WAITING_BUNDLE_BYTES: usize = 1 << 20;

/// Opens each of the [entries](Source::entries) of each source on the current `rayon` pool, and
/// yields the result of `work` for each, in order. Only a few replays are held at once.
///
/// The lower bound of its `size_hint` counts the entries that are known so far.
pub fn open_entries<'a, T: Send + 'a>(
    sources: &'a [Source],
    work: impl Fn(&Source, Result<Opened, ReadError>) -> T + Sync + 'a,
) -> impl Iterator<Item = T> + 'a {
    let open = move |source: &Source| match source.contents() {
        Ok(Contents::Bundle(mut bundle)) => {
            // Every source of a round may be a bundle, and they all wait for their turn at once.
            let is_only_source = matches!(sources, [only] if only.name() == source.name());
            if !is_only_source && bundle.heap_bytes() > MAX_WAITING_BUNDLE_BYTES {
                bundle.release();
            }
            Contents::Bundle(bundle)
        }
        Ok(Contents::One(opened)) => Contents::One(work(source, Ok(opened))),
        Err(error) => Contents::One(work(source, Err(error))),
    };
    // A replay can take megabytes, and replays differ widely in cost.
    let round = RoundSize { chunks_per_thread: 8, max_chunk_len: 1 };
    Entries::new(sources, round, move |chunk: &[Source]| chunk.iter().map(&open).collect())
}

/// How many sources are read in one round.
#[derive(Clone, Copy)]
pub(super) struct RoundSize {
    pub(super) chunks_per_thread: usize,
    pub(super) max_chunk_len: usize,
}

/// An iterator over the results for each entry of some sources.
pub(super) struct Entries<'a, T, F> {
    round: RoundSize,
    /// Reads a chunk of sources, and returns the contents of each.
    read_chunk: F,
    /// A stack: the caller's sources at the bottom, and above them the parts of each bundle that is
    /// being read.
    queues: Vec<Queue<'a, T>>,
}

struct Queue<'a, T> {
    sources: Cow<'a, [Source]>,
    /// How many of the sources have been handled.
    done: usize,
    /// The contents of the next few sources, which have already been read.
    ready: Flatten<vec::IntoIter<Vec<Contents<T>>>>,
    /// How many more entries there may be, if these sources came from a bundle.
    entries_left: Option<usize>,
}

impl<'a, T> Queue<'a, T> {
    fn new(sources: impl Into<Cow<'a, [Source]>>, entries_left: Option<usize>) -> Self {
        Self {
            sources: sources.into(),
            done: 0,
            ready: Vec::new().into_iter().flatten(),
            entries_left,
        }
    }
}

impl<'a, T, F: Fn(&[Source]) -> Vec<Contents<T>>> Entries<'a, T, F> {
    pub(super) fn new(sources: &'a [Source], round: RoundSize, read_chunk: F) -> Self {
        Self { round, read_chunk, queues: vec![Queue::new(sources, None)] }
    }
}

impl<T: Send, F: Fn(&[Source]) -> Vec<Contents<T>> + Sync> Iterator for Entries<'_, T, F> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        loop {
            let queue = self.queues.last_mut()?;
            let waiting = &queue.sources[queue.done..];
            if waiting.is_empty() {
                self.queues.pop();
                continue;
            }
            let Some(contents) = queue.ready.next() else {
                let chunks = self.round.chunks_per_thread * rayon::current_num_threads();
                let round = &waiting[..waiting.len().min(chunks * self.round.max_chunk_len)];
                let chunks = round.par_chunks(round.len().div_ceil(chunks)).with_max_len(1);
                let read: Vec<_> = chunks.map(&self.read_chunk).collect();
                queue.ready = read.into_iter().flatten();
                continue;
            };
            queue.done += 1;
            let parts = match (contents, &mut queue.entries_left) {
                (Contents::One(item), _) => return Some(item),
                (Contents::Bundle(bundle), Some(entries_left)) => bundle.split_within(entries_left),
                (Contents::Bundle(bundle), None) => bundle.split(),
            };
            let entries_left = limits::BUNDLED_ENTRIES.saturating_sub(parts.len());
            self.queues.push(Queue::new(parts, Some(entries_left)));
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.queues.iter().map(|queue| queue.sources.len() - queue.done).sum(), None)
    }
}
