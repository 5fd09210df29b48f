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
mod data;
mod facts;
mod graph;
mod linker;
mod palette;
mod verdict;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use replay2048_analysis::Flag;
use replay2048_core::Game;
use replay2048_record::Timeline;
use replay2048_record::seal::RefereeKey;
use replay2048_record::text::printable;
use sha2::{Digest, Sha256};

pub use self::assets::{Asset, assets};
use self::facts::PageFacts;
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
    let excerpt = clip.of(timeline)?;
    let inline = InlineCode { style: assets::whole_style(), script: assets::viewer_script() };
    let page = render(&excerpt, &Hosted::default(), Some(inline));
    Ok(Rendered { bytes: page.into(), notices: excerpt.rejection_notice().into_iter().collect() })
}

/// What a site adds to the viewer. Links are relative to the page, unless said otherwise.
///
/// ```
/// # use replay2048_record::{Replay, Timeline};
/// # let log = replay2048_core::Log::seeded(Default::default(), 42);
/// # let timeline = Timeline::new(Replay::new(log)?);
/// let mut hosted = replay2048_media::Hosted::default();
/// hosted.assets = "../assets/".into();
/// assert!(hosted.page(&timeline).contains("../assets/viewer.js"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Hosted {
    /// The folder that holds the [`assets`](assets()), ending in a slash.
    pub assets: String,
    /// The site's front page.
    pub home: Option<String>,
    /// The contest's page, if the game was played here.
    pub contest: Option<String>,
    /// The site's own key. The page warns when a game is sealed with any other.
    pub referee: Option<RefereeKey>,
    /// A label and a link for each format of the game.
    pub downloads: Vec<(String, String)>,
    /// The address of the game's review. The page polls it until it answers 200 instead of 202.
    pub review: Option<String>,
    /// The game's flags. `#flags` links to them.
    pub flags: Vec<Flag>,
    /// The page's absolute address, for link previews in chats.
    pub url: Option<String>,
    /// The absolute address of the game's [`png`](crate::png()), for link previews.
    pub picture: Option<String>,
}

impl Hosted {
    /// Renders the page of a whole game. It has no inline script or style.
    pub fn page(&self, timeline: &Timeline) -> String {
        render(&Excerpt::whole(timeline), self, None)
    }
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
}

impl Page<'_> {
    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.last.board().exponents().chunks(self.last.board().size().columns())
    }

    fn tile(exponent: &u8) -> u64 {
        1 << exponent
    }
}

fn render(excerpt: &Excerpt, hosted: &Hosted, inline: Option<InlineCode>) -> String {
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
        facts: PageFacts::new(excerpt, &last, seal),
        last,
        graph: graph::points(excerpt),
        data: data::embedded(excerpt),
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
