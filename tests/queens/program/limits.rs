//! The program under the limits and the odd file systems of containers and clusters.

use std::ffi::c_long;
use std::fs;
use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::common::{QUEENS, stderr};
use assert_cmd::assert::{Assert, OutputAssertExt};
use libc::{BPF_ABS, BPF_JEQ, BPF_JGT, BPF_JMP, BPF_LD, BPF_RET, BPF_W, sock_filter};

/// The program, after these commands of the shell.
fn after(shell_commands: &str, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{shell_commands}; exec \"$0\" {arguments}"), QUEENS]);
    command.env_remove("SLURM_CPUS_PER_TASK").env_remove("SLURM_CPUS_ON_NODE");
    command
}

/// Makes these system calls fail with `error`, unless their second argument is above `up_to`.
fn refusing(mut command: Command, calls: &[c_long], up_to: u32, error: i32) -> Command {
    const CALL_NUMBER: u32 = 0;
    const SECOND_ARGUMENT: u32 = if cfg!(target_endian = "little") { 24 } else { 28 };
    let step = |code: u32, k, jt, jf| sock_filter { code: code as u16, jt, jf, k };
    let rule = |&call: &c_long| {
        [
            step(BPF_LD | BPF_W | BPF_ABS, CALL_NUMBER, 0, 0),
            step(BPF_JMP | BPF_JEQ, call as u32, 0, 3),
            step(BPF_LD | BPF_W | BPF_ABS, SECOND_ARGUMENT, 0, 0),
            step(BPF_JMP | BPF_JGT, up_to, 1, 0),
            step(BPF_RET, libc::SECCOMP_RET_ERRNO | error as u32, 0, 0),
        ]
    };
    let mut filter: Vec<_> =
        calls.iter().flat_map(rule).chain([step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0)]).collect();
    // SAFETY: between fork and exec there are only two system calls, and the filter outlives them.
    unsafe {
        command.pre_exec(move || {
            let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
            let is_set = libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_usize, 0_usize, 0_usize, 0_usize) == 0
                && libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER as usize, &raw const program) == 0;
            if is_set { Ok(()) } else { Err(io::Error::last_os_error()) }
        });
    }
    command
}

const RENAMES: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    libc::SYS_rename,
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    libc::SYS_renameat,
    libc::SYS_renameat2,
];

fn assert_out_of_memory(run: Assert, words: &str) {
    let message = stderr(&run.code(3).stdout(""));
    assert!(message.starts_with("error: ") && message.contains(words) && message.lines().count() == 1, "{message}");
}

fn usable_threads(mut command: Command) -> u64 {
    let report: serde_json::Value = serde_json::from_slice(&command.assert().success().get_output().stdout).unwrap();
    report["usable_threads"].as_u64().unwrap()
}

#[test]
fn an_allocation_that_is_refused_is_exit_3() {
    // No command foresees what reading a board takes.
    let board = "yes 0 | head -n 5000000 >board.txt; ulimit -d 20000";
    let folder = tempfile::tempdir().unwrap();
    assert_out_of_memory(after(board, "check board.txt").current_dir(&folder).assert(), "memory");
    assert_out_of_memory(after("ulimit -d 20000", "list 50000000").assert(), "out of memory");
    let picture = "show a1 --square 600 -o board.png";
    assert_out_of_memory(after("ulimit -d 20000", picture).current_dir(&folder).assert(), "out of memory");
}

#[test]
fn threads_that_cannot_start_are_exit_3() {
    let mut count = after("ulimit -d 100000", "count 14 --engine backtrack --threads 16 --quiet");
    assert_out_of_memory(count.env("RUST_MIN_STACK", "200000000").assert(), "thread");
}

#[test]
fn a_job_that_cannot_fit_under_either_ulimit_is_refused_before_it_starts() {
    for limit in ["ulimit -v 100000", "ulimit -d 100000"] {
        assert_out_of_memory(after(limit, "solve 50000000 --seed 1").assert(), "MiB are free");
        assert_out_of_memory(after(limit, "count 26 --threads 64").assert(), "MiB are free");
    }
}

