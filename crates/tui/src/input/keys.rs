//! Which key means what.

use std::time::Duration;

use cursive::event::{Event, Key};
use replay2048_core::Direction;
use replay2048_library::MoveKeys;

/// A move key that comes sooner than this after another is part of a burst of moves. If the player
/// moves with N, V or C, such a key does not act as that command, which would leave the "Game over"
/// screen before it was seen.
pub(crate) const BURST_GAP: Duration = Duration::from_millis(400);

/// Normalises a key for use as a command, so that caps lock and a Cyrillic layout make no
/// difference.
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

/// The direction of an arrow, WASD or hjkl key, for moving around outside a game.
pub(crate) fn navigation(command: &Event) -> Option<Direction> {
    direction(&MoveKeys::default(), command)
}
