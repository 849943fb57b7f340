//! Sorts placements into leaves whose members all hold the same few diagonals.
//!
//! A probe that holds one of those diagonals can skip the leaf, and most probes do. Placements go into a leaf in
//! bundles. For the sparse method a bundle is one placement, and for the others it is up to two or four of one class.
//!
//! The plain method:
//!
//! ```text
//! for each goal, from a small share of the probes to nearly all:
//!     for each set of central diagonals that at most this share of the probes leave free:
//!         while the waiting placements that hold all of them fill a leaf:
//!             make that leaf
//! make leaves of the rest
//! ```
//!
//! The fast code goes through the sets depth first, and leaves a branch once it has too few placements to fill a leaf.
//!
//! Any grouping gives the same counts. Choosing each class's bundles first, by a local search, left more probes to test.
//! Keeping the placements with the most central diagonals for last left 3 % fewer, which only paid for its sort.

use super::bits::{self, BITS, CENTRAL};
use crate::Error;
use crate::count::watch::Watch;
use crate::simd::{Backend, at_level};

/// The last pass takes any shared diagonal at all.
const LAST_GOAL: f32 = 0.99;

/// Up to a bundle's worth of placements of one class: those at `first` plus each position in `bits`.
#[derive(Clone, Copy)]
pub(super) struct Bundle {
    pub(super) first: usize,
    pub(super) bits: u64,
}

/// The placements, in strips: up to 64 consecutive ones of one class.
struct Strips {
    firsts: Vec<u32>,
    /// For each strip, the placements that are in no leaf yet.
    waiting: Vec<u64>,
    /// For each central diagonal in turn, each strip's placements that hold it.
    on_diagonal: Vec<u64>,
}

/// Some placements of one strip.
#[derive(Clone, Copy, Default)]
struct Choice {
    strip: u32,
    bits: u64,
}

/// A central diagonal, and the share of probes that do not hold it.
#[derive(Clone, Copy)]
struct Diagonal {
    number: usize,
    spared: f32,
}

/// Groups placements, given their central diagonals and where each class starts, and passes on each leaf's bundles.
pub(super) fn group<const PER_BUNDLE: usize>(
    backend: Backend,
    n: usize,
    centrals: Vec<u32>,
    class_starts: &[u32],
    watch: &Watch<'_>,
    on_leaf: &mut dyn FnMut(&[Bundle]),
) -> Result<(), Error> {
    // Where the classes have fewer placements than this on average, a bundle has too little choice for grouping to pay.
    let small_class = if n <= 16 { 10 } else { 5 };
    if centrals.len() < small_class * (class_starts.len() - 1) {
        in_order::<PER_BUNDLE>(class_starts, on_leaf);
        return Ok(());
    }
    // Only the commonest diagonals are tried. The first pass aims at a few times the survival of the best leaf, and each
    // further one at a multiple of the last. A longer search pays on a larger board, where each leaf is used more often.
    // It pays most for dense leaves, whose bundles have little choice.
    let (diagonals_tried, first_goal, next_goal) = match (n, PER_BUNDLE) {
        (..=17, _) => (8, 4.0, 1.7),
        (..=19, _) => (12, 4.0, 1.7),
        (20, _) | (..=24, 1) => (16, 4.0, 1.7),
        (_, 1) => (20, 2.0, 1.7),
        (..=22, 2) => (20, 2.0, 1.4),
        (..=22, _) => (16, 3.0, 1.7),
        (..=24, _) => (24, 3.0, 1.7),
        _ => (28, 4.0, 1.4),
    };
    let (strips, held) = at_level!(backend, cut_strips(&centrals, class_starts));
    // Probes hold each diagonal about as often as these placements do.
    let diagonal = |number| Diagonal { number, spared: 1.0 - held[number] as f32 / centrals.len().max(1) as f32 };
    let mut diagonals: Vec<_> = (0..CENTRAL).map(diagonal).collect();
    diagonals.sort_by(|a, b| a.spared.total_cmp(&b.spared));
    diagonals.truncate(diagonals_tried);
    drop(centrals);

    let mut all: Vec<_> = (0..).zip(&strips.waiting).map(|(strip, &bits)| Choice { strip, bits }).collect();
    let mut search = Search::<PER_BUNDLE> { backend, strips, watch, on_leaf, goal: 0.0 };
    let best = search.best_survival(&all, &diagonals);
    let goals = std::iter::successors(Some(best * first_goal), |goal| Some(goal * next_goal));
    for goal in goals.take_while(|&goal| goal < LAST_GOAL).chain([LAST_GOAL]) {
        search.goal = goal;
        search.visit(&all, 1.0, &diagonals)?;
        all.retain(|choice| search.strips.waiting[choice.strip as usize] != 0);
    }
    search.fill_leaves(&all, true);
    Ok(())
}

/// Makes leaves of the placements as they come.
fn in_order<const PER_BUNDLE: usize>(class_starts: &[u32], on_leaf: &mut dyn FnMut(&[Bundle])) {
    let mut bundles = Vec::new();
    for class in class_starts.windows(2) {
        let [start, end] = [class[0], class[1]].map(|place| place as usize);
        let bundle = |first| Bundle { first, bits: (1 << PER_BUNDLE.min(end - first)) - 1 };
        bundles.extend((start..end).step_by(PER_BUNDLE).map(bundle));
    }
    bundles.chunks(BITS / PER_BUNDLE).for_each(on_leaf);
}

struct Search<'a, const PER_BUNDLE: usize> {
    backend: Backend,
    strips: Strips,
    watch: &'a Watch<'a>,
    on_leaf: &'a mut dyn FnMut(&[Bundle]),
    /// This pass makes leaves only where at most this share of the probes would be tested.
    goal: f32,
}

