//! Checking an exported contest, with no server and no database.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use replay2048_record::seal::{Attempt, RefereeKey};
use replay2048_record::{Demands, Moment, Problem, Report, Source, verify_all};

use super::manifest::{self, Manifest};
use super::{GAMES, MANIFEST, ManifestError, manifest_in};
use crate::standings::{self, Contestant, GameResult, Standing};
use crate::teams::{self, TeamRow};
use crate::{
    Accuracy, Action, Analyst, Decision, Measure, Phase, StandingRow, Terms, board_sum, decision,
    flags_of, names, protocol,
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
    /// The teams' standings, if the contest has teams.
    pub teams: Vec<TeamRow>,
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
    #[error("{}: a guest played it, and an export lists no guests", file.display())]
    Guest { file: PathBuf },
    #[error("its export is missing or wrong: {cause}")]
    Round { cause: String },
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

impl CheckError {
    pub(super) fn unless_signed_by(
        wanted: Option<RefereeKey>,
        found: RefereeKey,
    ) -> Result<(), Self> {
        match wanted {
            Some(wanted) if wanted != found => Err(Self::WrongReferee { wanted, found }),
            _ => Ok(()),
        }
    }
}

/// A player's valid games, by attempt number.
type ValidGames = BTreeMap<u32, (Source, GameResult)>;

/// The standings that an export's games give, with no flags or accuracies.
pub(super) struct CheckedGames {
    pub(super) standings: Vec<Standing>,
    pub(super) games: usize,
    pub(super) discrepancies: Vec<Discrepancy>,
    /// The file of each player's attempt.
    files: HashMap<(String, u32), Source>,
}

/// Verifies every game in an export, recomputes the standings, and looks for missing attempts.
///
/// Without a `referee` to demand, the export is only checked against the key that it names itself.
pub fn check(
    folder: &Path,
    referee: Option<RefereeKey>,
    analyst: &mut dyn Analyst,
) -> Result<Checked, CheckError> {
    let manifest = manifest_in(folder)?;
    CheckError::unless_signed_by(referee, manifest.key)?;
    let CheckedGames { mut standings, games, discrepancies, files } =
        check_games(folder, &manifest);
    let Manifest { key, terms, phase, decisions, exported, .. } = manifest;
    for Contestant { entrant, games, .. } in standings.iter_mut().map(|row| &mut row.contestant) {
        for game in games {
            let Ok(opened) = files[&(entrant.name.clone(), game.attempt)].open() else { continue };
            game.flags = Some(flags_of(&opened.replay, &analyst.engine(terms.size)).raised());
            game.accuracy = analyst.accuracy(opened.replay.log());
        }
    }
    let teams = teams::rank(&standings::placings(&standings), &terms);
    let standings = standings::rows(&standings);
    Ok(Checked { key, terms, phase, games, standings, teams, decisions, discrepancies, exported })
}

pub(super) fn check_games(folder: &Path, manifest: &Manifest) -> CheckedGames {
    let sources =
        if folder.join(GAMES).exists() { Source::folder(folder.join(GAMES)) } else { Vec::new() };
    let (mut found, mut discrepancies) = find_games(&sources, manifest);
    let disqualified = decision::disqualified(&manifest.decisions);
    let (mut contestants, mut games, mut files) = (Vec::new(), 0, HashMap::new());
    for player in manifest.players.iter().filter(|player| !player.removed) {
        let name = &player.entrant.name;
        let mut found = found.remove(&**name).unwrap_or_default();
        games += found.len();
        let mut contestant = Contestant {
            entrant: player.entrant.clone(),
            attempts_used: player.attempts_used,
            disqualified: disqualified.get(&**name).map(|&why| why.to_owned()),
            games: Vec::new(),
        };
        for (attempt, listed) in (1..).zip(&player.sealed) {
            match found.remove(&attempt) {
                None => discrepancies.push(Discrepancy::Missing { player: name.clone(), attempt }),
                Some(_) if listed.void => {}
                Some((source, game)) => {
                    files.insert((name.clone(), attempt), source);
                    contestant.games.push(game);
                }
            }
        }
        contestant.keep_counted(manifest.terms.count);
        contestants.push(contestant);
    }
    let standings = standings::rank(contestants, manifest.terms.count);
    CheckedGames { standings, games, discrepancies, files }
}

/// Returns the valid games by the name that their player has now.
fn find_games<'a>(
    sources: &[Source],
    manifest: &'a Manifest,
) -> (HashMap<&'a str, ValidGames>, Vec<Discrepancy>) {
    let (Manifest { key, terms, .. }, listed) = (manifest, manifest.games());
    let demands =
        Demands::default().referee(*key).contest(terms.name).max_moves(protocol::MAX_MOVES);
    let reports = verify_all(sources, &demands, |replay, _| replay.log().variant());
    let (mut found, mut discrepancies) = (HashMap::<&str, ValidGames>::new(), Vec::new());
    for (source, (report, variant)) in sources.iter().zip(reports) {
        let file = source.name().to_owned();
        if let Err(problem) = report.verdict() {
            discrepancies.push(Discrepancy::Rejected { file, problem: problem.clone() });
            continue;
        }
        let Some((attempt, game)) = result(&report, terms.measure) else {
            discrepancies.push(Discrepancy::Unlisted { file });
            continue;
        };
        let under = |name| listed.get(&(name, attempt.number, game.id.clone(), attempt.ended));
        match under(Some(attempt.player.clone())) {
            Some((player, listing)) if listing.void || variant == Some(terms.variant()) => {
                let games = found.entry(&player.entrant.name).or_default();
                games.insert(attempt.number, (source.clone(), game));
            }
            Some(_) => discrepancies.push(Discrepancy::OtherGame { file }),
            // A removed player's own receipt is accounted for, though it does not count.
            None if under(None).is_some() => {}
            None => discrepancies.push(why_unlisted(manifest, attempt, file)),
        }
    }
    (found, discrepancies)
}

/// Explains a sealed game that the manifest does not list.
fn why_unlisted(manifest: &Manifest, attempt: &Attempt, file: PathBuf) -> Discrepancy {
    let player = manifest.players.iter().find(|player| player.entrant.name == attempt.player);
    let has_other_seal =
        player.is_some_and(|player| player.sealed.len() >= attempt.number as usize);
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
        player.attempts_used as usize > used && attempt.number as usize == player.sealed.len() + 1
    };
    let is_later = attempt.ended >= manifest.exported || player.is_some_and(was_under_way);
    if manifest.decisions.iter().any(has_lost_it) {
        Discrepancy::Lost { file }
    } else if is_later && !has_other_seal {
        Discrepancy::Later { file }
    } else if player.is_none() && names::is_guests(&attempt.player) {
        Discrepancy::Guest { file }
    } else {
        Discrepancy::Unlisted { file }
    }
}

fn result(report: &Report, measure: Measure) -> Option<(&Attempt, GameResult)> {
    let facts = report.facts()?;
    let attempt = &facts.seal.as_ref()?.attempt;
    let result = GameResult {
        attempt: attempt.number,
        id: facts.id.to_string(),
        score: match measure {
            Measure::Score => facts.score,
            Measure::Sum => board_sum(&facts.board),
        },
        millis: attempt.ended.since(attempt.started).as_millis() as u64,
        ending: attempt.ending,
        is_bot: attempt.is_bot,
        flags: None,
        accuracy: Accuracy::Unreviewed,
    };
    Some((attempt, result))
}
