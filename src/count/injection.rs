//! The seam through which tests flip a bit of a kernel's working state, and see whether any later step changed.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hasher};

/// What a run did.
#[derive(Default)]
pub(crate) struct Trial {
    /// Which offer of state to damage, and a random number that chooses the bit.
    pub(crate) flip: Option<(u64, usize)>,
    pub(crate) offers: u64,
    /// Of everything that each step saw.
    pub(crate) trace: DefaultHasher,
}

thread_local! {
    static TRIAL: RefCell<Option<Trial>> = const { RefCell::new(None) };
}

/// Runs `work` under a trial, and returns its result and the trial as it ended.
pub(crate) fn with_trial<T>(trial: Trial, work: impl FnOnce() -> T) -> (T, Trial) {
    TRIAL.set(Some(trial));
    (work(), TRIAL.take().expect("the trial is still there"))
}

/// Offers working state, whose every bit pattern must be valid, to be damaged.
pub(crate) fn offer<T: Copy>(state: &mut [T]) {
    TRIAL.with_borrow_mut(|trial| {
        let Some(trial) = trial.as_mut().filter(|_| !state.is_empty()) else { return };
        if let Some((_, random)) = trial.flip.filter(|&(offer, _)| offer == trial.offers) {
            let bit = random % (8 * size_of_val(state));
            // SAFETY: the byte is within the state, which is plain integers.
            unsafe { *state.as_mut_ptr().cast::<u8>().add(bit / 8) ^= 1 << (bit % 8) };
        }
        trial.offers += 1;
    });
}

/// Records what a step saw, which must have no padding.
pub(crate) fn trace<T: Copy>(seen: &[T]) {
    // SAFETY: the values are plain integers.
    let bytes = unsafe { std::slice::from_raw_parts(seen.as_ptr().cast::<u8>(), size_of_val(seen)) };
    TRIAL.with_borrow_mut(|trial| trial.iter_mut().for_each(|trial| trial.trace.write(bytes)));
}
