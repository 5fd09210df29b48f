//! Removing people, and deleting guests and names that are not used.

use replay2048_contest::club::MemberId;
use replay2048_contest::{Action, names};
use replay2048_record::Moment;
use replay2048_record::seal::Signer;

use super::contests::Contest;
use super::moves::RecentMoves;
use super::{Database, Transaction, millis_of};
use crate::{Result, limits};

/// What stands for the reason in a decision about a removed player, since that could name them.
const NO_REASON: &str = "the reason was erased with the player";

impl Database {
    /// Up to `max` of the members and guests who have lapsed.
    pub(crate) fn lapsed_members(&self, now: Moment, max: u32) -> Result<Vec<MemberId>> {
        let query = "SELECT id FROM members WHERE lapses <= ? LIMIT ?";
        Ok(self.values(query, (millis_of(now), max))?.into_iter().map(MemberId).collect())
    }

    /// The entries of those who joined a contest by name some time ago, and never played. Each keeps its
    /// name and its place only until someone else needs that.
    pub(crate) fn lapsed_entries(&self, contest: &Contest, now: Moment) -> Result<Vec<i64>> {
        self.values(
            "SELECT id FROM players WHERE contest = ? AND NOT is_invited AND member IS NULL
                AND NOT is_removed AND NOT is_listed AND joined + ? <= ?",
            (contest.id, limits::UNUSED_NAME_KEPT.as_millis() as i64, millis_of(now)),
        )
    }

    /// The id, name and contest of each entry that belongs to no member.
    pub(crate) fn unattached_entries(&self) -> Result<Vec<(i64, String, i64)>> {
        self.rows(
            "SELECT id, name, contest FROM players WHERE member IS NULL AND NOT is_removed",
            [],
        )
    }
}

impl Transaction<'_> {
    /// Erases a member, with their games and uploads. Returns how many attempts they had.
    pub(crate) fn remove_member(
        &self,
        signer: &Signer,
        member: MemberId,
        now: Moment,
    ) -> Result<u32> {
        let mut attempts = 0;
        for (entry, contest) in self.entries_of(member)? {
            attempts += self.remove_entry(signer, &contest, entry, now)?;
        }
        for table in ["records", "puzzles", "puzzle_games"] {
            self.execute(&format!("DELETE FROM {table} WHERE member = ?"), [member.0])?;
        }
        self.remove_uploads("member = ?", [member.0])?;
        self.execute("DELETE FROM devices WHERE member = ?", [member.0])?;
        self.execute(
            "INSERT OR IGNORE INTO removed_members SELECT id, added_as FROM members WHERE id = ? AND name IS NOT NULL",
            [member.0],
        )?;
        self.execute("DELETE FROM members WHERE id = ?", [member.0])?;
        self.announce_change().map(|()| attempts)
    }

    /// Stops counting the attempts of removed players towards any contest's limit.
    pub(crate) fn recount_open_attempts(&self) -> Result<()> {
        self.execute(
            "UPDATE contests SET open_attempts = (
                SELECT count(*) FROM players JOIN attempts ON player = players.id
                WHERE contest = contests.id AND NOT is_invited AND NOT is_removed
            ) WHERE open_attempts > 0 AND NOT is_settled",
            [],
        )
        .map(drop)
    }

    /// Deletes a member who has lapsed. The links to their uploads go on working.
    pub(crate) fn lapse(&self, signer: &Signer, member: MemberId, now: Moment) -> Result<()> {
        self.execute("UPDATE uploads SET member = NULL WHERE member = ?", [member.0])?;
        self.remove_member(signer, member, now).map(drop)
    }

    /// Erases an entry's name and games, and returns how many attempts it had. If the standings showed it,
    /// the attempts stay on record, so that an export accounts for them.
    pub(crate) fn remove_entry(
        &self,
        signer: &Signer,
        contest: &Contest,
        entry: i64,
        now: Moment,
    ) -> Result<u32> {
        let attempts = self.attempts_started(entry)?;
        if !self.is_listed(entry)? {
            return self.delete_entry(entry).map(|()| attempts);
        }
        self.stop_attempts(signer, contest, self.attempt_under_way(contest, entry)?.as_slice())?;
        self.remove_uploads("game_id IN (SELECT game_id FROM attempts WHERE player = ?)", [entry])?;
        self.delete_games(entry)?;
        self.execute(
            "UPDATE attempts SET played_as = '', member = NULL, merit = NULL, ranked_size = NULL,
                findings = '[]', is_reviewed = 1
             WHERE player = ?",
            [entry],
        )?;
        self.execute(
            "UPDATE decisions SET action = json_replace(action, '$.why', ?1, '$.disqualified', ?1)
             WHERE contest = ?2 AND action ->> 'player' = ?3 AND action ->> 'kind' != 'reinstate'",
            (NO_REASON, contest.terms.name.as_str(), self.entry_name(entry)?),
        )?;
        self.rename_entry(contest, entry, &names::of_removed(entry))?;
        self.revoke_token(entry)?;
        self.execute(
            "UPDATE players SET is_removed = 1, is_listed = 0, member = NULL, team = NULL, first_name = '',
                disqualified = NULL, total = NULL
             WHERE id = ?",
            [entry],
        )?;
        self.record_decision(contest.terms.name, &Action::Remove { attempts }, now)?;
        Ok(attempts)
    }

    /// Deletes an entry that no standings show, with any attempts.
    pub(crate) fn delete_entry(&self, entry: i64) -> Result<()> {
        let attempts = self.attempts_started(entry)?;
        if attempts > 0 {
            // SQLite reuses ids, so no recent move may be left with the id of a deleted attempt.
            RecentMoves::load(self)?.compact(self)?;
            self.delete_games(entry)?;
            self.execute("DELETE FROM attempts WHERE player = ?", [entry])?;
            self.execute(
                "UPDATE contests SET open_attempts = open_attempts - ?
                 WHERE id = (SELECT contest FROM players WHERE id = ? AND NOT is_invited)",
                (attempts, entry),
            )?;
            self.announce_change()?;
        }
        self.execute("DELETE FROM players WHERE id = ?", [entry]).map(drop)
    }

    fn delete_games(&self, entry: i64) -> Result<()> {
        for table in ["moves", "sealed_games", "first_seals"] {
            let attempts = "SELECT id FROM attempts WHERE player = ?";
            self.execute(&format!("DELETE FROM {table} WHERE attempt IN ({attempts})"), [entry])?;
        }
        Ok(())
    }
}
