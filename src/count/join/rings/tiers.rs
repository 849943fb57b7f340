//! Sorts a layer's bracelets into numbered tiers, which no mirror changes, so that symmetry keeps bracelets whole.
//!
//! A half turn exchanges the even rows with the odd ones, and transposition exchanges rows with columns. So on an even
//! board a cell is counted only if none of its four sets is in a higher tier than its even rows. On an odd board only
//! the even columns can be exchanged with the even rows, and the odd sets have no tier.
//!
//! The tiers and the walks decide what a unit is worth, and checkpoints rely on that, so a change needs a new plan version.

use std::ops::Range;
use std::sync::OnceLock;

use super::mirrors::{Fresh, Step, bracelet_of, walks};
use crate::count::join::layer::Layer;
use crate::count::join::lines::Parity::{Even, Odd};
use crate::count::join::lines::{Colour, LineSet, Lines, Parity};
use crate::count::join::matching::MAX_LEADERS;
use crate::count::plan::WHOLE;

pub(super) struct Bracelet {
    pub(super) sets: Vec<LineSet>,
    /// `None` is below every tier.
    pub(super) tier: Option<usize>,
    /// For each colour, its [steps](Self::steps), once some block has needed them.
    steps: [OnceLock<Vec<Step>>; 2],
}

impl Bracelet {
    fn new(sets: Vec<LineSet>, tier: Option<usize>) -> Self {
        Self { sets, tier, steps: Default::default() }
    }

    /// Steps that visit all its sets of columns, and leave as few as possible fresh for this colour.
    pub(super) fn steps(&self, colour: Colour, lines: Lines) -> &[Step] {
        let cost = |step: Step| step.fresh(colour, lines) as usize;
        self.steps[colour].get_or_init(|| walks(lines, &self.sets, |set| set, cost).concat())
    }
}

/// A walk through odd row sets.
pub(super) struct Walk {
    pub(super) steps: Vec<Step>,
    tier: Option<usize>,
}

pub(super) struct Tiers {
    pub(super) layer: Layer,
    /// For each parity, in order of tier.
    pub(super) bracelets: [Vec<Bracelet>; 2],
    /// In order of tier.
    pub(super) walks: Vec<Walk>,
    /// For each walk, the steps of those before it; and last all steps.
    pub(super) steps_before: Vec<usize>,
    /// The most steps of a walk.
    pub(super) longest_walk: usize,
}

impl Tiers {
    /// Small bracelets share a tier, up to `sets_per_tier` sets. Larger tiers make better leaves, but more ties.
    pub(super) fn new(layer: Layer, sets_per_tier: usize) -> Self {
        let evens = even_bracelets(layer, sets_per_tier);
        let odds: Vec<_> = if layer.n.is_multiple_of(2) {
            let reversed = |even: &Bracelet| bracelet_of(layer.lines(Odd), layer.lines(Even).reversed(even.sets[0]));
            evens.iter().map(|even| Bracelet::new(reversed(even), even.tier)).collect()
        } else {
            bracelets(layer, Odd).into_iter().map(|sets| Bracelet::new(sets, None)).collect()
        };
        let walks = odd_walks(layer, &odds);
        let mut steps_before = vec![0];
        for walk in &walks {
            steps_before.push(steps_before[steps_before.len() - 1] + walk.steps.len());
        }
        let longest_walk = walks.iter().map(|walk| walk.steps.len()).max().unwrap_or(0);
        Self { layer, bracelets: [evens, odds], walks, steps_before, longest_walk }
    }

    /// The number of tiers.
    pub(super) fn len(&self) -> usize {
        self.bracelets[Even].last().and_then(|bracelet| bracelet.tier).map_or(0, |tier| tier + 1)
    }

    /// The even sets of a tier. As rows, they are the leaders of a band.
    pub(super) fn leaders(&self, tier: usize) -> Vec<LineSet> {
        let bracelets = self.bracelets[Even].iter().filter(|bracelet| bracelet.tier == Some(tier));
        bracelets.flat_map(|bracelet| bracelet.sets.iter().copied()).collect()
    }

