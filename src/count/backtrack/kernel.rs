//! The vector search.
//!
//! A search of one board at a time spends most of its time on mispredicted branches. Here each frame of the explicit stack
//! holds a batch of boards. A step takes one square from each, a vector of boards at a time, and packs those that still
//! have squares back into the frame, and the children that might still be completed into the next frame.
//!
//! To list solutions, each board carries a trail of two more words. `TRAIL` is their number, so a count has none to move.

use super::rows::{Attacks, OpenRow, urgent_first};
use crate::Error;
use crate::count::watch::Watch;
use crate::simd::{Bytes, Kernel, MAX_LANES, Words};

/// The kernel fills the last two rows in the same step as the one above them.
pub(super) const LEAST_ROWS: usize = 3;

/// The boards that one step takes.
pub(super) const BATCH: usize = 256;

/// A frame gets children only while it holds less than a batch, and at most a batch of them.
const CAPACITY: usize = 2 * BATCH + MAX_LANES;

const STEPS_PER_TICK: u32 = 1 << 12;

/// The bits of a trail that one queen takes.
pub(super) const COLUMN_BITS: u32 = 5;

/// A board from which the search starts: the attacks in its first open row, and the squares to try there.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Seed {
    pub(crate) attacks: Attacks,
    pub(crate) untried: u32,
}

/// The boards that have squares left to try in one row, as an array for each of their four words.
#[derive(Clone)]
#[repr(C, align(64))]
struct Frame<const TRAIL: usize> {
    words: [[u32; CAPACITY]; 4],
    /// The low word first.
    trail: [[u32; CAPACITY]; TRAIL],
    len: usize,
}

/// A frame for each row.
#[derive(Clone, Default)]
pub(super) struct Stack<const TRAIL: usize>(Vec<Frame<TRAIL>>);

/// A vector of boards.
#[derive(Clone, Copy)]
struct Boards<W, const TRAIL: usize> {
    attacks: Attacks<W>,
    untried: W,
    trail: [W; TRAIL],
}

impl<const TRAIL: usize> Frame<TRAIL> {
    /// # Safety
    /// `at` is at most `2 * BATCH`.
    #[inline(always)]
    unsafe fn load<W: Words>(&self, at: usize) -> Boards<W, TRAIL> {
        let [columns, falling, rising, untried] = &self.words;
        // SAFETY: each array has a vector's slack beyond `2 * BATCH`.
        unsafe {
            let attacks = Attacks {
                columns: W::load(columns.as_ptr().add(at)),
                falling: W::load(falling.as_ptr().add(at)),
                rising: W::load(rising.as_ptr().add(at)),
            };
            let mut trail = [attacks.columns; TRAIL];
            for word in 0..TRAIL {
                trail[word] = W::load(self.trail[word].as_ptr().add(at));
            }
            Boards { attacks, untried: W::load(untried.as_ptr().add(at)), trail }
        }
    }

    /// Stores at `at` the boards for which `keep` is not zero, and returns their number.
    ///
    /// # Safety
    /// `at` is at most `2 * BATCH`.
    #[inline(always)]
    unsafe fn store<W: Words>(&mut self, at: usize, boards: Boards<W, TRAIL>, keep: W) -> usize {
        let selection = keep.select_nonzero().0;
        let [columns, falling, rising, untried] = &mut self.words;
        // SAFETY: each array has a vector's slack beyond `2 * BATCH`.
        unsafe {
            boards.attacks.columns.store_selected(selection, columns.as_mut_ptr().add(at));
            boards.attacks.falling.store_selected(selection, falling.as_mut_ptr().add(at));
            boards.attacks.rising.store_selected(selection, rising.as_mut_ptr().add(at));
            boards.untried.store_selected(selection, untried.as_mut_ptr().add(at));
            self.store_trails(at, boards.trail, keep)
        }
    }

