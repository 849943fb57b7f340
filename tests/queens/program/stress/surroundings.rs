//! `queens stress` in hard surroundings: it passes only what it tested, blames only hardware, and keeps its report.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::common::QUEENS;
use libc::{SIGALRM, SIGCONT, SIGHUP, SIGINT, SIGSEGV, SIGSTOP, SIGTERM, SIGUSR1, SIGUSR2};
use serde_json::{Value, json};
use tempfile::TempDir;

/// The first and the last CPU in the affinity.
fn cpus() -> [String; 2] {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let list = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap().trim();
    [list.split([',', '-']).next(), list.rsplit([',', '-']).next()].map(|cpu| cpu.unwrap().to_owned())
}

/// A test of one CPU, in small pieces.
fn stress(more: &[&str]) -> Command {
    let mut command = Command::new(QUEENS);
    command.args(["stress", "--cpus", &cpus()[0], "--workload", "scalar", "--unit", "0"]).args(more);
    command
}

fn send(signal: i32, process: u32) {
    // SAFETY: the call touches no memory.
    assert_eq!(unsafe { libc::kill(process.cast_signed(), signal) }, 0);
}

fn eventually<T>(mut happened: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        match happened() {
            Some(outcome) => return outcome,
            None => assert!(started.elapsed() < Duration::from_secs(25), "it never happened"),
        }
        sleep(Duration::from_millis(10));
    }
}

/// A worker writes twice for each piece.
fn writes(worker: u32) -> Option<u64> {
    let io = fs::read_to_string(format!("/proc/{worker}/io")).ok()?;
    io.lines().find_map(|line| line.strip_prefix("syscw: ")?.parse().ok())
}

/// A running test, with its report in a folder.
struct Run {
    child: Child,
    folder: TempDir,
}

impl Run {
    fn start(command: &mut Command) -> Self {
        let folder = TempDir::new().unwrap();
        Self { child: crate::common::spawn(command.arg("--output-dir").arg(folder.path())), folder }
    }

    fn path(&self) -> &str {
        self.folder.path().to_str().unwrap()
    }

    fn worker_after(&self, pieces: u64) -> u32 {
        let children = || fs::read_to_string(format!("/proc/{0}/task/{0}/children", self.child.id())).unwrap();
        eventually(|| children().trim().parse().ok().filter(|&worker| writes(worker) >= Some(2 * pieces)))
    }

    /// Waits until the worker's speed is known.
    fn worker(&self) -> u32 {
        self.worker_after(15)
    }

    fn file(&self, name: &str) -> String {
        eventually(|| fs::read_to_string(self.folder.path().join(name)).ok())
    }

    fn report(&self) -> Value {
        serde_json::from_str(&self.file("stress.json")).unwrap()
    }

