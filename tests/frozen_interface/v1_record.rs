//! `replay2048-record` 1.0.0.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use replay2048_core::{
    Blocked, Direction, Fault, Game, Log, Moves, Rules, Size, Spawn, Steps, Turn, Variant,
};
use replay2048_record::{
    Bests, Bookmark, Coding, Demands, Entry, ErrorKind, Form, Id, Importer, Library, LibraryError,
    Milestone, Opened, Overwrite, ParseTimestampError, Problem, ReadError, Recording, Refused,
    Rejection, Replay, Report, Source, Status, Summary, Timeline, Timestamp, Verified, VrsError,
    decode, has_share_code, limits, open, read_moves, standings, text, verify_all, write_file,
};

use crate::AutoTraits;

const _: fn(&[u8]) -> Result<Opened, ReadError> = decode;
const _: fn(&str) -> bool = has_share_code;
const _: usize = limits::BOOKMARKS;
const _: usize = limits::INPUT_BYTES;
const _: usize = limits::MOVES;
const _: usize = limits::NOTE_BYTES;
const _: usize = limits::PLAYER_CHARS;
const _: usize = limits::RECODED_BYTES;
const _: fn(&str) -> Result<(), limits::LimitError> = limits::check_player;
fn call_open(path: impl AsRef<Path>) -> Result<Opened, ReadError> {
    open(path)
}
fn call_read_moves(reader: impl Read) -> Result<Moves, ReadError> {
    read_moves(reader)
}
const _: usize = standings::LONG_OPENING;
const _: fn(&str) -> Cow<'_, str> = text::printable;
fn call_verify_all<'a, T: Send + 'a>(
    sources: &'a [Source],
    demands: &'a Demands,
    inspect: impl Fn(&Replay, &Report) -> T + Sync + 'a,
) -> impl Iterator<Item = (Report, Option<T>)> + 'a {
    verify_all(sources, demands, inspect)
}
fn call_write_file(path: impl AsRef<Path>, bytes: &[u8], overwrite: Overwrite) -> io::Result<()> {
    write_file(path, bytes, overwrite)
}

implements!(Bests: AutoTraits + Clone + Debug + Default + Eq + PartialEq);
const _: fn(&mut Bests, &Timeline) = Bests::add;
const _: fn(&Bests, Variant) -> Option<u64> = Bests::score;
fn call_bests_scores(this: &Bests) -> impl Iterator<Item = (Variant, u64)> + Send + Sync {
    Bests::scores(this)
}
const _: fn(&Bests, Variant, u64) -> Option<Duration> = Bests::split;

implements!(Bookmark: AutoTraits + Clone + Debug + Eq + PartialEq);
field!(Bookmark, at: usize);
field!(Bookmark, note: String);

implements!(Coding: AutoTraits + Clone + Copy + Debug + Default + Eq + PartialEq);
const _: () = assert!(Coding::Usual as u8 == 0);
const _: () = assert!(Coding::Plain as u8 == 1);
const _: () = assert!(Coding::Tight as u8 == 2);

implements!(Demands: AutoTraits + Clone + Debug + Default + Eq + PartialEq);
const _: fn(Demands, u64) -> Demands = Demands::seed;
const _: fn(Demands, Size) -> Demands = Demands::size;
const _: fn(Demands, Rules) -> Demands = Demands::rules;
const _: fn(Demands, u64) -> Demands = Demands::score;
const _: fn(Demands) -> Demands = Demands::finished;

implements!(Entry: AutoTraits + Clone + Debug + Eq + PartialEq);
const _: fn(&Entry) -> &Path = Entry::path;
const _: fn(&Entry) -> bool = Entry::is_own;
const _: fn(&Entry) -> bool = Entry::is_in_use;
const _: fn(&Entry) -> Source = Entry::source;

