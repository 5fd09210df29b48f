//! The catalogue: the facts about each game, cached so that a large library is read only once. This
//! module also holds the player's labels, searching, and personal bests.

mod bests;
mod cache;
mod deleting;
mod filter;
mod kind;
mod labels;
mod scan;

use replay2048_record::{Demands, Facts, Replay, Report, Status, verify_all};

pub use self::bests::Bests;
use self::cache::FileStamp;
pub use self::filter::{Filter, InvalidFilter, Order};
pub use self::kind::Kind;
pub use self::labels::{Change, Label, Labels, ParseTagError, Tag};
use self::scan::{Details, ScanResult};
use crate::games::{Entry, Games, LibraryError};

/// One game, with its facts and its label.
#[derive(Clone, Debug)]
pub struct Listing {
    entry: Entry,
    scan: ScanResult,
    label: Label,
}

impl Listing {
    /// Where the game is stored.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// The facts about the game, if its file could be read.
    pub fn facts(&self) -> Option<&Facts> {
        self.scan.facts.as_ref()
    }

    /// The note on the whole game, from its file.
    pub fn note(&self) -> Option<&str> {
        self.scan.details.note.as_deref()
    }

    /// What the player has said about the game.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// The game's verdict, from when its file was last read.
    pub fn status(&self) -> Status {
        self.scan.status
    }

    /// Why the game failed verification, if it did, and then any notices from reading it.
    pub fn problems(&self) -> &[String] {
        &self.scan.problems
    }

    pub(crate) fn details(&self) -> &Details {
        &self.scan.details
    }

    /// Whether the game counts as one that was played here. A claimed game does if a referee has sealed it,
    /// since that proves as much.
    pub(crate) fn counts_as_own(&self) -> bool {
        self.is(Kind::Own) || self.is(Kind::Claimed) && self.is(Kind::Sealed)
    }

    /// Whether the game is of this kind.
    pub fn is(&self, kind: Kind) -> bool {
        let has = |test: fn(&Facts) -> bool| self.facts().is_some_and(test);
        match kind {
            Kind::Own => self.entry.is_own(),
            Kind::Imported => !self.entry.is_own(),
            Kind::Claimed => !self.entry.is_own() && self.label.claimed,
            Kind::Rejected => !self.status().is_pass(),
            Kind::Finished => has(|facts| !facts.can_continue()),
            Kind::Unfinished => has(Facts::can_continue),
            Kind::Assisted => has(|facts| facts.assisted),
            Kind::Bot => has(|facts| facts.bot),
            Kind::Sealed => has(|facts| facts.seal.is_some()),
            Kind::SetUp => has(|facts| !facts.origin.is_whole_game()),
            Kind::Speedrun => has(|facts| facts.target.is_some()),
        }
    }
}

/// Every game of a library, the most recently played or imported first.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    games: Vec<Listing>,
}

impl Catalogue {
    /// Reads the games that have changed since the cache was written, and takes the rest from the
    /// cache.
    pub fn read(stored: &Games, labels: &Labels) -> Result<Self, LibraryError> {
        let library = stored.library();
        let mut cached = cache::read(library).unwrap_or_default();
        let (mut games, mut stamps, mut missing) = (Vec::new(), Vec::new(), Vec::new());
        for entry in stored.entries()? {
            // The stamp is taken before the game is read, so that a change in between is noticed
            // next time.
            let stamp = FileStamp::of(&entry);
            let scan =
                stamp.as_ref().and_then(|stamp| cached.remove(stamp)).map(ScanResult::cached);
            if scan.is_none() {
                missing.push(games.len());
            }
            stamps.push(stamp);
            let label = labels.of(&entry).clone();
            games.push(Listing { entry, scan: scan.unwrap_or(ScanResult::UNREAD), label });
        }
        let mut catalogue = Self { games };
        catalogue.read_games(&missing, true);
        catalogue.read_games(&missing, false);

        let row = |index: usize| {
            let (stamp, scan) = (stamps[index].as_ref()?, &catalogue.games[index].scan);
            Some((stamp, stamp.cacheable(scan)?))
        };
        // Rows that are left in `cached` belong to files that have changed or gone.
        if !cached.is_empty() || missing.iter().any(|&index| row(index).is_some()) {
            // A cache that cannot be written only costs time.
            let _ = cache::write(library, &(0..stamps.len()).filter_map(row).collect::<Vec<_>>());
        }
        Ok(catalogue)
    }

    /// Reads the games at `indices`: only the player's own if `is_own`, and otherwise only the
    /// imported ones.
    fn read_games(&mut self, indices: &[usize], is_own: bool) {
        let (indices, sources): (Vec<usize>, Vec<_>) = (indices.iter())
            .map(|&index| (index, &self.games[index].entry))
            .filter(|(_, entry)| entry.is_own() == is_own)
            .map(|(index, entry)| (index, entry.source()))
            .unzip();
        let inspect = |replay: &Replay, _: &Report| Details::of(replay, is_own);
        let demands = Demands::default();
        for ((report, details), index) in verify_all(&sources, &demands, inspect).zip(indices) {
            self.games[index].scan = ScanResult::new(&report, details);
        }
    }

    /// The games.
    pub fn games(&self) -> &[Listing] {
        &self.games
    }

    /// The personal bests, leaving out the game `without` and any game that is being played.
    pub fn bests(&self, without: Option<&Entry>) -> Bests {
        let left_out = without.map(|entry| entry.path().file_stem());
        let mut bests = Bests::default();
        for Listing { entry, scan, .. } in self.games.iter().filter(|game| game.counts_as_own()) {
            let is_being_played = entry.is_journal() && entry.is_in_use();
            if !is_being_played && Some(entry.path().file_stem()) != left_out {
                scan.add_to(&mut bests);
            }
        }
        bests
    }
}
