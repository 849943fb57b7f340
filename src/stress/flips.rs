//! Measures how many single-bit faults in the kernels' working state the checks catch.

use std::hash::Hasher;

use super::piece::{Piece, Workload};
use crate::count::injection::{Trial, with_trial};
use crate::count::watch::Watch;
use crate::simd::Backend;
use crate::{Cancel, Simd};

/// Of `flips` random flips: those that changed a later step, those of them that changed the count, and those that
/// changed the count or the signature.
fn measure(piece: Piece, flips: usize) -> [usize; 3] {
    let run = |flip| {
        let mut answer = None;
        let trial = with_trial(Trial { flip, ..Trial::default() }, || {
            answer = piece.run(Backend::new(Simd::Auto).unwrap(), Watch::new(&Cancel::new())).ok();
        });
        (answer.unwrap(), trial.trace.finish(), trial.offers)
    };
    let ((right, right_trace, offers), mut random) = (run(None), fastrand::Rng::with_seed(5));
    let runs = (0..flips).map(|_| run(Some((random.u64(..offers), random.usize(..)))));
    let answers: Vec<_> =
        runs.filter(|(answer, trace, _)| *trace != right_trace || *answer != right).map(|run| run.0).collect();
    let miscounts = answers.iter().filter(|answer| answer.twelfths != right.twelfths).count();
    [answers.len(), miscounts, answers.iter().filter(|&&answer| answer != right).count()]
}

/// `QUEENS_FLIPS` sets the number of flips, for the figures in `docs/stress.md`.
#[test]
fn nine_in_ten_flips_that_change_a_later_step_are_caught() {
    let flips = std::env::var("QUEENS_FLIPS").map_or(200, |flips| flips.parse().unwrap());
    for (workload, n) in [(Workload::Scalar, 9), (Workload::Vector, 11), (Workload::Join, 13)] {
        let [effective, miscounts, caught] = measure(Piece { workload, unit: 0, n }, flips);
        println!("{workload}: {flips} flips, {effective} changed a step, {miscounts} the count; {caught} caught");
        assert!(effective >= flips / 20 && caught * 10 >= effective * 9, "{workload}: {caught} of {effective}");
    }
}
