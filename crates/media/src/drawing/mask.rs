//! Anti-aliased shapes, drawn from each pixel's distance to their outline.

use super::glyphs::{self, Point};

/// How much of each pixel a shape covers, from 0 to 1.
pub(crate) struct Mask {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) coverage: Vec<f32>,
}

impl Mask {
    /// A rectangle with rounded corners.
    pub(crate) fn rounded(width: usize, height: usize, radius: f32) -> Self {
        let past_straight = |at: usize, length: usize| {
            let half = length as f32 / 2.0;
            ((at as f32 + 0.5 - half).abs() - (half - radius)).max(0.0)
        };
        let coverage = (0..width * height).map(|pixel| {
            let x = past_straight(pixel % width, width);
            let y = past_straight(pixel / width, height);
            (radius + 0.5 - x.hypot(y)).clamp(0.0, 1.0)
        });
        Self { width, height, coverage: coverage.collect() }
    }

    /// A line of text whose glyphs are `size` pixels tall, with equal margins above and below.
    pub(crate) fn text(text: &str, size: f32) -> Self {
        let scale = size / glyphs::HEIGHT;
        let width = (glyphs::width(text) * scale).ceil() as usize;
        // The margin leaves room for a comma's tail. The height is even, so that the text can be
        // centred exactly.
        let height = (size * 0.7).ceil() as usize * 2;
        let mut mask = Self { width, height, coverage: vec![0.0; width * height] };
        let left = (width as f32 - glyphs::width(text) * scale) / 2.0;
        let top = (height as f32 - size) / 2.0;
        let place = |(x, y): Point| (left + x * scale, top + y * scale);
        for (from, to) in glyphs::segments(text) {
            mask.stroke(place(from), place(to), glyphs::PEN_RADIUS * scale);
        }
        mask
    }

    fn stroke(&mut self, from: Point, to: Point, radius: f32) {
        let span = |one: f32, other: f32, limit: usize| {
            let reach = radius + 1.0;
            (one.min(other) - reach) as usize..limit.min((one.max(other) + reach).ceil() as usize)
        };
        let (run, rise) = (to.0 - from.0, to.1 - from.1);
        let length_squared = (run * run + rise * rise).max(f32::EPSILON);
        for row in span(from.1, to.1, self.height) {
            for column in span(from.0, to.0, self.width) {
                let (x, y) = (column as f32 + 0.5 - from.0, row as f32 + 0.5 - from.1);
                let along = ((x * run + y * rise) / length_squared).clamp(0.0, 1.0);
                let distance = (x - along * run).hypot(y - along * rise);
                let cover = &mut self.coverage[row * self.width + column];
                *cover = cover.max((radius + 0.5 - distance).min(1.0));
            }
        }
    }
}
