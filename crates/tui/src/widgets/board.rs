//! Drawing a board, still or in the middle of a move.

use std::time::Duration;

use cursive::Vec2;
use replay2048_core::{Board, Direction, Motion, Size, Spawn, Turn};
use replay2048_media::palette::Rgb;
use replay2048_record::{Milestone, Timeline};

use super::pixels::{GLYPH_HEIGHT, Pixels};
use crate::draw::canvas::{Canvas, Ink, Tone};
use crate::draw::colours::Depth;

pub(crate) const FRAME: Duration = Duration::from_millis(16);
/// The smallest tile that gets a split and a marker. Smaller ones all come within the first few
/// moves.
pub(crate) const FIRST_NOTABLE_TILE: u64 = 32;
const SLIDE: Duration = Duration::from_millis(80);
const SLIDE_AND_POP: Duration = Duration::from_millis(140);
const MIN_TILE_WIDTH: usize = 4;

/// The dimensions of a board on screen. A pixel is one column wide and half a row high.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    size: Size,
    tile_width: usize,
    rows_per_tile: usize,
}

/// The move that led to a board.
#[derive(Clone, Copy)]
pub(crate) struct LastMove {
    pub(crate) before: Board,
    pub(crate) direction: Direction,
    /// The new tile, or `None` while a referee has yet to deal it.
    pub(crate) spawn: Option<Spawn>,
    /// When the move was made, if it is animated.
    pub(crate) made: Option<Duration>,
}

impl LastMove {
    pub(crate) fn new(before: Board, turn: Turn, made: Option<Duration>) -> Self {
        Self { before, direction: turn.direction, spawn: Some(turn.spawn), made }
    }

    fn age(&self, now: Duration) -> Option<Duration> {
        self.made.map(|made| now.saturating_sub(made)).filter(|&age| age < SLIDE_AND_POP)
    }

    pub(crate) fn next_frame(&self, now: Duration) -> Option<Duration> {
        self.age(now).map(|_| now + FRAME)
    }
}

impl Grid {
    pub(crate) fn smallest(size: Size) -> Self {
        Self { size, tile_width: MIN_TILE_WIDTH, rows_per_tile: 1 }
    }

    /// A grid one column narrower per tile than [`Grid::smallest`], if no tile's label is longer
    /// than `65k`.
    pub(crate) fn narrowest(size: Size, max_tile: u64) -> Self {
        let tile_width = MIN_TILE_WIDTH - usize::from(max_tile < 100_000);
        Self { tile_width, ..Self::smallest(size) }
    }

    /// Like [`Grid::fitting`], but falls back to [`Grid::narrowest`] if that is too wide.
    pub(crate) fn squeezed(size: Size, max_tile: u64, room: Vec2) -> Self {
        let grid = Self::fitting(size, room);
        if grid.extent().x <= room.x { grid } else { Self::narrowest(size, max_tile) }
    }

    /// The largest tiles that fit, as near to square as their labels allow.
    pub(crate) fn fitting(size: Size, room: Vec2) -> Self {
        let widest =
            (room.x.saturating_sub(1) / size.columns()).saturating_sub(1).max(MIN_TILE_WIDTH);
        let rows_per_tile = (room.y.saturating_sub(1) / size.rows()).clamp(1, widest.div_ceil(2));
        Self { size, tile_width: (2 * rows_per_tile + 1).max(6).min(widest), rows_per_tile }
    }

    pub(crate) fn extent(self) -> Vec2 {
        let margin = if self.rows_per_tile == 1 { 2 } else { 1 };
        Vec2::new(
            self.size.columns() * (self.tile_width + 1) + 1,
            self.size.rows() * self.rows_per_tile + margin,
        )
    }

    fn tile_height(self) -> usize {
        (2 * self.rows_per_tile - 1).max(2)
    }

    fn corner(self, cell: usize) -> Vec2 {
        let (row, column) = self.size.locate(cell);
        Vec2::new(1 + column * (self.tile_width + 1), 2 + row * self.rows_per_tile * 2)
    }

    fn corner_between(self, motion: Motion, progress: f32) -> Vec2 {
        let eased = 1.0 - (1.0 - progress).powi(2);
        let mix = |from: usize, to: usize| {
            (from as f32 + (to as f32 - from as f32) * eased).round() as usize
        };
        let corner = self.corner(motion.from).zip_map(self.corner(motion.to), mix);
        // Labels are characters, so tiles keep to whole rows.
        Vec2::new(corner.x, corner.y & !1)
    }

