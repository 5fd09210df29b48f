//! The data folder: a key, and one SQLite database. All SQL is in these modules.

pub(crate) mod attempts;
pub(crate) mod backup;
pub(crate) mod clock;
pub(crate) mod contests;
pub(crate) mod decisions;
mod error;
pub(crate) mod games;
mod key;
pub(crate) mod lock;
pub(crate) mod moves;
pub(crate) mod names;
pub(crate) mod players;
pub(crate) mod restore;
pub(crate) mod results;
pub(crate) mod reviews;
pub(crate) mod uploads;

use std::fs::OpenOptions;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use replay2048_record::seal::{RefereeKey, Signer};
use replay2048_record::{Moment, create_private_folder};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use self::backup::Label;
pub use self::error::Error;
pub(crate) use self::error::{Fault, Stored};
use replay2048_contest::{BaseUrl, Terms};

use self::restore::Restored;

const DATABASE: &str = "referee.sqlite";
/// The database's `user_version` is the number of these that it has had. None may ever change.
const MIGRATIONS: &[&str] = &[
    include_str!("1.sql"),
    include_str!("2.sql"),
    include_str!("3.sql"),
    include_str!("4.sql"),
    include_str!("5.sql"),
    include_str!("6.sql"),
];
/// How long a write waits for another process's.
const PATIENCE: Duration = Duration::from_secs(10);

/// A data folder that has its key and an up-to-date database.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    pub(crate) signer: Arc<Signer>,
    pub(crate) is_new: bool,
    /// What opening it did, if its database turned out to be a backup.
    pub(crate) restored: Option<Restored>,
}

impl Folder {
    pub(crate) fn open(path: &Path) -> Stored<(Self, Connection)> {
        create_private_folder(path).map_err(Error::in_file(path))?;
        create_private(&path.join(DATABASE))?;
        // Read before the database, since a server that is starting writes it after the database.
        let last_run = lock::last_run(path);
        let db = connect(path)?;
        restore::mark_if_copied(&db, last_run)?;
        enable_log(&db)?;
        // Looked at first, so that only reading needs no lock.
        let version = version(&db)?;
        if version < MIGRATIONS.len() {
            migrate(&db, path)?;
        }
        names::update_keys(&db)?;
        let label = Label::read(&db)?;
        if let Some(Label { secret: Some(secret), .. }) = &label {
            key::store(path, secret)?;
        }
        let signer = key::load(path, public_key(&db)?)?;
        let restored = match label {
            Some(_) => change(&db, |db| restore::finish(db, &signer, last_run))?,
            None => None,
        };
        let (path, signer) = (path.to_owned(), signer.into());
        Ok((Self { path, signer, is_new: version == 0, restored }, db))
    }

    pub(crate) fn exists(path: &Path) -> Result<bool, Error> {
        path.join(DATABASE).try_exists().map_err(Error::in_file(path))
    }

    /// Closing it leaves the log alone, which after a failed fsync may be the only good copy.
    pub(crate) fn connect_for_server(&self) -> Stored<Connection> {
        let db = connect(&self.path)?;
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        Ok(db)
    }

    /// For a clean stop, once the server has closed its connections. The database is then one file,
    /// unless a command has it open too. Gives the new run.
    pub(crate) fn end_run(&self, now: Moment) -> Stored<i64> {
        let db = connect(&self.path)?;
        // A full disk must not make a stop fail. The log then stays, and holds every move.
        let _ = change(&db, |db| {
            db.execute("UPDATE referee SET run = run + 1", [])?;
            clock::save(db, now, 0)
        });
        Ok(counters(&db)?.run)
    }
}

/// It will hold the secrets of games under way. SQLite gives its other files the same permissions.
fn create_private(path: &Path) -> Result<(), Error> {
    match private_options().create_new(true).open(path) {
        Err(error) if !path.exists() => Err(Error::in_file(path)(error)),
        _ => Ok(()),
    }
}

fn private_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

fn connect(folder: &Path) -> Stored<Connection> {
    // A relative path that starts with `file:` would be taken for a URI.
    let path = std::path::absolute(folder.join(DATABASE)).map_err(Error::in_file(folder))?;
    let db = Connection::open(path)?;
    db.busy_timeout(PATIENCE)?;
    db.set_prepared_statement_cache_capacity(64);
    // Every commit and checkpoint waits for the disk. On macOS, only `fullfsync` flushes its cache.
    db.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")?;
    Ok(db)
}

fn enable_log(db: &Connection) -> Stored<()> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        // SQLite does not wait for this one by itself.
        match db.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && Instant::now() < deadline =>
            {
                std::thread::sleep(Duration::from_millis(10));
            }
            outcome => return Ok(outcome?),
        }
    }
}

fn version(db: &Connection) -> Stored<usize> {
    let version: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if version as usize > MIGRATIONS.len() {
        Err(Error::Newer.into())
    } else {
        Ok(version as usize)
    }
}

