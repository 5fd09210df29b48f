use std::path::Path;
use std::time::{Duration, Instant};

use replay2048_record::seal::{ContestName, RefereeKey};
use replay2048_record::{Moment, limits};
use rusqlite::Connection;
use serde::Serialize;

use crate::store::contests::{self, Contest};
use crate::store::moves::Recent;
use crate::store::{self, Error, Folder, Stored, players, results, uploads};
use crate::{BaseUrl, Count, Listing, Phase, StandingRow, Terms, Upload, export, standings};

/// A data folder, as its organiser works on it. That is safe while a server runs on it.
///
/// ```
/// use replay2048_referee::{Referee, Terms};
///
/// # let folder = tempfile::tempdir()?;
/// let referee = Referee::open(folder.path())?;
/// let name = "spring".parse()?;
/// referee.create(&Terms::new(name))?;
/// let invitations = referee.invite(name, &["ada", "bo"])?;
/// assert_ne!(invitations[0].token, invitations[1].token);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Referee {
    pub(crate) folder: Folder,
    pub(crate) db: Connection,
}

/// One player's way in. The token is not stored, and cannot be shown again.
#[derive(Clone)]
#[non_exhaustive]
pub struct Invitation {
    /// The name that their games are sealed under.
    pub player: String,
    /// The secret for their [`Link`](crate::Link).
    pub token: String,
    /// Whether they had a token already, which no longer works.
    pub is_replacement: bool,
    /// Whether they are new, and their name is easy to mistake for another player's.
    pub has_look_alike: bool,
}

/// A contest, and how much has been played in it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Overview {
    /// The contest.
    #[serde(flatten)]
    pub listing: Listing,
    /// Players who were invited or have joined.
    pub players: u32,
    /// Attempts that have started.
    pub attempts_used: u32,
    /// Those of them that have no seal yet.
    pub under_way: u32,
}

