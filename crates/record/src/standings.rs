//! Ranking a contest. Entries are grouped by hashing, so no step compares all pairs.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use replay2048_core::Variant;

use crate::{Demands, Id, Replay, Report, Source, Summary, verify_all};

/// Two games on one seed that agree for this many moves are flagged. `docs/contests.md` gives the
/// evidence for the number.
pub const LONG_OPENING: usize = 160;

/// Where a player's name is taken from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameFrom {
    /// The replay's own word, or its file's name if it has none.
    #[default]
    Replay,
    /// The file's name, without its extension.
    File,
    /// The outermost folder that holds the file within the folder searched, or else the folder that
    /// it is directly in.
    Folder,
}

/// A kind of game that is left out of standings unless admitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Marked `assisted`.
    Assisted,
    /// Marked `bot`.
    Bot,
    /// With listed spawns. These are ranked only among themselves.
    Listed,
}

/// The terms of a contest.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Contest {
    demands: Demands,
    admitted: Vec<Kind>,
    is_any_seed: bool,
    names: NameFrom,
}

/// Games that are ranked against each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Division {
    /// Whether their spawns are listed.
    pub is_listed: bool,
    /// Their size and rule set.
    pub variant: Variant,
    /// Their seed, unless spawns are listed or any seed will do.
    pub seed: Option<u64>,
}

/// What became of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placing {
    /// Its player's best in a division. Ranks count from 1, and equal scores share one.
    Ranked(Division, usize),
    /// Its player has a game at least as good in this division.
    NotBest(Division),
    /// It is of a kind that was not admitted.
    NotAdmitted(Kind),
    /// It did not pass: see [`Report::verdict`].
    Failed,
}

/// Another entry that is suspiciously like this one. Neither is known to be the original.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Likeness {
    /// The other entry.
    pub file: PathBuf,
    /// Whether it is the very same game, as opposed to sharing a [`LONG_OPENING`].
    pub is_same_game: bool,
}

/// One entry in the standings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing<T> {
    /// What verification found.
    pub report: Report,
    /// Whose entry it is.
    pub player: String,
    /// Its rank, or why it has none.
    pub placing: Placing,
    /// The evidence that it was copied, or copied from. It never costs an entry its rank.
    pub copy: Option<Likeness>,
    /// What `inspect` made of it, if it could be read.
    pub inspected: Option<T>,
}

/// What is kept of a replay for finding copies.
#[derive(Clone, Copy)]
struct Fingerprint {
    /// The id of the game up to the end of a long opening.
    opening: Id,
    times: u64,
}

impl Fingerprint {
    fn of(replay: &Replay) -> Self {
        let mut opening = replay.log().clone();
        opening.truncate(LONG_OPENING);
        let mut times = DefaultHasher::new();
        replay.times.values().hash(&mut times);
        Self { opening: Id::of(&opening), times: times.finish() }
    }
}

impl Contest {
    /// A contest of the games that meet these demands.
    pub fn new(demands: Demands) -> Self {
        Self { demands, ..Self::default() }
    }

    /// Lets a kind of game in. Listed games are then let in even if a seed is demanded.
    pub fn admit(mut self, kind: Kind) -> Self {
        self.admitted.push(kind);
        self.demands.excuses_listed |= kind == Kind::Listed;
        self
    }

    /// Ranks games on different seeds together.
    pub fn any_seed(self) -> Self {
        Self { is_any_seed: true, ..self }
    }

    /// Says where names come from.
    pub fn names(self, names: NameFrom) -> Self {
        Self { names, ..self }
    }

    /// Verifies and ranks every source, calling `inspect` as [`verify_all`] does.
    ///
    /// Ranked entries come first, by division and rank. Ties and the rest keep their order.
    pub fn rank<T: Send>(
        &self,
        sources: &[Source],
        inspect: impl Fn(&Replay) -> T + Sync,
    ) -> Vec<Standing<T>> {
        let (mut standings, mut fingerprints) = (Vec::new(), Vec::new());
        for (report, found) in verify_all(sources, &self.demands, |replay, _| {
            (Fingerprint::of(replay), inspect(replay))
        }) {
            let (fingerprint, inspected) = found.unzip();
            fingerprints.push(fingerprint);
            standings.push(Standing {
                player: self.name(&sources[standings.len()], &report),
                placing: self.qualify(&report),
                report,
                copy: None,
                inspected,
            });
        }
        flag_copies(&mut standings, &fingerprints);
        award_ranks(&mut standings);
        standings.sort_by_key(|standing| match standing.placing {
            Placing::Ranked(division, rank) => Ok((division, rank)),
            _ => Err(()),
        });
        standings
    }

