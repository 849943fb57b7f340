//! Deals a plan's units into even shares.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::count::plan::Plan;

/// One of several even shares of a count. As text it is `I/K`, as in `3/16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub(crate) number: usize,
    pub(crate) of: usize,
}

/// Numbers or text that name no [`Shard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a shard is I/K with 1 ≤ I ≤ K ≤ {}, as in 3/16", Shard::MOST)]
#[non_exhaustive]
pub struct InvalidShard;

impl Shard {
    /// The only share of a count that is not shared.
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    const MOST: usize = 1_000_000;

    /// Share `number`, counted from 1, of a count that is cut into `of` shares.
    ///
    /// # Errors
    /// There is no such share, or there are more than a million.
    pub fn new(number: usize, of: usize) -> Result<Self, InvalidShard> {
        if (1..=of).contains(&number) && of <= Self::MOST { Ok(Self { number, of }) } else { Err(InvalidShard) }
    }

    /// The shard's units, in order.
    ///
    /// The plan is cut into runs of equal estimated work, which are dealt to the shards in turn. So each has runs
    /// from all over the plan, and the estimate's errors even out. The arithmetic is only IEEE sums, products,
    /// quotients and square roots, which are the same on every machine.
    pub(super) fn units(self, plan: &dyn Plan) -> Vec<Range<u64>> {
        let all = 0..plan.units();
        let runs = self.of as u64 * plan.runs_per_shard(self.of as u64);
        let start = |run: u64| match run == runs {
            true => all.end,
            false => plan.unit_at_work(&all, plan.work(&all) * run as f64 / runs as f64),
        };
        let mut ranges: Vec<Range<u64>> = Vec::new();
        for run in (self.number as u64 - 1..runs).step_by(self.of) {
            let units = start(run)..start(run + 1);
            match ranges.last_mut() {
                Some(last) if last.end == units.start => last.end = units.end,
                _ => ranges.extend(Some(units).filter(|units| !units.is_empty())),
            }
        }
        ranges
    }
}

impl FromStr for Shard {
    type Err = InvalidShard;

    fn from_str(text: &str) -> Result<Self, InvalidShard> {
        let (number, of) = text.split_once('/').ok_or(InvalidShard)?;
        Self::new(number.parse().or(Err(InvalidShard))?, of.parse().or(Err(InvalidShard))?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.of)
    }
}
