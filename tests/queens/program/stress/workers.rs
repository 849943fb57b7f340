//! Real workers are harmed from outside. Wrong answers are injected in the supervisor's own tests.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use libc::{SIGABRT, SIGBUS, SIGCONT, SIGHUP, SIGILL, SIGINT, SIGSEGV, SIGSTOP, SIGTERM};
use serde_json::json;

use super::harness::{Run, cpus, eventually, send, stress};

#[test]
fn a_worker_that_dies_of_a_signal_is_a_crash_of_its_cpu() {
    let cpu: u64 = cpus()[0].parse().unwrap();
    for (signal, name) in [(SIGSEGV, "SEGV"), (SIGILL, "ILL"), (SIGBUS, "BUS"), (SIGABRT, "ABRT")] {
        let mut run = Run::start(&mut stress(&[]));
        send(signal, run.worker());
        let report = run.ends_with(1);
        let fault = &report["faults"][0];
        assert!(fault["cpu"] == cpu && fault["kind"] == "crash" && fault["attributed"] == true, "{report}");
        assert!(fault["actual"].as_str().unwrap().contains(name) && fault["retests"][0]["passed"] == true);
        assert!(report["verdict"] == "fail" && run.file("stress.svg").contains("FAIL"));
        assert!(run.file("stress.md").contains(&format!("FAULT on CPU {cpu}")));
        assert!(run.file("samples.csv").starts_with("seconds,cpu,workload,speed,mhz,celsius,"));
    }
}

#[test]
fn a_worker_that_is_stopped_for_good_is_a_hang_and_not_throttled() {
    let mut run = Run::start(&mut stress(&[]));
    send(SIGSTOP, run.worker());
    let report = run.ends_with(1);
    assert!(report["faults"][0]["kind"] == "hang" && report["cpus"][0]["throttled"] == false, "{report}");
}

#[test]
fn a_worker_that_stalls_is_too_slow() {
    let mut run = Run::start(&mut stress(&["--min-speed", "50%"]));
    send(SIGSTOP, run.worker());
    let report = run.ends_with(1);
    assert_eq!(report["faults"][0]["kind"], "slow", "{report}");
}

#[test]
fn keeping_going_starts_a_new_worker() {
    let mut run = Run::start(&mut stress(&["--keep-going"]));
    let first = run.worker();
    send(SIGSEGV, first);
    eventually(|| (run.worker() != first).then_some(()));
    send(SIGINT, run.child.id());
    assert_eq!(run.ends_with(1)["faults"].as_array().unwrap().len(), 1);
}

#[test]
fn a_worker_that_is_asked_to_end_blames_no_cpu() {
    for signal in [SIGTERM, SIGINT, SIGHUP] {
        let mut run = Run::start(&mut stress(&[]));
        send(signal, run.worker());
        let report = run.ends_with(3);
        assert!(report["faults"] == json!([]) && report["error"].as_str().unwrap().contains("from outside"));
    }
}

#[test]
fn a_signal_to_the_whole_test_is_no_fault() {
    let mut run = Run::start(&mut stress(&[]));
    [run.worker(), run.child.id()].into_iter().for_each(|process| send(SIGTERM, process));
    assert_eq!(run.ends_with(128 + SIGTERM)["faults"], json!([]));
}

#[test]
fn not_even_a_stopped_worker_outlives_the_supervisor() {
    let mut run = Run::start(&mut stress(&[]));
    let worker = run.worker();
    send(SIGSTOP, worker);
    run.child.kill().unwrap();
    let is_alive = || fs::read_to_string(format!("/proc/{worker}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
    eventually(|| (!is_alive()).then_some(()));
}

#[test]
fn time_spent_suspended_does_not_count() {
    let mut run = Run::start(&mut stress(&[]));
    let everyone = [run.worker(), run.child.id()];
    everyone.iter().for_each(|&process| send(SIGSTOP, process));
    sleep(Duration::from_secs(2));
    everyone.iter().for_each(|&process| send(SIGCONT, process));
    run.reach(1);
    let report = run.interrupt();
    let [suspended, tested] = ["suspended_seconds", "seconds"].map(|field| report[field].as_f64().unwrap());
    assert!(suspended > 1.0 && report["cpus"][0]["checked_seconds"].as_f64().unwrap() < tested + 1.0, "{report}");
}

#[test]
fn a_worker_dumps_no_memory_even_into_a_pipe() {
    let run = Run::start(&mut stress(&[]));
    let file = |name| fs::read_to_string(format!("/proc/{}/{name}", run.worker())).unwrap();
    let limits = |text: String| text.lines().find(|line| line.contains("core file")).unwrap().to_owned();
    let [theirs, ours] = [file("limits"), fs::read_to_string("/proc/self/limits").unwrap()].map(limits);
    let hard_limit = |line: &str| line.split_whitespace().nth(5).unwrap().to_owned();
    assert!(hard_limit(&theirs) == "1" || hard_limit(&ours) == "0", "{theirs}");
    assert_eq!(file("coredump_filter").trim(), "00000000");
}
