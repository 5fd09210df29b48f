//! A referee's public key, and a contest's name.

use std::fmt;
use std::str::FromStr;

/// A referee's public Ed25519 key. It displays as 64 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RefereeKey(pub(super) [u8; 32]);

/// The text was not a [`RefereeKey`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a referee's key is 64 hexadecimal digits")]
pub struct ParseRefereeKeyError;

impl FromStr for RefereeKey {
    type Err = ParseRefereeKeyError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text.trim()).map(Self).map_err(|_| ParseRefereeKeyError)
    }
}

impl fmt::Display for RefereeKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl fmt::Debug for RefereeKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RefereeKey({self})")
    }
}

pub(super) const MAX_CONTEST_NAME_BYTES: usize = 64;

/// A contest's name, which is safe without escaping in a link, a file name or a shell command.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ContestName([u8; MAX_CONTEST_NAME_BYTES]);

impl ContestName {
    /// The name.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("it is ASCII").trim_end_matches('\0')
    }
}

/// The text was not a [`ContestName`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a contest's name is up to 64 of A-Z, a-z, 0-9, - and _, and starts with a letter or a digit"
)]
pub struct ParseContestNameError;

impl FromStr for ContestName {
    type Err = ParseContestNameError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        if !text.starts_with(|first: char| first.is_ascii_alphanumeric())
            || !text.bytes().all(is_allowed)
        {
            return Err(ParseContestNameError);
        }
        let mut name = [0; MAX_CONTEST_NAME_BYTES];
        name.get_mut(..text.len()).ok_or(ParseContestNameError)?.copy_from_slice(text.as_bytes());
        Ok(Self(name))
    }
}

impl fmt::Display for ContestName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for ContestName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
