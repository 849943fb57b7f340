//! The even rows' placements, stored sideways in leaves of 512, so that one AND tests a diagonal against them all.

use super::bits::{self, ones};
use super::dense;
use super::grouping::{self, Lane};
use super::layer::Method;
use super::quarter::Placement;
use crate::Error;
use crate::count::watch::Watch;
use crate::simd::{Backend, Kernel, Vectors};

/// The placements of a full leaf.
pub(super) const BITS: usize = 512;

/// A bit for each placement of a leaf.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Block(pub(super) [u8; BITS / 8]);

impl Block {
    pub(super) const ZERO: Self = Self([0; _]);
}

pub(super) struct Leaf {
    /// For each falling and then each rising diagonal, the placements that leave it free; and last all placements.
    pub(super) free: Box<[Block]>,
    /// For each lane, where its matches count. An empty lane has no matches, and the target 0.
    pub(super) targets: Box<[u32]>,
    pub(super) greatest_target: usize,
    /// The central diagonals that all the placements hold.
    pub(super) shared: u32,
    /// The loosest limits of any of its placements.
    pub(super) limits: Limits,
}

/// What bounds the odd row sets and the probe classes that a placement needs to meet.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// The crowding of its rows and its columns together.
    pub(super) crowding: i32,
    /// The reach of its leader.
    pub(super) reach: [u16; 2],
}

impl Limits {
    const TIGHTEST: Self = Self { crowding: i32::MAX, reach: [0; 2] };

    #[inline(always)]
    fn loosest(self, other: Self) -> Self {
        let reach = [self.reach[0].max(other.reach[0]), self.reach[1].max(other.reach[1])];
        Self { crowding: self.crowding.min(other.crowding), reach }
    }
}

/// What a leaf notes of a placement's class.
#[derive(Clone, Copy)]
pub(super) struct Class {
    pub(super) target: u32,
    pub(super) limits: Limits,
}

/// Makes leaves.
pub(super) struct Indexer<'a> {
    pub(super) backend: Backend,
    pub(super) n: usize,
    pub(super) method: Method,
    /// Indexed by a placement's class.
    pub(super) classes: &'a [Class],
}

impl Indexer<'_> {
    pub(super) fn add_leaves(
        &self,
        placements: &[Placement],
        leaves: &mut Vec<Leaf>,
        watch: &Watch<'_>,
    ) -> Result<(), Error> {
        // A sparse lane is one placement, so it needs no sorting by class. Sorting by diagonals makes grouping quicker.
        let (keys, key_limit): (Vec<u16>, _) = match self.method {
            Method::Dense => (placements.iter().map(|placement| placement.class).collect(), self.classes.len()),
            Method::Sparse => (
                placements.iter().map(|placement| u16::from(bits::most_central(self.n, placement.diagonals))).collect(),
                256,
            ),
        };
        let (sorted, starts) = bits::sort_by_key(placements, &keys, key_limit);
        let centrals: Vec<u32> = sorted.iter().map(|placement| bits::central(self.n, placement.diagonals)).collect();
        let on_leaf =
            &mut |lanes: &[Lane]| leaves.push(self.backend.run(Slice { indexer: self, lanes, placements: &sorted }));
        match self.method {
            Method::Dense => grouping::group::<{ dense::PER_LANE }>(self.backend, &centrals, &starts, watch, on_leaf),
            Method::Sparse => grouping::group::<1>(self.backend, &centrals, &[0, sorted.len() as u32], watch, on_leaf),
        }
    }
}

/// Turns one leaf's placements sideways.
struct Slice<'a> {
    indexer: &'a Indexer<'a>,
    lanes: &'a [Lane],
    placements: &'a [Placement],
}

impl Kernel for Slice<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<V: Vectors>(self) -> Leaf {
        let &Indexer { n, method, classes, .. } = self.indexer;
        let is_dense = method == Method::Dense;
        // For each bit of a block, the diagonals that its placement leaves free.
        let mut free = [0_u64; BITS];
        let mut targets = vec![0; if is_dense { BITS / dense::PER_LANE } else { BITS }];
        let (mut shared, mut limits) = (u64::MAX, Limits::TIGHTEST);
        for (number, (lane, target)) in self.lanes.iter().zip(&mut targets).enumerate() {
            let first_bit = if is_dense { dense::first_bit(number) } else { number };
            let class = classes[usize::from(self.placements[lane.first + lane.bits.trailing_zeros() as usize].class)];
            (*target, limits) = (class.target, limits.loosest(class.limits));
            for (free, position) in free[first_bit..].iter_mut().zip(ones(lane.bits)) {
                *free = !self.placements[lane.first + position].diagonals;
                shared &= !*free;
            }
        }
        let mut blocks = vec![Block::ZERO; 2 * n + 1];
        for (word, square) in free.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            bits::transpose(square);
            // No placement holds bit 63, so those that leave it free are all of them.
            for (block, bits) in
                blocks.iter_mut().zip(square[..n].iter().chain(&square[32..32 + n]).chain(&square[63..]))
            {
                block.0.as_chunks_mut().0[word] = bits.to_le_bytes();
            }
        }
        let greatest_target = targets.iter().fold(0, |greatest, &target| target.max(greatest)) as usize;
        Leaf { free: blocks.into(), targets: targets.into(), greatest_target, shared: bits::central(n, shared), limits }
    }
}
