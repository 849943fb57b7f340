//! Times a whole process by the wall clock, and checks that it printed the right count.
//!
//! Another program is run by the shell. For fairness this one is too, when it is timed beside it.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use queens::{Cancel, Error};

use super::BenchError;
use super::record::Subject;
use crate::output::table::one_line;

/// The exit codes with which shells say that a command cannot be run or found.
const NOT_STARTED: [i32; 3] = [126, 127, 9009];

/// Only the end of a longer output is kept.
const MOST_OUTPUT: usize = 1 << 20;

/// The count and the time of one run, or `None` if it was stopped at `limit`.
pub(super) fn time(
    subject: &Subject,
    limit: Duration,
    cancel: &Cancel,
) -> Result<Option<(u128, Duration)>, BenchError> {
    let threads = subject.threads.unwrap_or(1).to_string();
    let line =
        subject.command.as_ref().map(|line| line.replace("{n}", &subject.n.to_string()).replace("{threads}", &threads));
    let name = one_line(line.as_deref().unwrap_or("queens count"));
    let not_started = |reason| BenchError::DoesNotStart { command: name.clone(), reason };
    let wrong = |problem| BenchError::WrongAnswer { command: name.clone(), problem };
    let Some(expected) = queens::published_solutions(subject.n) else { return Ok(None) };

    let command = match &line {
        Some(line) => Ok(in_shell(line)),
        None => own_command(subject, &threads),
    };
    let finished =
        command.and_then(|command| run(command, limit, cancel)).map_err(|error| not_started(error.to_string()))?;
    if cancel.is_cancelled() {
        return Err(Error::Cancelled.into());
    }
    let Some((status, output, time)) = finished else { return Ok(None) };
    let last_line: String =
        one_line(output.trim_end().lines().next_back().unwrap_or("no output")).chars().take(200).collect();
    match status.code() {
        Some(code) if NOT_STARTED.contains(&code) => Err(not_started(last_line)),
        _ if !status.success() => Err(wrong(format!("failed ({status}): {last_line}"))),
        _ if !holds_count(&output, subject.n, expected) => {
            Err(wrong(format!("did not print the count {expected}: {last_line}")))
        }
        _ => Ok(Some((expected, time))),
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

fn own_command(subject: &Subject, threads: &str) -> io::Result<Command> {
    // The path and the arguments reach the shell as data, never as part of its line.
    let mut command = in_shell(if cfg!(windows) { "call" } else { r#""$0" "$@""# });
    command.arg(std::env::current_exe()?).args([
        "count",
        &subject.n.to_string(),
        "--quiet",
        "--engine",
        &subject.engine,
    ]);
    command.args(["--simd", subject.simd.as_deref().unwrap_or("auto"), "--threads", threads]);
    Ok(command)
}

/// The status, the output of both streams, and the time; or `None` if it had to be stopped.
fn run(mut command: Command, limit: Duration, cancel: &Cancel) -> io::Result<Option<(ExitStatus, String, Duration)>> {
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
        match output.take() {
            None => output = closed.recv_timeout(Duration::from_millis(20)).ok(),
            Some(text) => match child.try_wait()? {
                Some(status) => return Ok(Some((status, text, started.elapsed()))),
                // It has closed its output, so it is about to end.
                None => {
                    output = Some(text);
                    std::thread::sleep(Duration::from_micros(20));
                }
            },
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

/// Whether `count` stands in the output as a whole number, with or without separators between its thousands.
pub(super) fn holds_count(output: &str, n: usize, count: u128) -> bool {
    let (count, csv_row) = (count.to_string(), format!("{n},{count}"));
    let words = output.split(|character: char| !(character.is_ascii_alphanumeric() || ".,_'-".contains(character)));
    words.map(|word| word.trim_end_matches(['.', ',']).trim_matches('\'')).any(|word| {
        let grouped_by = |separator| {
            let mut groups = word.split(separator);
            let all_digits = word.chars().all(|character| character.is_ascii_digit() || character == separator);
            all_digits && groups.next().is_some_and(|first| first.len() <= 3) && groups.all(|group| group.len() == 3)
        };
        match [',', '_', '\''].into_iter().find(|&separator| grouped_by(separator)) {
            Some(separator) => word.replace(separator, "") == count || word == csv_row,
            None => word.split(',').any(|field| field == count),
        }
    })
}
