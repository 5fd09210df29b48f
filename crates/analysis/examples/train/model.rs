//! A network in floating point, with the gradient step that trains it.

// Everything that `dispatch!` calls is inlined, so that it is compiled for each SIMD level.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use replay2048_core::PackedBoard;

use crate::network::features::{Features, LINES, LINKS, Rows, TUPLES};
use crate::network::shape::Shape;
use crate::network::weights::{HIDDEN, OUTPUT_BIAS, OUTPUTS, WIDTH, sigmoid};
use crate::random::uniform;

const LANES: usize = 16;
const VECTORS: usize = WIDTH / LANES;
/// The tuples, and then the rows that many more boards share: lines' halves, links and the phase.
const ACTIVE: usize = TUPLES + 2 * LINES + LINKS + 1;

/// The learning rates for a tuple's row, for the other rows, and for the dense layers. The first two
/// are divided by the root of the row's recent squared gradients, as in AdaGrad.
const TUPLE_RATE: f32 = 0.04;
const SHARED_RATE: f32 = 0.012;
const DENSE_RATE: f32 = 0.001;
/// A row's squared gradients are multiplied by this at each update, so that it never stops learning.
const DECAY: f32 = 0.9999;
/// How much each output's error counts. Only the value chooses moves, so it counts for more.
const IMPORTANCE: [f32; OUTPUTS] = [1.0, 0.3];

/// A value, and a chance of making the next large tile.
pub(crate) type Outputs = [f32; OUTPUTS];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Lanes(pub(crate) [f32; LANES]);

/// The vectors of the dense layers, in the order of the file.
const BIASES: usize = WIDTH;
const OUTPUT_WEIGHTS: usize = BIASES + 1;
const DENSE_VECTORS: usize = OUTPUT_WEIGHTS + OUTPUTS * (VECTORS + 1);

pub(crate) struct Model {
    shape: Shape,
    features: Features,
    /// For the contents of a line, where its two halves' rows are among those of the first line.
    halves: Vec<[u16; 2]>,
    rows: Vec<[Lanes; VECTORS]>,
    squared_gradients: Vec<f32>,
    dense: Box<[Lanes; DENSE_VECTORS]>,
    /// A factor on every learning rate.
    pub(crate) rate: f32,
}

/// The layers of the network for one afterstate.
struct Activations<S: Simd> {
    first: [f32x16<S>; VECTORS],
    second: f32x16<S>,
    log_odds: Outputs,
}

impl Model {
    pub(crate) fn new(shape: Shape, rng: &mut Xoshiro256PlusPlus) -> Self {
        let mut random = |mean: f32, spread: f32| {
            Lanes([(); LANES].map(|()| mean + spread * (2.0 * uniform(rng) - 1.0)))
        };
        let mut rows = vec![[Lanes::default(); VECTORS]; shape.stored_rows()];
        rows[shape.all_rows()..].as_flattened_mut().fill_with(|| random(0.01, 0.05));
        let dense = std::array::from_fn(|index| match index {
            BIASES => random(0.1, 0.0),
            _ => random(0.0, 0.35),
        });
        let halves = (0..shape.pairs().pow(2))
            .map(|row| shape.halves(0, row).map(|half| (half - shape.all_rows()) as u16));
        Self {
            shape,
            features: Features::new(shape),
            halves: halves.collect(),
            squared_gradients: vec![1e-3; rows.len()],
            rows,
            dense: Box::new(dense),
            rate: 1.0,
        }
    }

    /// Every weight, in the order of the file.
    pub(crate) fn weights(&self) -> impl Iterator<Item = f32> {
        self.rows.as_flattened().iter().chain(&*self.dense).flat_map(|lanes| lanes.0)
    }

