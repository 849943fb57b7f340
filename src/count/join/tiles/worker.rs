//! Evaluates a tile: for each of its odd row sets, matches both colours' leaves with their probes, and multiplies.

use std::sync::Arc;

use super::bands::Band;
use super::order::{Order, Reach};
use super::product::{Leader, Light, Multiply, WEIGHT_TWELFTHS, Weigh};
use super::{ProbeStore, Tiles, kept_probe_bytes};
use crate::Error;
use crate::count::join::lines::Colour;
use crate::count::join::lines::Parity::{Even, Odd};
use crate::count::join::matching::{
    Cell, EIGHT, Leaf, Matrices, Method, Probes, Source, Supply, Tools, Weights, prefetching,
};
use crate::count::join::shared::Shared;
use crate::count::watch::Watch;

/// Matching can stop after every so many of the probes' classes.
const STOP_EVERY: usize = 8;

/// A leaf, and the loosest bounds on what any of its placements needs to meet.
pub(super) struct LimitedLeaf {
    leaf: Leaf,
    /// The least crowding of a placement's rows and columns together.
    crowding: i32,
    /// The greatest reach of a placement's leader.
    reach: Reach,
}

/// Evaluates the tiles of one band.
pub(crate) struct TileWorker<'a, C> {
    tiles: &'a Tiles,
    input: Input<'a>,
    leaders: Vec<Leader>,
    /// The cells are clear between odd row sets.
    light: Matrices<C>,
    heavy: Heavy<C>,
    /// Room for eight light rows side by side.
    eight: Vec<[C; EIGHT]>,
}

/// What the heavy colour's method needs.
enum Heavy<C> {
    Dense(Matrices<C>),
    Sparse(Weights),
}

/// A band's leaves, and the source of its probes.
struct Input<'a> {
    order: &'a Order,
    /// For each colour.
    leaves: Vec<Arc<Vec<LimitedLeaf>>>,
    store: Option<Arc<ProbeStore>>,
    /// The classes of the probes. Those that are kept must serve every band.
    probe_reach: Reach,
}

impl<'a, C: Cell> TileWorker<'a, C> {
    /// A worker for the band that `unit` is in.
    pub(crate) fn new(tiles: &'a Tiles, unit: u64, tools: &mut Tools, watch: &Watch<'_>) -> Result<Self, Error> {
        let number = tiles.bands.band_of(unit);
        let band = &tiles.bands.all[number];
        let order = &tiles.orders[band.order];
        let layer = order.layer;
        let empty_store = || Ok(ProbeStore((0..order.greatest_reach().odd_rows).map(|_| Default::default()).collect()));
        let store =
            kept_probe_bytes(order).map(|_| tiles.probe_stores[band.order].get(watch, empty_store)).transpose()?;
        let probe_reach = if store.is_some() { order.greatest_reach() } else { band.reach };
        let make = |colour: usize| make_leaves(order, band, Colour::BOTH[colour], &mut tools.supply, watch);
        let input = Input { order, leaves: Shared::get_all(&tiles.leaves[number], watch, make)?, store, probe_reach };

        let leaders: Vec<_> = band.leaders.iter().map(|&rank| Leader::new(order, rank)).collect();
        let [rows, columns] = [Even, Odd].map(|rows| band.reach.columns[layer.heavy.columns_on(rows)]);
        let probe_classes = probe_reach.columns[layer.heavy.columns_on(Odd)].next_multiple_of(EIGHT);
        let light = Matrices::new(leaders.len(), columns, rows);
        let heavy = match layer.methods[layer.heavy] {
            Method::Sparse => Heavy::Sparse(Weights::new(leaders.len(), rows, probe_classes, 1)),
            _ => Heavy::Dense(Matrices::new(leaders.len(), rows, columns)),
        };
        let eight = vec![[C::default(); _]; light.stride()];
        Ok(Self { tiles, input, leaders, light, heavy, eight })
    }

    /// Drops all but the layer's kept probes.
    pub(crate) fn into_probes(self) -> Option<Arc<ProbeStore>> {
        self.input.store
    }

    /// Makes the unit's probes, if they are kept. They are made once for the whole layer, so they count as set-up.
    pub(crate) fn catch_up(&self, unit: u64, tools: &mut Tools) -> Result<(), Error> {
        for odd_rows in self.tiles.bands.odd_sets(unit).filter(|_| self.input.store.is_some()) {
            for colour in Colour::BOTH {
                self.input.probes(colour, odd_rows, &mut tools.supply, &mut |_| Ok(()))?;
            }
        }
        Ok(())
    }

    pub(crate) fn evaluate(&mut self, unit: u64, tools: &mut Tools, watch: &mut Watch<'_>) -> Result<u128, Error> {
        let odd_sets = self.tiles.bands.odd_sets(unit);
        let steps = odd_sets.len();
        let mut twelfths = 0;
        for (done, odd_rows) in odd_sets.enumerate() {
            watch.tick(done as f64 / steps as f64)?;
            twelfths += self.step(odd_rows, tools, watch)?;
        }
        Ok(twelfths)
    }

