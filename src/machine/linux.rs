//! The limits that Linux sets on this process.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use rustix::process::{Resource, getrlimit};

use super::control_groups::ControlGroups;

/// The CPUs in this thread's affinity. `num_cpus` and `rustix` ask with a set that Linux refuses beyond 1024 CPUs.
pub(super) fn allowed_cpus() -> Option<usize> {
    let mut mask = [0_u64; 128];
    // SAFETY: the size is that of the mask, which has room for the 8192 CPUs that Linux can be built for.
    let status = unsafe { libc::sched_getaffinity(0, size_of_val(&mask), mask.as_mut_ptr().cast()) };
    (status == 0).then(|| mask.iter().map(|word| word.count_ones() as usize).sum())
}

/// It is read once, as `num_cpus` reads it, because that takes longer than a small count.
pub(super) fn cpu_quota() -> Option<f64> {
    static QUOTA: OnceLock<Option<f64>> = OnceLock::new();
    *QUOTA.get_or_init(|| control_groups()?.cpu_quota())
}

pub(super) fn free_memory() -> Option<u64> {
    let groups = control_groups().and_then(|groups| groups.free_memory());
    [bytes_in("/proc/meminfo", "MemAvailable:"), groups, free_under_ulimit()].into_iter().flatten().min()
}

/// What `ulimit -v` and `ulimit -d` leave.
fn free_under_ulimit() -> Option<u64> {
    let limit = [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()?;
    // Address space that the allocator has only reserved is still ours to use, so only the data is subtracted.
    Some(limit.saturating_sub(bytes_in("/proc/self/status", "VmData:").unwrap_or(0)))
}

/// The amount on the line of a file that starts with `name`. These files give it in KiB.
fn bytes_in(file: &str, name: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    let amount = text.lines().find_map(|line| line.strip_prefix(name))?;
    Some(amount.trim_end_matches("kB").trim().parse::<u64>().ok()? << 10)
}

fn control_groups() -> Option<ControlGroups<'static>> {
    let memberships = fs::read_to_string("/proc/self/cgroup").ok()?;
    Some(ControlGroups { memberships, mount: Path::new("/sys/fs/cgroup") })
}
