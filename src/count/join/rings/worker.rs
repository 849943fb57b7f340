//! Evaluates a leg of a walk: takes all the leaders through its odd row sets together.
//!
//! The plain method:
//!
//! ```text
//! for each step of the walk:
//!     hand each leader's two matrices to that leader's image in the step's mirror
//!     for each colour, and each leader for which the mirror is not rigid:
//!         match that matrix afresh
//!     for each leader and each term:
//!         sum += copies × light cell × heavy cell
//! ```
//!
//! A layer that is planned as sparse keeps no heavy cells, and works the other way round. For as long as the heavy colour
//! keeps its shape, the light cells are added up as weights. Just before it changes shape, it is matched once against them.
//!
//! A leg is worth what is counted at its steps. A worker that has just done the leg before goes on from there, so
//! cutting a walk into legs costs one thread nothing. Any other worker first makes up the matrices that it lacks.

use std::sync::Arc;

use super::block::{Block, Layout};
use super::mirrors::{Fresh, Mirror, Step, is_holder};
use super::terms::{AddWeights, Cells, Multiply, clear_weights};
use super::tiers::Tiers;
use super::{Family, Leg, Rings};
use crate::Error;
use crate::count::join::layer::Layer;
use crate::count::join::lines::Parity::{Even, Odd};
use crate::count::join::lines::{Colour, LineSet, Parity};
use crate::count::join::matching::{Cell, EIGHT, Leaf, Matcher, Method, Probes, Source, Tools, Weights, prefetching};
use crate::count::join::shared::Shared;
use crate::count::watch::Watch;
use crate::simd::at_level;

/// Which sets a pool takes, by whether they are [holders](is_holder).
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sets {
    Holders,
    Others,
    All,
}

/// Placements whose leaves are made together, since they are always matched together.
#[derive(Clone, Copy)]
struct Pool {
    colour: Colour,
    leaders: Sets,
    /// Holders or others, which meet different classes of probes.
    classes: Sets,
    /// The steps that match this pool are those that are fresh in one of these ways.
    matched_when: &'static [Fresh],
}

impl Pool {
    fn all(layer: Layer, pools_holders_twice: bool) -> Vec<Self> {
        use Fresh::{Everywhere, WithHolders};
        let by_leaders: [(Sets, &[Fresh]); 2] = match pools_holders_twice {
            true => [(Sets::All, &[Everywhere]), (Sets::Holders, &[WithHolders])],
            false => [(Sets::Others, &[Everywhere]), (Sets::Holders, &[Everywhere, WithHolders])],
        };
        let mut pools = Vec::new();
        for colour in [layer.heavy, layer.light()] {
            for (leaders, matched_when) in by_leaders {
                let pool = |classes| Self { colour, leaders, classes, matched_when };
                pools.extend([Sets::Holders, Sets::Others].map(pool));
            }
        }
        pools
    }
}

/// What the threads in one family share.
pub(super) struct Common {
    block: Block,
    leaves: Vec<Shared<Vec<Leaf>>>,
}

/// Evaluates the walks of one family.
pub(crate) struct RingWorker<'a, C> {
    tiers: &'a Tiers,
    family: &'a Family,
    input: Input,
    /// For each colour. One that is matched by the sparse method has none.
    pub(super) cells: [Cells<C>; 2],
    /// Those of a layer that is planned as sparse. They are zero between walks.
    weights: Option<Weights>,
    /// The walk and the step that come next, unless the last walk is finished.
    next: Option<(usize, usize)>,
}

/// Why a step is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Duty {
    Count,
    /// It belongs to another leg, and only the matrices that it leaves behind are wanted.
    CatchUp,
}

/// A family's leaders, block and leaves.
struct Input {
    layer: Layer,
    leaders: Vec<LineSet>,
    common: Arc<Common>,
    pools: Vec<Pool>,
    /// For each pool.
    leaves: Vec<Arc<Vec<Leaf>>>,
}

impl<'a, C: Cell> RingWorker<'a, C> {
    /// A worker for the family that `unit` is in.
    pub(crate) fn new(rings: &'a Rings, unit: u64, tools: &mut Tools, watch: &Watch<'_>) -> Result<Self, Error> {
        let family = rings.family_of(unit).expect("the unit is one of the plan's");
        let (tiers, cuts) = &rings.layers[family.layer];
        let layer = tiers.layer;
        let leaders = tiers.leaders(family.tier);
        let pools = Pool::all(layer, cuts.pools_holders_twice);
        let common = family.shared.get(watch, || {
            let bracelets = Parity::BOTH.map(|parity| &tiers.bracelets[parity][family.columns[parity].clone()]);
            let leaves = pools.iter().map(|_| Shared::default()).collect();
            Ok(Common { block: Block::new(layer, family.tier, bracelets), leaves })
        })?;
        let rows = |colour: Colour| {
            if layer.methods[colour] == Method::Sparse { vec![] } else { common.block.layouts[colour].rows() }
        };
        let cells = Colour::BOTH.map(|colour| Cells::new(leaders.len(), &rows(colour)));
        let Layout { leaf_classes, probe_classes, .. } = &common.block.layouts[layer.heavy];
        let weights =
            layer.is_sparse.then(|| Weights::new(leaders.len(), leaf_classes.len(), probe_classes.len(), EIGHT));
        let mut input = Input { layer, leaders, common, pools, leaves: Vec::new() };
        let make = |pool: usize| input.make_leaves(input.pools[pool], tools, watch);
        input.leaves = Shared::get_all(&input.common.leaves, watch, make)?;
        Ok(Self { tiers, family, input, cells, weights, next: None })
    }