    /// The cell at a screen position, counted from the board's corner. The gap after a tile counts
    /// as its cell.
    pub(crate) fn cell_at(self, place: Vec2) -> Option<usize> {
        let inside = place.checked_sub((1, 1))?;
        self.size.cell(inside.y / self.rows_per_tile, inside.x / (self.tile_width + 1))
    }

    /// Draws a still board with one cell framed, or in brackets where there is no colour.
    pub(crate) fn draw_with_cursor(self, canvas: &Canvas, board: &Board, cursor: usize) {
        let canvas = canvas.part((0, 0), self.extent());
        let (mut painter, Vec2 { x, y }) = (Painter::new(self, &canvas), self.corner(cursor));
        let (width, height) = (self.tile_width, self.tile_height());
        if canvas.depth == Depth::None {
            let (row, ink) = (y / 2 + (self.rows_per_tile - 1) / 2, canvas.ink(Tone::Strong));
            let sides = [(x - 1, "["), (x + width, "]")];
            painter.labels.extend(sides.map(|(x, side)| (Vec2::new(x, row), ink, side.into())));
        } else {
            // The smallest tiles have no gap above or below them.
            let gap = usize::from(self.rows_per_tile > 1);
            painter.pixels.fill(x - 1, y - gap, width + 2, height + 2 * gap, canvas.palette.text);
            painter.pixels.fill(x, y, width, height, canvas.palette.empty);
        }
        for (cell, &exponent) in
            board.exponents().iter().enumerate().filter(|&(_, &exponent)| exponent > 0)
        {
            painter.tile(self.corner(cell), exponent, TileMark::None);
        }
        painter.finish();
    }

    /// Writes a few characters in the middle of an empty cell of a board that has been drawn.
    pub(crate) fn label_empty_cell(self, canvas: &Canvas, cell: usize, tone: Tone, label: &str) {
        let corner = self.corner(cell);
        let x = corner.x + self.tile_width.saturating_sub(label.len()) / 2;
        canvas.print(x, corner.y / 2 + (self.rows_per_tile - 1) / 2, tone, label);
    }

    pub(crate) fn draw_empty(self, canvas: &Canvas) {
        Painter::new(self, &canvas.part((0, 0), self.extent())).finish();
    }

    /// Whether a banner would cover no tile's number.
    pub(crate) fn has_room_for_banner(self) -> bool {
        self.rows_per_tile >= 7
    }

    /// Draws a few words on a strip that lies between the two middle rows of tiles.
    pub(crate) fn draw_banner(self, canvas: &Canvas, words: &str) {
        let middle = self.size.rows() / 2 * self.rows_per_tile;
        let width = (words.len() + 12).min(self.extent().x);
        let strip = canvas.part(((self.extent().x - width) / 2, middle - 1), (width, 3));
        strip.erase();
        strip.print_centred(1, Tone::Accent, words);
    }

    /// Draws a board. Given the last move, it marks the new tile, and animates the move if it has
    /// just been made.
    pub(crate) fn draw(
        self,
        canvas: &Canvas,
        board: &Board,
        last: Option<&LastMove>,
        now: Duration,
    ) {
        let canvas = canvas.part((0, 0), self.extent());
        let mut painter = Painter::new(self, &canvas);
        let motions = last.map_or(Vec::new(), |last| last.before.motions(last.direction));
        match last.map(|last| (last, last.age(now))) {
            Some((last, Some(age))) if age < SLIDE => {
                // The tiles have already moved a little in the first frame, so that a key has a
                // visible effect at once.
                let progress = (age + FRAME).div_duration_f32(SLIDE + FRAME);
                for &motion in &motions {
                    painter.tile(
                        self.corner_between(motion, progress),
                        last.before.exponents()[motion.from],
                        TileMark::None,
                    );
                }
            }
            state => {
                let is_popping = state.is_some_and(|(_, age)| age.is_some());
                for (cell, &exponent) in
                    board.exponents().iter().enumerate().filter(|&(_, &exponent)| exponent > 0)
                {
                    let mark =
                        if last.and_then(|last| last.spawn).is_some_and(|new| new.cell() == cell) {
                            TileMark::New
                        } else if motions.iter().any(|motion| motion.merges && motion.to == cell) {
                            if is_popping { TileMark::Popping } else { TileMark::Merged }
                        } else {
                            TileMark::None
                        };
                    painter.tile(self.corner(cell), exponent, mark);
                }
            }
        }
        painter.finish();
    }
}

#[derive(Clone, Copy, PartialEq)]
enum TileMark {
    None,
    New,
    Merged,
    Popping,
}

