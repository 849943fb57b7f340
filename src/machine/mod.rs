//! What the library asks of the system: the CPUs and the memory that it may use, and files that survive a crash.
//!
//! The limits come from Linux's `/proc` and `/sys`. On other systems, only the number of CPUs and the free memory are
//! known.

mod control_groups;
pub(crate) mod files;
#[cfg(target_os = "linux")]
mod linux;

use std::sync::OnceLock;

use self::control_groups::ControlGroups;
#[cfg(target_os = "linux")]
use self::linux::available_memory;

/// The threads that can run at once, given this thread's affinity, its container's quota and what Slurm granted it.
///
/// A fractional quota is rounded up, because only two threads can use all of one and a half CPUs.
pub fn usable_cpus() -> usize {
    // Slurm binds a job to the CPUs that it grants only where the cluster is set up for that.
    let grants = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"].map(|name| std::env::var(name).ok()?.parse().ok());
    let limits = grants.into_iter().flatten();
    #[cfg(target_os = "linux")]
    let limits = limits.chain(linux::allowed_cpus());
    within_quota(limits.filter(|&cpus: &usize| cpus > 0).fold(num_cpus::get(), usize::min), cpu_quota())
}

fn within_quota(cpus: usize, quota: Option<f64>) -> usize {
    quota.map_or(cpus, |quota| (quota.ceil() as usize).clamp(1, cpus))
}

/// The CPUs' worth of time that a container's quota allows, if there is one.
pub fn cpu_quota() -> Option<f64> {
    // It is read once, as `num_cpus` reads it, because that takes longer than a small count.
    static QUOTA: OnceLock<Option<f64>> = OnceLock::new();
    *QUOTA.get_or_init(|| ControlGroups::own().cpu_quota())
}

/// The bytes that this process could still take without being refused, slowed down or killed, if that is known.
pub(crate) fn free_memory() -> Option<u64> {
    available_memory().into_iter().chain(ControlGroups::own().free_memory()).min()
}

#[cfg(not(target_os = "linux"))]
fn available_memory() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    // The crate gives zero where it does not know.
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fractional_quota_gets_the_threads_that_can_use_all_of_it() {
        assert_eq!([0.2, 1.0, 1.5, 2.0, 2.01, 99.0].map(|quota| within_quota(8, Some(quota))), [1, 1, 2, 2, 3, 8]);
        assert_eq!(within_quota(8, None), 8);
    }
}
