//! The pace at which a replay is shown at normal speed, in the viewer, a GIF or a page.
//!
//! ```
//! use replay2048_record::pace::pause_millis;
//!
//! assert_eq!([Some(0), Some(400), Some(60_000), None].map(pause_millis), [20, 400, 2000, 250]);
//! ```

/// Milliseconds before a move that has no time.
pub const UNTIMED_MILLIS: u32 = 250;
/// The shortest pause. Without one, a bot's game would be over before its first frame.
const MIN_MILLIS: u32 = 20;
const MAX_MILLIS: u32 = 2000;

/// Milliseconds to wait before showing a move that took this [time](crate::Replay::time).
pub fn pause_millis(recorded: Option<u32>) -> u32 {
    recorded.map_or(UNTIMED_MILLIS, |millis| millis.clamp(MIN_MILLIS, MAX_MILLIS))
}
