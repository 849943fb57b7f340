//! What the system says about running processes, and the limits that it sets them.

use std::time::Duration;

/// The CPU time that a process has used, if any of its threads is running, or waiting for a CPU or a disk.
#[cfg(target_os = "linux")]
pub(crate) fn cpu_time_if_runnable(process: u32) -> Option<Duration> {
    let process = procfs::process::Process::new(process.try_into().ok()?).ok()?;
    let threads: Vec<_> = process.tasks().ok()?.filter_map(|thread| thread.ok()?.stat().ok()).collect();
    let ticks: u64 = threads.iter().map(|thread| thread.utime + thread.stime).sum();
    let is_runnable = threads.iter().any(|thread| matches!(thread.state, 'R' | 'D'));
    is_runnable.then(|| Duration::from_secs_f64(ticks as f64 / procfs::ticks_per_second() as f64))
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn cpu_time_if_runnable(_process: u32) -> Option<Duration> {
    None
}

/// The processes that the system has killed since it started because it, or a control group, ran out of memory.
#[cfg(target_os = "linux")]
pub(crate) fn kills_for_lack_of_memory() -> Option<i64> {
    procfs::vmstat().ok()?.get("oom_kill").copied()
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn kills_for_lack_of_memory() -> Option<i64> {
    None
}

/// The CPU time after which the system ends this process, or any child of it.
#[cfg(unix)]
pub(crate) fn cpu_time_limit() -> Option<Duration> {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call only fills in the limit.
    unsafe { libc::getrlimit(libc::RLIMIT_CPU, &raw mut limit) };
    (limit.rlim_cur != libc::RLIM_INFINITY).then(|| Duration::from_secs_f64(limit.rlim_cur as f64))
}

#[cfg(not(unix))]
pub(crate) fn cpu_time_limit() -> Option<Duration> {
    None
}

/// Lets this process open as many files as the system allows.
pub(crate) fn raise_open_file_limit() {
    #[cfg(unix)]
    // SAFETY: the calls only fill in the limit and read it.
    unsafe {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        if libc::getrlimit(libc::RLIMIT_NOFILE, &raw mut limit) == 0 {
            libc::setrlimit(libc::RLIMIT_NOFILE, &libc::rlimit { rlim_cur: limit.rlim_max, ..limit });
        }
    }
}
