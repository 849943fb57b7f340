//! The stress test's `float` and `memory` kernels against what the same core can do at best: a bare multiply-add loop,
//! and a plain copy. It fails if either reaches less than 70 % of that.

// The kernels belong to the program, so they are compiled in from its source.
#[path = "../src/bin/queens/stress/kernels/float.rs"]
mod float;
#[path = "../src/bin/queens/stress/kernels/memory.rs"]
mod memory;
#[path = "../src/bin/queens/stress/kernels/vector.rs"]
mod vector;

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use queens::Simd;

use self::float::{COLUMNS, ROUNDS, ROWS, STEPS};
use self::vector::{Kernel, Level, MAX_LANES, Vector};

const TARGET: f64 = 0.7;
const PRODUCTS: u64 = 4;
const MEMORY_BYTES: usize = 1 << 30;

/// As many multiply-adds as the float kernel does, on registers alone and with no check. Returns their number.
struct BareLoop;

impl Kernel for BareLoop {
    type Output = usize;

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "an iterator could take the sums out of their registers")]
    fn run<V: Vector>(self) -> usize {
        let steps = PRODUCTS as usize * ROUNDS * STEPS;
        let half = V::splat(black_box(0.5_f64).to_bits());
        let mut sums = [half; ROWS * COLUMNS];
        for at in 0..ROWS * COLUMNS {
            sums[at] = V::splat(black_box(at as f64).to_bits());
        }
        for _ in 0..steps {
            for at in 0..ROWS * COLUMNS {
                sums[at] = sums[at].multiply_add(half, half);
            }
        }
        for at in 0..ROWS * COLUMNS {
            sums[at].store(black_box(&mut [0; MAX_LANES]));
        }
        steps * ROWS * COLUMNS * V::LANES
    }
}

/// Runs both in turn, prints their best rates, and returns whether the kernel meets the target.
fn compare(name: &str, unit: &str, amount: f64, mut kernel: impl FnMut(), mut yardstick: impl FnMut()) -> bool {
    let rate = |work: &mut dyn FnMut()| {
        let started = Instant::now();
        work();
        amount / started.elapsed().as_secs_f64() / 1e9
    };
    let mut ours: f64 = 0.0;
    let mut best: f64 = 0.0;
    for _ in 0..7 {
        ours = ours.max(rate(&mut kernel));
        best = best.max(rate(&mut yardstick));
    }
    println!("{name}: {ours:.1} {unit} against {best:.1}, which is {:.0} %", 100.0 * ours / best);
    ours >= TARGET * best
}

fn main() -> ExitCode {
    // Whether the sums stay in registers differs from level to level, so each is timed.
    let mut is_float_fast = true;
    for simd in Simd::available() {
        let level = Level::new(simd);
        let operations = 2.0 * level.run(BareLoop) as f64;
        let multiply = || float::run(level, PRODUCTS).expect("the sums are right");
        let bare_loop = || _ = level.run(BareLoop);
        is_float_fast &= compare(&format!("float, {simd}"), "GFLOP/s", operations, multiply, bare_loop);
    }

    // Both read each byte once and write it once.
    let level = Level::new(Simd::Auto);
    let mut region = memory::Region::reserve(MEMORY_BYTES as u64);
    let source = vec![1_u8; MEMORY_BYTES];
    let mut copy = vec![2_u8; MEMORY_BYTES];
    let lap = || _ = region.advance(level, MEMORY_BYTES as u64).expect("the memory is sound");
    let plain_copy = || black_box(&mut copy).copy_from_slice(black_box(&source));
    let is_memory_fast = compare("memory", "GB/s", MEMORY_BYTES as f64, lap, plain_copy);
    if is_float_fast && is_memory_fast { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
