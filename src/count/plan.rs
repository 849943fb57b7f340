//! What every engine makes of a problem: a numbered list of independent units, each worth an exact integer.

use std::ops::Range;

use super::timer::Timer;
use super::watch::Watch;
use crate::Error;
use crate::simd::Backend;

/// The worth of a solution that counts once. Symmetry gives weights of 8, 4, 8/3 and 2, so units count in twelfths.
pub(crate) const WHOLE: u128 = 12;

/// A count, cut into units.
///
/// A unit's number and worth depend on the problem and the plan's version alone, never on the threads, the vector
/// level or the machine. So a unit can be done anywhere, and done again to check it.
pub(crate) trait Plan: Send + Sync {
    /// The number of units. They are numbered from zero.
    fn units(&self) -> u64;

    /// The estimated work of all the units before `unit`, on a scale of the plan's own. It never falls.
    fn work_before(&self, unit: u64) -> f64 {
        unit as f64
    }

    /// Roughly the cycles that the whole plan takes, within a factor of a few. Infinite if that is not known.
    fn cycles(&self) -> f64 {
        f64::INFINITY
    }

    /// The family that `unit` is in: the neighbours that one worker had best do in a row.
    fn family(&self, unit: u64) -> Range<u64> {
        unit..unit + 1
    }

    /// How many units in a row, starting with this one, are plainly worth nothing. It may say fewer than there are.
    fn empty_units_from(&self, _unit: u64) -> u64 {
        0
    }

    /// How many separate runs of units each of so many shards gets. More make shards even; fewer repeat less set-up.
    fn runs_per_shard(&self, _shards: u64) -> u64 {
        64
    }

    /// An upper estimate of the bytes that this many workers need together.
    fn memory(&self, workers: usize) -> u64 {
        (6 + workers as u64) << 20
    }

    /// One thread's means to evaluate units.
    fn worker(&self, backend: Backend) -> Box<dyn Worker + '_>;

    /// All the units, as a list of ranges.
    fn all_units(&self) -> [Range<u64>; 1] {
        let all = 0..self.units();
        [all]
    }

    /// The estimated work of a list of ranges.
    fn total_work(&self, ranges: &[Range<u64>]) -> f64 {
        ranges.iter().fold(0.0, |work, units| work + self.work(units))
    }

    /// The estimated work of some units.
    fn work(&self, units: &Range<u64>) -> f64 {
        self.work_before(units.end) - self.work_before(units.start)
    }

    /// The first unit of `units` with at least `work` before it, or their end.
    fn unit_at_work(&self, units: &Range<u64>, work: f64) -> u64 {
        let (mut low, mut high) = (units.start, units.end);
        while low < high {
            let middle = low.midpoint(high);
            if self.work_before(middle) < work { low = middle + 1 } else { high = middle }
        }
        low
    }
}

/// Evaluates units, and keeps what its next unit could reuse.
pub(crate) trait Worker: Send {
    /// Does ahead of time the set-up that the unit's family shares, so that it can be timed apart.
    fn prepare(&mut self, _unit: u64, _watch: &mut Watch<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// The unit's worth in twelfths. It fails if it is cancelled, or if a self-check does. The worker stays usable.
    fn evaluate(&mut self, unit: u64, watch: &mut Watch<'_>) -> Result<u128, Error>;

    /// An estimate of the seconds that the unit takes once it is prepared. Zero means that it holds no work.
    fn time(&mut self, unit: u64, timer: &mut Timer<'_>) -> Result<f64, Error> {
        timer.time_unit(|watch| self.evaluate(unit, watch))
    }
}

/// The solutions that a whole plan's twelfths stand for.
pub(crate) fn solutions(twelfths: u128) -> Result<u128, Error> {
    if twelfths.is_multiple_of(WHOLE) {
        Ok(twelfths / WHOLE)
    } else {
        Err(Error::WrongCount(format!("the units sum to {twelfths} twelfths, which is no whole number")))
    }
}
