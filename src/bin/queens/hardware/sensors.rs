//! The logical CPUs' clocks, temperatures, throttling and stolen time, and the memory's errors.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{io, thread};

use serde::{Deserialize, Serialize};

use super::processes::Demand;
use super::thermometers::{self, Thermometers};
use super::topology::{Location, cpu_folder};
use super::{entries, read};

/// What one CPU's sensors say. Each is `None` where the system does not offer it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Reading {
    pub(crate) celsius: Option<f64>,
    /// The times that the core or its package has been slowed for heat, since the system started.
    pub(crate) throttle_events: Option<u64>,
    pub(crate) demand: Option<Demand>,
}

pub(crate) struct Readings {
    pub(crate) cpus: Vec<Reading>,
    /// The highest temperature of any core, die, cluster or package, whether or not its CPUs were asked about.
    pub(crate) hottest: Option<Temperature>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Temperature {
    pub(crate) sensor: String,
    pub(crate) celsius: f64,
}

/// What [`Sensors::watch`] sends.
pub(crate) enum Sensed {
    Heat(Readings),
    /// The clock of the CPU at this place in the list, in megahertz.
    Clock(usize, Option<f64>),
}

/// The files that tell of some logical CPUs.
#[derive(Clone, Default)]
pub(crate) struct Sensors {
    cpus: Vec<CpuFiles>,
    all_temperatures: Vec<PathBuf>,
    stat: PathBuf,
}

#[derive(Clone)]
struct CpuFiles {
    cpu: usize,
    folder: PathBuf,
    /// The CPU's temperature is the highest of these.
    temperatures: Vec<PathBuf>,
}

impl Sensors {
    pub(crate) fn find(root: &Path, locations: &[Location]) -> Self {
        let thermometers = Thermometers::find(root);
        let files = |location: &Location| CpuFiles {
            cpu: location.cpu,
            folder: cpu_folder(root, location.cpu),
            temperatures: thermometers.of_cpu(location),
        };
        Self {
            cpus: locations.iter().map(files).collect(),
            all_temperatures: thermometers.all(),
            stat: root.join("proc/stat"),
        }
    }

    pub(crate) fn read(&self) -> Readings {
        let celsius: HashMap<_, _> =
            self.all_temperatures.iter().filter_map(|file| Some((file, thousandths(file)?))).collect();
        let stat = read(&self.stat).unwrap_or_default();
        let reading = |CpuFiles { cpu, folder, temperatures }: &CpuFiles| {
            let events = |file| read(folder.join("thermal_throttle").join(file))?.parse().ok();
            let events = ["core_throttle_count", "package_throttle_count"].into_iter().filter_map(events);
            Reading {
                celsius: temperatures.iter().filter_map(|file| celsius.get(file).copied()).reduce(f64::max),
                throttle_events: events.reduce(u64::saturating_add),
                demand: Demand::of(*cpu, &stat),
            }
        };
        let hottest = celsius.iter().max_by(|a, b| a.1.total_cmp(b.1));
        let hottest = hottest.map(|(file, &celsius)| Temperature { sensor: thermometers::name_of(file), celsius });
        Readings { cpus: self.cpus.iter().map(reading).collect(), hottest }
    }

    fn megahertz(&self, place: usize) -> Option<f64> {
        thousandths(&self.cpus[place].folder.join("cpufreq/scaling_cur_freq"))
    }

    /// Reads the heat now, and everything once in each `interval` for as long as the receiver lives.
    ///
    /// The clocks have a thread of their own, since some kernels sleep for about 16 ms in the reading of each.
    pub(crate) fn watch(&self, interval: Duration) -> io::Result<Receiver<Sensed>> {
        let (sender, receiver) = mpsc::channel();
        let _ = sender.send(Sensed::Heat(self.read()));
        let repeat = |reads: usize, read: fn(&Self, usize) -> Sensed| {
            let (sensors, sender) = (self.clone(), sender.clone());
            thread::Builder::new().spawn(move || {
                let mut started = Instant::now();
                while (0..reads).all(|place| sender.send(read(&sensors, place)).is_ok()) {
                    thread::sleep(interval.saturating_sub(started.elapsed()));
                    started = Instant::now();
                }
            })
        };
        repeat(1, |sensors, _| Sensed::Heat(sensors.read()))?;
        repeat(self.cpus.len(), |sensors, place| Sensed::Clock(place, sensors.megahertz(place)))?;
        Ok(receiver)
    }
}

/// The errors that Linux's EDAC has counted, over all memory controllers.
///
/// A count of zero clears nothing. Linux may ask the CPU for corrected errors only every five minutes, and its collector
/// (`CONFIG_RAS_CEC`) can keep the first errors in a page from EDAC.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MemoryErrors {
    pub(crate) corrected: Option<u64>,
    pub(crate) uncorrected: Option<u64>,
}

impl MemoryErrors {
    pub(crate) fn since(self, before: Self) -> Self {
        // A count that has fallen was reset, so all that it holds is new.
        let rise = |now: Option<u64>, before: Option<u64>| now?.checked_sub(before?).or(now);
        Self {
            corrected: rise(self.corrected, before.corrected),
            uncorrected: rise(self.uncorrected, before.uncorrected),
        }
    }
}

