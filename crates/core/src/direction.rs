//! The four directions of a move.

use std::fmt;

/// The way that a move slides the tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    /// Towards the first row.
    Up = 0,
    /// Towards the last column.
    Right = 1,
    /// Towards the last row.
    Down = 2,
    /// Towards the first column.
    Left = 3,
}

impl Direction {
    /// All four directions, clockwise from up. A direction's index here is its value as an integer.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// Reads `U`, `R`, `D` or `L` in either case, or an arrow.
    pub fn from_char(symbol: char) -> Option<Self> {
        match symbol {
            'U' | 'u' | '↑' | '⬆' => Some(Self::Up),
            'R' | 'r' | '→' | '➡' => Some(Self::Right),
            'D' | 'd' | '↓' | '⬇' => Some(Self::Down),
            'L' | 'l' | '←' | '⬅' => Some(Self::Left),
            _ => None,
        }
    }

    /// Reads a word such as `left`, a letter or an arrow, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        let mut symbols = name.chars();
        match (symbols.next(), symbols.next()) {
            (Some(symbol), None) => Self::from_char(symbol),
            _ => {
                Self::ALL.into_iter().find(|direction| name.eq_ignore_ascii_case(direction.name()))
            }
        }
    }

    /// `U`, `R`, `D` or `L`.
    pub fn letter(self) -> char {
        ['U', 'R', 'D', 'L'][self as usize]
    }

    /// `↑`, `→`, `↓` or `←`.
    pub fn arrow(self) -> char {
        ['↑', '→', '↓', '←'][self as usize]
    }

    fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }
}

/// Writes `up`, `right`, `down` or `left`.
impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
