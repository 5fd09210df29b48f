//! Members and guests.

use std::time::Duration;

use replay2048_contest::Phase;
use replay2048_contest::club::MemberId;
use replay2048_contest::names::{self, Appearance, search_key};
use replay2048_record::Moment;
use serde::Serialize;
use serde_with::{As, DisplayFromStr};

use super::names::{checked, only_match, with_same_name};
use super::{Database, Transaction, millis_of, moment_of, random};
use crate::{Error, Result, limits};

/// One person on this server.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub(crate) id: MemberId,
    /// It is `None` for a guest.
    pub(crate) name: Option<String>,
    pub(crate) team: Option<String>,
    /// Whether the organiser added them.
    pub(crate) is_invited: bool,
}

impl Member {
    pub(crate) fn is_guest(&self) -> bool {
        self.name.is_none()
    }

    /// Their name, or what stands for a guest's.
    pub(crate) fn shown_name(&self) -> String {
        self.name.clone().unwrap_or_else(|| names::of_guest(self.id))
    }
}

/// A member, as `member list --json` prints them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MemberRow {
    /// Their name.
    pub player: String,
    /// Their id.
    pub member: MemberId,
    /// Their team.
    pub team: Option<String>,
    /// Whether the organiser added them. Otherwise they joined by themselves.
    pub invited: bool,
    /// When they joined.
    #[serde(with = "As::<DisplayFromStr>")]
    pub joined: Moment,
    /// When they last came, to within an hour, on a device that is still signed in.
    #[serde(with = "As::<Option<DisplayFromStr>>")]
    pub seen: Option<Moment>,
    /// How many devices are signed in, not counting links.
    pub devices: u32,
    /// How many sealed games they have.
    pub games: u32,
}

/// Why no member has a name that the organiser once added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FormerMember {
    /// They have this name now.
    Renamed(String),
    /// They have been removed.
    Removed,
}

fn name_hash(name: &str) -> [u8; 32] {
    super::tokens::hash(&names::normalize(name))
}

impl Database {
    /// How many members with a name have ever been removed.
    pub(crate) fn count_removed_members(&self) -> Result<u32> {
        self.value("SELECT count(*) FROM removed_members", [])
    }

    pub(crate) fn member(&self, id: MemberId) -> Result<Option<Member>> {
        let query = "SELECT name, team, is_invited FROM members WHERE id = ?";
        let row = self.optional_row(query, [id.0])?;
        Ok(row.map(|(name, team, is_invited)| Member { id, name, team, is_invited }))
    }

    /// The id and name of each member whose name is this one, or looks like it.
    pub(crate) fn members_like(&self, name: &str) -> Result<Vec<(i64, String)>> {
        let Appearance { shape, caseless } = Appearance::of(name);
        self.rows(
            "SELECT id, name FROM members WHERE shape_key = ?
             UNION SELECT id, name FROM members WHERE caseless_key = ?",
            (shape, caseless),
        )
    }

    /// The member with exactly this name.
    pub(crate) fn member_named(&self, name: &str) -> Result<Option<Member>> {
        let found = with_same_name(&self.members_like(name)?, name)?;
        found.map_or(Ok(None), |(id, _)| self.member(MemberId(id)))
    }

    /// The member whom a visitor means: by their name in any case and without accents, or by their id.
    pub(crate) fn member_called(&self, name: &str) -> Result<Option<Member>> {
        let alike = self.members_like(name)?;
        let found = alike.iter().find(|(_, other)| search_key(other) == search_key(name));
        let id = name.parse().ok().or(found.map(|&(id, _)| MemberId(id)));
        Ok(id.map_or(Ok(None), |id| self.member(id))?.filter(|member| !member.is_guest()))
    }

    /// The member whom the organiser means. `name` may differ in anything that a search ignores,
    /// unless it then matches several members.
    pub(crate) fn find_member(&self, name: &str) -> Result<Member> {
        if let Some(member) = self.member_named(name)? {
            return Ok(member);
        }
        let all = self.rows("SELECT id, name FROM members WHERE name IS NOT NULL", [])?;
        let found = only_match(&all, name, search_key)?.filter(|_| !search_key(name).is_empty());
        let found = found.map_or(Ok(None), |(id, _)| self.member(MemberId(id)))?;
        found.ok_or_else(|| Error::NoMember(name.trim().into()))
    }

