//! `queens stress`, as a user runs it.

use crate::common::refusal;

// Windows has no signal to send.
#[cfg(unix)]
#[test]
fn a_run_for_ever_passes_when_it_is_interrupted_and_logs_what_ran() {
    let folder = tempfile::tempdir().unwrap();
    let log = crate::common::path(&folder, "stress.log");
    std::fs::write(&log, "an earlier run froze mid-li").unwrap();
    let flags = ["--duration", "forever", "--mode", "cycle", "--workload", "scalar", "--unit", "0", "--dwell", "10ms"];
    let mut child = crate::common::start(&[&["stress", "--format", "json", "--log", &log], &flags[..]].concat());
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
    assert_eq!((output.status.code(), report.get("duration_seconds")), (Some(130), Some(&serde_json::Value::Null)));
    let cpus = report["cpus"].as_array().unwrap();
    assert!(cpus.iter().all(|cpu| cpu["checks"].as_u64() > Some(0)), "{report}");
    // Only other programs that take nine tenths of a CPU can stand in the way.
    let is_starved = cpus.iter().any(|cpu| cpu["load"].as_f64().is_some_and(|load| load < 0.1));
    assert_eq!(report["verdict"], if is_starved { "no-pass" } else { "pass" }, "{report}");
    assert!(text().starts_with("an earlier run froze mid-li\n2"));
    assert!(text().trim_end().ends_with(report["reason"].as_str().unwrap()));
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
    let first = warnings();
    let facts = ["never ended", "2026-01-02T03:04:05.678Z", "workload float on CPU 12 (core 6"];
    assert!(facts.iter().all(|fact| first.contains(fact)), "{first}");
    assert!(!warnings().contains("never ended"));
}

#[test]
fn a_run_too_short_for_every_workload_cannot_tell() {
    let run = crate::common::queens(&["stress", "--duration", "1ms", "--format", "json"]).code(4);
    let report: serde_json::Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
    assert!(report["verdict"] == "no-pass" && report["ended_by"] == "duration", "{report}");
    assert!(["memory", "longer"].iter().all(|word| report["reason"].as_str().unwrap().contains(word)), "{report}");
}
