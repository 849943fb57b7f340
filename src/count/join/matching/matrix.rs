//! The cells of one dense colour, for each leader of a band.
//!
//! A leader's matrix has a row for each class of the leaves, and a column for each class of the probes.

use std::marker::PhantomData;
use std::ops::Range;

use super::bits::{Bitmap, each};
use super::cell::Cell;
use super::leaves::{Leaf, Target};
use crate::simd::Bytes;

/// The most leaders of a band.
pub(crate) const MAX_LEADERS: usize = 64;

/// The dense methods work on this many classes of probes at a time.
pub(super) const SPAN: usize = 64;

/// The rows or the matrices whose cells are [laid side by side](side_by_side) for a product.
pub(crate) const EIGHT: usize = 8;

/// The cells that are laid side by side together: as `u16`s, they fill the widest vector.
const GROUP: usize = size_of::<Bitmap>() / size_of::<u16>();

/// The distance from one row to the next, in a matrix with so many columns.
pub(crate) fn stride_for(columns: usize) -> usize {
    columns.next_multiple_of(GROUP)
}

/// Where each leader's matrix starts. Each has a slot, and leaders can exchange slots without moving a number.
#[derive(Clone, Copy)]
pub(crate) struct Starts {
    of_leader: [u32; MAX_LEADERS],
    pub(super) leaders: usize,
    /// The distance from one row to the next.
    stride: u32,
    /// The distance from each leader's start to the next, for as long as it is the same for all.
    spacing: Option<u32>,
}

impl Starts {
    /// Gives each leader the slot of its own number. The places of leaders that the band lacks are zero.
    pub(super) fn new(leaders: usize, stride: usize, start_of_slot: impl Fn(usize) -> usize) -> Self {
        assert!(leaders <= MAX_LEADERS);
        let start = |slot| u32::try_from(start_of_slot(slot)).expect("a band's cells are far fewer");
        let of_leader = std::array::from_fn(|leader| if leader < leaders { start(leader) } else { 0 });
        let spacing = start(1) - start(0);
        let is_even = of_leader[..leaders].windows(2).all(|pair| pair[1] - pair[0] == spacing);
        Self { of_leader, leaders, stride: stride as u32, spacing: is_even.then_some(spacing) }
    }

    pub(super) fn of(&self, leader: usize) -> usize {
        self.of_leader[leader] as usize
    }

    /// Hands each leader's slot to the leader that `images` names for it.
    pub(crate) fn hand_on(&mut self, images: &[usize]) {
        let before = self.of_leader;
        for (leader, &image) in images.iter().enumerate() {
            self.of_leader[image] = before[leader];
        }
        self.spacing = None;
    }

    /// Where a target's row starts. If the matrices cover its leaf, the whole row is there.
    #[inline(always)]
    pub(super) fn of_row(&self, target: Target) -> u32 {
        // SAFETY: it is a reference. A volatile read keeps the compiler from gathering vectors, which is slower.
        let start = unsafe { std::ptr::read_volatile(&self.of_leader[usize::from(target.leader) % MAX_LEADERS]) };
        start + u32::from(target.class) * self.stride
    }

    /// The same for many targets. With even spacing, it needs no look-ups and can use vectors.
    #[inline(always)]
    pub(super) fn of_rows(&self, targets: &[Target], starts: &mut [u32]) {
        if let Some(spacing) = self.spacing {
            let first = self.of_leader[0];
            for (start, target) in starts.iter_mut().zip(targets) {
                *start = first + u32::from(target.leader) * spacing + u32::from(target.class) * self.stride;
            }
        } else {
            for (start, &target) in starts.iter_mut().zip(targets) {
                *start = self.of_row(target);
            }
        }
    }
}

pub(crate) struct Matrices<C> {
    lines: Vec<Bitmap>,
    cell: PhantomData<C>,
    pub(crate) starts: Starts,
    rows: usize,
    stride: usize,
}

impl<C: Cell> Matrices<C> {
    const PER_LINE: usize = size_of::<Bitmap>() / size_of::<C>();

