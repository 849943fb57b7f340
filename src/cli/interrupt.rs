//! Ctrl-C and SIGTERM, for the commands that have something to save or tidy before they end.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::failure::{Failure, Outcome};
use crate::Cancel;

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| Arc::new(AtomicUsize::new(SIGINT as usize)));

/// From now on, a signal throws the switch that is returned, and no longer ends the process.
pub(super) fn catch() -> Outcome<Cancel> {
    let switch = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize)
            .and_then(|_| flag::register(signal, Arc::clone(&switch)))
            .map_err(|error| Failure::system(format_args!("cannot catch signals: {error}")))?;
    }
    // With this signal caught, a write beyond the limit on file sizes fails like one to a full disk.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    Ok(switch.into())
}

/// The number of the signal that was caught.
pub(super) fn signal() -> u8 {
    SIGNAL.load(Ordering::SeqCst) as u8
}
