//! The limits of Linux's control groups, through which containers and schedulers share out a machine.
//!
//! A group's limit also binds the groups below it. Versions 1 and 2 of the hierarchy name their files differently.
//!
//! No crate gives these rightly. `sysinfo` counts cached files as used memory. The standard library rounds a quota of
//! CPU time down, and `num_cpus` rounds it up but overlooks the groups above.

use std::fs;
use std::path::{Path, PathBuf};

/// The groups that a process belongs to.
pub(super) struct ControlGroups<'a> {
    /// The text of `/proc/self/cgroup`: a line of `ID:CONTROLLERS:PATH` for each.
    memberships: String,
    mount: &'a Path,
}

impl ControlGroups<'_> {
    /// Those of this process. Other systems than Linux have none.
    pub(super) fn own() -> Self {
        let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        Self { memberships, mount: Path::new("/sys/fs/cgroup") }
    }

    /// The bytes that are left under the tightest limit.
    pub(super) fn free_memory(&self) -> Option<u64> {
        self.folders("memory").filter_map(|group| free_memory(&group)).min()
    }

    /// The tightest quota, in CPUs.
    pub(super) fn cpu_quota(&self) -> Option<f64> {
        self.folders("cpu").filter_map(|group| cpu_quota(&group)).reduce(f64::min)
    }

    /// The folders of the process's own group and of those above it.
    fn folders(&self, controller: &str) -> impl Iterator<Item = PathBuf> {
        let mounts =
            self.memberships.lines().filter_map(move |line| match line.split_once(':')?.1.split_once(":/")? {
                // This is version 2, which has one hierarchy for all controllers.
                ("", group) => Some((self.mount.to_owned(), group)),
                (names, group) => {
                    names.split(',').any(|name| name == controller).then(|| (self.mount.join(controller), group))
                }
            });
        mounts.flat_map(|(mount, group)| Path::new(group).ancestors().map(move |path| mount.join(path)))
    }
}

fn free_memory(group: &Path) -> Option<u64> {
    // Above `memory.high` a process is not killed, but without swap it is slowed almost to a stop.
    let limits = ["memory.max", "memory.high", "memory.limit_in_bytes"].map(|file| number(group, file, 0));
    let limit = limits.into_iter().flatten().min()?;
    // The file cache counts as used, but is given up on demand. Shared memory, such as files in /dev/shm, is not.
    let statistics = fs::read_to_string(group.join("memory.stat")).unwrap_or_default();
    let statistic = |name| statistics.lines().find_map(|line| line.strip_prefix(name)?.parse::<u64>().ok());
    let private = statistic("total_rss ").or_else(|| statistic("anon ")).unwrap_or(0);
    let shared = statistic("total_shmem ").or_else(|| statistic("shmem ")).unwrap_or(0);
    Some(limit.saturating_sub(private + shared))
}

fn cpu_quota(group: &Path) -> Option<f64> {
    let time = number(group, "cpu.max", 0).or_else(|| number(group, "cpu.cfs_quota_us", 0))?;
    let period = number(group, "cpu.max", 1).or_else(|| number(group, "cpu.cfs_period_us", 0))?;
    Some(time as f64 / period as f64)
}

/// A word of a group's file, as a number. `None` also for `max` and `-1`, which mean that there is no limit.
fn number(group: &Path, file: &str, word: usize) -> Option<u64> {
    fs::read_to_string(group.join(file)).ok()?.split_whitespace().nth(word)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The free memory and the quota of a process with this `/proc/self/cgroup`, and these files under the mount.
    fn limits(memberships: &str, files: &[(&str, &str)]) -> (Option<u64>, Option<f64>) {
        let mount = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = mount.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        let groups = ControlGroups { memberships: memberships.to_owned(), mount: mount.path() };
        (groups.free_memory(), groups.cpu_quota())
    }

    #[test]
    fn the_tightest_limit_counts_even_when_a_parent_group_sets_it() {
        let files = [
            ("job/memory.max", "1000000"),
            ("job/memory.stat", "anon_thp 7\nanon 300000\nfile 600000"),
            ("job/cpu.max", "150000 100000"),
            ("job/step/memory.max", "max"),
            ("job/step/cpu.max", "max 100000"),
        ];
        assert_eq!(limits("0::/job/step", &files), (Some(700_000), Some(1.5)));
        assert_eq!(limits("0::/elsewhere", &files), (None, None));
    }

    #[test]
    fn memory_high_is_a_limit_and_shared_memory_is_in_use() {
        let files = [("memory.max", "max"), ("memory.high", "900"), ("memory.stat", "anon 100\nfile 700\nshmem 500")];
        assert_eq!(limits("0::/", &files).0, Some(300));
    }

    #[test]
    fn version_1_has_the_same_limits() {
        let files = [
            ("cpu/cpu.cfs_quota_us", "50000"),
            ("cpu/cpu.cfs_period_us", "100000"),
            ("cpu/docker/cpu.cfs_quota_us", "-1"),
            ("memory/memory.limit_in_bytes", "1000"),
            ("memory/memory.stat", "rss 1\nshmem 2\ntotal_rss_huge 3\ntotal_rss 100\ntotal_shmem 200"),
        ];
        assert_eq!(limits("4:memory:/docker/1f\n3:cpu,cpuacct:/docker/1f\n0::/", &files), (Some(700), Some(0.5)));
    }
}