    /// How many bracelets of a parity are in no higher tier than this.
    pub(super) fn reach(&self, parity: Parity, tier: usize) -> usize {
        self.bracelets[parity].partition_point(|bracelet| bracelet.tier <= Some(tier))
    }

    /// How many walks are in no higher tier than this.
    pub(super) fn walks_in_reach(&self, tier: usize) -> usize {
        self.walks.partition_point(|walk| walk.tier <= Some(tier))
    }

    /// The sets in some bracelets of a parity.
    pub(super) fn sets_in(&self, parity: Parity, bracelets: &Range<usize>) -> usize {
        self.bracelets[parity][bracelets.clone()].iter().map(|bracelet| bracelet.sets.len()).sum()
    }

    /// The twelfths of a solution on a walk whose leaders are in this tier, before the copies of its term.
    pub(super) fn twelfths(&self, tier: usize, walk: &Walk) -> u128 {
        // On an even board, the rows also stand for those with the colours exchanged. Unless their two halves tie,
        // they stand for their half turn too.
        match walk.tier {
            None => WHOLE,
            Some(odd_tier) if odd_tier == tier => 2 * WHOLE,
            Some(_) => 4 * WHOLE,
        }
    }
}

fn bracelets(layer: Layer, parity: Parity) -> Vec<Vec<LineSet>> {
    let bracelets = layer.sets(parity).map(|set| (set, bracelet_of(layer.lines(parity), set)));
    bracelets.filter(|(set, bracelet)| *set == bracelet[0]).map(|(_, bracelet)| bracelet).collect()
}

/// In a balanced layer, exchanging the colours takes a set to its complement. Elsewhere it leaves the layer.
fn twin(layer: Layer, parity: Parity, set: LineSet) -> LineSet {
    if layer.imbalance == 0 { layer.lines(parity).all() ^ set } else { set }
}

fn even_bracelets(layer: Layer, sets_per_tier: usize) -> Vec<Bracelet> {
    // A bracelet and its twin must share a tier.
    let with_twin = |bracelet: Vec<LineSet>| {
        let twin = bracelet_of(layer.lines(Even), twin(layer, Even, bracelet[0]));
        match bracelet.cmp(&twin) {
            std::cmp::Ordering::Less => Some(vec![bracelet, twin]),
            std::cmp::Ordering::Equal => Some(vec![bracelet]),
            std::cmp::Ordering::Greater => None,
        }
    };
    let size = |bracelets: &[Vec<LineSet>]| bracelets.iter().map(Vec::len).sum::<usize>();
    let mut groups: Vec<_> = bracelets(layer, Even).into_iter().filter_map(with_twin).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(size(group)));
    let mut tiers: Vec<Vec<Vec<LineSet>>> = Vec::new();
    for group in groups {
        match tiers.iter_mut().find(|tier| size(tier) + size(&group) <= sets_per_tier) {
            Some(tier) => tier.extend(group),
            None => tiers.push(group),
        }
    }
    assert!(tiers.iter().all(|tier| size(tier) <= MAX_LEADERS));
    let numbered = tiers.into_iter().enumerate();
    numbered.flat_map(|(tier, group)| group.into_iter().map(move |sets| Bracelet::new(sets, Some(tier)))).collect()
}

/// Walks that visit one of each odd set and its twin.
fn odd_walks(layer: Layer, bracelets: &[Bracelet]) -> Vec<Walk> {
    let lines = layer.lines(Odd);
    let twin = |set| twin(layer, Odd, set);
    let cost = |step: Step| {
        let [heavy, light]: [Fresh; 2] = [layer.heavy, layer.light()].map(|colour| step.fresh(colour, lines));
        2 * heavy as usize + light as usize
    };
    let kept = bracelets.iter().filter(|bracelet| bracelet.sets <= bracelet_of(lines, twin(bracelet.sets[0])));
    let of_bracelet = |bracelet: &Bracelet| {
        let tier = bracelet.tier;
        walks(lines, &bracelet.sets, twin, cost).into_iter().map(move |steps| Walk { steps, tier })
    };
    kept.flat_map(of_bracelet).collect()
}
