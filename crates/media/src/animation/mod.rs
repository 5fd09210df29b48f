//! Animated GIFs: `schedule` picks the positions, `scene` draws them and `encoder` encodes them.
//!
//! A GIF shows the board, the score, the move number and a progress bar, in the terminal's dark
//! colours. It holds its last position for 3 s, and loops. Tiles slide only in a clip of up to 300
//! moves, for moves that last 40 ms or more, and only if the file still fits its size limit.
//!
//! A clip is thinned, which means that it shows only every Nth move, if it has over 1,000 moves
//! (fewer on large boards: 468 on 8x8), if its moves average under the 20 ms that browsers can
//! show, or if the file would be too large. A clip of over a minute is sped up to last a minute,
//! and the requested speed applies on top of that.

mod encoder;
mod layout;
mod scene;
mod schedule;

use replay2048_record::Timeline;

use self::encoder::{GifEncoder, MIN_DELAY};
use self::scene::Scene;
use self::schedule::Schedule;
use crate::clip::Excerpt;
use crate::{Clip, Error, Rendered};

/// The size limit, which is what chat sites commonly accept as an attachment.
const MAX_BYTES: usize = 8_000_000;

const SLIDE_FRAMES: u16 = 5;
const POP_FRAMES: u16 = 2;

/// Draws a clip as a looping GIF of under 8,000,000 bytes.
///
/// A clip that would last over a minute is sped up, and one with too many moves is thinned; the
/// [notices](Rendered::notices) say so. Its last position is always shown.
///
/// # Errors
///
/// If the clip's range is backwards or past the end, or its speed is out of bounds.
pub fn gif(timeline: &Timeline, clip: &Clip) -> Result<Rendered, Error> {
    Ok(render_within(&clip.of(timeline)?, MAX_BYTES))
}

/// Renders the excerpt with less and less detail, until the file fits or nothing is left to cut.
fn render_within(excerpt: &Excerpt, max_bytes: usize) -> Rendered {
    let mut schedule = Schedule::new(excerpt);
    loop {
        let bytes = render(&schedule);
        let excess = bytes.len() as f64 / max_bytes as f64;
        if bytes.len() < max_bytes || !schedule.reduce(excess) {
            let notices = schedule.notices().chain(excerpt.rejection_notice()).collect();
            return Rendered { bytes, notices };
        }
    }
}

fn render(schedule: &Schedule) -> Vec<u8> {
    let excerpt = schedule.excerpt;
    let mut scene = Scene::new(excerpt);
    let mut encoder = GifEncoder::default();
    for keyframe in schedule.keyframes() {
        let mut delay = keyframe.delay;
        if schedule.is_animated
            && keyframe.at > excerpt.from
            && let Some(step) = excerpt.timeline.steps(keyframe.at - 1).next()
        {
            // The animation's frames are taken out of the position's own delay, so the pace stays
            // the same.
            let spare_frames = delay / MIN_DELAY - 1;
            let sliding = spare_frames.min(SLIDE_FRAMES);
            let popping = (spare_frames - sliding).min(POP_FRAMES);
            let progress = |frame: u16, frames: u16| f32::from(frame) / f32::from(frames + 1);
            for frame in 1..=sliding {
                encoder.add(scene.sliding(&step, progress(frame, sliding)), MIN_DELAY);
            }
            for frame in 1..=popping {
                encoder.add(scene.popping(&step, progress(frame, popping)), MIN_DELAY);
            }
            delay -= (sliding + popping) * MIN_DELAY;
        }
        encoder.add(scene.still(&excerpt.timeline.seek(keyframe.at)), delay);
    }
    encoder.finish(scene.colours())
}

#[cfg(test)]
mod tests {
    use replay2048_record::Replay;

    use super::*;

    #[test]
    fn a_tight_size_limit_drops_the_sliding_first_and_then_moves() {
        let log = replay2048_core::Log::from_moves(Default::default(), 42, "LDRU".parse().unwrap());
        let timeline = Timeline::new(Replay::new(log).unwrap());
        let excerpt = Clip::default().of(&timeline).unwrap();
        let sliding = render_within(&excerpt, MAX_BYTES);
        let still = render_within(&excerpt, sliding.bytes.len());
        assert!(still.bytes.len() < sliding.bytes.len() && still.notices.is_empty());
        let thinned = render_within(&excerpt, still.bytes.len());
        assert!(thinned.bytes.len() < still.bytes.len());
        assert!(thinned.notices[0].contains("one move in every 2"), "{:?}", thinned.notices);
    }
}
