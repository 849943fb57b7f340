//! The samples as the chart needs them. However long the test runs, they take a bounded amount of memory.

use std::collections::BTreeMap;

use crate::stress::findings::Status;

/// More moments than this would be closer together than the chart can show.
const MAX_MOMENTS: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Quantity {
    Speed,
    Clock,
    Temperature,
}

/// One or more rounds of samples in a row. It keeps each CPU's mean speed and clock, and its highest temperature.
#[derive(Default)]
pub(super) struct Moment {
    /// When it ended.
    pub(super) seconds: f64,
    rounds: usize,
    /// Each with the number of readings behind it.
    values: BTreeMap<(usize, Quantity), (f64, f64)>,
}

impl Moment {
    pub(super) fn value(&self, cpu: usize, quantity: Quantity) -> Option<f64> {
        self.values.get(&(cpu, quantity)).map(|&(value, _)| value)
    }

    /// Those of all CPUs, with the lowest first.
    pub(super) fn sorted_values(&self, quantity: Quantity) -> Vec<f64> {
        let mut values: Vec<_> = self.values.iter().filter(|(key, _)| key.1 == quantity).map(|(_, it)| it.0).collect();
        values.sort_by(f64::total_cmp);
        values
    }

    fn followed_by(mut self, later: Self) -> Self {
        for (key @ (_, quantity), (new, readings)) in later.values {
            let (value, total) = self.values.entry(key).or_insert((new, 0.0));
            *total += readings;
            let mean = *value + (new - *value) * readings / *total;
            *value = if quantity == Quantity::Temperature { value.max(new) } else { mean };
        }
        Self { seconds: later.seconds, rounds: self.rounds + later.rounds, ..self }
    }
}

#[derive(Default)]
pub(super) struct History {
    pub(super) cpus: Vec<usize>,
    pub(super) moments: Vec<Moment>,
}

impl History {
    /// Adds a round, which is a sample of each CPU. When there are too many moments, neighbours are merged.
    pub(super) fn add(&mut self, cpus: &[Status], seconds: f64) {
        self.cpus = cpus.iter().map(|cpu| cpu.location.cpu).collect();
        if self.moments.len() >= MAX_MOMENTS {
            let mut old = std::mem::take(&mut self.moments).into_iter();
            self.moments.extend(std::iter::from_fn(|| old.by_ref().take(2).reduce(Moment::followed_by)));
        }
        let readings = cpus.iter().flat_map(|cpu| {
            let speed = cpu.sample.speed_against_start.map(|share| 100.0 * share);
            [(Quantity::Speed, speed), (Quantity::Clock, cpu.megahertz), (Quantity::Temperature, cpu.celsius)]
                .map(|(quantity, value)| Some(((cpu.location.cpu, quantity), (value?, 1.0))))
        });
        let full = self.moments.first().map_or(1, |first| first.rounds);
        let last = self.moments.pop_if(|last| last.rounds < full).unwrap_or_default();
        self.moments.push(last.followed_by(Moment { seconds, rounds: 1, values: readings.flatten().collect() }));
    }
}
