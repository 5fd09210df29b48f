//! What a player has seen of one attempt, and the checks that the referee stays consistent with it.
//! There is no I/O here.
//!
//! Between them, this module and the session require the referee to:
//!
//! - answer each move that was sent with a legal tile and the right score, and block only a move
//!   that changes nothing;
//! - on each connection, list the contest under the same key (or it is not sent the token), offer
//!   the board and rules that it lists, and keep its commitment, the nonce and every tile seen;
//! - seal the moves that were made, with the contest's key, for this contest, player and attempt,
//!   and reveal the secret that it committed to, which must deal every tile seen.
//!
//! If an attempt was started from another library, this client cannot check that the player chose
//! its nonce. The player is told so, and play goes on.

use replay2048_contest::protocol::{AttemptInfo, Dealt, GameSoFar};
use replay2048_contest::{Listing, Reset, ResetCause};
use replay2048_core::{Deal, Direction, Game, Log, Turn, Variant};
use replay2048_record::seal::{ContestName, Ending, RefereeKey, Seal};
use replay2048_record::{Demands, Replay};
use serde::{Deserialize, Serialize};

use super::Mismatch;
use super::error::short_line;

/// The client's own record of an attempt, which is saved between sessions.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SeenAttempt {
    #[serde(rename = "heading")]
    pub(super) info: AttemptInfo,
    #[serde(with = "hex")]
    pub(super) nonce: [u8; 16],
    /// The game so far. It is `None` until the referee has answered `start`.
    seen: Option<SeenGame>,
    /// The reset that the listing showed when the attempt was first seen.
    reset: Option<Reset>,
}

/// A legal game. It is stored as a binary replay, in hexadecimal.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
struct SeenGame {
    log: Log,
    end: Game,
}

impl SeenGame {
    fn new(log: Log) -> Option<Self> {
        let ending = log.play_out();
        (ending.fault.is_none() && log.listed_spawns().is_some())
            .then_some(Self { log, end: ending.game })
    }
}

impl From<SeenGame> for String {
    fn from(seen: SeenGame) -> Self {
        let bytes =
            Replay::new(seen.log).map(|replay| replay.to_binary(replay2048_record::Coding::Plain));
        hex::encode(bytes.unwrap_or_default())
    }
}

impl TryFrom<String> for SeenGame {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let opened =
            hex::decode(text).ok().and_then(|bytes| replay2048_record::decode(&bytes).ok());
        opened
            .and_then(|opened| Self::new(opened.replay.log().clone()))
            .ok_or("its game is damaged")
    }
}

/// Builds the log of a `game` message, and checks that its moves give its board and score.
pub(super) fn log_of(game: &GameSoFar) -> Result<Log, Mismatch> {
    let size = game.info.size;
    let read = || {
        let start: Option<Vec<_>> = game.start.iter().map(|tile| tile.spawn(size)).collect();
        let turns: Option<Vec<_>> =
            game.moves.iter().map(|made| Some((made.direction, made.spawn.spawn(size)?))).collect();
        let log = Log::listed(Variant::new(size, game.info.rules), &start?, turns?).ok()?;
        let SeenGame { log, end } = SeenGame::new(log)?;
        (end.board().rows() == game.board && end.score() == game.score).then_some(log)
    };
    read().ok_or(Mismatch::Illegal)
}

impl SeenAttempt {
    pub(super) fn new(info: AttemptInfo, nonce: [u8; 16], listing: &Listing) -> Self {
        Self { info, nonce, seen: None, reset: listing.reset }
    }

    /// Why the referee may have lost this attempt, if it has announced a reset since it began.
    pub(super) fn reset_since(&self, listing: &Listing) -> Option<ResetCause> {
        listing.reset.filter(|&reset| self.reset != Some(reset)).map(|reset| reset.cause)
    }

    /// The game that was seen, under the player's name.
    pub(super) fn replay(&self) -> Option<Replay> {
        let mut replay = Replay::new(self.seen.as_ref()?.log.clone()).ok()?;
        // The moves are worth keeping even if the name does not fit.
        let _ = replay.set_player(&self.info.player);
        Some(replay)
    }

    pub(super) fn game(&self) -> Option<&Game> {
        self.seen.as_ref().map(|seen| &seen.end)
    }

