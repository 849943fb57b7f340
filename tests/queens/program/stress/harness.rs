//! Starts a stress test, and finds its worker and its files.

use std::fs;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::common::QUEENS;

/// The first and the last CPU in the affinity.
pub fn cpus() -> [String; 2] {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let list = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap().trim();
    [list.split([',', '-']).next(), list.rsplit([',', '-']).next()].map(|cpu| cpu.unwrap().to_owned())
}

/// A test of one CPU, in small pieces.
pub fn stress(more: &[&str]) -> Command {
    let mut command = Command::new(QUEENS);
    command.args(["stress", "--cpus", &cpus()[0], "--workload", "scalar", "--unit", "0"]).args(more);
    command
}

pub fn send(signal: i32, process: u32) {
    // SAFETY: the call touches no memory.
    assert_eq!(unsafe { libc::kill(process.cast_signed(), signal) }, 0);
}

pub fn eventually<T>(mut happened: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        match happened() {
            Some(outcome) => return outcome,
            None => assert!(started.elapsed() < Duration::from_secs(60), "it never happened"),
        }
        sleep(Duration::from_millis(10));
    }
}

/// A worker writes twice for each piece.
pub fn writes(worker: u32) -> Option<u64> {
    let io = fs::read_to_string(format!("/proc/{worker}/io")).ok()?;
    io.lines().find_map(|line| line.strip_prefix("syscw: ")?.parse().ok())
}

/// A running test, with its report in a folder.
pub struct Run {
    pub child: Child,
    pub folder: TempDir,
}

impl Run {
    pub fn start(command: &mut Command) -> Self {
        let folder = TempDir::new().unwrap();
        Self { child: crate::common::spawn(command.arg("--output-dir").arg(folder.path())), folder }
    }

    pub fn path(&self) -> &str {
        self.folder.path().to_str().unwrap()
    }

    pub fn worker_after(&self, pieces: u64) -> u32 {
        let children = || fs::read_to_string(format!("/proc/{0}/task/{0}/children", self.child.id())).unwrap();
        // Workers that have ended stay on the list for a while, ahead of the newest.
        let newest = || children().split_whitespace().last()?.parse().ok();
        eventually(|| newest().filter(|&worker| writes(worker) >= Some(2 * pieces)))
    }

    /// Waits until the worker's speed is known.
    pub fn worker(&self) -> u32 {
        self.worker_after(15)
    }

    pub fn file(&self, name: &str) -> String {
        eventually(|| fs::read_to_string(self.folder.path().join(name)).ok())
    }

    /// Waits until the run has lasted this long by its own clock.
    pub fn reach(&self, seconds: usize) {
        eventually(|| (self.file("samples.csv").lines().count() > seconds).then_some(()));
    }

    pub fn interrupt(&mut self) -> Value {
        send(libc::SIGINT, self.child.id());
        self.child.wait().unwrap();
        self.report()
    }

    pub fn report(&self) -> Value {
        serde_json::from_str(&self.file("stress.json")).unwrap()
    }

    pub fn ends_with(&mut self, exit_code: i32) -> Value {
        let status = self.child.wait().unwrap();
        assert_eq!(status.code(), Some(exit_code), "{:?}", fs::read_to_string(self.folder.path().join("stress.md")));
        self.report()
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
