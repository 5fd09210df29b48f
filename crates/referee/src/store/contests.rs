use replay2048_contest::{Listing, Phase, Reset, ResetCause, Terms};
use replay2048_record::Moment;
use replay2048_record::seal::{ContestName, Ending, RefereeKey, Signer};
use rusqlite::{Connection, OptionalExtension, Row};

use super::moves::Recent;
use super::{Error, Fault, Stored, announce_change, attempts, games, moment_of};

#[derive(Clone)]
pub(crate) struct Contest {
    pub(crate) id: i64,
    pub(crate) terms: Terms,
    /// It is higher after any close, and after any change by the organiser.
    pub(crate) revision: i64,
    is_settled: bool,
    reset: Option<Reset>,
}

impl Contest {
    pub(crate) fn phase(&self, now: Moment) -> Phase {
        if self.is_settled { Phase::Closed } else { self.terms.phase(now) }
    }

    pub(crate) fn listing(self, key: RefereeKey, now: Moment) -> Listing {
        Listing { phase: self.phase(now), terms: self.terms, key, now, reset: self.reset }
    }

    /// Whether it has closed, and may still have attempts to seal.
    pub(crate) fn is_due(&self, now: Moment) -> bool {
        !self.is_settled && self.phase(now) == Phase::Closed
    }
}

/// A restore counts for a later contest too, which may have the name of one that was lost.
const CONTESTS: &str = "SELECT id, terms, is_settled, changes, restored, (
        SELECT max(at) FROM decisions WHERE contest = name AND action ->> 'kind' = 'delete'
    ) FROM contests, referee";

fn read(row: &Row) -> Stored<Contest> {
    let (id, terms, is_settled, revision, restored, deleted): (_, String, _, _, Option<i64>, _) =
        row.try_into()?;
    let resets = [(restored, ResetCause::Restore), (deleted, ResetCause::Delete)].into_iter();
    let resets = resets.filter_map(|(at, cause)| Some(Reset { at: moment_of(at?), cause }));
    let terms = serde_json::from_str(&terms).map_err(Fault::damaged)?;
    Ok(Contest { id, terms, revision, is_settled, reset: resets.max_by_key(|reset| reset.at) })
}

pub(crate) fn all(db: &Connection) -> Stored<Vec<Contest>> {
    db.prepare_cached(&format!("{CONTESTS} ORDER BY id"))?.query_and_then([], read)?.collect()
}

/// In either case, since a phone may have capitalised the name.
pub(crate) fn named(db: &Connection, name: ContestName) -> Stored<Contest> {
    let mut query = db.prepare_cached(&format!("{CONTESTS} WHERE name = ?"))?;
    let contest = query.query_one([name.as_str()], |row| Ok(read(row))).optional()?;
    contest.ok_or(Error::NoContest(name))?
}

pub(crate) fn create(db: &Connection, terms: &Terms) -> Stored<()> {
    let insert = "INSERT INTO contests (name, terms) VALUES (?, ?) ON CONFLICT DO NOTHING";
    if db.execute(insert, (terms.name.as_str(), replay2048_record::text::json(terms)))? == 0 {
        return Err(Error::ContestExists(terms.name).into());
    }
    announce_change(db)
}

/// It is then open or closed as the new terms say.
pub(crate) fn set_terms(db: &Connection, contest: &Contest, terms: &Terms) -> Stored<()> {
    let update = "UPDATE contests SET is_settled = 0, terms = ? WHERE id = ?";
    db.execute(update, (replay2048_record::text::json(terms), contest.id))?;
    announce_change(db)
}

/// Deletes a contest with all that belongs to it, and gives the number of its attempts.
pub(crate) fn delete(db: &Connection, contest: &Contest) -> Stored<u32> {
    const PLAYERS: &str = "SELECT id FROM players WHERE contest = ?";
    // SQLite reuses ids, so no recent move may be left with the id of a deleted attempt.
    Recent::load(db)?.file_away(db)?;
    for table in ["moves", "sealed_games", "first_seals"] {
        let attempts = format!("SELECT id FROM attempts WHERE player IN ({PLAYERS})");
        db.execute(&format!("DELETE FROM {table} WHERE attempt IN ({attempts})"), [contest.id])?;
    }
    let attempts =
        db.execute(&format!("DELETE FROM attempts WHERE player IN ({PLAYERS})"), [contest.id])?;
    games::note_all_seals(db)?;
    db.execute("DELETE FROM players WHERE contest = ?", [contest.id])?;
    db.execute("DELETE FROM contests WHERE id = ?", [contest.id])?;
    db.execute(
        "DELETE FROM decisions WHERE contest = ? AND action ->> 'kind' != 'delete'",
        [contest.terms.name.as_str()],
    )?;
    announce_change(db)?;
    Ok(attempts as u32)
}

/// Closes a contest, and seals its attempts under way as they stand. Gives their number.
///
/// They end at the close, however much later this is done.
pub(crate) fn settle(
    db: &Connection,
    signer: &Signer,
    recent: &mut Recent,
    contest: &Contest,
    now: Moment,
) -> Stored<usize> {
    let closes = contest.terms.closes.map_or(now, |closes| closes.min(now));
    let under_way = attempts::all_under_way(db, contest)?;
    for attempt in &under_way {
        attempts::seal(db, signer, recent, attempt, Ending::Closed, closes)?;
    }
    let mut terms = Terms { closes: Some(closes), ..contest.terms.clone() };
    terms.announced_close =
        terms.announced_close.or(contest.terms.closes.filter(|&announced| closes < announced));
    let update = "UPDATE contests SET is_settled = 1, terms = ? WHERE id = ?";
    db.execute(update, (replay2048_record::text::json(&terms), contest.id))?;
    announce_change(db)?;
    Ok(under_way.len())
}
