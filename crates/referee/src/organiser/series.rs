//! Making, ending and exporting series.

use std::path::Path;

use replay2048_contest::Phase;
use replay2048_contest::export::season::{self, SeasonManifest};
use replay2048_contest::series::{SeasonRow, Series, SeriesListing};
use replay2048_record::Moment;
use replay2048_record::seal::ContestName;

use super::terms::{check_terms, delete_contest};
use super::{Played, Referee};
use crate::schedule::Schedule;
use crate::store::Database;
use crate::store::contests::Contest;
use crate::{Error, Result, export, limits};

/// A series and its tables.
#[derive(Clone, Debug)]
pub struct Season {
    /// The series.
    pub listing: SeriesListing,
    /// The numbers of its rounds so far, without any that have been deleted.
    pub rounds: Vec<u32>,
    /// Whether its last round has closed.
    pub is_final: bool,
    /// The members' table.
    pub standings: Vec<SeasonRow>,
    /// The teams' table.
    pub teams: Vec<SeasonRow>,
}

impl Referee {
    /// Makes a series, and any of its rounds that have already opened.
    pub fn create_series(&self, series: &Series) -> Result<SeriesListing> {
        self.db.transaction(|tx| {
            let (now, schedule) = (tx.now()?, Schedule::of(series)?);
            check_terms(&series.terms, now)?;
            let cause = if series.terms.opens.or(series.terms.closes).is_some() {
                "each round has its own times"
            } else if !series.terms.members && !series.terms.open_entry {
                "a series is for members, or for anyone"
            } else if series.round_name(u32::MAX).is_none() {
                "a series' name has at most 53 characters, to leave room for the round's number"
            } else if schedule.round(1).is_none() {
                "its first round would not end before the year 9999"
            } else if schedule.latest_round(now) > limits::MISSED_ROUNDS {
                "it would have over 1,000 rounds in the past"
            } else if series.rounds.is_some_and(|rounds| series.drop >= rounds.get()) {
                "every round would be dropped"
            } else if !series.points.is_sorted_by(|better, worse| better >= worse) {
                "a worse rank would earn more points than a better one"
            } else {
                tx.create_series(series)?;
                tx.make_due_rounds(now)?;
                return Ok(tx.series(series.terms.name)?.listing);
            };
            Err(Error::Terms(cause))
        })
    }

    /// Every series, the oldest first.
    pub fn all_series(&self) -> Result<Vec<SeriesListing>> {
        Ok(self.db.all_series()?.into_iter().map(|series| series.listing).collect())
    }

    /// One series.
    pub fn series(&self, name: ContestName) -> Result<SeriesListing> {
        Ok(self.db.series(name)?.listing)
    }

    /// The names of a series' rounds so far.
    pub fn rounds(&self, name: ContestName) -> Result<Vec<ContestName>> {
        let rounds = self.db.rounds(self.db.series(name)?.id)?;
        Ok(rounds.into_iter().map(|round| round.terms.name).collect())
    }

    /// A series' tables. A round that is open counts as it stands.
    pub fn season(&self, name: ContestName) -> Result<Season> {
        self.db.snapshot(|db| self.season_in(db, name, db.now()?))
    }

    fn season_in(&self, db: &Database, name: ContestName, now: Moment) -> Result<Season> {
        let stored = db.series(name)?;
        let (listing, contests) = (stored.listing, db.rounds(stored.id)?);
        let is_final = listing.next.is_none()
            && contests.iter().all(|round| round.phase(now) == Phase::Closed);
        let rounds = db.round_results(&self.folder.signer, contests, now)?;
        let (standings, teams) =
            (listing.series.standings(&rounds), listing.series.team_standings(&rounds));
        let rounds = rounds.iter().map(|round| round.number).collect();
        Ok(Season { listing, rounds, is_final, standings, teams })
    }

    /// Makes a series' latest round its last. That round stays open until its time, or until it is
    /// [closed](Referee::close).
    pub fn end_series(&self, name: ContestName) -> Result<()> {
        self.db.transaction(|tx| {
            tx.make_due_rounds(tx.now()?)?;
            tx.end_series(&tx.series(name)?)
        })
    }

    /// Deletes a series with all its rounds, and returns the number of their attempts.
    pub fn delete_series(&self, name: ContestName, played: Played) -> Result<u32> {
        self.db.transaction(|tx| {
            let (series, mut attempts) = (tx.series(name)?, 0);
            for round in tx.rounds(series.id)? {
                attempts += delete_contest(tx, &round)?;
            }
            if attempts > 0 && played == Played::Keep {
                return Err(Error::WouldDelete { contest: name, attempts });
            }
            tx.delete_series(&series).map(|()| attempts)
        })
    }

    /// Exports a series: each round as [`Referee::export`] would, a signed manifest, and a page with the
    /// season's tables. Returns the number of games.
    pub fn export_series(&self, name: ContestName, path: &Path) -> Result<usize> {
        let (now, signer) = (self.now()?, &*self.folder.signer);
        self.rounds(name)?.into_iter().try_for_each(|round| self.seal_if_due(round))?;
        let folder = export::Folder::open_for_season(
            path,
            signer.key(),
            self.series(name)?.series.terms.name,
        )?;
        let (season, rounds) = self.db.snapshot(|db| {
            let copy = |contest: Contest| {
                let folder = export::Folder::open(&path.join(contest.terms.name.as_str()))?;
                export::write::copy_games(db, signer, &contest, folder, now)
            };
            let rounds = db.rounds(db.series(name)?.id)?.into_iter().map(copy);
            Ok((self.season_in(db, name, now)?, rounds.collect::<Result<Vec<_>>>()?))
        })?;
        let mut games = 0;
        for round in rounds {
            games += round.finish(signer, &self.folder.engines)?;
        }
        let manifest = SeasonManifest {
            version: season::VERSION,
            key: signer.key(),
            exported: now,
            series: season.listing.series.clone(),
            latest_round: season.listing.round,
            rounds: season.rounds.clone(),
            is_final: season.is_final,
        };
        export::write::finish_season(folder, signer, &manifest, &season.standings, &season.teams)?;
        Ok(games)
    }
}
