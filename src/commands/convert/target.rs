//! The formats that `convert` can write, as the values of `--to`.

use std::path::Path;
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use replay2048_media::{GameFormat, TableFormat};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Game(GameFormat),
    Table(TableFormat),
}

impl Target {
    pub(super) fn of_path(path: &Path) -> Option<Self> {
        Self::from_str(path.extension()?.to_str()?, true).ok()
    }

    /// The format's usual extension, without the dot.
    pub(super) fn extension(self) -> &'static str {
        self.extensions()[0]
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

    fn extensions(self) -> Vec<&'static str> {
        match self {
            Self::Game(format) => format.extensions(),
            Self::Table(format) => format.extensions().to_vec(),
        }
    }
}

impl ValueEnum for Target {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Target>> = LazyLock::new(|| {
            let games = GameFormat::all().map(Target::Game);
            games.chain(TableFormat::ALL.iter().copied().map(Target::Table)).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.extension()).aliases(self.extensions().split_off(1)))
    }
}
