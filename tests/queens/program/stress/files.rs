//! What a run keeps in its log and its folder, and what `compare` makes of that.

use std::fs;
use std::process::Command;

use libc::{SIGINT, SIGSEGV};
use serde_json::{Value, json};

use super::harness::{Run, cpus, eventually, send, stress};
use crate::common::{self, QUEENS};

fn run_again_in(folder: &str) {
    assert!(stress(&["--duration", "1ms", "--output-dir", folder]).output().unwrap().status.success());
}

fn names_in(folder: &str) -> Vec<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_day_s_test_that_is_interrupted_at_once_has_not_passed_in_any_format() {
    let mut run = Run::start(Command::new(QUEENS).args(["stress", "--duration", "24h", "--cpus", &cpus()[0]]));
    run.worker_after(2);
    send(SIGINT, run.child.id());
    let report = run.report();
    assert!(report["verdict"] == "no-pass" && report["duration_seconds"] == 86_400.0, "{report}");
    let text = std::io::read_to_string(run.child.stdout.take().unwrap()).unwrap();
    for page in [text, run.file("stress.md"), run.file("stress.svg")] {
        assert!(page.contains("NO PASS") && page.contains("24.0 h"), "{page}");
    }
    let rack = common::queens(&["compare", run.path()]).code(4);
    assert!(String::from_utf8_lossy(&rack.get_output().stdout).contains("0 of 1 run passed"));
}

#[test]
fn the_memory_tested_is_what_was_written_and_read_back_and_a_pass_needs_some() {
    let run_with = |memory, more: &[&str]| {
        let flags = ["stress", "--cpus", &cpus()[0], "--workload", "memory", "--unit", "0", "--memory", memory];
        Run::start(Command::new(QUEENS).args(flags).args(more))
    };
    let mut short = run_with("256M", &["--duration", "1ms"]);
    let report = short.ends_with(4);
    assert!(report["memory_bytes"] == 256 << 20 && report["memory_tested_bytes"] == 0, "{report}");
    assert!(short.file("stress.md").contains("| Memory tested | 0 B |"));
    assert!(report["verdict"] == "no-pass" && report["reason"].as_str().unwrap().contains("--memory"), "{report}");
    assert_eq!(report["untested"], json!([report["cpus"][0]["cpu"]]));

    // One piece goes four times round this.
    assert_eq!(run_with("1M", &["--duration", "1ms"]).ends_with(0)["verdict"], "pass");

    let mut many_laps = run_with("1M", &[]);
    many_laps.worker_after(4);
    assert_eq!(many_laps.interrupt()["memory_tested_bytes"], 1 << 20);
}

#[test]
fn a_new_run_keeps_the_files_of_a_failed_one_and_replaces_those_of_a_pass() {
    let mut failed = Run::start(&mut stress(&[]));
    send(SIGSEGV, failed.worker());
    let date = failed.ends_with(1)["date"].as_str().unwrap().replace(':', "");
    let names = ["stress.json", "samples.csv", "stress.svg", "stress.md"];
    let texts = names.map(|name| failed.file(name));

    run_again_in(failed.path());
    run_again_in(failed.path());
    assert_eq!((names_in(failed.path()).len(), &failed.report()["verdict"]), (8, &json!("pass")));
    let kept = names.map(|name| name.replace('.', &format!("-{date}.")));
    for (name, text) in kept.iter().zip(texts) {
        assert_eq!(failed.file(name), text.replace("stress.svg", &kept[2]));
    }
    common::queens(&["compare", &common::path(&failed.folder, &kept[0])]).code(1);
}

#[test]
fn nothing_that_was_kept_is_ever_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    let stored = fs::read_to_string("tests/fixtures/stress-0.3.0.json").unwrap();
    for round in ["one freeze", "another freeze"] {
        fs::write(folder.path().join("stress.json"), stored.replace("\"duration\"", "\"max-temp\"")).unwrap();
        run_again_in(path);
        fs::remove_file(folder.path().join("stress.json")).unwrap();
        fs::write(folder.path().join("samples.csv"), round).unwrap();
        run_again_in(path);
    }
    let texts = Vec::from_iter(names_in(path).iter().map(|name| fs::read_to_string(folder.path().join(name)).unwrap()));
    let copies = |start: &str, mark: &str| texts.iter().filter(|it| it.starts_with(start) && it.contains(mark)).count();
    assert_eq!([copies("{", "max-temp"), copies("one freeze", ""), copies("another freeze", "")], [2, 1, 1]);
}

#[test]
fn a_live_run_keeps_its_log_and_its_folder_and_a_frozen_one_its_samples() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let log = log.path().to_str().unwrap();
    let mut run = Run::start(&mut stress(&["--log", log]));
    run.worker();
    for [flag, path] in [["--log", log], ["--output-dir", run.path()]] {
        let message = common::refusal(&["stress", "--duration", "1ms", "--workload", "scalar", flag, path], 3);
        assert!(message.contains("in use") && !message.contains("never ended"), "{message}");
    }
    let samples = eventually(|| Some(run.file("samples.csv")).filter(|text| text.lines().count() > 1));
    assert_eq!(fs::read_dir(run.path()).unwrap().count(), 1);

    run.child.kill().and_then(|()| run.child.wait()).unwrap();
    run_again_in(run.path());
    assert!(run.file("samples-unfinished.csv").starts_with(&samples));
    assert!(run.file("samples.csv").starts_with("seconds,") && run.file("samples.csv").matches("seconds").count() == 1);
}

