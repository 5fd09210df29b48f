//! The `moves` of the JSON format: a string of letters, or a list of letters or objects.

use std::fmt;

use replay2048_core::{Direction, Moves};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Letter, Move, Tile};
use crate::limits;

/// The moves, stored as columns. Each column stops at its last entry, so that what a file leaves
/// out takes no memory.
#[derive(Default)]
pub(super) struct MoveList {
    pub(super) directions: Moves,
    pub(super) spawns: Vec<Option<Tile>>,
    /// The scores, each with its move's index. In a column, one late score could take four times
    /// the file's size.
    pub(super) scores: Vec<(usize, u64)>,
    pub(super) times: Vec<Option<u32>>,
    /// Whether there were too many moves, and the rest were skipped. The caller reports that, since
    /// serde's errors are only text.
    pub(super) is_past_limit: bool,
}

fn set_in_column<T: Clone>(column: &mut Vec<Option<T>>, index: usize, entry: Option<T>) {
    if entry.is_some() {
        column.resize(index, None);
        column.push(entry);
    }
}

impl<'de> Deserialize<'de> for MoveList {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for MoveList {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of moves, or a string of their letters")
    }

    fn visit_str<E: Error>(self, letters: &str) -> Result<Self, E> {
        if letters.chars().filter_map(Direction::from_char).nth(limits::MOVES).is_some() {
            return Ok(Self { is_past_limit: true, ..self });
        }
        Ok(Self { directions: letters.parse().map_err(E::custom)?, ..self })
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(ListItem(entry)) = list.next_element()? {
            let index = self.directions.len();
            if index == limits::MOVES {
                return IgnoredAny.visit_seq(list).map(|_| Self { is_past_limit: true, ..self });
            }
            self.directions.push(entry.direction.0);
            set_in_column(&mut self.spawns, index, entry.spawn);
            self.scores.extend(entry.score.map(|score| (index, score)));
            set_in_column(&mut self.times, index, entry.ms);
        }
        Ok(self)
    }
}

/// A move, written as a direction or as an object.
struct ListItem(Move);

impl<'de> Deserialize<'de> for ListItem {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(ListItemVisitor).map(Self)
    }
}

struct ListItemVisitor;

impl<'de> Visitor<'de> for ListItemVisitor {
    type Value = Move;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a direction, or an object with one")
    }

    fn visit_str<E: Error>(self, direction: &str) -> Result<Move, E> {
        Ok(Move { direction: Letter::read(direction)?, spawn: None, score: None, ms: None })
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Move, A::Error> {
        Move::deserialize(MapAccessDeserializer::new(object))
    }
}
