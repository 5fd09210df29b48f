//! The generated part of `base.css`: the palettes' colours, and a rule for each tile and board
//! size.

use std::ops::RangeInclusive;

use base64::prelude::{BASE64_STANDARD, Engine};
use replay2048_core::{Board, Size};
use replay2048_record::limits;

use crate::drawing::tile_label;
use crate::palette::{Palette, Rgb, ink_on};

/// The exponent of every tile that a game can reach. The bound is the sum of a full set-up board,
/// plus 4 for each move.
const EXPONENTS: RangeInclusive<u8> = {
    let set_up = Size::MAX_SIDE.pow(2) as u64 * Board::MAX_SET_UP_TILE;
    1..=(set_up + 4 * limits::MOVES as u64).ilog2() as u8
};

/// `base.css` has the same query, and explains it.
const ON_SMALL_TILES: &str = "@container grid (width < 4.44em)";

pub(super) fn rules() -> String {
    let (light, dark) = (Palette::LIGHT, Palette::DARK);
    let light = colours(&light, light.muted, mix(light.tile(2), 26, light.background));
    let dark = colours(&dark, dark.empty, mix(dark.board, 75, dark.background));
    let mut rules = light + &format!("@media (prefers-color-scheme: dark) {{\n{dark}}}\n");
    for exponent in EXPONENTS {
        let (digits, label) = ((1_u64 << exponent).to_string(), tile_label(exponent));
        rules += &format!("[data-exponent=\"{exponent}\"] {{ ");
        rules += &format!("--fill: var(--tile-{exponent}); --ink: var(--ink-{exponent}); ");
        rules += &format!("--digits: {}; }}\n", digits.len());
        if label != digits {
            rules += &abridged(exponent, &label);
        } else if digits.len() > 4 {
            let rule = abridged(exponent, &format!("{}k", (1_u64 << exponent) / 1000));
            rules += &format!("{ON_SMALL_TILES} {{\n{rule}}}\n");
        }
    }
    for side in Size::MIN_SIDE..=Size::MAX_SIDE {
        rules += &format!("[data-rows=\"{side}\"] {{ --rows: {side}; }}\n");
        rules += &format!("[data-columns=\"{side}\"] {{ --columns: {side}; }}\n");
    }
    rules
}

/// The site's logo of four tiles, as `base.css` draws it, in a `data:` address.
pub(super) fn icon() -> String {
    let tiles = [0, 1, 2, 3].map(|cell| {
        let (x, y, fill) =
            (cell % 2 * 9, cell / 2 * 9, hex(Palette::LIGHT.tile(Palette::LOGO[cell])));
        format!("<rect x='{x}' y='{y}' width='8' height='8' rx='2' fill='{fill}'/>")
    });
    let frame = "xmlns='http://www.w3.org/2000/svg' viewBox='0 0 17 17'";
    let svg = format!("<svg {frame}>{}</svg>", tiles.concat());
    format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg))
}

/// Lays `percent` of a colour over another. Safari has had `color-mix` only since version 16.2.
fn mix(over: Rgb, percent: u16, under: Rgb) -> Rgb {
    let channel =
        |at: usize| u16::from(over[at]) * percent + u16::from(under[at]) * (100 - percent);
    [0, 1, 2].map(|at| (channel(at) / 100) as u8)
}

/// `panel` is the background of cards and plain buttons.
fn colours(palette: &Palette, score_box: Rgb, panel: Rgb) -> String {
    let named = [
        ("background", palette.background),
        ("board", palette.board),
        ("empty", palette.empty),
        ("text", palette.text),
        ("muted", palette.muted),
        ("accent", palette.accent),
        ("good", palette.good),
        ("warning", palette.warning),
        ("bad", palette.bad),
        ("panel", panel),
        ("line", mix(palette.muted, 28, palette.background)),
        ("box", score_box),
        ("box-ink", ink_on(score_box)),
    ];
    let named = named.map(|(name, colour)| format!("  --{name}: {};\n", hex(colour))).concat();
    let tiles = EXPONENTS.map(|exponent| {
        let (fill, ink) = (hex(palette.tile(exponent)), hex(ink_on(palette.tile(exponent))));
        format!("  --tile-{exponent}: {fill}; --ink-{exponent}: {ink};\n")
    });
    format!(":root {{\n{named}{}}}\n", tiles.collect::<String>())
}

/// A rule that draws a shorter label in place of a tile's number. The number stays in the page for
/// screen readers.
fn abridged(exponent: u8, label: &str) -> String {
    let values = format!("--abridged: \"{label}\"; --digits: {}; --unabridged: 0;", label.len());
    format!("[data-exponent=\"{exponent}\"] > span {{ {values} }}\n")
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
