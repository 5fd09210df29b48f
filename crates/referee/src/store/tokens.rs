//! Making tokens, and hashing them for storage.

use replay2048_record::seal::Signer;
use sha2::{Digest, Sha256};

use super::random;
use crate::Result;

/// A token is 128 random bits, so a fast hash protects it well enough.
pub(crate) fn hash(token: &str) -> [u8; 32] {
    Sha256::digest(token.trim().to_ascii_lowercase()).into()
}

pub(crate) fn random_token() -> Result<String> {
    Ok(hex::encode(random::<16>()?))
}

/// Derives a token from a `join_key`. The same key gives a different token for each contest and
/// name.
pub(crate) fn derived_token(contest: i64, name: &str, join_key: &[u8; 16]) -> String {
    let digest = Sha256::new_with_prefix(join_key).chain_update(contest.to_le_bytes());
    hex::encode(&digest.chain_update(name.to_lowercase()).finalize()[..16])
}

/// The token in a link from the organiser. Only the holder of the private key can get it from the
/// stored seed.
pub(super) fn seeded_token(signer: &Signer, seed: &[u8; 16]) -> String {
    let signature = signer.sign_document(&[b"invitation ".as_slice(), seed].concat());
    hex::encode(&Sha256::digest(signature)[..16])
}
