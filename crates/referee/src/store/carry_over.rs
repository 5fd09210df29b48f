//! What a restore keeps from the database that it replaces: who the members are, and what lets anyone in.
//!
//! Otherwise a lost phone would be signed in again, and a removed name would be back.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use replay2048_contest::club::MemberId;
use replay2048_record::Moment;
use replay2048_record::seal::{RefereeKey, Signer};
use rusqlite::types::Value;
use rusqlite::{Connection, OpenFlags, params_from_iter};

use super::club::Settings;
use super::{Database, Transaction};
use crate::Result;

/// The id and the token's hash of each entry, by its contest's name and the name that it first had.
type Tokens = HashMap<(String, String), Vec<(i64, [u8; 32])>>;

/// What is read from the database that is being replaced.
pub(super) struct CarriedOver {
    pub(super) key: RefereeKey,
    lineage: Lineage,
    contests: HashSet<String>,
    tokens: Tokens,
    /// The commitment of the first attempt of each entry that has been removed.
    removed_entries: Vec<[u8; 32]>,
    /// For each member's entry: its contest's name, the member, and whether it has been withdrawn.
    withdrawals: Vec<(String, i64, bool)>,
    removed_members: Vec<(i64, Option<[u8; 32]>)>,
    members: Vec<Vec<Value>>,
    devices: Vec<Vec<Value>>,
    /// The ids of the entries that are no member's.
    unattached: HashSet<i64>,
    /// The keys of the uploads that are no member's, and of those that have been deleted.
    ownerless_uploads: Vec<String>,
    deleted_uploads: Vec<String>,
    settings: Settings,
}

/// Tells whether one database is a later state of another.
struct Lineage {
    id: i64,
    /// The counter that each change by the organiser raises.
    changes: i64,
    /// When the database was last restored, which may have lost entries.
    restored: Option<i64>,
}

impl Transaction<'_> {
    /// Notes that the members here do not follow on from those of any other database.
    pub(super) fn start_lineage(&self) -> Result<()> {
        self.execute("UPDATE referee SET lineage = random()", []).map(drop)
    }
}

impl Database {
    fn lineage(&self) -> Result<Lineage> {
        let (id, changes, restored) =
            self.row("SELECT lineage, changes, restored FROM referee", [])?;
        Ok(Lineage { id, changes, restored })
    }

    fn tokens(&self) -> Result<Tokens> {
        let mut tokens = Tokens::new();
        for (contest, name, id, hash) in self.rows(
            "SELECT contests.name, first_name, players.id, token_hash FROM players JOIN contests ON contests.id = contest",
            [],
        )? {
            tokens.entry((contest, name)).or_default().push((id, hash));
        }
        Ok(tokens)
    }

    fn whole_table(&self, table: &str) -> Result<Vec<Vec<Value>>> {
        let mut query = self.sql.prepare(&format!("SELECT * FROM {table}"))?;
        let columns = query.column_count();
        let rows =
            query.query_map([], |row| (0..columns).map(|column| row.get(column)).collect())?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}

impl CarriedOver {
    pub(super) fn read(database: &Path) -> Result<Self> {
        let sql = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let db = Database { sql };
        // An earlier release's database is upgraded only to be read, since this is never committed.
        let tx = db.begin()?;
        tx.apply_migrations()?;
        let removed_entries = tx.values(
            "SELECT commitment FROM players JOIN attempts ON player = players.id WHERE is_removed AND number = 1",
            [],
        )?;
        let withdrawals = tx.rows(
            "SELECT contests.name, member, is_withdrawn FROM players JOIN contests ON contests.id = contest
             WHERE member IS NOT NULL",
            [],
        )?;
        Ok(Self {
            key: tx.public_key()?,
            lineage: tx.lineage()?,
            contests: tx.values("SELECT name FROM contests", [])?.into_iter().collect(),
            tokens: tx.tokens()?,
            removed_entries,
            withdrawals,
            removed_members: tx.rows("SELECT id, added_as FROM removed_members", [])?,
            members: tx.whole_table("members")?,
            devices: tx.whole_table("devices")?,
            unattached: tx.unattached_entries()?.into_iter().map(|(id, ..)| id).collect(),
            ownerless_uploads: tx.values("SELECT key FROM uploads WHERE member IS NULL", [])?,
            deleted_uploads: tx.values("SELECT key FROM deleted_uploads", [])?,
            settings: tx.settings()?,
        })
    }

