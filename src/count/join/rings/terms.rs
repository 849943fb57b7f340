//! The terms of a block: for each of its cells, which light cell and which heavy cell stand for it.
//!
//! The plain method:
//!
//! ```text
//! for each leader:
//!     for each term:
//!         sum += copies × light[the term's light place] × heavy[the term's heavy place]
//! ```
//!
//! The terms are the same for every leader. So the fast code lays eight leaders' cells side by side, and takes each
//! term for all eight at once.

use std::ops::Range;

use crate::count::join::matching::{Cell, EIGHT, MAX_LEADERS, Matrices, Weights, side_by_side};
use crate::simd::{Bytes, Kernel, Octet, Words};

/// Where one cell's light and heavy counts are. The light one is among cells side by side. So is the heavy one,
/// unless the layer is planned as sparse. Then it is among the weights.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Term {
    pub(super) heavy: u32,
    pub(super) light: u32,
}

#[derive(Default)]
pub(super) struct Terms {
    /// Lists of terms, each with its terms' copies: how many cells of the board each of them stands for.
    lists: Vec<(u32, Vec<Term>)>,
    /// Every term's places are below these.
    light_end: usize,
    heavy_end: usize,
}

impl Terms {
    pub(super) fn push(&mut self, term: Term, copies: u32) {
        self.light_end = self.light_end.max(term.light as usize + 1);
        self.heavy_end = self.heavy_end.max(term.heavy as usize + 1);
        match self.lists.iter_mut().find(|list| list.0 == copies) {
            Some((_, list)) => list.push(term),
            None => self.lists.push((copies, vec![term])),
        }
    }
}

/// A dense colour's cells for every leader.
pub(super) struct Cells<C> {
    pub(super) matrices: Matrices<C>,
    /// No cell has been greater than this.
    pub(super) greatest: u16,
    /// The places in a matrix that hold fresh cells.
    fresh: Vec<Range<usize>>,
    /// Room for eight matrices side by side.
    eight: Vec<[C; EIGHT]>,
}

impl<C: Cell> Cells<C> {
    /// Zeros, for matrices whose rows each have so many fresh cells. The longest comes first.
    ///
    /// The slots come in eights, and those that no leader has stay zero.
    pub(super) fn new(leaders: usize, rows: &[usize]) -> Self {
        let matrices = Matrices::new(leaders.next_multiple_of(EIGHT), rows.len(), rows.first().copied().unwrap_or(0));
        let stride = matrices.stride();
        let fresh = rows.iter().enumerate().map(|(row, fresh)| row * stride..row * stride + fresh).collect();
        Self { matrices, greatest: 0, fresh, eight: vec![[C::default(); _]; rows.len() * stride] }
    }

    /// Lays the matrices of eight slots side by side.
    #[inline(always)]
    fn lay_out<B: Bytes>(&mut self, first_slot: usize) -> &[[C; EIGHT]] {
        let mut slots = self.matrices.slots().skip(first_slot);
        let lists = std::array::from_fn(|_| slots.next().expect("the slots come in eights"));
        for places in &self.fresh {
            side_by_side::<B, C>(&lists, places.clone(), &mut self.eight);
        }
        &self.eight
    }
}

/// Sums copies × light cell × heavy cell, over all terms and leaders. It is right if the cells are below 2¹⁵.
pub(super) struct Multiply<'a, C> {
    pub(super) terms: &'a Terms,
    pub(super) light: &'a mut Cells<C>,
    pub(super) heavy: &'a mut Cells<C>,
}

impl<C: Cell> Kernel for Multiply<'_, C> {
    type Output = u128;

    #[inline(always)]
    fn run<W: Words, B: Bytes>(self) -> u128 {
        let slots = self.light.matrices.slots().count();
        // So many pairs of products cannot overflow a sum of 32 bits.
        let safe_terms = u32::MAX / 2 / (u32::from(self.light.greatest) * u32::from(self.heavy.greatest)).max(1);
        let mut total = 0;
        for first_slot in (0..slots).step_by(EIGHT) {
            let light = self.light.lay_out::<B>(first_slot);
            let heavy = self.heavy.lay_out::<B>(first_slot);
            assert!(self.terms.light_end <= light.len() && self.terms.heavy_end <= heavy.len());
            for (copies, terms) in &self.terms.lists {
                for terms in terms.chunks(safe_terms.max(1) as usize) {
                    let mut sums = Octet::splat(0);
                    for term in terms {
                        // SAFETY: the assertion covers every term.
                        let (light, heavy) = unsafe {
                            (light.get_unchecked(term.light as usize), heavy.get_unchecked(term.heavy as usize))
                        };
                        sums = sums.add_pairs_of_products(C::widened(light), C::widened(heavy));
                    }
                    total += u128::from(u64::from(*copies) * sums.as_u32s().map(u64::from).iter().sum::<u64>());
                }
            }
        }
        total
    }
}

/// Adds each term's copies × light cell, so many `times`, to the weight of its heavy cell.
///
/// A weight stops at its ceiling, which is noticed if it has a match. The result is whether a single term may have wrapped.
pub(super) struct AddWeights<'a, C> {
    pub(super) terms: &'a Terms,
    pub(super) times: u32,
    pub(super) light: &'a mut Cells<C>,
    pub(super) weights: &'a mut Weights,
}

impl<C: Cell> Kernel for AddWeights<'_, C> {
    type Output = bool;

    #[inline(always)]
    fn run<W: Words, B: Bytes>(self) -> bool {
        let greatest_copies = self.terms.lists.iter().map(|list| list.0).max().unwrap_or(0);
        let may_wrap = u32::from(self.light.greatest) * greatest_copies * self.times > u16::MAX.into();
        for (number, weights) in self.weights.eights_mut().enumerate() {
            let light = self.light.lay_out::<B>(number * EIGHT);
            assert!(self.terms.light_end <= light.len() && self.terms.heavy_end <= weights.len());
            for (copies, terms) in &self.terms.lists {
                let factors = Octet::splat((copies * self.times) as u16);
                for term in terms {
                    // SAFETY: the assertion covers every term.
                    let (light, weights) = unsafe {
                        (light.get_unchecked(term.light as usize), weights.get_unchecked_mut(term.heavy as usize))
                    };
                    *weights = Octet::new(*weights).saturating_add(C::widened(light).wrapping_mul(factors)).into();
                }
            }
        }
        may_wrap
    }
}

/// Clears the weights of some leaders.
#[inline(always)]
pub(super) fn clear_weights(weights: &mut Weights, leaders: &[usize]) {
    let mut kept = [u16::MAX; MAX_LEADERS];
    leaders.iter().for_each(|&leader| kept[weights.slot_of(leader)] = 0);
    for (weights, &kept) in weights.eights_mut().zip(kept.as_chunks::<EIGHT>().0) {
        for weights in weights {
            for slot in 0..EIGHT {
                weights[slot] &= kept[slot];
            }
        }
    }
}
