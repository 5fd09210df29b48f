//! The PNG of a game's final position.

use std::collections::BTreeSet;
use std::io::Cursor;

use replay2048_media::palette::{Palette, Rgb};
use replay2048_record::Timeline;

use crate::played;

fn pixels(timeline: &Timeline) -> Vec<Rgb> {
    let mut decoder = png::Decoder::new(Cursor::new(replay2048_media::png(timeline)));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    assert_eq!((frame.width, frame.height), (1200, 630));
    bytes.as_chunks().0.to_vec()
}

#[test]
fn a_picture_shows_the_final_tiles_and_a_score_clear_of_its_edges() {
    let palette = Palette::LIGHT;
    for size in ["2x2", "4x4", "2x8", "8x2", "8x8"] {
        let timeline = Timeline::new(played(size, 5000));
        let pixels = pixels(&timeline);
        let shown = (1..=18).filter(|&exponent| pixels.contains(&palette.tile(exponent)));
        let tiles =
            timeline.end().board().exponents().iter().copied().filter(|&exponent| exponent > 0);
        assert_eq!(shown.collect::<BTreeSet<_>>(), tiles.collect(), "{size}");
        assert!(pixels.contains(&palette.accent), "{size}");
        let mut margins = pixels.chunks(1200).flat_map(|row| [row[30], row[1170]]);
        assert!(margins.all(|pixel| pixel == palette.background), "{size}");
    }
}
