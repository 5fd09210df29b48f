//! Finding entries that have the same boards. They are grouped by hashing, never compared in pairs.

use std::collections::HashMap;
use std::ops::Range;

use replay2048_core::Log;
use replay2048_record::Fingerprint;

use super::openings::{min_shared_moves, shortest_copy};
use super::{CopyEvidence, Entry};

/// A copier can take a short detour and rejoin the original, so later stretches are compared too.
const LEADING_STRETCHES: usize = 4;

/// What is kept of a replay for finding copies.
pub(super) struct Fingerprints {
    whole: Fingerprint,
    moves: usize,
    is_long_enough: bool,
    stretches: Vec<(Range<usize>, Fingerprint)>,
}

impl Fingerprints {
    /// Fingerprints a log whose first `moves` moves are legal.
    pub(super) fn of(log: &Log, moves: usize) -> Self {
        let size = log.variant().size();
        let stretches = min_shared_moves(size).into_iter().flat_map(|length| {
            let leading =
                (0..LEADING_STRETCHES.min(moves / length)).map(move |index| index * length);
            leading.chain(moves.checked_sub(length)).map(move |start| start..start + length)
        });
        Self {
            whole: Fingerprint::of(log, 0..moves),
            moves,
            is_long_enough: shortest_copy(size).is_some_and(|shortest| moves >= shortest),
            stretches: stretches
                .map(|moves| (moves.clone(), Fingerprint::of(log, moves)))
                .collect(),
        }
    }
}

/// Sets `copy` on each entry that has the same boards as another.
pub(super) fn flag(entries: &mut [Entry], fingerprints: &[Option<Fingerprints>]) {
    let with_fingerprints = || {
        fingerprints.iter().enumerate().filter_map(|(index, entry)| Some((index, entry.as_ref()?)))
    };
    let mut games: HashMap<Fingerprint, Matches> = HashMap::new();
    let mut stretches: HashMap<Fingerprint, Matches> = HashMap::new();
    // A player who sends one game twice, in any formats, has copied no one.
    let author = |index: usize| {
        (&entries[index].player, fingerprints[index].as_ref().map(|entry| entry.whole))
    };
    let is_different_submission = |one: usize, other: usize| author(one) != author(other);
    for (index, entry) in with_fingerprints() {
        games.entry(entry.whole).or_insert(Matches::of(index)).add(index, is_different_submission);
        for &(_, stretch) in &entry.stretches {
            stretches
                .entry(stretch)
                .or_insert(Matches::of(index))
                .add(index, is_different_submission);
        }
    }

    let copies = with_fingerprints().filter_map(|(index, entry)| {
        let evidence = |matches: &Matches, moves: &Range<usize>, is_same_game| {
            let file = entries[matches.other_than(index, is_different_submission)?]
                .report
                .file()
                .to_owned();
            Some(CopyEvidence { file, is_same_game, moves: moves.clone() })
        };
        let same_game = evidence(&games[&entry.whole], &(0..entry.moves), true);
        let in_part = entry
            .stretches
            .iter()
            .map(|(moves, stretch)| evidence(&stretches[stretch], moves, false));
        Some((
            index,
            same_game.filter(|_| entry.is_long_enough).or_else(|| in_part.flatten().next())?,
        ))
    });
    for (index, evidence) in copies.collect::<Vec<_>>() {
        entries[index].copy = Some(evidence);
    }
}

/// The indexes of two entries that share a fingerprint: the first, and the first that differs from
/// it in its player or its whole game.
struct Matches {
    first: usize,
    first_different: Option<usize>,
}

impl Matches {
    fn of(first: usize) -> Self {
        Self { first, first_different: None }
    }

    fn add(&mut self, entry: usize, is_different_submission: impl Fn(usize, usize) -> bool) {
        if self.first_different.is_none() && is_different_submission(self.first, entry) {
            self.first_different = Some(entry);
        }
    }

    fn other_than(
        &self,
        entry: usize,
        is_different_submission: impl Fn(usize, usize) -> bool,
    ) -> Option<usize> {
        if is_different_submission(self.first, entry) {
            Some(self.first)
        } else {
            self.first_different
        }
    }
}
