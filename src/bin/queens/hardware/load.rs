//! How busy other programs keep the machine.

use std::time::Duration;

use super::{affinity, read};

/// The CPUs' worth of time that is in use on this process's CPUs, watched for a fifth of a second.
pub(crate) fn busy_cpus() -> Option<f64> {
    let before = read("/proc/stat")?;
    std::thread::sleep(Duration::from_millis(200));
    let after = read("/proc/stat")?;
    Some(affinity::allowed_cpus().into_iter().filter_map(|cpu| busy_share(&before, &after, cpu)).sum())
}

fn busy_share(before: &str, after: &str, cpu: usize) -> Option<f64> {
    let idle_and_all = |text| {
        // User, nice, system, idle, waiting for input, and three more kinds of busy.
        let ticks = super::field(text, &format!("cpu{cpu}"))?.split(' ').take(8).map(|ticks| ticks.parse().ok());
        let ticks: Vec<f64> = ticks.collect::<Option<_>>()?;
        Some((ticks.get(3)? + ticks.get(4)?, ticks.iter().sum::<f64>()))
    };
    let (before, after) = (idle_and_all(before)?, idle_and_all(after)?);
    (after.1 > before.1).then(|| 1.0 - (after.0 - before.0) / (after.1 - before.1))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cpu_is_busy_for_the_ticks_that_are_not_idle() {
        let before = "cpu  9 9 9 9 9\ncpu1 10 0 10 100 0 0 0 0 0 0\ncpu10 0 0 0 0 0";
        let after = "cpu  9 9 9 9 9\ncpu1 22 0 13 104 1 0 0 0 0 0\ncpu10 0 0 0 20 0";
        assert_eq!([1, 10, 2].map(|cpu| super::busy_share(before, after, cpu)), [Some(0.75), Some(0.0), None]);
    }
}