implements!(ErrorKind: AutoTraits + Clone + Copy + Debug + Display + Eq + Hash + PartialEq);
const _: () = assert!(ErrorKind::Io as u8 == 0);
const _: () = assert!(ErrorKind::Newer as u8 == 1);
const _: () = assert!(ErrorKind::Empty as u8 == 2);
const _: () = assert!(ErrorKind::NotAReplay as u8 == 3);
const _: () = assert!(ErrorKind::Truncated as u8 == 4);
const _: () = assert!(ErrorKind::Damaged as u8 == 5);
const _: () = assert!(ErrorKind::TrailingBytes as u8 == 6);
const _: () = assert!(ErrorKind::Malformed as u8 == 7);
const _: () = assert!(ErrorKind::Unsupported as u8 == 8);
const _: () = assert!(ErrorKind::Limit as u8 == 9);
const _: () = assert!(ErrorKind::IllegalMove as u8 == 10);
const _: () = assert!(ErrorKind::FalseClaim as u8 == 11);
const _: () = assert!(ErrorKind::WrongScore as u8 == 12);
const _: () = assert!(ErrorKind::WrongSeed as u8 == 13);
const _: () = assert!(ErrorKind::WrongSize as u8 == 14);
const _: () = assert!(ErrorKind::WrongRules as u8 == 15);
const _: () = assert!(ErrorKind::ListedSpawns as u8 == 16);
const _: () = assert!(ErrorKind::Unfinished as u8 == 17);
const _: fn(ErrorKind) -> Status = ErrorKind::status;

implements!(Form: AutoTraits + Clone + Copy + Debug + Eq + PartialEq);
const _: () = assert!(Form::Binary as u8 == 0);
const _: () = assert!(Form::Journal as u8 == 1);
const _: () = assert!(Form::Text as u8 == 2);
const _: () = assert!(Form::Json as u8 == 3);
const _: () = assert!(Form::ShareCode as u8 == 4);
const _: () = assert!(Form::Vrs as u8 == 5);
const _: () = assert!(Form::VerseLegacy as u8 == 6);
const _: () = assert!(Form::OpenFun as u8 == 7);

implements!(Id: AutoTraits + Clone + Copy + Debug + Display + Eq + Hash + Ord + PartialEq + PartialOrd);

implements!(Importer: AutoTraits + Debug);
const _: fn(&mut Importer, &Replay) -> Result<bool, LibraryError> = Importer::import;

implements!(Library: AutoTraits + Clone + Debug);
const _: fn(&Library) -> Result<Bests, LibraryError> = Library::bests;
const _: fn(&Library) -> Result<Importer, LibraryError> = Library::importer;
const _: fn(&Library, Id) -> Option<Entry> = Library::imported;
const _: fn(&Library, &Replay) -> Result<Entry, LibraryError> = Library::import;
const _: fn() -> Result<Library, LibraryError> = Library::locate;
fn call_library_at(root: impl Into<PathBuf>) -> Library {
    Library::at(root)
}
const _: fn(&Library) -> &Path = Library::root;
const _: fn(&Library) -> Result<Vec<Entry>, LibraryError> = Library::entries;
const _: fn(&Library, &Path) -> Option<Entry> = Library::find;
const _: fn(&Library) -> Result<Vec<(Entry, Report)>, LibraryError> = Library::scan;
const _: fn(&Library, Replay, u64) -> Recording = Library::start;
const _: fn(&Library, &Entry, u64) -> Result<Recording, LibraryError> = Library::resume;
fn call_library_edit(
    this: &Library,
    entry: &Entry,
    change: impl FnOnce(&mut Replay) -> Result<(), limits::LimitError>,
) -> Result<(), LibraryError> {
    Library::edit(this, entry, change)
}
const _: fn(&Library, &Entry) -> Result<(), LibraryError> = Library::mark_assisted;
const _: fn(&Library, &Entry) -> Result<(), LibraryError> = Library::delete;

implements!(LibraryError: Debug + Display + From<Problem> + From<io::Error> + From<limits::LimitError> + Send + Sync + Unpin + std::error::Error);
const _: LibraryError = LibraryError::NoHome;
const _: LibraryError = LibraryError::InUse;
const _: fn(Problem) -> LibraryError = LibraryError::Unusable;
const _: fn(limits::LimitError) -> LibraryError = LibraryError::Limit;
const _: fn(io::Error) -> LibraryError = LibraryError::Io;

implements!(Milestone: AutoTraits + Clone + Copy + Debug + Eq + PartialEq);
field!(Milestone, tile: u64);
field!(Milestone, at: usize);

implements!(Opened: AutoTraits + Clone + Debug + Eq + PartialEq);
field!(Opened, replay: Replay);
field!(Opened, form: Form);
field!(Opened, notices: Vec<String>);

