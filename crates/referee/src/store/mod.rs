//! The data folder: a key, and one SQLite database. All SQL is in these modules.

pub(crate) mod attempts;
pub(crate) mod contests;
mod error;
pub(crate) mod games;
mod key;
pub(crate) mod moves;
pub(crate) mod players;
pub(crate) mod results;
pub(crate) mod reviews;
pub(crate) mod uploads;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use replay2048_record::seal::{RefereeKey, Signer};
use replay2048_record::{Moment, create_private_folder};
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

pub use self::error::Error;
pub(crate) use self::error::{Fault, Stored};
use crate::{BaseUrl, Terms};

const DATABASE: &str = "referee.sqlite";
/// The database's `user_version` is the number of these that it has had. None may ever change.
const MIGRATIONS: &[&str] =
    &[include_str!("1.sql"), include_str!("2.sql"), include_str!("3.sql"), include_str!("4.sql")];
/// How long a write waits for another process's.
const PATIENCE: Duration = Duration::from_secs(10);

/// A data folder that has its key and an up-to-date database.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    pub(crate) signer: Arc<Signer>,
    pub(crate) is_new: bool,
}

impl Folder {
    pub(crate) fn open(path: &Path) -> Stored<(Self, Connection)> {
        create_private_folder(path).map_err(Error::in_file(path))?;
        create_private(&path.join(DATABASE))?;
        let db = connect(path)?;
        enable_log(&db)?;
        // Looked at first, so that only reading needs no lock.
        let version = version(&db)?;
        if version < MIGRATIONS.len() {
            migrate(&db, path)?;
        }
        let key: String = db.query_one("SELECT key FROM referee", [], |row| row.get(0))?;
        let key: RefereeKey = key.parse().map_err(Fault::damaged)?;
        let signer = key::load(path, key)?.into();
        Ok((Self { path: path.to_owned(), signer, is_new: version == 0 }, db))
    }

    pub(crate) fn exists(path: &Path) -> Result<bool, Error> {
        path.join(DATABASE).try_exists().map_err(Error::in_file(path))
    }

    pub(crate) fn connect(&self) -> Stored<Connection> {
        connect(&self.path)
    }

    /// SQLite's write-ahead log, which holds the newest commits.
    pub(crate) fn log_path(&self) -> PathBuf {
        self.path.join(format!("{DATABASE}-wal"))
    }
}

/// It will hold the secrets of games under way. SQLite gives its other files the same permissions.
fn create_private(path: &Path) -> Result<(), Error> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(error) if !path.exists() => Err(Error::in_file(path)(error)),
        _ => Ok(()),
    }
}

fn connect(folder: &Path) -> Stored<Connection> {
    // A relative path that starts with `file:` would be taken for a URI.
    let path = std::path::absolute(folder.join(DATABASE)).map_err(Error::in_file(folder))?;
    let db = Connection::open(path)?;
    db.busy_timeout(PATIENCE)?;
    db.set_prepared_statement_cache_capacity(64);
    db.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL")?;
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

fn migrate(db: &Connection, folder: &Path) -> Stored<()> {
    let change = begin(db)?;
    let version = version(db)?;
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

/// For the connection that deals. Its commits do not wait for the disk, so its log must be synced
/// by someone else. A checkpoint holds every player up, so it makes few.
pub(crate) fn tune_for_play(db: &Connection) -> Stored<()> {
    Ok(db.execute_batch(
        "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 16000;
         PRAGMA journal_size_limit = 134217728; PRAGMA cache_size = -32768",
    )?)
}

/// Copies what it can of the log into the database, and holds no one up.
pub(crate) fn checkpoint(db: &Connection) -> Stored<()> {
    Ok(db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?)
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
