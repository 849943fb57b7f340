//! Times a whole process by the wall clock, and checks that it printed the right count.
//!
//! A rival is run by the shell. For fairness this program is too, when it is timed beside one.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use queens::Cancel;
use regex_lite::Regex;
use wait_timeout::ChildExt;

use super::rival::check_answer;
use super::subject::Subject;
use crate::failure::{Failure, Outcome};
use crate::output::table::one_line;

/// The exit codes with which shells say that a command cannot be run or found.
const NOT_STARTED: [i32; 3] = [126, 127, 9009];

/// Only the end of a longer output is kept.
const MOST_OUTPUT: usize = 1 << 20;

/// The longest wait between two looks at the time limit and at Ctrl-C. A wait ends at once when the process does.
const WAIT: Duration = Duration::from_millis(20);

struct Finished {
    status: ExitStatus,
    /// Both streams together.
    output: String,
    time: Duration,
}

/// The count and the time of one run, or `None` if it was stopped at `limit`. `answer` finds the count in the output.
pub(super) fn time(
    subject: &Subject,
    answer: Option<&Regex>,
    limit: Duration,
    cancel: &Cancel,
) -> Outcome<Option<(u128, Duration)>> {
    let threads = subject.threads.unwrap_or(1).to_string();
    let line =
        subject.command.as_ref().map(|line| line.replace("{n}", &subject.n.to_string()).replace("{threads}", &threads));
    let name = one_line(line.as_deref().unwrap_or("queens count"));
    let not_started = |reason| {
        Failure::usage(format!("`{name}` does not start ({reason}); give --against a command that runs in a shell"))
    };
    let wrong = |problem| Failure::wrong(format!("`{name}` {problem}"));
    let Some(expected) = queens::published_solutions(subject.n) else { return Ok(None) };

    let command = match &line {
        Some(line) => Ok(in_shell(line)),
        None => own_command(subject),
    };
    let finished =
        command.and_then(|command| run(command, limit, cancel)).map_err(|error| not_started(error.to_string()))?;
    if cancel.is_cancelled() {
        return Err(Failure::interrupted());
    }
    let Some(Finished { status, output, time }) = finished else { return Ok(None) };
    let output = anstream::adapter::strip_str(&output).to_string();
    let last_line: String =
        one_line(output.trim_end().lines().next_back().unwrap_or("no output")).chars().take(200).collect();
    match status.code() {
        Some(code) if NOT_STARTED.contains(&code) => Err(not_started(last_line)),
        _ if !status.success() => Err(wrong(format!("failed ({status}): {last_line}"))),
        _ => match check_answer(&output, answer, subject.n, expected) {
            Ok(()) => Ok(Some((expected, time))),
            Err(problem) => Err(wrong(format!("{problem}: {last_line}"))),
        },
    }
}

#[cfg(windows)]
fn in_shell(line: &str) -> Command {
    let mut shell = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(shell.arg("/C"), line);
    shell
}

#[cfg(not(windows))]
fn in_shell(line: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", line]);
    shell
}

fn own_command(subject: &Subject) -> io::Result<Command> {
    // The path and the arguments reach the shell as data, never as part of its line.
    let mut command = in_shell(if cfg!(windows) { "call" } else { r#""$0" "$@""# });
    command.arg(std::env::current_exe()?).args(["count", &subject.n.to_string(), "--quiet"]);
    let flags = [
        ("--engine", Some(subject.engine.clone())),
        ("--plan", subject.plan.map(|plan| plan.to_string())),
        ("--simd", subject.simd.clone()),
        ("--threads", subject.threads.map(|threads| threads.to_string())),
        ("--split-rows", subject.split_rows.map(|rows| rows.to_string())),
        ("--symmetry", subject.lesser_symmetry().map(str::to_owned)),
    ];
    for (flag, value) in flags {
        if let Some(value) = value {
            command.args([flag, &value]);
        }
    }
    Ok(command)
}

/// `None` if the process had to be stopped.
fn run(mut command: Command, limit: Duration, cancel: &Cancel) -> io::Result<Option<Finished>> {
    let (mut reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let (sender, closed) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(read_tail(&mut reader)))?;

    let started = Instant::now();
    let mut child = command.spawn()?;
    // The command holds the pipe open too.
    drop(command);
    let mut output = None;
    while started.elapsed() < limit && !cancel.is_cancelled() {
        if output.is_none() {
            output = closed.recv_timeout(WAIT).ok();
        } else if let Some(status) = child.wait_timeout(WAIT)? {
            return Ok(output.map(|output| Finished { status, output, time: started.elapsed() }));
        }
    }
    stop(&mut child).map(|()| None)
}

fn read_tail(reader: &mut impl Read) -> String {
    let mut bytes = Vec::new();
    while reader.take(MOST_OUTPUT as u64).read_to_end(&mut bytes).is_ok_and(|read| read > 0) {
        bytes.drain(..bytes.len().saturating_sub(MOST_OUTPUT));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Ends the shell, and whatever it started.
fn stop(child: &mut Child) -> io::Result<()> {
    #[cfg(unix)]
    // SAFETY: this only sends a signal, to the group that was made for the child, whose id is held until the wait.
    unsafe {
        libc::killpg(child.id() as libc::pid_t, libc::SIGKILL)
    };
    #[cfg(windows)]
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
    let _ = child.kill();
    child.wait().map(drop)
}
