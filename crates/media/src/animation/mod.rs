//! Animated GIFs: `schedule` picks the positions, `scene` draws them and `film` encodes them.
//!
//! A GIF shows the board, the score, the move number and a progress bar, in the terminal's dark
//! colours. It holds its last position for 3 s, and loops. Tiles slide only in a clip of up to 300
//! moves, for moves that last 40 ms or more, and only if the file still fits.
//!
//! A clip is thinned to every Nth move if it has over 1,000 moves (fewer on large boards: 468 on
//! 8x8), if its moves average under the 20 ms that browsers can show, or if the file would be too
//! large. A clip of over a minute is sped up to last a minute, and the speed asked for applies on
//! top of that.

mod film;
mod layout;
mod scene;
mod schedule;

use replay2048_record::Timeline;

use self::film::{Film, SHORTEST_DELAY};
use self::scene::Scene;
use self::schedule::Schedule;
use crate::clip::Excerpt;
use crate::{Clip, Error, Rendered};

/// What chat sites commonly take as an attachment.
const MOST_BYTES: usize = 8_000_000;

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
    Ok(render_within(&clip.of(timeline)?, MOST_BYTES))
}

fn render_within(excerpt: &Excerpt, most_bytes: usize) -> Rendered {
    let mut schedule = Schedule::new(excerpt);
    loop {
        let bytes = shoot(&schedule);
        let excess = bytes.len() as f64 / most_bytes as f64;
        if bytes.len() < most_bytes || !schedule.economise(excess) {
            let notices = schedule.notices().chain(excerpt.rejection_notice()).collect();
            return Rendered { bytes, notices };
        }
    }
}

fn shoot(schedule: &Schedule) -> Vec<u8> {
    let excerpt = schedule.excerpt;
    let mut scene = Scene::new(excerpt);
    let mut film = Film::default();
    for shot in schedule.shots() {
        let mut delay = shot.delay;
        let arrives = schedule.slides && shot.at > excerpt.from;
        if let Some(step) = arrives.then(|| excerpt.timeline.steps(shot.at - 1).next()).flatten() {
            // Movement comes out of the time for which the position stands, so the pace is kept.
            let spare_frames = delay / SHORTEST_DELAY - 1;
            let sliding = spare_frames.min(SLIDE_FRAMES);
            let popping = (spare_frames - sliding).min(POP_FRAMES);
            let progress = |frame: u16, frames: u16| f32::from(frame) / f32::from(frames + 1);
            for frame in 1..=sliding {
                film.add(scene.sliding(&step, progress(frame, sliding)), SHORTEST_DELAY);
            }
            for frame in 1..=popping {
                film.add(scene.popping(&step, progress(frame, popping)), SHORTEST_DELAY);
            }
            delay -= (sliding + popping) * SHORTEST_DELAY;
        }
        film.add(scene.still(&excerpt.timeline.seek(shot.at)), delay);
    }
    film.finish(scene.colours())
}

#[cfg(test)]
mod tests {
    use replay2048_record::Replay;

    use super::*;

    #[test]
    fn a_tight_budget_costs_the_slides_first_and_then_moves() {
        let log = replay2048_core::Log::from_moves(Default::default(), 42, "LDRU".parse().unwrap());
        let timeline = Timeline::new(Replay::new(log).unwrap());
        let excerpt = Clip::default().of(&timeline).unwrap();
        let sliding = render_within(&excerpt, MOST_BYTES);
        let still = render_within(&excerpt, sliding.bytes.len());
        assert!(still.bytes.len() < sliding.bytes.len() && still.notices.is_empty());
        let thinned = render_within(&excerpt, still.bytes.len());
        assert!(thinned.bytes.len() < still.bytes.len());
        assert!(thinned.notices[0].contains("one move in every 2"), "{:?}", thinned.notices);
    }
}
