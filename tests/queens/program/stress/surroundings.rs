//! `queens stress` in hard surroundings: it passes only what it tested, blames only hardware, and keeps its report.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use libc::{SIGALRM, SIGCONT, SIGINT, SIGSTOP, SIGUSR1, SIGUSR2};
use serde_json::json;
use tempfile::TempDir;

use super::harness::{Run, cpus, eventually, send, stress, writes};
use crate::common::QUEENS;

/// A named pipe that takes nothing more once it has been filled, like a stopped terminal or a hung disk.
struct Blockage {
    pipe: File,
    path: String,
    _folder: TempDir,
}

impl Blockage {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("pipe").to_str().unwrap().to_owned();
        assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
        let pipe = File::options().read(true).write(true).custom_flags(libc::O_NONBLOCK).open(&path).unwrap();
        Self { pipe, path, _folder: folder }
    }

    fn fill(&mut self) {
        while self.pipe.write(b"\n").is_ok() {}
    }
}

#[test]
fn a_worker_rests_while_its_supervisor_is_stopped() {
    // The smallest pieces would fill the pipe with their results before the worker's orders lapse.
    let run =
        Run::start(Command::new(QUEENS).args(["stress", "--cpus", &cpus()[0], "--workload", "scalar", "--unit", "3"]));
    let worker = run.worker_after(2);
    send(SIGSTOP, run.child.id());
    let is_asleep = || fs::read_to_string(format!("/proc/{worker}/stat")).unwrap().contains(") S ");
    let before = eventually(|| {
        let before = writes(worker);
        sleep(Duration::from_millis(200));
        (is_asleep() && writes(worker) == before).then_some(before)
    });
    // It must not be a full pipe that stopped it, since that can take most of a minute.
    assert!(!fs::read_to_string(format!("/proc/{worker}/wchan")).unwrap().contains("pipe"));
    send(SIGCONT, run.child.id());
    eventually(|| (writes(worker) > before).then_some(()));
}

#[test]
fn a_stopped_terminal_holds_up_neither_the_test_nor_its_files() {
    let mut terminal = Blockage::new();
    terminal.fill();
    let folder = TempDir::new().unwrap();
    let open = || File::options().write(true).open(&terminal.path).unwrap();
    let mut command = stress(&["--duration", "50ms", "--output-dir", folder.path().to_str().unwrap()]);
    let run = Run { child: command.stdout(open()).stderr(open()).spawn().unwrap(), folder };
    assert_eq!(run.report()["ended_by"], "duration");
}

#[test]
fn a_hung_log_holds_up_neither_the_end_nor_the_report() {
    let mut log = Blockage::new();
    let mut run = Run::start(&mut stress(&["--dwell", "20ms", "--log", &log.path]));
    let worker = run.worker();
    log.fill();
    sleep(Duration::from_millis(200));
    send(SIGINT, run.child.id());
    assert_eq!(run.report()["ended_by"], "interrupted");
    eventually(|| fs::read_to_string(format!("/proc/{worker}/stat")).unwrap().contains(") Z ").then_some(()));
    let mut lines = BufReader::new(run.child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("PASS")));
}

#[test]
fn a_cpu_that_got_next_to_no_time_does_not_pass() {
    let mut run = Run::start(&mut stress(&["--duration", "forever"]));
    send(SIGSTOP, run.worker_after(2));
    run.reach(4);
    let report = run.interrupt();
    assert!(report["verdict"] == "no-pass" && report["cpus"][0]["load"].as_f64().unwrap() < 0.1, "{report}");
    assert_eq!((&report["untested"], &report["faults"]), (&json!([report["cpus"][0]["cpu"]]), &json!([])));
    assert!(["load", "10 %", "other programs"].iter().all(|fact| report["reason"].as_str().unwrap().contains(fact)));
    assert!(run.file("stress.md").contains("10 %"));
}

