//! The messages of `/api/play`, one JSON object each. `docs/protocol.md` specifies them.

use std::num::NonZeroU32;

use replay2048_core::{Direction, Rules, Size, Spawn};
use replay2048_record::Moment;
use serde::{Deserialize, Serialize};
use serde_with::{As, DisplayFromStr};

/// The most moves in one game. It is then sealed, with the ending `limit`.
pub const MAX_MOVES: usize = 250_000;

/// The `version` of a `hello`.
pub const VERSION: u32 = 1;

/// A message from a player. Keys that this release does not know are ignored.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    /// Identifies the player and the contest.
    Hello(Hello),
    /// Accepts an offer. The attempt now counts.
    Start {
        /// The player's part of the deal, drawn after the offer was seen.
        #[serde(with = "hex")]
        nonce: [u8; 16],
    },
    /// Slides the tiles.
    Move {
        /// The direction of the slide.
        #[serde(with = "Letter")]
        direction: Direction,
    },
    /// Ends the attempt as it stands.
    Resign,
}

/// See [`Request::Hello`].
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// [`VERSION`].
    pub version: u32,
    /// The contest's name.
    pub contest: String,
    /// A member's token, or the token of this one contest. A browser that is signed in needs none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// A name to join under, the first time, where entry is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    /// A random secret that is sent with `player`. Until that player starts an attempt, the same
    /// name and secret get the same token again, so a player whose offer is lost can still use the
    /// name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub join_key: Option<String>,
    /// Whether a program is playing. Its games are marked so.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bot: bool,
}

/// A message from a referee.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Reply {
    /// An attempt may start.
    Offer(Box<Offer>),
    /// The full state of the attempt that is under way.
    Game(Box<GameSoFar>),
    /// A move has been recorded.
    Dealt(Dealt),
    /// The direction changes nothing, and no draw was used.
    Blocked,
    /// The attempt has ended.
    Sealed(Box<Sealed>),
    /// The message was refused, or the connection is being ended.
    Error(Refusal),
    /// A type from a later release.
    #[serde(other)]
    Unknown,
}

/// What [`Offer`] and [`GameSoFar`] both say of an attempt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AttemptInfo {
    /// The name that the game is sealed under.
    pub player: String,
    /// The board.
    #[serde(with = "As::<DisplayFromStr>")]
    pub size: Size,
    /// The rule set.
    #[serde(with = "As::<DisplayFromStr>")]
    pub rules: Rules,
    /// The attempt's number, counted from 1.
    pub attempt: u32,
    /// How many attempts the player has in all, or `None` for no limit.
    pub attempts: Option<NonZeroU32>,
    /// The hash of the referee's secret.
    #[serde(with = "hex")]
    pub commitment: [u8; 32],
    /// When the player's window closes, once their first attempt has opened one.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        with = "As::<Option<DisplayFromStr>>"
    )]
    pub window_closes: Option<Moment>,
}

/// See [`Reply::Offer`].
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    /// The attempt on offer.
    #[serde(flatten)]
    pub info: AttemptInfo,
    /// The new token of a player who has just joined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

/// See [`Reply::Game`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameSoFar {
    /// The attempt.
    #[serde(flatten)]
    pub info: AttemptInfo,
    /// What the player sent in `start`.
    #[serde(with = "hex")]
    pub nonce: [u8; 16],
    /// The starting tiles.
    pub start: Vec<Tile>,
    /// Every recorded move.
    pub moves: Vec<Move>,
    /// Rows of tile values, 0 for empty.
    pub board: Vec<Vec<u64>>,
    /// The score so far.
    pub score: u64,
    /// Milliseconds since the attempt started, by the referee's clock.
    pub elapsed: u64,
}

/// A move and the tile that it brought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    /// The direction of the slide.
    #[serde(with = "Letter")]
    pub direction: Direction,
    /// The new tile.
    pub spawn: Tile,
}

/// See [`Reply::Dealt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dealt {
    /// The move's number, counted from 1.
    #[serde(rename = "move")]
    pub number: usize,
    /// The direction of the slide.
    #[serde(with = "Letter")]
    pub direction: Direction,
    /// The new tile.
    pub spawn: Tile,
    /// The score after it.
    pub score: u64,
    /// Whether it ended the attempt, so that `sealed` comes next.
    pub over: bool,
}

