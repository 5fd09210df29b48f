//! Searching and ordering games, for `list` and the Library screen alike.

use std::cmp::Reverse;
use std::str::FromStr;

use crate::{Kind, Listing};

const KINDS: [(&str, Kind); 10] = [
    ("own", Kind::Own),
    ("claimed", Kind::Claimed),
    ("imported", Kind::Imported),
    ("unfinished", Kind::Unfinished),
    ("assisted", Kind::Assisted),
    ("bot", Kind::Bot),
    ("sealed", Kind::Sealed),
    ("set-up", Kind::SetUp),
    ("speedrun", Kind::Speedrun),
    ("rejected", Kind::Rejected),
];

/// Terms that a game must all match, parsed from text such as `size:4x4 tile:2048 comeback`.
#[derive(Clone, Debug, Default)]
pub struct Filter(Vec<Term>);

#[derive(Clone, Debug)]
enum Term {
    Word(String),
    Size(String),
    Player(String),
    Tag(String),
    Kind(Kind),
    Score(u64),
    Tile(u64),
    Since(String),
    Until(String),
}

/// A search term or an order that cannot be understood.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{found:?} is not {expected}")]
pub struct InvalidFilter {
    found: String,
    expected: String,
}

fn invalid(found: &str, expected: &str) -> InvalidFilter {
    InvalidFilter { found: found.into(), expected: expected.into() }
}

fn term(word: &str) -> Result<Term, InvalidFilter> {
    let Some((key, value)) = word.split_once(':') else {
        return Ok(word
            .strip_prefix('#')
            .map_or_else(|| Term::Word(word.into()), |tag| Term::Tag(tag.into())));
    };
    let number = || value.replace(',', "").parse().map_err(|_| invalid(value, "a number"));
    let date = || {
        let shape = value.replace(|it: char| it.is_ascii_digit(), "0");
        let is_date = ["0000", "0000-00", "0000-00-00"].contains(&shape.as_str());
        is_date.then(|| value.to_owned()).ok_or_else(|| invalid(value, "a date such as 2026-03-31"))
    };
    Ok(match key {
        "size" => Term::Size(value.into()),
        "player" => Term::Player(value.into()),
        "tag" => Term::Tag(value.into()),
        "score" => Term::Score(number()?),
        "tile" => Term::Tile(number()?),
        "since" => Term::Since(date()?),
        "until" => Term::Until(date()?),
        "kind" => match KINDS.iter().find(|(name, _)| *name == value) {
            Some(&(_, kind)) => Term::Kind(kind),
            None => {
                return Err(invalid(value, &format!("one of {}", KINDS.map(|it| it.0).join(", "))));
            }
        },
        _ => return Err(invalid(key, "size, player, tag, kind, score, tile, since or until")),
    })
}

impl FromStr for Filter {
    type Err = InvalidFilter;

    fn from_str(text: &str) -> Result<Self, InvalidFilter> {
        text.to_lowercase().split_whitespace().map(term).collect::<Result<_, _>>().map(Self)
    }
}

impl Filter {
    /// Whether a game matches every term.
    pub fn matches(&self, game: &Listing) -> bool {
        let facts = &game.facts;
        let has = |text: &str, word: &str| text.to_lowercase().contains(word);
        let day = |like: &str| Some(game.started()?.local().get(..like.len())?.to_owned());
        self.0.iter().all(|term| match term {
            Term::Word(word) => has(&game.label.caption(), word) || has(&facts.player, word),
            Term::Size(size) => facts.size == *size,
            Term::Player(name) => has(&facts.player, name),
            Term::Tag(tag) => game.label.tags.contains(tag),
            Term::Kind(kind) => game.is(*kind),
            Term::Score(least) => facts.score >= *least,
            Term::Tile(least) => facts.tile >= *least,
            Term::Since(first) => day(first).is_some_and(|day| day >= *first),
            Term::Until(last) => day(last).is_some_and(|day| day <= *last),
        })
    }
}

/// What games are ordered by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// The latest start first.
    #[default]
    Date,
    /// The highest first.
    Score,
    /// The largest first, and then by score.
    Tile,
    /// By rows, then columns, then score.
    Size,
    /// By name, and then by score.
    Player,
    /// Own games, then claimed ones, then other imports; each by their marks.
    Kind,
}

impl FromStr for Order {
    type Err = InvalidFilter;

    fn from_str(text: &str) -> Result<Self, InvalidFilter> {
        Ok(match text {
            "date" => Self::Date,
            "score" => Self::Score,
            "tile" => Self::Tile,
            "size" => Self::Size,
            "player" => Self::Player,
            "kind" => Self::Kind,
            _ => return Err(invalid(text, "date, score, tile, size, player or kind")),
        })
    }
}

impl Order {
    /// A key that sorts games into this order, with those that cannot be read last.
    pub fn key(self, game: &Listing) -> impl Ord + use<> {
        let facts = &game.facts;
        let (mut text, mut kinds, mut number) = (String::new(), Vec::new(), 0);
        match self {
            Self::Date => number = facts.started.unwrap_or(0),
            Self::Score => {}
            Self::Tile => number = facts.tile,
            Self::Size => text.clone_from(&facts.size),
            Self::Player => text = facts.player.to_lowercase(),
            Self::Kind => kinds.extend(KINDS.map(|it| it.1).into_iter().filter(|&it| game.is(it))),
        }
        let score = if self == Self::Date { 0 } else { facts.score };
        (facts.id.is_empty(), text, kinds, Reverse((number, score)))
    }
}
