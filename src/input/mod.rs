//! Turns `REPLAY` arguments into replays.

pub(crate) mod batch;

use std::io;
use std::path::{Path, PathBuf};

use replay2048_contest::export;
use replay2048_library::{Entry, Games};
use replay2048_record::text::{counted, grouped};
use replay2048_record::{
    Contents, Demands, Library, Opened, ReadError, Replay, Source, has_share_code, is_pasted_replay,
};
use replay2048_referee::client::{ParseGameLinkError, Pasted};

use crate::failure::{Exit, Failure, Outcome};
use crate::output;

pub(crate) const REPLAY_HELP: &str = "A replay: a file in any format, a share code, a link to a \
    game, - for standard input, `last` for the newest game in your library, or `mine` for the \
    newest that you played";
pub(crate) const REPLAYS_HELP: &str = "Replays: files, folders, zip archives, chat logs, share \
    codes, links to games, - for standard input, `last` for the newest game in your library, or \
    `mine` for the newest that you played";

pub(crate) const LAST: &str = "last";
const MINE: &str = "mine";

/// Whether an unknown first argument looks like a replay, rather than a mistyped command.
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
            None => Err(Failure::error("last: the library has no games yet")),
        },
        // An existing file named `mine` takes priority over the keyword.
        Some(MINE) if !argument.exists() => match Games::of(&Library::locate()?).newest_own()? {
            Some(entry) => Ok(entry.source()),
            None => Err(Failure::error("mine: the library has no games of your own yet")),
        },
        Some(text) if !argument.exists() => Ok(match Pasted::of(text) {
            Pasted::Code if has_share_code(text) => Source::reader("share code", text.as_bytes()),
            Pasted::Code => Source::reader("pasted replay", text.as_bytes()),
            Pasted::Link(link) => link.source(Library::locate().ok().as_ref()),
            // The name of a missing file, such as `replay_1`, may happen to parse as a replay. It
            // is still treated as a file.
            Pasted::Replay(_) | Pasted::Neither { link: ParseGameLinkError::NoLink, .. } => {
                Source::named(argument)
            }
            // The error does not quote the link, which may hold an invitation's token.
            Pasted::Neither { link: error, .. } => Source::unavailable("link", error),
        }),
        _ => Ok(Source::named(argument)),
    }
}

/// The move number in the argument, if it is a link that has one.
pub(crate) fn linked_move(argument: &Path) -> Option<usize> {
    if argument.exists() {
        return None;
    }
    match Pasted::of(argument.to_str()?) {
        Pasted::Link(link) => link.at(),
        _ => None,
    }
}

/// The source for `last`. If the game was imported, this also prints a note that says so.
fn last(entry: &Entry) -> Source {
    let source = entry.source();
    if !entry.is_own() {
        let opened = source.open().ok();
        let player = opened.as_ref().and_then(|opened| opened.replay.player());
        let by = player.map(|player| format!(", by {player}")).unwrap_or_default();
        output::message(format_args!(
            "note: `{LAST}` is an imported game{by}; use `{MINE}` for your own newest"
        ));
    }
    source
}

/// The contents of an argument that is not a folder.
pub(crate) enum ReplayOrBundle {
    /// One replay, and its name for messages.
    One(PathBuf, Box<Opened>),
    Bundle {
        entries: Vec<Source>,
        /// The error to give if the command needs a single replay.
        refusal: Failure,
    },
}

/// Opens one replay, or lists a bundle of several.
pub(crate) fn find(argument: &Path) -> Outcome<ReplayOrBundle> {
    let source = source(argument)?;
    let name = source.name();
    let one = |name: &Path, opened| {
        Ok(ReplayOrBundle::One(name.to_owned(), with_notices(name, opened)?.into()))
    };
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
    Ok(ReplayOrBundle::Bundle { entries, refusal })
}

/// Opens one replay, and returns it with its name for messages. For a bundle of several, the error
/// asks the user to name one.
pub(crate) fn open(argument: &Path) -> Outcome<(PathBuf, Opened)> {
    match find(argument)? {
        ReplayOrBundle::One(name, opened) => Ok((name, *opened)),
        ReplayOrBundle::Bundle { refusal, .. } => Err(refusal),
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

/// Prints the notices of a replay that was read, or turns its error into a failure that names it.
pub(crate) fn with_notices(name: &Path, opened: Result<Opened, ReadError>) -> Outcome<Opened> {
    let opened = opened.map_err(|error| Failure::bad_replay(name, error))?;
    opened.notices.iter().for_each(|notice| output::note(name, notice));
    Ok(opened)
}

/// Expands the arguments into sources. An argument that gives none is reported and affects the exit
/// code, but the others are still used.
pub(crate) fn sources(arguments: &[PathBuf]) -> (Vec<Source>, Exit) {
    let (mut sources, mut exit) = (Vec::new(), Exit::Success);
    for argument in arguments {
        let found = if is_folder(argument) {
            let found = Source::folder(argument);
            if found.is_empty() {
                Err(Failure::at_path(argument, "no replays in this folder"))
            } else {
                Ok(found)
            }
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

/// Points the user to `contest check` for each argument that is a contest's export. An export holds
/// more than games, and only that command notices if a game is missing.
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

/// Fails if the replay has fewer than `at` moves.
pub(crate) fn check_move(name: &Path, opened: &Opened, at: usize) -> Outcome<()> {
    check_move_within(name, opened.replay.log().moves().len(), at)
}

/// Like [`check_move`], given only the number of moves.
pub(crate) fn check_move_within(name: &Path, moves: usize, at: usize) -> Outcome<()> {
    if at > moves {
        let (at, moves) = (grouped(at as u64), counted(moves, "move"));
        return Err(Failure::at_path(name, format_args!("there is no move {at}; it has {moves}")));
    }
    Ok(())
}

/// Prints a note if the replay is rejected. This is for commands that can still use such a replay.
pub(crate) fn note_if_rejected(name: &Path, replay: &Replay) {
    if let Err(rejection) = replay.verify(&Demands::default()) {
        output::note(name, rejection);
    }
}
