//! `replay2048-tui` 1.0.0.

use std::fmt::{Debug, Display};
use std::io;
use std::path::PathBuf;

use replay2048_core::Variant;
use replay2048_record::{Library, Opened, Overwrite, Replay};
use replay2048_tui::{Error, Farewell, Play, Start, Watch, run};

use crate::AutoTraits;

fn call_run(library: Library, start: impl Into<Start>) -> Result<Farewell, Error> {
    run(library, start)
}

implements!(Error: Debug + Display + From<io::Error> + Send + Sync + Unpin + std::error::Error);
const _: Error = Error::NoTerminal;
const _: fn(io::Error) -> Error = Error::Terminal;

implements!(Farewell: AutoTraits + Clone + Debug + Default + Eq + PartialEq);
field!(Farewell, notes: Vec<String>);
field!(Farewell, failures: Vec<String>);

implements!(Play: AutoTraits + Debug);
const _: fn(Variant, Option<u64>) -> Play = Play::new;
const _: fn(Replay) -> Option<Play> = Play::against;
const _: fn(Play) -> Play = Play::practice;
fn call_play_player(this: Play, name: impl Into<String>) -> Play {
    Play::player(this, name)
}
fn call_play_output(this: Play, path: impl Into<PathBuf>, overwrite: Overwrite) -> Play {
    Play::output(this, path, overwrite)
}

implements!(Start: AutoTraits + Debug + From<Play> + From<Watch>);
const _: Start = Start::Menu;
const _: fn(Box<Play>) -> Start = Start::Play;
const _: fn(Box<Watch>) -> Start = Start::Watch;

implements!(Watch: AutoTraits + Debug);
const _: fn(Opened) -> Watch = Watch::new;
fn call_watch_file(this: Watch, path: impl Into<PathBuf>) -> Watch {
    Watch::file(this, path)
}
const _: fn(Watch, usize) -> Watch = Watch::at;
