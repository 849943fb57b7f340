//! What the library asks of the system: the CPUs and the memory that it may use, and files that survive a crash.
//!
//! The limits come from Linux's `/proc` and `/sys`. On other systems, only the number of CPUs is known.

#[cfg(target_os = "linux")]
mod control_groups;
pub(crate) mod files;
#[cfg(target_os = "linux")]
mod linux;

#[cfg(target_os = "linux")]
use self::linux as system;

#[cfg(not(target_os = "linux"))]
mod system {
    pub(super) fn allowed_cpus() -> Option<usize> {
        None
    }

    pub(super) fn cpu_quota() -> Option<f64> {
        None
    }

    pub(super) fn free_memory() -> Option<u64> {
        None
    }
}

/// The threads that can run at once, given this thread's affinity, its container's quota and what Slurm granted it.
///
/// A fractional quota is rounded up, because only two threads can use all of one and a half CPUs.
pub fn usable_cpus() -> usize {
    let quota = cpu_quota().map(|cpus| cpus.ceil() as usize);
    // Slurm binds a job to the CPUs that it grants only where the cluster is set up for that.
    let grants = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"].map(|name| std::env::var(name).ok()?.parse().ok());
    let limits = [system::allowed_cpus(), quota].into_iter().chain(grants).flatten();
    limits.filter(|&cpus| cpus > 0).fold(num_cpus::get(), usize::min)
}

/// The CPUs' worth of time that a container's quota allows, if there is one.
pub fn cpu_quota() -> Option<f64> {
    system::cpu_quota()
}

/// The bytes that this process could still take without being refused, slowed down or killed, if that is known.
pub(crate) fn free_memory() -> Option<u64> {
    system::free_memory()
}