    /// The same for only their trails.
    ///
    /// # Safety
    /// `at` is at most `2 * BATCH`.
    #[inline(always)]
    unsafe fn store_trails<W: Words>(&mut self, at: usize, trail: [W; TRAIL], keep: W) -> usize {
        let (selection, count) = keep.select_nonzero();
        for word in 0..TRAIL {
            // SAFETY: each array has a vector's slack beyond `2 * BATCH`.
            unsafe { trail[word].store_selected(selection, self.trail[word].as_mut_ptr().add(at)) };
        }
        count
    }
}

/// Shifts a queen's column into the low end of a trail.
#[inline(always)]
fn extended<W: Words, const TRAIL: usize>(mut trail: [W; TRAIL], queen: W) -> [W; TRAIL] {
    let mut incoming = queen.bit_position();
    for word in 0..TRAIL {
        let outgoing = trail[word].shift_right(W::splat(u32::BITS - COLUMN_BITS));
        trail[word] = trail[word].shift_left(W::splat(COLUMN_BITS)) | incoming;
        incoming = outgoing;
    }
    trail
}

/// Counts the ways to fill `rows`, of which there are at least [`LEAST_ROWS`], below up to a batch of seeds.
pub(super) struct Search<'a, 'w, const TRAIL: usize> {
    pub(super) rows: &'a [OpenRow],
    pub(super) seeds: &'a [Seed],
    pub(super) stack: &'a mut Stack<TRAIL>,
    /// It gains each solution's trail, if there are trails.
    pub(super) trails: &'a mut Vec<u64>,
    pub(super) watch: &'a mut Watch<'w>,
}

impl<const TRAIL: usize> Kernel for Search<'_, '_, TRAIL> {
    type Output = Result<u128, Error>;

    #[inline(always)]
    fn run<W: Words, B: Bytes>(self) -> Self::Output {
        let Self { rows, seeds, stack: Stack(frames), trails, watch } = self;
        let deepest = rows.len() - LEAST_ROWS;
        if frames.len() < deepest + 2 {
            frames.resize(deepest + 2, Frame { words: [[0; CAPACITY]; 4], trail: [[0; CAPACITY]; TRAIL], len: 0 });
        }
        frames.iter_mut().for_each(|frame| frame.len = 0);
        for (number, &Seed { attacks, untried }) in seeds.iter().enumerate() {
            let Frame { words, trail, .. } = &mut frames[0];
            let seed = [attacks.columns, attacks.falling, attacks.rising, untried, number as u32, 0];
            words.iter_mut().chain(trail).zip(seed).for_each(|(words, word)| words[number] = word);
        }
        frames[0].len = seeds.len();

        // Steps prefer full batches. Only the frame at `top`, which has nothing left above it, takes a partial one.
        let mut top = 0;
        let mut depth = 0;
        let mut solutions = 0;
        let mut steps = 0_u32;
        while top <= deepest {
            let [frame, below, ..] = &mut frames[depth..] else { unreachable!("there is a frame below the deepest") };
            if below.len >= BATCH {
                depth += 1;
            } else if frame.len < BATCH && depth > top {
                depth -= 1;
            } else if frame.len == 0 {
                top += 1;
                depth += 1;
            } else {
                #[cfg(test)]
                for words in &mut below.words {
                    crate::count::injection::offer(&mut words[..below.len]);
                }
                for words in &frame.words {
                    #[cfg(test)]
                    crate::count::injection::trace(&words[frame.len.saturating_sub(BATCH)..frame.len]);
                    watch.sign(&words[frame.len.saturating_sub(BATCH)..frame.len]);
                }
                watch.visit(frame.len.min(BATCH) as u64);
                let rows = &rows[depth + 1..];
                let found = match rows.len() {
                    2 => step::<W, 2, TRAIL>(frame, below, rows),
                    3 => step::<W, 3, TRAIL>(frame, below, rows),
                    4 => step::<W, 4, TRAIL>(frame, below, rows),
                    _ => step::<W, 5, TRAIL>(frame, below, rows),
                };
                solutions += found as u128;
                if let [low, high] = &below.trail[..] {
                    trails.extend(
                        low[..found].iter().zip(high).map(|(&low, &high)| u64::from(high) << 32 | u64::from(low)),
                    );
                }
                steps = steps.wrapping_add(1);
                if steps.is_multiple_of(STEPS_PER_TICK) {
                    watch.tick(0.0)?;
                }
            }
        }
        Ok(solutions)
    }
}