impl<const PER_BUNDLE: usize> Search<'_, PER_BUNDLE> {
    const BUNDLES: usize = BITS / PER_BUNDLE;

    /// The share of the probes that one of the best leaves would be tested against.
    fn best_survival(&self, all: &[Choice], diagonals: &[Diagonal]) -> f32 {
        let mut choices = all.to_vec();
        let mut survival = 1.0;
        for &Diagonal { number, spared } in diagonals {
            if let Some(narrowed) = at_level!(self.backend, self.narrow(&choices, number, Self::BUNDLES)) {
                choices = narrowed;
                survival *= spared;
            }
        }
        survival.max(1e-4)
    }

    /// The chosen placements that are still waiting and hold `diagonal`, if they fill enough bundles.
    #[inline(always)]
    fn narrow(&self, choices: &[Choice], diagonal: usize, least_bundles: usize) -> Option<Vec<Choice>> {
        let Strips { waiting, on_diagonal, .. } = &self.strips;
        let on_diagonal = &on_diagonal[diagonal * waiting.len()..][..waiting.len()];
        // Most branches fall short, so count first, and only note which choices to keep.
        let mut kept = Vec::with_capacity(choices.len().div_ceil(64));
        let mut total = 0;
        for choices in choices.chunks(64) {
            let mut word = 0;
            for &Choice { strip, bits } in choices.iter().rev() {
                let waiting = waiting[strip as usize];
                let bundles = Self::bundles_in(bits & waiting & on_diagonal[strip as usize], waiting);
                word = 2 * word + u64::from(bundles > 0);
                total += bundles;
            }
            kept.push(word);
        }
        if total < least_bundles {
            return None;
        }
        let mut narrowed = Vec::with_capacity(total.min(choices.len()));
        for (choices, word) in choices.chunks(64).zip(kept) {
            for position in bits::ones(word) {
                let Choice { strip, bits } = choices[position];
                narrowed.push(Choice { strip, bits: bits & on_diagonal[strip as usize] });
            }
        }
        Some(narrowed)
    }

    /// Makes leaves of `choices`, which already share enough diagonals to spare only `survival` of the probes.
    fn visit(&mut self, choices: &[Choice], survival: f32, untried: &[Diagonal]) -> Result<(), Error> {
        self.watch.check()?;
        for (tried, &Diagonal { number, spared }) in untried.iter().enumerate() {
            // The further a branch is from the goal, the more bundles it needs to have a hope of getting there.
            let least_bundles = Self::BUNDLES as f32 * (survival * spared / self.goal).max(1.0).powi(3);
            if let Some(narrowed) = at_level!(self.backend, self.narrow(choices, number, least_bundles as usize)) {
                self.visit(&narrowed, survival * spared, &untried[tried + 1..])?;
            }
        }
        if survival <= self.goal {
            self.fill_leaves(choices, false);
        }
        Ok(())
    }

    /// Makes as many full leaves of the chosen placements as there are, and if `is_last`, one more of the rest.
    fn fill_leaves(&mut self, choices: &[Choice], is_last: bool) {
        let taken = at_level!(self.backend, self.cut_bundles(choices));
        for leaf in taken.chunks(Self::BUNDLES).filter(|leaf| leaf.len() == Self::BUNDLES || is_last) {
            let take = |&Choice { strip, bits }: &Choice| {
                self.strips.waiting[strip as usize] ^= bits;
                Bundle { first: self.strips.firsts[strip as usize] as usize, bits }
            };
            (self.on_leaf)(&leaf.iter().map(take).collect::<Vec<_>>());
        }
    }

    /// Cuts the chosen placements that are still waiting into bundles.
    #[inline(always)]
    fn cut_bundles(&self, choices: &[Choice]) -> Vec<Choice> {
        let mut bundles = Vec::with_capacity(2 * BITS / PER_BUNDLE);
        for &Choice { strip, bits } in choices {
            let mut bits = bits & self.strips.waiting[strip as usize];
            for _ in 0..Self::bundles_in(bits, self.strips.waiting[strip as usize]) {
                let rest = (0..PER_BUNDLE).fold(bits, |rest, _| rest & rest.wrapping_sub(1));
                bundles.push(Choice { strip, bits: bits ^ rest });
                bits = rest;
            }
        }
        bundles
    }

    /// The bundles that some of a strip's waiting placements fill. They may use up the strip's slack, but add none.
    #[inline(always)]
    fn bundles_in(chosen: u64, waiting: u64) -> usize {
        let (chosen, waiting) = (chosen.count_ones() as usize, waiting.count_ones() as usize);
        (chosen + waiting.wrapping_neg() % PER_BUNDLE) / PER_BUNDLE
    }
}

/// The strips, and how many placements hold each diagonal.
#[inline(always)]
fn cut_strips(centrals: &[u32], class_starts: &[u32]) -> (Strips, [u32; CENTRAL]) {
    let mut firsts = Vec::new();
    let mut waiting = Vec::new();
    for class in class_starts.windows(2) {
        for first in (class[0]..class[1]).step_by(64) {
            firsts.push(first);
            waiting.push(u64::MAX >> (64 - (class[1] - first).min(64)));
        }
    }
    let mut on_diagonal = vec![0; CENTRAL * firsts.len()];
    let mut held = [0; CENTRAL];
    for (strip, (&first, all)) in firsts.iter().zip(&waiting).enumerate() {
        let centrals = &centrals[first as usize..][..all.count_ones() as usize];
        for (diagonal, bits) in bits::by_diagonal(centrals).into_iter().enumerate() {
            on_diagonal[diagonal * firsts.len() + strip] = bits;
            held[diagonal] += bits.count_ones();
        }
    }
    (Strips { firsts, waiting, on_diagonal }, held)
}
