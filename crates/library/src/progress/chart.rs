//! Bar charts of a group's history, as text.

use replay2048_record::text::grouped;

use super::{Figures, Group, words};

/// Bar characters, from an empty cell to a full one, in steps of an eighth.
pub const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const MAX_BAR_WIDTH: usize = 4;
/// Accuracies lie close together, so their axis does not start at 0. It starts at the last multiple
/// of this that is below the lowest accuracy.
const ACCURACY_STEP: f64 = 5.0;

/// A chart of one figure over time, with a bar for each entry of [`Group::history`].
#[derive(Clone, Debug)]
pub struct Chart {
    /// The figure's name.
    pub title: &'static str,
    /// The labels at the top and the bottom of the axis. They are blank if the chart [is
    /// empty](Chart::is_empty).
    pub labels: [String; 2],
    /// Each bar's height from 0 to 1, or `None` where the figure is not known.
    heights: Vec<Option<f64>>,
}

impl Chart {
    /// The charts of a group's score, accuracy and speed.
    pub fn all(group: &Group) -> [Self; 3] {
        let values = |figure: fn(&Figures) -> Option<f64>| -> Vec<_> {
            group.history.iter().map(figure).collect()
        };
        let accuracies = values(|figures| figures.accuracy);
        let lowest =
            accuracies.iter().flatten().fold(100.0, |low, &accuracy| f64::min(low, accuracy));
        let floor = ((lowest / ACCURACY_STEP).ceil() - 1.0).max(0.0) * ACCURACY_STEP;
        [
            Self::new("Score", &values(|figures| Some(figures.mean_score)), 0.0, words::score),
            Self::new("Accuracy", &accuracies, floor, |percent| format!("{percent:.1}%")),
            Self::new(
                "Moves a second",
                &values(|figures| figures.moves_per_second),
                0.0,
                |speed| format!("{speed:.1}"),
            ),
        ]
    }

    /// Says how many games one bar of the group's charts stands for.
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

    /// Draws the bars as lines of text, from the top down. They fit in `columns`, provided that
    /// there is a column for each bar. An unknown value is drawn as a dot, and any other is at
    /// least an eighth of a cell high.
    pub fn rows(&self, columns: usize, rows: usize) -> Vec<String> {
        let width = (columns / self.heights.len()).clamp(1, MAX_BAR_WIDTH);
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
        (0..rows)
            .rev()
            .map(|row| self.heights.iter().map(|&height| bar(height, row)).collect())
            .collect()
    }
}
