//! The data for `layout.html`, which every page extends.

use replay2048_media::palette::Palette;

use super::assets;

pub(super) struct Head {
    pub(super) title: String,
    pub(super) description: String,
    /// The link to the front page.
    pub(super) home: String,
    /// The link to the folder of styles and scripts, ending in a slash.
    pub(super) assets: String,
    /// Whether a server has the page, so that it can link to the server's others.
    pub(super) is_served: bool,
    /// Whether search engines may list the page.
    pub(super) is_indexed: bool,
}

impl Head {
    /// Makes the head of a page that the server serves. `root` is the relative link from that page
    /// to the front page.
    pub(super) fn new(root: &str, title: impl ToString, description: impl ToString) -> Self {
        Self {
            title: title.to_string(),
            description: description.to_string(),
            home: root.into(),
            assets: format!("{root}{}", assets::folder()),
            is_served: true,
            is_indexed: true,
        }
    }

    pub(super) fn indexed_if(self, is_indexed: bool) -> Self {
        Self { is_indexed, ..self }
    }

    /// The site's icon, four tiles, as a `data:` URL.
    pub(super) fn icon() -> String {
        let tiles = [(0, 0, 3), (8, 0, 4), (0, 8, 5), (8, 8, 8)].map(|(x, y, exponent)| {
            let fill = hex::encode(Palette::LIGHT.tile(exponent));
            format!("<rect x='{x}' y='{y}' width='7' height='7' rx='1.5' fill='%23{fill}'/>")
        });
        let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 15 15'>";
        format!("data:image/svg+xml,{svg}{}</svg>", tiles.concat()).replace(' ', "%20")
    }
}
