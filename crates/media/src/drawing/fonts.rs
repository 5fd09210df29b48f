//! Lettering for people's names, in any script. DejaVu Sans has the alphabets, and GNU Unifont's bitmaps
//! have the rest, such as Chinese. Both are built in, since a small server has no fonts.
//!
//! Letters are put in their order on the page, but are not joined, so Arabic is drawn letter by letter.

use ab_glyph::{Font, FontRef, PxScale, ScaleFont, point};
use unicode_bidi::ParagraphBidiInfo;
use unifont_bitmap::Unifont;

use super::Mask;

/// A bitmap glyph is this many dots tall.
const DOTS: usize = 16;
/// A line's height and its baseline, as shares of the font's size.
const LINE_HEIGHT: f32 = 1.25;
const BASELINE: f32 = 0.97;

pub(crate) struct Fonts {
    outlines: FontRef<'static>,
    bitmaps: Unifont,
}

impl Fonts {
    pub(crate) fn new() -> Self {
        let outlines = FontRef::try_from_slice(dejavu::sans::bold());
        Self { outlines: outlines.expect("the font is built in"), bitmaps: Unifont::open() }
    }

    /// A line of text in a font of `size` pixels. It ends in an ellipsis if it would be wider than
    /// `max_width`.
    pub(crate) fn line(&mut self, text: &str, size: usize, max_width: usize) -> Mask {
        let text = self.shortened(text, size, max_width as f32);
        let text = ParagraphBidiInfo::new(&text, None).reorder_line(0..text.len()).into_owned();
        let width = (self.width(&text, size).ceil() as usize).max(1);
        let height = (size as f32 * LINE_HEIGHT) as usize;
        let mut mask = Mask { width, height, coverage: vec![0.0; width * height] };
        let mut left = 0.0;
        for symbol in text.chars() {
            if self.has_outline(symbol) {
                self.draw_outline(&mut mask, symbol, size, left);
            } else {
                self.draw_bitmap(&mut mask, symbol, size, left as usize);
            }
            left += self.advance(symbol, size);
        }
        mask
    }

    fn shortened(&mut self, text: &str, size: usize, max_width: f32) -> String {
        if self.width(text, size) <= max_width {
            return text.into();
        }
        let mut room = max_width - self.advance('…', size);
        let fits = |&symbol: &char| {
            room -= self.advance(symbol, size);
            room >= 0.0
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }

    fn width(&mut self, text: &str, size: usize) -> f32 {
        text.chars().map(|symbol| self.advance(symbol, size)).sum()
    }

    fn has_outline(&self, symbol: char) -> bool {
        self.outlines.glyph_id(symbol).0 != 0
    }

    /// The scale at which an em is `size` pixels.
    fn scale(&self, size: usize) -> PxScale {
        let em = self.outlines.units_per_em().expect("the font has an em");
        (size as f32 * self.outlines.height_unscaled() / em).into()
    }

    fn advance(&mut self, symbol: char, size: usize) -> f32 {
        if self.has_outline(symbol) {
            self.outlines.as_scaled(self.scale(size)).h_advance(self.outlines.glyph_id(symbol))
        } else if self.bitmaps.load_bitmap(symbol.into()).is_wide() {
            size as f32 * 1.06
        } else {
            size as f32 * 0.56
        }
    }

    fn draw_outline(&self, mask: &mut Mask, symbol: char, size: usize, left: f32) {
        let origin = point(left, (size as f32 * BASELINE).round());
        let glyph =
            self.outlines.glyph_id(symbol).with_scale_and_position(self.scale(size), origin);
        let Some(outline) = self.outlines.outline_glyph(glyph) else { return };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, cover| {
            let (x, y) = (corner.x + x as f32, corner.y + y as f32);
            if x >= 0.0 && y >= 0.0 {
                mask.cover(x as usize, y as usize, cover);
            }
        });
    }

    /// Each dot is drawn a pixel wider than it is, and half a pixel taller, to be as bold as the outlines.
    fn draw_bitmap(&mut self, mask: &mut Mask, symbol: char, size: usize, left: usize) {
        let bitmap = self.bitmaps.load_bitmap(symbol.into());
        let (dot, top) = (size / DOTS, size / 8);
        for (row, bytes) in bitmap.get_bytes().chunks(1 + usize::from(bitmap.is_wide())).enumerate()
        {
            let is_set = |column: &usize| bytes[column / 8] << (column % 8) & 0x80 != 0;
            for column in (0..8 * bytes.len()).filter(is_set) {
                for (x, y) in (0..=dot).flat_map(|x| (0..=dot).map(move |y| (x, y))) {
                    mask.cover(
                        left + column * dot + x,
                        top + row * dot + y,
                        if y < dot { 1.0 } else { 0.5 },
                    );
                }
            }
        }
    }
}

impl Mask {
    fn cover(&mut self, x: usize, y: usize, share: f32) {
        if x < self.width && y < self.height {
            let pixel = &mut self.coverage[y * self.width + x];
            *pixel = pixel.max(share.min(1.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_script_has_glyphs_of_its_own() {
        let mut fonts = Fonts::new();
        let mut drawn = |text| fonts.line(text, 32, 600).coverage;
        for (one, other) in [("张伟", "章伟"), ("Zoë", "Zoe"), ("민준", "서준"), ("Юля", "Оля")]
        {
            assert_ne!(drawn(one), drawn(other));
        }
    }

    #[test]
    fn a_line_keeps_within_its_width() {
        let mut fonts = Fonts::new();
        for text in ["W".repeat(64), "张".repeat(64), "e\u{301}\u{301}".repeat(64), String::new()]
        {
            assert!(fonts.line(&text, 32, 300).width <= 300);
        }
    }
}
