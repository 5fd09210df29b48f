//! A game's id: a hash of its start and its moves.

use std::fmt;

use replay2048_core::Log;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::coding::{plain, rules_code};

const HEADER_CAPACITY: usize = 96;
/// These markers take the place of a listed game's count of starting tiles, which is 1 or 2.
const SEEDED: u8 = 0;
const SET_UP: u8 = 255;
const LISTED_SET_UP: u8 = 254;

/// 128 bits that identify a game. It displays as 32 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Id(#[serde(with = "hex")] [u8; 16]);

impl Id {
    pub(crate) fn of(log: &Log) -> Self {
        let digest = digest(log);
        Self(std::array::from_fn(|index| digest[index]))
    }
}

/// The hash that an id is the first half of. Its layout is frozen, and given in `docs/formats.md`.
pub(crate) fn digest(log: &Log) -> [u8; 32] {
    let size = log.variant().size();
    let mut bytes = Vec::with_capacity(HEADER_CAPACITY + log.moves().as_packed().len());
    bytes.extend(b"r2048");
    bytes.extend([size.rows() as u8, size.columns() as u8, rules_code(log.variant().rules())]);
    let seed = log.spawn_seed();
    match (log.set_up_board(), seed) {
        (Some(board), Some(_)) => bytes.extend([SET_UP].iter().chain(board.exponents())),
        (Some(board), None) => bytes.extend([LISTED_SET_UP].iter().chain(board.exponents())),
        (None, Some(_)) => bytes.push(SEEDED),
        (None, None) => plain::write_start(log, &mut bytes),
    }
    if let Some(seed) = seed {
        bytes.extend(seed.to_le_bytes());
    }
    bytes.extend((log.moves().len() as u32).to_le_bytes());
    plain::write_moves(log, &mut bytes);
    Sha256::digest(bytes).into()
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}
