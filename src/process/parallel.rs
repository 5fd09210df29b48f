//! Parallel work whose results come in order, and are never all held at once.

use std::iter;

use rayon::prelude::*;

/// Maps `items` on the thread pool, in rounds of `per_thread` for each thread.
///
/// `items` is only ever advanced between rounds, on the caller's thread, so it may print.
pub(crate) fn map_in_order<T: Send, U: Send>(
    mut items: impl Iterator<Item = T>,
    per_thread: usize,
    work: impl Fn(T) -> U + Sync,
) -> impl Iterator<Item = U> {
    let rounds = iter::from_fn(move || {
        let round: Vec<T> =
            items.by_ref().take(per_thread * rayon::current_num_threads()).collect();
        // Items differ widely in cost, so each is handed out by itself.
        let results: Vec<U> = round.into_par_iter().with_max_len(1).map(&work).collect();
        (!results.is_empty()).then_some(results)
    });
    rounds.flatten()
}
