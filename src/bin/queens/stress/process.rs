//! A worker as a child process.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};

use queens::Simd;
use wait_timeout::ChildExt;

use super::link::{self, Cause, Launcher, Link, News, Order};
use crate::failure::SYSTEM_REFUSED;
use crate::hardware::{affinity, processes};

const LONGEST_LINE: u64 = 4096;

/// Ctrl-C, `timeout` and service managers signal the workers along with the supervisor, in no fixed order. News of such
/// a death is held back for this long, so that the supervisor has stopped by then if it was signalled too.
const SHARED_SIGNAL_DELAY: Duration = Duration::from_secs(1);

/// A killed worker on a CPU that has locked up never ends, and must not hold up the exit.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// Without this flag, Windows deals new processes out among the processor groups, in each of which the same numbers
/// stand for other CPUs.
#[cfg(windows)]
const INHERIT_PARENT_AFFINITY: u32 = 0x0001_0000;

/// Launches workers that each test `memory_bytes`.
pub(crate) fn launcher(simd: Simd, memory_bytes: u64) -> Launcher {
    // Each worker takes three pipes, and a large machine has more of those than the usual limit allows.
    #[cfg(unix)]
    processes::raise_open_file_limit();
    let dying = Rc::new(Dying::default());
    Box::new(move |cpu| Ok(Box::new(Process::start(cpu, simd, memory_bytes, Rc::clone(&dying))?)))
}

/// Workers that have been killed. One can take long to end, so they are waited for only when the launcher is dropped.
#[derive(Default)]
struct Dying(RefCell<Vec<Child>>);

impl Drop for Dying {
    fn drop(&mut self) {
        let started = Instant::now();
        for child in self.0.get_mut() {
            let _ = child.wait_timeout(LONGEST_WAIT.saturating_sub(started.elapsed()));
        }
    }
}

struct Process {
    cpu: usize,
    id: u32,
    /// It is there until the drop, which hands it to `dying`.
    child: Option<Child>,
    dying: Rc<Dying>,
    stdin: ChildStdin,
    news: Receiver<News>,
    started: Instant,
    memory_kills_before: Option<i64>,
    /// When the worker's stdout closed, and whether it had strayed then.
    closed: Option<(Instant, bool)>,
}

impl Process {
    fn start(cpu: usize, simd: Simd, memory_bytes: u64, dying: Rc<Dying>) -> io::Result<Self> {
        dying.0.borrow_mut().retain_mut(|child| matches!(child.try_wait(), Ok(None)));
        let memory_kills_before = processes::kills_for_lack_of_memory();
        // On Linux this is the running program, even if its file has since been replaced by another version.
        let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let mut command = Command::new(program);
        #[cfg(unix)]
        super::worker::unix::prepare(&mut command);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, INHERIT_PARENT_AFFINITY);
        let mut child = command
            .args(["stress", "--worker", &cpu.to_string(), "--simd", &simd.to_string()])
            .args(["--worker-memory", &memory_bytes.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let stdin = child.stdin.take().expect("stdin is a pipe");
        let stdout = child.stdout.take().expect("stdout is a pipe");
        let (sender, news) = mpsc::channel();
        let (id, child, started) = (child.id(), Some(child), Instant::now());
        let process = Self { cpu, id, child, dying, stdin, news, started, memory_kills_before, closed: None };
        std::thread::Builder::new().spawn(move || read_news(stdout, &sender))?;
        Ok(process)
    }

    fn death(&mut self) -> Option<News> {
        // Once the process has been waited for, the system forgets where it was pinned.
        let (closed_at, _) = *self.closed.insert(self.closed.unwrap_or((Instant::now(), self.has_strayed())));
        let child = self.child.as_mut()?;
        let status = child.try_wait().ok().flatten()?;
        // On Windows, Ctrl-C shows only as an exit code.
        if (cfg!(windows) || is_request_to_end(signal_name(status))) && closed_at.elapsed() < SHARED_SIGNAL_DELAY {
            return None;
        }
        let mut last_words = String::new();
        if let Some(stderr) = child.stderr.take() {
            // The status is the evidence, and these only add to it.
            let _ = stderr.take(LONGEST_LINE).read_to_string(&mut last_words);
        }
        let memory_ran_out = processes::kills_for_lack_of_memory() > self.memory_kills_before;
        let outlived_time_limit = processes::cpu_time_limit().is_some_and(|limit| self.started.elapsed() >= limit);
        let (cause, description) = explain(status, last_words.trim(), memory_ran_out, outlived_time_limit);
        Some(News::Died(cause, description))
    }
}

fn read_news(stdout: ChildStdout, sender: &Sender<News>) {
    let mut stdout = BufReader::new(stdout);
    let mut line = Vec::new();
    while stdout.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        let nonsense = |_| News::Nonsense(String::from_utf8_lossy(&line).into_owned());
        // A worker to which nobody listens has been killed, so its pipe is about to close.
        let _ = sender.send(serde_json::from_slice(&line).map_or_else(nonsense, News::Message));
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
            Err(TryRecvError::Disconnected) => self.death(),
        }
    }

    fn cpu_time_if_runnable(&self) -> Option<Duration> {
        processes::cpu_time_if_runnable(self.id)
    }

    fn has_strayed(&self) -> bool {
        self.closed.map_or_else(|| affinity::has_strayed(self.id, self.cpu), |(_, had_strayed)| had_strayed)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            // It fails only if the worker has already ended.
            let _ = child.kill();
            self.dying.0.borrow_mut().push(child);
        }
    }
}

