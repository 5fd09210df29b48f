//! Finding entries that have the same boards. They are grouped by hashing, never compared in pairs.

use std::collections::HashMap;
use std::ops::Range;

use replay2048_core::Log;
use replay2048_record::Fingerprint;

use super::openings::{long_opening, shortest_copy};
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
    /// `end` is the game after the log's last legal move.
    pub(super) fn of(log: &Log, moves: usize) -> Self {
        let size = log.variant().size();
        let stretches = long_opening(size).into_iter().flat_map(|length| {
            let leading = (0..LEADING_STRETCHES.min(moves / length)).map(move |it| it * length);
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

pub(super) fn flag(entries: &mut [Entry], prints: &[Option<Fingerprints>]) {
    let with_prints =
        || prints.iter().enumerate().filter_map(|(index, it)| Some((index, it.as_ref()?)));
    let mut games: HashMap<Fingerprint, Rivals> = HashMap::new();
    let mut stretches: HashMap<Fingerprint, Rivals> = HashMap::new();
    // A player who sends one game twice, in any formats, has copied no one.
    let author = |index: usize| (&entries[index].player, prints[index].as_ref().map(|it| it.whole));
    let is_unlike = |one: usize, other: usize| author(one) != author(other);
    for (index, entry) in with_prints() {
        games.entry(entry.whole).or_insert(Rivals::of(index)).add(index, is_unlike);
        for &(_, stretch) in &entry.stretches {
            stretches.entry(stretch).or_insert(Rivals::of(index)).add(index, is_unlike);
        }
    }

    let likenesses = with_prints().filter_map(|(index, entry)| {
        let likeness = |rivals: &Rivals, moves: &Range<usize>, is_same_game| {
            let file = entries[rivals.unlike(index, is_unlike)?].report.file().to_owned();
            Some(CopyEvidence { file, is_same_game, moves: moves.clone() })
        };
        let same_game = likeness(&games[&entry.whole], &(0..entry.moves), true);
        let mut in_part =
            entry.stretches.iter().map(|(moves, it)| likeness(&stretches[it], moves, false));
        Some((
            index,
            same_game.filter(|_| entry.is_long_enough).or_else(|| in_part.find_map(|it| it))?,
        ))
    });
    for (index, likeness) in likenesses.collect::<Vec<_>>() {
        entries[index].copy = Some(likeness);
    }
}

/// Of the entries with one fingerprint: the first, and the first that is unlike it.
struct Rivals(usize, Option<usize>);

impl Rivals {
    fn of(first: usize) -> Self {
        Self(first, None)
    }

    fn add(&mut self, entry: usize, is_unlike: impl Fn(usize, usize) -> bool) {
        self.1 = self.1.or(is_unlike(self.0, entry).then_some(entry));
    }

    fn unlike(&self, entry: usize, is_unlike: impl Fn(usize, usize) -> bool) -> Option<usize> {
        if is_unlike(self.0, entry) { Some(self.0) } else { self.1 }
    }
}
