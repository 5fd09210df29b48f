use std::time::Duration;

use replay2048_core::{Deal, Variant};
use replay2048_record::seal::{Attempt, Ending, Signer};
use replay2048_record::{Coding, Moment};
use rusqlite::{Connection, OptionalExtension, Row};

use super::contests::{self, Contest};
use super::moves::Recent;
use super::{Fault, Stored, games, millis_of, moment_of};
use crate::protocol::{Sealed, game_path, page_path};

/// An attempt that has started and has no seal.
#[derive(Clone)]
pub(crate) struct UnderWay {
    pub(crate) id: i64,
    pub(crate) variant: Variant,
    pub(crate) attempt: Attempt,
}

impl UnderWay {
    pub(crate) fn deal(&self) -> Deal {
        Deal::new(self.attempt.secret, self.attempt.nonce)
    }

    fn read(row: &Row, contest: &Contest) -> rusqlite::Result<Self> {
        let (id, player, number, secret, nonce, started, is_bot) = row.try_into()?;
        let mut attempt =
            Attempt::new(contest.terms.name, player, number, (secret, nonce), moment_of(started));
        attempt.is_bot = is_bot;
        Ok(Self { id, variant: contest.terms.variant(), attempt })
    }
}

const UNDER_WAY: &str = "SELECT attempts.id, name, number, secret, nonce, started, is_bot
    FROM attempts JOIN players ON players.id = player WHERE ending IS NULL";

pub(crate) fn under_way(
    db: &Connection,
    contest: &Contest,
    player: i64,
) -> Stored<Option<UnderWay>> {
    let mut query = db.prepare_cached(&format!("{UNDER_WAY} AND player = ?"))?;
    Ok(query.query_one([player], |row| UnderWay::read(row, contest)).optional()?)
}

pub(super) fn all_under_way(db: &Connection, contest: &Contest) -> Stored<Vec<UnderWay>> {
    let mut query = db.prepare_cached(&format!("{UNDER_WAY} AND contest = ?"))?;
    let attempts = query.query_map([contest.id], |row| UnderWay::read(row, contest))?;
    Ok(attempts.collect::<Result<_, _>>()?)
}

pub(crate) fn used(db: &Connection, player: i64) -> Stored<u32> {
    let mut query =
        db.prepare_cached("SELECT ifnull(max(number), 0) FROM attempts WHERE player = ?")?;
    Ok(query.query_one([player], |row| row.get(0))?)
}

/// The attempts that a contest's uninvited players have started.
pub(crate) fn used_uninvited(db: &Connection, contest: &Contest) -> Stored<u32> {
    let mut query = db.prepare_cached("SELECT open_attempts FROM contests WHERE id = ?")?;
    Ok(query.query_one([contest.id], |row| row.get(0))?)
}

pub(crate) fn start(
    db: &Connection,
    contest: &Contest,
    player: i64,
    attempt: Attempt,
) -> Stored<UnderWay> {
    let Attempt { number, secret, nonce, started, is_bot, .. } = attempt;
    let mut insert = db.prepare_cached(
        "INSERT INTO attempts (player, number, secret, nonce, commitment, started, is_bot)
         VALUES (?, ?, ?, ?, ?, ?, ?)",
    )?;
    let id = insert.insert((
        player,
        number,
        secret,
        nonce,
        Deal::commitment(&secret),
        millis_of(started),
        is_bot,
    ))?;
    db.prepare_cached(
        "UPDATE contests SET open_attempts = open_attempts + 1
         WHERE id = (SELECT contest FROM players WHERE id = ? AND NOT is_invited)",
    )?
    .execute([player])?;
    Ok(UnderWay { id, variant: contest.terms.variant(), attempt })
}

pub(crate) fn mark_bot(db: &Connection, attempt: i64) -> Stored<()> {
    Ok(db
        .prepare_cached("UPDATE attempts SET is_bot = 1 WHERE id = ?")?
        .execute([attempt])
        .map(drop)?)
}

/// Seals an attempt, which ends at `ended` or with its last move, whichever is later.
pub(crate) fn seal(
    db: &Connection,
    signer: &Signer,
    recent: &mut Recent,
    under_way: &UnderWay,
    ending: Ending,
    ended: Moment,
) -> Stored<()> {
    let (id, steps, mut attempt) =
        (under_way.id, recent.steps(db, under_way.id)?, under_way.attempt.clone());
    let ended = ended.max(attempt.started.after(Duration::from_millis(steps.millis())));
    (attempt.ending, attempt.ended) = (ending, ended);
    let replay = signer.seal(attempt, under_way.variant, steps.iter())?;
    let (score, game_id) = (replay.claim().unwrap_or(0) as i64, replay.id().to_string());
    db.prepare_cached(
        "UPDATE attempts SET ending = ?, ended = ?, score = ?, game_id = ? WHERE id = ?",
    )?
    .execute((ending.name(), millis_of(ended), score, &game_id, id))?;
    games::note_seal(db, id, &game_id)?;
    // Plain coding is the quickest to write, and every player is waiting.
    db.prepare_cached("INSERT INTO sealed_games (attempt, replay) VALUES (?, ?)")?
        .execute((id, replay.to_binary(Coding::Plain)))?;
    recent.forget(db, id)
}

/// The message that tells of a sealed attempt.
pub(crate) fn receipt(db: &Connection, attempt: i64) -> Stored<Sealed> {
    let mut query =
        db.prepare_cached("SELECT ending, score, game_id, commitment FROM attempts WHERE id = ?")?;
    let (ending, score, id, commitment): (_, i64, _, _) =
        query.query_one([attempt], |row| row.try_into())?;
    let (file, page) = (game_path(&commitment), page_path(&games::key(db, attempt)?));
    Ok(Sealed { ending, score: score as u64, id, file, page })
}

/// An attempt, as a watcher asks for it.
#[derive(Clone)]
pub(crate) struct Watched {
    pub(crate) id: i64,
    pub(crate) contest: Contest,
    pub(crate) player_id: i64,
    pub(crate) player: String,
    pub(crate) number: u32,
    pub(crate) is_sealed: bool,
}

pub(crate) fn watched(db: &Connection, commitment: &[u8; 32]) -> Stored<Option<Watched>> {
    let mut query = db.prepare_cached(
        "SELECT attempts.id, contests.name, player, players.name, number, ending IS NOT NULL
         FROM attempts JOIN players ON players.id = player JOIN contests ON contests.id = contest
         WHERE commitment = ?",
    )?;
    let Some(row) = query.query_one([commitment], |row| row.try_into()).optional()? else {
        return Ok(None);
    };
    let (id, contest, player_id, player, number, is_sealed): (_, String, _, _, _, _) = row;
    let contest = contests::named(db, contest.parse().map_err(Fault::damaged)?)?;
    Ok(Some(Watched { id, contest, player_id, player, number, is_sealed }))
}
