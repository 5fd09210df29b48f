//! QR codes as lines of text, with two rows of modules in each.

use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

// These use the fixed part of the 256-colour palette, which terminal themes do not change.
const BLACK_ON_WHITE: &str = "\x1b[38;5;16;48;5;231m";
const WHITE_ON_BLACK: &str = "\x1b[38;5;231;48;5;16m";
const RESET: &str = "\x1b[0m";

/// Draws the dark modules as block characters, as on paper. Returns `None` if the text is too long
/// for a QR code.
pub(crate) fn plain(text: &str) -> Option<String> {
    // The lowest level of error correction gives the smallest code, and is enough on a screen.
    let code = QrCode::with_error_correction_level(text, EcLevel::L).ok()?;
    Some(code.render::<Dense1x2>().build())
}

/// Draws the code in black on white, whatever the terminal's colours are.
pub(crate) fn coloured(text: &str) -> Option<String> {
    Some(plain(text)?.lines().map(paint).collect::<Vec<_>>().join("\n"))
}

/// Colours one line. The upper module is drawn as the cell's background, which also fills any gap
/// between lines.
fn paint(line: &str) -> String {
    let cells = line.chars().flat_map(|cell| match cell {
        '█' => [WHITE_ON_BLACK, " "],
        '▀' => [WHITE_ON_BLACK, "▄"],
        '▄' => [BLACK_ON_WHITE, "▄"],
        _ => [BLACK_ON_WHITE, " "],
    });
    cells.chain([RESET]).collect()
}
