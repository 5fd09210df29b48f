//! A verdict as JSON, shared by `verify`, `list` and `rank`. Keys may be added, never changed.

use std::borrow::Cow;

use replay2048_record::Report;
use serde::Serialize;

/// Whatever could not be read is null.
#[derive(Serialize)]
pub(crate) struct ReportRow<'a> {
    pub(crate) file: Cow<'a, str>,
    pub(crate) status: String,
    pub(crate) id: Option<String>,
    pub(crate) player: Option<&'a str>,
    /// A string, since JavaScript cannot hold 64 bits in a number.
    pub(crate) seed: Option<String>,
    pub(crate) size: Option<String>,
    pub(crate) rules: Option<String>,
    pub(crate) score: Option<u64>,
    pub(crate) moves: Option<usize>,
    pub(crate) max_tile: Option<u64>,
    pub(crate) finished: Option<bool>,
    pub(crate) assisted: Option<bool>,
    pub(crate) bot: Option<bool>,
    date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<ErrorRow>,
}

#[derive(Serialize)]
struct ErrorRow {
    kind: String,
    message: String,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    move_number: Option<usize>,
}

impl<'a> From<&'a Report> for ReportRow<'a> {
    fn from(report: &'a Report) -> Self {
        let summary = report.summary();
        let end = summary.map(|summary| &summary.end);
        Self {
            file: report.file().to_string_lossy(),
            status: report.status().to_string(),
            id: summary.map(|summary| summary.id.to_string()),
            player: summary.and_then(|summary| summary.player.as_deref()),
            seed: summary.and_then(|summary| summary.seed).map(|seed| seed.to_string()),
            size: end.map(|end| end.variant().size().to_string()),
            rules: end.map(|end| end.variant().rules().to_string()),
            score: end.map(|end| end.score()),
            moves: end.map(|end| end.moves()),
            max_tile: end.map(|end| end.board().max_tile()),
            finished: end.map(|end| end.is_over()),
            assisted: summary.map(|summary| summary.assisted),
            bot: summary.map(|summary| summary.bot),
            date: summary.and_then(|summary| summary.started).map(|date| date.to_string()),
            error: report.verdict().err().map(|problem| ErrorRow {
                kind: problem.kind().to_string(),
                message: problem.to_string(),
                move_number: problem.move_number(),
            }),
        }
    }
}
