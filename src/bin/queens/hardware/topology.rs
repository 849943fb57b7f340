//! Where a logical CPU sits.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::affinity::MAX_CPUS;
use super::{entries, read};
use crate::arguments::{ranges, values};

/// A CPU whose highest clock is below this share of another's is of another kind. The favoured cores of one kind lead
/// the rest by a few hundredths.
const SAME_KIND: f64 = 0.92;

/// A logical CPU, and what the system says of its place.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Location {
    pub(crate) cpu: usize,
    pub(crate) core: Option<usize>,
    pub(crate) package: Option<usize>,
    /// On a hybrid CPU, the kind of core. Only cores of one kind should run at one speed.
    #[serde(skip)]
    pub(crate) kind: Option<String>,
    /// The first thread of its core. The core's own number will not do, since on Arm it restarts in each cluster.
    #[serde(skip)]
    pub(crate) first_sibling: Option<usize>,
}

/// A logical CPU's folder, under the root of the file system or a stand-in for it.
pub(super) fn cpu_folder(root: &Path, cpu: usize) -> PathBuf {
    root.join(format!("sys/devices/system/cpu/cpu{cpu}"))
}

/// The CPUs in a file under `/sys/devices` that lists them, as in `0-3,8`.
fn listed_cpus(root: &Path, file: &str) -> Option<Vec<usize>> {
    ranges::expand(&read(root.join("sys/devices").join(file))?, values::whole(0..=MAX_CPUS)).ok()
}

fn siblings(root: &Path, cpu: usize) -> Option<Vec<usize>> {
    listed_cpus(root, &format!("system/cpu/cpu{cpu}/topology/thread_siblings_list"))
}

/// The cores that are online. On Arm Linux, `num_cpus` gives the usable threads in place of them.
pub(super) fn cores(root: &Path) -> Option<usize> {
    let online = listed_cpus(root, "system/cpu/online")?;
    Some(online.into_iter().map(|cpu| siblings(root, cpu)).collect::<Option<BTreeSet<_>>>()?.len())
}

/// The bytes of all the caches that these CPUs use. A cache that several of them share counts once.
pub(crate) fn cache_bytes(root: &Path, cpus: &[Location]) -> u64 {
    let describe = |folder: PathBuf| {
        let kibibytes: u64 = read(folder.join("size"))?.strip_suffix('K')?.parse().ok()?;
        Some((["level", "type", "shared_cpu_list"].map(|file| read(folder.join(file))), kibibytes << 10))
    };
    let folders = cpus.iter().flat_map(|location| entries(&cpu_folder(root, location.cpu).join("cache")));
    folders.filter_map(describe).collect::<BTreeSet<_>>().into_iter().map(|(_, bytes)| bytes).sum()
}

impl Location {
    /// Whether both are threads of one core, as far as the system says.
    pub(crate) fn shares_core_with(&self, other: &Self) -> bool {
        self.first_sibling.is_some() && self.first_sibling == other.first_sibling
    }

    /// Linux gives AMD's compact cores and Intel's low-power cores no kind of their own, so their clocks set them apart.
    pub(crate) fn read_all(root: &Path, cpus: &[usize]) -> Vec<Self> {
        let gigahertz =
            |cpu| Some(read(cpu_folder(root, cpu).join("cpufreq/cpuinfo_max_freq"))?.parse::<f64>().ok()? / 1e6);
        let mut locations: Vec<_> = cpus.iter().map(|&cpu| Self::read(root, cpu)).collect();
        let mut clocked: Vec<_> = locations.iter_mut().filter_map(|it| Some((gigahertz(it.cpu)?, it))).collect();
        clocked.sort_by(|a, b| a.1.kind.cmp(&b.1.kind).then(b.0.total_cmp(&a.0)));
        for kind in clocked.chunk_by_mut(|a, b| a.1.kind == b.1.kind) {
            let fastest = kind[0].0;
            let mut leader = fastest;
            for (clock, location) in kind.iter_mut().filter(|(clock, _)| *clock < SAME_KIND * fastest) {
                if *clock < SAME_KIND * leader {
                    leader = *clock;
                }
                let name = location.kind.take().map(|name| name + " ").unwrap_or_default();
                location.kind = Some(format!("{name}up to {leader:.2} GHz"));
            }
        }
        locations
    }

