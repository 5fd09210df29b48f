//! What the model of tight coding sees of a move. Each feature is a small whole number.

use replay2048_core::Direction;

use super::lines::Survey;

pub(super) const FEATURES: usize = 8;
/// Every feature is below this.
pub(super) const VALUES: usize = 1024;

pub(super) type Features = [usize; FEATURES];

/// The features of each legal direction. `history` is the last move, and the one before.
#[inline]
pub(super) fn of(survey: &Survey, history: [Direction; 2]) -> [Option<Features>; 4] {
    let [last, earlier] = history.map(|direction| direction as usize);
    let Survey { before, after, changed_lines, merged, largest_displaced } = survey;
    let legal: usize = (0..4).map(|way| usize::from(changed_lines[way] != 0) << way).sum();
    std::array::from_fn(|way| {
        let after = &after[way];
        let merged = merged[way].max(1).ilog2() as usize;
        (changed_lines[way] != 0).then(|| {
            [
                way + 4 * last + 16 * earlier,
                way + 4 * last + 16 * legal,
                way + 4 * usize::from(changed_lines[way]),
                (after.empties - before.empties).min(3) + 4 * before.empties.min(7),
                merged + 8 * after.largest_pair.min(7),
                merged + 8 * usize::from(largest_displaced[way]).min(15),
                change(before.roughness, after.roughness, 8),
                change(before.crookedness, after.crookedness, 6),
            ]
        })
    })
}

/// `after - before`, held within `most` either way and then raised by `most`.
fn change(before: usize, after: usize, most: usize) -> usize {
    (after + most).saturating_sub(before).min(2 * most)
}