/// The cause of a death, and its description. `memory_ran_out` says that the system has killed some process for lack of
/// memory since the worker started.
fn explain(status: ExitStatus, last_words: &str, memory_ran_out: bool, outlived_time_limit: bool) -> (Cause, String) {
    let signal = signal_name(status);
    let by_system = |description: &str| (Cause::System, description.to_owned());
    let cause = match signal {
        Some("SIGKILL") if memory_ran_out => {
            return by_system("was killed by the system for lack of memory; lower --memory, or free some");
        }
        Some("SIGKILL" | "SIGXCPU") if outlived_time_limit => {
            return by_system("reached the limit on CPU time; raise `ulimit -t`");
        }
        Some(name) if is_request_to_end(signal) => return by_system(&format!("was ended from outside, by {name}")),
        _ if status.code() == Some(SYSTEM_REFUSED.into()) => Cause::FailedAllocation,
        _ if status.code().is_some() => Cause::Exit,
        _ => Cause::Signal,
    };
    let ending = signal.map_or_else(|| format!("ended with {status}"), |signal| format!("was killed by {signal}"));
    (cause, if last_words.is_empty() { ending } else { format!("{ending}: {last_words}") })
}

#[cfg(unix)]
fn signal_name(status: ExitStatus) -> Option<&'static str> {
    signal_hook::low_level::signal_name(std::os::unix::process::ExitStatusExt::signal(&status)?)
}

#[cfg(not(unix))]
fn signal_name(_status: ExitStatus) -> Option<&'static str> {
    None
}

/// No fault of a CPU raises these. They come from people, and from programs such as `earlyoom`.
fn is_request_to_end(signal: Option<&str>) -> bool {
    matches!(signal, Some("SIGINT" | "SIGTERM" | "SIGHUP" | "SIGQUIT" | "SIGALRM" | "SIGXCPU"))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn a_death_is_the_system_s_doing_only_with_evidence() {
        let usual = |raw| explain(ExitStatus::from_raw(raw), "memory", false, false).0;
        let short_of_memory = |raw| explain(ExitStatus::from_raw(raw), "memory", true, false).0;
        assert_eq!([libc::SIGKILL, libc::SIGSEGV].map(short_of_memory), [Cause::System, Cause::Signal]);
        assert_eq!(explain(ExitStatus::from_raw(libc::SIGKILL), "memory", false, true).0, Cause::System);
        assert_eq!([libc::SIGKILL, libc::SIGABRT].map(usual), [Cause::Signal; 2]);
        assert_eq!([3 << 8, 1 << 8].map(usual), [Cause::FailedAllocation, Cause::Exit]);
    }
}
