//! The rule for a verdict, seen through `compare` on stored reports that have been changed.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::common;

const WORKLOADS: [&str; 5] = ["scalar", "vector", "join", "float", "memory"];

/// A release's report. Its run was too short to read any memory back.
fn released(version: &str) -> Value {
    serde_json::from_slice(&std::fs::read(format!("tests/fixtures/stress-{version}.json")).unwrap()).unwrap()
}

/// The same, as if each CPU had read back one MiB, which is all that it lacks for a pass.
pub(super) fn stored(version: &str) -> Value {
    let mut report = released(version);
    report["cpus"].as_array_mut().unwrap().iter_mut().for_each(|cpu| cpu["memory_bytes_checked"] = json!(1 << 20));
    report
}

fn changed(version: &str, fields: &Value) -> Value {
    let mut report = stored(version);
    report.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    report
}

/// The exit code, and what was printed on both streams.
fn compare(reports: &[impl ToString], format: &str) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    let names = Vec::from_iter((0..reports.len()).map(|number| format!("{number}.json")));
    for (name, report) in names.iter().zip(reports) {
        std::fs::write(folder.path().join(name), report.to_string()).unwrap();
    }
    let mut command = std::process::Command::new(common::QUEENS);
    let output = command.current_dir(&folder).args(["compare", "--format", format]).args(names).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn verdicts(reports: &[Value]) -> Vec<String> {
    let (_, text) = compare(reports, "json");
    let rack: Value = serde_json::Deserializer::from_str(&text).into_iter().next().unwrap().expect(&text);
    rack["runs"].as_array().unwrap().iter().map(|run| run["verdict"].as_str().unwrap().to_owned()).collect()
}

fn fault(cpu: usize) -> Value {
    json!({
        "cpu": cpu, "core": cpu, "package": 0, "attributed": true, "kind": "hang", "expected": "an answer",
        "actual": "none", "workload": "join", "unit": 0, "n": 14, "seconds": 1.0, "retests": [], "replay": "",
    })
}

/// Takes one piece of evidence away, or adds a failure. Returns whether it was a failure.
fn spoil(report: &mut Value, random: &mut Rng) -> bool {
    let (place, workload) = (random.usize(..2), WORKLOADS[random.usize(..5)]);
    let cpu = &mut report["cpus"][place];
    let way = random.u8(..13);
    match way {
        0 => drop(cpu["checks_by_workload"].as_object_mut().unwrap().remove(workload)),
        1 => cpu["checks_by_workload"][workload] = json!(0),
        2 => cpu["moved_pieces"] = json!(cpu["checks"].as_u64().unwrap() + random.u64(..3)),
        3 => cpu["load"] = json!(0.099 * random.f64()),
        4 => (cpu["load"], cpu["checked_seconds"]) = (Value::Null, json!(0.1 * random.f64())),
        5 => report["duration_seconds"] = json!(4.0 + 1e5 * random.f64()),
        6 => report["ended_by"] = json!(["max-temp", "system-error", "fault"][random.usize(..3)]),
        7 => report["workloads"] = json!([]),
        8 => cpu["memory_bytes_checked"] = json!(0),
        9 => {
            cpu["speed_samples"] = json!(random.u8(..3));
            report["min_speed"] = json!(0.85);
        }
        10 => cpu["faults"] = json!(random.u64(1..100)),
        11 => report["faults"] = json!([fault(place)]),
        _ => report["uncorrected_errors"] = json!(random.u64(1..100)),
    }
    way >= 10
}

#[test]
fn taking_evidence_away_or_adding_a_failure_never_gives_a_pass() {
    let mut with_speed_samples = changed("0.3.0", &json!({ "min_speed": 0.85 }));
    (0..2).for_each(|place| with_speed_samples["cpus"][place]["speed_samples"] = json!(3));
    let passes = [
        stored("0.2.0"),
        stored("0.3.0"),
        changed("0.3.0", &json!({ "duration_seconds": 3.0 })),
        with_speed_samples,
        changed("0.3.0", &json!({ "duration_seconds": null, "ended_by": "interrupted", "uncorrected_errors": 0 })),
    ];
    assert_eq!(verdicts(&passes), ["PASS"; 5]);
    let mut random = Rng::with_seed(1);
    let mut spoilt = Vec::new();
    for mut report in passes.into_iter().cycle().take(120) {
        let mut has_failed = false;
        for _ in 0..4 {
            has_failed |= spoil(&mut report, &mut random);
            spoilt.push((report.clone(), if has_failed { "FAIL" } else { "NO PASS" }));
        }
    }
    let (reports, expected): (Vec<_>, Vec<_>) = spoilt.into_iter().unzip();
    for (number, verdict) in verdicts(&reports).iter().enumerate() {
        assert_eq!(verdict, expected[number], "{}", reports[number]);
    }
}

#[test]
fn an_old_pass_that_was_interrupted_or_tested_no_cpu_is_no_pass_in_every_format() {
    for version in ["0.2.0", "0.3.0"] {
        for change in [json!({ "ended_by": "interrupted" }), json!({ "cpus": [] })] {
            for format in ["text", "markdown", "csv", "json"] {
                let (code, text) = compare(&[changed(version, &change)], format);
                assert!(code == 4 && text.contains("NO PASS"), "{text}");
            }
        }
    }
}

#[test]
fn an_old_pass_that_read_no_memory_back_is_no_pass() {
    for version in ["0.2.0", "0.3.0"] {
        let (code, text) = compare(&[released(version)], "text");
        assert!(code == 4 && ["NO PASS", "CPUs 0-1", "--memory"].iter().all(|fact| text.contains(fact)), "{text}");
    }
}

#[test]
fn a_pass_says_how_much_of_the_memory_it_covers() {
    let (code, json) = compare(&[stored("0.3.0")], "json");
    assert!(code == 0 && json.contains("2.0 MiB") && json.contains("530.0 MiB"), "{json}");
}

#[test]
fn an_old_fault_that_gives_its_kind_twice_is_a_failure() {
    let report = changed("0.3.0", &json!({ "verdict": "fail", "faults": [fault(1)] })).to_string();
    let (code, text) = compare(&[report.replace(r#""kind":"hang""#, r#""kind":null,"kind":"hang""#)], "text");
    assert!(code == 1 && text.contains("FAIL") && text.contains("CPU 1"), "{text}");
}

#[test]
fn a_report_of_the_first_release_opens_but_names_no_workloads() {
    let (code, text) = compare(&[stored("0.1.0")], "text");
    assert!(code == 4 && text.contains("workloads"), "{text}");
}

#[test]
fn a_newer_or_damaged_report_is_refused() {
    let newer = json!({ "format": "queens-stress", "format_version": 2 });
    for (change, remedy) in [(newer, "upgrade"), (json!({ "faults": null }), "leave it out")] {
        let (code, text) = compare(&[changed("0.3.0", &change)], "text");
        assert!(code == 2 && text.contains("0.json") && text.contains(remedy), "{text}");
    }
}

#[test]
fn cpus_of_one_name_are_told_apart_by_their_ids() {
    let mut newer = stored("0.3.0");
    newer["machine"]["cpu_id"] = json!("family 26, model 2, stepping 1");
    let (_, table) = compare(&[stored("0.3.0"), newer], "text");
    assert!(table.contains("family 25") && table.contains("family 26"), "{table}");
    assert!(!compare(&[stored("0.3.0"), stored("0.3.0")], "text").1.contains("family"));
}
