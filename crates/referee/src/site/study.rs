//! The pages for practice, for puzzles, and for opening a replay.

use askama::Template;
use replay2048_contest::club::SIZES;
use replay2048_contest::{BaseUrl, Terms};
use replay2048_core::{Board, Size};
use replay2048_record::text::json;

use super::layout::{Head, PageContext, Section};
use super::play::path_to_play;
use super::words;
use crate::store::contests::Contest;

/// A game that the browser deals by itself.
#[derive(Template)]
#[template(path = "practice_board.html")]
pub(super) struct PracticeBoard {
    pub(super) size: Size,
    /// The board to start from, or `None` for a new game.
    pub(super) board: Option<Board>,
    /// The link to the page that has it.
    pub(super) page: &'static str,
}

#[derive(Template)]
#[template(path = "practice.html")]
struct Practice<'a> {
    head: Head,
    board: PracticeBoard,
    /// What was given as a board, and why it is none.
    refusal: Option<(&'a str, String)>,
}

#[derive(Template)]
#[template(path = "puzzles.html")]
struct Puzzles {
    head: Head,
    is_signed_in: bool,
}

#[derive(Template)]
#[template(path = "open.html")]
struct Open<'a> {
    head: Head,
    url: &'a BaseUrl,
    takes_uploads: bool,
}

#[derive(Template)]
#[template(path = "closed_study.html")]
struct ClosedStudy<'a> {
    head: Head,
    contest: &'a Contest,
}

fn head(page: &PageContext, title: &str, description: &str) -> Head {
    page.head("./", title, description).in_section(Section::Study)
}

/// `board` is what became of the query's `board`, if it has one. `size` is then its size.
pub(crate) fn practice(
    page: &PageContext,
    size: Size,
    board: Option<Result<Board, String>>,
) -> String {
    let (board, cause) =
        board.transpose().map_or_else(|cause| (None, Some(cause)), |board| (board, None));
    Practice {
        head: head(page, "Practice", "Play 2048 from any board, with undo and an engine's hints."),
        board: PracticeBoard { size, board, page: "practice" },
        refusal: page.query.get("board").zip(cause.as_deref().map(words::sentence)),
    }
    .to_string()
}

pub(crate) fn puzzles(page: &PageContext, is_signed_in: bool) -> String {
    let head = head(page, "Puzzles", "Try again the moves that cost you most in your own games.");
    Puzzles { head, is_signed_in }.to_string()
}

pub(crate) fn open(page: &PageContext, takes_uploads: bool) -> String {
    let head = head(page, "Open a replay", "Watch, check and review a game of 2048.");
    Open { head, url: &page.url, takes_uploads }.to_string()
}

/// Why someone with a ranked game under way in a contest is offered no study.
pub(crate) fn study_is_closed(terms: &Terms) -> String {
    format!(
        "the engine cannot help until you finish your game in {}, or give it up",
        terms.heading()
    )
}

pub(crate) fn closed_study(page: &PageContext, contest: &Contest) -> String {
    let head =
        head(page, "You have a game under way", &words::sentence(&study_is_closed(&contest.terms)));
    ClosedStudy { head: head.indexed_if(false), contest }.to_string()
}

/// The script that offers to give up a game, if it is free play, where that uses up nothing.
pub(crate) fn give_up_script(contest: &Contest) -> Option<String> {
    contest.is_on_front_page().then(|| format!("give-up.js?contest={}", contest.terms.name))
}
