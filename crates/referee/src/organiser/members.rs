//! The club's settings, and adding, renaming and removing its members.

use std::collections::HashSet;
use std::path::PathBuf;

use replay2048_contest::club::{Club, MemberId};
use replay2048_contest::names::{normalize, search_key};
use replay2048_record::seal::ContestName;
use replay2048_record::text::counted;

use super::terms::check_text;
use super::{Played, Referee};
use crate::store::Transaction;
use crate::store::contests::Contest;
use crate::store::members::Member;
use crate::store::restore::replaced_databases;
use crate::{Error, FormerMember, MemberRow, Result, Settings};

/// A member, and perhaps their link.
#[derive(Clone)]
pub struct MemberWithLink {
    /// Their name, as the club spells it.
    pub player: String,
    /// Their id.
    pub member: MemberId,
    /// Their team.
    pub team: Option<String>,
    /// Whether the organiser added them. Someone who joined by themselves may not be the person meant.
    pub is_invited: bool,
    /// The secret for their [`MemberLink`](replay2048_contest::MemberLink).
    pub token: Option<String>,
}

impl MemberWithLink {
    fn new(token: Option<String>, member: Member) -> Self {
        let (player, Member { id, team, is_invited, .. }) = (member.shown_name(), member);
        Self { player, member: id, team, is_invited, token }
    }
}

/// Whom [`Referee::remove`] removed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Removed {
    /// Their name, as it was spelled.
    pub player: String,
    /// If they were no member, the contests that they had joined.
    pub contests: Vec<ContestName>,
    /// How many attempts they had.
    pub attempts: u32,
    /// The contests in which a player of their name remains, since that entry was not theirs.
    pub namesakes: Vec<ContestName>,
    /// The old databases that restores have left in the data folder, which are not changed.
    pub old_databases: Vec<PathBuf>,
}

impl Referee {
    /// The club's settings.
    pub fn club(&self) -> Result<Club> {
        self.db.club()
    }

    /// Changes the club's settings.
    pub fn set_club(&self, change: &Settings) -> Result<Club> {
        check_text(change.name.as_deref(), change.about.as_deref())?;
        self.db.transaction(|tx| tx.change_settings(change).and_then(|()| tx.club()))
    }

    /// Adds a member for each name that is no member's yet, in the team beside it. It adds no one if any
    /// name is invalid, or looks like another. A name that is given twice counts once. Those who were members
    /// already are left alone, and come back with no token.
    pub fn add_members(&self, people: &[(String, Option<String>)]) -> Result<Vec<MemberWithLink>> {
        self.db.transaction(|tx| {
            let (mut added, mut seen, now) = (Vec::new(), HashSet::new(), tx.now()?);
            for (name, team) in people.iter().filter(|(name, _)| seen.insert(normalize(name))) {
                if let Some(member) = tx.member_named(name)? {
                    added.push(MemberWithLink::new(None, member));
                    continue;
                }
                let mut member = tx.add_invited_member(name, now).map_err(as_look_alike)?;
                if team.is_some() {
                    member.team = tx.set_team(member.id, team.as_deref())?;
                }
                added.push(MemberWithLink::new(
                    Some(tx.add_link(&self.folder.signer, member.id, now)?),
                    member,
                ));
            }
            tx.announce_change().map(|()| added)
        })
    }

    /// What became of the member who was added under this name, if no one has it now.
    pub fn former_member(&self, name: &str) -> Result<Option<FormerMember>> {
        self.db.former_member(name)
    }

    /// Every member but the guests, in the order of their names.
    pub fn members(&self) -> Result<Vec<MemberRow>> {
        self.db.member_rows()
    }

    /// A member with the link that the organiser gave them, unless they have none or have revoked it.
    pub fn member_link(&self, name: &str) -> Result<MemberWithLink> {
        let member = self.db.find_member(name)?;
        Ok(MemberWithLink::new(self.db.link_token(&self.folder.signer, member.id)?, member))
    }

    /// Gives a member a new link, and signs out all their devices. Their other links and their password
    /// stop working too, since whoever has a lost device could have made those.
    pub fn relink(&self, name: &str) -> Result<MemberWithLink> {
        self.db.transaction(|tx| {
            let member = tx.find_member(name)?;
            tx.revoke_everything(member.id)?;
            Ok(MemberWithLink::new(
                Some(tx.add_link(&self.folder.signer, member.id, tx.now()?)?),
                member,
            ))
        })
    }