    /// Updates an earlier database, and returns how many links of single contests changed. Returns `None`,
    /// and changes nothing, if this is not from a later state of that database.
    pub(super) fn apply(&self, tx: &Transaction, signer: &Signer) -> Result<Option<usize>> {
        let (earlier, now) = (tx.lineage()?, Moment::now());
        if self.lineage.id != earlier.id || self.lineage.changes < earlier.changes {
            return Ok(None);
        }
        self.apply_uploads(tx)?;
        for &(member, _) in &self.removed_members {
            tx.remove_member(signer, MemberId(member), now)?;
        }
        for commitment in &self.removed_entries {
            if let Some(attempt) = tx.watched_attempt(commitment)? {
                tx.remove_entry(signer, &attempt.contest, attempt.player_id, now)?;
            }
        }
        let updated = self.apply_tokens(tx, self.lineage.restored == earlier.restored)?;
        for (contest, member, is_withdrawn) in &self.withdrawals {
            tx.execute(
                "UPDATE players SET is_withdrawn = ? WHERE member = ? AND contest = (SELECT id FROM contests WHERE name = ?)",
                (is_withdrawn, member, contest),
            )?;
        }
        self.apply_members(tx, now)?;
        tx.execute("UPDATE referee SET changes = max(changes, ?)", [self.lineage.changes])?;
        // An empty text clears a setting, where none would leave the backup's.
        let [name, about] = [&self.settings.name, &self.settings.about]
            .map(|it| it.clone().or(Some(String::new())));
        tx.change_settings(&Settings { name, about, ..self.settings }).map(|()| Some(updated))
    }

    fn apply_uploads(&self, tx: &Transaction) -> Result<()> {
        for key in &self.deleted_uploads {
            tx.remove_uploads("key = ?", [key])?;
            tx.note_deleted_upload(key)?;
        }
        // The upload of a member who only lapsed must not be erased with them.
        for key in &self.ownerless_uploads {
            tx.execute("UPDATE uploads SET member = NULL WHERE key = ?", [key])?;
        }
        Ok(())
    }

    /// If `has_every_entry`, an entry that is missing here was withdrawn, and not lost to an earlier restore.
    fn apply_tokens(&self, tx: &Transaction, has_every_entry: bool) -> Result<usize> {
        let mut updated = 0;
        for (names, entries) in &tx.tokens()? {
            for &(id, old) in entries {
                let later = self.tokens.get(names).and_then(|later| {
                    later.iter().find(|&&(other, _)| other == id).or(later.last())
                });
                let new = match later {
                    Some(&(_, new)) => Some(new).filter(|new| !super::players::is_revoked(new)),
                    None if has_every_entry && self.contests.contains(&names.0) => None,
                    // A contest that was deleted by mistake comes back with its links.
                    None => continue,
                };
                match new {
                    Some(new) if new != old => tx.set_token_hash(id, new)?,
                    None if !super::players::is_revoked(&old) => tx.revoke_token(id)?,
                    _ => continue,
                }
                if self.unattached.contains(&id) {
                    tx.undo_claim(id)?;
                }
                updated += 1;
            }
        }
        Ok(updated)
    }

    fn apply_members(&self, tx: &Transaction, now: Moment) -> Result<()> {
        type Details = (i64, String, Option<String>);
        let details =
            || tx.rows::<Details>("SELECT id, name, team FROM members WHERE name IS NOT NULL", []);
        let earlier: HashSet<Details> = details()?.into_iter().collect();
        tx.execute("DELETE FROM devices", [])?;
        // Names are unique, and two members may have swapped theirs.
        for member in &self.members {
            tx.execute("UPDATE members SET name = NULL WHERE id = ?", [&member[0]])?;
        }
        for (table, rows) in [("members", &self.members), ("devices", &self.devices)] {
            for row in rows {
                let marks = vec!["?"; row.len()].join(", ");
                tx.execute(
                    &format!("REPLACE INTO {table} VALUES ({marks})"),
                    params_from_iter(row),
                )?;
            }
        }
        for &removed in &self.removed_members {
            tx.execute("INSERT OR IGNORE INTO removed_members VALUES (?, ?)", removed)?;
        }
        let changed: Vec<Details> =
            details()?.into_iter().filter(|member| !earlier.contains(member)).collect();
        // After a swap, the first pass finds one of the two names still taken.
        for (id, name, _) in changed.iter().chain(&changed) {
            tx.rename_entries(MemberId(*id), name, now)?;
        }
        for (id, _, team) in changed {
            tx.set_team(MemberId(id), team.as_deref())?;
            tx.refresh_member(MemberId(id))?;
        }
        Ok(())
    }
}
