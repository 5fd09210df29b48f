//! Keeping each entry's total up to date, so that a page of standings reads only its own rows.
//!
//! Sealing a game updates what that game changes. Any other change works an entry out again from its
//! attempts.

use replay2048_contest::club::MemberId;
use replay2048_contest::{Measure, Terms, board_sum};
use replay2048_core::{Board, Rules};

use super::contests::Contest;
use super::{Database, Transaction};
use crate::Result;

/// Raise this when a change to the code here, or in `records.rs`, would store something else.
const VERSION: u32 = 2;

/// Sets what follows for sealed attempts from the contest's terms and from their entry.
const RANK_ATTEMPTS: &str = "UPDATE attempts SET
        merit = CASE
            WHEN is_void THEN NULL
            WHEN ?2 THEN iif(ending = 'target', min(started - ended, 0), NULL)
            ELSE iif(?3, sum, score)
        END,
        member = players.member,
        ranked_size = iif(
            is_void OR is_untouched OR is_bot OR disqualified IS NOT NULL OR is_guest OR players.member IS NULL
                OR sum IS NULL,
            NULL, ?4
        )
    FROM players
    WHERE players.id = player AND ending IS NOT NULL AND NOT is_removed";

/// Whether two contests' entries are worked out in the same way.
pub(crate) fn ranks_alike(one: &Terms, other: &Terms) -> bool {
    let basis = |terms: &Terms| (terms.variant(), terms.count, terms.measure, terms.private);
    basis(one) == basis(other)
}

impl Database {
    /// Works everything out again, unless this program's version did.
    pub(super) fn update_rankings(&self) -> Result<()> {
        let is_current =
            |db: &Database| db.value("SELECT rankings_version = ? FROM referee", [VERSION]);
        if is_current(self)? {
            return Ok(());
        }
        self.transaction(|tx| {
            tx.measure_games()?;
            for contest in tx.contests()? {
                tx.entry_ids(&contest)?
                    .into_iter()
                    .try_for_each(|id| tx.rank_entry(&contest, id))?;
            }
            let members = tx.values("SELECT id FROM members", [])?;
            members.into_iter().try_for_each(|id| tx.refresh_records(MemberId(id)))?;
            tx.execute("UPDATE referee SET rankings_version = ?", [VERSION]).map(drop)
        })
    }

    fn entry_ids(&self, contest: &Contest) -> Result<Vec<i64>> {
        self.values("SELECT id FROM players WHERE contest = ?", [contest.id])
    }
}

impl Transaction<'_> {
    /// Stores the figures of the last board of each sealed game that lacks them.
    fn measure_games(&self) -> Result<()> {
        for attempt in self.values(
            "SELECT id FROM sealed_games CROSS JOIN attempts ON id = attempt WHERE tile IS NULL",
            [],
        )? {
            // A damaged game must not keep the whole folder from opening.
            let Some(Ok(game)) = self.sealed_attempt(attempt)?.map(|game| game.decode()) else {
                continue;
            };
            self.store_last_board(attempt, game.log().play_out().game.board())?;
        }
        Ok(())
    }

    pub(super) fn store_last_board(&self, attempt: i64, board: &Board) -> Result<()> {
        self.execute(
            "UPDATE attempts SET size = ?, sum = ?, tile = ? WHERE id = ?",
            (board.size().to_string(), board_sum(board) as i64, board.max_tile() as i64, attempt),
        )
        .map(drop)
    }

    fn rank_attempts(&self, terms: &Terms, column: &str, id: i64) -> Result<()> {
        let has_leaderboard = terms.rules == Rules::Classic && !terms.private;
        let size = has_leaderboard.then(|| terms.size.landscape().to_string());
        let (is_race, is_by_sum) = (terms.count.target().is_some(), terms.measure == Measure::Sum);
        self.execute(&format!("{RANK_ATTEMPTS} AND {column} = ?1"), (id, is_race, is_by_sum, size))
            .map(drop)
    }

    fn store_total(&self, terms: &Terms, entry: i64) -> Result<()> {
        let query = "SELECT merit FROM attempts WHERE player = ? AND merit IS NOT NULL ORDER BY merit DESC LIMIT ?";
        let total = terms.count.total(self.values(query, (entry, terms.count.games() as i64))?);
        self.execute(
            "UPDATE players SET total = iif(disqualified IS NULL, ?1, NULL)
             WHERE id = ?2 AND total IS NOT iif(disqualified IS NULL, ?1, NULL)",
            (total.map(|total| total.0), entry),
        )
        .map(drop)
    }

    /// Counts a game that has just been sealed.
    pub(super) fn rank_sealed(&self, terms: &Terms, entry: i64, attempt: i64) -> Result<()> {
        self.rank_attempts(terms, "attempts.id", attempt)?;
        self.store_total(terms, entry)?;
        self.add_to_records(attempt)
    }

    fn rank_entry(&self, contest: &Contest, entry: i64) -> Result<()> {
        self.rank_attempts(&contest.terms, "player", entry)?;
        self.execute(
            "UPDATE players SET window_opened = (SELECT min(started) FROM attempts WHERE player = ?1 AND NOT is_void)
             WHERE id = ?1",
            [entry],
        )?;
        self.store_total(&contest.terms, entry)
    }

    /// Works out an entry again, with its member's records.
    pub(crate) fn refresh_entry(&self, contest: &Contest, entry: i64) -> Result<()> {
        self.rank_entry(contest, entry)?;
        self.member_of(entry)?.map_or(Ok(()), |member| self.refresh_records(member))
    }

    pub(crate) fn refresh_contest(&self, contest: &Contest) -> Result<()> {
        self.entry_ids(contest)?
            .into_iter()
            .try_for_each(|entry| self.refresh_entry(contest, entry))
    }

    pub(super) fn refresh_member(&self, member: MemberId) -> Result<()> {
        for (entry, contest) in self.entries_of(member)? {
            self.rank_entry(&contest, entry)?;
        }
        self.refresh_records(member)
    }
}
