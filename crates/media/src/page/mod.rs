//! The web viewer: one page, either as a self-contained file or as part of a site.
//!
//! As a file, the page has a content security policy that forbids network access, and allows only
//! its own script and styles, by their hashes. Unlike a GIF, it always holds every move of its
//! clip. It grows by a little over 2 bytes a move, or 4 with times.
//!
//! The board, the notes, the graph and the controls must fit on one screen, on a phone held either
//! way. A screen reader gets the board as a table, and announces each step. Tiles keep their edges
//! when the browser forces colours, and do not slide when the user asks for reduced motion. Long
//! numbers on small tiles are narrowed or shortened (`16k`, `1M`), so that digits on 8x8 are at
//! least 12 pixels high on a screen of 375x553.

mod assets;
mod compact;
mod data;
mod facts;
mod graph;
mod hosted;
mod linker;
mod palette;
mod verdict;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use replay2048_core::Game;
use replay2048_record::Timeline;
use replay2048_record::text::printable;
use serde::Serialize;
use sha2::{Digest, Sha256};

pub use self::assets::{Asset, assets};
pub use self::compact::compacted;
use self::facts::PageFacts;
pub use self::hosted::{Download, Hosted, Notice};
use self::verdict::Verdict;
use crate::clip::Excerpt;
use crate::{Clip, Error, Rendered};

/// Makes a web page that plays a clip. It is one file, and never uses the network.
///
/// The clip's speed is the speed that the page starts with.
///
/// # Errors
///
/// If the clip's range is backwards or past the end, or its speed is out of bounds.
pub fn html(timeline: &Timeline, clip: &Clip) -> Result<Rendered, Error> {
    self_contained(timeline, clip, None)
}

/// As [`html`], for a page that carries the game's review. That is a
/// [`SummaryRow`](replay2048_analysis::json::SummaryRow), or its JSON, and is of the whole game.
///
/// # Errors
///
/// As for [`html`].
pub fn html_with_review(
    timeline: &Timeline,
    clip: &Clip,
    review: &impl Serialize,
) -> Result<Rendered, Error> {
    self_contained(timeline, clip, Some(data::embedded_json(review)))
}

fn self_contained(
    timeline: &Timeline,
    clip: &Clip,
    review: Option<String>,
) -> Result<Rendered, Error> {
    let excerpt = clip.of(timeline)?;
    let inline = InlineCode { style: assets::whole_style(), script: assets::viewer_script() };
    let page = render(&excerpt, &Hosted::default(), Some(inline), review);
    Ok(Rendered { bytes: page.into(), notices: excerpt.rejection_notice().into_iter().collect() })
}

/// The style and the script that a self-contained page embeds.
struct InlineCode {
    style: &'static str,
    script: &'static str,
}

#[derive(Template)]
#[template(path = "viewer.html")]
struct Page<'a> {
    hosted: &'a Hosted,
    inline: Option<InlineCode>,
    policy: String,
    verdict: Verdict,
    facts: PageFacts,
    /// The last position, which is what the page shows if scripts are off.
    last: Game,
    graph: String,
    data: String,
    /// The review that the page carries, as JSON.
    review: Option<String>,
}

impl Page<'_> {
    fn has_review(&self) -> bool {
        self.review.is_some() || self.hosted.review.is_some()
    }

    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.last.board().exponents().chunks(self.last.board().size().columns())
    }

    fn tile(exponent: &u8) -> u64 {
        1 << exponent
    }
}

fn render(
    excerpt: &Excerpt,
    hosted: &Hosted,
    inline: Option<InlineCode>,
    review: Option<String>,
) -> String {
    let judged = excerpt.timeline.verdict();
    let seal = judged.as_ref().ok().and_then(|verified| verified.seal());
    let last = excerpt.timeline.seek(excerpt.to);
    let page = Page {
        hosted,
        policy: policy(inline.as_ref()),
        inline,
        verdict: Verdict::new(
            &judged,
            excerpt.timeline.replay(),
            hosted.referee,
            excerpt.is_whole(),
        ),
        facts: PageFacts::new(
            excerpt,
            &last,
            seal,
            hosted.player.as_ref().map(|(name, _)| &**name),
        ),
        last,
        graph: graph::points(excerpt),
        data: data::embedded(excerpt),
        review,
    };
    page.to_string()
}

/// The page's content security policy. A hosted page states it too, since a static host sends no
/// such header.
fn policy(inline: Option<&InlineCode>) -> String {
    let hash = |code| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(code)));
    let sources = match inline {
        Some(code) => format!("script-src {}; style-src {}", hash(code.script), hash(code.style)),
        None => "script-src 'self'; style-src 'self'; connect-src 'self'".into(),
    };
    format!("default-src 'none'; {sources}; img-src data:; base-uri 'none'; form-action 'none'")
}

/// Like [`printable`], but line breaks stay.
fn printable_lines(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    text.split(['\n', '\r']).map(printable).collect::<Vec<_>>().join("\n")
}