#[test]
fn a_report_names_the_run_and_the_machine_and_no_path() {
    let mut run = Run::start(&mut stress(&["--duration", "50ms", "--label", "Ann's <rig>", "--log=/dev/null"]));
    let report = run.ends_with(0);
    let flags = r"--workload scalar --unit 0 --duration 50ms --label 'Ann'\''s <rig>'";
    assert_eq!(report["command"], format!("queens stress --cpus {} {flags}", cpus()[0]));
    assert!(report["label"] == "Ann's <rig>" && report["format"] == "queens-stress" && report["format_version"] == 1);
    assert!(report.get("corrected_errors").is_some() && report.get("uncorrected_errors").is_some());
    let machine = &report["machine"];
    assert!(machine == &common::json(&["cpu"]) && machine["memory_bytes"].is_u64() && machine.get("bios").is_some());
    let page = run.file("stress.md");
    assert!(
        page.contains("| Label | Ann's &lt;rig&gt; |") && page.contains("| Kernel | ") && !page.contains(run.path())
    );
}

#[test]
fn a_cycle_gives_a_repeated_cpu_each_of_its_turns() {
    let [first, last] = cpus();
    let log = tempfile::NamedTempFile::new().unwrap();
    let flags = ["stress", "--mode", "cycle", "--dwell", "20ms", "--workload", "scalar", "--unit", "0", "--log"];
    let order = [&*last, &last, &first];
    let _run = Run::start(Command::new(QUEENS).args(flags).arg(log.path()).args(["--cpus", &order.join(",")]));
    let turns = eventually(|| {
        let text = fs::read_to_string(log.path()).unwrap();
        let cpu = |line: &str| Some(line.split_once(" on CPU ")?.1.split(' ').next()?.to_owned());
        text.lines().filter_map(cpu).collect::<Vec<_>>().first_chunk::<3>().cloned()
    });
    assert_eq!(turns, order);
}

#[test]
fn cycle_pulse_starts_and_stops_one_cpu_at_a_time_and_logs_which() {
    let [first, last] = cpus();
    let log = tempfile::NamedTempFile::new().unwrap();
    let flags = ["stress", "--mode", "cycle-pulse", "--dwell", "200ms", "--workload", "scalar", "--unit", "0", "--log"];
    let mut run =
        Run::start(Command::new(QUEENS).args(flags).arg(log.path()).args(["--cpus", &format!("{last},{first}")]));
    let phases = [("running", &last), ("resting after", &last), ("running", &first), ("resting after", &first)];
    let lines = phases.map(|(activity, cpu)| format!("{activity} workload scalar on CPU {cpu} "));
    let text = || fs::read_to_string(log.path()).unwrap();
    common::wait_until(&mut run.child, || lines.iter().all(|line| text().contains(line)));
    assert!(!text().contains(" on CPUs "));
    assert_eq!(run.interrupt()["mode"], "cycle-pulse");
}

#[test]
fn compare_sums_up_a_rack() {
    let mut good = Run::start(&mut stress(&["--duration", "50ms", "--label", "=node|1"]));
    good.ends_with(0);
    let mut bad = Run::start(&mut stress(&[]));
    send(SIGSEGV, bad.worker());
    bad.ends_with(1);
    let frozen = Run::start(&mut stress(&[]));
    frozen.worker();
    let old = tempfile::NamedTempFile::new().unwrap();
    fs::write(&old, super::verdicts::stored("0.2.0").to_string()).unwrap();
    let old = old.path().to_str().unwrap();

    let compare = |more: &[&str], code| {
        let output = common::queens(&[&["compare", good.path(), old], more].concat()).code(code).get_output().clone();
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(compare(&[], 0).ends_with("2 of 2 runs passed\n"));
    assert!(compare(&[frozen.path()], 4).ends_with("2 of 3 runs passed\n"));
    assert!(compare(&["--format", "csv"], 0).contains("\n'=node|1,"));
    assert!(compare(&["--format", "markdown"], 0).contains("\n| =node\\|1 |"));
    let rack: Value = serde_json::from_str(&compare(&[bad.path(), frozen.path(), "--format", "json"], 1)).unwrap();
    let column = |name: &str| Value::from_iter(rack["runs"].as_array().unwrap().iter().map(|run| run[name].clone()));
    assert_eq!(column("verdict"), json!(["PASS", "PASS", "FAIL", "NO PASS"]));
    assert_eq!(column("faulty_cpus"), json!([null, null, cpus()[0], null]));
    assert!(common::refusal(&["compare", good.path(), "tests/fixtures/bench-v1.json"], 2).contains("bench-v1.json"));
}
