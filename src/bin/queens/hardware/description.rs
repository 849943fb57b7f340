//! A description of the machine that is fit to publish: it holds no host or user name.

use std::collections::HashMap;
use std::env::consts::{ARCH, OS};
use std::path::Path;

use queens::Simd;
use serde::{Deserialize, Serialize};

use super::{read, topology};

/// The machine as the program sees it. Saved benchmarks hold it, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub(crate) model: String,
    pub(crate) cores: usize,
    /// The logical CPUs that are online, usable or not.
    pub(crate) threads: usize,
    pub(crate) usable_threads: usize,
    /// The CPUs' worth of time that a container allows.
    pub(crate) quota: Option<f64>,
    /// The vector levels, best first.
    pub(crate) simd: Vec<String>,
    pub(crate) governor: Option<String>,
    pub(crate) os: String,
}

impl Machine {
    pub(crate) fn detect() -> Self {
        let cpus = cpu_info();
        Self {
            model: cpus.first().and_then(model).or_else(brand).unwrap_or_else(|| format!("unnamed {ARCH} CPU")),
            cores: topology::cores(Path::new("/")).unwrap_or_else(num_cpus::get_physical),
            threads: cpus.len().max(num_cpus::get()),
            usable_threads: queens::usable_cpus(),
            quota: queens::cpu_quota(),
            simd: Simd::available().iter().map(Simd::to_string).collect(),
            governor: read("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor"),
            os: format!("{OS} {ARCH}"),
        }
    }
}

/// The fields of each CPU in `/proc/cpuinfo`.
fn cpu_info() -> Vec<HashMap<String, String>> {
    #[cfg(target_os = "linux")]
    if let Ok(procfs::CpuInfo { fields, cpus }) = procfs::Current::current() {
        return cpus.into_iter().map(|own| own.into_iter().chain(fields.clone()).collect()).collect();
    }
    Vec::new()
}

fn model(cpu: &HashMap<String, String>) -> Option<String> {
    let arm = || Some(format!("Arm CPU, implementer {}, part {}", cpu.get("CPU implementer")?, cpu.get("CPU part")?));
    cpu.get("model name").cloned().or_else(arm)
}

/// The model on systems that have no `/proc`.
fn brand() -> Option<String> {
    if cfg!(target_os = "macos") {
        let answer =
            std::process::Command::new("/usr/sbin/sysctl").args(["-n", "machdep.cpu.brand_string"]).output().ok()?;
        Some(String::from_utf8(answer.stdout).ok()?.trim().to_owned()).filter(|name| !name.is_empty())
    } else {
        std::env::var("PROCESSOR_IDENTIFIER").ok()
    }
}
