//! For `#[serde(with)]`: a value as the string that it displays as and is parsed from.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

/// Writes the value as a string.
pub fn serialize<S: Serializer>(value: &impl Display, json: S) -> Result<S::Ok, S::Error> {
    json.collect_str(value)
}

/// Parses the value from a string.
pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    json: D,
) -> Result<T, D::Error> {
    String::deserialize(json)?.parse().map_err(Error::custom)
}

/// The same for an `Option`, with null for `None`.
pub mod or_null {
    use super::*;

    /// Writes the value as a string, or null.
    pub fn serialize<S: Serializer>(
        value: &Option<impl Display>,
        json: S,
    ) -> Result<S::Ok, S::Error> {
        match value {
            Some(value) => json.collect_str(value),
            None => json.serialize_none(),
        }
    }

    /// Parses the value from a string, unless it is null.
    pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
        json: D,
    ) -> Result<Option<T>, D::Error> {
        Option::<String>::deserialize(json)?
            .map(|text| text.parse().map_err(Error::custom))
            .transpose()
    }
}
