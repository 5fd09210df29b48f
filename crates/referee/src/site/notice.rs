//! A page that says only why there is nothing to show.

use askama::Template;

use super::layout::Head;
use super::words::{capitalised, sentence};

#[derive(Template)]
#[template(path = "notice.html")]
pub(super) struct Notice {
    /// The head's title and description are also the page's text.
    pub(super) head: Head,
    /// The label and the target of the link that leads on from the page.
    pub(super) onward: (String, String),
    /// Whether a token in the address may open a private contest here.
    pub(super) tries_token: bool,
}

/// Renders an error page. `root` is the relative link to the front page. `message` has no capital
/// or full stop.
pub(crate) fn problem(root: &str, title: &str, message: &str) -> String {
    notice(root, title, message).to_string()
}

/// The page for a contest that does not exist, or is private. The server never sees an invitation's token,
/// so the page presents that.
pub(crate) fn no_contest() -> String {
    let message = "there is no such contest, or it is private; a member can sign in to see theirs";
    Notice { tries_token: true, ..notice("../", "Not found", message) }.to_string()
}

fn notice(root: &str, title: &str, message: &str) -> Notice {
    let head = Head::new(root, capitalised(&title.to_lowercase()), sentence(message));
    Notice { head, onward: ("Go to the front page".into(), root.into()), tries_token: false }
}
