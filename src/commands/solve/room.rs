//! How much memory and disk there is to spare, where the system says.

use std::fs;
use std::path::Path;

/// In bytes. Only Linux says.
pub(super) fn memory() -> Option<u64> {
    let figures = fs::read_to_string("/proc/meminfo").ok()?;
    let line = figures.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let available = line.split_whitespace().next()?.parse::<u64>().ok()?.saturating_mul(1024);
    // A container's limit, which is `max` if it has none.
    let limit = fs::read_to_string("/sys/fs/cgroup/memory.max").ok();
    Some(limit.and_then(|it| it.trim().parse().ok()).map_or(available, |it| available.min(it)))
}

/// In bytes, for a folder that may not have been made yet.
#[cfg(unix)]
pub(super) fn disk(folder: &Path) -> Option<u64> {
    let folder = std::path::absolute(folder).ok()?;
    let disk = folder.ancestors().find_map(|folder| rustix::fs::statvfs(folder).ok())?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

#[cfg(not(unix))]
pub(super) fn disk(_folder: &Path) -> Option<u64> {
    None
}
