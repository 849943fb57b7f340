//! Makes leaves and probes from quarters.

use super::leaves::{Leaf, LeafMaker, Placement, Target};
use super::matrix::SPAN;
use super::method::Method;
use super::probes::{ProbeMaker, Probes};
use super::quarter::{Lister, Quarter};
use crate::Error;
use crate::count::join::lines::LineSet;
use crate::count::watch::Watch;
use crate::simd::{Backend, Simd};

/// Longer lists are dealt with in batches of about this many placements, which bounds the memory for any n.
///
/// Up to n = 21 the lists fit the smaller size, and the tighter bound keeps the memory forecast near the truth.
pub(crate) fn batch_size(n: usize) -> usize {
    if n <= 21 { 1 << 20 } else { 1 << 21 }
}

/// One leader's share of a pool: its placements in some classes.
pub(crate) struct Source<'a> {
    /// The leader's number in its band.
    pub(crate) leader: usize,
    pub(crate) quarter: Quarter,
    /// The colour's own sets of columns.
    pub(crate) classes: &'a [LineSet],
    /// The row of the first class in the leader's matrix.
    pub(crate) first_class: usize,
}

pub(crate) struct Supply {
    backend: Backend,
    lister: Lister,
    /// In any last batch so far. Lists that start with room for as many seldom have to move.
    most_probes: usize,
}

impl Supply {
    pub(crate) fn new(backend: Backend) -> Self {
        Self { backend, lister: Lister::new(backend), most_probes: 0 }
    }

    /// Pools the placements of several leaders, and sorts them into leaves. A larger pool makes better leaves.
    pub(crate) fn leaves(
        &mut self,
        method: Method,
        sources: &[Source<'_>],
        largest_pool: usize,
        watch: &Watch<'_>,
    ) -> Result<Vec<Leaf>, Error> {
        let mut leaves = Vec::new();
        let Some(first) = sources.first() else { return Ok(leaves) };
        // In the pool, a placement's class names its leader too.
        let mut targets = Vec::new();
        for source in sources {
            let classes = source.first_class..source.first_class + source.classes.len();
            targets.extend(classes.map(|class| Target { leader: source.leader as u16, class: class as u16 }));
        }
        let maker = LeafMaker { backend: self.backend, n: first.quarter.columns.n, method, targets: &targets };

        let mut pool = Vec::new();
        let mut first_class = 0;
        for source in sources {
            self.lister.list(&source.quarter, source.classes, first_class, &mut |placements| {
                pool.extend(Placement::each_of(placements));
                if pool.len() >= largest_pool {
                    maker.add_leaves(std::mem::take(&mut pool), &mut leaves, watch)?;
                }
                watch.check()
            })?;
            first_class += source.classes.len();
        }
        maker.add_leaves(pool, &mut leaves, watch)?;
        Ok(leaves)
    }

    /// Passes on a quarter's placements in these classes, in one or more batches.
    ///
    /// Matching can stop exactly after any number of classes in `stops`. Otherwise it goes on to the next of those.
    ///
    /// Rings list their probes afresh for each family. That is under a twentieth of a count from n = 18, and families
    /// number their classes differently, so a kept list would have to be laid out again.
    pub(crate) fn probes(
        &mut self,
        method: Method,
        quarter: &Quarter,
        classes: &[LineSet],
        stops: impl IntoIterator<Item = usize>,
        on_batch: &mut dyn FnMut(Probes) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // Packed leaves are laid out as dense ones are. Without a table look-up, sharing tallies costs more than it saves.
        let method =
            if (method, self.backend.level()) == (Method::Packed, Simd::Portable) { Method::Dense } else { method };
        let mut cuts: Vec<_> = stops.into_iter().chain([0, classes.len()]).collect();
        if method != Method::Sparse {
            cuts.extend((0..classes.len()).step_by(SPAN));
        }
        cuts.sort_unstable();
        cuts.dedup();
        let mut maker = ProbeMaker::new(self.backend, method, quarter, &cuts, self.most_probes);
        let batch_size = batch_size(quarter.columns.n);
        for (segment, ends) in cuts.windows(2).enumerate() {
            self.lister.list(quarter, &classes[ends[0]..ends[1]], ends[0], &mut |placements| {
                maker.add(segment, placements);
                if maker.len() >= batch_size { on_batch(maker.take_batch()) } else { Ok(()) }
            })?;
        }
        self.most_probes = self.most_probes.max(maker.len());
        on_batch(maker.take_batch())
    }
}
