//! The features of a move, from which tight coding's model predicts it. Each feature is a small
//! whole number, defined in this folder's `README.md`.

use replay2048_core::Direction;

use super::measures::SlideEffects;

pub(super) const FEATURES: usize = 8;
/// The number of values that a feature can take.
pub(super) const VALUES: usize = 1024;

pub(super) type Features = [usize; FEATURES];

/// The features of each legal direction. `history` is the last move, and the one before.
#[inline]
pub(super) fn of(effects: &SlideEffects, history: [Direction; 2]) -> [Option<Features>; 4] {
    let [last, earlier] = history.map(|direction| direction as usize);
    let SlideEffects { before, after, changed_lines, merged, largest_displaced } = effects;
    let legal: usize =
        (0..4).map(|direction| usize::from(changed_lines[direction] != 0) << direction).sum();
    std::array::from_fn(|direction| {
        let after = &after[direction];
        let merged = merged[direction].max(1).ilog2() as usize;
        (changed_lines[direction] != 0).then(|| {
            [
                direction + 4 * last + 16 * earlier,
                direction + 4 * last + 16 * legal,
                direction + 4 * usize::from(changed_lines[direction]),
                (after.empties - before.empties).min(3) + 4 * before.empties.min(7),
                merged + 8 * after.largest_pair.min(7),
                merged + 8 * usize::from(largest_displaced[direction]).min(15),
                clamped_change(before.roughness, after.roughness, 8),
                clamped_change(before.crookedness, after.crookedness, 6),
            ]
        })
    })
}

/// `after - before`, clamped to `-limit..=limit`, plus `limit` so that it is never negative.
fn clamped_change(before: usize, after: usize, limit: usize) -> usize {
    (after + limit).saturating_sub(before).min(2 * limit)
}