implements!(Overwrite: AutoTraits + Clone + Copy + Debug + Eq + PartialEq);
const _: () = assert!(Overwrite::Refuse as u8 == 0);
const _: () = assert!(Overwrite::Replace as u8 == 1);

implements!(ParseTimestampError: AutoTraits + Clone + Debug + Display + Eq + PartialEq + std::error::Error);

implements!(Problem: AutoTraits + Clone + Debug + Display + Eq + From<ReadError> + From<Rejection> + PartialEq + std::error::Error);
const _: fn(ReadError) -> Problem = Problem::Read;
const _: fn(Rejection) -> Problem = Problem::Rejected;
const _: fn(&Problem) -> ErrorKind = Problem::kind;
const _: fn(&Problem) -> Option<usize> = Problem::move_number;

implements!(ReadError: AutoTraits + Clone + Debug + Display + Eq + From<io::Error> + From<limits::LimitError> + PartialEq + std::error::Error);
const _: fn(&ReadError) -> ErrorKind = ReadError::kind;

implements!(Recording: Debug + Send + Sync + Unpin);
const _: fn(&Recording) -> &Timeline = Recording::timeline;
const _: fn(&mut Recording, Direction, u32) -> Result<Turn, Refused> = Recording::play;
const _: fn(&mut Recording) = Recording::undo;
const _: fn(&mut Recording) = Recording::mark_assisted;
const _: fn(&Recording) -> Option<&io::Error> = Recording::trouble;
const _: fn(&Recording) -> &[String] = Recording::notices;
const _: fn(&Recording) -> Replay = Recording::to_replay;
const _: fn(&mut Recording) -> Result<Option<PathBuf>, LibraryError> = Recording::save;

implements!(Refused: AutoTraits + Clone + Copy + Debug + Display + Eq + From<Blocked> + From<limits::LimitError> + PartialEq + std::error::Error);
const _: fn(Blocked) -> Refused = Refused::Blocked;
const _: fn(limits::LimitError) -> Refused = Refused::Limit;

implements!(Rejection: AutoTraits + Clone + Debug + Display + Eq + From<Fault> + PartialEq + std::error::Error);
const _: fn(Fault) -> Rejection = Rejection::IllegalMove;
const _: fn(u64, u64) -> Rejection = |claimed, found| Rejection::FalseClaim { claimed, found };
const _: fn(u64, u64) -> Rejection = |wanted, found| Rejection::WrongScore { wanted, found };
const _: fn(u64, u64) -> Rejection = |wanted, found| Rejection::WrongSeed { wanted, found };
const _: fn(Size, Size) -> Rejection = |wanted, found| Rejection::WrongSize { wanted, found };
const _: fn(Rules, Rules) -> Rejection = |wanted, found| Rejection::WrongRules { wanted, found };
const _: fn(u64) -> Rejection = |wanted| Rejection::ListedSpawns { wanted };
const _: Rejection = Rejection::Unfinished;
const _: fn(&Rejection) -> ErrorKind = Rejection::kind;

implements!(Replay: AutoTraits + Clone + Debug + Eq + PartialEq);
const _: fn(&Replay, Coding) -> Vec<u8> = Replay::to_binary;
const _: fn(&Replay) -> Result<Vec<u8>, VrsError> = Replay::to_vrs;
const _: fn(&Replay) -> Result<String, limits::LimitError> = Replay::to_json;
const _: fn(&Replay, Form) -> Vec<&'static str> = Replay::losses;
const _: fn(&Replay) -> String = Replay::to_share_code;
const _: fn(&Replay) -> Result<String, limits::LimitError> = Replay::to_text;
const _: fn(Log) -> Result<Replay, limits::LimitError> = Replay::new;
const _: fn(&Replay) -> &Log = Replay::log;
const _: fn(&Replay) -> Id = Replay::id;
const _: fn(&mut Replay, Direction, Spawn, Option<u32>) -> Result<(), limits::LimitError> =
    Replay::push;
