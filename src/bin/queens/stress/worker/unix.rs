//! How a worker's process is set up on Unix, so that it dies when it should and harms nothing else by dying.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{mem, ptr};

use rustix::process::{Resource, Rlimit, setrlimit};

/// Rust catches these to explain a stack overflow, and its handler swallows one that another program sends. So
/// they are blocked from a worker's birth until it has removed that handler.
const CAUGHT_BY_RUST: [libc::c_int; 2] = [libc::SIGSEGV, libc::SIGBUS];

/// Prepares the command for a worker. Start it from the main thread, whose end is what kills the child on Linux.
pub(crate) fn prepare(command: &mut Command) {
    command.arg0("queens");
    let before_exec = || {
        // A worker that is stopped cannot notice that its stdin has closed.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL));
        // A request for a line of progress may be sent to every process of the test.
        for signal in [libc::SIGUSR1, libc::SIGUSR2] {
            // SAFETY: to ignore a signal needs no handler.
            unsafe { libc::signal(signal, libc::SIG_IGN) };
        }
        mask_caught_signals(libc::SIG_BLOCK);
        Ok(())
    };
    // SAFETY: it makes only system calls that are safe between fork and exec.
    unsafe { command.pre_exec(before_exec) };
}

/// What a worker does first.
pub(crate) fn settle_in() {
    // A core dump would hold all the memory under test. Linux pipes one to a program whatever the limit is, unless
    // it is exactly 1.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(1), maximum: Some(1) });
    for signal in CAUGHT_BY_RUST {
        // SAFETY: the default action needs no handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    mask_caught_signals(libc::SIG_UNBLOCK);
    #[cfg(target_os = "linux")]
    {
        // Both are courtesies. Lists of processes would otherwise show `exe`, and a system that runs out of memory
        // should kill a worker, not the supervisor or the user's other programs.
        let _ = std::fs::write("/proc/self/comm", "queens");
        let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
        // A hard limit of 0 cannot be raised to 1. This keeps the memory out of a dump even then.
        let _ = std::fs::write("/proc/self/coredump_filter", "0");
    }
}

fn mask_caught_signals(how: libc::c_int) {
    // SAFETY: the set is initialised before it is used.
    unsafe {
        let mut signals = mem::zeroed();
        libc::sigemptyset(&raw mut signals);
        for signal in CAUGHT_BY_RUST {
            libc::sigaddset(&raw mut signals, signal);
        }
        libc::sigprocmask(how, &raw const signals, ptr::null_mut());
    }
}