#[test]
fn the_largest_empty_board_is_solved_in_next_to_no_memory() {
    for (format, beginning) in [("text", "1 3 5 "), ("json", r#"{"n":100000000,"columns":[1,3,5,"#)] {
        let mut command = after("ulimit -d 50000", &format!("solve 100000000 --format {format}"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut text = String::new();
        child.stdout.take().unwrap().take(1 << 20).read_to_string(&mut text).unwrap();
        assert!(text.starts_with(beginning) && text.len() == 1 << 20);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn the_default_threads_are_no_more_than_slurm_granted() {
    let threads = |variables| usable_threads(after(variables, "cpu --format json"));
    assert_eq!(threads("export SLURM_CPUS_ON_NODE=1"), 1);
    assert_eq!(threads("export SLURM_CPUS_ON_NODE=64 SLURM_CPUS_PER_TASK=1"), 1);
    assert_eq!(threads("export SLURM_CPUS_ON_NODE=100000 SLURM_CPUS_PER_TASK=0"), threads(":"));
}

#[test]
fn the_default_threads_follow_the_affinity_on_a_machine_with_over_1024_cpus() {
    // SAFETY: all zeros are an empty set, and the size is that of the set. A child inherits this thread's affinity.
    let status = unsafe {
        let mut one_cpu: libc::cpu_set_t = std::mem::zeroed();
        libc::CPU_SET(libc::sched_getcpu() as usize, &mut one_cpu);
        libc::sched_setaffinity(0, size_of_val(&one_cpu), &raw const one_cpu)
    };
    assert_eq!(status, 0);
    // Such a kernel refuses a set that has room for only 1024 CPUs.
    let command = refusing(after(":", "cpu --format json"), &[libc::SYS_sched_getaffinity], 1024 / 8, libc::EINVAL);
    assert_eq!(usable_threads(command), 1);
}

#[test]
fn a_file_system_that_cannot_sync_still_saves_but_a_failed_sync_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments, error| {
        refusing(after(":", arguments), &[libc::SYS_fsync], u32::MAX, error).current_dir(&folder).assert()
    };
    assert!(stderr(&run("count 9 --checkpoint saved", libc::EIO).code(3)).contains("cannot save"));
    run("count 9 --checkpoint saved", libc::ENOTSUP).success().stdout("352\n");
    after(":", "merge saved").current_dir(&folder).assert().success().stdout("352\n");
}

#[test]
fn a_picture_is_written_where_syncs_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let show = after(":", "show a1 -o board.svg");
    refusing(show, &[libc::SYS_fsync], u32::MAX, libc::ENOTSUP).current_dir(&folder).assert().success();
    assert!(fs::read_to_string(folder.path().join("board.svg")).unwrap().trim_end().ends_with("</svg>"));
}

#[test]
fn a_file_that_cannot_be_replaced_in_one_step_is_exit_3_and_stays_whole() {
    let half_done = fs::read("tests/fixtures/half-done-join-v2.ckpt").unwrap();
    for arguments in ["show a1 -o old.svg", "count 17 --checkpoint old.svg"] {
        // The first is what a bind mount answers.
        let commands = [
            refusing(after(":", arguments), RENAMES, u32::MAX, libc::EBUSY),
            after("trap '' XFSZ; ulimit -f 0", arguments),
        ];
        for mut command in commands {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join("old.svg");
            fs::write(&file, &half_done).unwrap();
            assert!(stderr(&command.current_dir(&folder).assert().code(3)).contains("old.svg"));
            assert_eq!(fs::read(&file).unwrap(), half_done);
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "a draft is left");
        }
    }
}

#[test]
fn the_default_threads_respect_the_affinity() {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let first = allowed.trim().split([',', '-']).next().unwrap();
    let output =
        std::process::Command::new("taskset").args(["-c", first, QUEENS, "count", "8", "--format", "json"]).output();
    assert!(String::from_utf8(output.unwrap().stdout).unwrap().contains("\"threads\":1,"));
}
