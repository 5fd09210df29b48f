//! A club: a referee's members, and what its site says about them.

mod address;
mod records;

use std::fmt;
use std::str::FromStr;

use replay2048_record::Moment;
use replay2048_record::seal::RefereeKey;
use serde::{Deserialize, Serialize};
use serde_with::{As, DisplayFromStr};

pub use self::address::AddressProof;
pub use self::records::{
    LeaderRow, Period, PlayedGame, Profile, RATED_GAMES, RankedBy, SizeRecord, rating,
};

/// The sizes that have free play and ratings.
pub const SIZES: [&str; 4] = ["4x4", "3x4", "3x3", "2x4"];

/// A member's id, which stays the same when their name changes. It displays as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct MemberId(pub i64);

impl fmt::Display for MemberId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0.to_be_bytes()))
    }
}

impl FromStr for MemberId {
    type Err = hex::FromHexError;

    fn from_str(digits: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(digits).map(i64::from_be_bytes).map(Self)
    }
}

impl From<MemberId> for String {
    fn from(id: MemberId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for MemberId {
    type Error = hex::FromHexError;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        digits.parse()
    }
}

/// Who may become a member or a guest.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Joining {
    /// Anyone who can reach the server.
    Open,
    /// Only those whom the organiser adds.
    Invited,
}

/// Who may upload a game.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Uploaders {
    /// Anyone who can reach the server.
    Anyone,
    /// Members, but not guests.
    Members,
    /// No one.
    Off,
}

/// A club's settings, as `GET /api/club` and `club set --json` give them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Club {
    /// Its name, if the organiser has given it one.
    pub name: Option<String>,
    /// The organiser's words about it.
    pub about: Option<String>,
    /// Who may join.
    pub joining: Joining,
    /// Who may upload.
    pub uploads: Uploaders,
    /// The key that seals its games.
    #[serde(with = "As::<DisplayFromStr>")]
    pub key: RefereeKey,
}

/// A member as they see themselves, at `GET /api/me`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    /// Their id.
    pub member: MemberId,
    /// Their name, or `None` for a guest.
    pub player: Option<String>,
    /// Their team.
    pub team: Option<String>,
    /// Whether they have set a password.
    pub has_password: bool,
    /// Everything that can sign in as them, the oldest first.
    pub devices: Vec<Device>,
}

/// A browser or a terminal that is signed in, or a link that can sign one in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Device {
    /// The number by which it is revoked.
    pub id: i64,
    /// What it is, in its own words.
    pub label: String,
    /// When it was added.
    #[serde(with = "As::<DisplayFromStr>")]
    pub added: Moment,
    /// When it was last used, to within an hour.
    #[serde(with = "As::<Option<DisplayFromStr>>")]
    pub used: Option<Moment>,
    /// Whether it is the one that asked.
    pub current: bool,
}

/// The answer to signing in or joining.
#[derive(Clone, Serialize, Deserialize)]
pub struct SignedIn {
    /// Who that is.
    #[serde(flatten)]
    pub account: Account,
    /// The new device's token. A browser gets it only as a cookie, which its scripts cannot read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}