impl Referee {
    /// Opens a data folder. A new one is given a key, and an open contest named `lobby`.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let (folder, db) = Folder::open(folder)?;
        Ok(Self { folder, db })
    }

    /// Whether the folder holds a referee, so that [`Referee::open`] would not create one.
    pub fn exists(folder: &Path) -> Result<bool, Error> {
        Folder::exists(folder)
    }

    /// Whether opening it made the data folder's database, so that it has had no contest before.
    pub fn is_new(&self) -> bool {
        self.folder.is_new
    }

    /// The public key, for announcing.
    pub fn key(&self) -> RefereeKey {
        self.folder.signer.key()
    }

    /// Where a server on this folder was last reached, if one has run.
    pub fn url(&self) -> Result<Option<BaseUrl>, Error> {
        Ok(store::url(&self.db)?)
    }

    /// The public URL that the last server on this folder was given, if it had one.
    pub fn public_url(&self) -> Result<Option<BaseUrl>, Error> {
        Ok(store::public_url(&self.db)?)
    }

    /// Makes a contest.
    pub fn create(&self, terms: &Terms) -> Result<(), Error> {
        check_terms(terms).map_err(Error::Terms)?;
        self.change(|db| contests::create(db, terms))
    }

    /// Gives each player a new token, or none of them if any name is unfit. A name that is given
    /// twice counts once.
    pub fn invite(
        &self,
        contest: ContestName,
        names: &[impl AsRef<str>],
    ) -> Result<Vec<Invitation>, Error> {
        let names = names.iter().map(|name| players::checked_name(name.as_ref()));
        let (mut names, mut seen) =
            (names.collect::<Result<Vec<_>, _>>()?, std::collections::HashSet::new());
        names.retain(|&name| seen.insert(name));
        self.change(|db| {
            let contest = contests::named(db, contest)?;
            if contest.phase(Moment::now()) == Phase::Closed {
                return Err(Error::Closed(contest.terms.name).into());
            }
            store::announce_change(db)?;
            let invite = |name: &str| {
                let is_replacement = players::named(db, &contest, name)?.is_some();
                let has_look_alike =
                    !is_replacement && players::has_look_alike(db, &contest, name)?;
                let token = players::random_token()?;
                let player = players::set_token(db, &contest, name, &token, true)?;
                Ok(Invitation { player: player.name, token, is_replacement, has_look_alike })
            };
            names.into_iter().map(invite).collect()
        })
    }

    /// Every contest, the oldest first.
    pub fn contests(&self) -> Result<Vec<Overview>, Error> {
        contests::all(&self.db)?
            .into_iter()
            .map(|contest| self.overview(contest.terms.name))
            .collect()
    }

    /// One contest.
    pub fn overview(&self, name: ContestName) -> Result<Overview, Error> {
        let contest = self.up_to_date(name)?;
        let (players, attempts_used, under_way) = results::tally(&self.db, &contest)?;
        Ok(Overview { listing: contest.listing(self.key()), players, attempts_used, under_way })
    }

    /// Closes a contest for good, and seals its attempts under way. Gives their number.
    pub fn close(&self, name: ContestName) -> Result<usize, Error> {
        self.change(|db| {
            let (contest, recent) = (contests::named(db, name)?, &mut Recent::load(db)?);
            contests::settle(db, &self.folder.signer, recent, &contest, Moment::now())
        })
    }

    /// Takes a player's rank away. The reason is shown in the standings.
    pub fn disqualify(&self, contest: ContestName, player: &str, why: &str) -> Result<(), Error> {
        let why = Some(why.trim()).filter(|why| (1..=limits::NOTE_BYTES).contains(&why.len()));
        self.decide(contest, player, Some(why.ok_or(Error::Reason)?))
    }

    /// Undoes a disqualification. Both decisions stay on record.
    pub fn reinstate(&self, contest: ContestName, player: &str) -> Result<(), Error> {
        self.decide(contest, player, None)
    }

    fn decide(
        &self,
        contest: ContestName,
        player: &str,
        disqualified: Option<&str>,
    ) -> Result<(), Error> {
        self.change(|db| {
            let id = players::named(db, &contests::named(db, contest)?, player.trim())?;
            let id = id.ok_or_else(|| Error::NoPlayer { contest, player: player.to_owned() })?;
            if disqualified.is_none() && !players::is_disqualified(db, id)? {
                return Err(Error::NotDisqualified(player.to_owned()).into());
            }
            players::decide(db, id, disqualified, Moment::now())
        })
    }

    /// The standings. Up to `patience` is spent on games that count and have not been studied for
    /// flags yet; any that are left show in [`StandingRow::awaiting_flags`].
    pub fn standings(
        &self,
        name: ContestName,
        patience: Duration,
    ) -> Result<Vec<StandingRow>, Error> {
        let contest = self.up_to_date(name)?;
        let deadline = Instant::now() + patience.min(Duration::from_secs(u32::MAX.into()));
        let (placings, studied) = results::standings(&self.db, &contest, deadline)?;
        if !studied.is_empty() {
            // They only save work next time, so a full disk need not hide the standings.
            let _ = self.change(|db| results::store_findings(db, &studied));
        }
        Ok(standings::rows(&placings))
    }

    /// Writes what [`export::check`] reads, and pages of the standings and the games that count,
    /// over an earlier export of this contest, but never of another. Gives the number of games.
    pub fn export(&self, name: ContestName, folder: &Path) -> Result<usize, Error> {
        let (now, signer) = (Moment::now(), &self.folder.signer);
        let name = self.up_to_date(name)?.terms.name;
        if export::holds_another(folder, self.key(), name) {
            return Err(Error::OtherExport(folder.into()));
        }
        let copy = |db: &Connection| {
            let _snapshot = db.unchecked_transaction()?;
            export::write::copy_games(db, signer, &contests::named(db, name)?, folder, now)
        };
        copy(&self.db)?.finish(signer, folder)
    }

    /// The games that have been sent to the site, the oldest first.
    pub fn uploads(&self) -> Result<Vec<Upload>, Error> {
        Ok(uploads::all(&self.db)?)
    }

    /// Deletes an upload, by its game's id. Its link then leads nowhere, unless it is sent again.
    pub fn remove_upload(&self, id: &str) -> Result<(), Error> {
        self.change(|db| uploads::remove(db, id))
    }

    /// Seals what was under way at the close, in case no server was running then.
    fn up_to_date(&self, name: ContestName) -> Result<Contest, Error> {
        if contests::named(&self.db, name)?.is_due(Moment::now()) {
            self.close(name)?;
        }
        Ok(contests::named(&self.db, name)?)
    }

    fn change<T>(&self, make: impl FnOnce(&Connection) -> Stored<T>) -> Result<T, Error> {
        Ok(store::change(&self.db, make)?)
    }
}

fn check_terms(terms: &Terms) -> Result<(), &'static str> {
    let now = Moment::now();
    match terms.count {
        _ if terms.closes.is_some_and(|closes| closes <= now) => Err("the close is in the past"),
        _ if terms.announced_close.is_some() => Err("a new contest has not been closed early"),
        _ if terms.opens.zip(terms.closes).is_some_and(|(opens, closes)| closes <= opens) => {
            Err("it would close before it opens")
        }
        Count::Mean(games) if terms.attempts.is_some_and(|attempts| attempts < games) => {
            Err("the mean is of more games than there are attempts")
        }
        // Each move adds at most 4 to the sum of the tiles.
        Count::Race(tile)
            if tile > terms.size.move_bound() || tile > 2 * crate::limits::MOVES as u64 =>
        {
            Err("no game on this board can reach that tile")
        }
        _ => Ok(()),
    }
}
