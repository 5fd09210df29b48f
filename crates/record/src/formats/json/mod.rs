//! The JSON format, for people's scripts. `docs/formats.md` specifies it.

mod move_list;
mod read;
mod write;

use replay2048_core::{Direction, Size, Spawn};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(super) use self::read::{decode, detect};

const FORMAT: &str = "replay2048";
const LATEST_VERSION: u64 = 3;

/// A spawn. Rows and columns count from 0.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tile {
    row: u8,
    column: u8,
    tile: u8,
}

impl Tile {
    fn of(spawn: Spawn, size: Size) -> Self {
        let (row, column) = size.locate(spawn.cell());
        Self { row: row as u8, column: column as u8, tile: spawn.tile() as u8 }
    }

    fn spawn(self, size: Size) -> Option<Spawn> {
        super::spawn_at(size, self.row.into(), self.column.into(), self.tile.into())
    }
}

/// A direction: written as a letter, and read as that, an arrow or a word.
#[derive(Clone, Copy)]
struct Letter(Direction);

impl Letter {
    fn read<E: Error>(name: &str) -> Result<Self, E> {
        Direction::from_name(name)
            .map(Self)
            .ok_or_else(|| E::custom(format_args!("{name:?} is not a direction")))
    }
}

impl Serialize for Letter {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        json.serialize_char(self.0.letter())
    }
}

impl<'de> Deserialize<'de> for Letter {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        Self::read(&String::deserialize(json)?)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Move {
    direction: Letter,
    spawn: Option<Tile>,
    score: Option<u64>,
    ms: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct JsonBookmark {
    #[serde(rename = "move")]
    at: usize,
    #[serde(default)]
    note: String,
}
