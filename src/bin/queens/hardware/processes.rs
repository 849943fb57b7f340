//! What the system says about running processes, and the limits that it sets them.

use std::time::Duration;

pub(crate) use self::system::{busy_cpus, cpu_time_if_runnable, kills_for_lack_of_memory};

#[cfg(target_os = "linux")]
mod system {
    use std::time::Duration;

    use procfs::{CpuTime, CurrentSI, KernelStats};

    use crate::hardware::{affinity, topology};

    /// The CPU time that a process has used, if any of its threads is running, or waiting for a CPU or a disk.
    pub(crate) fn cpu_time_if_runnable(process: u32) -> Option<Duration> {
        let process = procfs::process::Process::new(process.try_into().ok()?).ok()?;
        let threads: Vec<_> = process.tasks().ok()?.filter_map(|thread| thread.ok()?.stat().ok()).collect();
        let ticks: u64 = threads.iter().map(|thread| thread.utime + thread.stime).sum();
        let is_runnable = threads.iter().any(|thread| matches!(thread.state, 'R' | 'D'));
        is_runnable.then(|| Duration::from_secs_f64(ticks as f64 / procfs::ticks_per_second() as f64))
    }

    /// The processes that the system has killed since it started because it, or a control group, ran out of memory.
    pub(crate) fn kills_for_lack_of_memory() -> Option<i64> {
        procfs::vmstat().ok()?.get("oom_kill").copied()
    }

    /// The CPUs' worth of time that is in use on this process's CPUs, watched for a fifth of a second.
    pub(crate) fn busy_cpus() -> Option<f64> {
        let before = KernelStats::current().ok()?.cpu_time;
        std::thread::sleep(Duration::from_millis(200));
        let after = KernelStats::current().ok()?.cpu_time;
        let allowed = affinity::allowed_cpus();
        // The times are those of the CPUs that are online, without their numbers.
        let cpus = before.iter().zip(&after).zip(topology::listed_cpus("/".as_ref(), "system/cpu/online")?);
        Some(cpus.filter(|(_, cpu)| allowed.contains(cpu)).map(|((before, after), _)| busy_share(before, after)).sum())
    }

    fn busy_share(before: &CpuTime, after: &CpuTime) -> f64 {
        let idle = |it: &CpuTime| it.idle + it.iowait.unwrap_or(0);
        let busy =
            |it: &CpuTime| it.user + it.nice + it.system + [it.irq, it.softirq, it.steal].iter().flatten().sum::<u64>();
        let [idle, busy] = [idle, busy].map(|ticks| ticks(after).saturating_sub(ticks(before)) as f64);
        busy / (busy + idle).max(1.0)
    }

    #[test]
    fn a_cpu_is_busy_for_the_ticks_that_are_not_idle() {
        let text =
            "cpu  9 9 9 9\ncpu0 10 0 10 100 0\ncpu1 22 0 13 104 1\ncpu2 10 0 10 120 0\nctxt 0\nbtime 0\nprocesses 0";
        let stats: KernelStats = procfs::FromReadSI::from_read(text.as_bytes(), procfs::current_system_info()).unwrap();
        assert_eq!([1, 2, 0].map(|later| busy_share(&stats.cpu_time[0], &stats.cpu_time[later])), [0.75, 0.0, 0.0]);
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub(crate) fn cpu_time_if_runnable(_process: u32) -> Option<std::time::Duration> {
        None
    }

    pub(crate) fn kills_for_lack_of_memory() -> Option<i64> {
        None
    }

    pub(crate) fn busy_cpus() -> Option<f64> {
        None
    }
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
