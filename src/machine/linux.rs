//! The limits that Linux sets on this process.

use std::fs;

use rustix::process::{Resource, getrlimit};

/// The CPUs in this thread's affinity. `num_cpus` and `rustix` ask with a set that Linux refuses beyond 1024 CPUs.
pub(super) fn allowed_cpus() -> Option<usize> {
    let mut mask = [0_u64; 128];
    // SAFETY: the size is that of the mask, which has room for the 8192 CPUs that Linux can be built for.
    let status = unsafe { libc::sched_getaffinity(0, size_of_val(&mask), mask.as_mut_ptr().cast()) };
    (status == 0).then(|| mask.iter().map(|word| word.count_ones() as usize).sum())
}

/// What the machine has free, within `ulimit -v` and `ulimit -d`.
pub(super) fn available_memory() -> Option<u64> {
    let limits = [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current);
    // Address space that the allocator has only reserved is still ours to use, so only the data is subtracted.
    let left = limits.map(|limit| limit.saturating_sub(bytes_in("/proc/self/status", "VmData:").unwrap_or(0)));
    left.chain(bytes_in("/proc/meminfo", "MemAvailable:")).min()
}

/// The amount on the line of a file that starts with `name`. These files give it in KiB.
fn bytes_in(file: &str, name: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    let amount = text.lines().find_map(|line| line.strip_prefix(name))?;
    Some(amount.trim_end_matches("kB").trim().parse::<u64>().ok()? << 10)
}
