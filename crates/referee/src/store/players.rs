//! A contest's players, and the tokens that are for that contest alone.

use replay2048_contest::names::{Appearance, search_key};
use replay2048_record::Moment;
use replay2048_record::seal::Signer;

use super::contests::Contest;
use super::names::{only_match, with_same_name};
use super::tokens::{hash, seeded_token};
use super::{Database, Transaction, millis_of, random};
use crate::{Error, Result};

/// An entry, and how its player has been let in.
#[derive(Clone)]
pub(crate) struct Player {
    pub(crate) id: i64,
    pub(crate) name: String,
    /// Whether they are kept off public lists.
    pub(crate) is_guest: bool,
    credential: Credential,
}

#[derive(Clone, Copy)]
enum Credential {
    /// The hash of the entry's own token.
    Token([u8; 32]),
    /// The id of a device of the entry's member.
    Device(i64),
}

/// The hash of an entry that has no token starts with this. The rest is random, since hashes must be unique.
const REVOKED: [u8; 16] = [0; 16];

pub(super) fn is_revoked(hash: &[u8; 32]) -> bool {
    hash.starts_with(&REVOKED)
}

fn revoked_hash() -> Result<[u8; 32]> {
    let mut hash: [u8; 32] = random()?;
    hash[..REVOKED.len()].copy_from_slice(&REVOKED);
    Ok(hash)
}

impl Database {
    /// The token that the player holds, if it came from their stored seed.
    pub(crate) fn invitation_token(&self, signer: &Signer, player: i64) -> Result<Option<String>> {
        let (seed, token_hash): (Option<[u8; 16]>, [u8; 32]) =
            self.row("SELECT token_seed, token_hash FROM players WHERE id = ?", [player])?;
        Ok(seed.map(|seed| seeded_token(signer, &seed)).filter(|token| hash(token) == token_hash))
    }

    pub(crate) fn player_with_token(
        &self,
        contest: &Contest,
        token: &str,
    ) -> Result<Option<Player>> {
        self.player(contest.id, Credential::Token(hash(token)))
    }

    /// The entry of the member whose device this is, unless it has been withdrawn.
    pub(crate) fn player_with_device(
        &self,
        contest: &Contest,
        device: i64,
    ) -> Result<Option<Player>> {
        self.player(contest.id, Credential::Device(device))
    }

    /// The player as they are now, or `None` if what let them in has been replaced or withdrawn.
    pub(crate) fn readmit(&self, contest: &Contest, player: &Player) -> Result<Option<Player>> {
        Ok(self.player(contest.id, player.credential)?.filter(|now| now.id == player.id))
    }

    fn player(&self, contest: i64, credential: Credential) -> Result<Option<Player>> {
        let row = match credential {
            Credential::Token(hash) => self.optional_row(
                "SELECT id, name, is_guest FROM players WHERE token_hash = ? AND contest = ?",
                (hash, contest),
            ),
            Credential::Device(device) => self.optional_row(
                "SELECT id, name, is_guest FROM players
                 WHERE member = (SELECT member FROM devices WHERE id = ?) AND contest = ? AND NOT is_withdrawn",
                (device, contest),
            ),
        };
        Ok(row?.map(|(id, name, is_guest)| Player { id, name, is_guest, credential }))
    }

    /// Finds the player whom the organiser means, and returns their id and their name as the
    /// contest spells it. `name` may differ in anything that a search ignores, unless it then
    /// matches several players.
    pub(crate) fn find_player(&self, contest: &Contest, name: &str) -> Result<(i64, String)> {
        let players = self.rows(
            "SELECT id, name FROM players WHERE contest = ? AND NOT is_guest AND NOT is_removed ORDER BY id",
            [contest.id],
        )?;
        let found = match with_same_name(&players, name)? {
            None if !search_key(name).is_empty() => only_match(&players, name, search_key)?,
            found => found,
        };
        found.ok_or_else(|| Error::NoPlayer {
            contest: contest.terms.name,
            player: name.trim().into(),
        })
    }

    /// The names of those who hold an invitation.
    pub(crate) fn invited_players(&self, contest: &Contest) -> Result<Vec<String>> {
        self.values(
            "SELECT name FROM players
             WHERE contest = ? AND is_invited AND substr(token_hash, 1, 16) != ? ORDER BY id",
            (contest.id, REVOKED),
        )
    }

