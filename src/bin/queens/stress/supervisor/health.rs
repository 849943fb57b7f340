//! Keeps one CPU's status, takes its samples, and notices when it slows down.

use std::collections::BTreeMap;
use std::time::Duration;

use super::load::Load;
use super::speed::{Peers, Timings, speed};
use crate::hardware::sensors::Reading;
use crate::hardware::topology::Location;
use crate::output::units::percent;
use crate::stress::fault::{Kind, Symptom};
use crate::stress::findings::{FULL_LOAD, SLOW_SAMPLES, Status, Throttling};
use crate::stress::piece::{Answer, Piece, Workload};

/// A CPU that stays below this share of its starting speed, although it is not shared, is taken to be throttling.
pub(crate) const THROTTLED_SPEED: f64 = 0.8;

/// A worker has stalled once its piece has taken twice the usual time, and this many seconds for the answer to arrive.
const ANSWER_DELAY: f64 = 0.1;

/// What a sample brought to light.
pub(super) struct Checkup {
    /// That the CPU has begun or ceased to throttle, in words.
    pub(super) throttling_news: Option<String>,
    /// The first time that it has stayed below the minimum speed: its last piece, and how slow it was.
    pub(super) too_slow: Option<(Piece, Symptom)>,
}

#[derive(Default)]
pub(super) struct Health {
    pub(super) status: Status,
    pub(super) timings: Timings,
    pub(super) load: Load,
    /// The load as it stood at the last sample that was not too slow.
    load_when_fast: Load,
    load_at_last_sample: Load,
    samples_shared: u32,
    /// The piece in hand, and the seconds since the last sample in which the CPU was meant to work.
    recent_duty: Option<(Piece, f64)>,
    /// The pieces since the last sample, with their seconds.
    recent_runs: Vec<(Piece, f64)>,
    throttle_events: Option<u64>,
    has_new_throttle_events: bool,
    samples_below_start: u32,
    /// The speeds of those samples, until they are booked as throttling.
    slow_speeds: Vec<f64>,
    samples_below_minimum: u32,
    /// The seconds of work by which the CPU is behind the minimum speed since a stall. Until it has made them up, a fast
    /// sample does not end a run of slow ones.
    arrears: f64,
    was_too_slow: bool,
}

impl Health {
    pub(super) fn new(location: Location) -> Self {
        Self {
            status: Status { kind: location.kind.clone(), location, pinned: true, ..Status::default() },
            ..Self::default()
        }
    }

    /// Books time in which the CPU was meant to work, with this piece in hand.
    pub(super) fn was_on_duty(&mut self, time: Duration, piece: Piece) {
        self.load.unanswered += time.as_secs_f64();
        self.recent_duty = Some((piece, self.recent_duty.map_or(0.0, |(_, seconds)| seconds) + time.as_secs_f64()));
    }

    /// Credits a piece. `took` is `None` if the test was suspended during it.
    pub(super) fn passed(&mut self, piece: Piece, answer: Answer, took: Option<Duration>, cpu_time: Duration) {
        self.status.checked_seconds += cpu_time.as_secs_f64();
        self.status.checks += 1;
        *self.status.checks_by_workload.entry(piece.workload).or_default() += 1;
        if let Answer::Memory(Ok(bytes)) = answer {
            self.status.memory_bytes_checked = self.status.memory_bytes_checked.saturating_add(bytes);
        }
        let Some(seconds) = took.map(|took| took.as_secs_f64()) else { return };
        self.recent_runs.push((piece, seconds));
        // In the first lap of memory, most of the time goes on the system handing out pages.
        if answer != Answer::Memory(Ok(0)) {
            self.timings.record(piece, seconds);
        }
    }

    pub(super) fn sensed(&mut self, reading: Reading) {
        let status = &mut self.status;
        status.celsius = reading.celsius;
        status.max_celsius = status.max_celsius.into_iter().chain(reading.celsius).reduce(f64::max);
        self.has_new_throttle_events |=
            self.throttle_events.is_some() && reading.throttle_events > self.throttle_events;
        self.throttle_events = reading.throttle_events;
        reading.demand.into_iter().for_each(|demand| self.load.sensed(demand));
    }

