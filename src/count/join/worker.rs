//! Evaluates a unit: for each of its odd row sets, matches both colours' leaves with their probes, and multiplies.

use std::sync::Arc;

use super::index::Leaf;
use super::layer::{BLACK, Layer, Method, ODD, WHITE};
use super::matrix::Matrix;
use super::positions::Positions;
use super::product::{Pair, Weighted};
use super::supply::{BandIndex, Supply};
use super::tiles::Band;
use super::{JoinPlan, dense, sparse};
use crate::Error;
use crate::count::plan::Worker;
use crate::count::watch::Watch;
use crate::simd::Backend;

pub(super) struct Joiner<'a> {
    plan: &'a JoinPlan,
    backend: Backend,
    supply: Supply,
    dense: Box<dense::Scratch>,
    sparse: Box<sparse::Scratch>,
    positions: Box<Positions>,
    /// For each dense colour, the cells of each of the band's leaders in turn.
    matrices: [Matrix; 2],
    weighted: Weighted,
    /// The last band and its leaves, if the matrices are in its shape and clear.
    ready: Option<(usize, Arc<BandIndex>)>,
}

/// A band's leaders, each paired with one odd row set.
struct Step<'a> {
    layer: &'a Layer,
    band: &'a Band,
    index: &'a BandIndex,
    odd_rows: usize,
}

impl Step<'_> {
    /// A colour's leaves, each with the number of probe classes that symmetry and the moment bound leave it.
    fn leaves(&self, colour: usize) -> impl Iterator<Item = (&Leaf, usize)> {
        let (parity, odd_crowding) = (1 - colour, self.layer.crowding(ODD, self.odd_rows));
        let classes = move |leaf: &Leaf| match leaf.limits.reach.map(usize::from) {
            reach if self.odd_rows < reach[ODD] => {
                reach[parity].min(self.layer.fitting(parity, leaf.limits.crowding + odd_crowding))
            }
            _ => 0,
        };
        self.index.0[colour].iter().map(move |leaf| (leaf, classes(leaf))).filter(|(_, classes)| *classes > 0)
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, Option<Pair<'_>>)> {
        self.band.leaders.iter().map(|&leader| Pair::new(self.layer, leader, self.odd_rows)).enumerate()
    }
}

impl Worker for Joiner<'_> {
    fn prepare(&mut self, unit: u64, watch: &Watch<'_>) -> Result<(), Error> {
        let (number, odd_sets) = (self.plan.tiles.band_of(unit), self.plan.tiles.odd_sets(unit));
        let band = &self.plan.tiles.bands[number];
        let layer = &self.plan.layers[band.layer];
        self.ready = None;
        self.ready = Some((number, self.open(number, watch)?));
        // Probes that are kept are made once for the whole layer, so they count as set-up.
        for odd_rows in odd_sets.filter(|_| layer.n <= super::supply::KEEPS_PROBES_UP_TO) {
            for colour in [BLACK, WHITE] {
                self.supply.probes(layer, band, colour, odd_rows, watch, &mut |_| Ok(()))?;
            }
        }
        Ok(())
    }

    fn evaluate(&mut self, unit: u64, watch: &mut Watch<'_>) -> Result<u128, Error> {
        let (number, odd_sets) = (self.plan.tiles.band_of(unit), self.plan.tiles.odd_sets(unit));
        let band = &self.plan.tiles.bands[number];
        let index = match self.ready.take().filter(|(ready, _)| *ready == number) {
            Some((_, index)) => index,
            None => self.open(number, watch)?,
        };
        let (mut twelfths, steps) = (0, odd_sets.len());
        for (done, odd_rows) in odd_sets.enumerate() {
            watch.tick(done as f64 / steps as f64)?;
            let step = Step { layer: &self.plan.layers[band.layer], band, index: &index, odd_rows };
            twelfths +=
                if step.layer.is_sparse { self.one_sparse(&step, watch)? } else { self.both_dense(&step, watch)? };
        }
        self.ready = Some((number, index));
        Ok(twelfths)
    }
}

