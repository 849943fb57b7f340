//! Which logical CPUs this process may use, and pinning a thread to one of them.

/// No system numbers its CPUs this high.
pub(crate) const MAX_CPUS: usize = 1 << 16;

/// In place of a process's id. Any other stands for that process's main thread.
const THIS_THREAD: u32 = 0;

/// The CPUs in the affinity that this thread inherited, in order.
pub(crate) fn allowed_cpus() -> Vec<usize> {
    system::affinity(THIS_THREAD).unwrap_or_else(|| (0..num_cpus::get()).collect())
}

/// Whether the system would pin a thread to this CPU. It may, even outside the affinity, as for an isolated CPU.
pub(crate) fn can_pin_to(cpu: usize) -> bool {
    std::thread::Builder::new().spawn(move || pin_to(cpu)).is_ok_and(|trial| trial.join().unwrap_or(false))
}

/// The CPU to which this thread is pinned, if it may run on only one.
pub(crate) fn own_cpu() -> Option<usize> {
    system::affinity(THIS_THREAD).filter(|cpus| cpus.len() == 1).map(|cpus| cpus[0])
}

/// Whether a process is known to be allowed anywhere else than on `cpu`. That is always so where none can be pinned.
pub(crate) fn has_strayed(process: u32, cpu: usize) -> bool {
    system::affinity(process).map_or(!cfg!(any(target_os = "linux", windows)), |cpus| cpus != [cpu])
}

pub(crate) use system::pin_to;

#[cfg(target_os = "linux")]
mod system {
    use libc::c_ulong;

    use super::MAX_CPUS;

    const BITS: usize = c_ulong::BITS as usize;

    /// The C library's own set stops at 1024 CPUs. The kernel takes one of any length.
    type Mask = [c_ulong; MAX_CPUS / BITS];

    pub(super) fn affinity(process: u32) -> Option<Vec<usize>> {
        let mut mask: Mask = [0; _];
        // SAFETY: the size is that of the mask.
        let status =
            unsafe { libc::sched_getaffinity(process.cast_signed(), size_of::<Mask>(), mask.as_mut_ptr().cast()) };
        let words = mask.into_iter().enumerate().filter(|&(_, word)| word != 0);
        let cpus = words
            .flat_map(|(at, word)| (0..BITS).filter(move |bit| word >> bit & 1 == 1).map(move |bit| at * BITS + bit));
        (status == 0).then(|| cpus.collect())
    }

    /// Pins this thread, and returns whether that worked.
    pub(crate) fn pin_to(cpu: usize) -> bool {
        let mut mask: Mask = [0; _];
        mask[cpu / BITS] = 1 << (cpu % BITS);
        // SAFETY: the size is that of the mask.
        unsafe { libc::sched_setaffinity(0, size_of::<Mask>(), mask.as_ptr().cast()) == 0 }
    }
}

#[cfg(windows)]
mod system {
    thread_local! {
        static PINNED_TO: std::cell::Cell<Option<usize>> = const { std::cell::Cell::new(None) };
    }

    /// Only this thread's is known, and a change by another program after its pinning goes unnoticed.
    pub(super) fn affinity(process: u32) -> Option<Vec<usize>> {
        match (process, PINNED_TO.get()) {
            (super::THIS_THREAD, Some(cpu)) => Some(vec![cpu]),
            (super::THIS_THREAD, None) => Some(core_affinity::get_core_ids()?.into_iter().map(|cpu| cpu.id).collect()),
            _ => None,
        }
    }

    /// Pins this thread, and returns whether that worked.
    pub(crate) fn pin_to(cpu: usize) -> bool {
        // A processor group's mask is one word.
        let is_pinned = cpu < usize::BITS as usize && core_affinity::set_for_current(core_affinity::CoreId { id: cpu });
        PINNED_TO.set(is_pinned.then_some(cpu));
        is_pinned
    }
}

/// macOS takes an affinity only as a hint, which is no ground for blaming a core.
#[cfg(not(any(target_os = "linux", windows)))]
mod system {
    pub(super) fn affinity(_process: u32) -> Option<Vec<usize>> {
        None
    }

    pub(crate) fn pin_to(_cpu: usize) -> bool {
        false
    }
}
