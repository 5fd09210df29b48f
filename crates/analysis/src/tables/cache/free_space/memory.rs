//! How much more memory this process may use, read from Linux's `/proc` and `/sys`.

use std::fs;
use std::path::Path;

use super::Free;

/// The free memory under the tightest limit: the machine's, the process's ulimits, or its cgroups'.
/// `root` is the folder that holds `proc` and `sys`.
pub(super) fn free(root: &Path) -> Option<Free> {
    let available = read_number(&root.join("proc/meminfo"), "MemAvailable:");
    let limits = [
        available.map(|kib| Free { bytes: kib.saturating_mul(1024), under: "" }),
        under_ulimit(root, "Max address space", "VmSize:", " under ulimit -v"),
        under_ulimit(root, "Max data size", "VmData:", " under ulimit -d"),
        in_cgroups(root).map(|bytes| Free { bytes, under: " under its cgroup's limit" }),
    ];
    limits.into_iter().flatten().min()
}

fn under_ulimit(root: &Path, limit: &str, usage: &str, under: &'static str) -> Option<Free> {
    let limit = read_number(&root.join("proc/self/limits"), limit)?;
    let used_kib = read_number(&root.join("proc/self/status"), usage)?;
    Some(Free { bytes: limit.saturating_sub(used_kib.saturating_mul(1024)), under })
}

/// Where one version of cgroups keeps its figures.
struct CgroupFiles {
    mount: &'static str,
    limit: &'static str,
    /// The lines of `memory.stat` that count. Cached files do not, since the kernel evicts them.
    usage: [&'static str; 2],
}

const V1: CgroupFiles = CgroupFiles {
    mount: "sys/fs/cgroup/memory",
    limit: "memory.limit_in_bytes",
    usage: ["total_rss ", "total_shmem "],
};
const V2: CgroupFiles =
    CgroupFiles { mount: "sys/fs/cgroup", limit: "memory.max", usage: ["anon ", "shmem "] };

/// A container or a systemd unit may set its limit on any group above the process's own.
fn in_cgroups(root: &Path) -> Option<u64> {
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let free = memberships.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let files = match controllers {
            "" => &V2,
            _ if controllers.split(',').any(|name| name == "memory") => &V1,
            _ => return None,
        };
        let mount = root.join(files.mount);
        Path::new(group).ancestors().filter_map(|group| files.free(&mount.join(group))).min()
    });
    free.min()
}

impl CgroupFiles {
    fn free(&self, group: &Path) -> Option<u64> {
        let limit = read_number(&group.join(self.limit), "")?;
        let used =
            self.usage.iter().filter_map(|label| read_number(&group.join("memory.stat"), label));
        Some(limit.saturating_sub(used.sum()))
    }
}

/// The number after a label that starts a line. `unlimited` and `max` give `None`.
fn read_number(file: &Path, label: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_memory_is_the_tightest_limit_minus_what_is_used() {
        let root = tempfile::tempdir().unwrap();
        let free_with = |files: &[(&str, &str)]| {
            for (name, text) in files {
                let file = root.path().join(name);
                fs::create_dir_all(file.parent().unwrap()).unwrap();
                fs::write(file, text).unwrap();
            }
            free(root.path()).map(|free| (free.bytes, free.under))
        };
        assert_eq!(free_with(&[]), None);

        let unlimited = [
            ("proc/meminfo", "MemTotal:  9000 kB\nMemAvailable:    1000 kB\n"),
            ("proc/self/limits", "Max address space   unlimited   unlimited   bytes\n"),
            ("proc/self/status", "VmSize:\t  100 kB\nVmData:\t  10 kB\n"),
            ("proc/self/cgroup", "4:memory:/docker/1\n1:cpu:/\n0::/system.slice/referee\n"),
            ("sys/fs/cgroup/system.slice/referee/memory.max", "max\n"),
        ];
        assert_eq!(free_with(&unlimited), Some((1_024_000, "")));

        let ulimit = [("proc/self/limits", "Max address space   902400   unlimited   bytes\n")];
        assert_eq!(free_with(&ulimit), Some((800_000, " under ulimit -v")));

        let slice = [
            ("sys/fs/cgroup/system.slice/memory.max", "700000\n"),
            (
                "sys/fs/cgroup/system.slice/memory.stat",
                "anon_thp 1\nanon 90000\nfile 7\nshmem 10000",
            ),
        ];
        assert_eq!(free_with(&slice), Some((600_000, " under its cgroup's limit")));

        // A container sees its own group at the top, whatever that is called outside.
        let container = [
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "500000\n"),
            ("sys/fs/cgroup/memory/memory.stat", "total_cache 7\ntotal_rss 600000\n"),
        ];
        assert_eq!(free_with(&container), Some((0, " under its cgroup's limit")));
    }
}
