//! Inviting players, and replacing their links.

use std::collections::HashSet;

use replay2048_contest::Phase;
use replay2048_record::seal::ContestName;
use serde::Serialize;

use super::Referee;
use crate::store::contests::Contest;
use crate::store::{Transaction, names, players};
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
    /// Invites the players who have no link. It invites no one if any name is invalid, or looks
    /// like another. A name that is given twice counts once.
    ///
    /// A player who already has a link keeps it, and it is returned again. They are left out of the
    /// result if their token cannot be recomputed, because they joined by open entry or their
    /// invitation has no stored seed.
    pub fn invite(
        &self,
        contest: ContestName,
        names: &[impl AsRef<str>],
    ) -> Result<Vec<Invitation>> {
        self.invite_all(contest, names, false)
    }

    /// As [`Referee::invite`], but each player gets a new link in place of any other, and keeps
    /// their games.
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
        let status = match id {
            Some(id) if !tx.is_token_revoked(id)? => {
                if !replaces {
                    let (token, status) = (tx.invitation_token(signer, id)?, LinkStatus::Unchanged);
                    return Ok(token.map(|token| Invitation { player, token, status }));
                }
                LinkStatus::Replaced
            }
            _ => LinkStatus::New,
        };
        let token = tx.invite_player(signer, contest, &player)?;
        Ok(Some(Invitation { player, token, status }))
    }
}

/// Returns the id of the player with this name (`None` if they are new), and the name as the
/// contest spells it.
fn identify(tx: &Transaction, contest: &Contest, name: &str) -> Result<(Option<i64>, String)> {
    let alike = tx.look_alikes(contest, name)?;
    // A stored name may break today's rule, so only a new one is checked.
    if let Some((id, player)) = players::with_same_name(&alike, name)? {
        return Ok((Some(id), player));
    }
    let name = names::checked(name)?;
    match alike.into_iter().next() {
        Some((_, other)) => Err(Error::LookAlike { name, other }),
        None => Ok((None, name)),
    }
}
