//! What an organiser does to a data folder.

mod decisions;
mod invitations;
pub mod roster;
mod terms;

use std::path::Path;
use std::time::{Duration, Instant};

use replay2048_record::seal::{ContestName, RefereeKey};
use replay2048_record::{Moment, Overwrite};
use serde::Serialize;

pub use self::decisions::Uninvited;
pub use self::invitations::{Invitation, LinkStatus};
pub use self::terms::Played;
use replay2048_contest::{BaseUrl, Decision, Listing, Phase, StandingRow, standings};

use crate::store::{self, DataFolder, Database};
use crate::{Restored, Result, Upload, export};

/// A data folder, as its organiser works on it. That is safe while a server runs on it.
///
/// ```
/// use replay2048_contest::Terms;
/// use replay2048_referee::Referee;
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
    pub(crate) folder: DataFolder,
    pub(crate) db: Database,
}

/// A contest, and how much has been played in it.
#[derive(Clone, Debug, Serialize)]
pub struct Overview {
    /// The contest.
    #[serde(flatten)]
    pub listing: Listing,
    /// Players who were invited or have joined.
    pub players: u32,
    /// Attempts that have started, and are not void.
    pub attempts_used: u32,
    /// Those of them that have not ended.
    pub under_way: u32,
}

impl Referee {
    /// Opens a data folder. A new one is given a key, and an open contest named `lobby`.
    pub fn open(folder: &Path) -> Result<Self> {
        let (folder, db) = DataFolder::open(folder)?;
        Ok(Self { folder, db })
    }

    /// Whether the folder holds a referee, so that [`Referee::open`] would not create one.
    pub fn exists(folder: &Path) -> Result<bool> {
        DataFolder::exists(folder)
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
    pub fn url(&self) -> Result<Option<BaseUrl>> {
        self.db.url()
    }

    /// The public URL that the last server on this folder was given, if it had one.
    pub fn public_url(&self) -> Result<Option<BaseUrl>> {
        self.db.public_url()
    }

    /// The time by which contests open and close. It is the system's, unless that has just jumped
    /// under a running server.
    pub fn now(&self) -> Result<Moment> {
        self.db.now()
    }

    /// Writes a folder's whole referee, with its private key, to one file. It changes nothing in the
    /// folder, and a running server is not held up.
    pub fn back_up(folder: &Path, file: &Path, overwrite: Overwrite) -> Result<()> {
        store::backup::write(folder, file, overwrite)
    }

    /// Makes a backup the folder's database, and opens it. No server may be running on the folder.
    /// [`Referee::restored`] then says what was done.
    pub fn restore(file: &Path, folder: &Path) -> Result<Self> {
        let (replaced, links_updated) = store::restore::put_in_place(file, folder)?;
        let mut referee = Self::open(folder)?;
        let restored = referee.folder.restored.get_or_insert_default();
        (restored.replaced, restored.links_updated) = (replaced, links_updated);
        Ok(referee)
    }

    /// What opening it did, if its database was a backup, or an older copy that was put back by hand.
    pub fn restored(&self) -> Option<&Restored> {
        self.folder.restored.as_ref()
    }

    /// Every contest, the oldest first.
    pub fn contests(&self) -> Result<Vec<Overview>> {
        self.db.contests()?.into_iter().map(|contest| self.overview(contest.terms.name)).collect()
    }

    /// One contest.
    pub fn overview(&self, name: ContestName) -> Result<Overview> {
        let contest = self.db.contest(name)?;
        let (players, attempts_used, under_way) = self.db.tally(&contest)?;
        let listing = contest.listing(self.key(), self.now()?);
        // Those that are still to be sealed ended at the close.
        let under_way = if listing.phase == Phase::Closed { 0 } else { under_way };
        Ok(Overview { listing, players, attempts_used, under_way })
    }

    /// A contest's public decisions, the oldest first.
    pub fn decisions(&self, name: ContestName) -> Result<Vec<Decision>> {
        self.db.decisions(self.db.contest(name)?.terms.name)
    }

    /// The standings. Up to `patience` is spent on games that count and have not been studied for
    /// flags yet; any that are left show in [`StandingRow::awaiting_flags`].
    pub fn standings(&self, name: ContestName, patience: Duration) -> Result<Vec<StandingRow>> {
        let contest = self.db.contest(name)?;
        let deadline = Instant::now() + patience.min(Duration::from_secs(u32::MAX.into()));
        let (standings, studied) =
            self.db.standings(&self.folder.signer, &contest, self.now()?, deadline)?;
        if !studied.is_empty() {
            // They only save work next time, so a full disk need not hide the standings.
            let _ = self.db.transaction(|tx| tx.store_flags(&studied));
        }
        Ok(standings::rows(&standings))
    }

    /// Writes what [`export::check`] reads, and pages of the standings and the games that count. It
    /// replaces an earlier export only if nothing of that is lost. Gives the number of games.
    pub fn export(&self, name: ContestName, folder: &Path) -> Result<usize> {
        let (now, signer) = (self.now()?, &self.folder.signer);
        // No server may have been running at the close, to seal what was under way.
        if self.db.contest(name)?.is_due(now) {
            self.close(name)?;
        }
        let folder = export::Folder::open(folder)?;
        let copy =
            |db: &Database| export::write::copy_games(db, signer, &db.contest(name)?, &folder, now);
        self.db.snapshot(copy)?.finish(signer, folder)
    }

    /// The games that have been sent to the site, the oldest first.
    pub fn uploads(&self) -> Result<Vec<Upload>> {
        self.db.uploads()
    }

    /// Deletes an upload, by its game's id. Its link then leads nowhere, unless it is sent again.
    pub fn remove_upload(&self, id: &str) -> Result<()> {
        self.db.transaction(|tx| tx.remove_upload(id))
    }
}
