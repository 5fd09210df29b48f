use replay2048_record::Moment;
use replay2048_record::seal::{ContestName, Ending, RefereeKey, Signer};
use rusqlite::{Connection, OptionalExtension, Row};

use super::moves::Recent;
use super::{Error, Fault, Stored, announce_change, attempts};
use crate::{Listing, Phase, Terms};

#[derive(Clone)]
pub(crate) struct Contest {
    pub(crate) id: i64,
    pub(crate) terms: Terms,
    is_settled: bool,
}

impl Contest {
    pub(crate) fn phase(&self, now: Moment) -> Phase {
        if self.is_settled { Phase::Closed } else { self.terms.phase(now) }
    }

    pub(crate) fn listing(self, key: RefereeKey) -> Listing {
        let now = Moment::now();
        Listing { phase: self.phase(now), terms: self.terms, key, now, reset: None }
    }

    /// Whether it has closed, and may still have attempts to seal.
    pub(crate) fn is_due(&self, now: Moment) -> bool {
        !self.is_settled && self.phase(now) == Phase::Closed
    }
}

type Columns = (i64, String, bool);

fn columns(row: &Row) -> rusqlite::Result<Columns> {
    row.try_into()
}

fn read((id, terms, is_settled): Columns) -> Stored<Contest> {
    Ok(Contest { id, terms: serde_json::from_str(&terms).map_err(Fault::damaged)?, is_settled })
}

pub(crate) fn all(db: &Connection) -> Stored<Vec<Contest>> {
    let mut query = db.prepare_cached("SELECT id, terms, is_settled FROM contests ORDER BY id")?;
    query.query_map([], columns)?.map(|row| read(row?)).collect()
}

/// In either case, since a phone may have capitalised the name.
pub(crate) fn named(db: &Connection, name: ContestName) -> Stored<Contest> {
    let mut query =
        db.prepare_cached("SELECT id, terms, is_settled FROM contests WHERE name = ?")?;
    read(query.query_one([name.as_str()], columns).optional()?.ok_or(Error::NoContest(name))?)
}

pub(crate) fn create(db: &Connection, terms: &Terms) -> Stored<()> {
    let insert = "INSERT INTO contests (name, terms) VALUES (?, ?) ON CONFLICT DO NOTHING";
    if db.execute(insert, (terms.name.as_str(), replay2048_report::json(terms)))? == 0 {
        return Err(Error::ContestExists(terms.name).into());
    }
    announce_change(db)
}

/// Closes a contest for good, and seals its attempts under way as they stand. Gives their number.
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
    db.execute(update, (replay2048_report::json(&terms), contest.id))?;
    announce_change(db)?;
    Ok(under_way.len())
}
