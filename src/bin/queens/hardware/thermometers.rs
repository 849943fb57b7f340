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

pub(super) enum Thermometers {
    /// A monitor for each package or die, with an input for the whole and one for each core.
    Intel(Vec<Monitor>),
    /// A monitor for each package, or on some models for each die.
    Amd { monitors: Vec<Monitor>, packages: usize },
    /// Linux does not say which CPUs a zone is near, so each stands for all of them.
    Zones(Vec<PathBuf>),
}

impl Thermometers {
    pub(super) fn find(root: &Path) -> Self {
        let monitors = Monitor::all(root);
        let driven_by = |names: &[&str]| -> Vec<_> {
            monitors.iter().filter(|monitor| names.contains(&&*monitor.name)).cloned().collect()
        };
        let intel = driven_by(&["coretemp"]);
        let amd = driven_by(&["k10temp", "zenpower"]);
        if !intel.is_empty() {
            Self::Intel(intel)
        } else if !amd.is_empty() {
            let package_of = |folder: PathBuf| read(folder.join("topology/physical_package_id"))?.parse::<usize>().ok();
            let last_package = entries(&root.join("sys/devices/system/cpu")).into_iter().filter_map(package_of).max();
            Self::Amd { monitors: amd, packages: last_package.unwrap_or(0) + 1 }
        } else {
            // Zones of one name share a monitor, and some drivers give their zones no monitor at all.
            let monitored = monitors.iter().filter(|monitor| is_cpu_zone(&monitor.name)).flat_map(Monitor::files);
            let zones = entries(&root.join("sys/class/thermal")).into_iter();
            let zones = zones.filter(|zone| read(zone.join("type")).is_some_and(|name| is_cpu_zone(&name)));
            Self::Zones(monitored.chain(zones.map(|zone| zone.join("temp"))).collect())
        }
    }

    pub(super) fn all(&self) -> Vec<PathBuf> {
        match self {
            Self::Intel(monitors) => monitors.iter().flat_map(Monitor::files).collect(),
            Self::Amd { monitors, .. } => monitors.iter().flat_map(amd_files).collect(),
            Self::Zones(files) => files.clone(),
        }
    }

    /// The files whose highest temperature stands for this CPU's.
    pub(super) fn of_cpu(&self, location: &Location) -> Vec<PathBuf> {
        match self {
            Self::Intel(monitors) => intel_file(monitors, location).into_iter().collect(),
            Self::Amd { monitors, packages } if monitors.len() >= *packages => {
                let mut by_package = monitors.chunks(monitors.len() / packages);
                by_package.nth(location.package.unwrap_or(0)).into_iter().flatten().flat_map(amd_files).collect()
            }
            Self::Amd { .. } => Vec::new(),
            Self::Zones(files) => files.clone(),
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
pub(super) struct Monitor {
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
