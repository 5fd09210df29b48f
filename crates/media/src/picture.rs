//! Still pictures: the one that a chat shows in the preview of a link to a game, a board, and the logo.

use replay2048_core::Board;
use replay2048_record::Timeline;
use replay2048_record::text::grouped;

use crate::drawing::{Canvas, Mask, Painter, score_label, size_to_fit};
use crate::palette::Palette;

pub(crate) const PALETTE: Palette = Palette::LIGHT;
pub(crate) const WIDTH: usize = 1200;
pub(crate) const HEIGHT: usize = 630;
/// The board is centred in a square of this side, at the left.
const BOARD_SIDE: usize = 540;
const BOARD_CENTRE: (usize, usize) = (340, HEIGHT / 2);
const FIGURES_CENTRE: usize = 905;
const FIGURES_WIDTH: f32 = 480.0;
const LABEL_SIZE: f32 = 26.0;

/// Draws the final board, the score and the number of moves as a PNG of 1200 by 630 pixels.
pub fn png(timeline: &Timeline) -> Vec<u8> {
    let end = timeline.end();
    let mut painter = Painter::new(PALETTE);
    let mut canvas = painter.blank(WIDTH, HEIGHT);
    let figures = [
        (score_label(timeline), end.score(), 150, 104.0, PALETTE.accent),
        ("M O V E S", end.moves() as u64, 390, 60.0, PALETTE.text),
    ];
    for (label, number, top, largest, ink) in figures {
        let label = painter.text(label, LABEL_SIZE, PALETTE.muted);
        canvas.paste_centred(&label, (FIGURES_CENTRE, top));
        let digits = grouped(number);
        let figure = painter.text(&digits, size_to_fit(&digits, FIGURES_WIDTH).min(largest), ink);
        canvas.paste_centred(&figure, (FIGURES_CENTRE, top + 44 + largest as usize / 2));
    }
    canvas.paste_centred(&draw_board(&mut painter, end.board()), BOARD_CENTRE);
    encode(&canvas, &painter)
}

/// Draws the logo as a square PNG with this many pixels to a side. A phone may cut off its margins.
pub fn logo(side: u16) -> Vec<u8> {
    let side = usize::from(side).max(16);
    let mut painter = Painter::new(PALETTE);
    let mut canvas = painter.blank(side, side);
    let (tile, gap) = (side * 3 / 10, side / 60);
    let starts = [side / 2 - gap - tile, side / 2 + gap];
    for (cell, exponent) in Palette::LOGO.into_iter().enumerate() {
        let shape = Mask::rounded(tile, tile, tile as f32 * 0.16);
        let corner = (starts[cell % 2], starts[cell / 2]);
        canvas.paste(&painter.shape(&shape, PALETTE.tile(exponent)), corner);
    }
    encode(&canvas, &painter)
}

/// A picture as rows of pixels, each of which is three bytes: red, green and blue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pixels {
    /// The pixels in a row.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The bytes.
    pub rgb: Vec<u8>,
}

/// Draws a board alone, about 540 pixels on its longer side. Video encoders need even sides, so it
/// has them.
pub fn pixels(board: &Board) -> Pixels {
    let mut painter = Painter::new(PALETTE);
    let drawn = draw_board(&mut painter, board);
    let (width, height) = (drawn.width.next_multiple_of(2), drawn.height.next_multiple_of(2));
    let mut canvas = painter.blank(width, height);
    canvas.paste(&drawn, (0, 0));
    let colours = painter.colours.table().as_chunks::<3>().0;
    let rgb = canvas.pixels().iter().flat_map(|&index| colours[usize::from(index)]).collect();
    Pixels { width, height, rgb }
}

fn draw_board(painter: &mut Painter, board: &Board) -> Canvas {
    let size = board.size();
    let longest = size.rows().max(size.columns());
    let gap = BOARD_SIDE / (10 * longest + 1);
    let pitch = (BOARD_SIDE - gap) / longest;
    let radius = pitch as f32 * 0.09;
    let (width, height) = (size.columns() * pitch + gap, size.rows() * pitch + gap);
    let mut canvas = painter.shape(&Mask::rounded(width, height, 1.7 * radius), PALETTE.board);
    for (cell, &exponent) in board.exponents().iter().enumerate() {
        let (row, column) = size.locate(cell);
        let corner = (gap + column * pitch, gap + row * pitch);
        canvas.paste(&painter.tile(exponent, pitch - gap, radius), corner);
    }
    canvas
}

pub(crate) fn encode(canvas: &Canvas, painter: &Painter) -> Vec<u8> {
    write_png(canvas, painter.colours.table())
        .expect("the picture is complete, and a write to memory cannot fail")
}

fn write_png(canvas: &Canvas, colours: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, canvas.width as u32, canvas.height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(colours);
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(canvas.pixels())?;
    writer.finish()?;
    Ok(bytes)
}
