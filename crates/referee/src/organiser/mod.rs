//! The organiser's operations on a data folder.

mod decisions;
mod invitations;
mod members;
pub mod roster;
mod series;
mod terms;

use std::path::Path;
use std::time::{Duration, Instant};

use replay2048_record::seal::{ContestName, RefereeKey};
use replay2048_record::{Moment, Overwrite};
use serde::Serialize;

pub use self::decisions::Uninvited;
pub use self::invitations::{Invitation, LinkStatus};
pub use self::members::{MemberWithLink, Removed};
pub use self::series::Season;
pub use self::terms::Played;
use replay2048_contest::teams::{self, TeamRow};
use replay2048_contest::{BaseUrl, Decision, Listing, Phase, ReviewBudget, StandingRow, standings};
use replay2048_core::Size;

use crate::store::moves::RecentMoves;
use crate::store::{self, DataFolder, Database};
use crate::{Restored, Result, Upload, export};

/// A data folder, opened for the organiser's commands. They are safe to use while a server is
/// running on the folder.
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
    /// How many of those attempts have not ended.
    pub under_way: u32,
}

impl Referee {
    /// Opens a data folder. A new one is given a key, free play and a daily series.
    pub fn open(folder: &Path) -> Result<Self> {
        let (folder, db) = DataFolder::open(folder)?;
        let now = db.now()?;
        if db.next_round()?.is_some_and(|next| next <= now) {
            // No server may be running to make them. On a full disk, the rest can still be read.
            let _ = db.transaction(|tx| tx.make_due_rounds(now));
        }
        Ok(Self { folder, db })
    }

    /// Whether the folder holds a referee, so that [`Referee::open`] would not create one.
    pub fn exists(folder: &Path) -> Result<bool> {
        DataFolder::exists(folder)
    }

    /// Whether [`Referee::open`] created the database, rather than finding one.
    pub fn is_new(&self) -> bool {
        self.folder.is_new
    }

    /// The referee's public key, which the organiser announces to players.
    pub fn key(&self) -> RefereeKey {
        self.folder.signer.key()
    }

    /// The URL of the last server that ran on this folder, if one has run.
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

    /// Backs up a data folder, with its private key, to one file. It changes nothing in the folder,
    /// and does not block a running server.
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

    /// What was restored on opening, if the database was a backup, or an older copy that was put
    /// back by hand.
    pub fn restored(&self) -> Option<&Restored> {
        self.folder.restored.as_ref()
    }

    /// Every contest, the oldest first.
    pub fn contests(&self) -> Result<Vec<Overview>> {
        self.db.contests()?.into_iter().map(|contest| self.overview(contest.terms.name)).collect()
    }

    /// Every contest, the oldest first. It takes far less work than [`Referee::contests`].
    pub fn listings(&self) -> Result<Vec<Listing>> {
        let (key, now) = (self.key(), self.now()?);
        Ok(self.db.contests()?.into_iter().map(|contest| contest.listing(key, now)).collect())
    }

    /// One contest.
    pub fn overview(&self, name: ContestName) -> Result<Overview> {
        let contest = self.db.contest(name)?;
        let (players, attempts_used, under_way) = self.db.tally(&contest)?;
        let listing = contest.listing(self.key(), self.now()?);
        // Attempts that are not sealed yet still ended at the close.
        let under_way = if listing.phase == Phase::Closed { 0 } else { under_way };
        Ok(Overview { listing, players, attempts_used, under_way })
    }

    /// A contest's public decisions, the oldest first.
    pub fn decisions(&self, name: ContestName) -> Result<Vec<Decision>> {
        self.db.decisions(self.db.contest(name)?.terms.name)
    }

