//! Ranking replay files that players have sent in, as `replay2048 rank` does.

mod claims;
mod copies;
mod folders;
mod openings;
mod players;
mod row;
mod sealed_games;
mod warning;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use replay2048_core::Variant;

use self::copies::Prints;
use self::players::Player;
pub use self::row::EntryRow;
pub use self::sealed_games::{Exclusion, SealedGame, SealedGames};
pub use self::warning::Warning;
use replay2048_record::seal::{ContestName, RefereeKey};
use replay2048_record::{Demands, Replay, Report, Source, verify_all, verify_entries};

/// Two games on one seed that agree for this many moves are flagged. The evidence for the number
/// is in `crates/analysis/benches/evidence/README.md`.
pub const LONG_OPENING: usize = 160;

/// Where a player's name is taken from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NameFrom {
    /// As [`NameFrom::Replay`], but an entry never counts for the player of another folder.
    /// `claims.rs` gives the cases.
    #[default]
    Auto,
    /// The replay's own word, or its file's name if it has none. Files of one name in different
    /// folders are told apart by those.
    Replay,
    /// The file's name, without its extension.
    File,
    /// The outermost folder that sets the file apart from other players' within the folder searched,
    /// or else the folder that it is directly in. `folders.rs` gives the cases.
    Folder,
}

/// A kind of game that is left out of standings unless admitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Marked `assisted`.
    Assisted,
    /// Marked `bot`.
    Bot,
    /// With listed spawns. These are ranked only among themselves.
    Listed,
    /// Started from a set-up board. These are never ranked, even if admitted.
    SetUp,
}

/// The terms of a contest.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Contest {
    demands: Demands,
    admitted: Vec<Kind>,
    is_any_seed: bool,
    names: NameFrom,
    sealed_games: Vec<SealedGames>,
    sealed_games_by_folder: HashMap<PathBuf, SealedGames>,
}

/// Games that are ranked against each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Division {
    /// Whether their spawns are listed.
    pub is_listed: bool,
    /// Their size and rule set.
    pub variant: Variant,
    /// Their seed, unless spawns are listed or any seed will do.
    pub seed: Option<u64>,
    /// Who sealed them, and for which contest.
    pub sealed: Option<(RefereeKey, ContestName)>,
}

/// What became of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placing {
    /// Its player's best in a division. Ranks count from 1, and equal scores share one.
    Ranked(Division, usize),
    /// Its player has a game at least as good in this division.
    NotBest(Division),
    /// It is of a kind that was not admitted.
    NotAdmitted(Kind),
    /// It does not count in its refereed contest: see [`Standing::exclusion`].
    Excluded,
    /// It did not pass: see [`Report::verdict`].
    Failed,
}

/// Another entry that is suspiciously like this one. Neither is known to be the original.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Likeness {
    /// The other entry.
    pub file: PathBuf,
    /// Whether all the boards are the same, as opposed to a stretch that is too long for chance.
    pub is_same_game: bool,
    /// This entry's moves, counted from 0, over which the boards were found to be the same.
    pub moves: Range<usize>,
}

/// One entry in the standings.
#[derive(Clone, Debug)]
pub struct Standing<T> {
    /// What verification found.
    pub report: Report,
    /// Whose entry it is.
    pub player: String,
    /// Its rank, or why it has none.
    pub placing: Placing,
    /// Why it does not count in its refereed contest, if it does not.
    pub exclusion: Option<Exclusion>,
    /// The evidence that it was copied, or copied from. It never costs an entry its rank.
    pub copy: Option<Likeness>,
    /// What `inspect` made of it, if that was called.
    pub inspected: Option<T>,
}

/// The outcome of a contest.
#[derive(Clone, Debug)]
pub struct Standings<T> {
    /// Ranked entries come first, by division and rank. Ties and the rest keep their order.
    pub entries: Vec<Standing<T>>,
    /// Doubts about who is who.
    pub warnings: Vec<Warning>,
}

impl Contest {
    /// A contest of the games that meet these demands.
    pub fn new(demands: Demands) -> Self {
        Self { demands, ..Self::default() }
    }