fn public_key(db: &Connection) -> Stored<RefereeKey> {
    let key: String = db.query_one("SELECT key FROM referee", [], |row| row.get(0))?;
    key.parse().map_err(Fault::damaged)
}

fn migrate(db: &Connection, folder: &Path) -> Stored<()> {
    let change = begin(db)?;
    let version = version(db)?;
    if (1..MIGRATIONS.len()).contains(&version) {
        // A server that is running is of an earlier release, and could not read the result.
        lock::ServerLock::take(folder).map_err(|error| match error {
            Error::InUse => Error::OlderServer,
            error => error,
        })?;
    }
    MIGRATIONS[version..].iter().try_for_each(|migration| db.execute_batch(migration))?;
    db.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    if version == 0 {
        db.execute(
            "INSERT INTO referee (key) VALUES (?)",
            [key::load_or_make(folder)?.key().to_string()],
        )?;
        let lobby =
            Terms { open_entry: true, ..Terms::new("lobby".parse().expect("it is a name")) };
        contests::create(db, &lobby)?;
    }
    Ok(change.commit()?)
}

/// Takes the write lock at once, so that nothing read inside can be out of date.
pub(crate) fn begin(db: &Connection) -> Stored<Transaction<'_>> {
    Ok(Transaction::new_unchecked(db, TransactionBehavior::Immediate)?)
}

/// Makes a change whole, or not at all.
pub(crate) fn change<T>(db: &Connection, make: impl FnOnce(&Connection) -> Stored<T>) -> Stored<T> {
    let change = begin(db)?;
    let made = make(db)?;
    change.commit()?;
    Ok(made)
}

/// For the connection that deals. SQLite's own checkpoints would hold every player up, and hide their
/// failures.
pub(crate) fn tune_for_play(db: &Connection) -> Stored<()> {
    Ok(db.execute_batch(
        "PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = 134217728;
         PRAGMA cache_size = -8192",
    )?)
}

/// Copies what it can of the log into the database, and holds no one up. Gives the log's pages.
pub(crate) fn checkpoint(db: &Connection) -> Stored<u32> {
    let pages: i64 = db.query_one("PRAGMA wal_checkpoint(PASSIVE)", [], |row| row.get(1))?;
    Ok(pages.try_into().unwrap_or(0))
}

/// What a running server watches.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Counters {
    pub(crate) run: i64,
    changes: i64,
}

pub(crate) fn counters(db: &Connection) -> Stored<Counters> {
    let mut query = db.prepare_cached("SELECT run, changes FROM referee")?;
    Ok(query.query_one([], |row| Ok(Counters { run: row.get(0)?, changes: row.get(1)? }))?)
}

pub(crate) fn announce_change(db: &Connection) -> Stored<()> {
    Ok(db.execute("UPDATE referee SET changes = changes + 1", []).map(drop)?)
}

/// Makes this the one server that may deal, and gives its number.
pub(crate) fn start_run(
    db: &Connection,
    url: &BaseUrl,
    public_url: Option<&BaseUrl>,
) -> Stored<i64> {
    let change = begin(db)?;
    db.execute(
        "UPDATE referee SET run = run + 1, url = ?, public_url = ?",
        (url.to_string(), public_url.map(BaseUrl::to_string)),
    )?;
    let run = counters(db)?.run;
    change.commit()?;
    Ok(run)
}

pub(crate) fn url(db: &Connection) -> Stored<Option<BaseUrl>> {
    query_url(db, "SELECT url FROM referee")
}

pub(crate) fn public_url(db: &Connection) -> Stored<Option<BaseUrl>> {
    query_url(db, "SELECT public_url FROM referee")
}

fn query_url(db: &Connection, query: &str) -> Stored<Option<BaseUrl>> {
    let url: Option<String> = db.query_one(query, [], |row| row.get(0))?;
    url.map(|url| url.parse().map_err(Fault::damaged)).transpose()
}

pub(crate) fn random<const BYTES: usize>() -> Result<[u8; BYTES], Error> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(Error::system).map(|()| bytes)
}

fn millis_of(moment: Moment) -> i64 {
    moment.unix_millis() as i64
}

fn moment_of(millis: i64) -> Moment {
    Moment::from_unix_millis(millis as u64).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_connection_that_deals_waits_for_the_disk_at_each_commit() {
        let data = tempfile::tempdir().unwrap();
        let pragmas = || -> Stored<[u8; 2]> {
            let db = Folder::open(data.path())?.0.connect_for_server()?;
            tune_for_play(&db)?;
            let value = |name| db.pragma_query_value(None, name, |row| row.get(0));
            Ok([value("synchronous")?, value("fullfsync")?])
        };
        const FULL: u8 = 2;
        assert_eq!(pragmas().map_err(Error::from).unwrap(), [FULL, 1]);
    }
}
