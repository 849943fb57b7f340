//! What a kernel reports to while it is inside a unit: progress, cancellation, statistics and the stress test's signature.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::{Cancel, Error};

/// Watches the evaluation of units. The default is never cancelled.
#[derive(Default)]
pub(crate) struct Watch<'a> {
    cancel: Option<&'a Cancel>,
    on_tick: Option<&'a dyn Fn(f64)>,
    gives_up: Option<&'a dyn Fn(u64) -> bool>,
    signature: Option<u64>,
    nodes: u64,
    /// When the present lap began, and the longest lap so far. A lap is work that only one thread can do.
    laps: Cell<Option<(Instant, Duration)>>,
}

impl<'a> Watch<'a> {
    pub(crate) fn new(cancel: &'a Cancel) -> Self {
        Self { cancel: Some(cancel), ..Self::default() }
    }

    /// Also tells `on_tick`, every few milliseconds, what share of the unit is done.
    pub(crate) fn ticking(self, on_tick: &'a dyn Fn(f64)) -> Self {
        Self { on_tick: Some(on_tick), ..self }
    }

    /// Also counts as cancelled once `gives_up` says so. It is given the boards visited so far.
    pub(crate) fn giving_up(self, gives_up: &'a dyn Fn(u64) -> bool) -> Self {
        Self { gives_up: Some(gives_up), ..self }
    }

    /// Also keeps a checksum of the kernel's working state, which reveals faults that leave the count unchanged.
    ///
    /// The checksum depends on the units and the vector level.
    pub(crate) fn signing(self) -> Self {
        Self { signature: Some(0), ..self }
    }

    /// Also times laps, from now.
    pub(crate) fn timing(self) -> Self {
        Self { laps: Cell::new(Some((Instant::now(), Duration::ZERO))), ..self }
    }

    /// Ends a lap, since what follows could be done by another thread. Returns the longest; zero unless timing.
    pub(crate) fn lap(&self) -> Duration {
        self.laps.update(|laps| laps.map(|(began, longest)| (Instant::now(), longest.max(began.elapsed()))));
        self.laps.get().map_or(Duration::ZERO, |(_, longest)| longest)
    }

    /// Waits for another thread, which is no part of any lap.
    pub(crate) fn waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        let longest = self.lap();
        let result = wait();
        self.laps.update(|laps| laps.map(|_| (Instant::now(), longest)));
        result
    }

    /// The checksum so far; zero unless signing.
    pub(crate) fn signature(&self) -> u64 {
        self.signature.unwrap_or(0)
    }

    /// Notes that the search has visited this many more boards. The kernel calls it once for a whole batch.
    #[inline(always)]
    pub(crate) fn visit(&mut self, boards: u64) {
        self.nodes += boards;
    }

    /// The boards visited so far.
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Reports the share of the unit that is done, and fails once the work is cancelled.
    pub(crate) fn tick(&self, share: f64) -> Result<(), Error> {
        if let Some(on_tick) = self.on_tick {
            on_tick(share);
        }
        self.check()
    }

    /// Fails once the work is cancelled.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let gives_up = self.gives_up.is_some_and(|gives_up| gives_up(self.nodes));
        if gives_up || self.cancel.is_some_and(Cancel::is_cancelled) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Adds working state to the checksum, if one is kept. A change to any one value changes the checksum.
    #[inline(always)]
    pub(crate) fn sign<T: Copy + Into<u32>>(&mut self, state: &[T]) {
        if let Some(signature) = &mut self.signature {
            // Each place has its own weight, since a fault in a shared tally moves matches from one cell to another.
            // An odd multiplier loses no bits.
            let weighted = state.iter().zip(0_u32..).map(|(&value, at)| value.into().wrapping_mul(at << 1 | 1));
            let sum = weighted.fold(0, u32::wrapping_add);
            *signature = (signature.rotate_left(23) ^ u64::from(sum)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }
}
