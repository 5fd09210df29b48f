//! Whether a table fits in the memory and on the disk that are free.

mod memory;

use std::path::Path;

use crate::tables::{Needs, Shortage};

/// The bytes that are free under one limit. It sorts by bytes, so `min` finds the tightest limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Free {
    bytes: u64,
    /// The end of the error message, which names the limit. It is empty for the machine's own.
    under: &'static str,
}

impl Needs {
    /// Checks these needs against the memory that this process may still use, and the free space on
    /// the folder's disk.
    pub fn check(&self, folder: &Path) -> Result<(), Shortage> {
        check_memory(self.memory)?;
        check_disk(self.disk, folder)
    }
}

/// Checks that this much memory is free. Only Linux is asked. Elsewhere the check passes, and a
/// shortage shows when an allocation fails.
pub(super) fn check_memory(needed: u64) -> Result<(), Shortage> {
    // This starts the pool, so that its threads' stacks count as used.
    rayon::current_num_threads();
    check("memory", needed, memory::free(Path::new("/")))
}

/// Checks that this much is free on the folder's disk. The folder need not exist yet.
pub(super) fn check_disk(needed: u64, folder: &Path) -> Result<(), Shortage> {
    check("disk", needed, free_disk(folder))
}

fn check(resource: &'static str, needed: u64, free: Option<Free>) -> Result<(), Shortage> {
    match free {
        Some(Free { bytes, under }) if bytes < needed => {
            Err(Shortage { resource, needed, free: bytes, under })
        }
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
