//! What the system says about the machine, for reports and for the stress test: topology, pinning, load and sensors.
//!
//! Most of it comes from Linux's `/proc` and `/sys`. Elsewhere those files are missing, and the answer is `None`.

pub(crate) mod affinity;
mod description;
#[cfg(test)]
pub(crate) mod fixture;
mod load;
pub(crate) mod processes;
pub(crate) mod sensors;
mod thermometers;
pub(crate) mod topology;

use std::path::{Path, PathBuf};

pub(crate) use description::Machine;
pub(crate) use load::busy_cpus;

/// A small system file, trimmed.
fn read(path: impl AsRef<Path>) -> Option<String> {
    std::fs::read_to_string(path).ok().map(|text| text.trim().to_owned())
}

/// What a system folder holds, in no order.
fn entries(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// The value on the first line of the form `name: value` or `name value`.
fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut values = text.lines().filter_map(|line| line.strip_prefix(name));
    values.find(|rest| rest.starts_with([' ', '\t', ':'])).map(|rest| rest.trim_start_matches([' ', '\t', ':']))
}
