//! Deals a plan's units into even shares.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::count::plan::Plan;

/// One of several shares of a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub(crate) number: usize,
    pub(crate) of: usize,
}

impl Shard {
    /// The only share of a count that is not shared.
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    const MOST: usize = 1_000_000;

    /// The shard's units, in order.
    ///
    /// The plan is cut into runs of equal estimated work, which are dealt to the shards in turn. So each has runs
    /// from all over the plan, and the estimate's errors even out. The arithmetic is only IEEE sums, products,
    /// quotients and square roots, which are the same on every machine.
    pub(super) fn units(self, plan: &dyn Plan) -> Vec<Range<u64>> {
        let (all, shards, place) = (0..plan.units(), self.of as u64, self.number as u64 - 1);
        let runs = shards * plan.runs_per_shard();
        let start = |run: u64| match run == runs {
            true => all.end,
            false => plan.unit_at_work(&all, plan.work(&all) * run as f64 / runs as f64),
        };
        let mut ranges: Vec<Range<u64>> = Vec::new();
        for run in (place..runs).step_by(self.of) {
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
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shard = text
            .split_once('/')
            .and_then(|(number, of)| Some(Self { number: number.parse().ok()?, of: of.parse().ok()? }));
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.number) && shard.of <= Self::MOST)
            .ok_or_else(|| format!("a shard is I/K with 1 ≤ I ≤ K ≤ {}, as in 3/16", Self::MOST))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.of)
    }
}
