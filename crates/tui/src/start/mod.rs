//! What the caller asks the screens to open first.

pub(crate) mod joining;
pub(crate) mod opening;

use std::path::{Path, PathBuf};

use replay2048_contest::{Link, MemberLink};
use replay2048_core::{Board, InvalidSetUp, Log, Rules, Variant};
use replay2048_library::{Entry, Games, Goal, Options, OutputFile};
use replay2048_record::{InvalidTarget, Library, Opened, Overwrite, Replay};

use self::opening::Opening;

/// The first screen.
#[derive(Debug)]
pub enum Start {
    /// The menu.
    Menu,
    /// A new game.
    Play(Box<Play>),
    /// The viewer.
    Watch(Box<Watch>),
    /// A contest's terms, or the attempt that is under way there.
    Contest(Box<Contest>),
    /// Signs in with a member's link, and lists the club's contests.
    Club(Box<MemberLink>),
    /// Two games side by side.
    Compare(Box<Compare>),
    /// The list of drills.
    Drills,
    /// A drill from a board. With no goal, one is chosen to suit the board.
    Drill(Box<Board>, Option<Goal>),
    /// Puzzles from the player's own mistakes.
    Mistakes,
}

/// A game to start at once.
#[derive(Debug)]
#[must_use]
pub struct Play {
    pub(crate) opening: Opening,
    pub(crate) is_practice: bool,
    pub(crate) ghost: Option<Replay>,
    pub(crate) player: Option<String>,
    pub(crate) output: Option<(PathBuf, Overwrite)>,
}

impl Play {
    /// A game of this size and rule set. With no seed, each game takes a fresh one.
    pub fn new(variant: Variant, seed: Option<u64>) -> Self {
        Self::opening(Opening::whole_game(variant, seed))
    }

    /// The daily game, on that day's seed. If the player has already begun it, it is continued.
    pub fn daily(variant: Variant, seed: u64) -> Self {
        Self::opening(Opening::daily(variant, seed))
    }

    fn opening(opening: Opening) -> Self {
        Self { opening, is_practice: false, ghost: None, player: None, output: None }
    }

    /// A game from a set-up board, which each restart comes back to. With no seed, each game has
    /// fresh spawns.
    pub fn from_board(board: Board, rules: Rules, seed: Option<u64>) -> Result<Self, InvalidSetUp> {
        Ok(Self::opening(Opening::like(&Log::set_up(board, rules, 0)?, seed)))
    }

    /// A race against a replay, from its start and to its target. The player gets the ghost's seed,
    /// or a fresh seed if the ghost has none.
    pub fn race(ghost: Replay) -> Self {
        let opening = Opening::again(&ghost, ghost.log().spawn_seed());
        Self { ghost: Some(ghost), ..Self::opening(opening) }
    }

    /// Makes it a speedrun, which ends when this tile is made.
    pub fn target(self, tile: u64) -> Result<Self, InvalidTarget> {
        Ok(Self { opening: self.opening.with_target(Some(tile))?, ..self })
    }

    /// Allows undo and hints, and marks the replay `assisted`.
    pub fn practice(self) -> Self {
        Self { is_practice: true, ..self }
    }

    /// Names the player, in place of the name in the options.
    pub fn player(self, name: impl Into<String>) -> Self {
        Self { player: Some(name.into()), ..self }
    }

    /// Also writes the game to a file, in the format that its extension names or else in binary.
    ///
    /// After a restart the file holds the new game, until one game is played to its end. If its
    /// game is continued later, the file is updated too.
    pub fn output(self, path: impl Into<PathBuf>, overwrite: Overwrite) -> Self {
        Self { output: Some((path.into(), overwrite)), ..self }
    }

    /// The library's game to continue, if this is a daily that the player has already begun.
    pub(crate) fn begun_game(&self, player: &str, library: &Library) -> Option<Entry> {
        Games::of(library).begun_daily(self.opening.daily_game()?, player, self.is_practice)
    }

    /// Whether this continues a daily that already has `path` as its [output](Play::output) file.
    pub fn is_saved_in(&self, path: &Path, library: &Library) -> bool {
        let options = Options::load(library).unwrap_or_default();
        let game = self.begun_game(self.player.as_ref().unwrap_or(&options.player), library);
        let output = game.and_then(|game| OutputFile::recall(library, game.path()));
        output.is_some_and(|output| {
            !output.was_changed() && std::path::absolute(path).is_ok_and(|path| path == output.path)
        })
    }
}

impl From<Play> for Start {
    fn from(play: Play) -> Self {
        Self::Play(play.into())
    }
}

/// A replay to open in the viewer.
#[derive(Debug)]
#[must_use]
pub struct Watch {
    pub(crate) opened: Opened,
    pub(crate) file: Option<PathBuf>,
    pub(crate) at: Option<usize>,
    /// Whether to go on to a drill, and its goal if one is given.
    pub(crate) drill: Option<Option<Goal>>,
}

impl Watch {
    /// Opens before the first move.
    pub fn new(opened: Opened) -> Self {
        Self { opened, file: None, at: None, drill: None }
    }

    /// Names the file that the replay came from, so that the player can choose to save bookmarks
    /// there.
    pub fn file(self, path: impl Into<PathBuf>) -> Self {
        Self { file: Some(path.into()), ..self }
    }

    /// Opens after this many moves.
    pub fn at(self, at: usize) -> Self {
        Self { at: Some(at), ..self }
    }

    /// Starts a drill at the position that [`Watch::at`] names, or else at the one before the
    /// game's worst move. With no goal, one is chosen to suit the board.
    pub fn drill(self, goal: Option<Goal>) -> Self {
        Self { drill: Some(goal), ..self }
    }
}

impl From<Watch> for Start {
    fn from(watch: Watch) -> Self {
        Self::Watch(watch.into())
    }
}

/// Two games to show side by side.
#[derive(Debug)]
#[must_use]
pub struct Compare {
    pub(crate) games: [Replay; 2],
    pub(crate) at: usize,
}

impl Compare {
    /// Opens before the first move.
    pub fn new(first: Replay, second: Replay) -> Self {
        Self { games: [first, second], at: 0 }
    }

    /// Opens after this many moves of the first game.
    pub fn at(self, at: usize) -> Self {
        Self { at, ..self }
    }
}

impl From<Compare> for Start {
    fn from(compare: Compare) -> Self {
        Self::Compare(compare.into())
    }
}

/// A refereed contest to play in.
#[derive(Clone, Debug)]
#[must_use]
pub struct Contest {
    pub(crate) link: Link,
    pub(crate) player: Option<String>,
    pub(crate) output: Option<(PathBuf, Overwrite)>,
}

impl Contest {
    /// The contest at this link. With open entry, the player's name is the one last used there, or
    /// else the one in the options. If there is none, the player is asked.
    pub fn new(link: Link) -> Self {
        Self { link, player: None, output: None }
    }

    /// Names the player, where entry is open.
    pub fn player(self, name: impl Into<String>) -> Self {
        Self { player: Some(name.into()), ..self }
    }

    /// Also writes the latest sealed game to a file, as [`Play::output`] does.
    pub fn output(self, path: impl Into<PathBuf>, overwrite: Overwrite) -> Self {
        Self { output: Some((path.into(), overwrite)), ..self }
    }
}

impl From<Contest> for Start {
    fn from(contest: Contest) -> Self {
        Self::Contest(contest.into())
    }
}
