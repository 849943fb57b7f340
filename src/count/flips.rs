//! Measures how many single-bit faults in the kernels' working state the checks catch.

use std::hash::Hasher;

use super::injection::{Trial, with_trial};
use crate::{Cancel, Engine, Exercise, Simd};

/// Of `flips` random flips: those that changed a later step, those of them that changed the count, and those that
/// changed the count or the signature.
fn measure(exercise: Exercise, flips: usize) -> [usize; 3] {
    let run = |flip| {
        let mut answer = None;
        let trial = with_trial(Trial { flip, ..Trial::default() }, || {
            answer = exercise.run(&Cancel::new()).ok();
        });
        (answer.unwrap(), trial.trace.finish(), trial.offers)
    };
    let ((right, right_trace, offers), mut random) = (run(None), fastrand::Rng::with_seed(5));
    let runs = (0..flips).map(|_| run(Some((random.u64(..offers), random.usize(..)))));
    let answers: Vec<_> =
        runs.filter(|(answer, trace, _)| *trace != right_trace || *answer != right).map(|run| run.0).collect();
    let miscounts = answers.iter().filter(|answer| answer.0 != right.0).count();
    [answers.len(), miscounts, answers.iter().filter(|&&answer| answer != right).count()]
}

/// `QUEENS_FLIPS` sets the number of flips, for the figures in `docs/stress.md`.
#[test]
fn nine_in_ten_flips_that_change_a_later_step_are_caught() {
    let flips = std::env::var("QUEENS_FLIPS").map_or(200, |flips| flips.parse().unwrap());
    let exercises = [
        ("scalar", Exercise::scalar(9)),
        ("vector", Exercise::new(11, Engine::Backtrack, Simd::Auto)),
        ("join", Exercise::new(13, Engine::Join, Simd::Auto)),
    ];
    for (workload, exercise) in exercises {
        let [effective, miscounts, caught] = measure(exercise.unwrap(), flips);
        println!("{workload}: {flips} flips, {effective} changed a step, {miscounts} the count; {caught} caught");
        assert!(effective >= flips / 20 && caught * 10 >= effective * 9, "{workload}: {caught} of {effective}");
    }
}
