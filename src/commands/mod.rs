//! The subcommands. Each has a file or folder, with its options and what it prints.

mod analyze;
#[cfg(feature = "serve")]
mod backup;
mod bot;
#[cfg(feature = "serve")]
mod club;
mod compare;
mod contest;
mod convert;
mod drill;
mod generate;
mod import;
mod list;
#[cfg(feature = "serve")]
mod member;
mod play;
mod rank;
mod record;
#[cfg(feature = "serve")]
mod restore;
#[cfg(feature = "serve")]
mod series;
#[cfg(feature = "serve")]
mod serve;
mod share;
mod show;
mod sign_in;
mod solve;
mod stats;
mod summary;
mod tables;
#[cfg(feature = "serve")]
mod uploads;
mod verify;
mod view;

use replay2048_record::Library;
use replay2048_tui::Start;

use crate::failure::{Exit, Failure, Outcome};
use crate::output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Play(play::Args),
    View(view::Args),
    Drill(drill::Args),
    Record(record::Args),
    Show(show::Args),
    Verify(verify::Args),
    List(list::Args),
    Stats(stats::Args),
    Import(import::Args),
    Convert(convert::Args),
    Share(share::Args),
    SignIn(sign_in::In),
    SignOut(sign_in::Out),
    Rank(rank::Args),
    Analyze(analyze::Args),
    Bot(bot::Args),
    Summary(summary::Args),
    Compare(compare::Args),
    Solve(solve::Args),
    Tables(tables::Args),
    #[cfg(feature = "serve")]
    Serve(serve::Args),
    Contest(contest::Args),
    #[cfg(feature = "serve")]
    Series(series::Args),
    #[cfg(feature = "serve")]
    Member(member::Args),
    #[cfg(feature = "serve")]
    Club(club::Args),
    #[cfg(feature = "serve")]
    Uploads(uploads::Args),
    #[cfg(feature = "serve")]
    Backup(backup::Args),
    #[cfg(feature = "serve")]
    Restore(restore::Args),
    Generate(generate::Args),
}

pub(crate) fn run(command: Option<Command>) -> Outcome {
    match command {
        None => open_screens(Start::Menu),
        Some(Command::Play(args)) => args.run(),
        Some(Command::View(args)) => args.run(),
        Some(Command::Drill(args)) => args.run(),
        Some(Command::Record(args)) => args.run(),
        Some(Command::Show(args)) => args.run(),
        Some(Command::Verify(args)) => args.run(),
        Some(Command::List(args)) => args.run(),
        Some(Command::Stats(args)) => args.run(),
        Some(Command::Import(args)) => args.run(),
        Some(Command::Convert(args)) => args.run(),
        Some(Command::Share(args)) => args.run(),
        Some(Command::SignIn(args)) => args.run(),
        Some(Command::SignOut(args)) => args.run(),
        #[cfg(feature = "serve")]
        Some(Command::Series(args)) => args.run(),
        #[cfg(feature = "serve")]
        Some(Command::Member(args)) => args.run(),
        #[cfg(feature = "serve")]
        Some(Command::Club(args)) => args.run(),
        Some(Command::Rank(args)) => args.run(),
        Some(Command::Analyze(args)) => args.run(),
        Some(Command::Bot(args)) => args.run(),
        Some(Command::Summary(args)) => args.run(),
        Some(Command::Compare(args)) => args.run(),
        Some(Command::Solve(args)) => args.run(),
        Some(Command::Tables(args)) => args.run(),
        #[cfg(feature = "serve")]
        Some(Command::Serve(args)) => args.run(),
        Some(Command::Contest(args)) => args.run(),
        #[cfg(feature = "serve")]
        Some(Command::Uploads(args)) => args.run(),
        #[cfg(feature = "serve")]
        Some(Command::Backup(args)) => args.run(),
        #[cfg(feature = "serve")]
        Some(Command::Restore(args)) => args.run(),
        Some(Command::Generate(args)) => args.run(),
    }
}

/// Runs the terminal interface, and then prints the notes and errors that it leaves.
fn open_screens(start: impl Into<Start>) -> Outcome {
    let exit_summary = replay2048_tui::run(Library::locate()?, start).map_err(Failure::error)?;
    exit_summary.notes.iter().for_each(output::message);
    exit_summary.failures.iter().for_each(output::error);
    Ok(if exit_summary.failures.is_empty() { Exit::Success } else { Exit::Error })
}