impl<'a> Joiner<'a> {
    pub(super) fn new(plan: &'a JoinPlan, backend: Backend) -> Self {
        Self {
            plan,
            backend,
            supply: Supply::new(backend),
            dense: dense::Scratch::new(),
            sparse: sparse::Scratch::new(),
            positions: Box::new(Positions::new()),
            matrices: Default::default(),
            weighted: Weighted::default(),
            ready: None,
        }
    }

    fn open(&mut self, number: usize, watch: &Watch<'_>) -> Result<Arc<BandIndex>, Error> {
        let band = &self.plan.tiles.bands[number];
        for (colour, matrix) in self.matrices.iter_mut().enumerate() {
            let rows = band.first_row(band.leaders.len(), colour);
            match self.plan.layers[band.layer].method(colour) {
                Method::Dense => matrix.reset(rows, band.side(1 - colour)),
                Method::Sparse => self.weighted.reset(rows * band.side(1 - colour)),
            }
        }
        self.supply.open(self.plan, number, watch)
    }

    fn both_dense(&mut self, step: &Step<'_>, watch: &mut Watch<'_>) -> Result<u128, Error> {
        self.fill(step, BLACK, watch)?;
        self.fill(step, WHITE, watch)?;
        let mut twelfths = 0;
        for (member, pair) in step.pairs() {
            let first_rows = [BLACK, WHITE].map(|colour| step.band.first_row(member, colour));
            twelfths += pair.map_or(0, |pair| pair.twelfths(self.backend, &self.matrices, first_rows));
            self.clear(step, member, BLACK, watch);
            self.clear(step, member, WHITE, watch);
        }
        Ok(twelfths)
    }

    fn one_sparse(&mut self, step: &Step<'_>, watch: &mut Watch<'_>) -> Result<u128, Error> {
        let heavy = step.layer.heavy_colour;
        let (light, stride) = (1 - heavy, step.band.side(heavy));
        self.fill(step, light, watch)?;
        self.weighted.digits.truncate(1);
        for (member, pair) in step.pairs() {
            let [first_row, end] = [member, member + 1].map(|member| step.band.first_row(member, light));
            match pair {
                Some(pair) => pair.weigh(self.backend, light, &self.matrices[light], first_row, &mut self.weighted),
                None => self.weighted.digits[0][first_row * stride..end * stride].fill(0),
            }
            self.clear(step, member, light, watch);
        }

        let Self { backend, supply, sparse: scratch, positions, weighted, .. } = self;
        #[cfg(test)]
        crate::count::injection::offer(&mut weighted.digits[0]);
        let (mut total, mut matches) = (0, 0_u64);
        supply.probes(step.layer, step.band, heavy, step.odd_rows, watch, &mut |probes| {
            step.leaves(heavy).try_for_each(|(leaf, classes)| {
                total += weighted.sum(|weights| {
                    let found =
                        backend.run(sparse::Weigh { leaf, probes, classes, scratch, positions, weights, stride });
                    matches += found.matches;
                    found.weight
                });
                watch.check()
            })
        })?;
        // A match whose light cell is empty leaves no other trace.
        watch.sign(&[matches as u32]);
        Ok(total * step.layer.weight_unit())
    }

    /// Fills a dense colour's matrix.
    fn fill(&mut self, step: &Step<'_>, colour: usize, watch: &Watch<'_>) -> Result<(), Error> {
        let Self { backend, supply, dense: scratch, positions, matrices, .. } = self;
        supply.probes(step.layer, step.band, colour, step.odd_rows, watch, &mut |probes| {
            step.leaves(colour).try_for_each(|(leaf, classes)| {
                backend.run(dense::Tally { leaf, probes, classes, scratch, positions, matrix: &mut matrices[colour] });
                watch.check()
            })
        })
    }

    /// Clears one leader's cells while they are still in the cache.
    fn clear(&mut self, step: &Step<'_>, member: usize, colour: usize, watch: &mut Watch<'_>) {
        let (matrix, first) = (&mut self.matrices[colour], step.band.first_row(member, colour));
        let rows = first..first + step.layer.reach(step.band.leaders[member])[colour];
        #[cfg(test)]
        crate::count::injection::trace(&matrix.bytes()[rows.start * matrix.stride()..rows.end * matrix.stride()]);
        watch.sign(&matrix.bytes()[rows.start * matrix.stride()..rows.end * matrix.stride()]);
        matrix.clear(rows);
    }
}
