//! A [`Replay`]: a game, with its times, names, notes and marks, and the two hashes that identify it.

mod fingerprint;
pub(crate) mod id;
mod target;
mod times;

use replay2048_core::{Direction, Log, Origin, Spawn};

pub use self::fingerprint::Fingerprint;
pub use self::id::Id;
pub use self::target::InvalidTarget;
pub(crate) use self::target::has_made_target;
pub(crate) use self::times::Times;
use crate::Timestamp;
use crate::limits::{self, LimitError};

/// This bit is set in the tag of a section that is valid only for the exact moves, such as a
/// signature.
const BOUND_TO_MOVES: u8 = 0x80;

/// A game and its metadata. Every format of a replay decodes to this.
///
/// It is always within the [limits](crate::limits), but nothing in it has been checked against the
/// rules: see [`Replay::verify`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    log: Log,
    claim: Option<u64>,
    pub(crate) target: Option<u64>,
    pub(crate) times: Times,
    player: String,
    started: Option<Timestamp>,
    note: String,
    bookmarks: Vec<Bookmark>,
    bot: bool,
    assisted: bool,
    /// The section that a referee signed, as it was read.
    pub(crate) seal: Option<Vec<u8>>,
    /// Optional sections from a newer release, by tag, kept for rewriting.
    pub(crate) unknown_sections: Vec<(u8, Vec<u8>)>,
}

/// A marked position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bookmark {
    /// How many moves have been made there; 0 is the start.
    pub at: usize,
    /// The bookmark's note, which may be empty.
    pub note: String,
}

impl Replay {
    /// A replay of this game, with no metadata.
    pub fn new(log: Log) -> Result<Self, LimitError> {
        LimitError::Moves.fail_unless(log.moves().len() <= limits::MOVES)?;
        Ok(Self {
            log,
            claim: None,
            target: None,
            times: Times::default(),
            player: String::new(),
            started: None,
            note: String::new(),
            bookmarks: Vec::new(),
            bot: false,
            assisted: false,
            seal: None,
            unknown_sections: Vec::new(),
        })
    }

    /// The game itself.
    pub fn log(&self) -> &Log {
        &self.log
    }

    /// Where the tiles are said to come from.
    pub fn origin(&self) -> Origin {
        if self.is_sealed() { Origin::Refereed } else { self.log.origin() }
    }

    /// A hash of the game alone, the same whatever its coding, times and names.
    pub fn id(&self) -> Id {
        Id::of(&self.log)
    }

    /// Adds a move that took `millis`. Any claim or seal was about the old end, and is dropped.
    pub fn push(
        &mut self,
        direction: Direction,
        spawn: Spawn,
        millis: Option<u32>,
    ) -> Result<(), LimitError> {
        let index = self.log.moves().len();
        LimitError::Moves.fail_unless(index < limits::MOVES)?;
        self.log.push(direction, spawn);
        self.times.push(index, millis);
        self.drop_claim_and_bound_sections();
        Ok(())
    }

    /// Cuts the game after `moves` moves, dropping the claim, the seal, and any later times and bookmarks.
    pub fn truncate(&mut self, moves: usize) {
        if moves < self.log.moves().len() {
            self.log.truncate(moves);
            self.times.truncate(moves);
            self.bookmarks.retain(|bookmark| bookmark.at <= moves);
            self.drop_claim_and_bound_sections();
        }
    }

