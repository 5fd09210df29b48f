//! A page that says only why there is nothing to show.

use askama::Template;
use replay2048_record::text::printable;

use super::layout::Head;

#[derive(Template)]
#[template(path = "notice.html")]
pub(super) struct Notice {
    /// The head's title and description are also the page's text.
    pub(super) head: Head,
    /// The label and the target of the link that leads on from the page.
    pub(super) onward: (String, String),
}

/// Renders an error page. `root` is the relative link to the front page. `message` has no capital
/// or full stop.
pub(crate) fn problem(root: &str, title: &str, message: &str) -> String {
    let title = capitalised(&title.to_lowercase());
    let head = Head::new(root, title, capitalised(&printable(message)) + ".");
    Notice { head, onward: ("See the contests".into(), root.into()) }.to_string()
}

fn capitalised(text: &str) -> String {
    let mut symbols = text.chars();
    symbols.next().into_iter().flat_map(char::to_uppercase).chain(symbols).collect()
}
