//! Finds move times that are too quick or too steady for a person who looks at the board.

use std::fmt;

/// Times are averaged over at least this many moves, since typing ahead and the network bunch them.
const STRETCH: usize = 20;
/// A mean below this leaves no time to see a new tile.
const QUICK_MILLIS: u64 = 40;
const MIN_STEADY_MOVES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    Quick {
        moves: usize,
        mean_millis: u64,
    },
    /// Nine moves in ten took from `low` to `high` milliseconds.
    Steady {
        low: u32,
        high: u32,
    },
}

impl Pace {
    /// A program's pace, if there is one in these times, and the indices of the moves made at it.
    pub(super) fn of(times: &[u32]) -> Option<(Self, Vec<usize>)> {
        Self::steady(times).or_else(|| Self::quick(times))
    }

    fn quick(times: &[u32]) -> Option<(Self, Vec<usize>)> {
        let (stretches, mut indices, mut total) = (times.len() / STRETCH, Vec::new(), 0);
        // A stalled connection delivers its backlog at once, so a quick stretch counts only if it
        // is the first, or follows another quick one.
        let mut was_quick = true;
        for nth in 0..stretches {
            let end = if nth + 1 == stretches { times.len() } else { (nth + 1) * STRETCH };
            let stretch = nth * STRETCH..end;
            let millis: u64 = times[stretch.clone()].iter().copied().map(u64::from).sum();
            let is_quick = millis < QUICK_MILLIS * stretch.len() as u64;
            if is_quick && was_quick {
                indices.extend(stretch);
                total += millis;
            }
            was_quick = is_quick;
        }
        let moves = indices.len();
        (moves > 0)
            .then(|| (Self::Quick { moves, mean_millis: total.div_ceil(moves as u64) }, indices))
    }

    /// Looks for a fixed delay between moves. People hurry through easy moves and stop at hard
    /// ones.
    fn steady(times: &[u32]) -> Option<(Self, Vec<usize>)> {
        if times.len() < MIN_STEADY_MOVES {
            return None;
        }
        let (mut times, tail) = (times.to_vec(), times.len() / 20);
        let (moves, low) = (times.len(), *times.select_nth_unstable(tail).1);
        let high = *times.select_nth_unstable(moves - 1 - tail).1;
        // An honest player's bursts can all arrive 0 ms apart, so very short times are left to
        // `quick`.
        let is_steady = u64::from(high) >= QUICK_MILLIS && high - low <= low / 2;
        is_steady.then(|| (Self::Steady { low, high }, (0..moves).collect()))
    }
}

impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Quick { moves, mean_millis } => {
                write!(f, "{moves} of its moves were witnessed at a mean of {mean_millis} ms")
            }
            Self::Steady { low, high } => {
                write!(f, "nine in ten of its moves were witnessed at a steady {low} to {high} ms")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_sustained_rush_is_quick() {
        let backlog = [vec![200; 19], vec![6000], vec![0; 30], vec![200; 30]].concat();
        assert_eq!(Pace::of(&backlog), None);
        assert_eq!(Pace::of(&[0; STRETCH - 1]), None);
        assert_eq!(Pace::of(&[40; 60]), None);

        let rush = [vec![900; 40], vec![5; 65]].concat();
        let quick = Pace::Quick { moves: 45, mean_millis: 5 };
        assert_eq!(Pace::of(&rush), Some((quick, (60..105).collect())));
    }

    #[test]
    fn a_fixed_delay_is_steady_despite_a_few_stalls() {
        let times = |spread: u32| -> Vec<u32> {
            (0..200)
                .map(|nth| if nth % 50 == 0 { u32::MAX } else { 300 + nth % 2 * spread })
                .collect()
        };
        assert_eq!(Pace::of(&times(150)).unwrap().0, Pace::Steady { low: 300, high: 450 });
        assert_eq!(Pace::of(&times(151)), None);
    }
}
