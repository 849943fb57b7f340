//! The worth of a leader with one odd row set: the sum of twelfths × light cell × heavy cell.
//!
//! The plain method:
//!
//! ```text
//! for each even column set and each odd column set within the leader's reach:
//!     sum += the sets' twelfths × light[heavy column][heavy row] × heavy[heavy row][heavy column]
//! ```
//!
//! A sparse colour has no cells. It gets the first two factors as its weights.
//!
//! One colour's matrix is the other's turned over, so the fast code lays eight of the light rows side by side.
//! It waits mostly for the cache, and 32 rows at once were no faster.

use std::ops::Range;

use super::order::{Order, Reach};
use crate::count::join::lines::Colour;
use crate::count::join::lines::Parity::{Even, Odd};
use crate::count::join::matching::{Cell, EIGHT, side_by_side, side_by_side_place};
use crate::simd::{Bytes, Kernel, Octet, Words, from_fn};

/// Every cell's twelfths are a multiple of this, so a weight can leave the factor out.
pub(super) const WEIGHT_TWELFTHS: u16 = 4;

/// What the symmetry rule says about one leader's cells.
pub(super) struct Leader {
    heavy: Colour,
    pub(super) reach: Reach,
    /// A light cell up to this fits in a weight.
    pub(super) greatest_weighed_cell: u16,
    /// The odd row sets and the odd column sets that tie with the leader.
    ties: [Range<usize>; 2],
    /// For each number of odd sets that tie, each even column set's twelfths. Zeros follow, to a multiple of eight.
    twelfths: [Vec<u16>; 3],
    /// The heavy rows within reach, in groups that have the same twelfths.
    row_groups: Vec<Vec<HeavyRow>>,
}

/// A heavy row, and the place of its light cells in a panel.
#[derive(Clone, Copy)]
struct HeavyRow {
    number: usize,
    place: usize,
}

impl Leader {
    pub(super) fn new(order: &Order, rank: usize) -> Self {
        let twelfths = [0, 1, 2].map(|ties| {
            let mut twelfths = order.twelfths(rank, ties);
            twelfths.resize(twelfths.len().next_multiple_of(EIGHT), 0);
            twelfths
        });
        let heavy = order.layer.heavy;
        let reach = order.reach(rank);
        let ties = order.odd_ties(rank);
        let kind = |row: &HeavyRow| match heavy {
            Colour::Black => twelfths[0][row.number],
            Colour::White => ties[1].contains(&row.number).into(),
        };
        let row = |number| HeavyRow { number, place: side_by_side_place(number) };
        let mut rows: Vec<_> = (0..reach.columns[heavy.columns_on(Even)]).map(row).collect();
        rows.sort_by_key(kind);
        let row_groups = rows.chunk_by(|a, b| kind(a) == kind(b)).map(<[HeavyRow]>::to_vec).collect();
        let greatest_weighed_cell =
            u16::MAX / twelfths[0].iter().fold(1, |most, twelfths| most.max(twelfths / WEIGHT_TWELFTHS));
        Self { heavy, greatest_weighed_cell, reach, ties, twelfths, row_groups }
    }
}

/// A leader's light cells with one odd row set. A panel is eight of their rows, which are eight heavy columns.
pub(super) struct Light<'a, C> {
    pub(super) leader: &'a Leader,
    pub(super) odd_rows: usize,
    pub(super) cells: &'a [C],
    pub(super) stride: usize,
    /// Room for a panel.
    pub(super) eight: &'a mut [[C; EIGHT]],
}

