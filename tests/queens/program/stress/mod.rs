//! `queens stress`. Other tests keep the CPUs busy meanwhile, so a run that must pass is too short to have a known load.

// These modules find the workers in Linux's `/proc`, and send them signals.
#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
mod harness;
mod runs;
#[cfg(target_os = "linux")]
mod surroundings;
mod verdicts;
#[cfg(target_os = "linux")]
mod workers;
