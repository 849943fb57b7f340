//! What each signal does to a running count.
#![cfg(all(feature = "cli", unix))]

mod common;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command};

use common::{QUEENS, signal, spawn, start, wait_until};
use tempfile::tempdir;

/// A count that takes many minutes, in units of a fraction of a second.
const ENDLESS: [&str; 6] = ["count", "20", "--engine", "backtrack", "--threads", "1"];

fn records(file: &str) -> usize {
    fs::read_to_string(file).map_or(0, |text| text.matches("done").count())
}

/// Starts the endless count with a checkpoint that only signals save, and waits for its first, empty save.
fn start_saved(command: &mut Command, file: &str) -> Child {
    command.args(ENDLESS).args(["--checkpoint", file, "--checkpoint-every", "1h"]);
    let mut child = spawn(command);
    wait_until(&mut child, || fs::metadata(file).is_ok_and(|file| file.len() > 0));
    child
}

#[test]
fn a_warning_signal_saves_and_reports_and_the_count_goes_on() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("count").to_str().unwrap().to_owned();
    let mut child = start_saved(&mut Command::new(QUEENS), &file);
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    for name in ["USR1", "USR2"] {
        let before = records(&file);
        while records(&file) == before {
            signal(&child, name);
            let line = lines.find(|line| line.contains("saved in")).expect("the count ended");
            assert!(line.starts_with("n = 20: ") && line.contains(" %"), "{line}");
        }
    }
    signal(&child, "XCPU");
    assert_eq!(child.wait().unwrap().code(), Some(128 + libc::SIGXCPU));
    assert!(lines.any(|line| line.contains("The same command resumes it")));
}

#[test]
fn a_warning_signal_reports_without_a_checkpoint_too() {
    let mut child = start(&["count", "8,22", "--engine", "backtrack", "--threads", "1"]);
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("92 solutions"));
    signal(&child, "USR1");
    assert!(lines.any(|line| line.starts_with("n = 22: 0.0 %")));
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(143));
}

#[test]
fn a_signal_that_the_parent_ignores_stays_ignored() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("count").to_str().unwrap().to_owned();
    let script = r#"trap '' INT TERM XCPU; exec "$0" "$@""#;
    let mut child = start_saved(Command::new("sh").args(["-c", script, QUEENS]), &file);
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    for name in ["INT", "TERM", "XCPU", "USR1"] {
        signal(&child, name);
    }
    assert!(lines.any(|line| line.contains("; saved in")));
    signal(&child, "HUP");
    assert_eq!(child.wait().unwrap().code(), Some(129));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_at_a_terminal_saves_and_then_kills_by_that_signal() {
    use std::io::Write;
    use std::os::fd::{FromRawFd, OwnedFd};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::ptr::{null, null_mut};

    let [mut keyboard, mut terminal] = [0; 2];
    // SAFETY: the call fills in two new descriptors, each of which then gets one owner.
    let (mut keyboard, terminal) = unsafe {
        assert_eq!(libc::openpty(&raw mut keyboard, &raw mut terminal, null_mut(), null(), null()), 0);
        (fs::File::from_raw_fd(keyboard), OwnedFd::from_raw_fd(terminal))
    };
    let mut command = Command::new(QUEENS);
    // SAFETY: the child only makes system calls, to take the terminal on its stdin as its own.
    unsafe {
        command.stdin(terminal).pre_exec(|| {
            let has_failed = libc::setsid() < 0 || libc::ioctl(0, libc::TIOCSCTTY, 0) < 0;
            if has_failed { Err(std::io::Error::last_os_error()) } else { Ok(()) }
        });
    }
    let folder = tempdir().unwrap();
    let child = start_saved(&mut command, folder.path().join("count").to_str().unwrap());
    keyboard.write_all(b"\x03").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(libc::SIGINT));
    assert!(String::from_utf8(output.stderr).unwrap().contains("The same command resumes it"));
}
