//! Runs the program as a user would.

use std::process::{Child, Command, Stdio};

use assert_cmd::assert::Assert;
use tempfile::TempDir;

pub const QUEENS: &str = env!("CARGO_BIN_EXE_queens");

pub fn queens(arguments: &[&str]) -> Assert {
    assert_cmd::Command::new(QUEENS).args(arguments).assert()
}

/// The output of a run that succeeds.
pub fn stdout(arguments: &[&str]) -> String {
    String::from_utf8(queens(arguments).success().get_output().stdout.clone()).unwrap()
}

pub fn json(arguments: &[&str]) -> serde_json::Value {
    serde_json::from_str(&stdout(&[arguments, &["--format", "json"]].concat())).unwrap()
}

pub fn stderr(run: &Assert) -> String {
    String::from_utf8(run.get_output().stderr.clone()).unwrap()
}

/// The message of a run that prints no result.
pub fn refusal(arguments: &[&str], code: i32) -> String {
    stderr(&queens(arguments).code(code).stdout(""))
}

/// Starts a run whose streams are pipes.
pub fn start(arguments: &[&str]) -> Child {
    spawn(Command::new(QUEENS).args(arguments))
}

/// The same for any command.
pub fn spawn(command: &mut Command) -> Child {
    // Tests that run in the background or under `nohup` have these ignored. The program would then ignore them too.
    #[cfg(unix)]
    // SAFETY: the child only makes system calls.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Sends a signal, named as `kill` takes it.
#[cfg(unix)]
pub fn signal(child: &Child, name: &str) {
    let line = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

/// Waits until something that a running program does has happened, so that a signal can follow.
#[cfg(unix)]
pub fn wait_until(child: &mut Child, mut has_happened: impl FnMut() -> bool) {
    while !has_happened() {
        assert!(child.try_wait().unwrap().is_none(), "the program ended first");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

/// The path of a file in a folder, as an argument.
pub fn path(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().to_owned()
}
