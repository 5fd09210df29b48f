use std::path::Path;

use replay2048_record::Timeline;

use crate::{Clip, Error, Rendered};

/// A kind of file that is only for watching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// See [`gif`](crate::gif()).
    Gif,
    /// See [`html`](crate::html).
    Html,
}

impl Medium {
    /// Every medium that this release knows.
    pub const ALL: &[Self] = &[Self::Gif, Self::Html];

    /// The extensions that ask for it, the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Gif => &["gif"],
            Self::Html => &["html", "htm"],
        }
    }

    /// The medium that a file's extension asks for, in either case.
    pub fn of_path(path: &Path) -> Option<Self> {
        let asked = path.extension()?;
        let is_asked =
            |medium: &Self| medium.extensions().iter().any(|it| asked.eq_ignore_ascii_case(it));
        Self::ALL.iter().copied().find(is_asked)
    }

    /// The file's bytes.
    pub fn render(self, timeline: &Timeline, clip: &Clip) -> Result<Rendered, Error> {
        match self {
            Self::Gif => crate::gif(timeline, clip),
            Self::Html => crate::html(timeline, clip),
        }
    }
}
