//! A row of facts for each game, cached so that a large library is read only once.

use std::collections::HashMap;
use std::fs;
use std::time::SystemTime;

use replay2048_core::Origin;
use replay2048_record::{
    Demands, Entry, Library, LibraryError, Overwrite, Replay, Report, Timestamp, verify_all,
    write_file,
};
use serde::{Deserialize, Serialize};

use crate::{Label, Labels};

/// Its number goes up whenever [`Facts`] changes in shape or meaning.
const CACHE_FILE: &str = "catalogue-1.json";

/// A mark that a game can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// Played here.
    Own,
    /// Imported, and said to be the player's own.
    Claimed,
    /// Not played here.
    Imported,
    /// It can be continued.
    Unfinished,
    /// Played with help.
    Assisted,
    /// Played by a program.
    Bot,
    /// Sealed by a referee.
    Sealed,
    /// Started from a chosen board.
    SetUp,
    /// It ends at a tile.
    Speedrun,
    /// It fails verification.
    Rejected,
}

/// What lists and statistics need of a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub(crate) id: String,
    pub(crate) size: String,
    pub(crate) variant: String,
    pub(crate) player: String,
    pub(crate) started: Option<u64>,
    pub(crate) score: u64,
    pub(crate) tile: u64,
    pub(crate) kinds: Vec<Kind>,
    /// Whether its spawns came from a seed or a referee.
    pub(crate) is_checkable: bool,
    pub(crate) timed_moves: u64,
    pub(crate) millis: u64,
}

impl Facts {
    fn of(report: &Report) -> Self {
        let Some(summary) = report.summary() else {
            return Self { kinds: vec![Kind::Rejected], ..Self::default() };
        };
        let kinds = [
            (Kind::Unfinished, !summary.is_finished() && summary.seal.is_none()),
            (Kind::Assisted, summary.assisted),
            (Kind::Bot, summary.bot),
            (Kind::Sealed, summary.seal.is_some()),
            (Kind::SetUp, summary.origin == Origin::SetUp),
            (Kind::Speedrun, summary.target.is_some()),
            (Kind::Rejected, report.verdict().is_err()),
        ];
        Self {
            id: summary.id.to_string(),
            size: summary.end.variant().size().to_string(),
            variant: summary.end.variant().to_string(),
            player: summary.player.clone().unwrap_or_default(),
            started: summary.started.map(|date| date.unix()),
            score: summary.end.score(),
            tile: summary.end.board().max_tile(),
            kinds: kinds.into_iter().filter_map(|(kind, has)| has.then_some(kind)).collect(),
            is_checkable: summary.origin.is_checkable(),
            ..Self::default()
        }
    }
}

/// One game, with its facts and its label.
#[derive(Clone, Debug)]
pub struct Listing {
    pub(crate) entry: Entry,
    pub(crate) facts: Facts,
    pub(crate) label: Label,
}

impl Listing {
    /// The listing of a game that has been read.
    pub fn new(entry: &Entry, report: &Report, labels: &Labels) -> Self {
        Self { entry: entry.clone(), facts: Facts::of(report), label: labels.of(entry).clone() }
    }

    /// Whether it has this mark.
    pub fn is(&self, kind: Kind) -> bool {
        match kind {
            Kind::Own => self.entry.is_own(),
            Kind::Imported => !self.entry.is_own(),
            Kind::Claimed => !self.entry.is_own() && self.label.claimed,
            _ => self.facts.kinds.contains(&kind),
        }
    }

    pub(crate) fn started(&self) -> Option<Timestamp> {
        Timestamp::from_unix(self.facts.started?)
    }
}

/// Every game of a library, the most recently played or imported first.
#[derive(Clone, Debug)]
pub struct Catalogue {
    pub(crate) games: Vec<Listing>,
}

/// A file's path, length and time of last change.
type Stamp = (String, u64, SystemTime);

fn stamp(entry: &Entry) -> Option<Stamp> {
    let file = entry.path().metadata().ok()?;
    Some((entry.path().to_str()?.into(), file.len(), file.modified().ok()?))
}

impl Catalogue {
    /// Reads the games that have changed since the last time, and takes the rest from the cache.
    pub fn read(library: &Library, labels: &Labels) -> Result<Self, LibraryError> {
        let folder = library.root().join("cache");
        let bytes = fs::read(folder.join(CACHE_FILE)).unwrap_or_default();
        let rows: Vec<(Stamp, Facts)> = serde_json::from_slice(&bytes).unwrap_or_default();
        let mut cached: HashMap<_, _> = rows.into_iter().collect();
        let (mut games, mut stamps, mut missing) = (Vec::new(), Vec::new(), Vec::new());
        for entry in library.entries()? {
            let stamp = stamp(&entry);
            let facts = stamp.as_ref().and_then(|stamp| cached.remove(stamp));
            missing.extend(facts.is_none().then_some(games.len()));
            stamps.push(stamp);
            games.push(Listing {
                facts: facts.unwrap_or_default(),
                label: labels.of(&entry).clone(),
                entry,
            });
        }
        let sources: Vec<_> = missing.iter().map(|&index| games[index].entry.source()).collect();
        let timing = |replay: &Replay, _: &Report| {
            replay
                .times()
                .flatten()
                .fold((0, 0), |(moves, sum), time| (moves + 1, sum + u64::from(time)))
        };
        let demands = Demands::default();
        for (&index, (report, timing)) in missing.iter().zip(verify_all(&sources, &demands, timing))
        {
            let (timed_moves, millis) = timing.unwrap_or_default();
            games[index].facts = Facts { timed_moves, millis, ..Facts::of(&report) };
            // What could not be read may be readable next time.
            stamps[index].take_if(|_| report.summary().is_none());
        }
        if missing.iter().any(|&index| stamps[index].is_some()) {
            let rows: Vec<_> = stamps
                .iter()
                .zip(&games)
                .filter_map(|(stamp, game)| Some((stamp.as_ref()?, &game.facts)))
                .collect();
            // A cache that cannot be written only costs time.
            let _ = fs::create_dir_all(&folder).and_then(|()| {
                write_file(folder.join(CACHE_FILE), &serde_json::to_vec(&rows)?, Overwrite::Replace)
            });
        }
        Ok(Self { games })
    }
}
