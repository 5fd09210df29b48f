//! What a `REPLAY` argument stands for.

pub(crate) mod batch;

use std::io;
use std::path::{Path, PathBuf};

use replay2048_contest::export;
use replay2048_library::{Entry, Games};
use replay2048_record::text::{counted, grouped};
use replay2048_record::{
    Contents, Demands, Library, Opened, ReadError, Replay, Source, has_share_code, is_pasted_replay,
};
use replay2048_referee::client::{GameLink, ParseGameLinkError, Pasted};

use crate::failure::{Exit, Failure, Outcome};
use crate::output;

pub(crate) const REPLAY_HELP: &str = "A replay file in any form, - for standard input, a share \
    code, a game's link, last for the library's newest game, or mine for your own newest";
pub(crate) const REPLAYS_HELP: &str = "Replay files, folders, zip archives, chat logs, - for \
    standard input, share codes, games' links, last or mine";

pub(crate) const LAST: &str = "last";
const MINE: &str = "mine";

/// Whether a word that is no command was meant as a replay, and is not a mistyped command.
pub(crate) fn is_replay_like(argument: &Path) -> bool {
    let text = argument.to_string_lossy();
    [LAST, MINE].contains(&&*text)
        || text.contains(['.', '/', '\\'])
        || is_pasted_replay(&text)
        || argument.is_file()
}

fn source(argument: &Path) -> Outcome<Source> {
    match argument.to_str() {
        Some("-") => Ok(Source::reader(argument, io::stdin().lock())),
        Some(LAST) => match Games::of(&Library::locate()?).entries()?.first() {
            Some(entry) => Ok(last(entry)),
            None => Err(Failure::trouble("last: the library has no games yet")),
        },
        // Scripts may name a file `mine`, and must go on getting it.
        Some(MINE) if !argument.exists() => match Games::of(&Library::locate()?).newest_own()? {
            Some(entry) => Ok(entry.source()),
            None => Err(Failure::trouble("mine: the library has no games of your own yet")),
        },
        Some(text) if !argument.exists() => Ok(match Pasted::of(text) {
            Pasted::Code if has_share_code(text) => Source::reader("share code", text.as_bytes()),
            Pasted::Code => Source::reader("pasted replay", text.as_bytes()),
            Pasted::Link(link) => fetch(&link),
            // A missing file's name, such as `replay_1`, can also be read as a replay.
            Pasted::Replay(_) | Pasted::Neither { link: ParseGameLinkError::NoLink, .. } => {
                Source::named(argument)
            }
            // Not called by its text, which may hold an invitation's token.
            Pasted::Neither { link: error, .. } => Source::unavailable("link", error),
        }),
        _ => Ok(Source::named(argument)),
    }
}

fn fetch(link: &GameLink) -> Source {
    match link.fetch() {
        Ok(fetched) => Source::reader(link.to_string(), fetched.bytes.as_slice()),
        Err(error) => Source::unavailable(link.to_string(), error),
    }
}

/// The move that the argument points at, if it is a link to one.
pub(crate) fn linked_move(argument: &Path) -> Option<usize> {
    match Pasted::of(argument.to_str().filter(|_| !argument.exists())?) {
        Pasted::Link(link) => link.at(),
        _ => None,
    }
}

/// Says whose game it is, if it is not one's own.
fn last(entry: &Entry) -> Source {
    let source = entry.source();
    if !entry.is_own() {
        let opened = source.open().ok();
        let player = opened.as_ref().and_then(|opened| opened.replay.player());
        let by = player.map(|player| format!(", by {player}")).unwrap_or_default();
        output::remark(format_args!(
            "note: `{LAST}` is an imported game{by}; use `{MINE}` for your own newest"
        ));
    }
    source
}

/// What an argument that is not a folder turns out to hold.
pub(crate) enum Found {
    /// With the name to call it by.
    One(PathBuf, Box<Opened>),
    Bundle {
        entries: Vec<Source>,
        /// For a command that needs one replay.
        refusal: Failure,
    },
}

