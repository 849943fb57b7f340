//! What each signal does to a running count.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};

use crate::common::{QUEENS, signal, spawn, start, wait_until};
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

#[test]
fn ctrl_c_saves_and_then_kills_by_that_signal() {
    let folder = tempdir().unwrap();
    let child = start_saved(&mut Command::new(QUEENS), folder.path().join("count").to_str().unwrap());
    signal(&child, "INT");
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(libc::SIGINT));
    assert!(String::from_utf8(output.stderr).unwrap().contains("resumes"));
}

#[test]
fn ctrl_c_keeps_the_counts_so_far() {
    let mut child = start(&["count", "8,30"]);
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "8 92");
    signal(&child, "INT");
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
}
