//! The bytes in which a leaf's matches with one span of classes are counted, before they go into the cells.
//!
//! A tally stops at 255, and is then of no use. Where two bundles share one, a match adds 16 for the first and 17 for
//! the second. So its high nibble has the matches of both, and its low nibble those of the second, which are no more.
//! Neither can overflow until the whole byte is full, so nothing needs watching while the matches are added.

use super::bits::{Bitmap, Parts, each};
use super::cell::Cell;
use super::matrix::SPAN;
use super::method::Method;
use super::probes::Record;
use crate::simd::Bytes;

/// The tallies in a cache line.
const LINE: usize = size_of::<Bitmap>();

/// The side of the squares in which tallies are transposed.
const SQUARE: usize = 16;

/// Two planes, with a line for each class. They are zero between spans.
pub(super) struct Tallies(pub(super) [[Bitmap; SPAN]; 2]);

impl Tallies {
    /// Adds a probe's matches to the tallies of its class.
    ///
    /// # Safety
    /// The probe's record holds its class's place in its span, as those of every method but the sparse one do.
    #[inline(always)]
    pub(super) unsafe fn add<B: Bytes, const TABLES: usize>(
        &mut self,
        method: Method,
        probe: Record<TABLES>,
        matches: Parts<B>,
    ) {
        debug_assert!(probe.class() < SPAN);
        let worths = match method {
            Method::Packed => [[16, 16], [17, 17]],
            Method::Paired => [[16, 17]; 2],
            _ => [[1, 1]; 2],
        };
        let lines = self.0.as_mut_ptr().cast::<u8>().wrapping_add(probe.class_times_64());
        let place = |plane: usize, part: usize| lines.wrapping_add(plane * SPAN * LINE + part * B::WIDTH);
        let mut sums = [matches; 2];
        for plane in 0..method.tallies() / LINE {
            for part in 0..B::IN_64_BYTES {
                let counts = matches[part].nibble_counts(worths);
                let count = if method == Method::Packed { counts[0].saturating_add(counts[1]) } else { counts[plane] };
                // SAFETY: the caller vouches for the class.
                sums[plane][part] = count.saturating_add(unsafe { B::load(place(plane, part)) });
            }
        }
        for plane in 0..method.tallies() / LINE {
            for part in 0..B::IN_64_BYTES {
                // SAFETY: as above.
                unsafe { sums[plane][part].store(place(plane, part)) };
            }
        }
    }

    /// Clears the full tallies among so many classes, and returns the class and the number of each.
    #[inline(always)]
    pub(super) fn take_full(&mut self, method: Method, classes: usize) -> Vec<(usize, usize)> {
        let has_full = |lines: &[Bitmap]| Bitmap::as_bytes(lines).iter().copied().fold(0, u8::max) == u8::MAX;
        let mut full = Vec::new();
        for (plane, lines) in self.0[..method.tallies() / LINE].iter_mut().enumerate() {
            if has_full(&lines[..classes]) {
                for (class, line) in lines[..classes].iter_mut().enumerate().filter(|(_, line)| has_full(&[**line])) {
                    for at in memchr::memchr_iter(u8::MAX, &{ line.0 }) {
                        line.0[at] = 0;
                        full.push((class, plane * LINE + at));
                    }
                }
            }
        }
        full
    }

    /// Adds each bundle's tallies of so many classes to its row of cells, and clears them.
    ///
    /// # Safety
    /// From each of the `rows` on, `cells` has room for the classes, rounded up to a whole vector.
    #[inline(always)]
    pub(super) unsafe fn flush<B: Bytes, C: Cell, const ARE_SHARED: bool>(
        &mut self,
        method: Method,
        classes: usize,
        rows: &[u32],
        cells: &mut [C],
    ) {
        debug_assert!(
            rows[..method.bundles()]
                .iter()
                .all(|&row| row as usize + classes.next_multiple_of(B::WIDTH) <= cells.len())
        );
        assert!(classes <= SPAN && rows.len() >= method.bundles());
        let zero = Bitmap::ZERO.load::<B>()[0];
        for first in (0..method.tallies()).step_by(SQUARE) {
            let (firsts, seconds) = (&rows[first..][..SQUARE], &rows[first + method.tallies()..][..SQUARE]);
            for class in (0..classes).step_by(B::WIDTH) {
                // SAFETY: a vector's width divides the span, and `SQUARE` a line. The caller vouches for the cells.
                unsafe {
                    let from = self.0[first / LINE].as_ptr().add(class).cast::<u8>().add(first % LINE);
                    let (even, odd) = (load_half::<B, C>(from), load_half::<B, C>(from.add(LINE)));
                    // Otherwise the compiler adds the class to each row anew.
                    let cells = std::hint::black_box(cells.as_mut_ptr().add(class));
                    each!(pair => for (tally, tallies) in (2 * pair..).zip(even[pair].interleave(odd[pair])) {
                        let [second, both] = tallies.nibbles();
                        let first = if ARE_SHARED { both.wrapping_sub(second) } else { tallies };
                        C::add_tallies(first, zero, cells.add(firsts[tally] as usize));
                        if ARE_SHARED {
                            C::add_tallies(second, zero, cells.add(seconds[tally] as usize));
                        }
                    });
                }
            }
        }
        self.0[..method.tallies() / LINE].iter_mut().for_each(|lines| lines[..classes].fill(Bitmap::ZERO));
    }
}

/// Starts to turn [`SQUARE`] tallies of a vector's width of classes into one vector for each tally.
///
/// It takes every second class, and gives a vector for each two tallies. Interleaving those of the even and the odd classes
/// ends the job, in the order that [`Cell::add_tallies`] takes. By halves, the square stays in sixteen registers.
///
/// # Safety
/// [`SQUARE`] bytes must be readable at `from`, and at the same place in each of the next `B::WIDTH` − 2 lines.
#[inline(always)]
unsafe fn load_half<B: Bytes, C: Cell>(from: *const u8) -> [B; SQUARE / 2] {
    // So many classes in a row stay together in a section of the vector.
    let run = SQUARE / size_of::<C>();
    let class = |row: usize| row / run * B::WIDTH / 2 + row % run;
    // SAFETY: the caller vouches for the memory.
    let half = unsafe { each!(row => B::load_strided(from.add(class(2 * row) * LINE), run * LINE)) };
    // Each perfect shuffle rotates the seven bits of a byte's (row, column) by one.
    let half = each!(row => half[row / 2].interleave(half[row / 2 + SQUARE / 4])[row % 2]);
    let half = each!(row => half[row / 2].interleave(half[row / 2 + SQUARE / 4])[row % 2]);
    each!(row => half[row / 2].interleave(half[row / 2 + SQUARE / 4])[row % 2])
}
