//! Which key means what.

use std::time::Duration;

use cursive::event::{Event, Key};
use replay2048_core::Direction;
use replay2048_library::MoveKeys;

/// A move key that comes sooner than this after another is part of a burst of moves. It does not
/// act as N, V or C, which would leave Game over before it was seen.
pub(crate) const BURST_GAP: Duration = Duration::from_millis(400);

/// The event as a command: caps lock and a Cyrillic layout make no difference.
pub(crate) fn command(event: &Event) -> Event {
    match event {
        Event::Char(symbol) => Event::Char(MoveKeys::normalise(*symbol)),
        other => other.clone(),
    }
}

/// The direction of an event that went through [`command`].
pub(crate) fn direction(keys: &MoveKeys, command: &Event) -> Option<Direction> {
    match command {
        Event::Key(Key::Up) => Some(Direction::Up),
        Event::Key(Key::Right) => Some(Direction::Right),
        Event::Key(Key::Down) => Some(Direction::Down),
        Event::Key(Key::Left) => Some(Direction::Left),
        Event::Char(letter) => keys.direction(*letter),
        _ => None,
    }
}

/// Arrows, WASD or hjkl, for moving about outside a game.
pub(crate) fn navigation(command: &Event) -> Option<Direction> {
    direction(&MoveKeys::default(), command)
}
