//! The PNG that a chat shows in the preview of a link to standings.

use replay2048_record::text::printable;

use crate::drawing::{Canvas, Fonts, Mask, Painter};
use crate::palette::{Rgb, ink_on};
use crate::picture::{HEIGHT, PALETTE, WIDTH, encode};

const MARGIN: usize = 48;
const FIRST_ROW: usize = 166;
const ROW_PITCH: usize = 56;
const RANK_SIZE: (usize, usize) = (68, 48);
/// Fonts' sizes are multiples of 16 pixels, at which bitmap glyphs stay sharp.
const TITLE_SIZE: usize = 48;
const TEXT_SIZE: usize = 32;
/// The exponents of the tiles whose colours mark the first three ranks.
const MEDALS: [u8; 3] = [11, 1, 3];

/// The top of a table, to be drawn as a PNG of 1200 by 630 pixels.
#[derive(Clone, Debug, Default)]
pub struct StandingsPicture {
    /// What the table is of.
    pub title: String,
    /// A line under the title.
    pub subtitle: String,
    /// The rows in order. Only the first [`Self::PLACES`] are drawn.
    pub places: Vec<Place>,
}

/// A row of a [`StandingsPicture`].
#[derive(Clone, Debug)]
pub struct Place {
    /// The rank, from 1.
    pub rank: usize,
    /// The player's name, in any script.
    pub name: String,
    /// Their result, as people read it.
    pub result: String,
}

struct Drawing {
    painter: Painter,
    fonts: Fonts,
    canvas: Canvas,
}

impl StandingsPicture {
    /// How many rows fit.
    pub const PLACES: usize = 8;

    /// Draws the picture.
    pub fn png(&self) -> Vec<u8> {
        let mut painter = Painter::new(PALETTE);
        let canvas = painter.blank(WIDTH, HEIGHT);
        let mut drawing = Drawing { painter, fonts: Fonts::new(), canvas };
        drawing.write(&self.title, TITLE_SIZE, PALETTE.text, 32);
        drawing.write(&self.subtitle, TEXT_SIZE, PALETTE.muted, 98);
        if self.places.is_empty() {
            drawing.write("No one has a rank yet.", TEXT_SIZE, PALETTE.text, FIRST_ROW + ROW_PITCH);
        }
        for (row, place) in self.places.iter().take(Self::PLACES).enumerate() {
            drawing.draw_place(place, FIRST_ROW + row * ROW_PITCH);
        }
        encode(&drawing.canvas, &drawing.painter)
    }
}

impl Drawing {
    fn text(
        &mut self,
        text: &str,
        size: usize,
        max_width: usize,
        [backdrop, ink]: [Rgb; 2],
    ) -> Canvas {
        self.painter.lettering(&self.fonts.line(&printable(text), size, max_width), backdrop, ink)
    }

    fn write(&mut self, text: &str, size: usize, ink: Rgb, top: usize) {
        let line = self.text(text, size, WIDTH - 2 * MARGIN, [PALETTE.background, ink]);
        self.canvas.paste(&line, (MARGIN, top));
    }

    fn draw_place(&mut self, place: &Place, top: usize) {
        let ((width, height), plain) = (RANK_SIZE, PALETTE.background);
        let medal = MEDALS.get(place.rank.wrapping_sub(1));
        let fill = medal.map_or(plain, |&exponent| PALETTE.tile(exponent));
        self.canvas
            .paste(&self.painter.shape(&Mask::rounded(width, height, 8.0), fill), (MARGIN, top));
        let rank = self.text(&place.rank.to_string(), TEXT_SIZE, width, [fill, ink_on(fill)]);
        self.canvas.paste_centred(&rank, (MARGIN + width / 2, top + height / 2));

        let result = self.text(&place.result, TEXT_SIZE, WIDTH / 3, [plain, PALETTE.accent]);
        let (name_left, result_left) = (MARGIN + width + 24, WIDTH - MARGIN - result.width);
        let name =
            self.text(&place.name, TEXT_SIZE, result_left - name_left - 32, [plain, PALETTE.text]);
        self.canvas.paste(&name, (name_left, top + 4));
        self.canvas.paste(&result, (result_left, top + 4));
    }
}
