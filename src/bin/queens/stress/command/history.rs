//! The samples as the chart needs them. However long the test runs, they take a bounded amount of memory.

use std::collections::BTreeMap;

use crate::stress::report::Sample;

/// More moments than this would be closer together than the chart can show.
const MAX_MOMENTS: usize = 400;

#[derive(Clone, Copy)]
pub(super) enum Quantity {
    Speed,
    Clock,
    Temperature,
}

/// What the samples of one CPU come to over a stretch of time: the mean speed and clock, and the highest temperature.
#[derive(Clone, Copy, Default)]
struct Digest {
    speed: Mean,
    clock: Mean,
    temperature: Option<f64>,
}

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: f64,
}

impl Mean {
    fn add(&mut self, value: Option<f64>) {
        self.sum += value.unwrap_or(0.0);
        self.count += f64::from(value.is_some());
    }

    fn value(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }
}

impl Digest {
    fn add(&mut self, speed: Option<f64>, clock: Option<f64>, temperature: Option<f64>) {
        self.speed.add(speed);
        self.clock.add(clock);
        self.temperature = self.temperature.into_iter().chain(temperature).reduce(f64::max);
    }
}

/// One or more rounds of samples in a row.
#[derive(Clone, Default)]
pub(super) struct Moment {
    /// When it ended.
    pub(super) seconds: f64,
    rounds: usize,
    cpus: BTreeMap<usize, Digest>,
}

impl Moment {
    pub(super) fn value(&self, cpu: usize, quantity: Quantity) -> Option<f64> {
        let digest = self.cpus.get(&cpu)?;
        match quantity {
            Quantity::Speed => digest.speed.value().map(|share| 100.0 * share),
            Quantity::Clock => digest.clock.value(),
            Quantity::Temperature => digest.temperature,
        }
    }

    fn followed_by(mut self, later: Self) -> Self {
        for (cpu, digest) in later.cpus {
            self.cpus.entry(cpu).or_default().add(digest.speed.value(), digest.clock.value(), digest.temperature);
        }
        Self { seconds: later.seconds, rounds: self.rounds + later.rounds, cpus: self.cpus }
    }
}

#[derive(Default)]
pub(super) struct History {
    pub(super) moments: Vec<Moment>,
    /// How often neighbouring moments have been merged. Each time doubles the rounds in a moment.
    merges: u32,
}

impl History {
    /// Adds a round, which is a sample of each CPU.
    pub(super) fn add(&mut self, samples: &[Sample]) {
        if self.moments.len() >= MAX_MOMENTS {
            self.moments =
                self.moments.chunks(2).filter_map(|pair| pair.iter().cloned().reduce(Moment::followed_by)).collect();
            self.merges += 1;
        }
        let mut moment = self.moments.pop_if(|last| last.rounds < 1 << self.merges).unwrap_or_default();
        moment.rounds += 1;
        for sample in samples {
            moment.seconds = sample.seconds;
            moment.cpus.entry(sample.cpu).or_default().add(sample.speed, sample.megahertz, sample.celsius);
        }
        self.moments.push(moment);
    }

    pub(super) fn cpus(&self) -> Vec<usize> {
        self.moments.iter().take(1).flat_map(|moment| moment.cpus.keys().copied()).collect()
    }
}
