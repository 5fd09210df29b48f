//! Checking an exported contest, with no server and no database.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use replay2048_record::seal::{Attempt, RefereeKey};
use replay2048_record::{Demands, Moment, Problem, Report, Source, verify_all};

use super::manifest::{self, Manifest, ManifestError};
use super::{GAMES, MANIFEST, manifest_in};
use crate::standings::{self, Contestant, GameResult};
use crate::{
    Accuracy, Action, Analyst, Decision, Phase, StandingRow, Terms, decision, flags_of, protocol,
};

/// What checking an export found.
#[derive(Clone, Debug)]
pub struct Checked {
    /// Who signed it.
    pub key: RefereeKey,
    /// The contest's terms.
    pub terms: Terms,
    /// The contest's phase when it was exported. The standings are final only if it was closed.
    pub phase: Phase,
    /// The number of attempts whose games are present and valid.
    pub games: usize,
    /// The standings computed from those games.
    pub standings: Vec<StandingRow>,
    /// The organiser's decisions, the oldest first.
    pub decisions: Vec<Decision>,
    /// Whatever is missing or wrong.
    pub discrepancies: Vec<Discrepancy>,
    /// When the export was made. The organiser may have decided more since.
    pub exported: Moment,
}

/// Something missing from an export, or wrong in it. It displays with names unescaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum Discrepancy {
    #[error("attempt {attempt} of {player} is missing")]
    Missing { player: String, attempt: u32 },
    #[error("{}: {problem}", file.display())]
    Rejected { file: PathBuf, problem: Problem },
    #[error("{}: the referee sealed it, but {MANIFEST} does not list it", file.display())]
    Unlisted { file: PathBuf },
    #[error("{}: it was sealed after this export was made; check it against a later one", file.display())]
    Later { file: PathBuf },
    #[error("{}: the referee sealed it, and then lost it to a restore or a deletion that {MANIFEST} lists", file.display())]
    Lost { file: PathBuf },
    #[error("{}: it counts, but its board or rules are not the contest's", file.display())]
    OtherGame { file: PathBuf },
}

/// Why an export could not be checked at all.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum CheckError {
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    #[error("it is signed by the key {found}, not the {wanted} asked for")]
    WrongReferee { wanted: RefereeKey, found: RefereeKey },
}

/// A player's valid games, by attempt number.
type ValidGames<'a> = BTreeMap<u32, (&'a Source, GameResult)>;

/// Verifies every game in an export, recomputes the standings, and looks for missing attempts.
///
/// Without a `referee` to demand, the export is only checked against the key that it names itself.
pub fn check(
    folder: &Path,
    referee: Option<RefereeKey>,
    analyst: &mut dyn Analyst,
) -> Result<Checked, CheckError> {
    let manifest = manifest_in(folder)?;
    if let Some(wanted) = referee.filter(|&wanted| wanted != manifest.key) {
        return Err(CheckError::WrongReferee { wanted, found: manifest.key });
    }

    let sources =
        if folder.join(GAMES).exists() { Source::folder(folder.join(GAMES)) } else { Vec::new() };
    let (mut found, mut discrepancies) = find_games(&sources, &manifest);
    let Manifest { key, terms, phase, players, decisions, exported, .. } = manifest;
    let disqualified = decision::disqualified(&decisions);

    let (mut contestants, mut games, mut files) = (Vec::new(), 0, HashMap::new());
    for player in &players {
        let mut found = found.remove(&player.player).unwrap_or_default();
        games += found.len();
        for (attempt, listed) in (1..).zip(&player.sealed) {
            if !found.contains_key(&attempt) {
                discrepancies.push(Discrepancy::Missing { player: player.player.clone(), attempt });
            } else if listed.void {
                found.remove(&attempt);
            }
        }
        files.extend(found.iter().map(|(&attempt, game)| ((&*player.player, attempt), game.0)));
        let mut contestant = Contestant {
            player: player.player.clone(),
            attempts_used: player.attempts_used,
            disqualified: disqualified.get(&*player.player).map(|&why| why.to_owned()),
            games: found.into_values().map(|(_, game)| game).collect(),
        };
        contestant.keep_counted(terms.count);
        contestants.push(contestant);
    }
    let mut standings = standings::rank(contestants, terms.count);
    for Contestant { player, games, .. } in standings.iter_mut().map(|row| &mut row.contestant) {
        for game in games {
            let Ok(opened) = files[&(player.as_str(), game.attempt)].open() else { continue };
            game.flags = Some(flags_of(&opened.replay, &analyst.engine(terms.size)).raised());
            game.accuracy = analyst.accuracy(opened.replay.log());
        }
    }
    let standings = standings::rows(&standings);
    Ok(Checked { key, terms, phase, games, standings, decisions, discrepancies, exported })
}

