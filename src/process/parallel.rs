//! A parallel map that yields its results in order, and holds only a few at a time.

use std::iter;

use rayon::prelude::*;

/// Maps `items` on the thread pool, in batches of `per_thread` items for each thread.
///
/// `items` is advanced only between batches, on the caller's thread, so it may print.
pub(crate) fn map_in_order<T: Send, U: Send>(
    mut items: impl Iterator<Item = T>,
    per_thread: usize,
    work: impl Fn(T) -> U + Sync,
) -> impl Iterator<Item = U> {
    let batches = iter::from_fn(move || {
        let batch: Vec<T> =
            items.by_ref().take(per_thread * rayon::current_num_threads()).collect();
        // Items differ widely in cost, so each is scheduled separately.
        let results: Vec<U> = batch.into_par_iter().with_max_len(1).map(&work).collect();
        if results.is_empty() { None } else { Some(results) }
    });
    batches.flatten()
}