    /// The twelfths of the band's leaders with one odd row set.
    fn step(&mut self, odd_rows: usize, tools: &mut Tools, watch: &mut Watch<'_>) -> Result<u128, Error> {
        let Self { input, leaders, light, heavy, eight, .. } = self;
        let layer = input.order.layer;
        input.fill(layer.light(), odd_rows, light, tools, watch)?;
        if let Heavy::Dense(heavy) = heavy {
            input.fill(layer.heavy, odd_rows, heavy, tools, watch)?;
        }
        let mut twelfths = 0;
        for (member, leader) in leaders.iter().enumerate() {
            let is_in_reach = odd_rows < leader.reach.odd_rows;
            let greatest_light = tools.matcher.check(light.of(member), watch);
            let cells = Light { leader, odd_rows, cells: light.of(member), stride: light.stride(), eight };
            match heavy {
                Heavy::Dense(heavy) => {
                    let greatest_heavy = tools.matcher.check(heavy.of(member), watch);
                    if is_in_reach {
                        let greatest_product = u32::from(greatest_light) * u32::from(greatest_heavy);
                        let (stride, heavy) = (heavy.stride(), heavy.of(member));
                        twelfths += tools.backend.run(Multiply { light: cells, heavy, stride, greatest_product });
                    }
                    heavy.clear(member);
                }
                Heavy::Sparse(weights) if is_in_reach => {
                    tools.matcher.has_overflowed |= greatest_light > leader.greatest_weighed_cell;
                    let stride = weights.columns;
                    tools.backend.run(Weigh { light: cells, weights: weights.of_mut(member), stride });
                }
                Heavy::Sparse(weights) => weights.of_mut(member).fill(0),
            }
            light.clear(member);
        }
        if let Heavy::Sparse(weights) = heavy {
            input.probes(layer.heavy, odd_rows, &mut tools.supply, &mut |probes| {
                input.leaves(layer.heavy, odd_rows).try_for_each(|(leaf, classes)| {
                    twelfths +=
                        u128::from(WEIGHT_TWELFTHS) * tools.matcher.weigh(leaf, probes, classes, weights, watch);
                    watch.check()
                })
            })?;
        }
        Ok(twelfths)
    }
}

impl Input<'_> {
    /// A colour's leaves, each with the number of probe classes that symmetry and the moment bound leave it.
    fn leaves(&self, colour: Colour, odd_rows: usize) -> impl Iterator<Item = (&Leaf, usize)> {
        let parity = colour.columns_on(Odd);
        let odd_crowding = self.order.row_crowding(Odd, odd_rows);
        let in_reach = self.leaves[colour as usize].iter().filter(move |leaf| odd_rows < leaf.reach.odd_rows);
        let limited = in_reach.map(move |LimitedLeaf { leaf, crowding, reach }| {
            (leaf, reach.columns[parity].min(self.order.fitting_columns(parity, crowding + odd_crowding)))
        });
        prefetching(limited.filter(|&(_, classes)| classes > 0))
    }

    /// Passes on, in one or more batches, a colour's placements on one odd row set.
    fn probes(
        &self,
        colour: Colour,
        odd_rows: usize,
        supply: &mut Supply,
        on_batch: &mut dyn FnMut(&Probes) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut make = |on_batch: &mut dyn FnMut(Probes) -> Result<(), Error>| {
            let layer = self.order.layer;
            let quarter = self.order.quarter(colour, Odd, odd_rows);
            let classes = self.order.classes(colour, Odd, self.probe_reach);
            supply.probes(layer.methods[colour], &quarter, classes, (0..classes.len()).step_by(STOP_EVERY), on_batch)
        };
        let Some(store) = &self.store else { return make(&mut |probes| on_batch(&probes)) };
        let batches = store.0[odd_rows][colour].get_or_init(|| {
            let mut batches = Vec::new();
            let mut keep = |probes| {
                batches.push(probes);
                Ok(())
            };
            make(&mut keep).expect("only the receiver of the batches can fail");
            batches
        });
        batches.iter().try_for_each(on_batch)
    }

    /// Fills a dense colour's cells.
    fn fill<C: Cell>(
        &self,
        colour: Colour,
        odd_rows: usize,
        cells: &mut Matrices<C>,
        tools: &mut Tools,
        watch: &Watch<'_>,
    ) -> Result<(), Error> {
        self.probes(colour, odd_rows, &mut tools.supply, &mut |probes| {
            self.leaves(colour, odd_rows).try_for_each(|(leaf, classes)| {
                tools.matcher.tally(leaf, probes, classes, cells);
                watch.check()
            })
        })
    }
}

fn make_leaves(
    order: &Order,
    band: &Band,
    colour: Colour,
    supply: &mut Supply,
    watch: &Watch<'_>,
) -> Result<Vec<LimitedLeaf>, Error> {
    let source = |(member, &leader)| Source {
        leader: member,
        quarter: order.quarter(colour, Even, leader),
        classes: order.classes(colour, Even, order.reach(leader)),
        first_class: 0,
    };
    let sources: Vec<_> = band.leaders.iter().enumerate().map(source).collect();
    let limit = |leaf: Leaf| {
        let targets =
            leaf.targets().iter().map(|target| (band.leaders[usize::from(target.leader)], usize::from(target.class)));
        let crowding =
            |(leader, class)| order.row_crowding(Even, leader) + order.column_crowding(colour.columns_on(Even), class);
        let least = targets.clone().map(crowding).fold(i32::MAX, i32::min);
        LimitedLeaf { crowding: least, reach: order.reach_of_any(targets.map(|(leader, _)| leader)), leaf }
    };
    let leaves = supply.leaves(order.layer.methods[colour], &sources, order.layer.largest_pool, watch)?;
    Ok(leaves.into_iter().map(limit).collect())
}