    /// Sums up the time since the last checkup.
    pub(super) fn checkup(&mut self, peers: &Peers, min_speed: Option<f64>, now: Duration) -> Checkup {
        let at_start = |piece| self.timings.at_start.get(&piece).copied();
        let of_others = |piece| peers.others_at_present(piece, &self.timings);
        let present = Vec::from_iter(self.timings.at_present.clone());
        self.status.speed_against_start = speed(&present, 0.0, at_start);
        self.status.speed_against_others = speed(&present, 0.0, of_others);

        let runs = std::mem::take(&mut self.recent_runs);
        // The CPUs share the memory's bandwidth, and not evenly, so that workload says little about one core.
        let core_runs: Vec<_> = runs.iter().copied().filter(|(piece, _)| piece.workload != Workload::Memory).collect();
        let duty = self.recent_duty.take().filter(|(piece, _)| piece.workload != Workload::Memory);
        let overdue = |piece| Some(self.load.unanswered - 2.0 * self.timings.at_present.get(&piece)? - ANSWER_DELAY);
        let stalled = duty.and_then(|(piece, seconds)| Some(overdue(piece)?.clamp(0.0, seconds))).unwrap_or(0.0);
        self.status.sample.speed_against_start = speed(&runs, stalled, at_start);
        let against_start = speed(&core_runs, stalled, at_start);
        let against_others = speed(&core_runs, stalled, of_others);
        *self.status.speed_samples.get_or_insert(0) += u32::from(against_start.or(against_others).is_some());
        let throttling_news = self.follow_throttling(against_start, now);
        let too_slow =
            min_speed.and_then(|minimum| self.follow_minimum(minimum, stalled, [against_start, against_others]));

        self.status.sample.workload = main_workload(&runs);
        self.status.sample.speed = speed(&runs, stalled, |piece| peers.typical_at_start(piece));
        Checkup { throttling_news, too_slow: core_runs.last().or(duty.as_ref()).map(|&(piece, _)| piece).zip(too_slow) }
    }

