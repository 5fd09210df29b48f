//! Inviting players, and replacing their links.

use std::collections::HashSet;

use replay2048_contest::Phase;
use replay2048_record::seal::ContestName;
use rusqlite::Connection;
use serde::Serialize;

use super::Referee;
use crate::store::contests::{self, Contest};
use crate::store::{self, Error, Stored, names, players};

/// One player's way in.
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
    /// Invites the players who have no link, or none of them if any name is unfit or looks like
    /// another. A name that is given twice counts once.
    ///
    /// A player who has a link keeps it, and it is given again. The result leaves them out if that
    /// is impossible, because they joined by open entry or a release that kept no seed invited them.
    pub fn invite(
        &self,
        contest: ContestName,
        names: &[impl AsRef<str>],
    ) -> Result<Vec<Invitation>, Error> {
        self.invite_all(contest, names, false)
    }

    /// As [`Referee::invite`], but each player gets a new link in place of any other, and keeps
    /// their games.
    pub fn replace_links(
        &self,
        contest: ContestName,
        names: &[impl AsRef<str>],
    ) -> Result<Vec<Invitation>, Error> {
        self.invite_all(contest, names, true)
    }

    /// The players who hold an invitation, the first to be added first.
    pub fn invited_players(&self, contest: ContestName) -> Result<Vec<String>, Error> {
        Ok(players::invited(&self.db, &contests::named(&self.db, contest)?)?)
    }

    fn invite_all(
        &self,
        contest: ContestName,
        names: &[impl AsRef<str>],
        replaces: bool,
    ) -> Result<Vec<Invitation>, Error> {
        self.change(|db| {
            let contest = contests::named(db, contest)?;
            if contest.phase(store::clock::now(db)?) == Phase::Closed {
                return Err(Error::Closed(contest.terms.name).into());
            }
            store::announce_change(db)?;
            let (mut invitations, mut seen) = (Vec::new(), HashSet::new());
            for name in names {
                let (id, player) = identify(db, &contest, name.as_ref())?;
                if seen.insert(player.clone()) {
                    invitations.extend(self.invite_one(db, &contest, id, player, replaces)?);
                }
            }
            Ok(invitations)
        })
    }

    fn invite_one(
        &self,
        db: &Connection,
        contest: &Contest,
        id: Option<i64>,
        player: String,
        replaces: bool,
    ) -> Stored<Option<Invitation>> {
        let signer = &self.folder.signer;
        let status = match id {
            Some(id) if !players::is_revoked(db, id)? => {
                if !replaces {
                    let (token, status) =
                        (players::token_of(db, signer, id)?, LinkStatus::Unchanged);
                    return Ok(token.map(|token| Invitation { player, token, status }));
                }
                LinkStatus::Replaced
            }
            _ => LinkStatus::New,
        };
        let token = players::invite(db, signer, contest, &player)?;
        Ok(Some(Invitation { player, token, status }))
    }
}

/// The id of the player with this name, unless they are new, and the name as the contest spells it.
fn identify(db: &Connection, contest: &Contest, name: &str) -> Stored<(Option<i64>, String)> {
    let alike = names::look_alikes(db, contest, name)?;
    // A stored name may break today's rule, so only a new one is checked.
    if let Some((id, player)) = players::with_same_name(&alike, name)? {
        return Ok((Some(id), player));
    }
    let name = names::checked(name)?;
    match alike.into_iter().next() {
        Some((_, other)) => Err(Error::LookAlike { name, other }.into()),
        None => Ok((None, name)),
    }
}
