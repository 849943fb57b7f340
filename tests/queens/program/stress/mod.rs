//! `queens stress`.

mod runs;
#[cfg(target_os = "linux")]
mod surroundings;
