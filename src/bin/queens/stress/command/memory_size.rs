//! How much memory the memory workload tests.

use bytesize::ByteSize;

use crate::failure::{Failure, Outcome};
use crate::output::units;
use crate::stress::kernels::memory::BLOCK_BYTES;

/// By default the memory is this many times the caches, and at least the minimum, but at most a quarter of what is free.
const TIMES_THE_CACHES: u64 = 16;
const DEFAULT_MINIMUM: u64 = 256 << 20;

/// The default is also no more than a CPU gets round in its time, since only the second lap tests any memory. The first
/// waits for the system to hand out pages, which even a virtual machine does at a few times this rate.
const FIRST_LAP_BYTES_A_SECOND: f64 = (128 << 20) as f64;

/// What a worker needs for the other workloads, with room to spare.
const WORKER_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum MemorySize {
    Bytes(u64),
    PercentOfFree(f64),
}

pub(super) fn parse(text: &str) -> Result<MemorySize, &'static str> {
    let size = if let Some(percent) = text.strip_suffix('%') {
        let percent = percent.trim().parse().ok();
        percent.filter(|&percent| percent > 0.0 && percent <= 100.0).map(MemorySize::PercentOfFree)
    } else {
        // In memory, 8G means 8 GiB.
        let binary = if text.to_uppercase().ends_with(['K', 'M', 'G', 'T']) { "iB" } else { "" };
        let bytes = format!("{text}{binary}").parse().ok();
        bytes.map(|ByteSize(bytes)| bytes).filter(|&bytes| bytes > 0).map(MemorySize::Bytes)
    };
    size.ok_or("a size is above zero, as in 512M or 8G, or up to 100% of what is free, as in 80%")
}

/// Each CPU's part, in whole blocks. Each has these `seconds` for the memory workload.
pub(super) fn per_cpu(
    size: Option<MemorySize>,
    cpus: u64,
    seconds: f64,
    caches: u64,
    free: Option<u64>,
) -> Outcome<u64> {
    let spare = free.map(|free| free.saturating_sub(cpus * WORKER_BYTES));
    let least = cpus * BLOCK_BYTES;
    let total = match (size, spare) {
        (None, _) => {
            let within_reach = (cpus as f64 * seconds * FIRST_LAP_BYTES_A_SECOND) as u64;
            let wanted = (TIMES_THE_CACHES * caches).min(within_reach).max(DEFAULT_MINIMUM);
            wanted.min(free.map_or(u64::MAX, |free| free / 4)).max(least)
        }
        (Some(MemorySize::Bytes(bytes)), Some(spare)) if bytes > spare => {
            return Err(Failure::system(format_args!(
                "--memory asks for {}, and only {} is free; ask for less, or for a share such as 80%",
                ByteSize(bytes),
                ByteSize(spare)
            )));
        }
        (Some(MemorySize::Bytes(bytes)), _) => bytes,
        (Some(MemorySize::PercentOfFree(percent)), Some(spare)) => (spare as f64 * percent / 100.0) as u64,
        (Some(MemorySize::PercentOfFree(_)), None) => {
            return Err(Failure::usage(
                "this system does not say how much memory is free; give --memory a size, as in 8G",
            ));
        }
    };
    if total < least {
        return Err(Failure::usage(format_args!(
            "--memory comes to {}, which is too little for {}; ask for at least {}",
            ByteSize(total),
            units::plural(cpus, "CPU"),
            ByteSize(least)
        )));
    }
    Ok(total / least * BLOCK_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_binary_or_a_share() {
        let sizes = ["512M", "8g", "1.5GiB", "2MB"].map(parse);
        assert_eq!(sizes, [512 << 20, 8 << 30, 3 << 29, 2_000_000].map(|bytes| Ok(MemorySize::Bytes(bytes))));
        assert_eq!(parse("80%"), Ok(MemorySize::PercentOfFree(80.0)));
        for text in ["", "0", "-1G", "0%", "101%", "nan%", "lots"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn the_default_passes_the_caches_if_it_fits_the_machine_and_there_is_time_to_read_it_back() {
        let default = |seconds, caches: u64, free| per_cpu(None, 4, seconds, caches << 20, free).unwrap() >> 20;
        assert_eq!([default(120.0, 2, Some(8000 << 20)), default(120.0, 100, Some(400 << 20))], [64, 25]);
        assert_eq!([0.1, 1.0, 120.0, f64::INFINITY].map(|seconds| default(seconds, 100, None)), [64, 128, 400, 400]);
    }

    #[test]
    fn a_share_leaves_room_for_the_workers() {
        assert_eq!(per_cpu(Some(MemorySize::PercentOfFree(50.0)), 2, 120.0, 0, Some(432 << 20)).unwrap(), 100 << 20);
    }
}
