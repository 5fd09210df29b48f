//! The colours that the terminal, GIFs and web pages share.
//!
//! Text on any tile has a WCAG contrast ratio of at least 4.5.

/// A colour in sRGB: red, green, blue.
pub type Rgb = [u8; 3];

const fn rgb(hex: u32) -> Rgb {
    [(hex >> 16) as u8, (hex >> 8) as u8, hex as u8]
}

/// A set of colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    /// Behind everything.
    pub background: Rgb,
    /// Between the tiles, and behind panels.
    pub board: Rgb,
    /// An empty cell.
    pub empty: Rgb,
    /// Ordinary text.
    pub text: Rgb,
    /// Labels and hints.
    pub muted: Rgb,
    /// Keys, the selection and the playhead.
    pub accent: Rgb,
    /// Success.
    pub good: Rgb,
    /// Caution.
    pub warning: Rgb,
    /// Failure.
    pub bad: Rgb,
    /// The tiles' colours, from the 2 upwards.
    tiles: [u32; 18],
}

const NEAR_BLACK: Rgb = rgb(0x0b0b0f);
const WHITE: Rgb = rgb(0xffffff);

const WARM_TILES: [u32; 18] = [
    0xe9e2d6, 0xe6d0a3, 0xf4a968, 0xf08552, 0xc9432f, 0xa82440, 0xf2da74, 0xf5b81e, 0xa9cf54,
    0x4fbf7f, 0xffd700, 0x34b8c4, 0x2668c9, 0x5b45c9, 0x9236b8, 0xbd2a7f, 0x0d6e5e, 0x8a4b16,
];

/// Blues against yellows, with lightness far apart from one tile to the next.
const BLUE_YELLOW_TILES: [u32; 18] = [
    0xf0f0f0, 0xa9d6f5, 0x0067a5, 0xf0e442, 0xa84a00, 0x56b4e9, 0x2a22a8, 0xe69f00, 0x00684d,
    0xe3a9ca, 0xffd700, 0x762a83, 0x8fe0cf, 0x70501a, 0xc4c0ff, 0x9c1c4c, 0xffc9a0, 0x55606e,
];

impl Palette {
    /// The exponents of the logo's four tiles, row by row.
    pub const LOGO: [u8; 4] = [3, 4, 5, 8];

    /// Light text on a dark background.
    pub const DARK: Self = Self {
        background: rgb(0x16171d),
        board: rgb(0x262833),
        empty: rgb(0x343745),
        text: rgb(0xe8e6e1),
        muted: rgb(0x9a9eb0),
        accent: rgb(0xf2c14e),
        good: rgb(0x6fd08c),
        warning: rgb(0xf4a259),
        bad: rgb(0xff7b72),
        tiles: WARM_TILES,
    };

    /// Dark text on a light background.
    pub const LIGHT: Self = Self {
        background: rgb(0xfbf9f3),
        board: rgb(0xa89c8d),
        empty: rgb(0xc2b7a8),
        text: rgb(0x2b2722),
        muted: rgb(0x6a6258),
        accent: rgb(0x9a5200),
        good: rgb(0x1a7338),
        warning: rgb(0xa34a00),
        bad: rgb(0xbb2124),
        tiles: WARM_TILES,
    };

    /// Like [`Palette::DARK`], but nothing depends on telling red from green.
    pub const COLOUR_BLIND: Self = Self {
        accent: rgb(0xf0e442),
        good: rgb(0x56b4e9),
        warning: rgb(0xe69f00),
        bad: rgb(0xff9ad5),
        tiles: BLUE_YELLOW_TILES,
        ..Self::DARK
    };

    /// The colour of the tile with this exponent, or of an empty cell for 0.
    pub fn tile(&self, exponent: u8) -> Rgb {
        // Beyond the end of the table, its last few colours repeat, so that neighbouring tiles
        // still differ.
        const REPEATING: usize = 7;
        let first_repeating = self.tiles.len() - REPEATING;
        match usize::from(exponent).checked_sub(1) {
            None => self.empty,
            Some(index) if index < first_repeating => rgb(self.tiles[index]),
            Some(index) => rgb(self.tiles[first_repeating + (index - first_repeating) % REPEATING]),
        }
    }
}

/// Near-black or white, whichever is easier to read on `background`.
pub fn ink_on(background: Rgb) -> Rgb {
    if contrast(NEAR_BLACK, background) >= contrast(WHITE, background) { NEAR_BLACK } else { WHITE }
}

/// The WCAG contrast ratio of two colours, from 1 to 21.
pub fn contrast(one: Rgb, other: Rgb) -> f32 {
    let (one, other) = (luminance(one) + 0.05, luminance(other) + 0.05);
    one.max(other) / one.min(other)
}

fn luminance(colour: Rgb) -> f32 {
    let [red, green, blue] = colour.map(|channel| match f32::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALL: [Palette; 3] = [Palette::DARK, Palette::LIGHT, Palette::COLOUR_BLIND];

    #[test]
    fn black_on_white_has_the_greatest_contrast() {
        assert!((contrast([0; 3], [255; 3]) - 21.0).abs() < 0.01);
    }

    #[test]
    fn every_tile_is_legible_and_differs_from_the_next() {
        for palette in ALL {
            for exponent in 1..64 {
                let tile = palette.tile(exponent);
                assert!(contrast(ink_on(tile), tile) >= 4.5, "2^{exponent}");
                assert_ne!(tile, palette.tile(exponent + 1));
            }
        }
    }

    #[test]
    fn every_kind_of_text_is_legible() {
        for palette in ALL {
            for ink in [
                palette.text,
                palette.muted,
                palette.accent,
                palette.good,
                palette.warning,
                palette.bad,
            ] {
                assert!(contrast(ink, palette.background) >= 4.5, "{ink:?}");
            }
        }
    }
}