fn find_games<'a>(
    sources: &'a [Source],
    manifest: &Manifest,
) -> (HashMap<String, ValidGames<'a>>, Vec<Discrepancy>) {
    let Manifest { key, terms, players, .. } = manifest;
    let listed: HashMap<&str, _> =
        players.iter().map(|entry| (&*entry.player, &entry.sealed)).collect();
    let demands =
        Demands::default().referee(*key).contest(terms.name).max_moves(protocol::MAX_MOVES);
    let reports = verify_all(sources, &demands, |replay, _| replay.log().variant());
    let (mut found, mut discrepancies) = (HashMap::<String, ValidGames>::new(), Vec::new());
    for (source, (report, variant)) in sources.iter().zip(reports) {
        let file = source.name().to_owned();
        if let Err(problem) = report.verdict() {
            discrepancies.push(Discrepancy::Rejected { file, problem: problem.clone() });
            continue;
        }
        let Some((attempt, game)) = result(&report) else {
            discrepancies.push(Discrepancy::Unlisted { file });
            continue;
        };
        let index = (attempt.number as usize).wrapping_sub(1);
        match listed.get(&*attempt.player).and_then(|sealed| sealed.get(index)) {
            Some(listing) if (&listing.id, listing.ended) == (&game.id, attempt.ended) => {
                if listing.void || variant == Some(terms.variant()) {
                    let games = found.entry(attempt.player.clone()).or_default();
                    games.insert(attempt.number, (source, game));
                } else {
                    discrepancies.push(Discrepancy::OtherGame { file });
                }
            }
            listing => discrepancies.push(why_unlisted(manifest, attempt, listing.is_some(), file)),
        }
    }
    (found, discrepancies)
}

/// Explains a sealed game that the manifest does not list. `has_other_seal` means that it lists a
/// different seal for that attempt.
fn why_unlisted(
    manifest: &Manifest,
    attempt: &Attempt,
    has_other_seal: bool,
    file: PathBuf,
) -> Discrepancy {
    let has_lost_it = |decision: &Decision| {
        decision.at >= attempt.ended
            && match decision.action {
                Action::Restore { backup, .. } => backup.is_none_or(|made| made <= attempt.ended),
                Action::Delete { .. } => true,
                _ => false,
            }
    };
    // An attempt that the organiser stops ends with its last move, which may be before the export.
    let was_under_way = |player: &manifest::Player| {
        let used = player.sealed.iter().filter(|game| !game.void).count();
        player.player == attempt.player
            && player.attempts_used as usize > used
            && attempt.number as usize == player.sealed.len() + 1
    };
    let is_later = attempt.ended >= manifest.exported || manifest.players.iter().any(was_under_way);
    if manifest.decisions.iter().any(has_lost_it) {
        Discrepancy::Lost { file }
    } else if is_later && !has_other_seal {
        Discrepancy::Later { file }
    } else {
        Discrepancy::Unlisted { file }
    }
}

fn result(report: &Report) -> Option<(&Attempt, GameResult)> {
    let facts = report.facts()?;
    let attempt = &facts.seal.as_ref()?.attempt;
    let result = GameResult {
        attempt: attempt.number,
        id: facts.id.to_string(),
        score: facts.score,
        millis: attempt.ended.since(attempt.started).as_millis() as u64,
        ending: attempt.ending,
        is_bot: attempt.is_bot,
        flags: None,
        accuracy: Accuracy::Unreviewed,
    };
    Some((attempt, result))
}
