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
    root: PathBuf,
    cpus: Vec<usize>,
    thermometers: Thermometers,
}

impl Sensors {
    pub(crate) fn find(root: &Path, locations: &[Location]) -> Self {
        let cpus = locations.iter().map(|location| location.cpu).collect();
        Self { root: root.to_owned(), cpus, thermometers: Thermometers::find(root, locations) }
    }

    pub(crate) fn read(&self) -> Readings {
        let Thermometers { all, by_cpu } = &self.thermometers;
        let celsius: HashMap<_, _> = all.iter().filter_map(|file| Some((file, thousandths(file)?))).collect();
        let stat = read(self.root.join("proc/stat")).unwrap_or_default();
        let reading = |(&cpu, temperatures): (&usize, &Vec<PathBuf>)| {
            let events = |file| read(cpu_folder(&self.root, cpu).join("thermal_throttle").join(file))?.parse().ok();
            let events = ["core_throttle_count", "package_throttle_count"].into_iter().filter_map(events);
            Reading {
                celsius: temperatures.iter().filter_map(|file| celsius.get(file).copied()).reduce(f64::max),
                throttle_events: events.reduce(u64::saturating_add),
                demand: Demand::of(cpu, &stat),
            }
        };
        let hottest = celsius.iter().max_by(|a, b| a.1.total_cmp(b.1));
        let hottest = hottest.map(|(file, &celsius)| Temperature { sensor: thermometers::name_of(file), celsius });
        Readings { cpus: self.cpus.iter().zip(by_cpu).map(reading).collect(), hottest }
    }

