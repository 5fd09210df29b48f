//! What a `REPLAY` argument stands for.

use std::io;
use std::path::{Path, PathBuf};

use replay2048_record::text::{counted, grouped};
use replay2048_record::{Demands, Library, Opened, Replay, Source, has_share_code};

use crate::failure::{Exit, Failure, Outcome};
use crate::output;

pub(crate) const REPLAY_HELP: &str =
    "A replay file in any form, - for standard input, a share code, or last";
pub(crate) const REPLAYS_HELP: &str =
    "Replay files, folders to search, - for standard input, share codes, or last";

pub(crate) fn source(argument: &Path) -> Outcome<Source> {
    match argument.to_str() {
        Some("-") => Ok(Source::reader(argument, io::stdin().lock())),
        Some("last") => match Library::locate()?.entries()?.first() {
            Some(entry) => Ok(entry.source()),
            None => Err(Failure::trouble("last: the library has no games yet")),
        },
        Some(text) if has_share_code(text) && !argument.exists() => {
            Ok(Source::reader("share code", text.as_bytes()))
        }
        _ => Ok(Source::file(argument)),
    }
}

/// Opens one replay, and gives the name to call it by.
pub(crate) fn open(argument: &Path) -> Outcome<(PathBuf, Opened)> {
    let source = source(argument)?;
    Ok((source.name().to_owned(), read(&source)?))
}

/// Opens a source, and passes on its notices.
pub(crate) fn read(source: &Source) -> Outcome<Opened> {
    let opened = source.open().map_err(|error| Failure::bad_replay(source.name(), error))?;
    opened.notices.iter().for_each(|notice| output::note(source.name(), notice));
    Ok(opened)
}

/// Everything that the arguments stand for. One that stands for nothing is reported, and shows
/// in the exit code, but does not hold up the rest.
pub(crate) fn sources(arguments: &[PathBuf]) -> (Vec<Source>, Exit) {
    let (mut sources, mut exit) = (Vec::new(), Exit::Done);
    for argument in arguments {
        let found = if argument.is_dir() && argument != Path::new("last") {
            Some(Source::folder(argument))
                .filter(|found| !found.is_empty())
                .ok_or_else(|| Failure::trouble_with(argument, "no replays in this folder"))
        } else {
            source(argument).map(|source| vec![source])
        };
        match found {
            Ok(found) if sources.is_empty() => sources = found,
            Ok(found) => sources.extend(found),
            Err(failure) => exit = exit.max(failure.report()),
        }
    }
    (sources, exit)
}

/// Checks an `--at` against the moves that a replay has.
pub(crate) fn check_move(name: &Path, opened: &Opened, at: usize) -> Outcome<()> {
    let moves = opened.replay.log().moves().len();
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
