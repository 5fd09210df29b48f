//! How [`Facts`](super::Facts) serialises the types that have no serde implementation of their own.

use replay2048_core::{Board, Origin, Size, Variant};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Origin")]
pub(super) enum OriginFields {
    Seed(u64),
    Listed,
    Refereed,
    SetUp,
    ListedSetUp,
}

pub(super) mod variant {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(
        variant: &Variant,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        (variant.size().to_string(), variant.rules().to_string()).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Variant, D::Error> {
        let (size, rules) = <(String, String)>::deserialize(deserializer)?;
        Ok(Variant::new(
            size.parse().map_err(Error::custom)?,
            rules.parse().map_err(Error::custom)?,
        ))
    }
}

pub(super) mod board {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(
        board: &Board,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let tiles: Vec<u64> = board.tiles().collect();
        (board.size().rows(), board.size().columns(), tiles).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Board, D::Error> {
        let (rows, columns, tiles) = <(usize, usize, Vec<u64>)>::deserialize(deserializer)?;
        let size = Size::new(rows, columns).ok_or_else(|| Error::custom("not a board size"))?;
        Board::from_tiles(size, &tiles).map_err(Error::custom)
    }
}

pub(super) mod started {
    use super::*;
    use crate::Timestamp;

    type Started = Option<Timestamp>;

    pub(crate) fn serialize<S: Serializer>(
        started: &Started,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        started.map(Timestamp::unix).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Started, D::Error> {
        Ok(Option::deserialize(deserializer)?.and_then(Timestamp::from_unix))
    }
}

pub(super) mod seal {
    use super::*;
    use crate::seal::Seal;

    type Sealed = Option<Box<Seal>>;

    pub(crate) fn serialize<S: Serializer>(
        seal: &Sealed,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        seal.as_ref().map(|seal| hex::encode(seal.to_unsigned_bytes())).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Sealed, D::Error> {
        let Some(digits) = Option::<String>::deserialize(deserializer)? else { return Ok(None) };
        let seal = Seal::from_unsigned_bytes(&hex::decode(digits).map_err(Error::custom)?);
        Ok(Some(seal.ok_or_else(|| Error::custom("not a seal"))?.into()))
    }
}