    #[inline(always)]
    fn active_rows<S: Simd>(
        &mut self,
        simd: S,
        afterstate: PackedBoard,
        sum: u32,
    ) -> [u32; ACTIVE] {
        let Rows { tuples, links, phase } = self.features.rows(afterstate, sum);
        let (mut active, pairs) = ([phase; ACTIVE], self.shape.pairs());
        active[..TUPLES].copy_from_slice(&tuples);
        active[TUPLES..][..LINKS].copy_from_slice(&links);
        for line in 0..LINES {
            let halves = self.halves[tuples[line] as usize - line * pairs * pairs];
            for side in 0..2 {
                active[TUPLES + LINKS + 2 * line + side] =
                    (self.shape.all_rows() + 2 * line * pairs) as u32 + u32::from(halves[side]);
            }
        }
        for &row in &tuples {
            self.rows[row as usize].iter().for_each(|lanes| prefetch(simd, lanes));
        }
        active
    }

    #[inline(always)]
    fn first_layer<S: Simd>(&self, simd: S, active: &[u32; ACTIVE]) -> [f32x16<S>; VECTORS] {
        let mut sums = [f32x16::splat(simd, 0.0); VECTORS];
        for &row in active {
            for (sum, lanes) in sums.iter_mut().zip(&self.rows[row as usize]) {
                *sum += f32x16::load_array_ref(simd, &lanes.0);
            }
        }
        for sum in &mut sums {
            *sum = sum.max(0.0);
        }
        sums
    }

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, index: usize) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.dense[index].0)
    }

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, first: [f32x16<S>; VECTORS]) -> Activations<S> {
        // Four sums, so that no addition waits for the one before.
        let mut sums = [f32x16::splat(simd, 0.0); 4];
        for input in (0..WIDTH).step_by(4) {
            for (input, sum) in (input..).zip(&mut sums) {
                *sum = self.vector(simd, input).mul_add(first[input / LANES][input % LANES], *sum);
            }
        }
        let second = (sums[0] + sums[1] + sums[2] + sums[3] + self.vector(simd, BIASES)).max(0.0);
        let mut log_odds = [OUTPUT_BIAS; OUTPUTS];
        for (output, log_odds) in log_odds.iter_mut().enumerate() {
            let weights = OUTPUT_WEIGHTS + output * (VECTORS + 1);
            let mut products = second * self.vector(simd, weights + VECTORS);
            for (vector, inputs) in first.into_iter().enumerate() {
                products += inputs * self.vector(simd, weights + vector);
            }
            *log_odds += products.reduce_sum();
        }
        Activations { first, second, log_odds }
    }

    /// The outputs for up to four afterstates. They are looked up together, so that the waits for
    /// memory overlap.
    #[inline(always)]
    pub(crate) fn outputs<S: Simd>(
        &mut self,
        simd: S,
        afterstates: &[PackedBoard],
        sum: u32,
    ) -> [Outputs; 4] {
        let mut active = [[0; ACTIVE]; 4];
        for (active, &afterstate) in active.iter_mut().zip(afterstates) {
            *active = self.active_rows(simd, afterstate, sum);
        }
        let mut firsts = [[f32x16::splat(simd, 0.0); VECTORS]; 4];
        for (first, active) in firsts.iter_mut().zip(&active[..afterstates.len()]) {
            *first = self.first_layer(simd, active);
        }
        let mut outputs = [Outputs::default(); 4];
        for (outputs, &first) in outputs.iter_mut().zip(&firsts[..afterstates.len()]) {
            *outputs = self.forward(simd, first).log_odds;
        }
        for output in outputs.as_flattened_mut() {
            *output = sigmoid(*output);
        }
        outputs
    }

    /// Takes one step down the cross-entropy between an afterstate's outputs and `targets`. Returns
    /// the outputs as they were before.
    #[inline(always)]
    pub(crate) fn learn<S: Simd>(
        &mut self,
        simd: S,
        afterstate: PackedBoard,
        sum: u32,
        targets: Outputs,
    ) -> Outputs {
        let active = self.active_rows(simd, afterstate, sum);
        let Activations { first, second, log_odds } =
            self.forward(simd, self.first_layer(simd, &active));
        let (outputs, zero) = (log_odds.map(sigmoid), f32x16::splat(simd, 0.0));

        let (mut to_first, mut to_second) = ([zero; VECTORS], zero);
        for output in 0..OUTPUTS {
            let error = IMPORTANCE[output] * (targets[output] - outputs[output]);
            let weights = OUTPUT_WEIGHTS + output * (VECTORS + 1);
            for vector in 0..VECTORS {
                to_first[vector] +=
                    self.step_dense(simd, weights + vector, first[vector] * error) * error;
            }
            to_second += self.step_dense(simd, weights + VECTORS, second * error) * error;
        }
        let to_second = second.simd_gt(0.0).select(to_second, zero);
        self.step_dense(simd, BIASES, to_second);
        for vector in 0..VECTORS {
            let mut products = [zero; LANES];
            for (lane, product) in products.iter_mut().enumerate() {
                let gradient = to_second * first[vector][lane];
                *product = self.step_dense(simd, vector * LANES + lane, gradient) * to_second;
            }
            let gradient = to_first[vector] + sum_each(products);
            to_first[vector] = first[vector].simd_gt(0.0).select(gradient, zero);
        }
        self.step_rows(simd, &active, to_first);
        outputs
    }

    /// Moves one vector of the dense layers along its gradient, and returns it as it was before.
    #[inline(always)]
    fn step_dense<S: Simd>(&mut self, simd: S, index: usize, gradient: f32x16<S>) -> f32x16<S> {
        let before = self.vector(simd, index);
        gradient.mul_add(DENSE_RATE * self.rate, before).store_array(&mut self.dense[index].0);
        before
    }

    #[inline(always)]
    fn step_rows<S: Simd>(
        &mut self,
        simd: S,
        active: &[u32; ACTIVE],
        gradient: [f32x16<S>; VECTORS],
    ) {
        let mut square = 0.0;
        for vector in gradient {
            square += (vector * vector).reduce_sum();
        }
        let mut rates = [0.0; ACTIVE];
        for (rate, &row) in rates.iter_mut().zip(active) {
            let squares = &mut self.squared_gradients[row as usize];
            *squares = *squares * DECAY + square;
            *rate = *squares;
        }
        for (nth, rate) in rates.iter_mut().enumerate() {
            let base = if nth < TUPLES { TUPLE_RATE } else { SHARED_RATE };
            *rate = self.rate * base / (*rate + 1e-7).sqrt();
        }
        for (rate, &row) in rates.into_iter().zip(active) {
            for (lanes, gradient) in self.rows[row as usize].iter_mut().zip(gradient) {
                let before = f32x16::load_array_ref(simd, &lanes.0);
                gradient.mul_add(rate, before).store_array(&mut lanes.0);
            }
        }
    }
}

/// Starts loading a row into the processor's cache. Most of training is waiting for rows.
#[inline(always)]
fn prefetch<S: Simd>(simd: S, lanes: &Lanes) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn load(simd: Sse2, lanes: &Lanes) {
                _mm_prefetch::<_MM_HINT_T0>(lanes.0.as_ptr().cast());
            }
        );
        if let Some(simd) = simd.level().as_sse2() {
            load(simd, lanes);
        }
    }
    let _ = (simd, lanes);
}

/// A vector whose lanes are the sums of these vectors.
#[inline(always)]
fn sum_each<S: Simd>(mut vectors: [f32x16<S>; LANES]) -> f32x16<S> {
    for count in [8, 4, 2, 1] {
        for index in 0..count {
            let (even, odd) = vectors[2 * index].deinterleave(vectors[2 * index + 1]);
            vectors[index] = even + odd;
        }
    }
    vectors[0]
}

const _: () = assert!(HIDDEN == LANES, "the second layer is one vector");
