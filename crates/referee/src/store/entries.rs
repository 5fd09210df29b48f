//! Members' entries: making, attaching and renaming them.

use replay2048_contest::Phase;
use replay2048_contest::club::MemberId;
use replay2048_contest::names::Appearance;
use replay2048_record::{Moment, limits};

use super::contests::Contest;
use super::members::Member;
use super::tokens::hash;
use super::{Database, Transaction};
use crate::{Error, Result};

impl Database {
    /// The id of each of a member's entries, with its contest.
    pub(super) fn entries_of(&self, member: MemberId) -> Result<Vec<(i64, Contest)>> {
        let entries = self.rows("SELECT id, contest FROM players WHERE member = ?", [member.0])?;
        entries.into_iter().map(|(id, contest)| Ok((id, self.contest_with_id(contest)?))).collect()
    }

    /// The id and the name of a member's entry in a contest.
    pub(crate) fn entry_of(
        &self,
        member: MemberId,
        contest: &Contest,
    ) -> Result<Option<(i64, String)>> {
        let query = "SELECT id, name FROM players WHERE member = ? AND contest = ?";
        self.optional_row(query, (member.0, contest.id))
    }

    /// The entry that a token of a single contest is for, with its contest.
    pub(crate) fn entry_with_token(&self, token: &str) -> Result<Option<(i64, Contest)>> {
        let query = "SELECT id, contest FROM players WHERE token_hash = ?";
        let found = self.optional_row(query, [hash(token)])?;
        found.map(|(id, contest)| Ok((id, self.contest_with_id(contest)?))).transpose()
    }

    pub(crate) fn member_of(&self, entry: i64) -> Result<Option<MemberId>> {
        let member: Option<i64> = self.value("SELECT member FROM players WHERE id = ?", [entry])?;
        Ok(member.map(MemberId))
    }

    /// The id and the name of the invited entry that first had this name.
    pub(crate) fn entry_invited_as(
        &self,
        contest: &Contest,
        name: &str,
    ) -> Result<Option<(i64, String)>> {
        let query = "SELECT id, name FROM players WHERE contest = ? AND first_name = ? AND is_invited LIMIT 1";
        self.optional_row(query, (contest.id, name))
    }

    pub(crate) fn entry_name(&self, entry: i64) -> Result<String> {
        self.value("SELECT name FROM players WHERE id = ?", [entry])
    }

    pub(super) fn is_guest_entry(&self, entry: i64) -> Result<bool> {
        self.value("SELECT is_guest FROM players WHERE id = ?", [entry])
    }

    /// A name for a member's entry that looks like no other in the contest. Someone else may have joined
    /// it under their name, and keeps that.
    fn free_entry_name(&self, contest: &Contest, name: &str, entry: Option<i64>) -> Result<String> {
        let mut candidate = name.to_owned();
        for number in 2.. {
            if self.look_alikes(contest, &candidate)?.iter().all(|&(id, _)| Some(id) == entry) {
                break;
            }
            let suffix = format!(" ({number})");
            let start = name.chars().take(limits::PLAYER_CHARS - suffix.len());
            candidate = start.chain(suffix.chars()).collect();
        }
        Ok(candidate)
    }
}

