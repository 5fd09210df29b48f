//! The `moves` of the JSON format: a string of letters, or a list of letters or objects.

use std::fmt;

use replay2048_core::{Direction, Moves};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Letter, Move, Tile};
use crate::limits;

/// Each column stops at its last entry, so that what a file leaves out takes no memory.
#[derive(Default)]
pub(super) struct MoveList {
    pub(super) directions: Moves,
    pub(super) spawns: Vec<Option<Tile>>,
    /// Each with its move's index. As a column, one late score could take four times the file's size.
    pub(super) scores: Vec<(usize, u64)>,
    pub(super) times: Vec<Option<u32>>,
    /// The rest were skipped. This is not an error here, since serde's errors are only text.
    pub(super) is_past_limit: bool,
}

fn put<T: Clone>(column: &mut Vec<Option<T>>, index: usize, entry: Option<T>) {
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
        while let Some(Entry(entry)) = list.next_element()? {
            let index = self.directions.len();
            if index == limits::MOVES {
                return IgnoredAny.visit_seq(list).map(|_| Self { is_past_limit: true, ..self });
            }
            self.directions.push(entry.direction.0);
            put(&mut self.spawns, index, entry.spawn);
            self.scores.extend(entry.score.map(|score| (index, score)));
            put(&mut self.times, index, entry.ms);
        }
        Ok(self)
    }
}

struct Entry(Move);

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(EntryVisitor).map(Self)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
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
