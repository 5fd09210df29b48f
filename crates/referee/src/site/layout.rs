//! The data for `layout.html`, which every page extends, and the site's manifest.

use replay2048_contest::BaseUrl;
use replay2048_contest::club::Club;
use replay2048_media::palette::Palette;
use replay2048_record::Moment;
use replay2048_record::seal::ContestName;
use replay2048_record::text::{json, printable};

use super::assets;
use super::paging::Query;

/// What a site is called until its club has a name.
const PRODUCT: &str = "replay2048";

/// What every page of the site is rendered with.
pub(crate) struct PageContext {
    pub(crate) club: Club,
    /// Today's round of the daily series.
    pub(crate) daily: Option<ContestName>,
    pub(crate) url: BaseUrl,
    pub(crate) query: Query,
    pub(crate) now: Moment,
}

/// A link in the top bar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Play,
    Daily,
    Contests,
    Top,
    Study,
    You,
}

pub(super) struct Head {
    pub(super) title: String,
    pub(super) description: String,
    pub(super) site_name: String,
    /// The link to the front page.
    pub(super) home: String,
    /// The link to the folder of styles and scripts, ending in a slash.
    pub(super) assets: String,
    /// Whether a server has the page, so that it can link to the server's others.
    pub(super) is_served: bool,
    /// Whether search engines may list the page.
    pub(super) is_indexed: bool,
    pub(super) has_daily: bool,
    pub(super) section: Option<Section>,
    /// The absolute address of the picture that a chat shows with a link to the page.
    pub(super) picture: Option<String>,
}

impl PageContext {
    /// `root` is the relative link from the page to the front page.
    pub(super) fn head(
        &self,
        root: &str,
        title: impl ToString,
        description: impl ToString,
    ) -> Head {
        let site_name = site_name(&self.club);
        Head { site_name, has_daily: self.daily.is_some(), ..Head::new(root, title, description) }
    }
}

fn site_name(club: &Club) -> String {
    printable(club.name.as_deref().unwrap_or(PRODUCT)).into()
}

impl Head {
    /// Makes the head of a page that is rendered without the database.
    pub(super) fn new(root: &str, title: impl ToString, description: impl ToString) -> Self {
        Self {
            title: printable(&title.to_string()).into(),
            description: description.to_string(),
            site_name: PRODUCT.into(),
            home: root.into(),
            assets: format!("{root}{}", assets::folder()),
            is_served: true,
            is_indexed: true,
            // If there is none, its link leads to the contests.
            has_daily: true,
            section: None,
            picture: None,
        }
    }

    pub(super) fn indexed_if(self, is_indexed: bool) -> Self {
        Self { is_indexed, ..self }
    }

    pub(super) fn in_section(self, section: Section) -> Self {
        Self { section: Some(section), ..self }
    }

    pub(super) fn with_picture(self, address: String) -> Self {
        Self { picture: Some(address), ..self }
    }

    /// The top bar's links: each one's label, its path from the front page, and whether it leads here.
    pub(super) fn links(&self) -> impl Iterator<Item = (&'static str, &'static str, bool)> {
        let links = [
            (Section::Play, "Play", ""),
            (Section::Daily, "Daily", "daily"),
            (Section::Contests, "Contests", "contests"),
            (Section::Top, "Top", "top/4x4"),
            (Section::Study, "Study", "practice"),
            (Section::You, "You", "you"),
        ];
        let shown =
            links.into_iter().filter(|&(section, ..)| section != Section::Daily || self.has_daily);
        shown.map(|(section, label, path)| (label, path, self.section == Some(section)))
    }

    /// The markup that loads a module.
    pub(super) fn module(&self, name: &'static str) -> String {
        let folder = &self.assets;
        let preload = |import| format!("\n<link rel=\"modulepreload\" href=\"{folder}{import}\">");
        let preloads: String = assets::imports_of(name).into_iter().map(preload).collect();
        format!("<script type=\"module\" src=\"{folder}{name}\"></script>{preloads}")
    }

    /// The site's icon, four tiles, as a `data:` URL.
    pub(super) fn icon() -> String {
        let tiles = [0, 1, 2, 3].map(|cell| {
            let (x, y, fill) =
                (cell % 2 * 8, cell / 2 * 8, hex::encode(Palette::LIGHT.tile(Palette::LOGO[cell])));
            format!("<rect x='{x}' y='{y}' width='7' height='7' rx='1.5' fill='%23{fill}'/>")
        });
        let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 15 15'>";
        format!("data:image/svg+xml,{svg}{}</svg>", tiles.concat()).replace(' ', "%20")
    }

    /// The colour of a browser's own bars.
    pub(super) fn theme(palette: &Palette) -> String {
        format!("#{}", hex::encode(palette.background))
    }

    pub(super) fn themes() -> [(&'static str, String); 2] {
        [("light", Self::theme(&Palette::LIGHT)), ("dark", Self::theme(&Palette::DARK))]
    }
}

/// The web app manifest, whose links are relative to the front page.
pub(crate) fn manifest(club: &Club) -> String {
    let icons = assets::ICON_SIDES.map(|side| {
        let src = format!("{}{}", assets::folder(), assets::icon_name(side));
        serde_json::json!({"src": src, "sizes": format!("{side}x{side}"), "type": "image/png", "purpose": "any maskable"})
    });
    json(&serde_json::json!({
        "name": site_name(club),
        "start_url": "./",
        "scope": "./",
        "display": "standalone",
        "background_color": Head::theme(&Palette::LIGHT),
        "icons": icons,
    }))
}