const _: fn(&mut Replay, usize) = Replay::truncate;
const _: fn(&Replay) -> Option<u64> = Replay::claim;
const _: fn(&mut Replay, Option<u64>) = Replay::set_claim;
const _: fn(&Replay) -> bool = Replay::is_timed;
const _: fn(&Replay, usize) -> Option<u32> = Replay::time;
fn call_replay_times(
    this: &Replay,
) -> impl ExactSizeIterator<Item = Option<u32>> + Clone + Send + Sync {
    Replay::times(this)
}
const _: fn(&mut Replay, Vec<Option<u32>>) -> Result<(), limits::LimitError> = Replay::set_times;
const _: fn(&mut Replay) = Replay::clear_times;
const _: fn(&Replay) -> Option<&str> = Replay::player;
const _: fn(&mut Replay, &str) -> Result<(), limits::LimitError> = Replay::set_player;
const _: fn(&Replay) -> Option<Timestamp> = Replay::started;
const _: fn(&mut Replay, Option<Timestamp>) = Replay::set_started;
const _: fn(&Replay) -> Option<&str> = Replay::note;
const _: fn(&mut Replay, &str) -> Result<(), limits::LimitError> = Replay::set_note;
const _: fn(&Replay) -> &[Bookmark] = Replay::bookmarks;
const _: fn(&Replay, usize) -> Option<&Bookmark> = Replay::bookmark;
const _: fn(&mut Replay, usize, &str) -> Result<(), limits::LimitError> = Replay::set_bookmark;
const _: fn(&mut Replay, usize) = Replay::remove_bookmark;
const _: fn(&Replay) -> bool = Replay::is_bot;
const _: fn(&mut Replay, bool) = Replay::set_bot;
const _: fn(&Replay) -> bool = Replay::is_assisted;
const _: fn(&mut Replay, bool) = Replay::set_assisted;
const _: fn(&Replay, &Demands) -> Result<Verified, Rejection> = Replay::verify;

implements!(Report: AutoTraits + Clone + Debug + Eq + PartialEq);
const _: fn(&Report) -> &Path = Report::file;
const _: fn(&Report) -> Option<&Summary> = Report::summary;
const _: fn(&Report) -> Result<&Verified, &Problem> = Report::verdict;
const _: fn(&Report) -> Status = Report::status;
const _: fn(&Report) -> &[String] = Report::notices;

implements!(Source: AutoTraits + Clone + Debug);
fn call_source_file(path: impl Into<PathBuf>) -> Source {
    Source::file(path)
}
fn call_source_reader(name: impl Into<PathBuf>, reader: impl Read) -> Source {
    Source::reader(name, reader)
}
fn call_source_folder(path: impl AsRef<Path>) -> Vec<Source> {
    Source::folder(path)
}
const _: fn(&Source) -> &Path = Source::name;
const _: fn(&Source) -> Result<Opened, ReadError> = Source::open;

implements!(Status: AutoTraits + Clone + Copy + Debug + Display + Eq + Hash + PartialEq);
const _: () = assert!(Status::Verified as u8 == 0);
const _: () = assert!(Status::Legal as u8 == 1);
const _: () = assert!(Status::Rejected as u8 == 2);
const _: () = assert!(Status::Unread as u8 == 3);

implements!(Summary: AutoTraits + Clone + Debug + Eq + PartialEq);
field!(Summary, id: Id);
field!(Summary, seed: Option<u64>);
field!(Summary, end: Game);
field!(Summary, player: Option<String>);
field!(Summary, started: Option<Timestamp>);
field!(Summary, assisted: bool);
field!(Summary, bot: bool);

implements!(Timeline: AutoTraits + Clone + Debug);
const _: fn(Replay) -> Timeline = Timeline::new;
const _: fn(&Timeline) -> &Replay = Timeline::replay;
const _: fn(&Timeline) -> usize = Timeline::moves;
const _: fn(&Timeline) -> &Game = Timeline::end;
const _: fn(&Timeline) -> Result<Verified, Rejection> = Timeline::verdict;
const _: fn(&Timeline, usize) -> Game = Timeline::seek;
const _: fn(&Timeline, usize) -> Steps<'_> = Timeline::steps;
const _: fn(&Timeline, usize) -> Duration = Timeline::elapsed;
const _: fn(&Timeline, Duration) -> usize = Timeline::moves_within;
const _: fn(&Timeline) -> &[Milestone] = Timeline::milestones;
const _: fn(&mut Timeline, usize, &str) -> Result<(), limits::LimitError> = Timeline::set_bookmark;
const _: fn(&mut Timeline, usize) = Timeline::remove_bookmark;
const _: fn(&mut Timeline) = Timeline::mark_assisted;

