//! What the system says about running processes, and the limits that it sets them.

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

#[cfg(unix)]
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{affinity, entries, read};

/// A field of Linux's `stat` file for a process or a thread, by its number in proc_pid_stat(5).
fn stat<T: FromStr>(folder: &Path, field: usize) -> Option<T> {
    // The program's name is field 2, and may hold anything.
    read(folder.join("stat"))?.rsplit_once(')')?.1.split_whitespace().nth(field - 3)?.parse().ok()
}

/// The CPU time that a process has used, if any of its threads is running, or waiting for a CPU or a disk.
pub(crate) fn cpu_time_if_runnable(process: u32) -> Option<Duration> {
    /// The unit of all times in `/proc`, on every CPU that Rust runs on.
    const TICK: Duration = Duration::from_millis(10);
    let [state, user_time, system_time] = [3, 14, 15];
    let threads = entries(format!("/proc/{process}/task").as_ref());
    let is_runnable = threads.iter().any(|thread| matches!(stat(thread, state), Some('R' | 'D')));
    let ticks = threads.iter().flat_map(|thread| [stat::<u32>(thread, user_time), stat(thread, system_time)]);
    is_runnable.then(|| ticks.flatten().map(|ticks| TICK * ticks).sum())
}

/// The children of this process.
#[cfg(target_os = "linux")]
pub(crate) fn children() -> impl Iterator<Item = rustix::process::Pid> {
    const PARENT: usize = 4;
    entries("/proc".as_ref()).into_iter().filter_map(|folder| {
        let process = rustix::process::Pid::from_raw(folder.file_name()?.to_str()?.parse().ok()?)?;
        (stat::<u32>(&folder, PARENT)? == std::process::id()).then_some(process)
    })
}

/// The processes that the system has killed since it started because it, or a control group, ran out of memory.
pub(crate) fn kills_for_lack_of_memory() -> Option<i64> {
    read("/proc/vmstat")?.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

/// The ticks since the system started in which a CPU had work to do, and those of them that its host gave to others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Demand {
    pub(crate) wanted: u64,
    pub(crate) stolen: u64,
    /// The ticks in which it had none.
    pub(crate) idle: u64,
}

impl Demand {
    /// Fewer ticks than this give too rough a share.
    const FEWEST_TICKS: u64 = 20;

    /// `stat` is the text of `/proc/stat`.
    pub(super) fn of(cpu: usize, stat: &str) -> Option<Self> {
        let name = format!("cpu{cpu} ");
        let line = stat.lines().find_map(|line| line.strip_prefix(&name))?;
        let columns: Vec<u64> = line.split(' ').filter_map(|ticks| ticks.parse().ok()).collect();
        // The columns after these repeat a part of the first two.
        let &[user, nice, system, idle, waiting, interrupts, soft_interrupts, stolen] = columns.first_chunk()?;
        Some(Self {
            wanted: user + nice + system + interrupts + soft_interrupts + stolen,
            stolen,
            idle: idle + waiting,
        })
    }

    /// The share of the wanted time that was not stolen.
    pub(crate) fn share_met_since(self, before: Self) -> Option<f64> {
        let (wanted, stolen) = (self.wanted.checked_sub(before.wanted)?, self.stolen.checked_sub(before.stolen)?);
        (wanted >= Self::FEWEST_TICKS).then(|| wanted.saturating_sub(stolen) as f64 / wanted as f64)
    }

    fn busy_share_since(self, before: Self) -> f64 {
        let busy = self.wanted.saturating_sub(before.wanted) as f64;
        busy / (busy + self.idle.saturating_sub(before.idle) as f64).max(1.0)
    }
}

/// The CPUs' worth of time that is in use on this process's CPUs, watched for a fifth of a second.
pub(crate) fn busy_cpus() -> Option<f64> {
    let before = read("/proc/stat")?;
    std::thread::sleep(Duration::from_millis(200));
    let after = read("/proc/stat")?;
    let share = |cpu| Some(Demand::of(cpu, &after)?.busy_share_since(Demand::of(cpu, &before)?));
    Some(affinity::allowed_cpus().into_iter().filter_map(share).sum())
}

/// The CPU time that this process has used.
#[cfg(unix)]
pub(crate) fn own_cpu_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}

/// The CPU time that this process has used.
#[cfg(windows)]
pub(crate) fn own_cpu_time() -> Duration {
    use windows_sys::Win32::Foundation::FILETIME;
    use windows_sys::Win32::System::Threading::{GetCurrentProcess, GetProcessTimes};
    let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the call only fills in the four times.
    unsafe { GetProcessTimes(GetCurrentProcess(), &raw mut start, &raw mut end, &raw mut kernel, &raw mut user) };
    let nanoseconds = |time: FILETIME| 100 * (u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime));
    Duration::from_nanos(nanoseconds(kernel) + nanoseconds(user))
}

/// The CPU time after which the system ends this process, or any child of it.
pub(crate) fn cpu_time_limit() -> Option<Duration> {
    #[cfg(unix)]
    return getrlimit(Resource::Cpu).current.map(Duration::from_secs);
    #[cfg(not(unix))]
    None
}

/// Lets this process open as many files as the system allows.
#[cfg(unix)]
pub(crate) fn raise_open_file_limit() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cpu_is_busy_for_the_ticks_that_are_not_idle() {
        let stat = "cpu  9 9 9 9\ncpu0 10 0 10 100 0 0 0 0\ncpu1 22 0 13 104 1 0 0 0\ncpu2 10 0 10 120 0 0 0 0\nctxt 0";
        let ticks = |cpu| Demand::of(cpu, stat).unwrap();
        assert_eq!([1, 2, 0].map(|later| ticks(later).busy_share_since(ticks(0))), [0.75, 0.0, 0.0]);
    }
}