    fn name(&self, source: &Source, report: &Report) -> String {
        let file = report.file();
        let stated = report
            .summary()
            .and_then(|summary| summary.player.as_deref())
            .map(str::trim)
            .filter(|name| !name.is_empty());
        match (self.names, stated) {
            (NameFrom::Replay, Some(name)) => name.to_owned(),
            (NameFrom::Folder, _) => {
                source.owning_folder().unwrap_or_default().to_string_lossy().into_owned()
            }
            _ => file.file_stem().unwrap_or(file.as_os_str()).to_string_lossy().into_owned(),
        }
    }

    /// An entry that qualifies is not its player's best until it is found to be.
    fn qualify(&self, report: &Report) -> Placing {
        let (Ok(proof), Some(summary)) = (report.verdict(), report.summary()) else {
            return Placing::Failed;
        };
        let is_listed = summary.seed.is_none();
        let kinds = [
            (Kind::Listed, is_listed),
            (Kind::Assisted, summary.assisted),
            (Kind::Bot, summary.bot),
        ];
        match kinds.into_iter().find(|(kind, applies)| *applies && !self.admitted.contains(kind)) {
            Some((kind, _)) => Placing::NotAdmitted(kind),
            None => Placing::NotBest(Division {
                is_listed,
                variant: proof.game().variant(),
                seed: summary.seed.filter(|_| !self.is_any_seed),
            }),
        }
    }
}

fn award_ranks<T>(standings: &mut [Standing<T>]) {
    let mut bests: HashMap<(Division, &str), (Reverse<u64>, usize)> = HashMap::new();
    for (index, standing) in standings.iter().enumerate() {
        if let (Placing::NotBest(division), Ok(proof)) =
            (standing.placing, standing.report.verdict())
        {
            let entry = (Reverse(proof.game().score()), index);
            bests
                .entry((division, &standing.player))
                .and_modify(|best| *best = entry.min(*best))
                .or_insert(entry);
        }
    }
    let mut bests: Vec<_> =
        bests.into_iter().map(|((division, _), (score, index))| (division, score, index)).collect();
    bests.sort_unstable();
    for rivals in bests.chunk_by(|one, other| one.0 == other.0) {
        for &(division, score, index) in rivals {
            standings[index].placing =
                Placing::Ranked(division, 1 + rivals.partition_point(|rival| rival.1 < score));
        }
    }
}

fn flag_copies<T>(standings: &mut [Standing<T>], fingerprints: &[Option<Fingerprint>]) {
    let entries: Vec<(usize, &Summary, Fingerprint)> =
        (standings.iter().zip(fingerprints).enumerate())
            .filter_map(|(index, (standing, fingerprint))| {
                Some((index, standing.report.summary()?, (*fingerprint)?))
            })
            .filter(|(_, summary, _)| summary.end.moves() > 0)
            .collect();
    // One player who sends the same file twice has copied no one.
    let identity = |&(index, summary, fingerprint): &(usize, &Summary, Fingerprint)| {
        (&standings[index].player, summary.id, fingerprint.times)
    };
    let mut likenesses = HashMap::new();
    // The same game is the stronger evidence, so it comes second and takes the other's place.
    for is_same_game in [false, true] {
        let mut groups: HashMap<Id, Vec<_>> = HashMap::new();
        for entry in &entries {
            groups
                .entry(if is_same_game { entry.1.id } else { entry.2.opening })
                .or_default()
                .push(entry);
        }
        for group in groups.values() {
            let Some(unlike_first) =
                group.iter().find(|entry| identity(entry) != identity(group[0]))
            else {
                continue;
            };
            for entry in group {
                let other =
                    if identity(entry) == identity(group[0]) { unlike_first } else { &group[0] };
                likenesses.insert(
                    entry.0,
                    Likeness { file: standings[other.0].report.file().to_owned(), is_same_game },
                );
            }
        }
    }
    for (index, likeness) in likenesses {
        standings[index].copy = Some(likeness);
    }
}
