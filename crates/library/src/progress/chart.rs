//! Bar charts of a group's history, as text.

use replay2048_record::text::grouped;

use super::{Figures, Group, words};

/// Bars from nothing to a full cell, in eighths.
pub const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const WIDEST_BAR: usize = 4;
/// Accuracies lie close together, so their axis starts at a multiple of this, below the lowest.
const ACCURACY_STEP: f64 = 5.0;

/// One figure over time, with a bar for each run of games.
#[derive(Clone, Debug)]
pub struct Chart {
    /// The figure's name.
    pub title: &'static str,
    /// The values at its top and at its bottom, which are blank if it [is empty](Chart::is_empty).
    pub labels: [String; 2],
    /// From 0 to 1, and `None` where the figure is not known.
    heights: Vec<Option<f64>>,
}

impl Chart {
    /// Score, accuracy and speed.
    pub fn all(group: &Group) -> [Self; 3] {
        let values = |figure: fn(&Figures) -> Option<f64>| -> Vec<_> {
            group.history.iter().map(figure).collect()
        };
        let accuracies = values(|it| it.accuracy);
        let lowest = accuracies.iter().flatten().fold(100.0, |low, &it| f64::min(low, it));
        let floor = ((lowest / ACCURACY_STEP).ceil() - 1.0).max(0.0) * ACCURACY_STEP;
        [
            Self::new("Score", &values(|it| Some(it.mean_score)), 0.0, words::score),
            Self::new("Accuracy", &accuracies, floor, |it| format!("{it:.1}%")),
            Self::new("Moves a second", &values(|it| it.moves_per_second), 0.0, |it| {
                format!("{it:.1}")
            }),
        ]
    }

    /// What a bar of those charts stands for.
    pub fn describe_bars(group: &Group) -> String {
        match (group.overall.games as f64 / group.history.len() as f64).round() as u64 {
            _ if group.overall.games == group.history.len() => "a bar is a game".into(),
            ..=1 => "a bar is 1 or 2 games".into(),
            games => format!("a bar is ~{} games", grouped(games)),
        }
    }

    fn new(
        title: &'static str,
        values: &[Option<f64>],
        bottom: f64,
        label: fn(f64) -> String,
    ) -> Self {
        let top = values.iter().flatten().copied().reduce(f64::max);
        let labels = top.map(|top| [top, bottom].map(label)).unwrap_or_default();
        let top = top.unwrap_or(bottom);
        let height = |value| if top > bottom { (value - bottom) / (top - bottom) } else { 0.0 };
        let heights = values.iter().map(|value| value.map(height)).collect();
        Self { title, labels, heights }
    }

    /// Whether no game has the figure.
    pub fn is_empty(&self) -> bool {
        self.heights.iter().all(Option::is_none)
    }

    /// The bars, from the top row down, in at most `columns` if each can have one. A value that
    /// is not known is a dot, and any other has at least a sliver.
    pub fn rows(&self, columns: usize, rows: usize) -> Vec<String> {
        let width = (columns / self.heights.len()).clamp(1, WIDEST_BAR);
        let gap = usize::from(width > 2);
        let symbol = |height: Option<f64>, row: usize| match height {
            Some(height) => {
                let eighths = ((height * (8 * rows) as f64).round() as usize).max(1);
                EIGHTHS[eighths.saturating_sub(8 * row).min(8)]
            }
            None if row == 0 => '·',
            None => ' ',
        };
        let bar =
            |height, row| symbol(height, row).to_string().repeat(width - gap) + &" ".repeat(gap);
        (0..rows).rev().map(|row| self.heights.iter().map(|&it| bar(it, row)).collect()).collect()
    }
}