    /// Does what a worker would have done before this unit, had it walked there.
    pub(crate) fn catch_up(&mut self, unit: u64, tools: &mut Tools, watch: &mut Watch<'_>) -> Result<(), Error> {
        let Leg { walk, steps } = self.family.leg(self.tiers, unit);
        if self.next == Some((walk, steps.start)) {
            return Ok(());
        }
        self.take(Leg { walk, steps: steps.start.saturating_sub(1)..steps.start }, Duty::CatchUp, tools, watch)
            .map(drop)
    }

    /// The twelfths of a leg.
    pub(crate) fn evaluate(&mut self, unit: u64, tools: &mut Tools, watch: &mut Watch<'_>) -> Result<u128, Error> {
        let leg = self.family.leg(self.tiers, unit);
        let twelfths = self.tiers.twelfths(self.family.tier, &self.tiers.walks[leg.walk]);
        Ok(twelfths * self.take(leg, Duty::Count, tools, watch)?)
    }

    /// Takes the steps of a leg, and any before them that it rests on. Returns the solutions that it counted.
    fn take(&mut self, leg: Leg, duty: Duty, tools: &mut Tools, watch: &mut Watch<'_>) -> Result<u128, Error> {
        let Leg { walk, steps } = leg;
        if steps.is_empty() {
            return Ok(0);
        }
        let all_steps = &self.tiers.walks[walk].steps;
        let is_resumed = self.next == Some((walk, steps.start));
        let mut first = steps.start;
        if !is_resumed && let Some(weights) = &mut self.weights {
            // The weights gather light cells from the last step that gave every leader a new heavy shape.
            let Layer { heavy, .. } = self.input.layer;
            while all_steps[first].fresh(heavy, self.input.layer.lines(Odd)) != Fresh::Everywhere {
                first -= 1;
            }
            if self.next.is_some() {
                weights.eights_mut().for_each(|weights| weights.fill([0; _]));
            }
        }
        let mut solutions = 0;
        for number in first..steps.end {
            watch.tick(number.saturating_sub(steps.start) as f64 / steps.len() as f64)?;
            let (mut step, next) = (all_steps[number], all_steps.get(number + 1).copied());
            let times = self.times(step, next);
            if number == first && !is_resumed {
                step.mirror = None;
            }
            solutions +=
                self.step(step, next, times, if number < steps.start { Duty::CatchUp } else { duty }, tools, watch)?;
        }
        self.next = (steps.end < all_steps.len()).then_some((walk, steps.end));
        Ok(solutions)
    }

    /// Takes one step, which counts so many `times`, and returns the solutions that are counted there.
    pub(super) fn step(
        &mut self,
        step: Step,
        next: Option<Step>,
        times: u32,
        duty: Duty,
        tools: &mut Tools,
        watch: &mut Watch<'_>,
    ) -> Result<u128, Error> {
        if let Some(mirror) = step.mirror {
            self.hand_on(mirror);
        }
        let Self { input, cells, weights, .. } = self;
        let (layer, terms) = (input.layer, &input.common.block.terms);
        let fresh = |step: Step, colour| step.fresh(colour, layer.lines(Odd));
        let [light, heavy] =
            cells.get_disjoint_mut([layer.light() as usize, layer.heavy as usize]).expect("they differ");
        input.refresh(layer.light(), step, fresh(step, layer.light()), light, tools, watch)?;
        let Some(weights) = weights else {
            input.refresh(layer.heavy, step, fresh(step, layer.heavy), heavy, tools, watch)?;
            let times = if duty == Duty::Count { u128::from(times) } else { 0 };
            return Ok(if times > 0 { times * tools.backend.run(Multiply { terms, light, heavy }) } else { 0 });
        };
        if times > 0 {
            tools.matcher.has_overflowed |= tools.backend.run(AddWeights { terms, times, light, weights });
        }
        #[cfg(test)]
        weights.eights_mut().for_each(crate::count::injection::offer);
        // The heavy colour is matched for the leaders with which its shape ends here.
        let ending = next.map_or(Fresh::Everywhere, |next| fresh(next, layer.heavy));
        let leaders: Vec<_> = input.leaders_that_are(layer.heavy, ending).collect();
        let mut solutions = 0;
        if duty == Duty::Count && layer.methods[layer.heavy] == Method::Sparse {
            input.for_each_leaf(layer.heavy, step, ending, tools, &mut |matcher, leaf, probes, classes| {
                solutions += matcher.weigh(leaf, probes, classes, weights, watch);
                watch.check()
            })?;
        } else if duty == Duty::Count {
            input.refresh(layer.heavy, step, ending, heavy, tools, watch)?;
            for (weight, has_full_weight) in leaders.iter().map(|&leader| weights.of_cells(leader, &heavy.matrices)) {
                solutions += u128::from(weight);
                tools.matcher.has_overflowed |= has_full_weight;
            }
        }
        if !leaders.is_empty() {
            at_level!(tools.backend, clear_weights(weights, &leaders));
        }
        Ok(solutions)
    }