implements!(Timestamp: AutoTraits + Clone + Copy + Debug + Display + Eq + FromStr<Err = ParseTimestampError> + Hash + Ord + PartialEq + PartialOrd);
const _: fn() -> Timestamp = Timestamp::now;
const _: fn(u64) -> Option<Timestamp> = Timestamp::from_unix;
const _: fn(Timestamp) -> u64 = Timestamp::unix;
const _: fn(Timestamp) -> u64 = Timestamp::daily_seed;

implements!(Verified: AutoTraits + Clone + Debug + Eq + PartialEq);
const _: fn(&Verified) -> &Game = Verified::game;
const _: fn(&Verified) -> Status = Verified::status;

implements!(VrsError: AutoTraits + Clone + Debug + Display + Eq + From<Fault> + PartialEq + std::error::Error);
const _: fn(Fault) -> VrsError = VrsError::Illegal;
const _: VrsError = VrsError::OneTile;

implements!(limits::LimitError: AutoTraits + Clone + Copy + Debug + Display + Eq + PartialEq + std::error::Error);
const _: () = assert!(limits::LimitError::Moves as u8 == 0);
const _: () = assert!(limits::LimitError::Input as u8 == 1);
const _: () = assert!(limits::LimitError::Recoded as u8 == 2);
const _: () = assert!(limits::LimitError::Player as u8 == 3);
const _: () = assert!(limits::LimitError::Note as u8 == 4);
const _: () = assert!(limits::LimitError::Bookmarks as u8 == 5);
const _: () = assert!(limits::LimitError::PastTheEnd as u8 == 6);

implements!(standings::Contest: AutoTraits + Clone + Debug + Default);
const _: fn(Demands) -> standings::Contest = standings::Contest::new;
const _: fn(standings::Contest, standings::Kind) -> standings::Contest = standings::Contest::admit;
const _: fn(standings::Contest) -> standings::Contest = standings::Contest::any_seed;
const _: fn(standings::Contest, standings::NameFrom) -> standings::Contest =
    standings::Contest::names;
fn call_standings_contest_rank<T: Send>(
    this: &standings::Contest,
    sources: &[Source],
    inspect: impl Fn(&Replay) -> T + Sync,
) -> Vec<standings::Standing<T>> {
    standings::Contest::rank(this, sources, inspect)
}

implements!(standings::Division: AutoTraits + Clone + Copy + Debug + Eq + Hash + Ord + PartialEq + PartialOrd);
field!(standings::Division, is_listed: bool);
field!(standings::Division, variant: Variant);
field!(standings::Division, seed: Option<u64>);

implements!(standings::Kind: AutoTraits + Clone + Copy + Debug + Eq + PartialEq);
const _: () = assert!(standings::Kind::Assisted as u8 == 0);
const _: () = assert!(standings::Kind::Bot as u8 == 1);
const _: () = assert!(standings::Kind::Listed as u8 == 2);

implements!(standings::Likeness: AutoTraits + Clone + Debug + Eq + PartialEq);
field!(standings::Likeness, file: PathBuf);
field!(standings::Likeness, is_same_game: bool);

implements!(standings::NameFrom: AutoTraits + Clone + Copy + Debug + Default + Eq + PartialEq);
const _: () = assert!(standings::NameFrom::Replay as u8 == 0);
const _: () = assert!(standings::NameFrom::File as u8 == 1);
const _: () = assert!(standings::NameFrom::Folder as u8 == 2);

implements!(standings::Placing: AutoTraits + Clone + Copy + Debug + Eq + PartialEq);
const _: fn(standings::Division, usize) -> standings::Placing = standings::Placing::Ranked;
const _: fn(standings::Division) -> standings::Placing = standings::Placing::NotBest;
const _: fn(standings::Kind) -> standings::Placing = standings::Placing::NotAdmitted;
const _: standings::Placing = standings::Placing::Failed;

implements!(standings::Standing<String>: AutoTraits + Clone + Debug);
field!(standings::Standing<String>, report: Report);
field!(standings::Standing<String>, player: String);
field!(standings::Standing<String>, placing: standings::Placing);
field!(standings::Standing<String>, copy: Option<standings::Likeness>);
field!(standings::Standing<String>, inspected: Option<String>);
