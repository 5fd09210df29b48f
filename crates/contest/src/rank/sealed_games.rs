//! An export's list of sealed games. It shows the organiser's later decisions, which no seal can.

use std::collections::HashMap;

use replay2048_record::seal::{ContestName, RefereeKey};
use replay2048_record::{Moment, Report};

use super::Exclusion;
use crate::export::manifest::{GameKey, Manifest};
use crate::{Action, Decision, Measure, decision, words};

/// Every game of a refereed contest, as its export lists them.
pub(super) struct SealedGames {
    pub(super) key: RefereeKey,
    pub(super) contest: ContestName,
    /// What the contest is ranked by, unless that is the best score.
    pub(super) other_ranking: Option<String>,
    pub(super) exported: Moment,
    /// Each game, with its player's latest name, and the reason if it does not count.
    games: HashMap<GameKey, (String, Option<Exclusion>)>,
}

impl SealedGames {
    pub(super) fn new(manifest: Manifest) -> Self {
        let Manifest { key, ref terms, ref decisions, exported, .. } = manifest;
        let disqualified = decision::disqualified(decisions);
        let games = manifest.games().into_iter().map(|(key, (player, game))| {
            let (name, (_, attempt, ..)) = (&*player.entrant.name, &key);
            let exclusion = if game.void {
                Some(Exclusion::Void(why_void(decisions, name, *attempt).into()))
            } else {
                disqualified.get(name).map(|&why| Exclusion::Disqualified(why.into()))
            };
            (key, (name.to_owned(), exclusion))
        });
        let is_by_best_score = terms.count.is_best_game() && terms.measure == Measure::Score;
        let other_ranking = (!is_by_best_score).then(|| words::ranking(terms));
        Self { key, contest: terms.name, other_ranking, exported, games: games.collect() }
    }

    /// If an entry counts, its player's latest name. `None` unless it passed, with a seal for this contest.
    pub(super) fn check(&self, report: &Report) -> Option<Result<&str, Exclusion>> {
        let seal = report.verdict().ok()?.seal()?;
        let (attempt, id) = (&seal.attempt, report.facts()?.id);
        if (seal.key, attempt.contest) != (self.key, self.contest) {
            return None;
        }
        let key = (Some(attempt.player.clone()), attempt.number, id.to_string(), attempt.ended);
        Some(match self.games.get(&key) {
            Some((name, exclusion)) => exclusion.clone().map_or(Ok(name), Err),
            None => Err(Exclusion::Unlisted),
        })
    }
}

/// The reason that an attempt is void. If no decision names it, a change of terms voided it with
/// all the others.
fn why_void<'a>(decisions: &'a [Decision], name: &str, number: u32) -> &'a str {
    let stated = decisions.iter().rev().find_map(|decision| match &decision.action {
        Action::Void { player, attempt, why } if player == name && *attempt == number => Some(why),
        _ => None,
    });
    stated.map_or("the organiser changed the contest's game", String::as_str)
}
