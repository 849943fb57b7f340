//! The limits that Linux sets on this process.

use std::path::Path;

use procfs::process::{LimitValue, Limits, Status};
use procfs::{Current, FromRead, Meminfo, ProcessCGroups};

use super::control_groups::ControlGroups;

/// The CPUs in this thread's affinity. The C library's set, which `num_cpus` asks for, fails beyond 1024 CPUs.
pub(super) fn allowed_cpus() -> Option<usize> {
    Some(status()?.cpus_allowed?.iter().map(|word| word.count_ones() as usize).sum())
}

pub(super) fn cpu_quota() -> Option<f64> {
    control_groups()?.cpu_quota()
}

pub(super) fn free_memory() -> Option<u64> {
    let system = Meminfo::current().ok().and_then(|memory| memory.mem_available);
    let groups = control_groups().and_then(|groups| groups.free_memory());
    [system, groups, free_under_ulimit()].into_iter().flatten().min()
}

/// What `ulimit -v` and `ulimit -d` leave.
fn free_under_ulimit() -> Option<u64> {
    let limits = Limits::from_file("/proc/self/limits").ok()?;
    let bytes = [limits.max_address_space, limits.max_data_size].map(|limit| match limit.soft_limit {
        LimitValue::Value(bytes) => Some(bytes),
        LimitValue::Unlimited => None,
    });
    let limit = bytes.into_iter().flatten().min()?;
    // Address space that the allocator has only reserved is still ours to use, so only the data is subtracted.
    let used_kib = status().and_then(|status| status.vmdata).unwrap_or(0);
    Some(limit.saturating_sub(used_kib << 10))
}

fn status() -> Option<Status> {
    Status::from_file("/proc/thread-self/status").ok()
}

fn control_groups() -> Option<ControlGroups<'static>> {
    let memberships = ProcessCGroups::from_file("/proc/self/cgroup").ok()?;
    Some(ControlGroups { memberships, mount: Path::new("/sys/fs/cgroup") })
}