impl Transaction<'_> {
    /// Makes a member's entry, which has no token of its own. Returns its id and its name.
    pub(crate) fn enter(
        &self,
        member: &Member,
        contest: &Contest,
        now: Moment,
    ) -> Result<(i64, String)> {
        let name = self.free_entry_name(contest, &member.shown_name(), None)?;
        let entry = self.add_entry(contest, &name, now)?;
        self.execute(
            "UPDATE players SET member = ?, team = ?, is_invited = ?, is_guest = ? WHERE id = ?",
            (member.id.0, &member.team, member.is_invited, member.is_guest(), entry),
        )?;
        Ok((entry, name))
    }

    /// Makes an entry a member's, under their name. It takes the place of any entry of their own in which
    /// nothing has happened, whose id is then returned.
    pub(crate) fn attach(
        &self,
        member: &Member,
        contest: &Contest,
        entry: i64,
    ) -> Result<Option<i64>> {
        let (name, former) = (member.shown_name(), self.member_of(entry)?);
        let own = self.entry_of(member.id, contest)?.map(|(own, _)| own);
        match own {
            Some(own) if own == entry => return Ok(None),
            Some(own) if self.is_listed(own)? || self.attempts_started(own)? > 0 => {
                return Err(Error::TwoEntries { member: name, contest: contest.terms.name });
            }
            Some(own) => self.delete_entry(own)?,
            None => {}
        }
        // A contest that has closed keeps its teams.
        let is_closed = contest.phase(self.now()?) == Phase::Closed;
        self.execute(
            "UPDATE players SET member = ?, team = iif(?, team, ?), is_invited = is_invited OR ? WHERE id = ?",
            (member.id.0, is_closed, &member.team, member.is_invited, entry),
        )?;
        self.rename_entry(contest, entry, &name)?;
        self.refresh_entry(contest, entry)?;
        former.map_or(Ok(()), |former| self.refresh_records(former))?;
        self.postpone_lapse(member.id, self.now()?)?;
        self.announce_change().map(|()| own)
    }

    /// As [`Self::attach`], when the member asks for it with the entry's token. The inner error says why not.
    pub(crate) fn claim_entry(
        &self,
        member: &Member,
        contest: &Contest,
        entry: i64,
    ) -> Result<Result<Option<i64>, String>> {
        match self.member_of(entry)? {
            Some(owner) if owner == member.id => return Ok(Ok(None)),
            Some(_) => return Ok(Err("that entry is another member's".into())),
            // Otherwise a member could play a round under many names, and then take the best.
            None if contest.round.is_some()
                && !self.is_invited(entry)?
                && self.is_listed(entry)? =>
            {
                return Ok(Err(
                    "that entry has played in a season, so only the organiser can attach it".into(),
                ));
            }
            None if self
                .value("SELECT disqualified IS NOT NULL FROM players WHERE id = ?", [entry])? =>
            {
                return Ok(Err(
                    "that entry is disqualified, so only the organiser can attach it".into()
                ));
            }
            None => {}
        }
        let is_vouched_for = member.is_invited && member.shown_name() == self.entry_name(entry)?;
        let replaced = match self.attach(member, contest, entry) {
            Err(error @ Error::TwoEntries { .. }) => return Ok(Err(error.to_string())),
            outcome => outcome?,
        };
        self.execute("UPDATE players SET is_claimed = ? WHERE id = ?", (!is_vouched_for, entry))?;
        Ok(Ok(replaced))
    }

    /// Notes that the organiser has said whose an entry is, which lets that member in again too.
    pub(crate) fn confirm_entry(&self, entry: i64) -> Result<()> {
        self.execute("UPDATE players SET is_claimed = 0, is_withdrawn = 0 WHERE id = ?", [entry])?;
        self.announce_change()
    }

    /// Takes an entry back from a member who [claimed](Self::claim_entry) it, since its token may have
    /// leaked. It gets its first name again.
    pub(crate) fn undo_claim(&self, entry: i64) -> Result<()> {
        let query = "SELECT contest, member, first_name FROM players WHERE id = ? AND is_claimed AND member IS NOT NULL";
        let Some((contest, member, name)): Option<(_, _, String)> =
            self.optional_row(query, [entry])?
        else {
            return Ok(());
        };
        let contest = self.contest_with_id(contest)?;
        self.execute(
            "UPDATE players SET member = NULL, team = NULL, is_claimed = 0 WHERE id = ?",
            [entry],
        )?;
        self.rename_entry(&contest, entry, &name)?;
        self.refresh_entry(&contest, entry)?;
        self.refresh_records(MemberId(member))
    }

    /// Renames an entry, in the organiser's decisions too. It is then no guest's.
    pub(crate) fn rename_entry(&self, contest: &Contest, entry: i64, name: &str) -> Result<()> {
        let name = self.free_entry_name(contest, name, Some(entry))?;
        self.execute(
            "UPDATE decisions SET action = json_set(action, '$.player', ?)
             WHERE contest = ? AND action ->> 'player' = ?",
            (&name, contest.terms.name.as_str(), self.entry_name(entry)?),
        )?;
        let Appearance { shape, caseless } = Appearance::of(&name);
        self.execute(
            "UPDATE players SET name = ?2, shape_key = ?3, caseless_key = ?4, is_guest = 0,
                is_listed = is_listed OR EXISTS (SELECT 1 FROM attempts WHERE player = ?1 AND NOT is_untouched)
             WHERE id = ?1",
            (entry, name, shape, caseless),
        )
        .map(drop)
    }
}