    /// So many matrices of zeros. Beyond its rows, each has [`EIGHT`] more that stay zero.
    pub(crate) fn new(leaders: usize, rows: usize, columns: usize) -> Self {
        let stride = stride_for(columns);
        let spacing = Self::spacing(rows, stride);
        let lines = vec![Bitmap::ZERO; leaders * spacing / Self::PER_LINE];
        Self { lines, cell: PhantomData, starts: Starts::new(leaders, stride, |slot| slot * spacing), rows, stride }
    }

    /// From one slot to the next. The odd line keeps the same cell of each in a different part of the cache.
    fn spacing(rows: usize, stride: usize) -> usize {
        ((rows + EIGHT) * stride).next_multiple_of(Self::PER_LINE) + Self::PER_LINE
    }

    /// Whether there is a row for each of the leaf's targets, and a column for each of so many classes.
    pub(super) fn cover(&self, leaf: &Leaf, classes: usize) -> bool {
        leaf.fits(self.starts.leaders, self.rows) && classes <= self.stride
    }

    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    pub(crate) fn of(&self, leader: usize) -> &[C] {
        &self.cells()[self.starts.of(leader)..][..(self.rows + EIGHT) * self.stride]
    }

    pub(crate) fn clear(&mut self, leader: usize) {
        let first = self.starts.of(leader);
        let len = self.rows * self.stride;
        self.cells_mut()[first..][..len].fill(C::default());
    }

    /// The matrices in the order of their slots, which is the same for all that have been handed on alike.
    pub(crate) fn slots(&self) -> impl Iterator<Item = &[C]> {
        self.cells().chunks_exact(Self::spacing(self.rows, self.stride))
    }

    fn cells(&self) -> &[C] {
        // SAFETY: a bitmap is bytes without padding, and is aligned for cells.
        unsafe { std::slice::from_raw_parts(self.lines.as_ptr().cast(), self.lines.len() * Self::PER_LINE) }
    }

    #[inline(always)]
    pub(crate) fn cells_mut(&mut self) -> &mut [C] {
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts_mut(self.lines.as_mut_ptr().cast(), self.lines.len() * Self::PER_LINE) }
    }
}

/// Where [`side_by_side`] puts the cells from place `at`. Within each group, it is the order that vectors make.
#[inline(always)]
pub(crate) fn side_by_side_place(at: usize) -> usize {
    at / GROUP * GROUP + at % EIGHT * (GROUP / EIGHT) + at % GROUP / EIGHT
}

/// Copies the cells at each place in `places`, and perhaps a few more, from eight lists into one array of eight.
///
/// `places` starts at a whole group, and each list goes on for [`EIGHT`] cells beyond its last group.
#[inline(always)]
pub(crate) fn side_by_side<B: Bytes, C: Cell>(lists: &[&[C]; EIGHT], places: Range<usize>, to: &mut [[C; EIGHT]]) {
    if const { B::WIDTH / size_of::<C>() > GROUP } {
        transpose::<B::Narrow, C>(lists, places, to);
    } else {
        transpose::<B, C>(lists, places, to);
    }
}

/// The same, where a vector holds at most a group.
#[inline(always)]
fn transpose<B: Bytes, C: Cell>(lists: &[&[C]; EIGHT], places: Range<usize>, to: &mut [[C; EIGHT]]) {
    let end = places.end.next_multiple_of(GROUP);
    assert!(places.start.is_multiple_of(GROUP) && end <= to.len());
    assert!(lists.iter().all(|list| end + EIGHT <= list.len()));
    for at in places.step_by(B::WIDTH / size_of::<C>()) {
        // SAFETY: the assertions put the whole group of places within every list, and within `to`.
        unsafe {
            let square = each!(row => C::load_in_eights::<B>(lists[row].as_ptr().add(at)));
            // Each perfect shuffle rotates the bits of a cell's (list, lane) by one.
            let square = each!(row => C::interleave(square[row / 2], square[row / 2 + EIGHT / 2])[row % 2]);
            let square = each!(row => C::interleave(square[row / 2], square[row / 2 + EIGHT / 2])[row % 2]);
            let square = each!(row => C::interleave(square[row / 2], square[row / 2 + EIGHT / 2])[row % 2]);
            let first = to.as_mut_ptr().add(side_by_side_place(at));
            for place in 0..EIGHT {
                square[place].store(first.add(place * GROUP / EIGHT).cast());
            }
        }
    }
}
