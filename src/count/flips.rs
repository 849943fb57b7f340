//! Measures how many single-bit faults in the kernels' working state the checks catch.

use std::hash::Hasher;

use super::injection::{Trial, with_trial};
use super::watch::Watch;
use crate::{Engine, Error, Exercise, Simd};

/// What became of some random flips.
#[derive(Debug, Default)]
struct FlipOutcomes {
    changed_a_step: usize,
    changed_the_count: usize,
    /// Those that changed the count or the signature.
    caught: usize,
}

fn measure(exercise: fn() -> Result<Exercise, Error>, flips: usize) -> FlipOutcomes {
    let run = |flip| with_trial(Trial { flip, ..Trial::default() }, || exercise().unwrap());
    let (right, sound_trial) = run(None);
    let mut random = fastrand::Rng::with_seed(5);
    let mut outcomes = FlipOutcomes::default();
    for _ in 0..flips {
        let (answer, trial) = run(Some((random.u64(..sound_trial.offers), random.usize(..))));
        outcomes.changed_a_step += usize::from(answer != right || trial.trace.finish() != sound_trial.trace.finish());
        outcomes.changed_the_count += usize::from(answer.twelfths != right.twelfths);
        outcomes.caught += usize::from(answer != right);
    }
    outcomes
}

#[test]
fn a_match_that_moves_to_another_cell_changes_the_signature() {
    let [sound, moved] = [[3_u8, 5, 0], [2, 5, 1]].map(|cells| {
        let mut watch = Watch::default().signing();
        watch.sign(&cells);
        watch.signature()
    });
    assert_ne!(sound, moved);
}

/// `QUEENS_FLIPS` sets the number of flips, for the figures in `docs/stress.md`.
#[test]
fn nine_in_ten_flips_that_change_a_later_step_are_caught() {
    let flips = std::env::var("QUEENS_FLIPS").map_or(200, |flips| flips.parse().unwrap());
    let measured = [
        ("scalar", measure(|| Exercise::run_scalar(9), flips)),
        ("vector", measure(|| Exercise::run(11, Engine::Backtrack, Simd::Auto), flips)),
        ("join", measure(|| Exercise::run(14, Engine::Join, Simd::Auto), flips)),
    ];
    for (workload, outcomes) in measured {
        println!("{workload}: {flips} flips, {outcomes:?}");
        let FlipOutcomes { changed_a_step, caught, .. } = outcomes;
        assert!(changed_a_step >= flips / 20 && caught * 10 >= changed_a_step * 9, "{workload}");
    }
}
