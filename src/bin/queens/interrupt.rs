//! Signals, for the commands that have something to save or tidy before they end.
//!
//! A signal that the parent process set to be ignored stays ignored, so that a count under `nohup` outlives its
//! terminal. One that cannot be caught ends the process, which every file survives.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use queens::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// How often to look for a request to report.
const POLL: Duration = Duration::from_millis(50);

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static IS_REPORT_WANTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Undoes an ignored SIGCHLD, which a process inherits. With it, the system forgets how each child ended, and
/// `wait-timeout` calls the marker for "ignored" as if it were a handler.
pub(super) fn keep_children_waitable() {
    #[cfg(unix)]
    // SAFETY: the default action needs no handler.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL)
    };
}

/// From now on, a signal to stop throws the switch that is returned, and no longer ends the process.
pub(super) fn catch() -> Cancel {
    catch_also(&[])
}

/// As [`catch`], and also for the other signals that people send, which would leave a rival program running.
pub(super) fn catch_for_benchmark() -> Cancel {
    #[cfg(unix)]
    return catch_also(&[libc::SIGQUIT, libc::SIGUSR1, libc::SIGUSR2]);
    #[cfg(not(unix))]
    catch()
}

fn catch_also(others: &[c_int]) -> Cancel {
    let switch = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    let others = &[others, &[libc::SIGHUP, libc::SIGXCPU, libc::SIGALRM]].concat();
    for &signal in [SIGINT, SIGTERM].iter().chain(others).filter(|&&signal| !is_ignored(signal)) {
        let _ = flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize)
            .and_then(|_| flag::register(signal, Arc::clone(&switch)));
    }
    // With this signal caught, a write beyond the limit on file sizes fails like one to a full disk.
    #[cfg(unix)]
    let _ = flag::register(libc::SIGXFSZ, Arc::default());
    Cancel::from(switch)
}

/// As [`catch`], and SIGUSR1 and SIGUSR2 ask for a report of progress.
pub(super) fn catch_with_reports() -> Cancel {
    #[cfg(unix)]
    for signal in [libc::SIGUSR1, libc::SIGUSR2].into_iter().filter(|&signal| !is_ignored(signal)) {
        let _ = flag::register(signal, Arc::clone(&IS_REPORT_WANTED));
    }
    catch()
}

/// Dies of SIGINT, if that was caught. Only a program that dies of it makes a shell leave a loop.
pub(super) fn pass_on_ctrl_c() {
    if c_int::from(signal()) == SIGINT {
        let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    }
}

/// Whether a signal has asked for a report since the last call.
pub(super) fn is_report_wanted() -> bool {
    IS_REPORT_WANTED.swap(false, Ordering::SeqCst)
}

/// The number of the signal that was caught, or zero.
pub(super) fn signal() -> u8 {
    SIGNAL.load(Ordering::SeqCst) as u8
}

/// Does `work`, and meanwhile calls `report` on another thread whenever a signal asks for that.
pub(super) fn reporting_on_request<T>(report: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
    let answer_request = move || {
        if is_report_wanted() {
            report();
        }
    };
    meanwhile(POLL, answer_request, work)
}

/// Does `work`, and meanwhile calls `tick` on another thread after each `interval`.
pub(super) fn meanwhile<T>(interval: Duration, tick: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        let (_working, is_over) = mpsc::channel::<()>();
        // If there is no thread to spare, the work matters more than the reports.
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            while is_over.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                tick();
            }
        });
        work()
    })
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid action, and with no new action the call only fills in the current one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_signal: c_int) -> bool {
    false
}