    /// Returns the standings. It spends up to `time_limit` checking the games that count for flags.
    /// Games that are still unchecked show in [`StandingRow::awaiting_flags`].
    pub fn standings(&self, name: ContestName, time_limit: Duration) -> Result<Vec<StandingRow>> {
        let contest = self.db.contest(name)?;
        let mut standings = self.db.standings(&self.folder.signer, &contest, self.now()?)?;
        if standings.iter().all(|row| row.contestant.awaiting_flags() == 0) {
            return Ok(standings::rows(&standings));
        }
        let engine = self.folder.engines.load(contest.terms.size, drop);
        let deadline = Instant::now() + time_limit.min(Duration::from_secs(u32::MAX.into()));
        let checked = self.db.check_flags(&contest, &mut standings, &engine, deadline)?;
        if !checked.is_empty() {
            // Stored flags only save work next time, so a full disk need not hide the standings.
            let _ = self.db.transaction(|tx| tx.store_flags(&checked));
        }
        Ok(standings::rows(&standings))
    }

    /// The teams' standings, which are empty unless the contest has teams.
    pub fn team_standings(&self, name: ContestName) -> Result<Vec<TeamRow>> {
        let contest = self.db.contest(name)?;
        Ok(teams::rank(
            &self.db.placings(&self.folder.signer, &contest, self.now()?)?,
            &contest.terms,
        ))
    }

    /// Opens or builds a size's table of perfect play, if it has one. Standings do that when they need
    /// it, but this tells `on_progress` what share of a build is done.
    pub fn load_table(&self, size: Size, on_progress: impl Fn(f32)) {
        self.folder.engines.load(size, on_progress);
    }

    /// Reviews the games that count and have no accuracy yet, the leaders' first, as far as `budget`
    /// goes. `on_move` is called after each move is judged.
    pub fn review_games(
        &self,
        name: ContestName,
        budget: &mut ReviewBudget,
        on_move: impl Fn() + Sync,
    ) -> Result<()> {
        let contest = self.db.contest(name)?;
        let standings = self.db.standings(&self.folder.signer, &contest, self.now()?)?;
        // They are all looked up first, since a player may be renamed during the reviews.
        for attempt in
            self.db.unreviewed_attempts(&contest, &standings).collect::<Result<Vec<_>>>()?
        {
            let game = self.db.unreviewed_game(attempt)?.map(|game| game.decode()).transpose()?;
            if let Some(game) = game.filter(|game| budget.admits(game.log())) {
                let engine = self.folder.engines.load(contest.terms.size, drop);
                let found = game.accuracy(&engine, &on_move);
                // A full disk need not hide the rest of the standings.
                let _ = self.db.transaction(|tx| tx.store_accuracy(&found));
            }
        }
        Ok(())
    }

    /// Exports a contest: the sealed games, a signed manifest, and pages for the standings and the
    /// games that count. It replaces an earlier export only if nothing in that would be lost.
    /// Returns the number of games.
    pub fn export(&self, name: ContestName, folder: &Path) -> Result<usize> {
        let (now, signer) = (self.now()?, &self.folder.signer);
        self.seal_if_due(name)?;
        let folder = export::Folder::open(folder)?;
        let copy =
            |db: &Database| export::write::copy_games(db, signer, &db.contest(name)?, folder, now);
        self.db.snapshot(copy)?.finish(signer, &self.folder.engines)
    }

    /// Seals what was under way at a close or at the end of a window, since no server may have been
    /// running then. An export does this itself, but only a sealed game can be reviewed for it.
    pub fn seal_if_due(&self, name: ContestName) -> Result<()> {
        let (contest, now) = (self.db.contest(name)?, self.now()?);
        if contest.is_due(now) {
            self.close(name)?;
        } else if !self.db.overdue_attempts(&contest, now)?.is_empty() {
            self.db.transaction(|tx| {
                let recent = &mut RecentMoves::load(tx)?;
                tx.seal_overdue(&self.folder.signer, recent, &tx.contest(name)?, now)?;
                tx.announce_change()
            })?;
        }
        Ok(())
    }

    /// The games that have been sent to the site, the oldest first.
    pub fn uploads(&self) -> Result<Vec<Upload>> {
        self.db.uploads(None)
    }

    /// Deletes an upload, by what its link ends with. Its link then leads nowhere, unless it is sent again.
    pub fn remove_upload(&self, id: &str) -> Result<()> {
        self.db.transaction(|tx| tx.remove_upload(id))
    }
}
