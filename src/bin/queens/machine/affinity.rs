//! Which logical CPUs this process may use, and pinning a thread to one of them.

/// No system numbers its CPUs this high.
pub(crate) const MAX_CPUS: usize = 1 << 16;

/// The CPUs in the affinity that this thread inherited, in order.
pub(crate) fn allowed_cpus() -> Vec<usize> {
    system::allowed_cpus().unwrap_or_else(|| (0..num_cpus::get()).collect())
}

pub(crate) use system::{is_on, pin_to};

#[cfg(target_os = "linux")]
mod system {
    use libc::c_ulong;

    use super::MAX_CPUS;

    const BITS: usize = c_ulong::BITS as usize;

    /// The C library's own set stops at 1024 CPUs. The kernel takes one of any length.
    type Mask = [c_ulong; MAX_CPUS / BITS];

    pub(super) fn allowed_cpus() -> Option<Vec<usize>> {
        let mut mask: Mask = [0; _];
        // SAFETY: the size is that of the mask.
        let status = unsafe { libc::sched_getaffinity(0, size_of::<Mask>(), mask.as_mut_ptr().cast()) };
        (status == 0).then(|| (0..MAX_CPUS).filter(|cpu| mask[cpu / BITS] >> (cpu % BITS) & 1 == 1).collect())
    }

    /// Pins this thread, and returns whether that worked.
    pub(crate) fn pin_to(cpu: usize) -> bool {
        let mut mask: Mask = [0; _];
        mask[cpu / BITS] = 1 << (cpu % BITS);
        // SAFETY: the size is that of the mask.
        unsafe { libc::sched_setaffinity(0, size_of::<Mask>(), mask.as_ptr().cast()) == 0 }
    }

    /// Whether a pinned thread is still on its CPU. A change to the process's control group can move it.
    pub(crate) fn is_on(cpu: usize) -> bool {
        // SAFETY: it takes no arguments, and touches no memory.
        usize::try_from(unsafe { libc::sched_getcpu() }) == Ok(cpu)
    }
}

#[cfg(windows)]
mod system {
    pub(super) fn allowed_cpus() -> Option<Vec<usize>> {
        Some(core_affinity::get_core_ids()?.into_iter().map(|cpu| cpu.id).collect())
    }

    /// Pins this thread, and returns whether that worked.
    pub(crate) fn pin_to(cpu: usize) -> bool {
        core_affinity::set_for_current(core_affinity::CoreId { id: cpu })
    }

    /// Whether a pinned thread is still on its CPU, which Windows guarantees.
    pub(crate) fn is_on(_cpu: usize) -> bool {
        true
    }
}

/// macOS takes an affinity only as a hint, which is no ground for blaming a core.
#[cfg(not(any(target_os = "linux", windows)))]
mod system {
    pub(super) fn allowed_cpus() -> Option<Vec<usize>> {
        None
    }

    pub(crate) fn pin_to(_cpu: usize) -> bool {
        false
    }

    pub(crate) fn is_on(_cpu: usize) -> bool {
        false
    }
}
