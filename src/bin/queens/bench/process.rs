//! Times a whole process by the wall clock, and checks that it printed the right count.
//!
//! A rival is run by the shell. For fairness this program is too, when it is timed beside one.

use std::fmt::Display;
use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use queens::Cancel;
use wait_timeout::ChildExt;

use super::answer::Answer;
use super::record::Fault;
use super::subject::Subject;
use crate::output::table::one_line;

/// The exit codes with which shells say that a command cannot be run or found.
const NOT_STARTED: [i32; 3] = [126, 127, 9009];

/// Only the end of a longer output is kept.
const MOST_OUTPUT: usize = 1 << 20;

/// The longest wait between two looks at the time limit and at Ctrl-C. A wait ends at once when the process does.
const WAIT: Duration = Duration::from_millis(20);

/// How one run ended.
pub(super) enum Ending {
    /// After this time, with the right count, or with `None` from a rival that prints no count.
    Timed(Duration, Option<u128>),
    TooLong,
    /// The text says what happened.
    Failed(Fault, String),
}

struct Finished {
    status: ExitStatus,
    /// Both streams together.
    output: String,
    /// Whether the start of the output is missing.
    was_cut: bool,
    time: Duration,
}

/// Runs a row's process once, and stops it at `limit`. `answer` finds the count in the output.
pub(super) fn time(subject: &Subject, answer: &Answer, limit: Duration, cancel: &Cancel) -> Ending {
    let threads = subject.threads.unwrap_or(1).to_string();
    let line =
        subject.command.as_ref().map(|line| line.replace("{n}", &subject.n.to_string()).replace("{threads}", &threads));
    let name = format!("`{}`", one_line(line.as_deref().unwrap_or("queens count")));
    let not_started = |reason: &dyn Display| {
        let error = format!("{name} does not start ({reason}); give --against a command that runs in a shell");
        Ending::Failed(Fault::NotStarted, error)
    };
    let Some(solutions) = queens::published_solutions(subject.n) else { return Ending::TooLong };

    let command = line.as_deref().map_or_else(|| own_command(subject), |line| Ok(in_shell(line)));
    let Finished { status, output, was_cut, time } = match command.and_then(|command| run(command, limit, cancel)) {
        Ok(Some(finished)) => finished,
        Ok(None) => return Ending::TooLong,
        Err(error) => return not_started(&error),
    };
    let output = anstream::adapter::strip_str(&output).to_string();
    let last_line: String =
        one_line(output.trim_end().lines().next_back().unwrap_or("no output")).chars().take(200).collect();
    let cut = if was_cut { " (its output was cut to the last MiB)" } else { "" };
    match status.code() {
        Some(code) if NOT_STARTED.contains(&code) => not_started(&last_line),
        _ if !status.success() => Ending::Failed(Fault::Crashed, format!("{name} failed ({status}): {last_line}")),
        _ => match answer.judge(&output, was_cut, subject, solutions) {
            Ok(is_checked) => Ending::Timed(time, is_checked.then_some(solutions)),
            Err((fault, problem)) => Ending::Failed(fault, format!("{name}{cut} {problem}: {last_line}")),
        },
    }
}

fn in_shell(line: &str) -> Command {
    let mut shell = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(shell.arg("/C"), line);
    #[cfg(not(windows))]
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
    command.args(flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten());
    Ok(command)
}

/// `None` if the process had to be stopped. The run ends when the shell does, and what it has left is killed.
fn run(mut command: Command, limit: Duration, cancel: &Cancel) -> io::Result<Option<Finished>> {
    let (mut reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let (sender, closed) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(read_tail(&mut reader)))?;
    #[cfg(target_os = "linux")]
    let spared = orphans::adopt();

    let started = Instant::now();
    let mut child = command.spawn()?;
    // The command holds the pipe open too.
    drop(command);
    let waits = || std::iter::repeat(WAIT).take_while(|_| started.elapsed() < limit && !cancel.is_cancelled());
    let status = waits().find_map(|wait| child.wait_timeout(wait).transpose());
    let time = started.elapsed();
    stop(&mut child)?;
    #[cfg(target_os = "linux")]
    orphans::end(&spared);
    let Some(status) = status.transpose()? else { return Ok(None) };
    let tail = waits().find_map(|wait| closed.recv_timeout(wait).ok());
    Ok(tail.map(|(output, was_cut)| Finished { status, output, was_cut, time }))
}

/// The end of the output, and whether there was more.
fn read_tail(reader: &mut impl Read) -> (String, bool) {
    let mut bytes = Vec::new();
    let mut was_cut = false;
    while reader.take(MOST_OUTPUT as u64).read_to_end(&mut bytes).is_ok_and(|read| read > 0) {
        was_cut |= bytes.drain(..bytes.len().saturating_sub(MOST_OUTPUT)).len() > 0;
    }
    (String::from_utf8_lossy(&bytes).into_owned(), was_cut)
}

/// Ends the shell, and whatever is left in its process group.
fn stop(child: &mut Child) -> io::Result<()> {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    #[cfg(windows)]
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
    let _ = child.kill();
    child.wait().map(drop)
}

/// A process can leave its group, as `timeout` and `setsid` do. Linux hands it to the nearest *subreaper* among its
/// ancestors once its parent has ended, so this program makes itself one.
#[cfg(target_os = "linux")]
mod orphans {
    use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid};

    use crate::hardware::processes::children;

    /// Returns the children so far, which are no rival's, such as the `tee` of `> >(tee log)`.
    pub(super) fn adopt() -> Vec<Pid> {
        let _ = set_child_subreaper(Some(getpid()));
        children().collect()
    }

    /// Each orphan that ends hands over its own children, so this goes on until none is left that can be killed.
    pub(super) fn end(spared: &[Pid]) {
        // The first wait proves that the process is a child, whose id is not reused before it has been waited for.
        let end = |&child: &Pid| match waitpid(Some(child), WaitOptions::NOHANG) {
            Ok(None) => {
                kill_process(child, Signal::KILL).and_then(|()| waitpid(Some(child), WaitOptions::empty())).is_ok()
            }
            ended => ended.is_ok(),
        };
        while children().filter(|child| !spared.contains(child)).filter(end).count() > 0 {}
    }
}
