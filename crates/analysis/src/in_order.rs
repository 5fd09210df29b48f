//! Putting the results of parallel work back in order.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// Takes numbered results from any thread, and reports each as soon as all earlier ones are in.
///
/// No thread waits for a slow item, as it would if the work were collected in rounds.
///
/// ```
/// let mut letters = String::new();
/// let in_order = replay2048_analysis::InOrder::new(|letter| {
///     letters.push(letter);
///     if letter == 'b' { Err("enough") } else { Ok(()) }
/// });
/// assert_eq!(in_order.add(1, 'b'), Ok(()));
/// assert_eq!(in_order.add(0, 'a'), Err("enough"));
/// assert_eq!(in_order.add(2, 'c'), Ok(()));
/// assert_eq!(letters, "ab");
/// ```
pub struct InOrder<T, F>(Mutex<Queue<T, F>>);

struct Queue<T, F> {
    next: usize,
    /// Results that came before an earlier one did.
    waiting: BTreeMap<usize, T>,
    report: F,
}

impl<T, E, F: FnMut(T) -> Result<(), E>> InOrder<T, F> {
    /// Results are numbered from 0. Once `report` has failed, it is not called again.
    pub fn new(report: F) -> Self {
        Self(Mutex::new(Queue { next: 0, waiting: BTreeMap::new(), report }))
    }

    /// Adds a result, and reports every result that is now next in order.
    pub fn add(&self, number: usize, result: T) -> Result<(), E> {
        let queue = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        queue.waiting.insert(number, result);
        while let Some(result) = queue.waiting.remove(&queue.next) {
            (queue.report)(result)?;
            queue.next += 1;
        }
        Ok(())
    }
}
