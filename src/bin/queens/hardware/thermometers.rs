//! Which of Linux's temperature files belong to the CPUs, and to which of them.
//!
//! Disks, chipsets, GPUs and ACPI zones report temperatures too, and are never used. The labels are those of the
//! kernel's `Documentation/hwmon/coretemp.rst` and `k10temp.rst`.

use std::fs;
use std::path::{Path, PathBuf};

use super::topology::Location;
use super::{entries, read};

/// On a system on a chip, the device tree names the thermal zones. Those of the CPUs begin like this.
const CPU_ZONES: [&str; 7] = ["cpu", "cluster", "core", "big", "little", "soc", "package"];

#[derive(Clone, Default)]
pub(super) struct Thermometers {
    /// Those of every CPU in the machine.
    pub(super) all: Vec<PathBuf>,
    /// For each CPU that was asked about, the files whose highest temperature stands for its own.
    pub(super) by_cpu: Vec<Vec<PathBuf>>,
}

impl Thermometers {
    pub(super) fn find(root: &Path, cpus: &[Location]) -> Self {
        let monitors = Monitor::all(root);
        let driven_by =
            |names: &[&str]| Vec::from_iter(monitors.iter().filter(|it| names.contains(&&*it.name)).cloned());
        let (intel, amd) = (driven_by(&["coretemp"]), driven_by(&["k10temp", "zenpower"]));
        if !intel.is_empty() {
            // There is a monitor for each package or die, with an input for the whole and one for each core.
            let by_cpu = cpus.iter().map(|cpu| Vec::from_iter(intel_file(&intel, cpu))).collect();
            Self { all: intel.iter().flat_map(Monitor::files).collect(), by_cpu }
        } else if !amd.is_empty() {
            let package_of = |folder: PathBuf| read(folder.join("topology/physical_package_id"))?.parse::<usize>().ok();
            let last_package = entries(&root.join("sys/devices/system/cpu")).into_iter().filter_map(package_of).max();
            // There is a monitor for each package, or on some models for each die.
            let dies = amd.len() / (last_package.unwrap_or(0) + 1);
            let monitors_of = |cpu: &Location| amd.iter().skip(dies * cpu.package.unwrap_or(0)).take(dies);
            let by_cpu = cpus.iter().map(|cpu| monitors_of(cpu).flat_map(amd_files).collect()).collect();
            Self { all: amd.iter().flat_map(amd_files).collect(), by_cpu }
        } else {
            // Zones of one name share a monitor, and some drivers give their zones no monitor at all.
            let monitored = monitors.iter().filter(|monitor| is_cpu_zone(&monitor.name)).flat_map(Monitor::files);
            let zones = entries(&root.join("sys/class/thermal")).into_iter();
            let zones = zones.filter(|zone| read(zone.join("type")).is_some_and(|name| is_cpu_zone(&name)));
            let all: Vec<_> = monitored.chain(zones.map(|zone| zone.join("temp"))).collect();
            // Linux does not say which CPUs a zone is near, so each stands for all of them.
            Self { by_cpu: vec![all.clone(); cpus.len()], all }
        }
    }
}

/// What a person can find a temperature file by, as in `coretemp Core 3 (hwmon2)`.
pub(super) fn name_of(file: &Path) -> String {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let files = ["name", "type", &name(file).replace("input", "label")];
    let words = files.into_iter().filter(|&it| it != "temp").filter_map(|it| read(file.with_file_name(it)));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    format!("{} ({})", words.join(" "), name(file.parent().unwrap_or(file)))
}

fn is_cpu_zone(name: &str) -> bool {
    // A cooling device, which is listed beside the zones, can be called `cpufreq-cpu0`.
    CPU_ZONES.iter().any(|start| name.to_lowercase().starts_with(start)) && !name.starts_with("cpufreq")
}

fn intel_file(monitors: &[Monitor], location: &Location) -> Option<PathBuf> {
    let package = location.package?;
    // Older kernels use the second label.
    let whole = |monitor: &Monitor| {
        monitor.input(&format!("Package id {package}")).or_else(|| monitor.input(&format!("Physical id {package}")))
    };
    let only_monitor = monitors.first().filter(|_| monitors.len() == 1);
    let monitor = monitors.iter().find(|monitor| whole(monitor).is_some()).or(only_monitor)?;
    location.core.and_then(|core| monitor.input(&format!("Core {core}"))).or_else(|| whole(monitor))
}

/// `Tctl` carries an offset on some models, which then offer `Tdie` too. Each `Tccd` is one die of cores.
fn amd_files(monitor: &Monitor) -> Vec<PathBuf> {
    let whole = ["Tdie", "Tctl", ""].into_iter().find_map(|label| monitor.input(label));
    let dies = monitor.inputs.iter().filter(|(label, _)| label.starts_with("Tccd")).map(|(_, file)| file.clone());
    whole.into_iter().chain(dies).collect()
}

/// A hardware monitor, with the label and the file of each of its temperatures.
#[derive(Clone)]
struct Monitor {
    name: String,
    inputs: Vec<(String, PathBuf)>,
}

impl Monitor {
    /// In the order of their devices' addresses, which is that of the packages.
    fn all(root: &Path) -> Vec<Self> {
        let mut folders = entries(&root.join("sys/class/hwmon"));
        folders.sort_by_cached_key(|folder| {
            (fs::canonicalize(folder.join("device")).ok(), folder.as_os_str().len(), folder.clone())
        });
        let input = |file: PathBuf| {
            let number = file.file_name()?.to_str()?.strip_prefix("temp")?.strip_suffix("_input")?;
            Some((read(file.with_file_name(format!("temp{number}_label"))).unwrap_or_default(), file))
        };
        let monitor = |folder: &PathBuf| {
            let inputs = entries(folder).into_iter().filter_map(input).collect();
            Some(Self { name: read(folder.join("name"))?, inputs })
        };
        folders.iter().filter_map(monitor).collect()
    }

    fn input(&self, wanted: &str) -> Option<PathBuf> {
        self.inputs.iter().find(|(label, _)| label == wanted).map(|(_, file)| file.clone())
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.inputs.iter().map(|(_, file)| file.clone())
    }
}