/// Opens one replay, or lists a bundle of several.
pub(crate) fn find(argument: &Path) -> Outcome<Found> {
    let source = source(argument)?;
    let name = source.name();
    let one =
        |name: &Path, opened| Ok(Found::One(name.to_owned(), with_notices(name, opened)?.into()));
    let bundle = match source.contents() {
        Ok(Contents::Bundle(bundle)) => bundle,
        Ok(Contents::One(opened)) => return one(name, Ok(opened)),
        Err(error) => return Err(Failure::bad_replay(name, error)),
    };
    let error = match bundle.only_replay() {
        Ok(opened) => return one(name, Ok(opened)),
        Err(error) => error,
    };
    let entries = bundle.entries();
    let refusal = match &entries[..] {
        [only] => return one(only.name(), only.open()),
        [first, second, ..] if name.is_file() => Failure::new(
            Exit::from(error.kind().status()),
            format!(
                "{}: {error}. Which of its {} entries? Name one, such as {} or {}",
                name.display(),
                grouped(entries.len() as u64),
                first.name().display(),
                second.name().display()
            ),
        ),
        _ => Failure::bad_replay(name, error),
    };
    Ok(Found::Bundle { entries, refusal })
}

/// Opens one replay, and gives the name to call it by. Of a bundle of several, it asks which.
pub(crate) fn open(argument: &Path) -> Outcome<(PathBuf, Opened)> {
    match find(argument)? {
        Found::One(name, opened) => Ok((name, *opened)),
        Found::Bundle { refusal, .. } => Err(refusal),
    }
}

/// The argument, if there is just one and it is not a folder.
pub(crate) fn only_file(arguments: &[PathBuf]) -> Option<&Path> {
    match arguments {
        [only] if !is_folder(only) => Some(only),
        _ => None,
    }
}

fn is_folder(argument: &Path) -> bool {
    argument.is_dir() && argument != Path::new(LAST)
}

/// Prints the notices of what was read, or fails with its name.
pub(crate) fn with_notices(name: &Path, opened: Result<Opened, ReadError>) -> Outcome<Opened> {
    let opened = opened.map_err(|error| Failure::bad_replay(name, error))?;
    opened.notices.iter().for_each(|notice| output::note(name, notice));
    Ok(opened)
}

/// Everything that the arguments stand for. One that stands for nothing is reported, and shows
/// in the exit code, but does not hold up the rest.
pub(crate) fn sources(arguments: &[PathBuf]) -> (Vec<Source>, Exit) {
    let (mut sources, mut exit) = (Vec::new(), Exit::Done);
    for argument in arguments {
        let found = if is_folder(argument) {
            Some(Source::folder(argument))
                .filter(|found| !found.is_empty())
                .ok_or_else(|| Failure::trouble_with(argument, "no replays in this folder"))
        } else {
            source(argument).map(|source| vec![source])
        };
        match found {
            Ok(found) if sources.is_empty() => sources = found,
            Ok(found) => sources.extend(found),
            Err(failure) => exit = exit.max(output::report(failure)),
        }
    }
    (sources, exit)
}

/// An export holds more than games, and only `contest check` notices one that is missing.
pub(crate) fn note_exports(arguments: &[PathBuf]) {
    for folder in arguments.iter().filter(|folder| export::is_export(folder)) {
        let games = folder.join(export::GAMES);
        output::note(
            folder,
            format_args!(
                "this is a contest's export, so give it to replay2048 contest check; \
                 its replays alone are in {}",
                games.display()
            ),
        );
    }
}

/// Checks an `--at` against the moves that a replay has.
pub(crate) fn check_move(name: &Path, opened: &Opened, at: usize) -> Outcome<()> {
    check_move_within(name, opened.replay.log().moves().len(), at)
}

/// As [`check_move`], for a game of so many `moves`.
pub(crate) fn check_move_within(name: &Path, moves: usize, at: usize) -> Outcome<()> {
    if at > moves {
        let (at, moves) = (grouped(at as u64), counted(moves, "move"));
        return Err(Failure::trouble_with(
            name,
            format_args!("there is no move {at}; it has {moves}"),
        ));
    }
    Ok(())
}

/// For commands that can do their job on a rejected replay, but should not pass over the fact.
pub(crate) fn note_if_rejected(name: &Path, replay: &Replay) {
    if let Err(rejection) = replay.verify(&Demands::default()) {
        output::note(name, rejection);
    }
}
