//! The page on which a game under way is watched.

use askama::Template;
use replay2048_contest::{Terms, Watching};

use super::filters;
use super::layout::{Head, PageContext};
use super::notice::Notice;

#[derive(Template)]
#[template(path = "watch.html")]
struct Page<'a> {
    head: Head,
    terms: &'a Terms,
    player: &'a str,
    attempt: u32,
    commitment: String,
}

pub(crate) fn watch(
    page: &PageContext,
    terms: &Terms,
    player: &str,
    attempt: u32,
    commitment: &[u8; 32],
) -> String {
    let contest = terms.name;
    if terms.watch == Watching::Off {
        let message = format!(
            "The terms of {contest} forbid it, since a watcher could advise the player. \
             When the game has ended, this address leads to it."
        );
        let head = page.head("../", "This game cannot be watched", message);
        let onward = ("See the standings".into(), format!("../c/{contest}"));
        return Notice { head: head.indexed_if(false), onward, tries_token: false }.to_string();
    }
    let description = format!("Attempt {attempt} in {contest}, {}.", terms.watch.in_words());
    let head = page
        .head("../", format_args!("Watch {player} play 2048"), description)
        .indexed_if(terms.is_listed());
    Page { head, terms, player, attempt, commitment: hex::encode(commitment) }.to_string()
}
