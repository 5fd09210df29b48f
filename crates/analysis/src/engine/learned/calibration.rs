//! Turns a network's outputs into what the searching engine really achieves.
//!
//! A network learns the chances of a player who does not search, and that player fails far more
//! often. `examples/calibrate` measures the difference by letting the engine play.

use replay2048_core::{PackedBoard, Spawn};

use super::network::shape::Shape;
use super::network::weights::{OUTPUTS, sigmoid};

/// Disorder counts for a curve up to this many tiles out of place.
const MAX_DISORDER: u8 = 3;

/// Maps a network's log odds to the engine's, by two straight lines that meet at 0. Both rise with the
/// [disorder](Shape::disorder) of the large tiles, which a search mends far better than the network
/// alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Curve(pub(crate) [f32; 4]);

/// The engine's typical board at the start of a stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Typical {
    pub(crate) value: f32,
    /// The mean score at which games end, if they get this far.
    pub(crate) final_score: f32,
}

/// Its file is text. It has a line for each curve, and then one for each stage and for the end.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Calibration {
    /// The curve for the values that moves are chosen by. It takes no account of disorder.
    pub(crate) playing: Curve,
    /// The curves for the figures that people see.
    pub(crate) shown: [Curve; OUTPUTS],
    pub(crate) stages: Vec<Typical>,
}

impl Curve {
    /// The terms that the curve's numbers multiply.
    #[inline]
    pub(crate) fn terms(log_odds: f32, disorder: u8) -> [f32; 4] {
        [1.0, log_odds.min(0.0), log_odds.max(0.0), disorder.min(MAX_DISORDER).into()]
    }

    #[inline]
    pub(crate) fn chance(self, log_odds: f32, disorder: u8) -> f32 {
        let ([a, b, c, d], [one, below, above, disorder]) =
            (self.0, Self::terms(log_odds, disorder));
        sigmoid(a * one + b * below + c * above + d * disorder)
    }
}

impl Calibration {
    pub(crate) fn read(file: &str) -> Self {
        let mut numbers = file.split_whitespace().map(|word| word.parse().expect("it is a number"));
        let mut number = || numbers.next().expect("the curves are whole");
        let mut curve = |()| Curve([(); 4].map(|()| number()));
        let (playing, shown) = (curve(()), [(); OUTPUTS].map(curve));
        let rest: Vec<f32> = numbers.collect();
        let typical = |&[value, final_score]: &[f32; 2]| Typical { value, final_score };
        Self { playing, shown, stages: rest.as_chunks().0.iter().map(typical).collect() }
    }

    /// The points that the engine can expect from an afterstate with this value.
    ///
    /// Within a stage, values are in proportion to the chance of getting through it in good order.
    pub(crate) fn points(&self, shape: Shape, afterstate: PackedBoard, value: f32) -> f32 {
        let sum = afterstate.sum();
        let next = (1..shape.stages).find(|&stage| shape.start_of(stage) > sum);
        let next = next.unwrap_or(shape.stages);
        let (typical, to_build) = (self.stages[next], shape.start_of(next).saturating_sub(sum));
        let if_sure = shape.discounted(typical.value, to_build as f32 / Spawn::MEAN_TILE);
        let share = value / if_sure;
        // A game that fails in this stage still makes some small merges, the more the longer it lasts.
        let before_failing = 2.0 * to_build as f32 * share.sqrt();
        // A set-up board may be past the last stage, and is then taken to be at its end.
        let scored = score_of(afterstate).min(score_at(shape, next));
        share * (typical.final_score - scored).max(0.0) + (1.0 - share).max(0.0) * before_failing
    }
}

/// The score for making a board's tiles.
pub(crate) fn score_of(board: PackedBoard) -> f32 {
    board.tiles().into_iter().map(score_of_tile).sum()
}

/// The score for the tiles that a board has at the start of a stage, if all that can merge have.
pub(crate) fn score_at(shape: Shape, stage: usize) -> f32 {
    let sum = shape.start_of(stage);
    (2..u32::BITS).map(|bit| score_of_tile(sum & 1 << bit)).sum()
}

/// The score for making a tile, when one spawn in ten is a 4.
fn score_of_tile(tile: u32) -> f32 {
    if tile > 2 { tile as f32 * (tile.ilog2() as f32 - 13.0 / 11.0) } else { 0.0 }
}