impl<C: Cell> Light<'_, C> {
    fn heavy_rows(&self) -> usize {
        self.leader.reach.columns[self.leader.heavy.columns_on(Even)]
    }

    fn panels(&self) -> Range<usize> {
        0..self.leader.reach.columns[self.leader.heavy.columns_on(Odd)].div_ceil(EIGHT)
    }

    /// Lays a panel's rows side by side. Those beyond the reach are zero, so their twelfths do not matter.
    #[inline(always)]
    fn lay_out<B: Bytes>(&mut self, panel: usize) {
        let rows = from_fn(|row| &self.cells[(panel * EIGHT + row) * self.stride..]);
        side_by_side::<B, C>(&rows, 0..self.heavy_rows(), self.eight);
    }

    /// The twelfths of a solution in each of a panel's cells of one heavy row.
    #[inline(always)]
    fn twelfths(&self, panel: usize, row: usize) -> [u16; EIGHT] {
        let Leader { heavy, ties: [row_ties, ties], twelfths, .. } = self.leader;
        let by_odd_columns =
            |set| &twelfths[usize::from(row_ties.contains(&self.odd_rows)) + usize::from(ties.contains(&set))];
        match heavy {
            // The rows are odd sets, and the columns even ones.
            Colour::White => by_odd_columns(row).as_chunks().0[panel],
            Colour::Black if ties.is_empty() => [by_odd_columns(0)[row]; EIGHT],
            Colour::Black => from_fn(|at| by_odd_columns(panel * EIGHT + at)[row]),
        }
    }
}

/// Gives each heavy cell within reach its weight: what one match there is worth, in units of [`WEIGHT_TWELFTHS`].
pub(super) struct Weigh<'a, C> {
    pub(super) light: Light<'a, C>,
    pub(super) weights: &'a mut [u16],
    /// A multiple of eight.
    pub(super) stride: usize,
}

impl<C: Cell> Kernel for Weigh<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<W: Words, B: Bytes>(self) {
        let Self { mut light, weights, stride } = self;
        let weights = weights.as_chunks_mut::<EIGHT>().0;
        assert!(light.panels().end <= stride / EIGHT && light.heavy_rows() * (stride / EIGHT) <= weights.len());
        for panel in light.panels() {
            light.lay_out::<B>(panel);
            for rows in &light.leader.row_groups {
                let twelfths = light.twelfths(panel, rows[0].number);
                let factors = Octet::new(from_fn(|at| twelfths[at] / WEIGHT_TWELFTHS));
                for row in rows {
                    // SAFETY: the assertion covers each row's panels, and laying out covered its place.
                    unsafe {
                        let weighed = C::widened(light.eight.get_unchecked(row.place)).wrapping_mul(factors);
                        *weights.get_unchecked_mut(row.number * (stride / EIGHT) + panel) = weighed.into();
                    }
                }
            }
        }
    }
}

/// Sums twelfths × light cell × heavy cell.
pub(super) struct Multiply<'a, C> {
    pub(super) light: Light<'a, C>,
    pub(super) heavy: &'a [C],
    pub(super) stride: usize,
    /// No light cell times a heavy one is more than this.
    pub(super) greatest_product: u32,
}

impl<C: Cell> Kernel for Multiply<'_, C> {
    type Output = u128;

    #[inline(always)]
    fn run<W: Words, B: Bytes>(self) -> u128 {
        let Self { mut light, heavy, stride, greatest_product } = self;
        let heavy = heavy.as_chunks::<EIGHT>().0;
        // So many products cannot overflow a sum of 32 bits.
        let safe_rows = (u32::MAX / greatest_product.max(1)) as usize;
        assert!(light.panels().end <= stride / EIGHT && light.heavy_rows() * (stride / EIGHT) <= heavy.len());
        let mut total = 0;
        for panel in light.panels() {
            light.lay_out::<B>(panel);
            let (eight, heavy) = (&*light.eight, &heavy[panel..]);
            for rows in light.leader.row_groups.iter().flat_map(|rows| rows.chunks(safe_rows)) {
                let mut sums = [0; EIGHT];
                for row in rows {
                    // SAFETY: the assertion covers each row's panels, and laying out covered its place.
                    let (light, heavy) =
                        unsafe { (eight.get_unchecked(row.place), heavy.get_unchecked(row.number * (stride / EIGHT))) };
                    sums = B::Narrow::add_products(sums, C::widened(light).into(), C::widened(heavy).into());
                }
                let twelfths = light.twelfths(panel, rows[0].number);
                total += u128::from((0..EIGHT).map(|at| u64::from(sums[at]) * u64::from(twelfths[at])).sum::<u64>());
            }
        }
        total
    }
}
