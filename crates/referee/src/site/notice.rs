//! A page that says only why there is nothing to show.

use askama::Template;
use replay2048_record::text::printable;

use super::layout::Head;

#[derive(Template)]
#[template(path = "notice.html")]
pub(super) struct Notice {
    /// Its title and description are what is said.
    pub(super) head: Head,
    /// The label and the link of the way on.
    pub(super) onward: (String, String),
}

/// A page that says what went wrong. `root` leads from it to the front page. `words` are an
/// error's, with no capital or full stop.
pub(crate) fn problem(root: &str, title: &str, words: &str) -> String {
    let title = capitalised(&title.to_lowercase());
    let head = Head::new(root, title, capitalised(&printable(words)) + ".");
    Notice { head, onward: ("See the contests".into(), root.into()) }.to_string()
}

fn capitalised(text: &str) -> String {
    let mut symbols = text.chars();
    symbols.next().into_iter().flat_map(char::to_uppercase).chain(symbols).collect()
}
