//! Memory and CPU time, as far as the system and this process's control groups allow them.

use std::path::{Path, PathBuf};

use super::{field, read};

/// The bytes that this process could still take without swapping or being killed.
pub(crate) fn free_memory() -> Option<u64> {
    free_memory_under(Path::new("/"))
}

fn free_memory_under(root: &Path) -> Option<u64> {
    let system =
        read(root.join("proc/meminfo")).and_then(|text| Some(first_number(field(&text, "MemAvailable")?)? << 10));
    // The file cache counts as used, but is given up on demand. So only anonymous memory is subtracted.
    let groups = control_groups(root, "memory").into_iter().filter_map(|group| {
        let limit = read(group.join("memory.max")).or_else(|| read(group.join("memory.limit_in_bytes")))?;
        let statistics = read(group.join("memory.stat")).unwrap_or_default();
        let used = field(&statistics, "anon").or_else(|| field(&statistics, "total_rss")).and_then(first_number);
        Some(first_number(&limit)?.saturating_sub(used.unwrap_or(0)))
    });
    let address_space =
        read(root.join("proc/self/limits")).and_then(|text| first_number(field(&text, "Max address space")?));
    groups.chain(system).chain(address_space).min()
}

/// The CPUs' worth of time that a container quota allows, if there is one.
pub fn cpu_quota() -> Option<f64> {
    cpu_quota_under(Path::new("/"))
}

fn cpu_quota_under(root: &Path) -> Option<f64> {
    let quotas = control_groups(root, "cpu").into_iter().filter_map(|group| {
        let old_style =
            || Some(format!("{} {}", read(group.join("cpu.cfs_quota_us"))?, read(group.join("cpu.cfs_period_us"))?));
        let text = read(group.join("cpu.max")).or_else(old_style)?;
        let (quota, period) = text.split_once(' ')?;
        Some(first_number(quota)? as f64 / first_number(period)? as f64)
    });
    quotas.reduce(f64::min)
}

/// The folders of this process's control group and of those above it, in either version of the hierarchy.
fn control_groups(root: &Path, controller: &str) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for line in read(root.join("proc/self/cgroup")).unwrap_or_default().lines() {
        let [_, controllers, group] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
        if controllers.is_empty() || controllers.split(',').any(|name| name == controller) {
            let mount = root.join("sys/fs/cgroup").join(controllers);
            folders.extend(Path::new(group.trim_start_matches('/')).ancestors().map(|group| mount.join(group)));
        }
    }
    folders
}

/// `None` for the ways in which the system says "no limit": `max`, `unlimited` and `-1`.
fn first_number(text: &str) -> Option<u64> {
    text.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::super::fixture::tree;
    use super::*;

    #[test]
    fn the_tightest_memory_limit_counts_even_when_a_parent_group_sets_it() {
        let root = tree([
            ("proc/meminfo", "MemTotal: 9000000 kB\nMemAvailable:    8000000 kB"),
            ("proc/self/cgroup", "0::/job/step"),
            ("sys/fs/cgroup/job/memory.max", "1000000"),
            ("sys/fs/cgroup/job/memory.stat", "anon_thp 7\nanon 300000\nfile 600000"),
            ("sys/fs/cgroup/job/step/memory.max", "max"),
        ]);
        assert_eq!(free_memory_under(root.path()), Some(700_000));
        assert_eq!(free_memory_under(&root.path().join("elsewhere")), None);
    }

    #[test]
    fn a_quota_is_read_in_both_versions_of_the_hierarchy() {
        let quota = |files: &[(&str, &str)]| cpu_quota_under(tree(files.iter().copied()).path());
        assert_eq!(quota(&[("proc/self/cgroup", "0::/"), ("sys/fs/cgroup/cpu.max", "150000 100000")]), Some(1.5));
        assert_eq!(quota(&[("proc/self/cgroup", "0::/"), ("sys/fs/cgroup/cpu.max", "max 100000")]), None);
        let old_style = [
            ("proc/self/cgroup", "3:cpu,cpuacct:/docker/1f"),
            ("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000"),
            ("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000"),
        ];
        assert_eq!(quota(&old_style), Some(0.5));
    }
}
