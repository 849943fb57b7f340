//! The classic search: one board at a time, on an explicit stack.
//!
//! It finishes searches too short for the vector kernel, and gives the stress test a load full of branches.

use super::kernel::Seed;
use super::rows::{Attacks, OpenRow};
use crate::Error;
use crate::count::problem::MAX_N;
use crate::count::watch::Watch;
use crate::simd::Words;

/// The placements between two looks at the watch.
const STEPS_PER_TICK: u64 = 1 << 16;

/// The ways to fill `rows`.
pub(super) fn count(rows: &[OpenRow], watch: &mut Watch<'_>) -> Result<u128, Error> {
    let Some(top) = rows.first() else { return Ok(1) };
    let mut stack = [Seed::default(); MAX_N];
    let mut frame = Seed { attacks: Attacks::default(), untried: top.allowed };
    let mut depth = 0;
    let mut solutions = 0;
    let mut steps = 0_u64;
    // A checksum of every frame that is taken back off the stack.
    let mut trail = 0_u32;
    loop {
        #[cfg(test)]
        {
            crate::count::injection::offer(&mut stack[..depth]);
            crate::count::injection::trace(&[frame]);
        }
        if frame.untried == 0 {
            if depth == 0 {
                watch.sign(&[steps as u32, trail]);
                watch.visit(steps);
                return Ok(solutions);
            }
            depth -= 1;
            frame = stack[depth];
            let Attacks { columns, falling, rising } = frame.attacks;
            trail = trail.rotate_left(1).wrapping_add(columns ^ falling ^ rising ^ frame.untried);
            continue;
        }
        let queen = frame.untried.lowest_bit();
        frame.untried ^= queen;
        let Some(next) = rows.get(depth + 1) else {
            solutions += 1;
            continue;
        };
        let attacks = frame.attacks.with(queen).down_to(next);
        stack[depth] = frame;
        frame = Seed { attacks, untried: attacks.choices(next) };
        depth += 1;
        steps += 1;
        if steps.is_multiple_of(STEPS_PER_TICK) {
            watch.tick(0.0)?;
        }
    }
}
