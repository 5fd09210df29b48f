//! Checking an exported series: each of its rounds, and then the season's table.

use std::path::Path;

use replay2048_record::seal::RefereeKey;

use super::check::check_games;
use super::season::SeasonManifest;
use super::{CheckError, Discrepancy, manifest_in, season_manifest_in};
use crate::series::{Round, SeasonRow};
use crate::{Decision, standings};

/// What checking a series' export found.
#[derive(Clone, Debug)]
pub struct CheckedSeason {
    /// What the referee signed.
    pub manifest: SeasonManifest,
    /// The number of attempts whose games are present and valid.
    pub games: usize,
    /// The members' table, computed from those games.
    pub standings: Vec<SeasonRow>,
    /// The teams' table.
    pub teams: Vec<SeasonRow>,
    /// The organiser's decisions, each with the number of its round.
    pub decisions: Vec<(u32, Decision)>,
    /// Whatever is missing or wrong, each with the number of its round.
    pub discrepancies: Vec<(u32, Discrepancy)>,
}

/// Verifies every game of every round, and recomputes the season's tables. `referee` is as for
/// [`check`](super::check()).
pub fn check_season(
    folder: &Path,
    referee: Option<RefereeKey>,
) -> Result<CheckedSeason, CheckError> {
    let manifest = season_manifest_in(folder)?;
    CheckError::unless_signed_by(referee, manifest.key)?;
    let (mut rounds, mut games) = (Vec::new(), 0);
    let (mut decisions, mut discrepancies) = (Vec::new(), Vec::new());
    for &number in &manifest.rounds {
        let Some(name) = manifest.series.round_name(number) else { continue };
        let folder = folder.join(name.as_str());
        let round = match manifest_in(&folder) {
            Ok(round)
                if (round.key, round.exported, round.terms.name)
                    == (manifest.key, manifest.exported, name) =>
            {
                round
            }
            found => {
                let cause = found.err().map(|error| error.to_string());
                let cause = cause.unwrap_or_else(|| "it is from another export".into());
                discrepancies.push((number, Discrepancy::Round { cause }));
                continue;
            }
        };
        let checked = check_games(&folder, &round);
        games += checked.games;
        discrepancies.extend(checked.discrepancies.into_iter().map(|found| (number, found)));
        decisions.extend(round.decisions.into_iter().map(|decision| (number, decision)));
        let placings = standings::placings(&checked.standings);
        rounds.push(Round { number, terms: round.terms, placings });
    }
    let series = &manifest.series;
    let (standings, teams) = (series.standings(&rounds), series.team_standings(&rounds));
    Ok(CheckedSeason { manifest, games, standings, teams, decisions, discrepancies })
}
