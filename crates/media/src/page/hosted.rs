//! What a site adds to the viewer.

use replay2048_analysis::Flag;
use replay2048_record::Timeline;
use replay2048_record::seal::RefereeKey;

use crate::clip::Excerpt;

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
    /// The folder that holds the [`assets`](crate::assets()), ending in a slash.
    pub assets: String,
    /// Scripts of the site's own, which are loaded as modules.
    pub scripts: Vec<String>,
    /// The site's front page.
    pub home: Option<String>,
    /// The name that the game's player has now, and the link to their page.
    pub player: Option<(String, String)>,
    /// The contest's title and the link to its page, if the game was played here.
    pub contest: Option<(String, String)>,
    /// The site's own key. The page warns when a game is sealed with any other.
    pub referee: Option<RefereeKey>,
    /// What the site has to say of the game.
    pub notices: Vec<Notice>,
    /// Why the page has no review. It is shown under the board, where the engine's figures would be.
    pub no_review: Option<Notice>,
    /// The formats in which the game can be had.
    pub downloads: Vec<Download>,
    /// The address of the game's review. The page polls it until it answers 200 instead of 202.
    pub review: Option<String>,
    /// The address that gives the engine's view of `?board=ROWS`, and explains `&played=LETTER`.
    pub positions: Option<String>,
    /// The page on which `?board=ROWS` can be played.
    pub practice: Option<String>,
    /// The game's flags. `#flags` links to them.
    pub flags: Vec<Flag>,
    /// The page's absolute address, for link previews in chats.
    pub url: Option<String>,
    /// The absolute address of the game's [`png`](crate::png()), for link previews.
    pub picture: Option<String>,
}

/// Something that a site says of a game.
#[derive(Clone, Debug, Default)]
pub struct Notice {
    /// The `id` of its section.
    pub id: &'static str,
    /// A word or two, such as `Disqualified`.
    pub label: &'static str,
    /// A sentence or two.
    pub text: String,
    /// The label and the target of a link that follows the text.
    pub link: Option<(String, String)>,
}

/// A link to the game in one format.
#[derive(Clone, Debug, Default)]
pub struct Download {
    /// The format's name.
    pub label: String,
    /// The file's address.
    pub link: String,
    /// What the format [leaves out or changes](replay2048_record::Replay::losses).
    pub losses: Vec<&'static str>,
}

impl Hosted {
    /// Renders the page of a whole game. It has no inline script or style.
    pub fn page(&self, timeline: &Timeline) -> String {
        super::render(&Excerpt::whole(timeline), self, None, None)
    }
}
