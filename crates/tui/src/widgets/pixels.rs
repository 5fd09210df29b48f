//! A picture in half-block characters: each cell is two pixels, one above the other.

use replay2048_media::palette::Rgb;

use crate::draw::canvas::{Canvas, Ink, Tone};
use crate::draw::colours::Depth;

pub(super) const GLYPH_HEIGHT: usize = 5;

pub(super) struct Pixels {
    width: usize,
    colours: Vec<Rgb>,
}

impl Pixels {
    pub(super) fn new(canvas: &Canvas) -> Self {
        Self {
            width: canvas.width(),
            colours: vec![canvas.palette.background; canvas.width() * canvas.height() * 2],
        }
    }

    pub(super) fn fill(&mut self, x: usize, y: usize, width: usize, height: usize, colour: Rgb) {
        for row in self.colours.chunks_mut(self.width.max(1)).skip(y).take(height) {
            row.iter_mut().skip(x).take(width).for_each(|pixel| *pixel = colour);
        }
    }

    pub(super) fn text_width(text: &str) -> usize {
        (text.len() * 4).saturating_sub(1)
    }

    /// Writes a tile's label in large digits.
    pub(super) fn write(&mut self, x: usize, y: usize, scale: usize, colour: Rgb, text: &str) {
        for (index, symbol) in text.chars().enumerate() {
            for bit in (0..15).filter(|bit| glyph(symbol) >> (14 - bit) & 1 == 1) {
                self.fill(
                    x + (index * 4 + bit % 3) * scale,
                    y + bit / 3 * scale,
                    scale,
                    scale,
                    colour,
                );
            }
        }
    }

    pub(super) fn draw(&self, canvas: &Canvas) {
        for (y, rows) in self.colours.chunks_exact(self.width.max(1) * 2).enumerate() {
            let (upper, lower) = rows.split_at(self.width);
            let cells: Vec<(Rgb, Rgb)> = upper.iter().copied().zip(lower.iter().copied()).collect();
            let mut x = 0;
            for run in cells.chunk_by(|one, other| one == other) {
                let (ink, symbol) = cell(canvas, run[0]);
                canvas.paint(x, y, ink, &symbol.repeat(run.len()));
                x += run.len();
            }
        }
    }
}

fn cell(canvas: &Canvas, (upper, lower): (Rgb, Rgb)) -> (Ink, &'static str) {
    let plain = canvas.ink(Tone::Plain);
    if canvas.depth == Depth::None {
        let is_lit = |pixel: Rgb| usize::from(pixel != plain.back);
        return (plain, [" ", "▄", "▀", "█"][is_lit(upper) * 2 + is_lit(lower)]);
    }
    (Ink { front: lower, back: upper, ..plain }, if upper == lower { " " } else { "▄" })
}

/// A character's bitmap: five rows of three pixels, with one octal digit for each row.
fn glyph(symbol: char) -> u16 {
    match symbol {
        '0' => 0o75557,
        '1' => 0o26227,
        '2' => 0o71747,
        '3' => 0o71717,
        '4' => 0o55711,
        '5' => 0o74717,
        '6' => 0o74757,
        '7' => 0o71111,
        '8' => 0o75757,
        '9' => 0o75717,
        'k' => 0o45655,
        'M' => 0o57755,
        _ => 0,
    }
}
