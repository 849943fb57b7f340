//! A description of the machine that is fit to publish: it holds no serial number, host or user name.

use std::collections::HashMap;
use std::env::consts::{ARCH, OS};
use std::path::Path;

use bytesize::ByteSize;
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
    /// The CPU's family, model and stepping.
    pub(crate) cpu_id: Option<String>,
    pub(crate) microcode: Option<String>,
    kernel: Option<String>,
    board: Option<String>,
    pub(crate) bios: Option<String>,
    memory_bytes: Option<u64>,
}

impl Machine {
    pub(crate) fn detect() -> Self {
        Self::read(Path::new("/"))
    }

    fn read(root: &Path) -> Self {
        let cpus = cpu_info(root);
        let firmware = |files: &[&str]| {
            let parts = files.iter().filter_map(|file| read(root.join("sys").join(file)));
            // The strings of a device tree end with a zero byte.
            let parts = parts.map(|part| part.replace('\0', "")).filter(|part| !part.is_empty());
            parts.reduce(|all, part| format!("{all} {part}"))
        };
        let (model, memory_bytes) = model_and_memory(cpus.first());
        Self {
            model: model.unwrap_or_else(|| format!("unnamed {ARCH} CPU")),
            cores: topology::cores(root).unwrap_or_else(num_cpus::get_physical),
            threads: cpus.len().max(num_cpus::get()),
            usable_threads: queens::usable_cpus(),
            quota: queens::cpu_quota(),
            simd: Simd::available().iter().map(Simd::to_string).collect(),
            governor: read(topology::cpu_folder(root, 0).join("cpufreq/scaling_governor")),
            os: format!("{OS} {ARCH}"),
            cpu_id: cpus.first().and_then(cpu_id),
            microcode: cpus.first().and_then(|cpu| cpu.get("microcode").cloned()),
            kernel: read(root.join("proc/sys/kernel/osrelease")),
            board: firmware(&["class/dmi/id/board_vendor", "class/dmi/id/board_name"])
                .or_else(|| firmware(&["firmware/devicetree/base/model"])),
            bios: firmware(&["class/dmi/id/bios_vendor", "class/dmi/id/bios_version", "class/dmi/id/bios_date"]),
            memory_bytes,
        }
    }

    /// What a maker asks about a machine beside its CPU's name. Each fact has a title.
    pub(crate) fn identity(&self) -> [(&'static str, Option<String>); 6] {
        [
            ("CPU id", self.cpu_id.clone()),
            ("Microcode", self.microcode.clone()),
            ("Board", self.board.clone()),
            ("BIOS", self.bios.clone()),
            ("Memory", self.memory_bytes.map(|bytes| ByteSize(bytes).to_string())),
            ("Kernel", self.kernel.clone()),
        ]
    }
}

/// The fields of each CPU in `/proc/cpuinfo`.
fn cpu_info(root: &Path) -> Vec<HashMap<String, String>> {
    let fields = |cpu: &str| -> HashMap<_, _> {
        let fields = cpu.lines().filter_map(|line| line.split_once(':'));
        fields.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())).collect()
    };
    let text = read(root.join("proc/cpuinfo")).unwrap_or_default();
    text.split("\n\n").map(fields).filter(|cpu| cpu.contains_key("processor")).collect()
}

/// Arm has other names than x86 for much the same numbers.
fn cpu_id(cpu: &HashMap<String, String>) -> Option<String> {
    let names = ["cpu family", "model", "stepping", "CPU implementer", "CPU part", "CPU variant", "CPU revision"];
    let parts = names.into_iter().filter_map(|name| Some(format!("{} {}", name.rsplit(' ').next()?, cpu.get(name)?)));
    parts.reduce(|all, part| format!("{all}, {part}"))
}

/// The CPU's name, and the bytes of memory that the machine has.
#[cfg(target_os = "linux")]
fn model_and_memory(cpu: Option<&HashMap<String, String>>) -> (Option<String>, Option<u64>) {
    let field = |name: &str| cpu?.get(name);
    let arm = || Some(format!("Arm CPU, implementer {}, part {}", field("CPU implementer")?, field("CPU part")?));
    let system = rustix::system::sysinfo();
    #[allow(clippy::unnecessary_cast, reason = "the amount has 32 bits on some systems")]
    (field("model name").cloned().or_else(arm), Some(system.totalram as u64 * u64::from(system.mem_unit)))
}

/// The same where there is no `/proc`. The crate gives an empty name, or zero, where it does not know.
#[cfg(not(target_os = "linux"))]
fn model_and_memory(_: Option<&HashMap<String, String>>) -> (Option<String>, Option<u64>) {
    use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};
    let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system = System::new_with_specifics(wanted.with_memory(MemoryRefreshKind::nothing().with_ram()));
    let name = system.cpus().first().map(|cpu| cpu.brand().trim().to_owned());
    (name.filter(|name| !name.is_empty()), Some(system.total_memory()).filter(|&bytes| bytes > 0))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::hardware::put;

    #[test]
    fn a_machine_is_identified_without_its_serial_number() {
        let root = tempfile::tempdir().unwrap();
        let cpu = "processor\t: 0\ncpu family\t: 25\nmodel\t\t: 17\nstepping\t: 1\nmicrocode\t: 0xa1";
        put(&root, "proc", &[("cpuinfo", cpu)]);
        let files = [("board_vendor", "Acme"), ("board_name", "X1"), ("board_serial", "S123"), ("bios_version", "2.4")];
        put(&root, "sys/class/dmi/id", &files);
        let Machine { cpu_id, microcode, board, bios, kernel, .. } = Machine::read(root.path());
        let known = [cpu_id, microcode, board, bios].map(Option::unwrap);
        assert_eq!((known.join("; ").as_str(), kernel), ("family 25, model 17, stepping 1; 0xa1; Acme X1; 2.4", None));
    }
}
