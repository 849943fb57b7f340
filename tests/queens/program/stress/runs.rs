//! `queens stress`, as a user runs it. Wrong answers are injected in the supervisor's own tests.

use crate::common::refusal;

#[cfg(unix)]
#[test]
fn an_interrupted_run_reports_each_cpu_and_logs_what_ran() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("stress.log");
    std::fs::write(&log, "an earlier run froze mid-li").unwrap();
    let arguments = ["--duration", "forever", "--mode", "cycle", "--dwell", "30ms", "--format", "json", "--log"];
    let mut child = crate::common::start(&[&["stress"], &arguments[..], &[log.to_str().unwrap()]].concat());
    // A line repeats once every CPU has had its turn.
    let text = || std::fs::read_to_string(&log).unwrap();
    let activities = || -> Vec<String> {
        text().lines().filter_map(|line| Some(line.split_once(" running ")?.1.to_owned())).collect()
    };
    crate::common::wait_until(&mut child, || {
        activities().split_first().is_some_and(|(first, rest)| rest.contains(first))
    });
    crate::common::signal(&child, "INT");

    let output = child.wait_with_output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(report["verdict"] == "pass" && report["faults"] == serde_json::json!([]), "{report}");
    assert!(
        report["cpus"].as_array().unwrap().iter().all(|cpu| cpu["cpu"].is_u64() && cpu["checks"].as_u64() > Some(0))
    );
    assert!(
        text().starts_with("an earlier run froze mid-li\n2") && text().lines().last().unwrap().contains("PASS so far")
    );
    assert!(activities()[0].starts_with("workload scalar on CPU "));
}

#[test]
fn bad_input_is_refused_before_the_load_starts() {
    assert!(refusal(&["stress", "--cpus", "60000"], 2).contains("affinity"));
    assert!(refusal(&["stress", "--cpus", "3-1"], 2).contains("0-3,8"));
    for duration in ["0", "-5s", "soon"] {
        assert!(refusal(&["stress", "--duration", duration], 2).contains("forever"));
    }
    assert!(refusal(&["stress", "--log", "Cargo.toml/stress.log"], 3).contains("cannot write"));
}

#[test]
fn flags_that_cannot_be_met_are_refused() {
    assert!(refusal(&["stress", "--memory", "120%"], 2).contains("80%"));
    assert!(refusal(&["stress", "--memory", "100"], 2).contains("at least"));
    assert!(refusal(&["stress", "--min-speed", "0.8"], 2).contains("85%"));
    assert!(refusal(&["stress", "--shuffle"], 2).contains("--mode cycle"));
    assert!(refusal(&["stress", "--output-dir", "Cargo.toml/report"], 3).contains("cannot write"));
}

#[test]
fn a_log_whose_last_run_never_ended_says_what_was_running() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("stress.log");
    let frozen = "2026-01-02T03:04:05.678Z running workload float on CPU 12 (core 6, package 0); 9 checks so far\n\
                  2026-01-02T03:04:06.000Z running workload join on CPU 1\0\0";
    std::fs::write(&log, frozen).unwrap();
    let arguments = ["stress", "--duration", "1ms", "--workload", "scalar", "--log", log.to_str().unwrap()];
    let warnings = || crate::common::stderr(&crate::common::queens(&arguments).success());
    assert!(warnings().contains("At 2026-01-02T03:04:05.678Z it was running workload float on CPU 12 (core 6"));
    assert!(!warnings().contains("never ended"));
}

/// Real workers are harmed from outside.
#[cfg(target_os = "linux")]
mod workers {
    use std::fs;
    use std::process::{Child, Command};
    use std::time::{Duration, Instant};

    use serde_json::Value;

    /// A test of one CPU, with its report in a folder.
    struct Run {
        child: Child,
        cpu: u64,
        folder: tempfile::TempDir,
    }

    impl Run {
        fn start(more: &[&str]) -> Self {
            let status = fs::read_to_string("/proc/self/status").unwrap();
            let allowed = status.lines().find(|line| line.starts_with("Cpus_allowed_list")).unwrap();
            let cpu = allowed.rsplit(['\t', ',', '-']).next().unwrap();
            let folder = tempfile::tempdir().unwrap();
            let arguments = ["stress", "--cpus", cpu, "--workload", "scalar", "--unit", "0", "--output-dir"];
            let child = crate::common::start(&[&arguments[..], &[folder.path().to_str().unwrap()], more].concat());
            Self { child, cpu: cpu.parse().unwrap(), folder }
        }

