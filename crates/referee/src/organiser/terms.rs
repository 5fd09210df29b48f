//! Making, changing, closing and deleting contests.

use replay2048_contest::{Action, Count, Measure, Phase, Terms};
use replay2048_record::Moment;
use replay2048_record::seal::ContestName;
use replay2048_record::text::is_unprintable;

use super::Referee;
use crate::store::Transaction;
use crate::store::contests::Contest;
use crate::store::moves::RecentMoves;
use crate::store::rankings::ranks_alike;
use crate::{Error, Result, limits};

/// Whether a change may throw away what has been played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Played {
    /// Refuse the change, with an error that says how much would be lost.
    Keep,
    /// Make the change anyway.
    Discard,
}

impl Referee {
    /// Makes a contest.
    pub fn create(&self, terms: &Terms) -> Result<()> {
        if terms.announced_close.is_some() {
            return Err(Error::Terms("a new contest has not been closed early"));
        }
        self.db.transaction(|tx| {
            check_terms(terms, tx.now()?)?;
            tx.check_not_a_round(terms.name)?;
            tx.create_contest(terms)
        })
    }

    /// Replaces the terms of a contest that has not closed, provided that they still equal
    /// `before`. If play has begun, the change is recorded as a public decision, which is returned.
    ///
    /// Attempts with another board, rule set or race cannot be ranked with new ones, so such a
    /// change voids them all.
    pub fn edit(&self, before: &Terms, terms: &Terms, played: Played) -> Result<Option<Action>> {
        self.db.transaction(|tx| {
            let (contest, now) = (tx.contest(before.name)?, tx.now()?);
            if contest.terms != *before {
                return Err(Error::ChangedMeanwhile(before.name));
            }
            if contest.phase(now) == Phase::Closed {
                return Err(Error::EditClosed(before.name));
            }
            let after = Terms { name: before.name, announced_close: None, ..terms.clone() };
            if after == *before {
                return Ok(None);
            }
            check_terms(&after, now)?;
            if contest.round.is_some() && after.private != before.private {
                return Err(Error::Terms("a round is private exactly if its series is"));
            }
            let entry = |terms: &Terms| (terms.open_entry, terms.members, terms.private);
            if entry(before) != entry(&after) {
                tx.stop_following_joining(contest.id)?;
            }
            let voided =
                if is_same_game(before, &after) { 0 } else { self.void_all(tx, &contest, played)? };
            check_attempts_used(tx, &contest, &after, now)?;
            tx.set_terms(&contest, &after)?;
            if !ranks_alike(before, &after) {
                tx.refresh_contest(&tx.contest(before.name)?)?;
            }
            let action =
                Action::Edit { before: before.clone().into(), after: after.into(), voided };
            publish(tx, &contest, action, now)
        })
    }

    fn void_all(&self, tx: &Transaction, contest: &Contest, played: Played) -> Result<u32> {
        tx.stop_attempts(&self.folder.signer, contest, &tx.attempts_under_way(contest)?)?;
        match tx.void_all_attempts(contest)? {
            attempts if attempts > 0 && played == Played::Keep => {
                Err(Error::WouldVoid { contest: contest.terms.name, attempts })
            }
            attempts => Ok(attempts),
        }
    }

    /// Closes a contest, and seals its attempts under way. Returns their number.
    pub fn close(&self, name: ContestName) -> Result<usize> {
        self.db.transaction(|tx| {
            let (contest, recent) = (tx.contest(name)?, &mut RecentMoves::load(tx)?);
            tx.close_contest(&self.folder.signer, recent, &contest, tx.now()?)
        })
    }

    /// Reopens a closed contest, until `closes` or else until the organiser closes it. If play has
    /// begun, this is recorded as a public decision, which is returned. Attempts that the close
    /// sealed stay sealed, since their secrets are known.
    pub fn reopen(&self, name: ContestName, closes: Option<Moment>) -> Result<Option<Action>> {
        self.db.transaction(|tx| {
            let (contest, now) = (tx.contest(name)?, tx.now()?);
            let before = &contest.terms;
            if contest.phase(now) != Phase::Closed {
                return Err(Error::NotClosed(before.name));
            }
            let after = Terms { closes, announced_close: None, ..before.clone() };
            check_terms(&after, now)?;
            tx.set_terms(&contest, &after)?;
            let action = Action::Reopen { before: before.clone().into(), after: after.into() };
            publish(tx, &contest, action, now)
        })
    }