    fn megahertz(&self, place: usize) -> Option<f64> {
        thousandths(&cpu_folder(&self.root, self.cpus[place]).join("cpufreq/scaling_cur_freq"))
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
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MemoryErrors {
    pub(crate) corrected_errors: Option<u64>,
    pub(crate) uncorrected_errors: Option<u64>,
}

impl MemoryErrors {
    pub(crate) fn read(root: &Path) -> Self {
        let controllers = entries(&root.join("sys/devices/system/edac/mc"));
        let counts = |file| controllers.iter().filter_map(move |folder| read(folder.join(file))?.parse().ok());
        let total = |file| counts(file).reduce(u64::saturating_add);
        Self { corrected_errors: total("ce_count"), uncorrected_errors: total("ue_count") }
    }

    pub(crate) fn since(self, before: Self) -> Self {
        // A count that has fallen was reset, so all that it holds is new.
        let rise = |count: fn(Self) -> Option<u64>| count(self)?.checked_sub(count(before)?).or(count(self));
        Self { corrected_errors: rise(|it| it.corrected_errors), uncorrected_errors: rise(|it| it.uncorrected_errors) }
    }
}

/// Linux gives clocks in kilohertz, and temperatures in thousandths of a degree.
fn thousandths(file: &Path) -> Option<f64> {
    Some(read(file)?.parse::<i64>().ok()? as f64 / 1000.0)
}

#[cfg(test)]
mod tests {
    use tempfile::{TempDir, tempdir};

    use super::*;
    use crate::hardware::put;

    /// A monitor's driver, and the label and the temperature of each of its inputs.
    type Monitor<'a> = (&'a str, &'a [(&'a str, u32)]);

    /// `place` gives each CPU's core and package. The monitors start at `hwmon9`, so that their names sort wrongly.
    fn machine(cpus: usize, place: fn(usize) -> (usize, usize), monitors: &[Monitor]) -> TempDir {
        let root = tempdir().unwrap();
        for cpu in 0..cpus {
            let files = [("core_id", place(cpu).0), ("physical_package_id", place(cpu).1)];
            put(&root, &format!("sys/devices/system/cpu/cpu{cpu}/topology"), &files);
        }
        for (number, &(driver, inputs)) in (9..).zip(monitors) {
            let write = |name: &str, text: &str| put(&root, &format!("sys/class/hwmon/hwmon{number}"), &[(name, text)]);
            write("name", driver);
            for (input, (label, celsius)) in (1..).zip(inputs) {
                write(&format!("temp{input}_label"), label);
                write(&format!("temp{input}_input"), &format!("{celsius}000"));
            }
        }
        root
    }

    fn sensors(root: &TempDir, cpus: &[usize]) -> Sensors {
        Sensors::find(root.path(), &Location::read_all(root.path(), cpus))
    }

    /// The temperatures of these CPUs, and what `--max-temp` sees when only they are under test.
    fn heat(root: &TempDir, cpus: &[usize]) -> String {
        let Readings { cpus, hottest: Some(hottest) } = sensors(root, cpus).read() else { panic!("no sensor") };
        let celsius = Vec::from_iter(cpus.iter().map(|reading| reading.celsius.unwrap()));
        format!("{celsius:.0?}, {}: {}", hottest.sensor, hottest.celsius)
    }

    #[test]
    fn amd_cores_share_the_hottest_die_of_their_package_without_its_offset() {
        let dies = [50, 68, 71, 52].map(|celsius| [("Tctl", celsius + 27), ("Tdie", celsius)]);
        let monitor_for_each_die = machine(4, |cpu| (cpu, cpu / 2), &dies.each_ref().map(|die| ("k10temp", &die[..])));
        assert_eq!(heat(&monitor_for_each_die, &[0, 3]), "[68, 71], k10temp Tdie (hwmon11): 71");
        assert_eq!(heat(&monitor_for_each_die, &[0]), "[68], k10temp Tdie (hwmon11): 71");
        let first: Monitor = ("k10temp", &[("Tctl", 70), ("Tccd1", 55), ("Tccd2", 88)]);
        let monitors = [first, ("k10temp", &[("Tctl", 66)]), ("nvme", &[("Composite", 99)])];
        let input_for_each_die = machine(256, |cpu| (cpu % 64, cpu / 64 % 2), &monitors);
        assert_eq!(heat(&input_for_each_die, &[0, 64, 128, 255]), "[88, 66, 88, 66], k10temp Tccd2 (hwmon9): 88");
    }

    #[test]
    fn every_cluster_of_an_arm_chip_is_watched() {
        let heat_with = |monitors: &[Monitor]| heat(&machine(1, |_| (0, 0), monitors), &[0]);
        let clusters: [Monitor; 3] = [("little0", &[("", 50)]), ("bigcore1", &[("", 83)]), ("gpu", &[("", 99)])];
        assert_eq!(heat_with(&clusters), "[83], bigcore1 (hwmon10): 83");
        assert_eq!(heat_with(&[("cpu_thermal", &[("", 45), ("", 77), ("", 60)])]), "[77], cpu_thermal (hwmon9): 77");
        let without_monitors = tempdir().unwrap();
        put(&without_monitors, "sys/class/thermal/thermal_zone0", &[("type", "cluster1-thermal"), ("temp", "91000")]);
        put(&without_monitors, "sys/class/thermal/thermal_zone1", &[("type", "modem-thermal"), ("temp", "95000")]);
        assert_eq!(heat(&without_monitors, &[0]), "[91], cluster1-thermal (thermal_zone0): 91");
    }

    #[test]
    fn an_intel_core_has_its_own_temperature_or_else_its_package_s() {
        for label in ["Package id 1", "Physical id 1"] {
            let second: Monitor = ("coretemp", &[(label, 90), ("Core 0", 70)]);
            let first: Monitor = ("coretemp", &[("Package id 0", 62), ("Core 0", 60), ("Core 4", 61)]);
            let root = machine(8, |cpu| (cpu % 2 * 4, cpu / 2 % 2), &[second, first, ("acpitz", &[("", 99)])]);
            assert_eq!(heat(&root, &[0, 5, 2, 7]), format!("[60, 61, 70, 90], coretemp {label} (hwmon9): 90"));
            assert_eq!(heat(&root, &[0]), format!("[60], coretemp {label} (hwmon9): 90"));
        }
    }

    #[test]
    fn a_cpu_has_only_the_readings_that_the_system_offers() {
        let root = machine(2, |cpu| (cpu, 0), &[("acpitz", &[("", 27)]), ("amdgpu", &[("edge", 50)])]);
        let files = [("thermal_throttle/core_throttle_count", 3), ("cpufreq/scaling_cur_freq", 3_005_000)];
        put(&root, "sys/devices/system/cpu/cpu1", &files);
        put(&root, "proc", &[("stat", "cpu  9 9 9 9 9 9 9 9 9 9\ncpu1 100 20 3 5000 600 0 4 70 50 0")]);
        let (sensors, demand) = (sensors(&root, &[0, 1]), Some(Demand { wanted: 197, stolen: 70, idle: 5600 }));
        assert_eq!(
            sensors.read().cpus,
            [Reading::default(), Reading { celsius: None, throttle_events: Some(3), demand }]
        );
        assert_eq!([0, 1].map(|place| sensors.megahertz(place)), [None, Some(3005.0)]);
    }

    #[test]
    fn errors_are_summed_over_the_memory_controllers() {
        let root = tempdir().unwrap();
        let errors = |corrected_errors, uncorrected_errors| MemoryErrors { corrected_errors, uncorrected_errors };
        assert_eq!(MemoryErrors::read(root.path()), errors(None, None));
        let files = [("mc0/ce_count", "3"), ("mc0/ue_count", "9"), ("mc1/ce_count", "4"), ("power/control", "auto")];
        put(&root, "sys/devices/system/edac/mc", &files);
        assert_eq!(MemoryErrors::read(root.path()).since(errors(Some(5), Some(20))), errors(Some(2), Some(9)));
    }
}
