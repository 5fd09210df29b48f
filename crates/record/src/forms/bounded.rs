//! JSON lists that stop being read at a limit, so that no file can fill memory.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::limits::{self, LimitError};

pub(super) struct Bounded<T, const MOST: usize>(pub(super) Vec<T>);

pub(super) type Bookmarks<T> = Bounded<T, { limits::BOOKMARKS }>;

impl<T, const MOST: usize> Default for Bounded<T, MOST> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>, const MOST: usize> Deserialize<'de> for Bounded<T, MOST> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_seq(Self::default())
    }
}

impl<'de, T: Deserialize<'de>, const MOST: usize> Visitor<'de> for Bounded<T, MOST> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a list of at most {MOST}")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(item) = list.next_element()? {
            match self.0.len() == MOST {
                true if MOST == limits::BOOKMARKS => {
                    return Err(Error::custom(LimitError::Bookmarks));
                }
                true => return Err(Error::invalid_length(MOST + 1, &self)),
                false => self.0.push(item),
            }
        }
        Ok(self)
    }
}
