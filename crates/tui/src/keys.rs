//! Which key means what.

use std::time::Duration;

use cursive::event::{Event, Key};
use replay2048_core::Direction;

/// Commands during play, which therefore cannot be move keys. N, V and C can, since they are
/// commands only when no move is left.
const RESERVED: &str = "qprut?";

/// A move key that comes sooner than this after another is part of a burst of moves. It does not
/// act as N, V or C, which would leave Game over before it was seen.
pub(crate) const BURST_GAP: Duration = Duration::from_millis(400);

/// The event as a command: caps lock and a Cyrillic layout make no difference.
pub(crate) fn command(event: &Event) -> Event {
    match event {
        Event::Char(symbol) => Event::Char(plain(*symbol)),
        other => other.clone(),
    }
}

fn plain(symbol: char) -> char {
    const CYRILLIC: &str = "йцукенгшщзхъфывапролдячсмитьбюії";
    const SAME_PLACE: &str = "qwertyuiop[]asdfghjklzxcvbnm,.s]";
    let lower = symbol.to_lowercase().next().unwrap_or(symbol);
    CYRILLIC
        .chars()
        .zip(SAME_PLACE.chars())
        .find(|&(key, _)| key == lower)
        .map_or(lower, |(_, latin)| latin)
}

/// The letters for each direction, in the order of [`Direction::ALL`]. Arrows always work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MoveKeys([String; 4]);

impl Default for MoveKeys {
    fn default() -> Self {
        Self(["wk", "dl", "sj", "ah"].map(String::from))
    }
}

impl MoveKeys {
    /// On a clash, gives the direction at fault and the reason.
    pub(crate) fn new(letters: [String; 4]) -> Result<Self, (Direction, String)> {
        let letters = letters.map(|keys| keys.chars().map(plain).collect::<String>());
        for (direction, keys) in Direction::ALL.into_iter().zip(&letters) {
            for key in keys.chars() {
                let earlier =
                    letters[..direction as usize].iter().position(|keys| keys.contains(key));
                if RESERVED.contains(key) || key.is_whitespace() || key.is_control() {
                    return Err((
                        direction,
                        format!("{key:?} is a command, so it cannot be a move key"),
                    ));
                } else if let Some(earlier) = earlier {
                    let earlier = Direction::ALL[earlier];
                    return Err((
                        direction,
                        format!("{key:?} cannot move both {earlier} and {direction}"),
                    ));
                }
            }
        }
        Ok(Self(letters))
    }

    pub(crate) fn letters(&self, direction: Direction) -> &str {
        &self.0[direction as usize]
    }

    /// The first letter of each direction, as in `wasd`.
    pub(crate) fn summary(&self) -> String {
        let order = [Direction::Up, Direction::Left, Direction::Down, Direction::Right];
        order.into_iter().filter_map(|direction| self.letters(direction).chars().next()).collect()
    }

    /// The direction of an event that went through [`command`].
    pub(crate) fn direction(&self, command: &Event) -> Option<Direction> {
        match command {
            Event::Key(Key::Up) => Some(Direction::Up),
            Event::Key(Key::Right) => Some(Direction::Right),
            Event::Key(Key::Down) => Some(Direction::Down),
            Event::Key(Key::Left) => Some(Direction::Left),
            Event::Char(key) => {
                Direction::ALL.into_iter().find(|&way| self.letters(way).contains(*key))
            }
            _ => None,
        }
    }
}

/// Arrows, WASD or hjkl, for moving about outside a game.
pub(crate) fn navigation(command: &Event) -> Option<Direction> {
    MoveKeys::default().direction(command)
}
