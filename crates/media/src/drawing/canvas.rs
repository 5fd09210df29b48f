//! Indexed-colour pictures, of at most 256 colours.

use std::array;

use super::mask::Mask;
use crate::palette::Rgb;

/// The colour index of a transparent pixel.
pub(crate) const TRANSPARENT: u8 = 0;

/// The number of shades in anti-aliased text, and below, in the edge of a shape. With so few, every
/// tile and label fits in one colour table.
pub(crate) const TEXT_SHADES: usize = 7;
pub(crate) const EDGE_SHADES: usize = 4;

/// The colour table, which grows as colours are used.
pub(crate) struct Colours(Vec<Rgb>);

impl Colours {
    pub(crate) fn new(background: Rgb) -> Self {
        Self(vec![background])
    }

    pub(crate) fn table(&self) -> &[u8] {
        self.0.as_flattened()
    }

    /// Returns the colour's index, and adds the colour if it is new. If the table is full, the
    /// nearest colour is used.
    pub(crate) fn index(&mut self, colour: Rgb) -> u8 {
        if self.0.len() < 256 && !self.0[1..].contains(&colour) {
            self.0.push(colour);
        }
        let distance = |&index: &usize| -> u32 {
            let channels = self.0[index].iter().zip(colour);
            channels.map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
        };
        (1..self.0.len()).min_by_key(distance).map_or(TRANSPARENT, |index| index as u8)
    }

    /// The indices of a gradient for anti-aliasing, from [`TRANSPARENT`] to solid `ink`.
    pub(crate) fn ramp(&mut self, backdrop: Rgb, ink: Rgb, shades: usize) -> Vec<u8> {
        let blends = (1..=shades).map(|shade| {
            self.index(array::from_fn(|channel| {
                let (under, over) = (usize::from(backdrop[channel]), usize::from(ink[channel]));
                ((under * (shades - shade) + over * shade) / shades) as u8
            }))
        });
        [TRANSPARENT].into_iter().chain(blends).collect()
    }
}

/// A picture, as indices into [`Colours`], row by row. Whatever is drawn past an edge is cut off.
#[derive(Clone)]
pub(crate) struct Canvas {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pixels: Vec<u8>,
}

impl Canvas {
    pub(crate) fn new(width: usize, height: usize, fill: u8) -> Self {
        Self { width, height, pixels: vec![fill; width * height] }
    }

    /// Draws a shape in the shades of a [ramp](Colours::ramp).
    pub(crate) fn shaded(mask: &Mask, ramp: &[u8]) -> Self {
        let shades = (ramp.len() - 1) as f32;
        let pixels = mask.coverage.iter().map(|cover| ramp[(cover * shades + 0.5) as usize]);
        Self { width: mask.width, height: mask.height, pixels: pixels.collect() }
    }

    pub(crate) fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    pub(crate) fn row(&self, y: usize) -> &[u8] {
        &self.pixels[y * self.width..][..self.width]
    }

    pub(crate) fn paste(&mut self, sprite: &Self, (left, top): (usize, usize)) {
        let rows = self.pixels.chunks_mut(self.width).skip(top).take(sprite.height);
        for (y, row) in rows.enumerate() {
            for (under, &over) in row.iter_mut().skip(left).zip(sprite.row(y)) {
                *under = if over == TRANSPARENT { *under } else { over };
            }
        }
    }

    pub(crate) fn paste_centred(&mut self, sprite: &Self, (x, y): (usize, usize)) {
        let corner = (x.saturating_sub(sprite.width / 2), y.saturating_sub(sprite.height / 2));
        self.paste(sprite, corner);
    }
}
