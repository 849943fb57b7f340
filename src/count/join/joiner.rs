//! One thread's worker for a whole plan of the join.
//!
//! A cell is a sum over its colour's probes, and a unit is a sum of products of one cell of each colour. So where a
//! cell or a weight overflows, the unit is done again in parts: once for each part of the black probes with each part of the white
//! ones. The cells are then smaller, and the results add up to the unit's exact worth.

use std::ops::Range;

use super::JoinPlan;
use super::matching::{Cell, Part, Tools};
use super::rings::RingWorker;
use super::tiles::TileWorker;
use crate::Error;
use crate::count::plan::{Plan, Worker};
use crate::count::timer::Timer;
use crate::count::watch::Watch;
use crate::simd::Backend;

/// Passes each unit to a worker for its family, which it keeps for the next unit.
pub(super) struct Joiner<'a, C> {
    plan: &'a JoinPlan,
    tools: Tools,
    /// With the units that it serves.
    kept: Option<(Range<u64>, FamilyWorker<'a, C>)>,
}

enum FamilyWorker<'a, C> {
    Rings(Box<RingWorker<'a, C>>),
    Tiles(Box<TileWorker<'a, C>>),
}

impl<'a, C: Cell> Joiner<'a, C> {
    pub(super) fn new(plan: &'a JoinPlan, backend: Backend) -> Self {
        Self { plan, tools: Tools::new(backend), kept: None }
    }

    /// The twelfths of a unit with a part of each colour's probes, or `None` if a cell overflowed.
    pub(super) fn attempt(
        &mut self,
        unit: u64,
        parts: [Part; 2],
        watch: &mut Watch<'_>,
    ) -> Result<Option<u128>, Error> {
        self.tools.matcher.parts = parts;
        let twelfths = self.with_worker(unit, watch, |worker, unit, tools, watch| match worker {
            FamilyWorker::Rings(worker) => worker.evaluate(unit, tools, watch),
            FamilyWorker::Tiles(worker) => worker.evaluate(unit, tools, watch),
        });
        self.tools.matcher.parts = [Part::ALL; 2];
        let has_overflowed = std::mem::take(&mut self.tools.matcher.has_overflowed);
        twelfths.map(|twelfths| (!has_overflowed).then_some(twelfths))
    }

    /// Does what the units before this one would have left ready for it.
    fn catch_up(&mut self, unit: u64, watch: &mut Watch<'_>) -> Result<(), Error> {
        self.with_worker(unit, watch, |worker, unit, tools, watch| match worker {
            FamilyWorker::Rings(worker) => worker.catch_up(unit, tools, watch),
            FamilyWorker::Tiles(worker) => worker.catch_up(unit, tools),
        })
    }

    /// Gives `work` a worker for the unit, and the unit's number among its kind.
    ///
    /// A worker that is cancelled is dropped, with its half-filled matrices.
    fn with_worker<T>(
        &mut self,
        unit: u64,
        watch: &mut Watch<'_>,
        work: impl FnOnce(&mut FamilyWorker<'a, C>, u64, &mut Tools, &mut Watch<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Self { plan, tools, kept } = self;
        let tile = unit.checked_sub(plan.rings.units());
        let (family, mut worker) = match kept.take() {
            Some(kept) if kept.0.contains(&unit) => kept,
            last => {
                // The last band's probes may serve the next too, so they go only once the next has them.
                let _probes = last.and_then(|(_, worker)| match worker {
                    FamilyWorker::Tiles(worker) => worker.into_probes(),
                    FamilyWorker::Rings(_) => None,
                });
                let worker = match tile {
                    None => FamilyWorker::Rings(Box::new(RingWorker::new(&plan.rings, unit, tools, watch)?)),
                    Some(tile) => FamilyWorker::Tiles(Box::new(TileWorker::new(&plan.tiles, tile, tools, watch)?)),
                };
                (plan.family(unit), worker)
            }
        };
        work(&mut worker, tile.unwrap_or(unit), tools, watch).inspect(|_| *kept = Some((family, worker)))
    }
}

impl<C: Cell> Worker for Joiner<'_, C> {
    fn prepare(&mut self, unit: u64, watch: &mut Watch<'_>) -> Result<(), Error> {
        self.kept = None;
        self.catch_up(unit, watch)
    }

    fn time(&mut self, unit: u64, timer: &mut Timer<'_>) -> Result<f64, Error> {
        self.catch_up(unit, &mut timer.watch())?;
        timer.time_unit(|watch| self.evaluate(unit, watch))
    }

    fn evaluate(&mut self, unit: u64, watch: &mut Watch<'_>) -> Result<u128, Error> {
        if let Some(twelfths) = self.attempt(unit, [Part::ALL; 2], watch)? {
            return Ok(twelfths);
        }
        'parts: for parts in [2, 8, 32] {
            let mut twelfths = 0;
            for pair in Part::each_of(parts).flat_map(|black| Part::each_of(parts).map(move |white| [black, white])) {
                // The matrices that a worker keeps from step to step are those of its own parts.
                self.kept = None;
                let attempt = self.attempt(unit, pair, watch);
                self.kept = None;
                let Some(more) = attempt? else { continue 'parts };
                twelfths += more;
            }
            return Ok(twelfths);
        }
        Err(Error::WrongCount("a cell of the join overflows even with a thirty-second of its probes".to_owned()))
    }
}
