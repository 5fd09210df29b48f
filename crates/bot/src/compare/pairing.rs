//! Pairs each of A's games with B's game from the same start or, failing that, compares them all.

use std::collections::{BTreeMap, HashMap};

use replay2048_core::{Rules, Size};
use serde::Serialize;

use super::Figures;
use crate::results::{Entry, GameResult, Games, Kind, Reason, Side, Start, as_text};
use crate::statistics::Confidence;

/// How two sides are compared. By default they are paired if that keeps half of the games that could be compared, and each interval has a 95%
/// chance to hold the truth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Method {
    is_unpaired: bool,
    confidence: Confidence,
}

impl Method {
    /// Compares all of each side's games, even if some could be paired.
    pub fn unpaired(self) -> Self {
        Self { is_unpaired: true, ..self }
    }

    /// For a comparison of each of this many sides with each other. It widens the intervals of
    /// differences, so that there is a 95% chance that all those of one figure hold the truth.
    pub fn among(self, sides: usize) -> Self {
        Self { confidence: Confidence::shared_by(sides * sides.saturating_sub(1) / 2), ..self }
    }
}

/// The games whose scores can be averaged together.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    /// The board size of the games.
    #[serde(serialize_with = "as_text")]
    pub size: Size,
    /// The rule set of the games.
    #[serde(serialize_with = "as_text")]
    pub rules: Rules,
    /// Whether they start from set-up boards, which need not all be one board.
    pub set_up: bool,
    /// How many of A's games among them have a move left. They count at the score they stopped at.
    pub a_unfinished: usize,
    /// How many of B's games have a move left.
    pub b_unfinished: usize,
    /// The statistics of these games.
    #[serde(flatten)]
    pub figures: Figures,
}

/// Two sides' games, compared. It serialises as `compare --json` prints it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// The baseline: every difference is B minus A.
    pub a: Side,
    /// The side that is compared with the baseline.
    pub b: Side,
    /// Whether the games are paired by size, rules, seed and set-up board.
    pub paired: bool,
    /// The groups, sorted by size and rules. The list is empty if the sides have no kind of game in
    /// common.
    pub groups: Vec<Group>,
}

/// A's games and B's, for each kind. If they are paired, the two lists are in the same order.
type Grouped<'a> = BTreeMap<Kind, [Vec<&'a GameResult>; 2]>;

impl Comparison {
    /// Compares by the default [`Method`].
    pub fn of(a: Games, b: Games) -> Self {
        Self::by(Method::default(), &a, &b)
    }

    /// Groups the games, and works out the figures of each group.
    pub fn by(method: Method, a: &Games, b: &Games) -> Self {
        let (pairs, pooled) = (pair(a, b), pool(a, b));
        let smaller_side =
            |groups: &Grouped| groups.values().map(|[a, b]| a.len().min(b.len())).sum();
        let [pair_count, possible]: [usize; 2] = [&pairs.0, &pooled.0].map(smaller_side);
        let paired = !method.is_unpaired && pair_count > 0 && 2 * pair_count >= possible;
        let (groups, [a, b]) = if paired { pairs } else { pooled };
        let groups = groups.into_iter().filter_map(|(kind, games)| {
            let [a_unfinished, b_unfinished] =
                games.each_ref().map(|games| games.iter().filter(|game| !game.is_over).count());
            let [a, b] = games.map(|games| Vec::from_iter(games.iter().map(|game| game.outcome)));
            Some(Group {
                size: kind.variant.size(),
                rules: kind.variant.rules(),
                set_up: kind.is_set_up,
                a_unfinished,
                b_unfinished,
                figures: Figures::new(&a, &b, paired, method.confidence)?,
            })
        });
        Self { a: a.sorted(), b: b.sorted(), paired, groups: groups.collect() }
    }
}

fn pair<'a>(a: &'a Games, b: &'a Games) -> (Grouped<'a>, [Side; 2]) {
    let [(usable_a, mut side_a), (usable_b, mut side_b)] = [a, b].map(pairable);
    let mut waiting: HashMap<_, _> = usable_b.iter().copied().collect();
    let mut groups = Grouped::new();
    for (start, entry) in usable_a {
        match waiting.remove(start) {
            Some(partner) => {
                let [a, b] = groups.entry(entry.result.kind).or_default();
                a.push(&entry.result);
                b.push(&partner.result);
            }
            None => side_a.leave_out(&entry.file, Reason::Unpaired),
        }
    }
    for (_, entry) in usable_b.iter().filter(|(start, _)| waiting.contains_key(start)) {
        side_b.leave_out(&entry.file, Reason::Unpaired);
    }
    (groups, [side_a, side_b])
}

/// Leaves out every game whose start was played in several ways, since those are not independent.
fn without_repeats(games: &Games) -> (Vec<&Entry>, Side) {
    let mut plays = HashMap::<_, usize>::new();
    for start in games.passed.iter().filter_map(|entry| entry.result.start.as_ref()) {
        *plays.entry(start).or_default() += 1;
    }
    let is_once =
        |entry: &&Entry| entry.result.start.as_ref().is_none_or(|start| plays[start] == 1);
    let ((once, repeated), mut side): ((Vec<_>, Vec<_>), _) =
        (games.passed.iter().partition(is_once), games.side.clone());
    repeated.iter().for_each(|entry| side.leave_out(&entry.file, Reason::RepeatedSeed));
    (once, side)
}

fn pairable(games: &Games) -> (Vec<(&Start, &Entry)>, Side) {
    let ((entries, mut side), mut usable) = (without_repeats(games), Vec::new());
    for entry in entries {
        match &entry.result.start {
            Some(start) => usable.push((start, entry)),
            None => side.leave_out(&entry.file, Reason::NoSeed),
        }
    }
    (usable, side)
}

/// Groups the whole games of each kind that both sides have. Set-up games are left out, since their
/// boards need not be equally hard.
fn pool<'a>(a: &'a Games, b: &'a Games) -> (Grouped<'a>, [Side; 2]) {
    let (mut groups, sides) = (Grouped::new(), [a, b].map(without_repeats));
    for (side, (entries, _)) in sides.iter().enumerate() {
        for Entry { result, .. } in entries.iter().copied() {
            groups.entry(result.kind).or_default()[side].push(result);
        }
    }
    groups.retain(|kind, [a, b]| !kind.is_set_up && !a.is_empty() && !b.is_empty());
    let sides = sides.map(|(entries, mut side)| {
        for entry in entries.iter().filter(|entry| !groups.contains_key(&entry.result.kind)) {
            side.leave_out(&entry.file, Reason::Unpaired);
        }
        side
    });
    (groups, sides)
}