    fn read(root: &Path, cpu: usize) -> Self {
        // An unknown place is given as -1.
        let number = |file| read(cpu_folder(root, cpu).join(file))?.parse::<usize>().ok();
        let intel_kinds = [("cpu_core/cpus", "performance"), ("cpu_atom/cpus", "efficiency")];
        let kind = intel_kinds.iter().find(|(file, _)| listed_cpus(root, file).is_some_and(|cpus| cpus.contains(&cpu)));
        let arm_kind =
            || number("cpu_capacity").filter(|&capacity| capacity < 900).map(|capacity| format!("capacity {capacity}"));
        Self {
            cpu,
            core: number("topology/core_id"),
            package: number("topology/physical_package_id"),
            kind: kind.map(|&(_, name)| name.to_owned()).or_else(arm_kind),
            first_sibling: siblings(root, cpu).and_then(|threads| threads.first().copied()),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [core, package] = [self.core, self.package].map(|id| id.map_or("n/a".to_owned(), |id| id.to_string()));
        write!(formatter, "CPU {} (core {core}, package {package})", self.cpu)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::put;

    /// A machine whose CPUs have these texts in this file.
    fn machine(file: &str, texts: &[impl fmt::Display]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        (0..)
            .zip(texts)
            .for_each(|(cpu, text)| put(&root, &format!("sys/devices/system/cpu/cpu{cpu}"), &[(file, text)]));
        root
    }

    #[test]
    fn sibling_threads_are_one_core() {
        let root = machine("topology/thread_siblings_list", &["0,2", "1", "0,2"]);
        assert_eq!(cores(root.path()), None);
        put(&root, "sys/devices/system/cpu", &[("online", "0-2")]);
        assert_eq!(cores(root.path()), Some(2));
        let cpus = Location::read_all(root.path(), &[0, 1, 2]);
        assert_eq!([1, 2].map(|other| cpus[0].shares_core_with(&cpus[other])), [false, true]);
        assert_eq!(cpus[0].to_string(), "CPU 0 (core n/a, package n/a)");
    }

    #[test]
    fn a_type_of_core_or_a_much_lower_clock_makes_a_kind_and_a_favoured_core_does_not() {
        let kinds = |root: &Path, cpus: &[usize]| {
            Vec::from_iter(Location::read_all(root, cpus).into_iter().map(|cpu| cpu.kind.unwrap_or_default()))
        };
        assert_eq!(kinds(machine("cpu_capacity", &[446, 1024]).path(), &[0, 1]), ["capacity 446", ""]);
        let root = machine("cpufreq/cpuinfo_max_freq", &[5100, 4900, 3300, 3250, 3800, 2500].map(|mhz| 1000 * mhz));
        assert_eq!(kinds(root.path(), &[0, 1, 2, 3]), ["", "", "up to 3.30 GHz", "up to 3.30 GHz"]);
        put(&root, "sys/devices", &[("cpu_core/cpus", "0-3"), ("cpu_atom/cpus", "4-5")]);
        assert_eq!(kinds(root.path(), &[0, 4, 5]), ["performance", "efficiency", "efficiency up to 2.50 GHz"]);
    }

    #[test]
    fn a_shared_cache_counts_once() {
        let root = machine("cache/index2/shared_cpu_list", &["0", "1"]);
        for cpu in ["cpu0", "cpu1"] {
            let files = [("index2/size", "512K"), ("index3/size", "8192K"), ("index3/shared_cpu_list", "0-1")];
            put(&root, &format!("sys/devices/system/cpu/{cpu}/cache"), &files);
        }
        let cpus = Location::read_all(root.path(), &[0, 1]);
        assert_eq!([1, 2].map(|count| cache_bytes(root.path(), &cpus[..count])), [8704 << 10, 9216 << 10]);
    }
}
