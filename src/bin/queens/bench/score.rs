//! The score: how fast a machine repeats one fixed count, on one thread and on all of them.
//!
//! Every thread counts the same board by itself, again and again, until a round's time is up. So the benchmark takes
//! the same time on any machine, and no thread ever waits for another, however many there are.

use std::sync::OnceLock;
use std::thread::{self, Builder};
use std::time::{Duration, Instant};

use queens::{Cancel, Counter, Engine, Error, Reduction, Simd};

use super::record::{Record, Score, Status, Timing};
use super::request::Method;
use super::statistics::{Measure, upper_quartile};

/// Only scores of one version compare. A change to the count, the rounds or the statistic below needs a new one.
pub(super) const VERSION: u32 = 1;

/// A count of this size takes some tens of milliseconds: long beside its set-up, and short beside a round.
const N: usize = 15;
const METHOD: Method =
    Method { engine: Engine::Backtrack, plan: Some(1), simd: Simd::Auto, split_rows: None, symmetry: Reduction::Full };

const ROUND: Duration = Duration::from_millis(600);
const ROUNDS: usize = 24;

/// Where one count outlasts a round, the benchmark ends after this long with fewer rounds, but at least so many.
const LONGEST: Duration = Duration::from_secs(35);
const LEAST_ROUNDS: usize = 3;

/// How to take a score.
pub(super) struct Scoring<'a> {
    pub(super) threads: usize,
    pub(super) simd: Simd,
    /// `None` for as many as take about half a minute.
    pub(super) rounds: Option<usize>,
    pub(super) cancel: &'a Cancel,
}

impl Scoring<'_> {
    /// The count that is repeated. Like any count of an empty board, it is compared with the published one.
    pub(super) fn counter(&self) -> Counter<'static> {
        Method { simd: self.simd, ..METHOD }.counter(N, 1).cancel_with(self.cancel)
    }

    /// Puts the score into `record` after every round, so that an interruption loses little, and tells `on_round` what
    /// share of the rounds is done.
    pub(super) fn run(&self, record: &mut Record, on_round: &dyn Fn(f64)) -> Result<(), Error> {
        self.take_rounds(record, on_round).or_else(|error| self.fail(error, record))
    }

    /// A machine that has miscounted has no score, however its earlier rounds went. The record gets a row that says why.
    fn fail(&self, error: Error, record: &mut Record) -> Result<(), Error> {
        if let Error::WrongCount(_) = error {
            record.score = None;
            let subject = Method { simd: self.counter().settings()?.simd, ..METHOD }.subject(N, self.threads)?;
            record.rows.push(Timing::untimed(subject, Status::Wrong, Some(error.to_string())));
        }
        Err(error)
    }

    fn take_rounds(&self, record: &mut Record, on_round: &dyn Fn(f64)) -> Result<(), Error> {
        let (counter, started) = (&self.counter(), Instant::now());
        // The first round only warms up.
        round(counter, self.threads)?;

        let wanted = self.rounds.unwrap_or(ROUNDS);
        let mut single_rounds = Vec::new();
        let mut multi_rounds = Vec::new();
        for done in 0..wanted {
            if self.rounds.is_none() && done >= LEAST_ROUNDS && started.elapsed() > LONGEST {
                break;
            }
            on_round(done as f64 / wanted as f64);
            // The two kinds take turns, so that a burst of noise spoils a few rounds of each, and not all of one.
            single_rounds.push(round(counter, 1)?);
            multi_rounds.push(round(counter, self.threads)?);
            record.score = Some(Score {
                version: VERSION,
                // Other programs only ever slow a round, so the faster rounds say more about the machine. The very
                // fastest would reward a moment's boost.
                single: upper_quartile(&single_rounds),
                multi: upper_quartile(&multi_rounds),
                single_spread: Measure::of(&single_rounds).and_then(|measure| measure.spread),
                multi_spread: Measure::of(&multi_rounds).and_then(|measure| measure.spread),
                threads: self.threads,
                simd: counter.settings()?.simd.to_string(),
                single_rounds: single_rounds.clone(),
                multi_rounds: multi_rounds.clone(),
            });
        }
        record.complete = true;
        Ok(())
    }
}