    /// Whether the organiser let the player in, by an invitation or as a member.
    pub(crate) fn is_invited(&self, player: i64) -> Result<bool> {
        self.value("SELECT is_invited FROM players WHERE id = ?", [player])
    }

    /// Whether the standings show the player.
    pub(crate) fn is_listed(&self, player: i64) -> Result<bool> {
        self.value("SELECT is_listed FROM players WHERE id = ?", [player])
    }

    pub(crate) fn is_withdrawn(&self, player: i64) -> Result<bool> {
        self.value("SELECT is_withdrawn FROM players WHERE id = ?", [player])
    }

    /// The number of players who have joined this contest alone, by name.
    pub(crate) fn count_uninvited_players(&self, contest: &Contest) -> Result<u32> {
        self.value(
            "SELECT count(*) FROM players WHERE contest = ? AND NOT is_invited AND member IS NULL AND NOT is_removed",
            [contest.id],
        )
    }

    pub(crate) fn has_token(&self, player: i64) -> Result<bool> {
        Ok(!is_revoked(&self.value("SELECT token_hash FROM players WHERE id = ?", [player])?))
    }
}

impl Transaction<'_> {
    /// Adds an entry that has no token yet, and returns its id.
    pub(crate) fn add_entry(&self, contest: &Contest, name: &str, now: Moment) -> Result<i64> {
        let Appearance { shape, caseless } = Appearance::of(name);
        self.value(
            "INSERT INTO players (contest, name, first_name, shape_key, caseless_key, token_hash, is_invited, joined)
             VALUES (?1, ?2, ?2, ?3, ?4, ?5, 0, ?6) RETURNING id",
            (contest.id, name, shape, caseless, revoked_hash()?, millis_of(now)),
        )
    }

    /// Gives the player an invitation in place of any other token, and returns its token.
    pub(crate) fn invite_player(&self, signer: &Signer, player: i64) -> Result<String> {
        let seed = random()?;
        let token = seeded_token(signer, &seed);
        self.execute(
            "UPDATE players SET token_hash = ?, token_seed = ?, is_invited = 1, is_withdrawn = 0 WHERE id = ?",
            (hash(&token), seed, player),
        )?;
        Ok(token)
    }

    /// Adds a player who has come by open entry.
    pub(crate) fn add_uninvited_player(
        &self,
        contest: &Contest,
        name: &str,
        token: &str,
        now: Moment,
    ) -> Result<Player> {
        let (id, hash) = (self.add_entry(contest, name, now)?, hash(token));
        self.set_token_hash(id, hash)?;
        Ok(Player {
            id,
            name: name.to_owned(),
            is_guest: false,
            credential: Credential::Token(hash),
        })
    }

    pub(super) fn set_token_hash(&self, player: i64, hash: [u8; 32]) -> Result<()> {
        let update =
            "UPDATE players SET token_hash = ?, is_withdrawn = is_withdrawn AND ? WHERE id = ?";
        self.execute(update, (hash, is_revoked(&hash), player)).map(drop)
    }

    /// Leaves the entry with no token of its own. Its member's devices still play it.
    pub(super) fn revoke_token(&self, player: i64) -> Result<()> {
        self.set_token_hash(player, revoked_hash()?)
    }

    /// Leaves no way to play the entry.
    pub(crate) fn withdraw(&self, player: i64) -> Result<()> {
        self.execute("UPDATE players SET is_withdrawn = 1 WHERE id = ?", [player])?;
        self.revoke_token(player)
    }

    /// Disqualifies the player for a reason, or else reinstates them.
    pub(crate) fn set_disqualified(&self, player: i64, why: Option<&str>) -> Result<()> {
        let update = "UPDATE players SET disqualified = ? WHERE id = ?";
        self.execute(update, (why, player)).map(drop)
    }

    /// Makes the standings show the player from now on, unless they are a guest.
    pub(crate) fn list_player(&self, player: i64) -> Result<()> {
        self.execute("UPDATE players SET is_listed = 1 WHERE id = ? AND NOT is_guest", [player])
            .map(drop)
    }
}