    /// What became of the member whom the organiser added under this name, if no one has it now.
    pub(crate) fn former_member(&self, name: &str) -> Result<Option<FormerMember>> {
        if self.member_named(name)?.is_some() {
            return Ok(None);
        }
        let query = "SELECT name FROM members WHERE added_as = ?1
            UNION ALL SELECT NULL FROM removed_members WHERE added_as = ?1 LIMIT 1";
        let found: Option<Option<String>> = self.optional_value(query, [name_hash(name)])?;
        Ok(found.map(|name| name.map_or(FormerMember::Removed, FormerMember::Renamed)))
    }

    /// Every member but the guests, in the order of their names.
    pub(crate) fn member_rows(&self) -> Result<Vec<MemberRow>> {
        let rows = self.rows(
            "SELECT name, id, team, is_invited, joined,
                (SELECT max(used) FROM devices WHERE member = members.id),
                (SELECT count(*) FROM devices WHERE member = members.id AND token_seed IS NULL AND expires IS NULL),
                (SELECT count(*) FROM attempts WHERE member = members.id)
             FROM members WHERE name IS NOT NULL",
            [],
        )?;
        let row = |(player, id, team, invited, joined, seen, devices, games)| {
            let (joined, seen) = (moment_of(joined), Option::map(seen, moment_of));
            MemberRow { player, member: MemberId(id), team, invited, joined, seen, devices, games }
        };
        let mut rows: Vec<MemberRow> = rows.into_iter().map(row).collect();
        rows.sort_by_cached_key(|row| search_key(&row.player));
        Ok(rows)
    }

    /// The ids and names of a team's members, in the order of their names.
    pub(crate) fn team_members(&self, team: &str) -> Result<Vec<(MemberId, String)>> {
        let mut rows: Vec<(i64, String)> =
            self.rows("SELECT id, name FROM members WHERE team = ? AND name IS NOT NULL", [team])?;
        rows.sort_by_cached_key(|(_, name)| search_key(name));
        Ok(rows.into_iter().map(|(id, name)| (MemberId(id), name)).collect())
    }

    /// Checks a name for a member, and returns it normalized. It may look like no one's but `owner`'s.
    fn free_member_name(&self, typed: &str, owner: Option<MemberId>) -> Result<String> {
        let name = checked(typed)?;
        // `/u/..` is another page, and `/u/ID` is another member's.
        if name.chars().all(|symbol| symbol == '.') || search_key(&name).parse::<MemberId>().is_ok()
        {
            return Err(Error::ReservedName(name));
        }
        match self.members_like(&name)?.into_iter().find(|&(id, _)| Some(MemberId(id)) != owner) {
            Some((_, other)) => Err(Error::NameTaken { name, other }),
            None => Ok(name),
        }
    }

    /// Checks a team's name. If some member's team differs from it only in case or accents, it is that.
    fn team_name(&self, typed: &str) -> Result<String> {
        // A browser would take `.` or `..` in the address of a team's page for a step along the path.
        let name = checked(typed).ok().filter(|name| !name.chars().all(|symbol| symbol == '.'));
        let name = name.ok_or_else(|| Error::TeamName(typed.trim().into()))?;
        let teams = self.values("SELECT DISTINCT team FROM members WHERE team IS NOT NULL", [])?;
        let is_same = |team: &String| search_key(team) == search_key(&name);
        Ok(teams.into_iter().find(is_same).unwrap_or(name))
    }

    pub(crate) fn password_hash(&self, member: MemberId) -> Result<Option<String>> {
        let query = "SELECT password_hash FROM members WHERE id = ?";
        Ok(self.optional_value(query, [member.0])?.flatten())
    }

    pub(crate) fn has_played(&self, member: MemberId) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT 1 FROM players JOIN attempts ON player = players.id
             WHERE players.member = ? AND NOT is_untouched)",
            [member.0],
        )
    }

    /// How many guests and unused names are waiting to lapse.
    pub(crate) fn count_lapsing_members(&self) -> Result<u32> {
        self.value("SELECT count(*) FROM members WHERE lapses IS NOT NULL", [])
    }
}

