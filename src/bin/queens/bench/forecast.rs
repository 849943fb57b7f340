//! Predicts the time of a count from that of smaller boards.

use queens::{Cancel, Counter, Engine, Error, Simd};

/// Boards grow until one takes this many seconds, which is long enough to time.
const LONG_ENOUGH: f64 = 0.03;

/// The one-thread times of an engine at a vector level.
pub(super) struct Forecast {
    engine: Engine,
    /// Measured, from n = 0 on.
    seconds: Vec<f64>,
}

impl Forecast {
    /// Times growing boards, up to `largest` at most.
    pub(super) fn measure(engine: Engine, simd: Simd, largest: usize, cancel: &Cancel) -> Result<Self, Error> {
        let mut seconds = Vec::new();
        for n in 0..=largest.min(engine.max_n()) {
            let counter = Counter::new(n).engine(engine).simd(simd).threads(1).cancel_with(cancel);
            // The lesser of two, because a hiccup here would be multiplied many times over.
            seconds.push(counter.run()?.elapsed.min(counter.run()?.elapsed).as_secs_f64());
            if seconds[n] >= LONG_ENOUGH {
                break;
            }
        }
        Ok(Self { engine, seconds })
    }

    pub(super) fn seconds(&self, n: usize) -> f64 {
        let measured = n.min(self.seconds.len() - 1);
        (measured + 1..=n).fold(self.seconds[measured], |seconds, n| seconds * growth(self.engine, n))
    }
}

/// Roughly how many times longer a board of size `n` takes than the one before.
pub(super) fn growth(engine: Engine, n: usize) -> f64 {
    let per_line = if engine == Engine::Join { 0.24 } else { 0.42 };
    (per_line * n as f64).max(1.0)
}
