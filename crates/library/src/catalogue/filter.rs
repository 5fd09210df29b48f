//! Searching and ordering games, for `list` and the Library screen alike.

use std::cmp::Reverse;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use replay2048_contest::names;
use replay2048_core::Size;
use replay2048_record::{Facts, Timestamp};

use super::{Kind, Listing};

/// Terms that a game must all match, parsed from text such as `size:4x4 tile:2048 comeback`.
#[derive(Clone, Debug, Default)]
pub struct Filter(Vec<Term>);

#[derive(Clone, Debug)]
enum Term {
    Word(String),
    Size(Size),
    Player(String),
    Tag(String),
    Kind(Kind),
    Score(RangeInclusive<u64>),
    Tile(RangeInclusive<u64>),
    /// The first and last year, month or day. An empty one sets no limit.
    Date(String, String),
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

/// The one of `all` that has this name.
fn named<T: Copy + fmt::Display>(all: &[T], name: &str) -> Result<T, InvalidFilter> {
    let names: Vec<_> = all.iter().map(T::to_string).collect();
    let place = names.iter().position(|it| it.eq_ignore_ascii_case(name));
    place.map(|it| all[it]).ok_or_else(|| invalid(name, &format!("one of {}", names.join(", "))))
}

/// `LEAST`, or `LEAST..MOST` with either left out.
fn numbers(text: &str) -> Result<RangeInclusive<u64>, InvalidFilter> {
    let bad = || invalid(text, "a number, or a range such as 512..2048");
    let number = |digits: &str, open_end| match digits {
        "" => Ok(open_end),
        _ => digits.replace(',', "").parse().map_err(|_| bad()),
    };
    let (least, most) = text.split_once("..").unwrap_or((text, ""));
    let range = number(least, 0)?..=number(most, u64::MAX)?;
    if range.is_empty() { Err(bad()) } else { Ok(range) }
}

/// A year, a month or a day, as it starts [`Timestamp::local`].
fn date(text: &str) -> Result<String, InvalidFilter> {
    let first_day = match text.replace(|it: char| it.is_ascii_digit(), "0").as_str() {
        "0000" => format!("{text}-01-01"),
        "0000-00" => format!("{text}-01"),
        "0000-00-00" => text.to_owned(),
        _ => String::new(),
    };
    let checked = first_day.parse::<Timestamp>().map(|_| text.to_owned());
    checked.map_err(|_| invalid(text, "a date such as 2026, 2026-03 or 2026-03-31"))
}

fn term(word: &str) -> Result<Term, InvalidFilter> {
    if let Some(tag) = word.strip_prefix('#').filter(|tag| !tag.is_empty()) {
        return Ok(Term::Tag(tag.into()));
    }
    // A time of day, such as 12:30, is a word.
    let is_key = |key: &str| !key.is_empty() && key.chars().all(char::is_alphabetic);
    let Some((key, value)) = word.split_once(':').filter(|(key, _)| is_key(key)) else {
        return Ok(Term::Word(word.into()));
    };
    if value.is_empty() {
        return Err(invalid(word, "a whole term: its value follows the colon, with no space"));
    }
    Ok(match key {
        "size" => {
            let size = value.parse::<Size>().map_err(|_| invalid(value, "a size from 2x2 to 8x8"));
            Term::Size(size?)
        }
        "player" => Term::Player(value.into()),
        "tag" => Term::Tag(value.trim_start_matches('#').into()),
        "kind" => Term::Kind(named(Kind::ALL, value)?),
        "score" => Term::Score(numbers(value)?),
        "tile" => Term::Tile(numbers(value)?),
        "date" => Term::Date(date(value)?, date(value)?),
        "since" => Term::Date(date(value)?, String::new()),
        "until" => Term::Date(String::new(), date(value)?),
        _ => {
            return Err(invalid(key, &format!("one of the filters {}", Filter::KEYS.join(", "))));
        }
    })
}

impl FromStr for Filter {
    type Err = InvalidFilter;

    fn from_str(text: &str) -> Result<Self, InvalidFilter> {
        let text = text.to_lowercase().replace('"', "");
        text.split_whitespace().map(term).collect::<Result<_, _>>().map(Self)
    }
}

impl Filter {
    /// What can stand before the colon of a term.
    pub const KEYS: &[&str] =
        &["size", "player", "tag", "kind", "score", "tile", "date", "since", "until"];

    /// Whether a game matches every term.
    pub fn matches(&self, game: &Listing) -> bool {
        self.0.iter().all(|term| term.matches(game))
    }
}

impl Term {
    fn matches(&self, game: &Listing) -> bool {
        let has = |text: Option<&str>, word: &str| {
            text.is_some_and(|text| text.to_lowercase().contains(word))
        };
        let is_in_name = |player: Option<&str>, word: &str| {
            player.is_some_and(|player| names::Search::new(word).finds(player))
        };
        match (self, game.facts()) {
            (Self::Tag(tag), _) => game.label().tags.contains(tag),
            (Self::Kind(kind), _) => game.is(*kind),
            (Self::Word(word), _) if has(Some(&game.label().caption()), word) => true,
            (_, None) => false,
            (Self::Word(word), Some(Facts { player, note, .. })) => {
                is_in_name(player.as_deref(), word) || has(note.as_deref(), word)
            }
            (Self::Size(size), Some(facts)) => facts.variant.size() == *size,
            (Self::Player(name), Some(facts)) => is_in_name(facts.player.as_deref(), name),
            (Self::Score(range), Some(facts)) => range.contains(&facts.score),
            (Self::Tile(range), Some(facts)) => range.contains(&facts.board.max_tile()),
            (Self::Date(first, last), Some(facts)) => {
                let day = facts.started.map(Timestamp::local);
                day.is_some_and(|day| day >= *first && (day <= *last || day.starts_with(last)))
            }
        }
    }
}

/// What games are ordered by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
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
    /// By name, with the nameless last, and then by score.
    Player,
    /// Own games, then claimed ones, then other imports; each by their marks.
    Kind,
}

impl FromStr for Order {
    type Err = InvalidFilter;

    fn from_str(text: &str) -> Result<Self, InvalidFilter> {
        named(Self::ALL, text)
    }
}

impl Order {
    /// Every order.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// A key that sorts games into this order, with those that cannot be read last.
    pub fn key(self, game: &Listing) -> impl Ord + use<> {
        let (mut size, mut name, mut kinds, mut number) = (None, String::new(), Vec::new(), 0);
        match (self, game.facts()) {
            (Self::Kind, _) => kinds.extend(Kind::ALL.iter().copied().filter(|&it| game.is(it))),
            (Self::Score, _) | (_, None) => {}
            (Self::Date, Some(facts)) => number = facts.started.map_or(0, Timestamp::unix),
            (Self::Tile, Some(facts)) => number = facts.board.max_tile(),
            (Self::Size, Some(facts)) => size = Some(facts.variant.size()),
            (Self::Player, Some(facts)) => {
                name = facts.player.as_deref().unwrap_or_default().to_lowercase();
            }
        }
        let score = game.facts().filter(|_| self != Self::Date).map(|facts| facts.score);
        (game.facts().is_none(), size, name.is_empty(), name, kinds, Reverse((number, score)))
    }
}
