//! What the system says about the machine, for reports and for the stress test: topology, pinning, load and sensors.
//!
//! Most of it comes from Linux's `/proc` and `/sys`. Elsewhere those files are missing, and the answer is `None`.

pub(crate) mod affinity;
pub(crate) mod description;
pub(crate) mod processes;
pub(crate) mod sensors;
mod thermometers;
pub(crate) mod topology;

use std::path::{Path, PathBuf};

/// A small system file, trimmed.
fn read(path: impl AsRef<Path>) -> Option<String> {
    std::fs::read_to_string(path).ok().map(|text| text.trim().to_owned())
}

/// What a system folder holds, in no order.
fn entries(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Puts files, each with its text, in a folder of a stand-in for the root of the file system.
#[cfg(test)]
pub(crate) fn put(root: impl AsRef<Path>, folder: &str, files: &[(&str, impl std::fmt::Display)]) {
    for (name, text) in files {
        let path = root.as_ref().join(folder).join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, format!("{text}\n")).unwrap();
    }
}
