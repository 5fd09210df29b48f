//! Draws one frame of a GIF: a position, or a moment in the animation of a move.

use std::collections::HashMap;

use replay2048_core::{Game, Step};
use replay2048_record::text::grouped;

use super::layout::{FIGURE_TOP, LABEL_TOP, Layout, MARGIN, TRACK_HEIGHT};
use crate::clip::Excerpt;
use crate::drawing::{Canvas, Colours, Mask, Painter, score_label};
use crate::palette::{Palette, Rgb};

const PALETTE: Palette = Palette::DARK;
const LABEL_SIZE: f32 = 11.0;
const FIGURE_SIZE: f32 = 24.0;
/// How much a merged tile swells, as a share of its side.
const SWELL: f32 = 0.2;

pub(super) struct Scene<'a> {
    excerpt: &'a Excerpt<'a>,
    layout: Layout,
    painter: Painter,
    /// The parts of the picture that never change.
    backdrop: Canvas,
    /// The tiles drawn so far, by exponent and side in pixels.
    tiles: HashMap<(u8, usize), Canvas>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(excerpt: &'a Excerpt<'a>) -> Self {
        let size = excerpt.size();
        let (layout, mut painter) = (Layout::new(size), Painter::new(PALETTE));
        let blank = painter.blank(layout.width(), layout.height());
        let mut scene = Self { excerpt, layout, painter, backdrop: blank, tiles: HashMap::new() };
        scene.backdrop = scene.draw_backdrop(size.cells());
        scene
    }

    pub(super) fn colours(&self) -> &Colours {
        &self.painter.colours
    }

    pub(super) fn still(&mut self, game: &Game) -> Canvas {
        self.draw_position(game, |_| 1.0)
    }

    /// Draws the tiles in mid-slide. `progress` runs from 0 to 1.
    pub(super) fn sliding(&mut self, step: &Step, progress: f32) -> Canvas {
        let mut canvas = self.frame(step.after.score() - step.turn.points, step.after.moves() - 1);
        let eased = 1.0 - (1.0 - progress).powi(2);
        let mix = |from: usize, to: usize| {
            (from as f32 + (to as f32 - from as f32) * eased).round() as usize
        };
        for motion in step.before.motions(step.turn.direction) {
            let (from, to) = (self.layout.centre(motion.from), self.layout.centre(motion.to));
            let tile = self.tile(step.before.exponents()[motion.from], 1.0);
            canvas.paste_centred(tile, (mix(from.0, to.0), mix(from.1, to.1)));
        }
        canvas
    }

    /// Draws the new tile growing, and the merged tiles shrinking back to size. `progress` runs
    /// from 0 to 1.
    pub(super) fn popping(&mut self, step: &Step, progress: f32) -> Canvas {
        let motions = step.before.motions(step.turn.direction);
        self.draw_position(&step.after, |cell| {
            if cell == step.turn.spawn.cell() {
                progress.sqrt()
            } else if motions.iter().any(|motion| motion.merges && motion.to == cell) {
                1.0 + SWELL * (1.0 - progress)
            } else {
                1.0
            }
        })
    }

    /// Draws a position, with each cell's tile scaled by `scale`.
    fn draw_position(&mut self, game: &Game, scale: impl Fn(usize) -> f32) -> Canvas {
        let mut canvas = self.frame(game.score(), game.moves());
        for (cell, &exponent) in game.board().exponents().iter().enumerate() {
            if exponent > 0 {
                let centre = self.layout.centre(cell);
                canvas.paste_centred(self.tile(exponent, scale(cell)), centre);
            }
        }
        canvas
    }

    fn draw_backdrop(&mut self, cells: usize) -> Canvas {
        let mut canvas = self.backdrop.clone();
        let (width, height) = (self.layout.board_width(), self.layout.board_height());
        let board = Mask::rounded(width, height, self.layout.board_radius());
        canvas.paste(&self.painter.shape(&board, PALETTE.board), self.layout.board_corner());
        for cell in 0..cells {
            let centre = self.layout.centre(cell);
            canvas.paste_centred(self.tile(0, 1.0), centre);
        }
        let track = self.bar(self.layout.track_width(), PALETTE.empty);
        canvas.paste(&track, self.layout.track_corner());
        let labels = [score_label(self.excerpt.timeline), "M O V E"]
            .map(|label| self.painter.text(label, LABEL_SIZE, PALETTE.muted));
        paste_at_margins(&mut canvas, &labels, LABEL_TOP);
        canvas
    }

    /// Draws an empty board with the score, the move number and the progress bar.
    fn frame(&mut self, score: u64, at: usize) -> Canvas {
        let mut canvas = self.backdrop.clone();
        let figures = [(score, PALETTE.accent), (at as u64, PALETTE.text)]
            .map(|(number, ink)| self.painter.text(&grouped(number), FIGURE_SIZE, ink));
        paste_at_margins(&mut canvas, &figures, FIGURE_TOP);

        let travel = (self.layout.track_width() - TRACK_HEIGHT) as u64;
        let made = (at - self.excerpt.from) as u64;
        let filled = (travel * made).checked_div(self.excerpt.moves() as u64).unwrap_or(travel);
        let bar = self.bar(TRACK_HEIGHT + filled as usize, PALETTE.accent);
        canvas.paste(&bar, self.layout.track_corner());
        canvas
    }

    fn bar(&mut self, width: usize, ink: Rgb) -> Canvas {
        self.painter.shape(&Mask::rounded(width, TRACK_HEIGHT, TRACK_HEIGHT as f32 / 2.0), ink)
    }

    fn tile(&mut self, exponent: u8, scale: f32) -> &Canvas {
        // An even side keeps the tile centred on its cell.
        let side = (self.layout.tile as f32 * scale / 2.0).round() as usize * 2;
        let radius = self.layout.tile_radius() * scale;
        let draw = || self.painter.tile(exponent, side, radius);
        self.tiles.entry((exponent, side)).or_insert_with(draw)
    }
}

fn paste_at_margins(canvas: &mut Canvas, [left, right]: &[Canvas; 2], top: usize) {
    canvas.paste(left, (MARGIN, top));
    canvas.paste(right, (canvas.width.saturating_sub(MARGIN + right.width), top));
}

#[cfg(test)]
mod tests {
    use replay2048_core::{Board, Log, Rules, Size, Variant};
    use replay2048_record::{Replay, Timeline};

    use super::*;
    use crate::Clip;
    use crate::drawing::tile_label;

    #[test]
    fn every_tile_fits_in_one_colour_table() {
        let size = Size::new(8, 8).unwrap();
        let log = Log::seeded(Variant::new(size, Rules::Classic), 1);
        let timeline = Timeline::new(Replay::new(log).unwrap());
        let excerpt = Clip::default().of(&timeline).unwrap();
        let tiles: Vec<u64> = (0..64).map(|cell| 2 << (cell % 25)).collect();
        let board = Board::from_tiles(size, &tiles).unwrap();
        let mut scene = Scene::new(&excerpt);
        scene.still(&Game::from_board(board, Rules::Classic, 0));
        let table = scene.colours().table();
        assert!(table.len() < 3 * 256);
        assert!(
            (1..=25).all(|exponent| table.chunks(3).any(|colour| colour == PALETTE.tile(exponent)))
        );
        assert_eq!([19, 20, 25].map(tile_label), ["524288", "1M", "33M"]);
    }
}
