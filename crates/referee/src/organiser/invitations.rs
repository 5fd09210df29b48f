//! Inviting players, and replacing their links.

use std::collections::HashSet;

use replay2048_contest::Phase;
use replay2048_record::seal::ContestName;
use serde::Serialize;

use super::Referee;
use crate::store::contests::Contest;
use crate::store::{Transaction, names};
use crate::{Error, Result};

/// One player's invitation to a contest.
#[derive(Clone)]
pub struct Invitation {
    /// The name that their games are sealed under.
    pub player: String,
    /// The secret for their [`Link`](replay2048_contest::Link).
    pub token: String,
    /// Whether the token is new.
    pub status: LinkStatus,
}

/// What inviting a player did to their link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LinkStatus {
    /// They had no link that worked.
    New,
    /// They keep the link that they had.
    Unchanged,
    /// The link that they had no longer works.
    Replaced,
}

impl Referee {
    /// Invites the players who have no link. It invites no one if any name is invalid, looks like another,
    /// or is that of someone who joined with no invitation. A name that is given twice counts once. If the
    /// organiser has added a member of that name, the entry is theirs.
    ///
    /// A player who already has a link keeps it, and it is returned again. They are left out of the
    /// result if their invitation has no stored seed, from which to compute its token.
    pub fn invite(
        &self,
        contest: ContestName,
        names: &[impl AsRef<str>],
    ) -> Result<Vec<Invitation>> {
        self.invite_all(contest, names, false)
    }

    /// As [`Referee::invite`], but each player gets a new link in place of any other, and keeps
    /// their games. An entry is taken back from any member who attached it with the old link.
    pub fn replace_links(
        &self,
        contest: ContestName,
        names: &[impl AsRef<str>],
    ) -> Result<Vec<Invitation>> {
        self.invite_all(contest, names, true)
    }

    /// The players who hold an invitation, in the order in which they were added.
    pub fn invited_players(&self, contest: ContestName) -> Result<Vec<String>> {
        self.db.invited_players(&self.db.contest(contest)?)
    }

    fn invite_all(
        &self,
        contest: ContestName,
        names: &[impl AsRef<str>],
        replaces: bool,
    ) -> Result<Vec<Invitation>> {
        self.db.transaction(|tx| {
            let contest = tx.contest(contest)?;
            if contest.phase(tx.now()?) == Phase::Closed {
                return Err(Error::Closed(contest.terms.name));
            }
            tx.announce_change()?;
            let (mut invitations, mut seen) = (Vec::new(), HashSet::new());
            for name in names {
                let (id, player) = identify(tx, &contest, name.as_ref())?;
                if seen.insert(player.clone()) {
                    invitations.extend(self.invite_one(tx, &contest, id, player, replaces)?);
                }
            }
            Ok(invitations)
        })
    }

    fn invite_one(
        &self,
        tx: &Transaction,
        contest: &Contest,
        id: Option<i64>,
        player: String,
        replaces: bool,
    ) -> Result<Option<Invitation>> {
        let signer = &self.folder.signer;
        let id = match id {
            Some(id) if !tx.is_invited(id)? => {
                return Err(Error::Stranger { contest: contest.terms.name, player });
            }
            Some(id) => id,
            None => new_entry(tx, contest, &player)?,
        };
        let status = match tx.has_token(id)? {
            false => LinkStatus::New,
            true if replaces => LinkStatus::Replaced,
            true => {
                let (token, status) = (tx.invitation_token(signer, id)?, LinkStatus::Unchanged);
                return Ok(token.map(|token| Invitation { player, token, status }));
            }
        };
        tx.undo_claim(id)?;
        let token = tx.invite_player(signer, id)?;
        Ok(Some(Invitation { player: tx.entry_name(id)?, token, status }))
    }
}

/// Returns the id of the player with this name (`None` if they are new), and the name as the
/// contest spells it.
fn identify(tx: &Transaction, contest: &Contest, name: &str) -> Result<(Option<i64>, String)> {
    let alike = tx.look_alikes(contest, name)?;
    // A stored name may break today's rule, so only a new one is checked.
    if let Some((id, player)) = names::with_same_name(&alike, name)? {
        return Ok((Some(id), player));
    }
    let name = names::checked(name)?;
    match alike.into_iter().next() {
        Some((_, other)) => Err(Error::LookAlike { name, other }),
        None if tx.member_named(&name)?.is_some() => Ok((None, name)),
        // A roster still has the name that a player had before a rename.
        None => Ok(tx
            .entry_invited_as(contest, &name)?
            .map_or((None, name), |(id, now)| (Some(id), now))),
    }
}

/// A member who joined by themselves could be anyone, so an invitation does not go to them by name.
fn new_entry(tx: &Transaction, contest: &Contest, name: &str) -> Result<i64> {
    let Some(member) = tx.member_named(name)?.filter(|member| member.is_invited) else {
        return tx.add_entry(contest, name, tx.now()?);
    };
    match tx.entry_of(member.id, contest)? {
        Some((entry, _)) => Ok(entry),
        None => Ok(tx.enter(&member, contest, tx.now()?)?.0),
    }
}
