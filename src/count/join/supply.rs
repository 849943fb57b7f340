//! Supplies a worker with leaves and probes, which it makes or takes from other workers.

use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

use super::JoinPlan;
use super::index::{Class, Indexer, Leaf, Limits};
use super::layer::{BLACK, EVEN, Layer, Method, ODD, WHITE};
use super::probes::Probes;
use super::quarter::{Lister, Placement};
use super::tiles::Band;
use crate::Error;
use crate::count::watch::Watch;
use crate::simd::Backend;

/// Longer lists are dealt with in batches of about this many placements, which bounds the memory for any n.
pub(super) const BATCH: usize = 1 << 19;

/// Up to this size a whole layer's probes are kept. Beyond it they would not fit, and cost little beside their use.
pub(super) const KEEPS_PROBES_UP_TO: usize = 22;

/// For each colour, the leaves of a band.
pub(super) struct BandIndex(pub(super) [Vec<Leaf>; 2]);

/// For each odd row set of a layer and each colour, the probes once some thread has made them.
pub(super) struct ProbeStore(Vec<[OnceLock<Probes>; 2]>);

pub(super) struct Supply {
    backend: Backend,
    lister: Lister,
    list: Vec<Placement>,
    store: Option<Arc<ProbeStore>>,
}

impl Supply {
    pub(super) fn new(backend: Backend) -> Self {
        Self { backend, lister: Lister::new(backend), list: Vec::new(), store: None }
    }

    /// Turns to a band, and returns its leaves.
    pub(super) fn open(&mut self, plan: &JoinPlan, number: usize, watch: &Watch<'_>) -> Result<Arc<BandIndex>, Error> {
        let band = &plan.tiles.bands[number];
        let layer = &plan.layers[band.layer];
        if layer.n <= KEEPS_PROBES_UP_TO {
            let empty = || Ok::<_, Infallible>(ProbeStore((0..layer.len(ODD)).map(|_| Default::default()).collect()));
            self.store = plan.probe_stores[band.layer].get_or_make(empty).ok();
        }
        plan.indexes[number].get_or_make(|| {
            Ok(BandIndex([self.leaves(layer, band, BLACK, watch)?, self.leaves(layer, band, WHITE, watch)?]))
        })
    }

    /// Pools the placements of all the band's leaders. A placement's class then names its leader too.
    fn leaves(&mut self, layer: &Layer, band: &Band, colour: usize, watch: &Watch<'_>) -> Result<Vec<Leaf>, Error> {
        let (method, reach) = (layer.method(colour), band.reach[colour]);
        let class = |member: usize, class: usize| {
            // The heavy colour's classes are the columns of the light colour's matrix.
            let target = match method {
                Method::Dense => (band.first_row(member, colour) + class) * band.side(1 - colour),
                Method::Sparse => band.first_row(member, 1 - colour) * band.side(colour) + class,
            };
            let leader = band.leaders[member];
            let crowding = layer.crowding(EVEN, leader) + layer.crowding(colour, class);
            Class {
                target: target as u32,
                limits: Limits { crowding, reach: layer.reach(leader).map(|sets| sets as u16) },
            }
        };
        let classes: Vec<_> =
            (0..band.leaders.len() * reach).map(|pooled| class(pooled / reach, pooled % reach)).collect();
        let (indexer, mut leaves) =
            (Indexer { backend: self.backend, n: layer.n, method, classes: &classes }, Vec::new());

        self.list.clear();
        for (member, &leader) in band.leaders.iter().enumerate() {
            let (quarter, mut pooled) = (layer.quarter(colour, EVEN, leader), self.list.len());
            self.lister.list(&quarter, layer.reach(leader)[colour], &mut self.list, &mut |list| {
                list[pooled..].iter_mut().for_each(|placement| placement.class += (member * reach) as u16);
                if list.len() >= BATCH {
                    indexer.add_leaves(list, &mut leaves, watch)?;
                    list.clear();
                }
                pooled = list.len();
                watch.check()
            })?;
        }
        indexer.add_leaves(&self.list, &mut leaves, watch).map(|()| leaves)
    }

    /// Passes on, in one or more batches, a colour's placements on one odd row set of the band that is open.
    pub(super) fn probes(
        &mut self,
        layer: &Layer,
        band: &Band,
        colour: usize,
        odd_rows: usize,
        watch: &Watch<'_>,
        on_batch: &mut dyn FnMut(&Probes) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Self { backend, lister, list, store } = self;
        let stored = store.as_ref().map(|store| &store.0[odd_rows][colour]);
        if let Some(probes) = stored.and_then(OnceLock::get) {
            return on_batch(probes);
        }
        let quarter = layer.quarter(colour, ODD, odd_rows);
        let classes = if stored.is_some() { layer.len(1 - colour) } else { band.reach[1 - colour] };
        let lay_out = |list: &[Placement]| Probes::new(*backend, layer.method(colour), &quarter, list, classes);
        list.clear();
        lister.list(&quarter, classes, list, &mut |list| {
            if list.len() >= BATCH && stored.is_none() {
                on_batch(&lay_out(list))?;
                list.clear();
            }
            watch.check()
        })?;
        // Made before the cell is touched, so that no thread waits while another makes them.
        let probes = lay_out(list);
        match stored {
            Some(stored) => on_batch(stored.get_or_init(|| probes)),
            None => on_batch(&probes),
        }
    }
}