    fn follow_throttling(&mut self, against_start: Option<f64>, now: Duration) -> Option<String> {
        let load = self.load.share_since(std::mem::replace(&mut self.load_at_last_sample, self.load));
        if let Some((speed, load)) = against_start.zip(load) {
            self.samples_shared = if load < FULL_LOAD { self.samples_shared + 1 } else { 0 };
            self.status.shared |= self.samples_shared >= SLOW_SAMPLES;
            // Time that went to other programs slows the work, but not the CPU.
            let is_slow = load >= FULL_LOAD && speed < THROTTLED_SPEED * load;
            self.samples_below_start = if is_slow { self.samples_below_start + 1 } else { 0 };
            self.slow_speeds.push(speed);
            self.slow_speeds.retain(|_| is_slow);
        }
        let is_reported = std::mem::take(&mut self.has_new_throttle_events);
        let is_throttling = is_reported || self.samples_below_start >= SLOW_SAMPLES;
        if is_throttling {
            // Each sample stands for a second.
            let seconds = self.slow_speeds.len().max(is_reported.into()) as f64;
            let first = Throttling { first_seconds: (now.as_secs_f64() - seconds).max(0.0), ..Throttling::default() };
            let so_far = self.status.throttling.get_or_insert(first);
            so_far.seconds += seconds;
            so_far.lowest_speed =
                self.slow_speeds.drain(..).chain(against_start).chain(so_far.lowest_speed).reduce(f64::min);
            so_far.reported |= is_reported;
            self.status.throttled = true;
        }
        if std::mem::replace(&mut self.status.sample.throttled, is_throttling) == is_throttling {
            return None;
        }
        let state = if is_throttling { "throttled" } else { "no longer throttled" };
        let facts = [
            Some(format!("CPU {} is {state}", self.status.location.cpu)),
            is_reported.then(|| "for heat, by its own report".to_owned()),
            against_start.map(|speed| format!("at {} of its starting speed", percent(speed))),
            self.status.megahertz.map(|megahertz| format!("{megahertz:.0} MHz")),
            self.status.celsius.map(|celsius| format!("{celsius:.0} °C")),
        ];
        Some(facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }

    /// The speeds are against the CPU's start, and against the others.
    fn follow_minimum(&mut self, minimum: f64, stalled: f64, [start, others]: [Option<f64>; 2]) -> Option<Symptom> {
        let speeds = [start.zip(Some("its starting speed")), others.zip(Some("the others' speed"))];
        let (speed, yardstick) = speeds.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0))?;
        if stalled > 0.0 || self.arrears > 0.0 {
            self.arrears = (self.arrears + minimum - speed).max(0.0);
        }
        if speed < minimum {
            self.samples_below_minimum += 1;
        } else if self.arrears == 0.0 {
            self.samples_below_minimum = 0;
            self.load_when_fast = self.load;
        }
        let is_news = self.samples_below_minimum >= SLOW_SAMPLES && !self.was_too_slow;
        self.was_too_slow |= is_news;
        let load = self.load.share_since(self.load_when_fast).filter(|&load| load < FULL_LOAD.max(minimum));
        let shared = load.map(|load| format!(", on a shared CPU: its worker got only {} of the time", percent(load)));
        let actual = format!("{:.0} % of {yardstick}{}", (100.0 * speed).floor(), shared.unwrap_or_default());
        is_news.then(|| Symptom::new(Kind::Slow, &format!("at least {}", percent(minimum)), &actual))
    }
}