        /// Waits for a worker that has run some pieces, which a retest's worker never does.
        fn worker(&mut self, other_than: &str) -> String {
            let children = format!("/proc/{0}/task/{0}/children", self.child.id());
            let writes = |worker: &str| {
                let io = fs::read_to_string(format!("/proc/{worker}/io")).ok()?;
                io.lines().find_map(|line| line.strip_prefix("syscw: ")?.parse::<u64>().ok())
            };
            let mut found = None;
            crate::common::wait_until(&mut self.child, || {
                let workers = fs::read_to_string(&children).unwrap();
                let mut workers = workers.split_whitespace().map(str::to_owned);
                found = workers.find(|worker| worker != other_than && writes(worker) > Some(12));
                found.is_some()
            });
            found.unwrap()
        }

        fn file(&self, name: &str) -> String {
            fs::read_to_string(self.folder.path().join(name)).unwrap()
        }

        fn report(&mut self, exit_code: i32) -> Value {
            assert_eq!(self.child.wait().unwrap().code(), Some(exit_code), "{}", self.file("stress.md"));
            serde_json::from_str(&self.file("stress.json")).unwrap()
        }
    }

    impl Drop for Run {
        fn drop(&mut self) {
            self.child.kill().and_then(|()| self.child.wait()).unwrap();
        }
    }

    fn signal(name: &str, processes: &str) {
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {processes}")]).status().unwrap().success());
    }

    #[test]
    fn a_worker_that_dies_of_a_signal_is_a_crash_of_its_cpu() {
        for name in ["SEGV", "ILL", "BUS", "ABRT"] {
            let mut run = Run::start(&[]);
            signal(name, &run.worker(""));
            let report = run.report(1);
            let fault = &report["faults"][0];
            assert!(fault["cpu"] == run.cpu && fault["kind"] == "crash" && fault["attributed"] == true, "{report}");
            assert!(fault["actual"].as_str().unwrap().contains(name) && fault["retests"][0]["passed"] == true);
            assert!(report["machine"]["model"].is_string() && report["date"].is_string());
            assert!(run.file("stress.md").contains(&format!("FAULT on CPU {}", run.cpu)));
            assert!(run.file("stress.svg").contains("fault"));
            assert!(run.file("samples.csv").starts_with("seconds,cpu,workload,speed,mhz,celsius,"));
        }
    }

    #[test]
    fn a_worker_that_is_stopped_for_good_is_a_hang() {
        let mut run = Run::start(&[]);
        signal("STOP", &run.worker(""));
        let report = run.report(1);
        assert!(report["faults"][0]["cpu"] == run.cpu && report["faults"][0]["kind"] == "hang", "{report}");
    }

    #[test]
    fn keeping_going_starts_a_new_worker() {
        let mut run = Run::start(&["--keep-going"]);
        let first = run.worker("");
        signal("SEGV", &first);
        run.worker(&first);
        crate::common::signal(&run.child, "INT");
        assert_eq!(run.report(1)["faults"].as_array().unwrap().len(), 1);
    }

    #[test]
    fn a_signal_to_the_whole_test_is_no_fault() {
        let mut run = Run::start(&[]);
        let worker = run.worker("");
        signal("TERM", &format!("{worker} {}", run.child.id()));
        assert_eq!(run.report(143)["faults"], serde_json::json!([]));
    }

    #[test]
    fn not_even_a_stopped_worker_outlives_the_supervisor() {
        let mut run = Run::start(&[]);
        let worker = run.worker("");
        signal("STOP", &worker);
        run.child.kill().unwrap();
        let killed = Instant::now();
        while fs::read_to_string(format!("/proc/{worker}/stat")).is_ok_and(|stat| !stat.contains(") Z ")) {
            assert!(killed.elapsed() < Duration::from_secs(60));
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    #[test]
    fn time_spent_suspended_does_not_count() {
        let started = Instant::now();
        let mut run = Run::start(&["--duration", "2s"]);
        let everyone = format!("{} {}", run.worker(""), run.child.id());
        signal("STOP", &everyone);
        std::thread::sleep(Duration::from_secs(2));
        signal("CONT", &everyone);
        let report = run.report(0);
        assert!(started.elapsed() > Duration::from_millis(3900));
        assert!(report["cpus"][0]["checked_seconds"].as_f64().unwrap() < report["seconds"].as_f64().unwrap() + 1.0);
    }
}
