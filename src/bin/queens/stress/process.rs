//! A worker as a child process.

use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, ChildStdin, ChildStdout, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};

use queens::Simd;
use wait_timeout::ChildExt;

use super::link::{self, Cause, Death, Launcher, Link, News, Order};
use super::worker;
use crate::failure::SYSTEM_REFUSED;
use crate::hardware::{affinity, processes};

const LONGEST_LINE: u64 = 4096;

/// Ctrl-C, `timeout` and service managers signal the workers along with the supervisor, in no fixed order. News of such
/// a death is held back for this long, so that the supervisor has stopped by then if it was signalled too.
const SHARED_SIGNAL_DELAY: Duration = Duration::from_secs(1);

/// A killed worker on a CPU that has locked up never ends, and must not hold up the report.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// Launches workers that each test `memory_bytes`.
pub(crate) fn launcher(simd: Simd, memory_bytes: u64) -> Launcher {
    // Each worker takes three pipes, and a large machine has more of those than the usual limit allows.
    processes::raise_open_file_limit();
    Box::new(move |cpu| Ok(Box::new(Process::start(cpu, simd, memory_bytes)?)))
}

struct Process {
    cpu: usize,
    child: Child,
    stdin: ChildStdin,
    news: Receiver<News>,
    started: Instant,
    memory_kills_before: Option<i64>,
    /// When the worker's stdout closed, and whether it had strayed then.
    closed: Option<(Instant, bool)>,
}

impl Process {
    fn start(cpu: usize, simd: Simd, memory_bytes: u64) -> io::Result<Self> {
        let memory_kills_before = processes::kills_for_lack_of_memory();
        let mut child = worker::system::command()?
            .args(["stress", "--worker", &cpu.to_string(), "--simd", &simd.to_string()])
            .args(["--worker-memory", &memory_bytes.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let stdin = child.stdin.take().expect("stdin is a pipe");
        let stdout = child.stdout.take().expect("stdout is a pipe");
        let (sender, news) = mpsc::channel();
        let process = Self { cpu, child, stdin, news, started: Instant::now(), memory_kills_before, closed: None };
        std::thread::Builder::new().spawn(move || read_news(stdout, &sender))?;
        Ok(process)
    }

    fn death(&mut self) -> Option<Death> {
        // Once the process has been waited for, the system forgets where it was pinned.
        let (closed_at, _) = *self.closed.insert(self.closed.unwrap_or((Instant::now(), self.has_strayed())));
        let status = match self.child.try_wait() {
            Ok(status) => status?,
            Err(error) => return Some(Death { cause: Cause::Signal, description: format!("vanished: {error}") }),
        };
        if may_be_shared_signal(status) && closed_at.elapsed() < SHARED_SIGNAL_DELAY {
            return None;
        }
        let mut last_words = String::new();
        if let Some(stderr) = self.child.stderr.take() {
            // The status is the evidence, and these only add to it.
            let _ = stderr.take(LONGEST_LINE).read_to_string(&mut last_words);
        }
        let circumstances = Circumstances {
            memory_ran_out: processes::kills_for_lack_of_memory() > self.memory_kills_before,
            outlived_time_limit: processes::cpu_time_limit().is_some_and(|limit| self.started.elapsed() >= limit),
        };
        Some(explain(status, last_words.trim(), circumstances))
    }
}

fn read_news(stdout: ChildStdout, sender: &Sender<News>) {
    let mut stdout = BufReader::new(stdout);
    let mut line = Vec::new();
    while stdout.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        let nonsense = |_| News::Nonsense(String::from_utf8_lossy(&line).into_owned());
        if sender.send(serde_json::from_slice(&line).map_or_else(nonsense, News::Message)).is_err() {
            return;
        }
        line.clear();
    }
}

impl Link for Process {
    fn send(&mut self, order: &Order) {
        // Only a dead worker's pipe fails, and its death is news of its own.
        let _ = link::send(&mut self.stdin, order);
    }

    fn receive(&mut self) -> Option<News> {
        match self.news.try_recv() {
            Ok(news) => Some(news),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => self.death().map(News::Died),
        }
    }

    fn cpu_time_if_runnable(&self) -> Option<Duration> {
        processes::cpu_time_if_runnable(self.child.id())
    }

    fn has_strayed(&self) -> bool {
        self.closed.map_or_else(|| affinity::has_strayed(self.child.id(), self.cpu), |(_, had_strayed)| had_strayed)
    }

    fn kill(&mut self) {
        // It fails only if the worker has already ended.
        let _ = self.child.kill();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        let _ = self.child.wait_timeout(LONGEST_WAIT);
    }
}

/// What else was so when a worker died.
#[derive(Clone, Copy, Default)]
struct Circumstances {
    /// The system has killed some process for lack of memory since the worker started.
    memory_ran_out: bool,
    outlived_time_limit: bool,
}

fn explain(status: ExitStatus, last_words: &str, circumstances: Circumstances) -> Death {
    let signal = signal_name(status);
    let by_system = |description: &str| Death { cause: Cause::System, description: description.to_owned() };
    let cause = match signal {
        Some("SIGKILL") if circumstances.memory_ran_out => {
            return by_system("was killed by the system for lack of memory; lower --memory, or free some");
        }
        Some("SIGKILL" | "SIGXCPU") if circumstances.outlived_time_limit => {
            return by_system("reached the limit on CPU time; raise `ulimit -t`");
        }
        _ if status.code() == Some(SYSTEM_REFUSED.into()) => Cause::FailedAllocation,
        _ if status.code().is_some() => Cause::Exit,
        _ => Cause::Signal,
    };
    let ending = signal.map_or_else(|| format!("ended with {status}"), |signal| format!("was killed by {signal}"));
    Death { cause, description: if last_words.is_empty() { ending } else { format!("{ending}: {last_words}") } }
}

#[cfg(unix)]
fn signal_name(status: ExitStatus) -> Option<&'static str> {
    signal_hook::low_level::signal_name(std::os::unix::process::ExitStatusExt::signal(&status)?)
}

#[cfg(not(unix))]
fn signal_name(_status: ExitStatus) -> Option<&'static str> {
    None
}

/// On Windows, Ctrl-C shows only as an exit code.
fn may_be_shared_signal(status: ExitStatus) -> bool {
    cfg!(windows) || matches!(signal_name(status), Some("SIGINT" | "SIGTERM" | "SIGHUP" | "SIGXCPU"))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn a_death_is_the_system_s_doing_only_with_evidence() {
        let cause = |raw, circumstances| explain(ExitStatus::from_raw(raw), "memory", circumstances).cause;
        let usual = Circumstances::default();
        let short_of_memory = Circumstances { memory_ran_out: true, ..usual };
        assert_eq!(cause(libc::SIGKILL, short_of_memory), Cause::System);
        assert_eq!(cause(libc::SIGKILL, Circumstances { outlived_time_limit: true, ..usual }), Cause::System);
        assert_eq!(cause(libc::SIGKILL, usual), Cause::Signal);
        assert_eq!(cause(libc::SIGSEGV, short_of_memory), Cause::Signal);
        assert_eq!(cause(libc::SIGABRT, usual), Cause::Signal);
        assert_eq!(cause(3 << 8, usual), Cause::FailedAllocation);
        assert_eq!(cause(1 << 8, usual), Cause::Exit);
    }
}
