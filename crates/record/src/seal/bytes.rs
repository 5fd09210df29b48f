//! The bytes of the seal's section. Each value has only one encoding, so no byte can change
//! unnoticed.

use super::names::MAX_CONTEST_NAME_BYTES;
use super::{Attempt, Ending, RefereeKey, Seal};
use crate::{Moment, limits};

/// An `s`, marked as optional and as bound to the moves.
pub(crate) const TAG: u8 = b's' | 0x80;
pub(super) const SIGNATURE_BYTES: usize = 64;
/// An upper bound on the length of a seal.
pub(super) const MAX_BYTES: usize = 256 + MAX_CONTEST_NAME_BYTES + 4 * limits::PLAYER_CHARS;

/// All of the section but its signature.
pub(super) struct Statement {
    pub(super) seal: Seal,
    pub(super) times_digest: [u8; 32],
}

/// These are for caches, which keep what a checked seal states, but not its signature.
impl Seal {
    pub(crate) fn to_unsigned_bytes(&self) -> Vec<u8> {
        Statement { seal: self.clone(), times_digest: [0; 32] }.write()
    }

    pub(crate) fn from_unsigned_bytes(bytes: &[u8]) -> Option<Self> {
        Some(Statement::read(bytes)?.seal)
    }
}

impl Statement {
    pub(super) fn write(&self) -> Vec<u8> {
        let Seal { key, attempt } = &self.seal;
        let ending = Ending::ALL.iter().take_while(|&&known| known != attempt.ending).count();
        let contest = attempt.contest.as_str();
        [
            &key.0[..],
            &attempt.secret,
            &attempt.nonce,
            &self.times_digest,
            &attempt.number.to_le_bytes(),
            &attempt.started.unix_millis().to_le_bytes(),
            &attempt.ended.unix_millis().to_le_bytes(),
            &[ending as u8, attempt.is_bot.into(), contest.len() as u8],
            contest.as_bytes(),
            attempt.player.as_bytes(),
        ]
        .concat()
    }

    pub(super) fn read(mut bytes: &[u8]) -> Option<Self> {
        fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
            bytes.split_off(..N)?.try_into().ok()
        }
        let rest = &mut bytes;
        let (key, secret, nonce, times_digest) =
            (take(rest)?, take(rest)?, take(rest)?, take(rest)?);
        let number = u32::from_le_bytes(take(rest)?);
        let started = Moment::from_unix_millis(u64::from_le_bytes(take(rest)?))?;
        let ended = Moment::from_unix_millis(u64::from_le_bytes(take(rest)?))?;
        let [ending, is_bot @ (0 | 1), contest_length] = take(rest)? else { return None };
        let (contest, player) = rest.split_at_checked(contest_length.into())?;
        let attempt = Attempt {
            contest: str::from_utf8(contest).ok()?.parse().ok()?,
            player: str::from_utf8(player).ok()?.to_owned(),
            number,
            secret,
            nonce,
            started,
            ended,
            ending: *Ending::ALL.get(usize::from(ending))?,
            is_bot: is_bot == 1,
        };
        Some(Self { seal: Seal { key: RefereeKey(key), attempt }, times_digest })
    }
}
