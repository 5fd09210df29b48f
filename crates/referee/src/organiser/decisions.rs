//! The organiser's decisions about one player.

use replay2048_contest::{Action, decision};
use replay2048_record::limits;
use replay2048_record::seal::ContestName;

use super::Referee;
use crate::store::Transaction;
use crate::store::contests::Contest;
use crate::{Error, Result};

/// What [`Referee::uninvite`] did about one player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Uninvited {
    /// Their name, as the contest spells it.
    pub player: String,
    /// Whether they stay in the standings, because they have played or a decision names them.
    pub is_listed: bool,
}

impl Referee {
    /// Removes a player's rank, for a reason that the standings show. Returns their name as the
    /// contest spells it.
    pub fn disqualify(&self, name: ContestName, player: &str, why: &str) -> Result<String> {
        let disqualified = checked_reason(why)?;
        self.decide(name, player, |tx, _, id, player| {
            tx.set_disqualified(id, Some(&disqualified))?;
            Ok(Action::Disqualify { player, disqualified })
        })
    }

    /// Undoes a disqualification. Both decisions stay on record.
    pub fn reinstate(&self, name: ContestName, player: &str) -> Result<String> {
        self.decide(name, player, |tx, contest, id, player| {
            let decisions = tx.decisions(contest.terms.name)?;
            if !decision::disqualified(&decisions).contains_key(&*player) {
                return Err(Error::NotDisqualified(player));
            }
            tx.set_disqualified(id, None)?;
            Ok(Action::Reinstate { player, disqualified: () })
        })
    }

    /// Makes one attempt count for nothing, and gives the player another. If it is under way, it is
    /// sealed as it stands.
    pub fn void(&self, name: ContestName, player: &str, attempt: u32, why: &str) -> Result<String> {
        let why = checked_reason(why)?;
        self.decide(name, player, |tx, contest, id, player| {
            let started = tx.attempts_started(id)?;
            if !(1..=started).contains(&attempt) {
                return Err(Error::NoAttempt { player, attempt, started });
            }
            let under_way = tx.attempt_under_way(contest, id)?;
            let under_way = under_way.filter(|stored| stored.attempt.number == attempt);
            tx.stop_attempts(&self.folder.signer, contest, under_way.as_slice())?;
            if !tx.void_attempt(id, attempt)? {
                return Err(Error::AlreadyVoid { player, attempt });
            }
            Ok(Action::Void { player, attempt, why })
        })
    }

    /// Withdraws the links of all these players, or of none if any name is unknown. A player who
    /// has not played is deleted. A player who has played keeps their games, and any attempt under
    /// way is sealed.
    pub fn uninvite(&self, name: ContestName, names: &[impl AsRef<str>]) -> Result<Vec<Uninvited>> {
        self.db.transaction(|tx| {
            let contest = tx.contest(name)?;
            let found = names.iter().map(|player| tx.find_player(&contest, player.as_ref()));
            let mut found = found.collect::<Result<Vec<_>>>()?;
            found.sort();
            found.dedup();
            found.into_iter().map(|(id, player)| self.withdraw(tx, &contest, id, player)).collect()
        })
    }

    fn withdraw(
        &self,
        tx: &Transaction,
        contest: &Contest,
        id: i64,
        player: String,
    ) -> Result<Uninvited> {
        let name = contest.terms.name;
        let is_listed = tx.is_listed(id)?;
        if tx.is_withdrawn(id)? {
            return Ok(Uninvited { player, is_listed });
        }
        let under_way = tx.attempt_under_way(contest, id)?;
        tx.stop_attempts(&self.folder.signer, contest, under_way.as_slice())?;
        // A member whose entry was deleted would simply make another.
        if is_listed || tx.member_of(id)?.is_some() {
            tx.withdraw(id)
        } else {
            tx.delete_entry(id)
        }?;
        if is_listed || tx.has_play_begun(contest)? {
            let action = Action::Uninvite { player: is_listed.then(|| player.clone()) };
            tx.record_decision(name, &action, tx.now()?)?;
        }
        tx.announce_change()?;
        Ok(Uninvited { player, is_listed })
    }

    /// Finds the player, calls `act` with their id and name, and records the action that it returns
    /// as a public decision. Returns the name as the contest spells it.
    fn decide(
        &self,
        name: ContestName,
        player: &str,
        act: impl FnOnce(&Transaction, &Contest, i64, String) -> Result<Action>,
    ) -> Result<String> {
        self.db.transaction(|tx| {
            let contest = tx.contest(name)?;
            let (id, player) = tx.find_player(&contest, player)?;
            let action = act(tx, &contest, id, player.clone())?;
            // Removing an unlisted entry would leave its name in this decision.
            tx.list_player(id)?;
            tx.refresh_entry(&contest, id)?;
            tx.record_decision(contest.terms.name, &action, tx.now()?)?;
            Ok(player)
        })
    }
}

fn checked_reason(why: &str) -> Result<String> {
    let why = why.trim();
    if (1..=limits::NOTE_BYTES).contains(&why.len()) {
        Ok(why.to_owned())
    } else {
        Err(Error::Reason)
    }
}