    /// What [`Replay::truncate`] would drop beyond the moves, their times and the claim, as phrases
    /// like those of [`Replay::losses`].
    pub fn losses_if_cut(&self, moves: usize) -> Vec<&'static str> {
        let is_cut = moves < self.log.moves().len();
        let is_bound = self.unknown_sections.iter().any(|(tag, _)| tag & BOUND_TO_MOVES != 0);
        let losses = [
            (
                is_cut && self.seal.is_some(),
                "the referee's seal (so its tiles can no longer be checked)",
            ),
            (self.bookmarks.iter().any(|mark| mark.at > moves), "the later bookmarks"),
            (
                is_cut && is_bound,
                "the sections from a newer replay2048 that hold only for the whole game",
            ),
        ];
        losses.into_iter().filter_map(|(is_lost, part)| is_lost.then_some(part)).collect()
    }

    fn drop_claim_and_bound_sections(&mut self) {
        (self.claim, self.seal) = (None, None);
        self.unknown_sections.retain(|(tag, _)| tag & BOUND_TO_MOVES == 0);
    }

    /// The score that the replay says it reached.
    pub fn claim(&self) -> Option<u64> {
        self.claim
    }

    /// Sets or removes the claimed score.
    pub fn set_claim(&mut self, score: Option<u64>) {
        self.claim = score;
    }

    /// Whether any move has a time.
    pub fn is_timed(&self) -> bool {
        !self.times.values().is_empty()
    }

    /// Milliseconds before the move at an index counted from 0, if known.
    pub fn time(&self, index: usize) -> Option<u32> {
        self.times.values().get(index).copied().flatten()
    }

    /// Milliseconds before each move, `None` where unknown.
    pub fn times(&self) -> impl ExactSizeIterator<Item = Option<u32>> + Clone + '_ {
        (0..self.log.moves().len()).map(|index| self.time(index))
    }

    /// Replaces the times. Moves past the end of the list have none.
    pub fn set_times(&mut self, millis: Vec<Option<u32>>) -> Result<(), LimitError> {
        LimitError::PastTheEnd.fail_unless(millis.len() <= self.log.moves().len())?;
        self.times = Times::from_values(millis);
        Ok(())
    }

    /// Removes all times.
    pub fn clear_times(&mut self) {
        self.times = Times::default();
    }

    /// Who is said to have played. Show it through [`printable`](crate::text::printable).
    pub fn player(&self) -> Option<&str> {
        Some(self.player.as_str()).filter(|name| !name.is_empty())
    }

    /// Sets the player's name. An empty one removes it.
    pub fn set_player(&mut self, name: &str) -> Result<(), LimitError> {
        limits::check_player(name)?;
        self.player = name.to_owned();
        Ok(())
    }

    /// When the game is said to have started.
    pub fn started(&self) -> Option<Timestamp> {
        self.started
    }

    /// Sets or removes the start date.
    pub fn set_started(&mut self, started: Option<Timestamp>) {
        self.started = started;
    }

    /// The note on the whole game. Show it through [`printable`](crate::text::printable).
    pub fn note(&self) -> Option<&str> {
        Some(self.note.as_str()).filter(|note| !note.is_empty())
    }

    /// Sets the note. An empty one removes it.
    pub fn set_note(&mut self, note: &str) -> Result<(), LimitError> {
        LimitError::Note.fail_unless(note.len() <= limits::NOTE_BYTES)?;
        self.note = note.to_owned();
        Ok(())
    }

    /// The bookmarks in order, at most one for each position.
    pub fn bookmarks(&self) -> &[Bookmark] {
        &self.bookmarks
    }

    /// The bookmark after `at` moves, if there is one.
    pub fn bookmark(&self, at: usize) -> Option<&Bookmark> {
        self.find_bookmark(at).ok().map(|index| &self.bookmarks[index])
    }

    /// Marks the position after `at` moves, replacing any bookmark there.
    pub fn set_bookmark(&mut self, at: usize, note: &str) -> Result<(), LimitError> {
        LimitError::PastTheEnd.fail_unless(at <= self.log.moves().len())?;
        LimitError::Note.fail_unless(note.len() <= limits::NOTE_BYTES)?;
        let bookmark = Bookmark { at, note: note.to_owned() };
        match self.find_bookmark(at) {
            Ok(index) => self.bookmarks[index] = bookmark,
            Err(index) => {
                LimitError::Bookmarks.fail_unless(self.bookmarks.len() < limits::BOOKMARKS)?;
                self.bookmarks.insert(index, bookmark);
            }
        }
        Ok(())
    }

    /// Removes the bookmark after `at` moves, if there is one.
    pub fn remove_bookmark(&mut self, at: usize) {
        self.bookmarks.retain(|bookmark| bookmark.at != at);
    }

    fn find_bookmark(&self, at: usize) -> Result<usize, usize> {
        self.bookmarks.binary_search_by_key(&at, |bookmark| bookmark.at)
    }

    /// A copy with no times, note, bookmarks or unknown sections.
    pub(crate) fn without_commentary(&self) -> Self {
        let (times, note, bookmarks, unknown_sections) = Default::default();
        Self {
            log: self.log.clone(),
            player: self.player.clone(),
            seal: self.seal.clone(),
            times,
            note,
            bookmarks,
            unknown_sections,
            ..*self
        }
    }

    /// Roughly how much memory the replay holds.
    #[cfg(feature = "files")]
    pub(crate) fn heap_bytes(&self) -> usize {
        let notes =
            self.bookmarks.iter().map(|bookmark| size_of::<Bookmark>() + bookmark.note.len());
        let sections = self.unknown_sections.iter().map(|(_, contents)| contents.len());
        self.log.moves().as_packed().len()
            + self.log.listed_spawns().map_or(0, size_of_val)
            + self.times.heap_bytes()
            + self.note.len()
            + notes.chain(sections).sum::<usize>()
    }

    /// Whether the replay says that a program played it.
    pub fn is_bot(&self) -> bool {
        self.bot
    }

    /// Sets the `bot` mark.
    pub fn set_bot(&mut self, bot: bool) {
        self.bot = bot;
    }

    /// Whether the replay says that the player had help: undo, a hint, a ghost, a take-over or
    /// early analysis.
    pub fn is_assisted(&self) -> bool {
        self.assisted
    }

    /// Sets the `assisted` mark.
    pub fn set_assisted(&mut self, assisted: bool) {
        self.assisted = assisted;
    }
}
