//! How many colours a terminal has, and the nearest that it can show.

use std::env;

use replay2048_media::palette::Rgb;

/// The terminal's colours: none, 256, or 24-bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depth {
    None,
    Indexed,
    True,
}

impl Depth {
    pub(crate) fn from_environment() -> Self {
        let variable = |name: &str| env::var(name).unwrap_or_default();
        if !variable("NO_COLOR").is_empty() {
            Self::None
        } else if matches!(variable("COLORTERM").as_str(), "truecolor" | "24bit") {
            Self::True
        } else {
            Self::Indexed
        }
    }

    /// The colour that the terminal will show when it is asked for `colour`.
    pub(crate) fn shown(self, colour: Rgb) -> Rgb {
        if self == Self::Indexed { nearest_indexed(colour).1 } else { colour }
    }
}

/// The nearest of the 240 colours that all 256-colour terminals agree on, and its index.
///
/// `anstyle-lossy` is not used because it weighs the channels differently, and turns the light
/// theme's board olive.
pub(crate) fn nearest_indexed(colour: Rgb) -> (u8, Rgb) {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let steps = colour.map(|channel| {
        (0..6u8).min_by_key(|&step| LEVELS[usize::from(step)].abs_diff(channel)).unwrap_or(0)
    });
    let in_cube =
        (16 + 36 * steps[0] + 6 * steps[1] + steps[2], steps.map(|step| LEVELS[usize::from(step)]));
    let mean = colour.into_iter().map(u16::from).sum::<u16>() / 3;
    let grey = (mean.saturating_sub(3) / 10).min(23) as u8;
    let in_greys = (232 + grey, [8 + 10 * grey; 3]);
    let distance =
        |other: Rgb| (0..3).map(|at| u32::from(colour[at].abs_diff(other[at])).pow(2)).sum::<u32>();
    if distance(in_greys.1) < distance(in_cube.1) { in_greys } else { in_cube }
}

#[cfg(test)]
mod tests {
    use replay2048_media::palette::{Palette, contrast, ink_on};

    use super::*;

    #[test]
    fn tiles_stay_legible_and_distinct_in_256_colours() {
        let shown = |colour| Depth::Indexed.shown(colour);
        for palette in [Palette::DARK, Palette::LIGHT, Palette::COLOUR_BLIND] {
            assert_ne!(shown(palette.board), shown(palette.empty));
            for exponent in 1..30 {
                let tile = shown(palette.tile(exponent));
                assert!(contrast(shown(ink_on(tile)), tile) >= 4.5, "2^{exponent}");
                let lower = (0..exponent).rev().take(if exponent <= 18 { 18 } else { 6 });
                assert!(
                    lower.map(|lower| shown(palette.tile(lower))).all(|lower| lower != tile),
                    "2^{exponent}"
                );
            }
        }
    }

    #[test]
    fn indexed_colours_map_to_themselves() {
        assert_eq!(nearest_indexed([255, 135, 0]), (208, [255, 135, 0]));
        assert_eq!(nearest_indexed([38, 38, 38]), (235, [38, 38, 38]));
    }
}