    fn ends_with(&mut self, exit_code: i32) -> Value {
        assert_eq!(self.child.wait().unwrap().code(), Some(exit_code));
        self.report()
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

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
    let worker = run.worker();
    send(SIGSTOP, run.child.id());
    sleep(Duration::from_secs(3));
    let before = writes(worker);
    sleep(Duration::from_millis(500));
    // It must not be a full pipe that stopped it, since that can take most of a minute.
    assert!(writes(worker) == before && !fs::read_to_string(format!("/proc/{worker}/wchan")).unwrap().contains("pipe"));
    send(SIGCONT, run.child.id());
    eventually(|| (writes(worker) > before).then_some(()));
}

#[test]
fn a_stopped_terminal_holds_up_neither_the_test_nor_its_files() {
    let mut terminal = Blockage::new();
    terminal.fill();
    let folder = TempDir::new().unwrap();
    let open = || File::options().write(true).open(&terminal.path).unwrap();
    let mut command = stress(&["--duration", "500ms", "--output-dir", folder.path().to_str().unwrap()]);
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
    let rival = Run::start(&mut stress(&[]));
    rival.worker();
    let mut run = Run::start(&mut stress(&["--duration", "5s"]));
    // SAFETY: the call touches no memory.
    assert_eq!(unsafe { libc::setpriority(libc::PRIO_PROCESS, run.worker_after(0), 19) }, 0);
    let report = run.ends_with(1);
    assert!(report["cpus"][0]["load"].as_f64().unwrap() < 0.1, "{report}");
    assert_eq!((&report["untested"], &report["faults"]), (&json!([report["cpus"][0]["cpu"]]), &json!([])));
    assert!(run.file("stress.md").contains("had a load under 10 %"));
}

#[test]
fn a_cpu_that_is_shared_passes_with_a_warning() {
    let rival = Run::start(&mut stress(&[]));
    rival.worker();
    let report = Run::start(&mut stress(&["--duration", "1s"])).ends_with(0);
    assert!(report["warnings"][0].as_str().unwrap().contains("load under 80 %"), "{report}");
}

#[test]
fn a_worker_that_stalls_is_too_slow() {
    let mut run = Run::start(&mut stress(&["--min-speed", "50%"]));
    let worker = run.worker();
    send(SIGSTOP, worker);
    let report = run.ends_with(1);
    assert_eq!(report["faults"][0]["kind"], "slow", "{report}");
    assert!(report["cpus"][0]["throttling"]["seconds"].as_f64() >= Some(3.0), "{report}");
    assert!(run.file("stress.md").contains("THROTTLED means"));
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
fn user_signals_ask_for_progress_and_an_alarm_ends_the_test_with_its_report() {
    let mut run = Run::start(&mut stress(&[]));
    let everyone = [run.worker(), run.child.id()];
    let mut lines = BufReader::new(run.child.stderr.take().unwrap()).lines().map(Result::unwrap);
    for signal in [SIGUSR1, SIGUSR2] {
        everyone.iter().for_each(|&process| send(signal, process));
        assert!(lines.any(|line| line.contains(" of 10.0 min: running workload scalar")));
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

#[test]
fn a_live_run_keeps_its_log_and_its_folder_and_a_frozen_one_its_samples() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let log = log.path().to_str().unwrap();
    let mut run = Run::start(&mut stress(&["--log", log]));
    run.worker();
    for [flag, path] in [["--log", log], ["--output-dir", run.path()]] {
        let message = crate::common::refusal(&["stress", "--duration", "1ms", "--workload", "scalar", flag, path], 3);
        assert!(message.contains("in use") && !message.contains("never ended"), "{message}");
    }
    let samples = eventually(|| Some(run.file("samples.csv")).filter(|text| text.lines().count() > 1));
    assert_eq!(fs::read_dir(run.path()).unwrap().count(), 1);

    run.child.kill().and_then(|()| run.child.wait()).unwrap();
    assert!(stress(&["--duration", "1ms", "--output-dir", run.path()]).output().unwrap().status.success());
    assert!(run.file("samples-unfinished.csv").starts_with(&samples));
    assert!(run.file("samples.csv").starts_with("seconds,") && run.file("samples.csv").lines().count() == 2);
}

#[test]
fn a_report_names_the_run_and_the_machine_and_no_path() {
    let mut run = Run::start(&mut stress(&["--duration", "50ms", "--label", "Ann's <rig>", "--log=/dev/null"]));
    let report = run.ends_with(0);
    let flags = r"--workload scalar --unit 0 --duration 50ms --label 'Ann'\''s <rig>'";
    assert_eq!(report["command"], format!("queens stress --cpus {} {flags}", cpus()[0]));
    assert!(report["label"] == "Ann's <rig>" && report.get("corrected_errors").is_some());
    let machine = &report["machine"];
    assert!(
        machine == &crate::common::json(&["cpu"]) && machine["memory_bytes"].is_u64() && machine.get("bios").is_some()
    );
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
fn a_worker_dumps_no_memory_even_into_a_pipe() {
    let run = Run::start(&mut stress(&[]));
    let file = |name| fs::read_to_string(format!("/proc/{}/{name}", run.worker())).unwrap();
    let limits = |text: String| text.lines().find(|line| line.contains("core file")).unwrap().to_owned();
    let [theirs, ours] = [file("limits"), fs::read_to_string("/proc/self/limits").unwrap()].map(limits);
    let hard_limit = |line: &str| line.split_whitespace().nth(5).unwrap().to_owned();
    assert!(hard_limit(&theirs) == "1" || hard_limit(&ours) == "0", "{theirs}");
    assert_eq!(file("coredump_filter").trim(), "00000000");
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
    let old = "tests/fixtures/stress-0.2.0.json";

    let compare = |more: &[&str], code| {
        let output =
            crate::common::queens(&[&["compare", good.path(), old], more].concat()).code(code).get_output().clone();
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(compare(&[], 0).ends_with("2 of 2 runs passed\n"));
    assert!(compare(&["--format", "csv"], 0).contains("\n'=node|1,"));
    assert!(compare(&["--format", "markdown"], 0).contains("\n| =node\\|1 |"));
    let rack: Value = serde_json::from_str(&compare(&[bad.path(), frozen.path(), "--format", "json"], 1)).unwrap();
    let column = |name: &str| Value::from_iter(rack["runs"].as_array().unwrap().iter().map(|run| run[name].clone()));
    assert_eq!(column("verdict"), json!(["PASS", "PASS", "FAIL", "NO PASS"]));
    assert_eq!(column("faulty_cpus"), json!([null, null, cpus()[0], null]));
    assert!(
        crate::common::refusal(&["compare", good.path(), "tests/fixtures/bench-v1.json"], 2).contains("bench-v1.json")
    );
}
