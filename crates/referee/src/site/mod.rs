//! The site's pages, as text. Nothing here reads a clock, a file or the database.

pub(crate) mod assets;

/// A page that says what went wrong. `root` leads from it to the front page.
pub(crate) fn problem(root: &str, title: &str, words: &str) -> String {
    #[derive(askama::Template)]
    #[template(
        ext = "html",
        source = r#"<!doctype html><h1>{{ title }}</h1><p>{{ words }} <a href="{{ root }}">Home</a>"#
    )]
    struct Problem<'a> {
        root: &'a str,
        title: &'a str,
        words: &'a str,
    }
    Problem { root, title, words }.to_string()
}
