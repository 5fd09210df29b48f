//! The organiser's decisions about one player.

use replay2048_contest::{Action, decision};
use replay2048_record::limits;
use replay2048_record::seal::ContestName;
use rusqlite::Connection;

use super::Referee;
use crate::store::contests::{self, Contest};
use crate::store::{self, Error, Stored, attempts, decisions, players};

/// What [`Referee::uninvite`] did about one player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Uninvited {
    /// Their name, as the contest spells it.
    pub player: String,
    /// Whether they stay in the standings, because they have played or a decision names them.
    pub is_listed: bool,
}

impl Referee {
    /// Takes a player's rank away, for a reason that the standings show. Gives their name as the
    /// contest spells it.
    pub fn disqualify(&self, name: ContestName, player: &str, why: &str) -> Result<String, Error> {
        let disqualified = checked_reason(why)?;
        self.decide(name, player, |_, _, _, player| Ok(Action::Disqualify { player, disqualified }))
    }

    /// Undoes a disqualification. Both decisions stay on record.
    pub fn reinstate(&self, name: ContestName, player: &str) -> Result<String, Error> {
        self.decide(name, player, |db, contest, _, player| {
            let decisions = decisions::all(db, contest.terms.name)?;
            if !decision::disqualified(&decisions).contains_key(&*player) {
                return Err(Error::NotDisqualified(player).into());
            }
            Ok(Action::Reinstate { player, disqualified: () })
        })
    }

    /// Makes one attempt count for nothing, and gives the player another. If it is under way, it is
    /// sealed as it stands.
    pub fn void(
        &self,
        name: ContestName,
        player: &str,
        attempt: u32,
        why: &str,
    ) -> Result<String, Error> {
        let why = checked_reason(why)?;
        self.decide(name, player, |db, contest, id, player| {
            let started = attempts::started(db, id)?;
            if !(1..=started).contains(&attempt) {
                return Err(Error::NoAttempt { player, attempt, started }.into());
            }
            let under_way = attempts::under_way(db, contest, id)?;
            let under_way = under_way.filter(|stored| stored.attempt.number == attempt);
            attempts::stop(db, &self.folder.signer, under_way.as_slice())?;
            if !attempts::void(db, id, attempt)? {
                return Err(Error::AlreadyVoid { player, attempt }.into());
            }
            Ok(Action::Void { player, attempt, why })
        })
    }

    /// Withdraws the links of all these players, or of none if any name is unknown. One who has not
    /// played is forgotten. One who has keeps their games, and an attempt under way is sealed.
    pub fn uninvite(
        &self,
        name: ContestName,
        names: &[impl AsRef<str>],
    ) -> Result<Vec<Uninvited>, Error> {
        self.change(|db| {
            let contest = contests::named(db, name)?;
            let found = names.iter().map(|player| players::find(db, &contest, player.as_ref()));
            let mut found = found.collect::<Stored<Vec<_>>>()?;
            found.sort();
            found.dedup();
            found.into_iter().map(|(id, player)| self.withdraw(db, &contest, id, player)).collect()
        })
    }

    fn withdraw(
        &self,
        db: &Connection,
        contest: &Contest,
        id: i64,
        player: String,
    ) -> Stored<Uninvited> {
        let name = contest.terms.name;
        let is_listed = attempts::started(db, id)? > 0
            || decisions::all(db, name)?.iter().any(|past| past.action.player() == Some(&player));
        if players::is_revoked(db, id)? {
            return Ok(Uninvited { player, is_listed });
        } else if is_listed {
            attempts::stop(
                db,
                &self.folder.signer,
                attempts::under_way(db, contest, id)?.as_slice(),
            )?;
            players::revoke_token(db, id)?;
        } else {
            players::remove(db, id)?;
        }
        if is_listed || attempts::has_begun(db, contest)? {
            let action = Action::Uninvite { player: is_listed.then(|| player.clone()) };
            decisions::record(db, name, &action, store::clock::now(db)?)?;
        }
        store::announce_change(db)?;
        Ok(Uninvited { player, is_listed })
    }

    /// Records what `act` does to the player with that id and name, and gives the name.
    fn decide(
        &self,
        name: ContestName,
        player: &str,
        act: impl FnOnce(&Connection, &Contest, i64, String) -> Stored<Action>,
    ) -> Result<String, Error> {
        self.change(|db| {
            let contest = contests::named(db, name)?;
            let (id, player) = players::find(db, &contest, player)?;
            let action = act(db, &contest, id, player.clone())?;
            decisions::record(db, contest.terms.name, &action, store::clock::now(db)?)?;
            Ok(player)
        })
    }
}

fn checked_reason(why: &str) -> Result<String, Error> {
    let why = Some(why.trim()).filter(|why| (1..=limits::NOTE_BYTES).contains(&why.len()));
    why.map(str::to_owned).ok_or(Error::Reason)
}