/// Places one queen on each of the last batch of boards in `frame`, looking `AHEAD` of the `rows` below.
///
/// With only two rows below, it fills those too, and returns the number of solutions. `below` then has their trails.
#[inline(always)]
fn step<W: Words, const AHEAD: usize, const TRAIL: usize>(
    frame: &mut Frame<TRAIL>,
    below: &mut Frame<TRAIL>,
    rows: &[OpenRow],
) -> usize {
    assert!(frame.len <= 2 * BATCH && below.len <= BATCH);
    let mut ahead = [rows[0].splat::<W>(); AHEAD];
    for row in 1..AHEAD {
        ahead[row] = rows[row].splat();
    }
    let end = frame.len;
    let mut children = below.len;
    let mut solutions = 0;
    let mut kept = end.saturating_sub(BATCH);
    // The lanes past the last board get no squares, and so no children.
    frame.words[3][end..end + W::LANES].fill(0);
    for at in (kept..end).step_by(W::LANES) {
        // SAFETY: `kept` ≤ `at` < `end` ≤ 2 · BATCH.
        let (attacks, queen, trail) = unsafe {
            let Boards { attacks, untried, trail } = frame.load::<W>(at);
            let queen = untried.lowest_bit();
            kept += frame.store(kept, Boards { attacks, untried: untried ^ queen, trail }, untried ^ queen);
            (attacks, queen, extended(trail, queen))
        };
        let attacks = attacks.with(queen).down_to(&ahead[0]);
        if AHEAD == 2 {
            // Two columns are left, so there are at most two squares.
            let free = attacks.free(ahead[0].allowed).without(queen.is_zero());
            for square in [free.lowest_bit(), free ^ free.lowest_bit()] {
                let last = attacks.with(square).down_to(&ahead[1]).free(ahead[1].allowed).unless_zero(square);
                // SAFETY: `solutions` gains at most two for each board of this batch.
                solutions += unsafe { below.store_trails(solutions, extended(trail, square), last) };
            }
        } else {
            let (untried, hopeful) = look_ahead(attacks, &ahead);
            // SAFETY: `children` started within a batch, and gains at most one for each board of this batch.
            children +=
                unsafe { below.store(children, Boards { attacks, untried, trail }, hopeful.unless_zero(queen)) };
        }
    }
    frame.len = kept;
    below.len = children;
    solutions
}

/// The squares worth trying in the first of `rows`, and a word that is zero where the board cannot be completed.
///
/// Every one of the rows needs a free square, and every column that is due by the last needs one too.
#[inline(always)]
fn look_ahead<W: Words, const AHEAD: usize>(attacks: Attacks<W>, rows: &[OpenRow<W>; AHEAD]) -> (W, W) {
    let mut further = attacks.down_to(&rows[1]);
    let mut hopeful = further.free(rows[1].allowed);
    let mut reachable = attacks.columns | hopeful;
    for row in &rows[2..] {
        further = further.down_to(row);
        let free = further.free(row.allowed);
        hopeful = hopeful.unless_zero(free);
        reachable = reachable | free;
    }
    let urgent = rows[AHEAD - 1].due.without(reachable);
    // One queen cannot fill two urgent columns.
    let at_most_one = (urgent & urgent.wrapping_sub(W::splat(1))).is_zero();
    let untried = urgent_first(attacks.free(rows[0].allowed), urgent) & at_most_one;
    (untried, hopeful.unless_zero(untried))
}

/// The squares that the search tries in the first of `rows`, for one board.
pub(super) fn hopeful_choices(attacks: Attacks, rows: &[OpenRow]) -> u32 {
    match rows.first_chunk().map(|rows| look_ahead::<u32, 5>(attacks, rows)) {
        Some((_, 0)) => 0,
        Some((untried, _)) => untried,
        None => attacks.choices(&rows[0]),
    }
}
