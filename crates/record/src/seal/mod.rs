//! Seals: a referee's signature on a game. `docs/formats.md` gives every byte.

mod bytes;
mod names;
mod signing;

pub(crate) use self::bytes::TAG;
pub use self::names::{ContestName, ParseContestNameError, ParseRefereeKeyError, RefereeKey};
pub use self::signing::{SealError, Signer};
use crate::{Moment, Replay};

/// What a referee states of one attempt. [`Replay::check_seal`] returns it only if the seal is
/// valid.
///
/// To whoever trusts the key, it shows that this invitation played these moves, once, with no tile
/// known ahead and no move taken back. It does not show that no engine or friend helped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seal {
    /// The key of the referee that signed it. Anyone can make a key.
    pub key: RefereeKey,
    /// The attempt, as the referee saw it.
    pub attempt: Attempt,
}

/// One player's attempt in a contest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    /// The contest.
    pub contest: ContestName,
    /// The name on the invitation.
    pub player: String,
    /// Which of the player's attempts it was, counted from 1.
    pub number: u32,
    /// The referee's part of the [deal](replay2048_core).
    pub secret: [u8; 32],
    /// The player's part.
    pub nonce: [u8; 16],
    /// When the first tiles were dealt.
    pub started: Moment,
    /// When it ended.
    pub ended: Moment,
    /// Why it ended.
    pub ending: Ending,
    /// Whether the player said that it was a program.
    pub is_bot: bool,
}

impl Attempt {
    /// An attempt that was resigned as soon as it started. Set its fields to describe any other
    /// ending.
    pub fn new(
        contest: ContestName,
        player: String,
        number: u32,
        (secret, nonce): ([u8; 32], [u8; 16]),
        started: Moment,
    ) -> Self {
        let (ended, ending) = (started, Ending::Resigned);
        Self { contest, player, number, secret, nonce, started, ended, ending, is_bot: false }
    }
}

/// Why an [`Attempt`] ended. It displays as the `ending` of JSON output.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Ending {
    /// No move was left.
    Over,
    /// The player gave it up.
    Resigned,
    /// The race's tile was made.
    Target,
    /// The contest closed.
    Closed,
    /// It reached the most moves that the referee allows.
    Limit,
    /// The organiser ended it: by voiding it, withdrawing the invitation, or restoring a backup.
    Stopped,
}

impl Ending {
    /// Every ending that this release knows. Seals name one by its place here, so new ones go last.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// One lower-case word.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Why a seal is not valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum BadSeal {
    #[error("it cannot be read")]
    Unreadable,
    #[error("the game or the seal has changed since it was signed")]
    Signature,
    #[error("the starting tiles are not those that its secret deals")]
    Start,
    #[error("move {0} does not bring the tile that its secret deals")]
    Tile(usize),
    #[error("the player's name is not the one that was sealed")]
    Player,
    #[error("the date is not the one that was sealed")]
    Date,
    #[error("the times are not those that were sealed")]
    Times,
    #[error("the bot mark is not as it was sealed")]
    Bot,
}

impl Replay {
    /// Whether it carries a seal, good or bad.
    pub fn is_sealed(&self) -> bool {
        self.seal.is_some()
    }

    /// The seal as it is stored, unchecked.
    pub fn seal_bytes(&self) -> Option<&[u8]> {
        self.seal.as_deref()
    }

    /// Checks the seal's signature, and deals every tile again. `Ok(None)` if it has no seal.
    pub fn check_seal(&self) -> Result<Option<Seal>, BadSeal> {
        self.seal.as_ref().map(|section| signing::check(self, section)).transpose()
    }
}

/// The seal as the text and JSON formats hold it.
pub(crate) fn to_hex(replay: &Replay) -> Option<String> {
    replay.seal.as_ref().map(hex::encode)
}

pub(crate) fn from_hex(text: &str) -> Vec<u8> {
    if text.len() > 4 * bytes::MAX_BYTES {
        return from_section(&[]);
    }
    from_section(&hex::decode(text.trim()).unwrap_or_default())
}

/// Reads a seal's section. One of an impossible length becomes a blank seal, so that in every
/// format the game opens and is then rejected.
pub(crate) fn from_section(section: &[u8]) -> Vec<u8> {
    let is_plausible = (bytes::SIGNATURE_BYTES..=bytes::MAX_BYTES).contains(&section.len());
    if is_plausible { section.to_vec() } else { vec![0; bytes::SIGNATURE_BYTES] }
}