fn main_workload(runs: &[(Piece, f64)]) -> Option<Workload> {
    let mut times = BTreeMap::<Workload, f64>::new();
    for (piece, seconds) in runs {
        *times.entry(piece.workload).or_default() += seconds;
    }
    times.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(workload, _)| workload)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::processes::Demand;

    const FLOAT: Piece = Piece { workload: Workload::Float, unit: 0 };

    fn says(text: &str, facts: &[&str]) -> bool {
        facts.iter().all(|fact| text.contains(fact))
    }

    fn answer(cpu: &mut Health, piece: Piece, took: Duration, cpu_time: Duration) {
        cpu.load.answer(cpu_time, Some(took));
        cpu.passed(piece, Answer::Float(Ok(())), Some(took), cpu_time);
    }

    /// Runs CPUs for some seconds, in each of which they take these milliseconds for a piece. Returns the last checkups.
    fn follow<const CPUS: usize>(piece: Piece, seconds: &[[u64; CPUS]]) -> ([Health; CPUS], [Checkup; CPUS]) {
        let mut cpus = std::array::from_fn(|_| Health::default());
        let mut checkups = None;
        for (second, times) in (1..).zip(seconds) {
            let mut peers = Peers::default();
            for (cpu, time) in cpus.iter_mut().zip(times.map(Duration::from_millis)) {
                for _ in 0..8 {
                    cpu.was_on_duty(time, piece);
                    answer(cpu, piece, time, time);
                }
                peers.add(&cpu.timings);
            }
            checkups = Some(cpus.each_mut().map(|cpu| cpu.checkup(&peers, Some(0.7), Duration::from_secs(second))));
        }
        (cpus, checkups.unwrap())
    }

    #[test]
    fn a_cpu_that_stays_below_its_start_is_throttled_and_too_slow() {
        let ([cpu], [checkup]) = follow(FLOAT, &[[125], [250], [250], [250]]);
        assert_eq!((cpu.status.speed_against_start, cpu.status.sample.speed), (Some(0.5), Some(0.5)));
        assert!(says(&checkup.throttling_news.unwrap(), &["CPU 0 is throttled", "50 %"]) && cpu.status.throttled);
        assert!(says(&checkup.too_slow.unwrap().1.actual, &["50 %", "start"]));
        let Throttling { first_seconds, seconds, lowest_speed, reported } = cpu.status.throttling.unwrap();
        assert_eq!((first_seconds, seconds, lowest_speed, reported), (1.0, 3.0, Some(0.5), false));
    }

    #[test]
    fn a_cpu_whose_host_steals_half_its_time_is_shared_whether_or_not_its_cpu_time_shows_that() {
        let second = Duration::from_secs(1);
        for cpu_time in [second, second / 2] {
            let mut cpu = Health::default();
            (0..5).for_each(|_| cpu.timings.record(FLOAT, 0.5));
            for now in 0..5 {
                let demand = Some(Demand { wanted: 900 + 100 * now, stolen: 7 + 50 * now, idle: 0 });
                cpu.sensed(Reading { demand, ..Reading::default() });
                cpu.was_on_duty(second, FLOAT);
                answer(&mut cpu, FLOAT, second, cpu_time);
                cpu.checkup(&Peers::default(), None, Duration::from_secs(now));
            }
            assert_eq!((cpu.load.share(), cpu.status.shared, cpu.status.throttled), (Some(0.5), true, false));
        }
    }

    /// What is held against a CPU in a minute, if it stalls for 1.8 s in every `period` tenths of a second.
    fn with_stalls(period: u32) -> Option<Symptom> {
        let tenth = Duration::from_millis(100);
        let mut cpu = Health::default();
        (1..=600).find_map(|now| {
            cpu.was_on_duty(tenth, FLOAT);
            if !(11..=28).contains(&(now % period)) {
                answer(&mut cpu, FLOAT, tenth * if now % period == 29 { 19 } else { 1 }, tenth);
            }
            let checkup = (now % 10 == 0).then(|| cpu.checkup(&Peers::default(), Some(0.85), tenth * now))?;
            checkup.too_slow.map(|(_, symptom)| symptom)
        })
    }

    #[test]
    fn stalls_that_keep_a_cpu_below_the_minimum_are_too_slow_however_they_fall() {
        for period in 30..=80 {
            assert!(says(&with_stalls(period).unwrap().actual, &["start", "shared"]), "{period}");
        }
        assert!(with_stalls(300).is_none());
    }

    #[test]
    fn a_cpu_that_was_always_slower_than_the_others_is_too_slow() {
        let (cpus, checkups) = follow(FLOAT, &[[125, 250]; 3]);
        assert_eq!(cpus.map(|cpu| cpu.status.speed_against_others), [Some(2.0), Some(0.5)]);
        let verdicts = checkups.map(|checkup| checkup.too_slow.map(|(_, symptom)| symptom.actual));
        assert!(matches!(verdicts, [None, Some(speed)] if says(&speed, &["50 %", "others"])));
    }

    #[test]
    fn short_dips_and_the_speed_of_memory_are_not_held_against_a_cpu() {
        let dips = follow(FLOAT, &[[125], [250], [250], [125], [250], [250]]);
        let memory = follow(Piece { workload: Workload::Memory, ..FLOAT }, &[[125], [250], [250], [250]]);
        for ([cpu], _) in [dips, memory] {
            assert!(!cpu.status.throttled && !cpu.was_too_slow);
        }
    }

    #[test]
    fn only_throttling_that_is_reported_during_the_test_counts() {
        let mut cpu = Health::default();
        let news = [7, 7, 8, 8].map(|events| {
            cpu.sensed(Reading { throttle_events: Some(events), ..Reading::default() });
            cpu.checkup(&Peers::default(), None, Duration::ZERO).throttling_news.unwrap_or_default()
        });
        assert_eq!(news[..2], ["", ""]);
        assert!(says(&news[2], &["CPU 0", "throttled", "heat"]) && says(&news[3], &["CPU 0", "no longer"]), "{news:?}");
    }
}
