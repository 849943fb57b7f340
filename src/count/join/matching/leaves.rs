//! The even rows' placements, stored sideways in leaves of 512, so that one AND tests a diagonal against them all.

use super::bits::{self, BITS, Bitmap, ones};
use super::grouping::{self, Bundle};
use super::method::Method;
use super::quarter::{CLASS, FALLING, Placements, RISING};
use crate::Error;
use crate::count::watch::Watch;
use crate::simd::{Backend, at_level, prefetch};

/// Where a placement's matches count: in one leader's matrix, in the row of its class.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Target {
    pub(crate) leader: u16,
    pub(crate) class: u16,
}

pub(crate) struct Leaf {
    /// For each falling and then each rising diagonal, the placements that leave it free; and last all placements.
    pub(super) free: Box<[Bitmap]>,
    /// For each bundle. One that is empty repeats the first.
    targets: Box<[Target]>,
    /// The greatest leader and the greatest class of any target.
    greatest: Target,
    /// The central diagonals that all the placements hold.
    pub(super) shared: u32,
}

impl Leaf {
    #[inline(always)]
    pub(crate) fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// Whether every target is among so many leaders' matrices of so many rows.
    #[inline(always)]
    pub(super) fn fits(&self, leaders: usize, rows: usize) -> bool {
        usize::from(self.greatest.leader) < leaders && usize::from(self.greatest.class) < rows
    }
}

/// Goes through leaves, and starts to bring each into the cache while the one before it is in use.
pub(crate) fn prefetching<'a, T>(leaves: impl Iterator<Item = (&'a Leaf, T)>) -> impl Iterator<Item = (&'a Leaf, T)> {
    let mut leaves = leaves.peekable();
    std::iter::from_fn(move || {
        let now = leaves.next()?;
        if let Some((next, _)) = leaves.peek() {
            next.free.iter().for_each(|bitmap| prefetch(bitmap));
            next.targets[..next.targets.len().min(BITS / 2)]
                .chunks(size_of::<Bitmap>() / size_of::<Target>())
                .for_each(|line| prefetch(line.as_ptr()));
        }
        Some(now)
    })
}

/// A placement that is waiting to go into a leaf.
#[derive(Clone, Copy, Default)]
pub(super) struct Placement {
    /// The falling and the rising diagonals that it holds.
    pub(super) diagonals: [u32; 2],
    pub(super) class: u16,
}

impl Placement {
    pub(super) fn each_of(placements: &Placements) -> impl Iterator<Item = Self> {
        let diagonals = placements.word(FALLING).iter().zip(placements.word(RISING));
        let placement = |((&falling, &rising), class): (_, &u32)| Self {
            diagonals: [falling, rising],
            class: (class >> 16) as u16,
        };
        diagonals.zip(placements.word(CLASS)).map(placement)
    }
}

/// Makes leaves.
pub(super) struct LeafMaker<'a> {
    pub(super) backend: Backend,
    pub(super) n: usize,
    pub(super) method: Method,
    /// Indexed by a placement's class.
    pub(super) targets: &'a [Target],
}

impl LeafMaker<'_> {
    pub(super) fn add_leaves(
        &self,
        placements: Vec<Placement>,
        leaves: &mut Vec<Leaf>,
        watch: &Watch<'_>,
    ) -> Result<(), Error> {
        // A sparse bundle is one placement, so it needs no sorting by class. Sorting by diagonals makes grouping quicker.
        let central = |placement: &Placement| bits::central(self.n, placement.diagonals);
        let (sorted, starts) = match self.method {
            Method::Sparse => {
                bits::sort_by_key(&placements, 256, |placement| bits::most_central(self.n, central(placement)).into())
            }
            _ => bits::sort_by_key(&placements, self.targets.len(), |placement| placement.class.into()),
        };
        drop(placements);
        let centrals: Vec<u32> = sorted.iter().map(central).collect();
        let on_leaf = &mut |bundles: &[Bundle]| leaves.push(at_level!(self.backend, self.slice(bundles, &sorted)));
        match self.method {
            Method::Dense | Method::Packed => {
                grouping::group::<4>(self.backend, self.n, centrals, &starts, watch, on_leaf)
            }
            Method::Paired => grouping::group::<2>(self.backend, self.n, centrals, &starts, watch, on_leaf),
            Method::Sparse => {
                grouping::group::<1>(self.backend, self.n, centrals, &[0, sorted.len() as u32], watch, on_leaf)
            }
        }
    }

    /// Turns one leaf's placements sideways.
    #[inline(always)]
    fn slice(&self, bundles: &[Bundle], placements: &[Placement]) -> Leaf {
        let &Self { n, method, .. } = self;
        let target_of = |bundle: &Bundle| {
            let placement = &placements[bundle.first + bundle.bits.trailing_zeros() as usize];
            self.targets[usize::from(placement.class)]
        };
        let mut targets = vec![target_of(&bundles[0]); method.bundles()];
        // For each bit of the leaf, the diagonals that its placement leaves free.
        let mut free = [0_u64; BITS];
        let mut shared = u64::MAX;
        for (number, (bundle, target)) in bundles.iter().zip(&mut targets).enumerate() {
            *target = target_of(bundle);
            for (free, position) in free[method.first_bit(number)..].iter_mut().zip(ones(bundle.bits)) {
                let [falling, rising] = placements[bundle.first + position].diagonals;
                *free = !(u64::from(falling) | u64::from(rising) << 32);
                shared &= !*free;
            }
        }
        let mut bitmaps = vec![Bitmap::ZERO; 2 * n + 1];
        for (word, square) in free.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            bits::transpose(square);
            // No placement holds bit 63, so those that leave it free are all of them.
            let wanted = square[..n].iter().chain(&square[32..32 + n]).chain(&square[63..]);
            for (bitmap, bits) in bitmaps.iter_mut().zip(wanted) {
                bitmap.0.as_chunks_mut().0[word] = bits.to_le_bytes();
            }
        }
        let greatest = targets.iter().fold(Target::default(), |greatest, target| Target {
            leader: greatest.leader.max(target.leader),
            class: greatest.class.max(target.class),
        });
        let shared = bits::central(n, [shared as u32, (shared >> 32) as u32]);
        Leaf { free: bitmaps.into(), targets: targets.into(), greatest, shared }
    }
}
