//! Ctrl-C, SIGTERM and a closed terminal, for the commands that have something to save or tidy before they end.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use queens::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| Arc::new(AtomicUsize::new(SIGINT as usize)));

/// From now on, a signal throws the switch that is returned, and no longer ends the process.
pub(super) fn catch() -> Cancel {
    let switch = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        // A signal that cannot be caught ends the process, which every file survives.
        let _ = flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize)
            .and_then(|_| flag::register(signal, Arc::clone(&switch)));
    }
    // With this signal caught, a write beyond the limit on file sizes fails like one to a full disk.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    Cancel::from(switch)
}

/// SIGHUP, unless it is being ignored: a count under `nohup` must outlive its terminal.
#[cfg(unix)]
fn hang_up() -> Option<c_int> {
    // SAFETY: all zeros are a valid action, and with no new action the call only fills in the current one.
    let handler = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action);
        action.sa_sigaction
    };
    (handler != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<c_int> {
    None
}

/// The number of the signal that was caught.
pub(super) fn signal() -> u8 {
    SIGNAL.load(Ordering::SeqCst) as u8
}
