//! A small neural network that values afterstates, which are boards after a slide and before its
//! spawn.
//!
//! Its first layer adds up one row of weights for each of the board's `features`. A dense layer and
//! two outputs follow. The arithmetic is in integers, or else is rounded alike on every processor,
//! so that a board has the same value everywhere.

pub(crate) mod features;
pub(crate) mod grid;
pub(crate) mod shape;
pub(crate) mod weights;

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i16x32, i32x16};
use replay2048_core::PackedBoard;

use self::features::{Features, LINES, Rows};
use self::shape::Shape;
use self::weights::{HIDDEN, OUTPUT_BIAS, OUTPUTS, SCALE, WIDTH, Weights};

/// One row of the first layer, which fills one line of the processor's cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([i16; WIDTH]);

/// A network's weights, laid out for speed.
pub(crate) struct Network {
    pub(crate) shape: Shape,
    /// Each evaluator starts from a copy of this, which is quicker than making its tables again.
    features: Features,
    rows: Vec<Row>,
    /// For each two inputs, their two weights for each unit of the second layer.
    second: [Row; WIDTH / 2],
    biases: [i32; HIDDEN],
    /// For each output, its weights on the first layer and on the second.
    outputs: [(Row, [f32; HIDDEN]); OUTPUTS],
}

/// Runs a [`Network`]. It holds a cache, so each thread needs its own.
pub(crate) struct Evaluator {
    network: &'static Network,
    features: Features,
    level: Level,
}

impl Network {
    pub(crate) fn read(shape: Shape, file: &[u8]) -> Self {
        let Weights { rows: stored, dense } = Weights::read(shape, file);
        let stored = stored.as_chunks::<WIDTH>().0;
        let row = |index: usize| {
            let (mut row, line) = (stored[index], index / shape.pairs().pow(2));
            if line < LINES {
                let [first, second] = shape.halves(line, index).map(|half| &stored[half]);
                row = from_fn(|lane| row[lane] + first[lane] + second[lane]);
            }
            Row(row)
        };
        let (second, rest) = dense.split_at(WIDTH * HIDDEN);
        let (biases, outputs) = rest.split_at(HIDDEN);
        Self {
            shape,
            features: Features::new(shape),
            rows: (0..shape.all_rows()).map(row).collect(),
            second: from_fn(|two| Row(from_fn(|at| second[(2 * two + at % 2) * HIDDEN + at / 2]))),
            biases: from_fn(|unit| i32::from(biases[unit]) * SCALE as i32),
            outputs: from_fn(|output| {
                let weights = &outputs[output * (WIDTH + HIDDEN)..];
                let on_second = from_fn(|unit| f32::from(weights[WIDTH + unit]) / SCALE);
                (Row(from_fn(|input| weights[input])), on_second)
            }),
        }
    }

    #[inline(always)]
    fn first_layer<S: Simd>(&self, simd: S, rows: &Rows) -> i16x32<S> {
        let row = |index: u32| i16x32::load_array_ref(simd, &self.rows[index as usize].0);
        let mut sum = row(rows.phase);
        for index in rows.tuples {
            sum += row(index);
        }
        for index in rows.links {
            sum += row(index);
        }
        sum.max(0)
    }

    #[inline(always)]
    fn later_layers<S: Simd>(&self, simd: S, first: i16x32<S>) -> [f32; OUTPUTS] {
        let mut second = i32x16::load_array(simd, self.biases);
        let twos: i32x16<S> = first.bitcast();
        for (two, weights) in twos.to_array().into_iter().zip(&self.second) {
            let inputs: i16x32<S> = i32x16::splat(simd, two).bitcast();
            second += inputs.pairwise_dot_product(i16x32::load_array_ref(simd, &weights.0));
        }
        let (second, mut log_odds): (f32x16<S>, _) = (second.max(0).to_float(), [0.0; OUTPUTS]);
        for (log_odds, (on_first, on_second)) in log_odds.iter_mut().zip(&self.outputs) {
            let direct = first.pairwise_dot_product(i16x32::load_array_ref(simd, &on_first.0));
            let direct: f32x16<S> = direct.to_float();
            let products = direct + second * f32x16::load_array_ref(simd, on_second);
            *log_odds = OUTPUT_BIAS + products.reduce_sum() / (SCALE * SCALE);
        }
        log_odds
    }
}

impl Evaluator {
    pub(crate) fn new(network: &'static Network) -> Self {
        Self { network, features: network.features.clone(), level: Level::new() }
    }

    /// The outputs for up to four afterstates whose tiles add up to `sum`. They are looked up
    /// together, so that the waits for memory overlap.
    pub(crate) fn log_odds(
        &mut self,
        afterstates: &[PackedBoard],
        sum: u32,
    ) -> [[f32; OUTPUTS]; 4] {
        dispatch!(self.level, simd => self.log_odds_with(simd, afterstates, sum))
    }

    #[inline(always)]
    fn log_odds_with<S: Simd>(
        &mut self,
        simd: S,
        afterstates: &[PackedBoard],
        sum: u32,
    ) -> [[f32; OUTPUTS]; 4] {
        let mut rows = [Rows::default(); 4];
        for (rows, &afterstate) in rows.iter_mut().zip(afterstates) {
            *rows = self.features.rows(afterstate, sum);
        }
        let mut firsts = [i16x32::splat(simd, 0); 4];
        for (first, rows) in firsts.iter_mut().zip(&rows[..afterstates.len()]) {
            *first = self.network.first_layer(simd, rows);
        }
        let mut log_odds = [[0.0; OUTPUTS]; 4];
        for (log_odds, &first) in log_odds.iter_mut().zip(&firsts[..afterstates.len()]) {
            *log_odds = self.network.later_layers(simd, first);
        }
        log_odds
    }
}

#[cfg(test)]
impl Evaluator {
    pub(crate) fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }
}
