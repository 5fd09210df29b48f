//! Points and chances as people read them, with no more digits than they are known to.

use std::fmt;

/// Estimates are good to about a tenth, so they keep this many significant digits.
const ESTIMATE_DIGITS: u32 = 2;
/// An estimate below this says only that the game is nearly over.
const MIN_ESTIMATE: u64 = 100;
/// A chance this near to 0 or 1 differs from it only by rounding.
const CERTAIN: f32 = 1e-6;

/// An amount of expected points. It displays as `5,468`, or for an estimate as `540,000` or `<100`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Points {
    amount: f32,
    is_exact: bool,
}

impl Points {
    pub(crate) fn new(amount: f32, is_exact: bool) -> Self {
        Self { amount, is_exact }
    }

    /// The whole number of points that is shown.
    pub fn rounded(self) -> u64 {
        let whole = self.amount.round() as u64;
        let digits = whole.checked_ilog10().map_or(1, |log| log + 1);
        let unit =
            if self.is_exact { 1 } else { 10u64.pow(digits.saturating_sub(ESTIMATE_DIGITS)) };
        (whole + unit / 2) / unit * unit
    }

    /// The points as a phrase, such as `1 point`, `about 540,000 points` or `under 100 points`.
    pub fn in_words(self) -> String {
        match (self.is_exact, self.to_string().as_str()) {
            (true, "1") => "1 point".into(),
            (true, figure) => format!("{figure} points"),
            (false, _) if self.rounded() < MIN_ESTIMATE => format!("under {MIN_ESTIMATE} points"),
            (false, figure) => format!("about {figure} points"),
        }
    }

    /// The number for JSON, in which exact points keep two decimals.
    pub(crate) fn as_json(self) -> f64 {
        if self.is_exact {
            (f64::from(self.amount) * 100.0).round() / 100.0
        } else {
            self.rounded() as f64
        }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.rounded() {
            _ if self.is_exact && (0.05..0.95).contains(&self.amount) => {
                format!("{:.1}", self.amount)
            }
            ..MIN_ESTIMATE if !self.is_exact => format!("<{MIN_ESTIMATE}"),
            points => grouped(points),
        })
    }
}

/// A chance or a share from 0 to 1. It displays in whole percents, and as `<1%` or `>99%` where
/// rounding would claim certainty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Percent(pub f32);

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match (100.0 * self.0).round() as u32 {
            0 if self.0 > CERTAIN => "<1%".into(),
            100 if self.0 < 1.0 - CERTAIN => ">99%".into(),
            percent => format!("{percent}%"),
        })
    }
}

/// Rounds a chance to one part in `steps`, but never to a certainty that it is not.
pub(crate) fn rounded_chance(chance: f32, steps: f32) -> f32 {
    match chance {
        ..CERTAIN => 0.0,
        _ if chance > 1.0 - CERTAIN => 1.0,
        _ => (chance * steps).round().clamp(1.0, steps - 1.0) / steps,
    }
}

/// Writes `12,345`.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Writes `a`, `a or b`, or `a, b or c`.
pub(crate) fn listed(items: &[String], last_word: &str) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} {last_word} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_keeps_two_digits_and_an_exact_figure_all() {
        let shown = |is_exact| {
            [0.3, 42.0, 99.6, 5468.4, 1_234_567.0]
                .map(|amount| Points::new(amount, is_exact).to_string())
        };
        assert_eq!(shown(false), ["<100", "<100", "100", "5,500", "1,200,000"]);
        assert_eq!(shown(true), ["0.3", "42", "100", "5,468", "1,234,567"]);
    }

    #[test]
    fn only_a_certainty_is_0_or_100_percent() {
        let shown = [0.0, 0.001, 0.456, 0.999, 1.0].map(|chance| Percent(chance).to_string());
        assert_eq!(shown, ["0%", "<1%", "46%", ">99%", "100%"]);
        let rounded = [0.0, 1e-5, 0.456, 0.9999, 1.0].map(|chance| rounded_chance(chance, 100.0));
        assert_eq!(rounded, [0.0, 0.01, 0.46, 0.99, 1.0]);
    }
}
