//! The letters that move the tiles.

use replay2048_core::Direction;

/// The keys that are commands during play, and so cannot be move keys. N, V and C can be, since
/// they are commands only when no move is left.
const RESERVED: &str = "qprut?";

/// The letters for each direction, in the order of [`Direction::ALL`]. The arrow keys always work
/// too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveKeys([String; 4]);

impl Default for MoveKeys {
    fn default() -> Self {
        Self(["wk", "dl", "sj", "ah"].map(String::from))
    }
}

impl MoveKeys {
    /// Checks the letters. If one is a command or is used for two directions, the error gives the
    /// direction at fault and the reason.
    pub fn new(letters: [String; 4]) -> Result<Self, (Direction, String)> {
        let letters = letters.map(|keys| keys.chars().map(Self::normalise).collect::<String>());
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

    /// The letters that move the tiles in this direction.
    pub fn letters(&self, direction: Direction) -> &str {
        &self.0[direction as usize]
    }

    /// The first letter of each direction, as in `wasd`.
    pub fn summary(&self) -> String {
        let order = [Direction::Up, Direction::Left, Direction::Down, Direction::Right];
        order.into_iter().filter_map(|direction| self.letters(direction).chars().next()).collect()
    }

    /// The direction that a letter moves in. The letter must be [normalised](MoveKeys::normalise).
    pub fn direction(&self, letter: char) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.letters(direction).contains(letter))
    }

    /// The lower-case Latin letter on the same key as `symbol`, so that caps lock and a Cyrillic
    /// layout make no difference.
    pub fn normalise(symbol: char) -> char {
        const CYRILLIC: &str = "йцукенгшщзхъфывапролдячсмитьбюії";
        const LATIN: &str = "qwertyuiop[]asdfghjklzxcvbnm,.s]";
        let lower = symbol.to_lowercase().next().unwrap_or(symbol);
        CYRILLIC
            .chars()
            .zip(LATIN.chars())
            .find(|&(key, _)| key == lower)
            .map_or(lower, |(_, latin)| latin)
    }
}
