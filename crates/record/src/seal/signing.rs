//! Making and checking signatures.

use ed25519_dalek::{Signature, Signer as _, SigningKey, VerifyingKey};
use replay2048_core::{Deal, Direction, Variant};
use sha2::{Digest, Sha256};

use super::bytes::{SIGNATURE_BYTES, Statement};
use super::{Attempt, BadSeal, RefereeKey, Seal};
use crate::Replay;
use crate::limits::LimitError;
use crate::replay::id;

/// Each kind of signed thing has its own prefix, so that none can pass for another.
const SEAL_PREFIX: &[u8] = b"replay2048 seal\0";
const DOCUMENT_PREFIX: &[u8] = b"replay2048 document\0";

/// A referee's private key.
pub struct Signer(SigningKey);

/// Why an attempt could not be sealed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SealError {
    /// This move, counted from 1, changes nothing.
    #[error("move {0} changes nothing")]
    Blocked(usize),
    /// The name or the game is too long for a replay.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

impl Signer {
    /// Makes a key from 32 secret, random bytes.
    pub fn new(secret: &[u8; 32]) -> Self {
        Self(SigningKey::from_bytes(secret))
    }

    /// The public key.
    pub fn key(&self) -> RefereeKey {
        RefereeKey(self.0.verifying_key().to_bytes())
    }

    /// Deals the attempt's game from its moves, each with its milliseconds, and seals it. The same
    /// arguments always give the same bytes.
    pub fn seal(
        &self,
        attempt: Attempt,
        variant: Variant,
        moves: impl IntoIterator<Item = (Direction, u32)>,
    ) -> Result<Replay, SealError> {
        let deal = Deal::new(attempt.secret, attempt.nonce);
        let mut replay = Replay::new(deal.start(variant))?;
        let mut game = replay.log().start();
        for (direction, millis) in moves {
            let turn = deal
                .play(&mut game, direction)
                .map_err(|_| SealError::Blocked(game.moves() + 1))?;
            replay.push(direction, turn.spawn, Some(millis))?;
        }
        replay.set_claim(Some(game.score()));
        replay.set_player(&attempt.player)?;
        replay.set_started(Some(attempt.started.timestamp()));
        replay.set_bot(attempt.is_bot);
        let seal = Seal { key: self.key(), attempt };
        let mut section = Statement { seal, times_digest: times_digest(&replay) }.write();
        section.extend(self.0.sign(&signed_message(&replay, &section)).to_bytes());
        replay.seal = Some(section);
        Ok(replay)
    }

    /// Signs something other than a game, such as a contest's terms.
    pub fn sign_document(&self, document: &[u8]) -> [u8; SIGNATURE_BYTES] {
        self.0.sign(&[DOCUMENT_PREFIX, document].concat()).to_bytes()
    }
}

/// Shows only the public key.
impl std::fmt::Debug for Signer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Signer").field(&self.key()).finish()
    }
}

impl RefereeKey {
    /// Whether this key made the signature, by [`Signer::sign_document`].
    pub fn has_signed(self, document: &[u8], signature: &[u8; SIGNATURE_BYTES]) -> bool {
        self.verifies(&[DOCUMENT_PREFIX, document].concat(), signature)
    }

    fn verifies(self, message: &[u8], signature: &[u8; SIGNATURE_BYTES]) -> bool {
        VerifyingKey::from_bytes(&self.0)
            .and_then(|key| key.verify_strict(message, &Signature::from_bytes(signature)))
            .is_ok()
    }
}

fn signed_message(replay: &Replay, statement: &[u8]) -> Vec<u8> {
    [SEAL_PREFIX, &id::digest(replay.log()), statement].concat()
}

/// Hashes the times. A move with no time adds nothing, so the hash cannot match if only some times
/// are dropped.
fn times_digest(replay: &Replay) -> [u8; 32] {
    let bytes: Vec<u8> = replay.times().flatten().flat_map(u32::to_le_bytes).collect();
    Sha256::digest(bytes).into()
}

pub(super) fn check(replay: &Replay, section: &[u8]) -> Result<Seal, BadSeal> {
    let (statement, signature) = section.split_last_chunk().ok_or(BadSeal::Unreadable)?;
    let Statement { seal, times_digest: sealed_times } =
        Statement::read(statement).ok_or(BadSeal::Unreadable)?;
    if !seal.key.verifies(&signed_message(replay, statement), signature) {
        return Err(BadSeal::Signature);
    }
    let attempt = &seal.attempt;
    match Deal::new(attempt.secret, attempt.nonce).first_mismatch(replay.log()) {
        Some(0) => Err(BadSeal::Start),
        Some(number) => Err(BadSeal::Tile(number)),
        None if replay.player().unwrap_or_default() != attempt.player => Err(BadSeal::Player),
        None if replay.started() != Some(attempt.started.timestamp()) => Err(BadSeal::Date),
        None if replay.is_bot() != attempt.is_bot => Err(BadSeal::Bot),
        None if replay.is_timed() && times_digest(replay) != sealed_times => Err(BadSeal::Times),
        None => Ok(seal),
    }
}
