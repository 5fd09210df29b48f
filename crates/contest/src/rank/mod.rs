//! Ranking replay files that players have sent in, as `replay2048 rank` does.
//!
//! [`Submissions::find`] gathers the entries, and [`rank`] verifies them, works out whose each is,
//! ranks each player's best, and looks for copies.

mod copies;
mod entry;
mod openings;
mod players;
mod row;
mod sealed_games;
mod submissions;

use std::cmp::Reverse;
use std::collections::HashMap;

use replay2048_analysis::tables::Exact;
use replay2048_core::Log;
use replay2048_record::{Demands, Replay, Report, verify_entries};

use self::copies::Fingerprints;
pub use self::entry::{CopyEvidence, Division, Entry, EntryStatus, Exclusion, GameKind};
use self::players::Player;
pub use self::players::{NameFrom, Warning};
pub use self::row::EntryRow;
pub use self::submissions::{Submissions, UnusableExport};
use crate::flags::flags_without_table;
use crate::{Accuracy, Analyst};

/// Which entries are ranked, against which, and under what names.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What every entry must meet.
    pub demands: Demands,
    /// The kinds of game to admit. If listed games are admitted, they pass even when a seed is
    /// demanded.
    pub admitted: Vec<GameKind>,
    /// Whether games on different seeds are ranked together.
    pub is_any_seed: bool,
    /// Where players' names come from.
    pub names: NameFrom,
}

/// What [`rank`] found.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// Ranked entries come first, by division and rank. Ties and the rest keep their order.
    pub entries: Vec<Entry>,
    /// Warnings about which player an entry belongs to.
    pub warnings: Vec<Warning>,
}

/// Verifies and ranks every entry. `on_passed` is called on a worker thread for each that passes.
pub fn rank(
    submissions: &Submissions,
    options: &Options,
    analyst: &mut dyn Analyst,
    on_passed: impl Fn() + Sync,
) -> Ranking {
    let mut demands = options.demands.clone();
    if options.admitted.contains(&GameKind::Listed) {
        demands = demands.allow_listed();
    }
    let inspect = move |replay: &Replay, report: &Report| {
        let prints = report.facts().map(|facts| Fingerprints::of(replay.log(), facts.moves));
        let passed = report.verdict().is_ok().then(|| {
            on_passed();
            (flags_without_table(replay), replay.log().clone())
        });
        (prints, passed)
    };

    let (mut entries, mut fingerprints, mut logs) = (Vec::new(), Vec::new(), Vec::new());
    let mut latest_names = Vec::new();
    for (report, inspected) in verify_entries(submissions.sources(), &demands, inspect) {
        let (prints, passed) = inspected.unwrap_or((None, None));
        let (flags, log) = passed.unzip();
        let listed = submissions.check_exports(&report);
        latest_names.push(listed.clone().and_then(Result::ok));
        let status = match listed {
            Some(Err(exclusion)) => EntryStatus::Excluded(exclusion),
            listed => options.qualify(&report, listed.is_some()),
        };
        let (player, accuracy) = (String::new(), Accuracy::Unreviewed);
        entries.push(Entry { report, player, status, copy: None, flags, accuracy });
        fingerprints.push(prints);
        logs.push(log);
    }

    let (reports, divisions): (Vec<_>, Vec<_>) =
        entries.iter().map(|entry| (&entry.report, entry.status.division())).unzip();
    let (players, warnings) = players::identify(&reports, &divisions, &latest_names, options.names);
    award_ranks(&mut entries, &players);
    for (entry, player) in entries.iter_mut().zip(players) {
        entry.player = player.name;
    }
    copies::flag(&mut entries, &fingerprints);
    consult(analyst, &mut entries, &logs);
    entries.sort_by_key(|entry| {
        let place = entry.status.division().zip(entry.status.rank());
        (place.is_none(), place)
    });
    Ranking { entries, warnings }
}

/// Checks each entry that passed for perfect play, and reviews the ranked ones, the best first.
fn consult(analyst: &mut dyn Analyst, entries: &mut [Entry], logs: &[Option<Log>]) {
    let passed =
        entries.iter_mut().zip(logs).filter_map(|(entry, log)| Some((entry, log.as_ref()?)));
    let mut passed: Vec<_> = passed.collect();
    passed.sort_by_key(|(entry, _)| entry.status.rank());
    for (entry, log) in passed {
        let size = log.variant().size();
        if let Some(flags) = entry.flags.as_mut().filter(|_| Exact::covers(size)) {
            flags.check_for_perfect_play(log, &analyst.engine(size));
        }
        if entry.status.rank().is_some() {
            entry.accuracy = analyst.accuracy(log);
        }
    }
}

impl Options {
    /// An entry that qualifies is `NotBest` until [`award_ranks`] finds that it is the best.
    fn qualify(&self, report: &Report, counts_in_contest: bool) -> EntryStatus {
        let (Ok(verified), Some(facts)) = (report.verdict(), report.facts()) else {
            return EntryStatus::Failed;
        };
        if !facts.origin.is_whole_game() {
            return EntryStatus::NotAdmitted(GameKind::SetUp);
        }
        let is_listed = !facts.origin.is_checkable();
        let kinds = [
            (GameKind::Listed, is_listed),
            (GameKind::Assisted, facts.assisted),
            (GameKind::Bot, facts.bot),
        ];
        let is_admitted = |kind: &GameKind| counts_in_contest || self.admitted.contains(kind);
        match kinds.into_iter().find(|(kind, applies)| *applies && !is_admitted(kind)) {
            Some((kind, _)) => EntryStatus::NotAdmitted(kind),
            None => EntryStatus::NotBest(Division {
                is_listed,
                variant: verified.game().variant(),
                seed: facts.origin.seed().filter(|_| !self.is_any_seed),
                sealed: verified.seal().map(|seal| (seal.key, seal.attempt.contest)),
            }),
        }
    }
}

fn award_ranks(entries: &mut [Entry], players: &[Player]) {
    let mut bests: HashMap<(Division, &Player), (Reverse<u64>, usize)> = HashMap::new();
    for (index, entry) in entries.iter().enumerate() {
        if let (Some(division), Ok(verified)) = (entry.status.division(), entry.report.verdict()) {
            let candidate = (Reverse(verified.game().score()), index);
            bests
                .entry((division, &players[index]))
                .and_modify(|best| *best = candidate.min(*best))
                .or_insert(candidate);
        }
    }
    let mut bests: Vec<_> =
        bests.into_iter().map(|((division, _), (score, index))| (division, score, index)).collect();
    bests.sort_unstable();
    for rivals in bests.chunk_by(|one, other| one.0 == other.0) {
        for &(division, score, index) in rivals {
            let rank = 1 + rivals.partition_point(|rival| rival.1 < score);
            entries[index].status = EntryStatus::Ranked(division, rank);
        }
    }
}

#[cfg(test)]
mod tests {
    use replay2048_analysis::Engine;
    use replay2048_record::Source;

    use super::*;

    #[test]
    fn a_set_up_game_is_never_admitted() {
        let admitted = vec![GameKind::Listed, GameKind::SetUp];
        let options = Options { admitted, is_any_seed: true, ..Options::default() };
        for text in ["board: 8 8/0 0\nseed: 42\nL", "board: 8 8/0 0\nL=2b2"] {
            let sources = vec![Source::reader("entry", text.as_bytes())];
            let submissions = Submissions::find(&[], |_| sources).unwrap();
            let ranking = rank(&submissions, &options, &mut Engine::default(), || ());
            assert_eq!(ranking.entries[0].status, EntryStatus::NotAdmitted(GameKind::SetUp));
        }
    }
}