#[test]
fn a_cpu_that_other_programs_slow_down_is_shared_and_not_throttled() {
    let mut run = Run::start(&mut stress(&[]));
    run.worker();
    let _rivals = [(); 2].map(|()| Run::start(&mut stress(&[])));
    run.reach(5);
    let report = run.interrupt();
    let warning = report["warnings"][0].as_str().unwrap();
    assert!(["load", "80 %", "other programs"].iter().all(|fact| warning.contains(fact)), "{report}");
    let page = run.file("stress.md");
    assert!(page.contains("SHARED") && !page.contains("THROTTLED"), "{page}");
}

#[test]
fn a_narrow_affinity_shows_in_the_verdict_and_does_not_limit_the_choice_of_cpus() {
    let [first, last] = cpus();
    assert_ne!(first, last, "this test needs two CPUs");
    let all = &crate::common::json(&["cpu"])["threads"];
    for (choice, tested) in [(&[][..], &first), (&["--cpus", &last], &last)] {
        let flags = ["-c", &first, QUEENS, "stress", "--duration", "1ms", "--workload", "scalar"];
        let mut run = Run::start(Command::new("taskset").args(flags).args(choice));
        let cpu = &run.ends_with(0)["cpus"][0];
        assert_eq!((&cpu["cpu"].to_string(), &cpu["pinned"]), (tested, &json!(true)));
        let text = io::read_to_string(run.child.stdout.take().unwrap()).unwrap();
        let verdict = text.lines().last().unwrap();
        assert!(verdict.starts_with("PASS") && verdict.contains(&format!("1 of {all} CPUs")), "{verdict}");
    }
}

#[test]
fn user_signals_ask_for_progress_and_an_alarm_ends_the_test_with_its_report() {
    let mut run = Run::start(&mut stress(&[]));
    let everyone = [run.worker(), run.child.id()];
    let mut lines = BufReader::new(run.child.stderr.take().unwrap()).lines().map(Result::unwrap);
    for signal in [SIGUSR1, SIGUSR2] {
        everyone.iter().for_each(|&process| send(signal, process));
        assert!(lines.any(|line| ["10.0 min", "scalar", "checks"].iter().all(|fact| line.contains(fact))));
    }
    everyone.iter().for_each(|&process| send(SIGALRM, process));
    assert_eq!(run.ends_with(128 + SIGALRM)["faults"], json!([]));
}

#[test]
fn a_parent_that_ignores_sigchld_does_no_harm() {
    let mut bench = Command::new(QUEENS);
    bench.args(["bench", "8", "--threads", "1", "--runs", "2", "--against", "echo 92"]);
    for command in [&mut stress(&["--duration", "50ms"]), &mut bench] {
        let ignore = || {
            // SAFETY: to ignore a signal needs no handler.
            unsafe { libc::signal(libc::SIGCHLD, libc::SIG_IGN) };
            Ok(())
        };
        // SAFETY: the child only makes a system call.
        let output = unsafe { command.pre_exec(ignore) }.output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}

#[test]
fn a_file_system_that_cannot_sync_takes_the_log_and_the_samples() {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W, SECCOMP_RET_ALLOW, SECCOMP_RET_ERRNO};
    let step = |code: u32, k: u32, jt: u8| libc::sock_filter { code: code as u16, jt, jf: 0, k };
    let mut filter = [
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JEQ, libc::SYS_fsync as u32, 2),
        step(BPF_JMP | BPF_JEQ, libc::SYS_fdatasync as u32, 1),
        step(BPF_RET, SECCOMP_RET_ALLOW, 0),
        step(BPF_RET, SECCOMP_RET_ERRNO | libc::ENOTSUP as u32, 0),
    ];
    let refuse_syncs = move || {
        let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
        // SAFETY: the program outlives the call, which copies it.
        let status = unsafe {
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_u64, 0_u64, 0_u64, 0_u64);
            libc::prctl(libc::PR_SET_SECCOMP, u64::from(libc::SECCOMP_MODE_FILTER), &raw const program)
        };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    };
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut command = stress(&["--duration", "50ms", "--log", log.path().to_str().unwrap()]);
    // SAFETY: the child only makes system calls.
    Run::start(unsafe { command.pre_exec(refuse_syncs) }).ends_with(0);
    assert!(fs::read_to_string(log).unwrap().contains(" PASS: "));
}
