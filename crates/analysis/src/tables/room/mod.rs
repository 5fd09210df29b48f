//! Whether a table fits in the memory and on the disk that are free.

mod memory;

use std::io;
use std::path::Path;

/// A build needs more memory or disk than is free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "it needs {} of {resource}, and only {} is free{}",
    in_units(*.needed),
    in_units(.free.bytes),
    .free.under
)]
pub struct Shortage {
    resource: &'static str,
    needed: u64,
    free: Free,
}

/// What one limit leaves. The least of several is the one that counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Free {
    bytes: u64,
    /// Words that name the limit, or none for the machine's own.
    under: &'static str,
}

/// Only Linux says what is free. Elsewhere, the allocation itself has to fail.
pub(crate) fn check_memory(needed: u64) -> Result<(), Shortage> {
    // This starts the pool, so that its threads' stacks count as used.
    rayon::current_num_threads();
    check("memory", needed, memory::free(Path::new("/")))
}

/// The folder need not have been made yet.
pub(crate) fn check_disk(needed: u64, folder: &Path) -> Result<(), Shortage> {
    check("disk", needed, free_disk(folder))
}

fn check(resource: &'static str, needed: u64, free: Option<Free>) -> Result<(), Shortage> {
    match free {
        Some(free) if free.bytes < needed => Err(Shortage { resource, needed, free }),
        _ => Ok(()),
    }
}

#[cfg(unix)]
fn free_disk(folder: &Path) -> Option<Free> {
    use rustix::process::{Resource, getrlimit};

    let folder = std::path::absolute(folder).ok()?;
    let disk = folder.ancestors().find_map(|folder| rustix::fs::statvfs(folder).ok());
    let disk =
        disk.map(|disk| Free { bytes: disk.f_bavail.saturating_mul(disk.f_frsize), under: "" });
    // A write past this limit would kill the process.
    let file_limit = getrlimit(Resource::Fsize).current;
    let file_limit = file_limit.map(|bytes| Free { bytes, under: " under ulimit -f" });
    disk.into_iter().chain(file_limit).min()
}

#[cfg(not(unix))]
fn free_disk(_folder: &Path) -> Option<Free> {
    None
}

/// As `Vec::with_capacity`, which would abort the process if the system refused.
pub(crate) fn reserve<T>(capacity: usize) -> io::Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity)?;
    Ok(items)
}

pub(crate) fn zeros<T: Default>(length: usize) -> io::Result<Vec<T>> {
    let mut items = reserve(length)?;
    items.resize_with(length, T::default);
    Ok(items)
}

/// Bytes in decimal units, to two or three figures.
pub fn in_units(bytes: u64) -> String {
    let (mut amount, mut unit) = (bytes as f64 / 1000.0, "kB");
    for larger in ["MB", "GB", "TB"] {
        if amount >= 999.5 {
            (amount, unit) = (amount / 1000.0, larger);
        }
    }
    format!("{amount:.*} {unit}", usize::from(amount < 9.95))
}