    /// Renames a member everywhere but in their seals. Returns the old name and the new, as the club spells
    /// them.
    pub fn rename(&self, old: &str, new: &str) -> Result<(String, String)> {
        self.db.transaction(|tx| {
            let member = tx.find_member(old)?;
            Ok((member.shown_name(), tx.name_member(&member, new, tx.now()?)?))
        })
    }

    /// Puts a member in a team, or in none. Returns both names as the club spells them.
    pub fn set_team(&self, name: &str, team: Option<&str>) -> Result<(String, Option<String>)> {
        self.db.transaction(|tx| {
            let member = tx.find_member(name)?;
            Ok((member.shown_name(), tx.set_team(member.id, team)?))
        })
    }

    /// Makes a player's entry in a contest a member's. Returns the member's name and the player's.
    pub fn attach(
        &self,
        name: &str,
        contest: ContestName,
        player: &str,
    ) -> Result<(String, String)> {
        self.db.transaction(|tx| {
            let (member, contest) = (tx.find_member(name)?, tx.contest(contest)?);
            let (entry, player) = tx.find_player(&contest, player)?;
            tx.attach(&member, &contest, entry)?;
            tx.confirm_entry(entry).map(|()| (member.shown_name(), player))
        })
    }

    /// Erases a member's name, games and uploads. If no member has the name, or `contest` is given, it erases
    /// instead the players of that name who are no members, in every contest or in that one.
    pub fn remove(
        &self,
        name: &str,
        contest: Option<ContestName>,
        played: Played,
    ) -> Result<Removed> {
        let removed = self.db.transaction(|tx| {
            let only = contest.map(|contest| tx.contest(contest)).transpose()?;
            let (entries, now) = (unattached_entries(tx, name, only.as_ref())?, tx.now()?);
            let is_exact = entries.iter().any(|(_, player, _)| *player == normalize(name));
            let member = match tx.member_named(name)? {
                _ if only.is_some() => None,
                None if is_exact => None,
                None if !entries.is_empty() => tx.find_member(name).ok(),
                _ => Some(tx.find_member(name)?),
            };
            let mut removed = Removed::default();
            if let Some(member) = &member {
                removed.player = member.shown_name();
                removed.namesakes = entries.iter().map(|(.., it)| it.terms.name).collect();
                removed.attempts = tx.remove_member(&self.folder.signer, member.id, now)?;
            } else if let (Some(contest), []) = (contest, &entries[..]) {
                return Err(Error::NoStranger { contest, player: name.trim().into() });
            }
            for (entry, player, contest) in entries.into_iter().filter(|_| member.is_none()) {
                removed.attempts += tx.remove_entry(&self.folder.signer, &contest, entry, now)?;
                removed.contests.push(contest.terms.name);
                removed.player = player;
            }
            if removed.attempts > 0 && played == Played::Keep {
                let who = match removed.contests.len() {
                    0 => removed.player,
                    contests => format!("{} from {}", removed.player, counted(contests, "contest")),
                };
                return Err(Error::WouldErase { who, attempts: removed.attempts });
            }
            tx.recount_open_attempts()?;
            tx.announce_change().map(|()| removed)
        })?;
        self.db.empty_log()?;
        Ok(Removed { old_databases: replaced_databases(&self.folder.path), ..removed })
    }
}

/// The entries of no member's with this name. If none has exactly that, case and accents may differ.
fn unattached_entries(
    tx: &Transaction,
    name: &str,
    only: Option<&Contest>,
) -> Result<Vec<(i64, String, Contest)>> {
    let mut entries = tx.unattached_entries()?;
    entries.retain(|&(_, _, contest)| only.is_none_or(|only| only.id == contest));
    let has_exact = entries.iter().any(|(_, player, _)| normalize(player) == normalize(name));
    let key = if has_exact || search_key(name).is_empty() { normalize } else { search_key };
    let wanted = key(name);
    let matches = entries.into_iter().filter(|(_, player, _)| key(player) == wanted);
    matches.map(|(id, player, contest)| Ok((id, player, tx.contest_with_id(contest)?))).collect()
}

/// In a roster, a name that is taken is more often the same person, spelled in another way.
fn as_look_alike(error: Error) -> Error {
    match error {
        Error::NameTaken { name, other } => Error::LookAlike { name, other },
        error => error,
    }
}
