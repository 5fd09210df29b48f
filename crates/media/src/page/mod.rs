//! Web pages: one file that holds the game, its player and its styles.

mod data;

use replay2048_core::palette::{Palette, Rgb, ink_on};
use replay2048_record::Timeline;

use crate::{Clip, Error, Rendered};

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str =
    concat!(include_str!("game.js"), include_str!("board.js"), include_str!("player.js"));

/// Makes a web page that plays a clip. It is one file, and never uses the network.
///
/// The clip's speed is the speed that the page starts with.
///
/// # Errors
///
/// If the clip's range is backwards or past the end, or its speed is out of bounds.
pub fn html(timeline: &Timeline, clip: &Clip) -> Result<Rendered, Error> {
    let excerpt = clip.of(timeline)?;
    let style = colour_rules(timeline.end().board().max_tile()) + STYLE;
    // The game goes in last, so that nothing in it is ever taken for a placeholder.
    let page = TEMPLATE
        .replacen("{{style}}", &style, 1)
        .replacen("{{script}}", SCRIPT, 1)
        .replacen("{{game}}", &data::embedded(&excerpt), 1);
    Ok(Rendered { bytes: page.into(), notices: excerpt.rejection_notice().into_iter().collect() })
}

fn colour_rules(max_tile: u64) -> String {
    let palette = Palette::DARK;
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
    ];
    let variables = named.map(|(name, colour)| format!("--{name}: {}; ", hex(colour))).concat();
    let tiles = (1..=max_tile.max(2).ilog2() as u8).map(|exponent| {
        let (fill, ink) = (hex(palette.tile(exponent)), hex(ink_on(palette.tile(exponent))));
        format!("[data-exponent=\"{exponent}\"] {{ --fill: {fill}; --ink: {ink}; }}\n")
    });
    format!(":root {{ {variables}}}\n{}", tiles.collect::<String>())
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
