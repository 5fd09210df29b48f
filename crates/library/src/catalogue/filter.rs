//! Searching and sorting games, for both `list` and the Library screen.

use std::cmp::Reverse;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use replay2048_contest::names;
use replay2048_core::Size;
use replay2048_record::Timestamp;

use super::{Kind, Listing};

/// Search terms, all of which a game must match. They are parsed from text such as `size:4x4
/// tile:2048 comeback`.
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
    /// The first and the last year, month or day. An empty string sets no limit.
    Date(String, String),
}

/// A search term or a sort order that cannot be parsed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{found:?} is not {expected}")]
pub struct InvalidFilter {
    found: String,
    expected: String,
}

fn invalid(found: &str, expected: &str) -> InvalidFilter {
    InvalidFilter { found: found.into(), expected: expected.into() }
}

/// Finds the value in `all` that displays as `name`, ignoring case.
fn parse_name<T: Copy + fmt::Display>(all: &[T], name: &str) -> Result<T, InvalidFilter> {
    let names: Vec<_> = all.iter().map(T::to_string).collect();
    let index = names.iter().position(|known| known.eq_ignore_ascii_case(name));
    index
        .map(|index| all[index])
        .ok_or_else(|| invalid(name, &format!("one of {}", names.join(", "))))
}

/// Parses `MIN` or `MIN..MAX`. Either end of a range may be left out.
fn parse_range(text: &str) -> Result<RangeInclusive<u64>, InvalidFilter> {
    let bad = || invalid(text, "a number, or a range such as 512..2048");
    let number = |digits: &str, open_end| match digits {
        "" => Ok(open_end),
        _ => digits.replace(',', "").parse().map_err(|_| bad()),
    };
    let (min, max) = text.split_once("..").unwrap_or((text, ""));
    let range = number(min, 0)?..=number(max, u64::MAX)?;
    if range.is_empty() { Err(bad()) } else { Ok(range) }
}

/// Checks a year, a month or a day, written as a prefix of [`Timestamp::local`].
fn parse_date(text: &str) -> Result<String, InvalidFilter> {
    let first_day = match text.replace(|symbol: char| symbol.is_ascii_digit(), "0").as_str() {
        "0000" => format!("{text}-01-01"),
        "0000-00" => format!("{text}-01"),
        "0000-00-00" => text.to_owned(),
        _ => String::new(),
    };
    let checked = first_day.parse::<Timestamp>().map(|_| text.to_owned());
    checked.map_err(|_| invalid(text, "a date such as 2026, 2026-03 or 2026-03-31"))
}

fn parse_term(word: &str) -> Result<Term, InvalidFilter> {
    if let Some(tag) = word.strip_prefix('#').filter(|tag| !tag.is_empty()) {
        return Ok(Term::Tag(tag.into()));
    }
    // A time of day, such as 12:30, is searched for as a word.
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
        "kind" => Term::Kind(parse_name(Kind::ALL, value)?),
        "score" => Term::Score(parse_range(value)?),
        "tile" => Term::Tile(parse_range(value)?),
        "date" => Term::Date(parse_date(value)?, parse_date(value)?),
        "since" => Term::Date(parse_date(value)?, String::new()),
        "until" => Term::Date(String::new(), parse_date(value)?),
        _ => {
            return Err(invalid(key, &format!("one of the filters {}", Filter::KEYS.join(", "))));
        }
    })
}

impl FromStr for Filter {
    type Err = InvalidFilter;

    fn from_str(text: &str) -> Result<Self, InvalidFilter> {
        let text = text.to_lowercase().replace('"', "");
        text.split_whitespace().map(parse_term).collect::<Result<_, _>>().map(Self)
    }
}

impl Filter {
    /// The keys that can come before the colon of a term.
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
            (Self::Word(word), Some(facts)) => {
                is_in_name(facts.player.as_deref(), word) || has(game.note(), word)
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

/// The order in which games are sorted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Order {
    /// By start time, the latest first.
    #[default]
    Date,
    /// By score, the highest first.
    Score,
    /// By largest tile, the largest first, and then by score.
    Tile,
    /// By rows, then columns, then score.
    Size,
    /// By player's name, and then by score. Games with no name come last.
    Player,
    /// Own games, then claimed ones, then other imports. Each group is sorted by its other
    /// [`Kind`]s.
    Kind,
}

impl FromStr for Order {
    type Err = InvalidFilter;

    fn from_str(text: &str) -> Result<Self, InvalidFilter> {
        parse_name(Self::ALL, text)
    }
}

impl Order {
    /// Every order.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// A key that sorts games into this order. Games that cannot be read come last.
    pub fn key(self, game: &Listing) -> impl Ord + use<> {
        let (mut size, mut name, mut kinds, mut number) = (None, String::new(), Vec::new(), 0);
        match (self, game.facts()) {
            (Self::Kind, _) => {
                kinds.extend(Kind::ALL.iter().copied().filter(|&kind| game.is(kind)))
            }
            (Self::Score, _) | (_, None) => {}
            (Self::Date, Some(facts)) => number = facts.started.map_or(0, Timestamp::unix),
            (Self::Tile, Some(facts)) => number = facts.board.max_tile(),
            (Self::Size, Some(facts)) => size = Some(facts.variant.size()),
            (Self::Player, Some(facts)) => {
                name = facts.player.as_deref().unwrap_or_default().to_lowercase();
            }
        }
        let score = if self == Self::Date { None } else { game.facts().map(|facts| facts.score) };
        (game.facts().is_none(), size, name.is_empty(), name, kinds, Reverse((number, score)))
    }
}
