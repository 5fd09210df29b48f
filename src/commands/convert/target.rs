//! What `convert` can write.

use std::path::Path;
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use replay2048_media::{Medium, TableFormat};
use replay2048_record::Format;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Game(GameFormat),
    Table(TableFormat),
}

/// What one game is turned into.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum GameFormat {
    Replay(Format),
    Medium(Medium),
}

impl GameFormat {
    /// Whether such files can be joined into one.
    pub(super) fn holds_many(self) -> bool {
        matches!(self, Self::Replay(format) if format.holds_many())
    }
}

impl Target {
    pub(super) fn of_path(path: &Path) -> Option<Self> {
        Self::from_str(path.extension()?.to_str()?, true).ok()
    }

    /// Its usual extension, with no dot.
    pub(super) fn extension(self) -> &'static str {
        self.extensions().next().expect("only forms with an extension are targets")
    }

    /// The usual extensions of the targets that are `wanted`, as `.a, .b or .c`.
    pub(super) fn list(wanted: impl Fn(Self) -> bool) -> String {
        let targets = Self::value_variants().iter().filter(|&&target| wanted(target));
        let mut names: Vec<_> = targets.map(|target| format!(".{}", target.extension())).collect();
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) }
    }

    pub(super) fn holds_many(self) -> bool {
        match self {
            Self::Game(format) => format.holds_many(),
            Self::Table(_) => true,
        }
    }

    fn extensions(self) -> impl Iterator<Item = &'static str> {
        let (usual, others) = match self {
            Self::Game(GameFormat::Replay(format)) => (format.extension(), format.synonyms()),
            Self::Game(GameFormat::Medium(medium)) => (None, medium.extensions()),
            Self::Table(format) => (None, format.extensions()),
        };
        usual.into_iter().chain(others.iter().copied())
    }
}

impl ValueEnum for Target {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Target>> = LazyLock::new(|| {
            let replays = Format::all().filter(|format| format.extension().is_some());
            let media = Medium::ALL.iter().copied().map(GameFormat::Medium);
            let games = replays.map(GameFormat::Replay).chain(media).map(Target::Game);
            games.chain(TableFormat::ALL.iter().copied().map(Target::Table)).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.extension()).aliases(self.extensions().skip(1)))
    }
}