    fn hand_on(&mut self, mirror: Mirror) {
        let Input { layer, leaders, .. } = &self.input;
        let image = |&leader| leaders.iter().position(|&image| image == mirror.image(layer.lines(Even), leader));
        let images: Vec<_> = leaders.iter().map(image).collect::<Option<_>>().expect("a tier is whole bracelets");
        self.cells.iter_mut().for_each(|cells| cells.matrices.starts.hand_on(&images));
        self.weights.iter_mut().for_each(|weights| weights.starts.hand_on(&images));
    }

    /// How often a step counts. One that changes neither colour is worth as much as the step before, and is counted there.
    fn times(&self, step: Step, next: Option<Step>) -> u32 {
        let lines = self.input.layer.lines(Odd);
        let repeats = |step: Step| Colour::BOTH.iter().all(|&colour| step.fresh(colour, lines) == Fresh::Nowhere);
        if repeats(step) { 0 } else { 1 + u32::from(next.is_some_and(repeats)) }
    }
}

/// Matches a leaf with the probes of so many classes.
type OnLeaf<'a> = &'a mut dyn FnMut(&mut Matcher, &Leaf, &Probes, usize) -> Result<(), Error>;

impl Input {
    /// The numbers of the leaders with which a colour is fresh.
    fn leaders_that_are(&self, colour: Colour, fresh: Fresh) -> impl Iterator<Item = usize> {
        (0..self.leaders.len()).filter(move |&leader| match fresh {
            Fresh::WithHolders => is_holder(colour, self.layer.lines(Even), self.leaders[leader]),
            _ => fresh == Fresh::Everywhere,
        })
    }

    /// Matches a dense colour afresh, for the leaders with which it is `fresh`.
    fn refresh<C: Cell>(
        &self,
        colour: Colour,
        step: Step,
        fresh: Fresh,
        cells: &mut Cells<C>,
        tools: &mut Tools,
        watch: &mut Watch<'_>,
    ) -> Result<(), Error> {
        self.leaders_that_are(colour, fresh).for_each(|leader| cells.matrices.clear(leader));
        self.for_each_leaf(colour, step, fresh, tools, &mut |matcher, leaf, probes, classes| {
            matcher.tally(leaf, probes, classes, &mut cells.matrices);
            watch.check()
        })?;
        for leader in self.leaders_that_are(colour, fresh) {
            cells.greatest = cells.greatest.max(tools.matcher.check(cells.matrices.of(leader), watch));
        }
        Ok(())
    }

    /// Makes a colour's probes for a step, and passes on the leaves of the leaders with which it is `fresh`.
    fn for_each_leaf(
        &self,
        colour: Colour,
        step: Step,
        fresh: Fresh,
        tools: &mut Tools,
        on_leaf: OnLeaf<'_>,
    ) -> Result<(), Error> {
        if fresh == Fresh::Nowhere {
            return Ok(());
        }
        let layout = &self.common.block.layouts[colour];
        let cuts = [layout.fresh_everywhere, layout.probe_classes.len()];
        let quarter = self.layer.quarter(colour, Odd, step.set);
        tools.supply.probes(self.layer.methods[colour], &quarter, &layout.probe_classes, cuts, &mut |probes| {
            for (pool, leaves) in self.pools.iter().zip(&self.leaves) {
                if pool.colour == colour && pool.matched_when.contains(&fresh) {
                    let classes = cuts[usize::from(pool.classes == Sets::Holders)];
                    for (leaf, classes) in prefetching(leaves.iter().map(|leaf| (leaf, classes))) {
                        on_leaf(&mut tools.matcher, leaf, &probes, classes)?;
                    }
                }
            }
            Ok(())
        })
    }

    fn make_leaves(&self, pool: Pool, tools: &mut Tools, watch: &Watch<'_>) -> Result<Vec<Leaf>, Error> {
        let (layer, layout) = (self.layer, &self.common.block.layouts[pool.colour]);
        let classes =
            if pool.classes == Sets::Holders { 0..layout.holders } else { layout.holders..layout.leaf_classes.len() };
        let is_in_pool = |rows| {
            pool.leaders == Sets::All
                || (pool.leaders == Sets::Holders) == is_holder(pool.colour, layer.lines(Even), rows)
        };
        let source = |(leader, &rows)| Source {
            leader,
            quarter: layer.quarter(pool.colour, Even, rows),
            classes: &layout.leaf_classes[classes.clone()],
            first_class: classes.start,
        };
        let sources: Vec<_> = (0..).zip(&self.leaders).filter(|&(_, &rows)| is_in_pool(rows)).map(source).collect();
        tools.supply.leaves(layer.methods[pool.colour], &sources, layer.largest_pool, watch)
    }
}