    /// Deletes a contest with its players and games. Returns the number of attempts that it had. If
    /// there were any, the next contest of that name says so.
    pub fn delete(&self, name: ContestName, played: Played) -> Result<u32> {
        self.db.transaction(|tx| {
            let contest = tx.contest(name)?;
            match delete_contest(tx, &contest)? {
                attempts if attempts > 0 && played == Played::Keep => {
                    Err(Error::WouldDelete { contest: contest.terms.name, attempts })
                }
                attempts => Ok(attempts),
            }
        })
    }
}

pub(super) fn delete_contest(tx: &Transaction, contest: &Contest) -> Result<u32> {
    let attempts = tx.delete_contest(contest)?;
    if attempts > 0 {
        tx.record_decision(contest.terms.name, &Action::Delete { attempts }, tx.now()?)?;
    }
    Ok(attempts)
}

/// Records a change as a public decision, and returns it. Before play has begun, a change affects
/// no result, so it is not recorded.
fn publish(
    tx: &Transaction,
    contest: &Contest,
    action: Action,
    now: Moment,
) -> Result<Option<Action>> {
    if !tx.has_play_begun(contest)? {
        return Ok(None);
    }
    tx.record_decision(contest.terms.name, &action, now)?;
    Ok(Some(action))
}

/// Whether games under the two terms can be ranked together. A race ends each game at its target
/// tile, so its games are useless for any other ranking.
fn is_same_game(one: &Terms, other: &Terms) -> bool {
    (one.variant(), one.count.target()) == (other.variant(), other.count.target())
}

/// Fails if anyone has an attempt that the new terms would not have allowed.
fn check_attempts_used(
    tx: &Transaction,
    contest: &Contest,
    terms: &Terms,
    now: Moment,
) -> Result<()> {
    let Some((player, used)) = tx.most_attempts_used(contest)? else { return Ok(()) };
    if terms.attempts.is_some_and(|max| used > max.get()) {
        Err(Error::TooManyUsed { player, used })
    } else if terms.phase(now) == Phase::NotOpen {
        Err(Error::Terms("play has begun, so it can open later only if every attempt is voided"))
    } else {
        Ok(())
    }
}

/// Checks a title or a club's name, and the words about it, which may have several lines.
pub(super) fn check_text(title: Option<&str>, about: Option<&str>) -> Result<()> {
    let check = |what, text: &str, max| {
        let is_fit = text.chars().count() <= max && !text.contains(is_unprintable);
        if is_fit { Ok(()) } else { Err(Error::Text { what, max }) }
    };
    check("a title or a club's name", title.unwrap_or_default(), limits::TITLE_CHARS)?;
    let lines: Vec<_> = about.unwrap_or_default().lines().collect();
    check("a description", &lines.join(" "), limits::ABOUT_CHARS)
}

pub(super) fn check_terms(terms: &Terms, now: Moment) -> Result<()> {
    check_text(terms.title.as_deref(), terms.about.as_deref())?;
    let cause = match terms.count {
        _ if terms.closes.is_some_and(|closes| closes <= now) => "the close is in the past",
        _ if terms.opens.zip(terms.closes).is_some_and(|(opens, closes)| closes <= opens) => {
            "it would close before it opens; give a later close, or a length"
        }
        Count::Mean(games) if terms.attempts.is_some_and(|attempts| attempts < games) => {
            "the mean is of more games than there are attempts"
        }
        Count::Weighted(games, _) if terms.attempts.is_some_and(|attempts| attempts < games) => {
            "more games are weighted than there are attempts"
        }
        _ if terms.private && terms.open_entry => {
            "a contest that anyone may enter cannot be private"
        }
        _ if terms.private && terms.listed == Some(true) => "a private contest cannot be listed",
        Count::Race(_) if terms.measure == Measure::Sum => {
            "a race is ranked by time, not by board sum"
        }
        Count::Race(_) if terms.teams.is_some() => {
            "a race has no teams, since its times cannot be added up"
        }
        // Each move adds at most 4 to the sum of the tiles.
        Count::Race(tile)
            if tile > terms.size.move_bound()
                || tile > 2 * replay2048_contest::protocol::MAX_MOVES as u64 =>
        {
            "no game on this board can reach that tile"
        }
        _ => return Ok(()),
    };
    Err(Error::Terms(cause))
}
