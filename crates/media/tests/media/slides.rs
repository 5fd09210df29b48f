//! Checks the digests in `slides.txt` against the slide in `core`. `tests/browser/slide.test.js`
//! makes the same boards, and checks the JavaScript slide against the same file.

use replay2048_core::{Board, Direction, Size};
use sha2::{Digest, Sha256};

const RANDOM_BOARDS: usize = 300;

/// Boards whose tiles are close in value, so that many merge.
fn random_boards(size: Size) -> impl Iterator<Item = Vec<u8>> {
    let mut state = (10 * size.rows() + size.columns()) as u64;
    (0..RANDOM_BOARDS).map(move |index| {
        let cell = |_| {
            state = state * 48_271 % 2_147_483_647;
            if state.is_multiple_of(4) { 0 } else { (index % 22) as u8 + (state % 4) as u8 }
        };
        (0..size.cells()).map(cell).collect()
    })
}

/// Every line of empty cells, 2s, 4s and 8s, along the long side of a board that is two wide.
fn every_line(size: Size) -> impl Iterator<Item = Vec<u8>> {
    let (rows, columns) = (size.rows(), size.columns());
    let (length, step) = if rows == 2 { (columns, 1) } else { (rows, columns) };
    let lines = if rows.min(columns) == 2 { 4_usize.pow(length as u32) } else { 0 };
    (0..lines).map(move |line| {
        let mut cells = vec![0; size.cells()];
        for place in 0..length {
            cells[place * step] = (line >> (2 * place) & 3) as u8;
        }
        cells
    })
}

fn digest(size: Size) -> String {
    let mut bytes = Vec::new();
    for cells in random_boards(size).chain(every_line(size)) {
        let tiles: Vec<u64> =
            cells.iter().map(|&exponent| if exponent == 0 { 0 } else { 1 << exponent }).collect();
        let board = Board::from_tiles(size, &tiles).unwrap();
        for direction in Direction::ALL {
            let Some(slide) = board.slide(direction) else {
                bytes.push(u8::MAX);
                continue;
            };
            bytes.extend(slide.board.exponents());
            bytes.extend((slide.merged as u32).to_le_bytes());
            for motion in board.motions(direction) {
                bytes.extend([motion.from as u8, motion.to as u8, motion.merges.into()]);
            }
        }
    }
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn the_stored_digests_match_the_slide_in_core() {
    let sides = || Size::MIN_SIDE..=Size::MAX_SIDE;
    let sizes =
        sides().flat_map(|rows| sides().filter_map(move |columns| Size::new(rows, columns)));
    let lines: Vec<_> = sizes.map(|size| format!("{size} {}", digest(size))).collect();
    assert_eq!(lines, include_str!("slides.txt").lines().collect::<Vec<_>>());
}
