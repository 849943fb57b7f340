//! `queens stress`, as a user runs it. Faults are injected in the library's own tests.
#![cfg(feature = "cli")]

mod common;

use common::refusal;

#[cfg(unix)]
#[test]
fn an_interrupted_run_reports_each_cpu_and_logs_what_ran() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("stress.log");
    std::fs::write(&log, "an earlier run froze mid-li").unwrap();
    let arguments = ["--duration", "forever", "--mode", "cycle", "--dwell", "30ms", "--format", "json", "--log"];
    let mut child = common::start(&[&["stress"], &arguments[..], &[log.to_str().unwrap()]].concat());
    // A line repeats once every CPU has had its turn.
    let text = || std::fs::read_to_string(&log).unwrap();
    let activities = || -> Vec<String> {
        text().lines().filter_map(|line| Some(line.split_once(" running ")?.1.to_owned())).collect()
    };
    common::wait_until(&mut child, || activities().split_first().is_some_and(|(first, rest)| rest.contains(first)));
    common::signal(&child, "INT");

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