/// See [`Reply::Sealed`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sealed {
    /// The name of an [`Ending`](replay2048_record::seal::Ending), perhaps of a later release.
    pub ending: String,
    /// The final score.
    pub score: u64,
    /// The game's [`Id`](replay2048_record::Id).
    pub id: String,
    /// Where to fetch the sealed game: see [`game_path`].
    pub file: String,
    /// The path of the game's page on the referee's site.
    pub page: String,
}

/// The path of a game's page, below the referee's address.
pub fn page_path(key: &str) -> String {
    format!("/g/{key}")
}

/// The path, below the referee's address, that serves an attempt once it is sealed.
pub fn game_path(commitment: &[u8; 32]) -> String {
    format!("/api/games/{}.r2048", hex::encode(commitment))
}

/// See [`Reply::Error`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}", replay2048_record::text::printable(message))]
pub struct Refusal {
    /// The kind of error, for programs.
    pub kind: RefusalKind,
    /// The explanation, for people.
    pub message: String,
}

/// The `kind` of a [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RefusalKind {
    /// The token is missing, wrong or replaced.
    BadToken,
    /// There is no contest of that name.
    NoContest,
    /// The contest has not opened yet, or is not open to bots.
    NotOpen,
    /// The contest has closed, or the player's window has.
    Closed,
    /// The player has used every attempt.
    NoAttempts,
    /// Someone has that name, or one that looks like it.
    NameTaken,
    /// Another connection has taken over.
    Replaced,
    /// The message cannot be read, or makes no sense at this point.
    Malformed,
    /// A limit was passed, or the referee cannot store anything now.
    Limit,
    /// There is no such game or page.
    NotFound,
    /// The player may not do that, or another site's page asked for it.
    Forbidden,
    /// A kind from a later release.
    #[serde(other)]
    Unknown,
}

impl RefusalKind {
    /// A refusal of this kind, with a message for people.
    pub fn saying(self, message: impl Into<String>) -> Refusal {
        Refusal { kind: self, message: message.into() }
    }
}

/// A spawn. Rows and columns count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile {
    row: u8,
    column: u8,
    tile: u8,
}

impl Tile {
    /// A spawn on a board of this size.
    pub fn of(spawn: Spawn, size: Size) -> Self {
        let (row, column) = size.locate(spawn.cell());
        Self { row: row as u8, column: column as u8, tile: spawn.tile() as u8 }
    }

    /// `None` unless it is a 2 or a 4 on a board of this size.
    pub fn spawn(self, size: Size) -> Option<Spawn> {
        Spawn::new(size.cell(self.row.into(), self.column.into())?, self.tile.into())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Direction")]
enum Letter {
    #[serde(rename = "U")]
    Up,
    #[serde(rename = "R")]
    Right,
    #[serde(rename = "D")]
    Down,
    #[serde(rename = "L")]
    Left,
}

impl Request {
    /// Reads a player's message, or says what is wrong with it.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        const MAX_CAUSE_CHARS: usize = 200;
        // serde would also take a list of the values.
        if !text.trim_start().starts_with('{') {
            return Err(RefusalKind::Malformed.saying("a message is one JSON object"));
        }
        serde_json::from_str(text).map_err(|error| {
            let cause: String = error.to_string().chars().take(MAX_CAUSE_CHARS).collect();
            RefusalKind::Malformed.saying(format!("the message cannot be read: {cause}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use replay2048_record::limits::PLAYER_CHARS;

    use super::*;

    #[test]
    fn the_largest_message_is_as_documented() {
        let spawn = Tile { row: 7, column: 7, tile: 4 };
        let game = GameSoFar {
            info: AttemptInfo {
                // JSON takes six bytes for this character, and no more for any other.
                player: "\u{1}".repeat(PLAYER_CHARS),
                size: "8x8".parse().unwrap(),
                rules: Rules::Classic,
                attempt: u32::MAX,
                attempts: Some(NonZeroU32::MAX),
                commitment: [0; 32],
                window_closes: Some(Moment::default()),
            },
            nonce: [0; 16],
            start: vec![spawn; 2],
            moves: vec![Move { direction: Direction::Left, spawn }; MAX_MOVES],
            board: vec![vec![u64::MAX; 8]; 8],
            score: u64::MAX,
            elapsed: u64::MAX,
        };
        let bytes = serde_json::to_vec(&Reply::Game(game.into())).unwrap().len();
        // `docs/protocol.md` gives these two figures, and clients set their limits by them.
        assert_eq!(bytes / MAX_MOVES, 56);
        assert!(bytes <= 16 << 20, "{bytes}");
    }
}