impl Transaction<'_> {
    /// Adds a member whom the organiser has named.
    pub(crate) fn add_invited_member(&self, name: &str, now: Moment) -> Result<Member> {
        let member = self.add_member(Some(name), None, now)?;
        self.execute(
            "UPDATE members SET added_as = ? WHERE id = ?",
            (name_hash(name), member.id.0),
        )?;
        Ok(member)
    }

    /// Adds a visitor, who is a guest if they give no name.
    pub(crate) fn add_visitor(&self, name: Option<&str>, now: Moment) -> Result<Member> {
        let kept = if name.is_some() { limits::IDLE_MEMBER_KEPT } else { limits::UNUSED_NAME_KEPT };
        self.add_member(name, Some(kept), now)
    }

    fn add_member(
        &self,
        name: Option<&str>,
        kept: Option<Duration>,
        now: Moment,
    ) -> Result<Member> {
        let name = name.map(|name| self.free_member_name(name, None)).transpose()?;
        let (id, is_invited) = (MemberId(i64::from_le_bytes(random()?)), kept.is_none());
        self.execute(
            "INSERT INTO members (id, is_invited, joined, lapses) VALUES (?, ?, ?, ?)",
            (id.0, is_invited, millis_of(now), kept.map(|kept| millis_of(now.after(kept)))),
        )?;
        name.iter().try_for_each(|name| self.store_member_name(id, name))?;
        Ok(Member { id, name, team: None, is_invited })
    }

    pub(super) fn store_member_name(&self, member: MemberId, name: &str) -> Result<()> {
        let Appearance { shape, caseless } = Appearance::of(name);
        let update = "UPDATE members SET name = ?, shape_key = ?, caseless_key = ? WHERE id = ?";
        self.execute(update, (name, shape, caseless, member.0)).map(drop)
    }

    /// Gives a member another name, or a guest their first. Returns it normalized.
    pub(crate) fn name_member(&self, member: &Member, name: &str, now: Moment) -> Result<String> {
        let name = self.free_member_name(name, Some(member.id))?;
        self.store_member_name(member.id, &name)?;
        self.rename_entries(member.id, &name, now)?;
        if member.is_guest() {
            self.refresh_member(member.id)?;
            self.postpone_lapse(member.id, now)?;
        }
        self.announce_change().map(|()| name)
    }

    /// Gives a member's entries their name. A guest stays out of any contest that has closed, since its
    /// standings are final.
    pub(super) fn rename_entries(&self, member: MemberId, name: &str, now: Moment) -> Result<()> {
        for (entry, contest) in self.entries_of(member)? {
            if !self.is_guest_entry(entry)? || contest.phase(now) != Phase::Closed {
                self.rename_entry(&contest, entry, name)?;
            }
        }
        Ok(())
    }

    /// Notes that a member has come or played. One who has both a name and a game never lapses.
    pub(crate) fn postpone_lapse(&self, member: MemberId, now: Moment) -> Result<()> {
        self.execute(
            "UPDATE members SET lapses = CASE
                WHEN name IS NOT NULL AND ?2 THEN NULL WHEN name IS NOT NULL OR ?2 THEN ?3 ELSE ?4 END
             WHERE id = ?1 AND lapses IS NOT NULL",
            (
                member.0,
                self.has_played(member)?,
                millis_of(now.after(limits::IDLE_MEMBER_KEPT)),
                millis_of(now.after(limits::UNUSED_NAME_KEPT)),
            ),
        )
        .map(drop)
    }

    /// Puts a member in a team, or in none, and returns its name. A contest that has closed keeps the team
    /// that they played for.
    pub(crate) fn set_team(&self, member: MemberId, team: Option<&str>) -> Result<Option<String>> {
        let team = team.map(|team| self.team_name(team)).transpose()?;
        self.execute("UPDATE members SET team = ? WHERE id = ?", (&team, member.0))?;
        let now = self.now()?;
        for (entry, contest) in self.entries_of(member)? {
            if contest.phase(now) != Phase::Closed {
                self.execute("UPDATE players SET team = ? WHERE id = ?", (&team, entry))?;
            }
        }
        self.announce_change().map(|()| team)
    }

    pub(crate) fn set_password_hash(&self, member: MemberId, hash: Option<&str>) -> Result<()> {
        self.execute("UPDATE members SET password_hash = ? WHERE id = ?", (hash, member.0))
            .map(drop)
    }
}
