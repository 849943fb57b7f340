//! A logical CPU's clock, temperature and throttling, from the sensors that are known to be the CPU's.
//!
//! Disks, chipsets and ACPI zones report temperatures too, and are never used.

use std::fs;
use std::path::{Path, PathBuf};

use super::read;
use super::topology::{Location, cpu_folder};

/// The drivers of sensors that measure a whole package, or a whole system on a chip.
const PACKAGE_DRIVERS: [&str; 3] = ["k10temp", "zenpower", "cpu_thermal"];

/// What one CPU's sensors say. Each is `None` where the system does not offer it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Reading {
    pub(crate) megahertz: Option<f64>,
    pub(crate) celsius: Option<f64>,
    /// The times that the core or its package has been slowed for heat, since the system started.
    pub(crate) throttle_events: Option<u64>,
}

/// The files that tell of one logical CPU.
#[derive(Default)]
pub(crate) struct Sensors {
    folder: Option<PathBuf>,
    temperature: Option<PathBuf>,
}

/// A hardware monitor's driver, and its temperatures' labels and files.
struct Monitor {
    driver: String,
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
            Some(Self {
                driver: read(folder.join("name"))?,
                inputs: entries(folder).into_iter().filter_map(input).collect(),
            })
        };
        folders.iter().filter_map(monitor).collect()
    }

    fn input(&self, label: &str) -> Option<PathBuf> {
        self.inputs.iter().find(|input| input.0 == label).map(|input| input.1.clone())
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

impl Sensors {
    /// The sensors of each of these CPUs.
    pub(crate) fn find(root: &Path, locations: &[Location]) -> Vec<Self> {
        let monitors = Monitor::all(root);
        let package_of = |folder: PathBuf| read(folder.join("topology/physical_package_id"))?.parse::<usize>().ok();
        let packages =
            entries(&root.join("sys/devices/system/cpu")).into_iter().filter_map(package_of).max().unwrap_or(0) + 1;
        let sensors = |location: &Location| Self {
            folder: Some(cpu_folder(root, location.cpu)),
            temperature: intel_temperature(&monitors, location)
                .or_else(|| package_temperature(&monitors, location, packages)),
        };
        locations.iter().map(sensors).collect()
    }

    pub(crate) fn read(&self) -> Reading {
        let number = |file: Option<PathBuf>| read(file?)?.parse::<i64>().ok();
        let of_cpu = |file| number(self.folder.as_ref().map(|folder| folder.join(file)));
        let throttle_counts =
            ["thermal_throttle/core_throttle_count", "thermal_throttle/package_throttle_count"].map(of_cpu);
        Reading {
            megahertz: of_cpu("cpufreq/scaling_cur_freq").map(|kilohertz| kilohertz as f64 / 1000.0),
            celsius: number(self.temperature.clone()).map(|thousandths| thousandths as f64 / 1000.0),
            throttle_events: throttle_counts.into_iter().flatten().map(i64::unsigned_abs).reduce(u64::saturating_add),
        }
    }
}

/// Intel has a monitor for each package, with an input for the package and for each core.
fn intel_temperature(monitors: &[Monitor], location: &Location) -> Option<PathBuf> {
    let intel: Vec<_> = monitors.iter().filter(|monitor| monitor.driver == "coretemp").collect();
    let package = format!("Package id {}", location.package?);
    let monitor = intel
        .iter()
        .find(|monitor| monitor.input(&package).is_some())
        .or(intel.first().filter(|_| intel.len() == 1))?;
    location.core.and_then(|core| monitor.input(&format!("Core {core}"))).or_else(|| monitor.input(&package))
}

/// AMD has a monitor for each package or die. `Tctl` carries an offset on some models, which then offer `Tdie` too.
fn package_temperature(monitors: &[Monitor], location: &Location, packages: usize) -> Option<PathBuf> {
    let monitors: Vec<_> = monitors.iter().filter(|monitor| PACKAGE_DRIVERS.contains(&&*monitor.driver)).collect();
    let monitor = monitors
        .get(location.package.unwrap_or(0) * monitors.len() / packages)
        .filter(|_| monitors.len() >= packages)?;
    ["Tdie", "Tctl", ""].into_iter().find_map(|label| monitor.input(label))
}

#[cfg(test)]
mod tests {
    use super::super::fixture::tree;
    use super::*;

    type Files = Vec<(String, String)>;

    /// CPUs in which `place` gives each one's core and package.
    fn cpus(count: usize, place: impl Fn(usize) -> (usize, usize)) -> Files {
        let files = |cpu| {
            let values = [
                ("topology/core_id", place(cpu).0),
                ("topology/physical_package_id", place(cpu).1),
                ("cpufreq/scaling_cur_freq", 3_000_000 + 1000 * cpu),
            ];
            values.map(|(file, value)| (format!("sys/devices/system/cpu/cpu{cpu}/{file}"), value.to_string()))
        };
        (0..count).flat_map(files).collect()
    }

    fn monitor(number: usize, driver: &str, inputs: &[(&str, u32)]) -> Files {
        let file = |name: String, text: String| (format!("sys/class/hwmon/hwmon{number}/{name}"), text);
        let input = |(at, (label, celsius)): (usize, &(&str, u32))| {
            [
                file(format!("temp{}_label", at + 1), (*label).into()),
                file(format!("temp{}_input", at + 1), format!("{celsius}000")),
            ]
        };
        inputs.iter().enumerate().flat_map(input).chain([file("name".into(), driver.into())]).collect()
    }

    fn files(files: &[(&str, &str)]) -> Files {
        files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect()
    }

    fn survey<const N: usize>(parts: &[Files], cpus: [usize; N]) -> ([Location; N], [Reading; N]) {
        let root = tree(parts.concat());
        let locations = cpus.map(|cpu| Location::read(root.path(), cpu));
        let sensors = Sensors::find(root.path(), &locations);
        (locations, std::array::from_fn(|at| sensors[at].read()))
    }

    #[test]
    fn intel_cores_have_their_own_temperatures_in_each_package() {
        let machine = [
            cpus(8, |cpu| (cpu % 2 * 4, cpu / 2 % 2)),
            monitor(0, "acpitz", &[("", 27)]),
            monitor(1, "coretemp", &[("Package id 1", 71), ("Core 0", 70)]),
            monitor(2, "coretemp", &[("Package id 0", 62), ("Core 0", 60), ("Core 4", 61)]),
            files(&[("sys/devices/system/cpu/cpu5/thermal_throttle/core_throttle_count", "3")]),
        ];
        let (locations, readings) = survey(&machine, [0, 5, 2, 7]);
        assert_eq!(locations[1].to_string(), "CPU 5 (core 4, package 0)");
        assert_eq!(readings.map(|reading| reading.celsius), [60.0, 61.0, 70.0, 71.0].map(Some));
        assert_eq!(readings[1], Reading { megahertz: Some(3005.0), celsius: Some(61.0), throttle_events: Some(3) });
    }

    #[test]
    fn amd_cores_share_the_die_temperature_without_its_offset() {
        let machine = [
            cpus(4, |cpu| (cpu, 0)),
            monitor(0, "nvme", &[("Composite", 40)]),
            monitor(1, "k10temp", &[("Tctl", 85), ("Tdie", 65)]),
        ];
        assert_eq!(survey(&machine, [0, 3]).1.map(|reading| reading.celsius), [Some(65.0); 2]);
    }

    #[test]
    fn hybrid_cores_are_told_apart() {
        let intel = [
            cpus(6, |cpu| (cpu, 0)),
            files(&[("sys/devices/cpu_core/cpus", "0-3"), ("sys/devices/cpu_atom/cpus", "4-5")]),
        ];
        assert_eq!(survey(&intel, [3, 4]).0.map(|location| location.kind.unwrap()), ["performance", "efficiency"]);
        let arm = [files(&[
            ("sys/devices/system/cpu/cpu0/cpu_capacity", "446"),
            ("sys/devices/system/cpu/cpu4/cpu_capacity", "1024"),
        ])];
        assert_eq!(survey(&arm, [0, 4]).0.map(|location| location.kind), [Some("capacity 446".to_owned()), None]);
    }

    #[test]
    fn each_of_256_cpus_finds_its_package() {
        let machine = [
            cpus(256, |cpu| (cpu % 64, cpu / 64 % 2)),
            monitor(9, "k10temp", &[("Tctl", 55), ("Tccd1", 50)]),
            monitor(10, "k10temp", &[("Tctl", 66)]),
        ];
        let (locations, readings) = survey(&machine, [0, 64, 128, 255]);
        assert_eq!(locations[3].to_string(), "CPU 255 (core 63, package 1)");
        assert_eq!(readings.map(|reading| reading.celsius), [55.0, 66.0, 55.0, 66.0].map(Some));
    }

    #[test]
    fn a_machine_without_cpu_sensors_reports_nothing() {
        let (locations, readings) =
            survey(&[monitor(0, "acpitz", &[("", 27)]), monitor(1, "amdgpu", &[("edge", 50)])], [0]);
        assert_eq!(locations[0].to_string(), "CPU 0 (core n/a, package n/a)");
        assert_eq!(readings, [Reading::default()]);
    }
}