/// What one thread did in a round. Its last count runs past the end of the round, so it has a time of its own.
#[derive(Default)]
struct ThreadWork {
    millions: f64,
    seconds: f64,
}

/// The millions of solutions a second that so many threads find together.
fn round(counter: &Counter<'_>, threads: usize) -> Result<f64, Error> {
    // The threads wait for this, so that starting them is not timed. It is `None` if one cannot be started.
    let start = OnceLock::<Option<Instant>>::new();
    let count = || start.wait().map_or(Ok(ThreadWork::default()), |started| repeat(counter, started));
    let done: Vec<ThreadWork> = thread::scope(|scope| {
        let workers: Result<Vec<_>, _> = (0..threads).map(|_| Builder::new().spawn_scoped(scope, count)).collect();
        start.get_or_init(|| workers.is_ok().then(Instant::now));
        let workers = workers.map_err(|error| Error::ThreadStart(error.to_string()))?;
        workers.into_iter().map(|worker| worker.join().expect("a count does not panic")).collect::<Result<_, _>>()
    })?;
    Ok(rate(&done, queens::usable_cpus()))
}

fn repeat(counter: &Counter<'_>, started: Instant) -> Result<ThreadWork, Error> {
    let mut work = ThreadWork::default();
    while work.seconds < ROUND.as_secs_f64() {
        work.millions += counter.run()?.solutions as f64 / 1e6;
        work.seconds = started.elapsed().as_secs_f64();
    }
    Ok(work)
}

fn rate(done: &[ThreadWork], cpus: usize) -> f64 {
    if done.len() <= cpus {
        return done.iter().map(|work| work.millions / work.seconds).sum();
    }
    // Threads that share CPUs finish one after another, so the sum of their own rates would be too high.
    let longest = done.iter().map(|work| work.seconds).fold(0.0, f64::max);
    done.iter().map(|work| work.millions).sum::<f64>() / longest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::results::Results;

    #[test]
    fn threads_that_take_turns_score_no_more_than_their_cpu() {
        let done = [ThreadWork { millions: 60.0, seconds: 1.0 }, ThreadWork { millions: 60.0, seconds: 2.0 }];
        assert_eq!(rate(&done, 2), 90.0);
        assert_eq!(rate(&done, 1), 60.0);
    }

    #[test]
    fn an_interrupted_score_keeps_its_rounds() {
        let cancel = Cancel::new();
        let scoring = Scoring { threads: 1, simd: Simd::Auto, rounds: Some(2), cancel: &cancel };
        let mut record = Record::new(None);
        let outcome = scoring.run(&mut record, &|done| {
            if done > 0.0 {
                cancel.cancel()
            }
        });
        assert!(matches!(outcome, Err(Error::Cancelled)) && !record.complete);
        assert_eq!(record.score.unwrap().multi_rounds.len(), 1);
    }

    #[test]
    fn a_wrong_count_takes_the_score_away_and_fails_a_gate() {
        let before = Record::from_json(include_str!("../../../../tests/fixtures/bench-score-v1.json")).unwrap();
        let mut record = before.clone();
        let scoring = Scoring { threads: 1, simd: Simd::Auto, rounds: None, cancel: &Cancel::new() };
        assert!(scoring.fail(Error::WrongCount("7".to_owned()), &mut record).is_err() && record.score.is_none());
        let results = Results::of(record).against(&Results::of(before), |_| true, Default::default());
        assert!(results.gate.unwrap().has_failed());
    }

    #[test]
    fn the_work_of_version_1_is_fixed() {
        let scoring = Scoring { threads: 256, simd: Simd::Auto, rounds: None, cancel: &Cancel::new() };
        let settings = scoring.counter().settings().unwrap();
        assert_eq!(
            (VERSION, settings.n, settings.engine, settings.plan, settings.threads),
            (1, 15, Engine::Backtrack, 1, 1)
        );
    }
}