struct Painter<'a> {
    grid: Grid,
    canvas: &'a Canvas<'a>,
    pixels: Pixels,
    labels: Vec<(Vec2, Ink, String)>,
}

impl<'a> Painter<'a> {
    fn new(grid: Grid, canvas: &'a Canvas<'a>) -> Self {
        let mut painter = Self { grid, canvas, pixels: Pixels::new(canvas), labels: Vec::new() };
        let bottom = grid.corner(grid.size.cells() - 1).y + grid.tile_height();
        if canvas.depth != Depth::None {
            painter.pixels.fill(0, 1, grid.extent().x, bottom, canvas.palette.board);
        }
        for corner in (0..grid.size.cells()).map(|cell| grid.corner(cell)) {
            if canvas.depth == Depth::None {
                painter.label(corner, canvas.ink(Tone::Plain), "·".into());
            } else {
                painter.pixels.fill(
                    corner.x,
                    corner.y,
                    grid.tile_width,
                    grid.tile_height(),
                    canvas.palette.empty,
                );
            }
        }
        painter
    }

    fn label(&mut self, corner: Vec2, ink: Ink, text: String) {
        let indent = self.grid.tile_width.saturating_sub(text.chars().count()).div_ceil(2);
        self.labels.push((
            Vec2::new(corner.x + indent, corner.y / 2 + (self.grid.rows_per_tile - 1) / 2),
            ink,
            text,
        ));
    }

    fn tile(&mut self, corner: Vec2, exponent: u8, mark: TileMark) {
        let (width, height) = (self.grid.tile_width, self.grid.tile_height());
        let ink = self.canvas.ink(Tone::Tile(exponent));
        let digit_colour: Rgb = if self.canvas.depth == Depth::None {
            self.canvas.palette.background
        } else {
            ink.front
        };
        let swell = usize::from(mark == TileMark::Popping && self.grid.rows_per_tile > 1);
        self.pixels.fill(
            corner.x - swell,
            corner.y - swell,
            width + 2 * swell,
            height + 2 * swell,
            ink.back,
        );
        let is_covered = |at: Vec2| {
            (corner.x..corner.x + width).contains(&at.x)
                && (corner.y / 2..(corner.y + height) / 2).contains(&at.y)
        };
        self.labels.retain(|&(at, ..)| !is_covered(at));

        // The digits are drawn in pixels, at the greatest scale at which "2048" fits.
        let scale =
            ((width - 2) / Pixels::text_width("2048")).min(height.saturating_sub(4) / GLYPH_HEIGHT);
        if let Some(room) = (width - 2).checked_div(scale) {
            let large = tile_label(exponent, (room + 1) / 4);
            let x = corner.x + width.saturating_sub(Pixels::text_width(&large) * scale) / 2;
            self.pixels.write(
                x,
                corner.y + (height - GLYPH_HEIGHT * scale) / 2,
                scale,
                digit_colour,
                &large,
            );
        } else {
            self.label(corner, ink, tile_label(exponent, width));
        }
        // A mark shares the label's row on the smallest tiles, so it needs a short label there.
        let has_room = self.grid.rows_per_tile > 2 || tile_label(exponent, width).len() < width;
        if mark != TileMark::None && has_room {
            let symbol = if mark == TileMark::New { "•" } else { "+" };
            self.labels.push((
                Vec2::new(corner.x + usize::from(self.grid.rows_per_tile > 2), corner.y / 2),
                Ink { is_bold: false, ..ink },
                symbol.into(),
            ));
        }
    }

    fn finish(self) {
        self.pixels.draw(self.canvas);
        self.labels.iter().for_each(|(at, ink, text)| self.canvas.paint(at.x, at.y, *ink, text));
    }
}

/// A tile's value, in thousands, millions or billions if it is longer than `room`.
pub(crate) fn tile_label(exponent: u8, room: usize) -> String {
    let value = 1u64 << exponent;
    let formats =
        [value.to_string(), format!("{}k", value / 1000), format!("{}M", value / 1_000_000)];
    formats
        .into_iter()
        .find(|format| format.len() <= room)
        .unwrap_or_else(|| format!("{}G", value / 1_000_000_000))
}

/// A tile's value padded to six columns, for a list.
pub(crate) fn tile_chip(tile: u64) -> String {
    format!("{:>5} ", tile_label(tile.ilog2() as u8, 5))
}

pub(crate) fn notable_milestones(timeline: &Timeline) -> &[Milestone] {
    let milestones = timeline.milestones();
    &milestones[milestones.partition_point(|milestone| milestone.tile < FIRST_NOTABLE_TILE)..]
}
