//! Animated GIFs, decoded again to check their frames and timing.

use replay2048_media::palette::{Palette, Rgb};
use replay2048_media::{Clip, gif};
use replay2048_record::Timeline;

use crate::{played, seeded};

const FINAL_HOLD: u32 = 300;

/// A GIF as a viewer shows it.
struct DecodedGif {
    /// Each frame's delay, in hundredths of a second.
    delays: Vec<u32>,
    width: usize,
    last: Vec<Rgb>,
    size: usize,
    notices: Vec<String>,
}

impl DecodedGif {
    fn new(timeline: &Timeline, clip: Clip) -> Self {
        let rendered = gif(timeline, &clip).unwrap();
        let mut options = gif::DecodeOptions::new();
        options.check_frame_consistency(true);
        let mut decoder = options.read_info(rendered.bytes.as_slice()).unwrap();
        let colours = decoder.global_palette().unwrap().as_chunks().0.to_vec();
        let width = usize::from(decoder.width());
        let mut screen = vec![0; width * usize::from(decoder.height())];
        let mut delays = Vec::new();
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            assert!(frame.delay >= 2, "browsers slow shorter delays down");
            delays.push(frame.delay.into());
            let clear = frame.transparent.map_or(256, u16::from);
            for (y, row) in (usize::from(frame.top)..).zip(frame.buffer.chunks(frame.width.into()))
            {
                let start = width * y + usize::from(frame.left);
                for (shown, &index) in screen[start..].iter_mut().zip(row) {
                    *shown = if index as u16 == clear { *shown } else { index };
                }
            }
        }
        let last = screen.into_iter().map(|index| colours[usize::from(index)]).collect();
        Self { delays, width, last, size: rendered.bytes.len(), notices: rendered.notices }
    }

    fn length(&self) -> u32 {
        self.delays.iter().sum::<u32>() - FINAL_HOLD
    }

    /// The last picture, without the progress bar at the bottom.
    fn above_the_bar(&self) -> &[Rgb] {
        &self.last[..self.last.len() - 40 * self.width]
    }

    /// The colours of the last picture's cells, read just below the top edge of each row.
    fn cells(&self) -> Vec<Rgb> {
        let Palette { board, background, .. } = Palette::DARK;
        let lines = self.last.chunks(self.width).filter(|line| line.contains(&board));
        let wide_runs = lines.map(|line| {
            let runs = line.chunk_by(|one, other| one == other).filter(|run| run.len() > 30);
            runs.map(|run| run[0]).filter(|&colour| colour != background).collect()
        });
        let lines: Vec<Vec<Rgb>> = wide_runs.collect();
        let rows = lines.split(|line| line.contains(&board));
        rows.filter_map(|row| row.get(4)).flatten().copied().collect()
    }
}

#[test]
fn the_last_frame_shows_the_last_board_in_the_terminals_colours() {
    for size in ["2x2", "2x8", "8x2", "4x4", "8x8"] {
        let timeline = Timeline::new(played(size, 12));
        let exponents = timeline.end().board().exponents();
        let expected: Vec<_> =
            exponents.iter().map(|&exponent| Palette::DARK.tile(exponent)).collect();
        assert_eq!(
            DecodedGif::new(&timeline, Clip::default().speed(12.5)).cells(),
            expected,
            "{size}"
        );
    }
}

#[test]
fn sliding_leaves_nothing_behind() {
    let timeline = Timeline::new(played("4x4", 20));
    let moving = DecodedGif::new(&timeline, Clip::default().range(10, 15));
    let still = DecodedGif::new(&timeline, Clip::default().range(15, 15));
    assert!(moving.delays.len() > 5 * 5 && still.delays == [FINAL_HOLD]);
    assert!(moving.last == still.last);
    let earlier = DecodedGif::new(&timeline, Clip::default().range(14, 14));
    assert!(moving.above_the_bar() != earlier.above_the_bar());
}

#[test]
fn a_game_without_moves_is_one_frame() {
    let decoded = DecodedGif::new(&Timeline::new(seeded("")), Clip::default());
    assert_eq!((decoded.delays, decoded.notices), (vec![FINAL_HOLD], vec![]));
}

#[test]
fn the_pace_is_the_recorded_one_with_pauses_capped() {
    let mut replay = seeded("LDRU");
    replay.set_times(vec![Some(530), Some(u32::MAX), None, Some(0)]).unwrap();
    let timeline = Timeline::new(replay);
    let length = |speed| DecodedGif::new(&timeline, Clip::default().speed(speed)).length();
    assert_eq!(length(1.0), 53 + 200 + 25 + 2);
    assert_eq!(length(0.01), 28_000);
    assert_eq!(length(10_000.0), 2);
}

#[test]
fn speed_divides_the_length_and_thins_what_is_too_fast_to_show() {
    let timeline = Timeline::new(played("4x4", 40));
    let fast = DecodedGif::new(&timeline, Clip::default().speed(10.0));
    assert_eq!((fast.length(), fast.notices.len()), (100, 0));
    let too_fast = DecodedGif::new(&timeline, Clip::default().speed(50.0));
    assert_eq!(too_fast.length(), 20);
    assert_eq!(too_fast.notices, ["it is thinned to one move in every 4"]);
}

#[test]
fn a_long_game_fits_in_a_minute_and_8_mb_and_reaches_its_end() {
    let timeline = Timeline::new(played("8x8", 22_283));
    let decoded = DecodedGif::new(&timeline, Clip::default());
    assert!(decoded.size < 8_000_000 && decoded.length() == 6000);
    assert!(decoded.notices[0].contains("thinned") && decoded.notices[1].contains("1:00"));
    assert!(decoded.last == DecodedGif::new(&timeline, Clip::default().range(22_283, 22_283)).last);
}