    /// Lets a kind of game in. Listed games are then let in even if a seed is demanded.
    pub fn admit(mut self, kind: Kind) -> Self {
        self.admitted.push(kind);
        if kind == Kind::Listed {
            self.demands = self.demands.allow_listed();
        }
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

    /// Lets this list decide whether the games on it count, wherever they are and however they are
    /// marked. Other games are not affected, since the list may be older than they are. If several
    /// lists have a game, the first decides.
    pub fn sealed_games(mut self, games: SealedGames) -> Self {
        self.sealed_games.push(games);
        self
    }

    /// Lets this list decide which of its contest's games count, among the files directly in one
    /// folder. A game there that is not on the list does not count.
    pub fn sealed_games_in(mut self, folder: impl Into<PathBuf>, games: SealedGames) -> Self {
        self.sealed_games_by_folder.insert(folder.into(), games);
        self
    }

    /// Verifies and ranks the [entries](Source::entries) of every source.
    ///
    /// `inspect` is called on the worker threads, and only for entries that pass.
    pub fn judge<T: Send>(
        &self,
        sources: &[Source],
        inspect: impl Fn(&Replay) -> T + Sync,
    ) -> Standings<T> {
        self.place(verify_entries(sources, &self.demands, |replay, report| {
            (prints(replay, report), report.verdict().is_ok().then(|| inspect(replay)))
        }))
    }

    /// Verifies and ranks each source as one entry, calling `inspect` as [`verify_all`] does.
    ///
    /// Ranked entries come first, by division and rank. Ties and the rest keep their order.
    pub fn rank<T: Send>(
        &self,
        sources: &[Source],
        inspect: impl Fn(&Replay) -> T + Sync,
    ) -> Vec<Standing<T>> {
        let inspect =
            |replay: &Replay, report: &Report| (prints(replay, report), Some(inspect(replay)));
        self.place(verify_all(sources, &self.demands, inspect)).entries
    }

    fn place<T>(
        &self,
        verified: impl Iterator<Item = (Report, Option<(Option<Prints>, Option<T>)>)>,
    ) -> Standings<T> {
        let (mut entries, mut all_prints) = (Vec::new(), Vec::new());
        for (report, found) in verified {
            let (prints, inspected) = found.unwrap_or((None, None));
            let (placing, exclusion) = match self.check_lists(&report) {
                Some(Err(exclusion)) => (Placing::Excluded, Some(exclusion)),
                listed => (self.qualify(&report, listed.is_some()), None),
            };
            entries.push(Standing {
                report,
                player: String::new(),
                placing,
                exclusion,
                copy: None,
                inspected,
            });
            all_prints.push(prints);
        }
        let reports: Vec<&Report> = entries.iter().map(|entry| &entry.report).collect();
        let division = |entry: &Standing<T>| match entry.placing {
            Placing::NotBest(division) => Some(division),
            _ => None,
        };
        let divisions: Vec<_> = entries.iter().map(division).collect();
        let (players, warnings) = players::name_all(&reports, &divisions, self.names);
        award_ranks(&mut entries, &players);
        entries.iter_mut().zip(players).for_each(|(entry, player)| entry.player = player.name);
        copies::flag(&mut entries, &all_prints);
        entries.sort_by_key(|entry| match entry.placing {
            Placing::Ranked(division, rank) => Ok((division, rank)),
            _ => Err(()),
        });
        Standings { entries, warnings }
    }

    /// Whether an entry counts in its refereed contest. `None` if no list decides that.
    fn check_lists(&self, report: &Report) -> Option<Result<(), Exclusion>> {
        let verdicts = self.sealed_games.iter().filter_map(|games| games.check(report));
        let own_list = self.sealed_games_by_folder.get(folders::folder_of(report));
        verdicts
            .filter(|verdict| *verdict != Err(Exclusion::Unlisted))
            .chain(own_list.and_then(|games| games.check(report)))
            .next()
    }

    /// An entry that qualifies is not its player's best until it is found to be.
    fn qualify(&self, report: &Report, counts_in_contest: bool) -> Placing {
        let (Ok(proof), Some(summary)) = (report.verdict(), report.summary()) else {
            return Placing::Failed;
        };
        if !summary.origin.is_whole_game() {
            return Placing::NotAdmitted(Kind::SetUp);
        }
        let is_listed = !summary.origin.is_checkable();
        let kinds = [
            (Kind::Listed, is_listed),
            (Kind::Assisted, summary.assisted),
            (Kind::Bot, summary.bot),
        ];
        let is_admitted = |kind: &Kind| counts_in_contest || self.admitted.contains(kind);
        match kinds.into_iter().find(|(kind, applies)| *applies && !is_admitted(kind)) {
            Some((kind, _)) => Placing::NotAdmitted(kind),
            None => Placing::NotBest(Division {
                is_listed,
                variant: proof.game().variant(),
                seed: summary.origin.seed().filter(|_| !self.is_any_seed),
                sealed: proof.seal().map(|seal| (seal.key, seal.attempt.contest)),
            }),
        }
    }
}

fn award_ranks<T>(standings: &mut [Standing<T>], players: &[Player]) {
    let mut bests: HashMap<(Division, &Player), (Reverse<u64>, usize)> = HashMap::new();
    for (index, standing) in standings.iter().enumerate() {
        if let (Placing::NotBest(division), Ok(proof)) =
            (standing.placing, standing.report.verdict())
        {
            let entry = (Reverse(proof.game().score()), index);
            bests
                .entry((division, &players[index]))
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

fn prints(replay: &Replay, report: &Report) -> Option<Prints> {
    Some(Prints::of(replay.log(), &report.summary()?.end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_up_game_is_never_admitted() {
        let contest = Contest::default().any_seed().admit(Kind::Listed).admit(Kind::SetUp);
        for text in ["board: 8 8/0 0\nseed: 42\nL", "board: 8 8/0 0\nL=2b2"] {
            let entry = [Source::reader("entry", text.as_bytes())];
            assert_eq!(contest.rank(&entry, |_| ())[0].placing, Placing::NotAdmitted(Kind::SetUp));
        }
    }
}
