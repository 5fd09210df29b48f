//! The error of the server, the store and the organiser's commands.

use std::io;
use std::path::PathBuf;

use replay2048_record::seal::{ContestName, RefereeKey, SealError};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a referee could not do what was asked. Names in its message are not escaped.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("the referee's database: {0}")]
    Database(String),
    #[error("the referee's database: it is damaged: {0}")]
    Damaged(String),
    #[error("the data folder was made by a newer replay2048")]
    Newer,
    #[error("{} does not hold the key {expected}, which this database's games are sealed with; restore it from a backup", path.display())]
    LostKey { path: PathBuf, expected: RefereeKey },
    #[error("another server is using this data folder")]
    InUse,
    #[error(
        "a server of an earlier release is using this data folder; stop it, so that the folder can be upgraded"
    )]
    OlderServer,
    #[error("cannot listen on {address}: {cause}")]
    Listen { address: String, cause: io::Error },
    #[error("the system refused: {0}")]
    System(String),
    #[error("there is no contest named {0}")]
    NoContest(ContestName),
    #[error("there is already a contest named {0}")]
    ContestExists(ContestName),
    #[error("the contest {0} has closed")]
    Closed(ContestName),
    #[error("these terms cannot be met: {0}")]
    Terms(&'static str),
    #[error("{contest} has no player named {player}")]
    NoPlayer { contest: ContestName, player: String },
    #[error(
        "{0:?} cannot be a player's name, which has 1 to 64 characters, with at least one visible and no control characters"
    )]
    Name(String),
    #[error("{0:?} cannot be a player's name: it has an e-mail address, and names are public")]
    EmailAddress(String),
    #[error(
        "the name {name:?} looks like {other:?}; for the same player write {other:?}, and for another add an initial or a number"
    )]
    LookAlike { name: String, other: String },
    #[error("{name} could mean {}; give the exact name", alternatives(players))]
    WhichPlayer { name: String, players: Vec<String> },
    #[error("{0:?} cannot be a player's name, since the referee keeps it for its own use")]
    ReservedName(String),
    #[error("the name {name:?} is taken: a member is called {other:?}")]
    NameTaken { name: String, other: String },
    #[error(
        "{0:?} cannot be a team's name, which has 1 to 64 characters, no e-mail address, and more than dots"
    )]
    TeamName(String),
    #[error("{what} can have at most {max} characters, and no control characters")]
    Text { what: &'static str, max: usize },
    #[error("there is no member named {0}")]
    NoMember(String),
    #[error(
        "{member} already has games or decisions of their own in {contest}, and one person has one entry"
    )]
    TwoEntries { member: String, contest: ContestName },
    #[error(
        "someone has joined {contest} as {player} with no invitation, and an invitation cannot take that over; \
         for another person add an initial or a number, and for the same one use `member add` and `member attach`"
    )]
    Stranger { contest: ContestName, player: String },
    #[error("{contest} has no player named {player} who is not a member")]
    NoStranger { contest: ContestName, player: String },
    #[error("removing {who} erases their {} for good", attempts_in_words(*attempts))]
    WouldErase { who: String, attempts: u32 },
    #[error("there is no series named {0}")]
    NoSeries(ContestName),
    #[error("there is already a series named {0}")]
    SeriesExists(ContestName),
    #[error(
        "{contest} is the name of a round of the series {series}, and cannot be another contest's too"
    )]
    RoundName { contest: ContestName, series: String },
    #[error("{0} is not disqualified")]
    NotDisqualified(String),
    #[error("a reason is needed, of at most 4 KiB")]
    Reason,
    #[error("there is no upload {0}; a game that was played here cannot be removed")]
    NoUpload(String),
    #[error("{} holds {}; name another folder", .0.display(), .1)]
    KeptExport(PathBuf, &'static str),
    #[error("the contest {0} has closed; reopen it first")]
    EditClosed(ContestName),
    #[error("another command has just changed the terms of {0}; look at them, and try again")]
    ChangedMeanwhile(ContestName),
    #[error("the contest {0} has not closed; edit it to change when it closes")]
    NotClosed(ContestName),
    #[error("{contest} would become another game, which voids its {}", attempts_in_words(*attempts))]
    WouldVoid { contest: ContestName, attempts: u32 },
    #[error("deleting {contest} destroys its {}", attempts_in_words(*attempts))]
    WouldDelete { contest: ContestName, attempts: u32 },
    #[error("{player} has already used {}; void some first", attempts_in_words(*used))]
    TooManyUsed { player: String, used: u32 },
    #[error("{player} has no attempt {attempt}, and has started {}", attempts_in_words(*started))]
    NoAttempt { player: String, attempt: u32, started: u32 },
    #[error("attempt {attempt} of {player} is void already")]
    AlreadyVoid { player: String, attempt: u32 },
    #[error("{} {}; name another file for the backup", .0.display(), .1)]
    BackupPlace(PathBuf, &'static str),
    #[error("{} is not a whole backup of a referee: {cause}", path.display())]
    NotBackup { path: PathBuf, cause: String },
    #[error("{} is a database without its key, {expected}; put its referee.key beside it", path.display())]
    BackupWithoutKey { path: PathBuf, expected: RefereeKey },
    #[error("{} holds a referee with another key than the backup's; name another folder", .0.display())]
    OtherReferee(PathBuf),
    #[error(
        "the disk failed to store the database, so the referee has stopped; check the disk, and start it again"
    )]
    // The cause is kept for `backup`, which reports a failed sync of its own file in other words.
    SyncFailed(String),
}

fn alternatives(names: &[String]) -> String {
    names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(" or ")
}

fn attempts_in_words(count: u32) -> String {
    replay2048_record::text::counted(count as usize, "attempt")
}

impl From<SealError> for Error {
    fn from(error: SealError) -> Self {
        Self::damaged(format_args!("in a stored game, {error}"))
    }
}

impl Error {
    pub(crate) fn in_file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::File { path: path.into(), cause }
    }

    pub(crate) fn damaged(what: impl ToString) -> Self {
        Self::Damaged(what.to_string())
    }

    pub(crate) fn system(cause: impl ToString) -> Self {
        Self::System(cause.to_string())
    }
}
