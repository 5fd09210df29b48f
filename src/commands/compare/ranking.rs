//! A comparison of more than two sides: each with each other.

use std::collections::BTreeMap;
use std::path::PathBuf;

use replay2048_bot::compare::{Comparison, Games, Group, LeftOut, Method, Reason, Verdict};
use replay2048_bot::summary::{Aggregate, Summary};
use replay2048_record::text::{grouped, printable};
use serde::Serialize;

use super::text::{difference, signed_points};
use crate::output::table::Table;

/// It serialises as `compare --json` prints it.
#[derive(Serialize)]
pub(super) struct Ranking {
    sides: Vec<RankedSide>,
    comparisons: Vec<Match>,
}

#[derive(Serialize)]
struct RankedSide {
    name: String,
    #[serde(flatten)]
    summary: Summary,
}

/// The comparison of the sides at two places in the list.
#[derive(Serialize)]
struct Match {
    a: usize,
    b: usize,
    paired: bool,
    /// What this comparison leaves out of A, and of B.
    left_out: [Vec<LeftOut>; 2],
    groups: Vec<Group>,
}

/// The letter of the side at this place.
pub(super) fn letter(side: usize) -> char {
    char::from(b'A' + side as u8)
}

impl Ranking {
    pub(super) fn of(
        names: &[PathBuf],
        sides: &[Games],
        summaries: Vec<Summary>,
        method: Method,
    ) -> Self {
        let pairs = (0..sides.len()).flat_map(|a| (a + 1..sides.len()).map(move |b| (a, b)));
        let compare = |(a, b): (usize, usize)| {
            let Comparison { a: of_a, b: of_b, paired, groups } =
                Comparison::by(method.among(sides.len()), &sides[a], &sides[b]);
            Match { a, b, paired, left_out: [of_a.left_out, of_b.left_out], groups }
        };
        let side = |(name, summary): (&PathBuf, _)| RankedSide {
            name: name.display().to_string(),
            summary,
        };
        Self {
            sides: names.iter().zip(summaries).map(side).collect(),
            comparisons: pairs.map(compare).collect(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.comparisons.iter().all(|comparison| comparison.groups.is_empty())
    }

    /// A line for each side, with what is left out of it, and then what each comparison leaves out.
    pub(super) fn sides(&self) -> Vec<String> {
        let lines = self.sides.iter().enumerate().flat_map(|(index, side)| {
            let left_out = side.summary.side.describe_left_out().into_iter();
            let name = format!("{}: {}", letter(index), printable(&side.name));
            [name].into_iter().chain(left_out.map(|line| format!("  {line}")))
        });
        let unused = self
            .comparisons
            .iter()
            .flat_map(|it| [(it.a, it.b, &it.left_out[0]), (it.b, it.a, &it.left_out[1])]);
        let unused = unused.flat_map(|(side, other, left_out)| {
            let more = left_out.iter().filter(|it| {
                matches!(it.reason, Reason::NoSeed | Reason::RepeatedSeed | Reason::Unpaired)
            });
            let more = Vec::from_iter(more.map(|entry| entry.reason));
            let line = |same: &[Reason]| {
                let count = grouped(same.len() as u64);
                format!("{} against {}: left out, {count} {}", letter(side), letter(other), same[0])
            };
            Vec::from_iter(more.chunk_by(PartialEq::eq).map(line))
        });
        lines.chain(unused).collect()
    }

    pub(super) fn report(&self) -> String {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for (index, side) in self.sides.iter().enumerate() {
            for figures in &side.summary.groups {
                let kind = (figures.size, figures.rules, figures.set_up);
                kinds.entry(kind).or_default().push((index, figures));
            }
        }
        let tables = kinds.into_values().filter(|sides| sides.len() > 1).map(|it| self.table(it));
        let note = "Each mean is of all of a side's games, with its 95% interval. The intervals of\n\
            differences are widened, so that there is a 95% chance that all of them hold.";
        let parts = [self.sides().join("\n")].into_iter().chain(tables).chain([note.into()]);
        parts.collect::<Vec<_>>().join("\n\n")
    }

    fn table(&self, mut sides: Vec<(usize, &Aggregate)>) -> String {
        sides.sort_by(|one, other| other.1.score.value.total_cmp(&one.1.score.value));
        let (top, kind) = sides[0];
        let against = format!("minus {}", letter(top));
        let mut table =
            Table::new(["", ">games", ">unfinished", "mean score", &against, "better than"]);
        for &(side, figures) in &sides {
            let gap = self.group(top, side, kind).map(|group| {
                let mut gap = group.figures.score.difference;
                if side < top {
                    gap.value = -gap.value;
                    gap.interval = gap.interval.map(|[low, high]| [-high, -low]);
                }
                let basis = match group.figures.pairs {
                    0 => "unpaired".into(),
                    pairs => replay2048_record::text::counted(pairs, "pair"),
                };
                format!("{}, {basis}", difference(gap, "", signed_points))
            });
            let beats = |&other: &usize| {
                let win = if side < other { Verdict::AHigher } else { Verdict::BHigher };
                self.group(side, other, kind).is_some_and(|group| group.figures.verdict == win)
            };
            let beaten = sides.iter().map(|it| it.0).filter(beats).map(|it| letter(it).to_string());
            let unfinished = figures.games - figures.endings.get("over").unwrap_or(&0);
            table.push([
                letter(side).into(),
                grouped(figures.games as u64),
                grouped(unfinished as u64),
                figures.mean(),
                gap.unwrap_or_default(),
                beaten.collect::<Vec<_>>().join(" "),
            ]);
        }
        let boards = if kind.set_up { " from set-up boards" } else { "" };
        format!("{} {}{boards}\n{table}", kind.size, kind.rules)
    }

    /// The comparison of two sides, in either order, on the kind of game that `kind` has.
    fn group(&self, one: usize, other: usize, kind: &Aggregate) -> Option<&Group> {
        let sides = (one.min(other), one.max(other));
        let groups = &self.comparisons.iter().find(|it| (it.a, it.b) == sides)?.groups;
        groups
            .iter()
            .find(|it| (it.size, it.rules, it.set_up) == (kind.size, kind.rules, kind.set_up))
    }
}
