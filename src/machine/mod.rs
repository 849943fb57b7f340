//! The CPUs and the memory that a count may use.
//!
//! Most of it comes from Linux's `/proc` and `/sys`. Elsewhere those files are missing, and the answer is `None`.

#[cfg(test)]
mod fixture;
mod limits;

use std::path::Path;

pub use limits::cpu_quota;
pub(crate) use limits::free_memory;

/// The threads that can run at once, given this process's affinity and its container's quota.
pub fn usable_cpus() -> usize {
    // num_cpus reads only the process's own control group. The standard library also reads those above it.
    let inherited = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
    num_cpus::get().min(inherited)
}

/// A small system file, trimmed.
fn read(path: impl AsRef<Path>) -> Option<String> {
    std::fs::read_to_string(path).ok().map(|text| text.trim().to_owned())
}

/// The value on the first line of the form `name: value` or `name value`.
fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut values = text.lines().filter_map(|line| line.strip_prefix(name));
    values.find(|rest| rest.starts_with([' ', '\t', ':'])).map(|rest| rest.trim_start_matches([' ', '\t', ':']))
}