    /// Continues from the log of a `game` message, which must include every tile that was seen.
    /// Even a reset does not excuse a shorter log, since a reset ends every attempt under way.
    pub(super) fn resume(&mut self, game: &GameSoFar, log: &Log) -> Result<(), Mismatch> {
        let (ours, theirs) = (&self.info, &game.info);
        require(ours.commitment == theirs.commitment, Mismatch::Commitment)?;
        require(self.nonce == game.nonce, Mismatch::Nonce)?;
        require(
            (&ours.player, ours.attempt) == (&theirs.player, theirs.attempt),
            Mismatch::Attempt,
        )?;
        self.check_agrees(log)?;
        let moves = log.moves().len();
        require(self.game().is_none_or(|seen| seen.moves() <= moves), Mismatch::Move(moves + 1))?;
        self.seen = SeenGame::new(log.clone());
        Ok(())
    }

    /// Checks and records the referee's answer to a move.
    pub(super) fn deal(&mut self, sent: Direction, dealt: &Dealt) -> Result<Turn, Mismatch> {
        let seen = self.seen.as_mut().ok_or(Mismatch::Start)?;
        let (mut game, number) = (seen.end.clone(), seen.end.moves() + 1);
        let spawn = dealt.spawn.spawn(self.info.size);
        let turn = spawn.and_then(|spawn| game.play_listed(sent, spawn).ok());
        let turn = turn.ok_or(Mismatch::Move(number))?;
        let is_right = (dealt.number, dealt.direction, dealt.score) == (number, sent, game.score());
        require(is_right, Mismatch::Move(number))?;
        seen.log.push(sent, turn.spawn);
        seen.end = game;
        Ok(turn)
    }

    /// Checks that a blocked move really changes nothing. A referee that could refuse legal moves
    /// could steer the game.
    pub(super) fn check_blocked(&self, sent: Direction) -> Result<(), Mismatch> {
        let game = self.game().ok_or(Mismatch::Start)?;
        require(game.board().slide(sent).is_none(), Mismatch::Move(game.moves() + 1))
    }

    /// Checks everything about a sealed game except its length. Returns the seal and the final
    /// game.
    pub(super) fn check_sealed(
        &self,
        replay: &Replay,
        contest: ContestName,
        key: RefereeKey,
    ) -> Result<(Seal, Game), Mismatch> {
        let proof = replay.verify(&Demands::default());
        let proof = proof.map_err(|rejection| Mismatch::Seal(short_line(rejection)))?;
        let seal = proof.seal().ok_or_else(|| Mismatch::Seal("it has no seal".into()))?;
        let (attempt, ours) = (&seal.attempt, &self.info);
        require(Deal::commitment(&attempt.secret) == ours.commitment, Mismatch::Secret)?;
        require(attempt.nonce == self.nonce, Mismatch::Nonce)?;
        require(key == seal.key, Mismatch::Key)?;
        let is_ours = attempt.contest.as_str().eq_ignore_ascii_case(contest.as_str())
            && (&attempt.player, attempt.number) == (&ours.player, ours.attempt);
        require(is_ours, Mismatch::Attempt)?;
        self.check_agrees(replay.log())?;
        let deal = Deal::new(attempt.secret, attempt.nonce);
        match self.seen.as_ref().and_then(|seen| deal.first_mismatch(&seen.log)) {
            Some(0) => return Err(Mismatch::Start),
            Some(number) => return Err(Mismatch::Move(number)),
            None => {}
        }
        require(attempt.ending != Ending::Over || proof.game().is_over(), Mismatch::Ending)?;
        Ok((seal.clone(), proof.game().clone()))
    }

    /// Checks that a log matches the game that was seen, up to the end of the shorter one.
    fn check_agrees(&self, log: &Log) -> Result<(), Mismatch> {
        let variant = Variant::new(self.info.size, self.info.rules);
        require(log.variant() == variant, Mismatch::Terms)?;
        let Some(seen) = &self.seen else { return Ok(()) };
        require(log.starting_tiles() == seen.log.starting_tiles(), Mismatch::Start)?;
        let mut pairs = log.steps().zip(seen.log.steps());
        match pairs.position(|(theirs, ours)| theirs.turn != ours.turn) {
            Some(index) => Err(Mismatch::Move(index + 1)),
            None => Ok(()),
        }
    }
}

pub(super) fn require(holds: bool, otherwise: Mismatch) -> Result<(), Mismatch> {
    if holds { Ok(()) } else { Err(otherwise) }
}
