//! Counts layers in rings, so that a colour's queens are matched only once in each shape.
//!
//! - [`mirrors`] move a set of lines. Where a colour keeps its shape, its cells are those of the set before.
//! - [`tiers`] applies the board's symmetry in a way that the mirrors do not disturb.
//! - [`cuts`] says how large the tiers and the blocks are, and what they cost.
//! - [`block`] uses the mirrors on the columns, and [`worker`] uses them on the rows.
//!
//! A family is the leaders of one tier with one block of columns. Each of its units is a leg: all or part of a walk
//! through odd row sets. Checkpoints rely on their numbers, so a change to them needs a new plan version.

mod block;
mod cuts;
mod mirrors;
mod terms;
#[cfg(test)]
mod tests;
mod tiers;
mod worker;

use std::ops::Range;

pub(super) use self::cuts::RingRules;
use self::cuts::{Cuts, Size};
use self::tiers::Tiers;
pub(super) use self::worker::RingWorker;
use super::layer::Layer;
use super::lines::Parity;
use super::lines::Parity::{Even, Odd};
use super::memory::{self, Needs};
use super::shared::Shared;

struct Family {
    layer: usize,
    tier: usize,
    /// For each parity, the bracelets of its block.
    columns: [Range<usize>; 2],
    /// Each of its walks is cut into so many legs. Some legs of a short walk have no steps.
    legs: usize,
    units: Range<u64>,
    work: Range<f64>,
    shared: Shared<worker::Common>,
}

/// Some steps of one walk.
struct Leg {
    walk: usize,
    steps: Range<usize>,
}

impl Family {
    fn leg(&self, tiers: &Tiers, unit: u64) -> Leg {
        let number = (unit - self.units.start) as usize;
        let (walk, leg) = (number / self.legs, number % self.legs);
        let len = tiers.walks[walk].steps.len();
        Leg { walk, steps: len * leg / self.legs..len * (leg + 1) / self.legs }
    }
}

pub(super) struct Rings {
    layers: Vec<(Tiers, Cuts)>,
    families: Vec<Family>,
}

impl Rings {
    pub(super) fn new(rules: &RingRules, layers: &[Layer]) -> Self {
        let mut rings = Self::cut(layers, |layer| Cuts::of(rules, layer));
        rings.cut_legs((rules.longest_leg)(rings.work_before(rings.units())));
        rings
    }

    fn cut(layers: &[Layer], cuts: impl Fn(Layer) -> Cuts) -> Self {
        let mut rings = Self { layers: Vec::new(), families: Vec::new() };
        for &layer in layers {
            let cuts = cuts(layer);
            let tiers = Tiers::new(layer, cuts.sets_per_tier);
            // The top tier reaches furthest. It goes first, so that a layer ends in small families.
            for tier in (0..tiers.len()).rev() {
                let sides = Parity::BOTH.map(|parity| {
                    let most = cuts.block[usize::from(parity != layer.heavy.columns_on(Even))];
                    sides(&tiers, parity, tiers.reach(parity, tier), most)
                });
                for evens in &sides[Even] {
                    for odds in &sides[Odd] {
                        rings.add_family(&tiers, cuts, tier, [evens.clone(), odds.clone()]);
                    }
                }
            }
            rings.layers.push((tiers, cuts));
        }
        rings
    }

    fn add_family(&mut self, tiers: &Tiers, cuts: Cuts, tier: usize, columns: [Range<usize>; 2]) {
        let walks = tiers.walks_in_reach(tier);
        let (units, work) = self.families.last().map_or((0, 0.0), |last| (last.units.end, last.work.end));
        let size = Size::of(tiers, cuts, tier, &columns);
        self.families.push(Family {
            layer: self.layers.len(),
            tier,
            columns,
            legs: 1,
            units: units..units + walks as u64,
            work: work..work + size.estimated_work(tiers.steps_before[walks]),
            shared: Shared::default(),
        });
    }

    /// Cuts the walks into legs of at most this much work, or else of one step.
    fn cut_legs(&mut self, longest: f64) {
        let mut units = 0;
        for family in &mut self.families {
            let tiers = &self.layers[family.layer].0;
            let walks = tiers.walks_in_reach(family.tier);
            let work_per_step = (family.work.end - family.work.start) / tiers.steps_before[walks] as f64;
            family.legs = tiers.longest_walk.div_ceil(((longest / work_per_step) as usize).max(1));
            family.units = units..units + (walks * family.legs) as u64;
            units = family.units.end;
        }
    }

    pub(super) fn units(&self) -> u64 {
        self.families.last().map_or(0, |family| family.units.end)
    }

    fn family_of(&self, unit: u64) -> Option<&Family> {
        self.families.get(self.families.partition_point(|family| family.units.end <= unit))
    }

    /// The units that share their leaves with this one.
    pub(super) fn family(&self, unit: u64) -> Range<u64> {
        self.family_of(unit).map_or(unit..unit + 1, |family| family.units.clone())
    }

    pub(super) fn work_before(&self, unit: u64) -> f64 {
        let Some(family) = self.family_of(unit) else {
            return self.families.last().map_or(0.0, |family| family.work.end);
        };
        let tiers = &self.layers[family.layer].0;
        let Leg { walk, steps } = family.leg(tiers, unit);
        let all_steps = tiers.steps_before[tiers.walks_in_reach(family.tier)];
        let Range { start, end } = family.work;
        start + (end - start) * (tiers.steps_before[walk] + steps.start) as f64 / all_steps as f64
    }

    /// The memory that each layer needs.
    pub(super) fn needs(&self) -> impl Iterator<Item = Needs> {
        self.families.chunk_by(|a, b| a.layer == b.layer).map(|families| {
            let (tiers, cuts) = &self.layers[families[0].layer];
            let needs = |family: &Family| Size::of(tiers, *cuts, family.tier, &family.columns).needs();
            memory::largest(families.iter().map(needs))
        })
    }
}

/// Cuts the first bracelets of a parity into nearly equal sides of blocks, of about `most` sets or fewer.
fn sides(tiers: &Tiers, parity: Parity, bracelets: usize, most: usize) -> Vec<Range<usize>> {
    let sets = tiers.sets_in(parity, &(0..bracelets));
    let count = sets.div_ceil(most);
    let mut sides: Vec<Range<usize>> = Vec::new();
    let mut sets_before = 0;
    for (number, bracelet) in tiers.bracelets[parity][..bracelets].iter().enumerate() {
        let side = (sets_before + bracelet.sets.len() / 2) * count / sets;
        let is_open = side < sides.len();
        match sides.last_mut() {
            Some(last) if is_open => last.end += 1,
            _ => sides.push(number..number + 1),
        }
        sets_before += bracelet.sets.len();
    }
    sides
}
