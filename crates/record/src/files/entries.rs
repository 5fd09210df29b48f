//! Working through many sources in parallel, in order and in bounded memory.
//!
//! Sources are taken in rounds, and each thread takes a chunk of a round at a time. A bundle is split
//! when its turn comes, and its parts are finished before the source after it is given.

use std::borrow::Cow;
use std::iter::Flatten;
use std::vec;

use rayon::prelude::*;

use super::{Contents, Source};
use crate::{Opened, ReadError, limits};

/// Opens each of the [entries](Source::entries) of each source on the current `rayon` pool, and
/// gives what `work` makes of them, in order. Only a few replays are held at once.
///
/// The lower bound of its `size_hint` counts the entries that are known of so far.
pub fn open_entries<'a, T: Send + 'a>(
    sources: &'a [Source],
    work: impl Fn(&Source, Result<Opened, ReadError>) -> T + Sync + 'a,
) -> impl Iterator<Item = T> + 'a {
    let open = move |source: &Source| match source.contents() {
        Ok(Contents::Bundle(bundle)) => Contents::Bundle(bundle),
        Ok(Contents::One(opened)) => Contents::One(work(source, Ok(opened))),
        Err(error) => Contents::One(work(source, Err(error))),
    };
    // A replay can take megabytes, and replays differ widely in cost.
    let round = Round { chunks_per_thread: 8, largest_chunk: 1 };
    Entries::new(sources, round, move |chunk: &[Source]| chunk.iter().map(&open).collect())
}

#[derive(Clone, Copy)]
pub(super) struct Round {
    pub(super) chunks_per_thread: usize,
    pub(super) largest_chunk: usize,
}

pub(super) struct Entries<'a, T, F> {
    round: Round,
    /// Gives the contents of each source of a chunk.
    read_chunk: F,
    /// The sources that were given, and then the parts of each bundle within the one before.
    queues: Vec<Queue<'a, T>>,
}

struct Queue<'a, T> {
    sources: Cow<'a, [Source]>,
    /// How many of the sources have had their turn.
    done: usize,
    /// The contents of the next few.
    ready: Flatten<vec::IntoIter<Vec<Contents<T>>>>,
    /// How many more entries there may be, if these sources came from a bundle.
    room: Option<usize>,
}

impl<'a, T> Queue<'a, T> {
    fn new(sources: impl Into<Cow<'a, [Source]>>, room: Option<usize>) -> Self {
        Self { sources: sources.into(), done: 0, ready: Vec::new().into_iter().flatten(), room }
    }
}

impl<'a, T, F: Fn(&[Source]) -> Vec<Contents<T>>> Entries<'a, T, F> {
    pub(super) fn new(sources: &'a [Source], round: Round, read_chunk: F) -> Self {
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
                let round = &waiting[..waiting.len().min(chunks * self.round.largest_chunk)];
                let chunks = round.par_chunks(round.len().div_ceil(chunks)).with_max_len(1);
                let read: Vec<_> = chunks.map(&self.read_chunk).collect();
                queue.ready = read.into_iter().flatten();
                continue;
            };
            queue.done += 1;
            let parts = match (contents, &mut queue.room) {
                (Contents::One(item), _) => return Some(item),
                (Contents::Bundle(bundle), Some(room)) => bundle.split_within(room),
                (Contents::Bundle(bundle), None) => bundle.split(),
            };
            let room = limits::BUNDLED_ENTRIES.saturating_sub(parts.len());
            self.queues.push(Queue::new(parts, Some(room)));
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.queues.iter().map(|queue| queue.sources.len() - queue.done).sum(), None)
    }
}