pub(crate) fn memory_errors(root: &Path) -> MemoryErrors {
    let controllers = entries(&root.join("sys/devices/system/edac/mc"));
    let total = |file| {
        controllers.iter().filter_map(|folder| read(folder.join(file))?.parse().ok()).reduce(u64::saturating_add)
    };
    MemoryErrors { corrected: total("ce_count"), uncorrected: total("ue_count") }
}

/// Linux gives clocks in kilohertz, and temperatures in thousandths of a degree.
fn thousandths(file: &Path) -> Option<f64> {
    Some(read(file)?.parse::<i64>().ok()? as f64 / 1000.0)
}

#[cfg(test)]
mod tests {
    use super::super::tree;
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
        let readings = Sensors::find(root.path(), &locations).read();
        (locations, readings.cpus.try_into().unwrap())
    }

    /// What `--max-temp` sees when only CPU 0 is under test.
    fn hottest(parts: &[Files]) -> String {
        let root = tree(parts.concat());
        let hottest = Sensors::find(root.path(), &[Location::read(root.path(), 0)]).read().hottest.unwrap();
        format!("{}: {}", hottest.sensor, hottest.celsius)
    }

    #[test]
    fn every_die_of_an_amd_package_is_watched() {
        let die = |number, celsius| monitor(number, "k10temp", &[("Tctl", celsius + 27), ("Tdie", celsius)]);
        let monitor_for_each_die = [cpus(4, |cpu| (cpu, cpu / 2)), die(0, 50), die(1, 68), die(2, 71), die(3, 52)];
        assert_eq!(survey(&monitor_for_each_die, [0, 3]).1.map(|reading| reading.celsius), [Some(68.0), Some(71.0)]);
        assert_eq!(hottest(&monitor_for_each_die), "k10temp Tdie (hwmon2): 71");
        let input_for_each_die = [monitor(0, "k10temp", &[("Tctl", 70), ("Tccd1", 55), ("Tccd2", 88)])];
        assert_eq!(hottest(&input_for_each_die), "k10temp Tccd2 (hwmon0): 88");
    }

    #[test]
    fn every_cluster_of_an_arm_chip_is_watched() {
        let zones =
            [("littlecore_thermal", 50), ("bigcore0_thermal", 60), ("bigcore1_thermal", 83), ("gpu_thermal", 99)];
        let monitors: Vec<_> =
            (0..).zip(zones).map(|(at, (name, celsius))| monitor(at, name, &[("", celsius)])).collect();
        assert_eq!(hottest(&monitors), "bigcore1_thermal (hwmon2): 83");
        assert_eq!(hottest(&[monitor(0, "cpu_thermal", &[("", 45), ("", 77), ("", 60)])]), "cpu_thermal (hwmon0): 77");
        let without_monitors = files(&[
            ("sys/class/thermal/thermal_zone0/type", "cluster1-thermal"),
            ("sys/class/thermal/thermal_zone0/temp", "91000"),
            ("sys/class/thermal/thermal_zone1/type", "modem-thermal"),
            ("sys/class/thermal/thermal_zone1/temp", "95000"),
        ]);
        assert_eq!(hottest(&[without_monitors]), "cluster1-thermal (thermal_zone0): 91");
    }

    #[test]
    fn an_intel_package_is_watched_beside_the_core_under_test() {
        for label in ["Package id 0", "Physical id 0"] {
            let machine = [cpus(2, |cpu| (cpu, 0)), monitor(0, "coretemp", &[(label, 90), ("Core 0", 60)])];
            assert_eq!(survey(&machine, [0, 1]).1.map(|reading| reading.celsius), [Some(60.0), Some(90.0)]);
            assert_eq!(hottest(&machine), format!("coretemp {label} (hwmon0): 90"));
        }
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
        assert_eq!(readings[1], Reading { celsius: Some(61.0), throttle_events: Some(3), demand: None });
        assert_eq!(Sensors::find(tree(machine.concat()).path(), &locations).megahertz(1), Some(3005.0));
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
    fn errors_are_summed_over_the_memory_controllers() {
        let files = [("mc0/ce_count", "3"), ("mc0/ue_count", "9"), ("mc1/ce_count", "4"), ("power/control", "auto")];
        let root = tree(files.map(|(file, text)| (format!("sys/devices/system/edac/mc/{file}"), text)));
        let errors = |corrected, uncorrected| MemoryErrors { corrected, uncorrected };
        assert_eq!(memory_errors(root.path()), errors(Some(7), Some(9)));
        assert_eq!(memory_errors(root.path()).since(errors(Some(5), Some(20))), errors(Some(2), Some(9)));
        assert_eq!(memory_errors(&root.path().join("nowhere")), errors(None, None));
    }

    #[test]
    fn stolen_time_is_part_of_the_time_that_a_cpu_wanted() {
        let stat = files(&[("proc/stat", "cpu  9 9 9 9 9 9 9 9 9 9\ncpu1 100 20 3 5000 600 0 4 70 50 0")]);
        let demand = Demand { wanted: 197, stolen: 70, idle: 5600 };
        assert_eq!(survey(&[stat], [0, 1]).1.map(|it| it.demand), [None, Some(demand)]);
    }

    #[test]
    fn a_machine_without_cpu_sensors_reports_nothing() {
        let (locations, readings) =
            survey(&[monitor(0, "acpitz", &[("", 27)]), monitor(1, "amdgpu", &[("edge", 50)])], [0]);
        assert_eq!(locations[0].to_string(), "CPU 0 (core n/a, package n/a)");
        assert_eq!(readings, [Reading::default()]);
    }
}
