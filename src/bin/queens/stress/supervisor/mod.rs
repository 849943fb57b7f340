//! Runs the test: keeps the time, gives the workers their orders, and watches the temperature.
//!
//! It is one loop that never waits for a worker, so heat and Ctrl-C are noticed even during a hang or a retest.

mod clock;
mod health;
mod inquiry;
mod judge;
mod speed;
#[cfg(test)]
mod tests;
mod votes;
mod watched;

use std::io;
use std::time::Duration;

use queens::Cancel;

use self::clock::Clock;
use self::judge::Judge;
use self::watched::{Event, Watched};
use super::link::{Order, Shift};
use super::report::{End, Report, Update};
use super::schedule::{Crew, Mode, Phase};
use super::settings::Settings;

const TICK: Duration = Duration::from_millis(20);
const SHORTEST_TICK: Duration = Duration::from_millis(1);
const SENSE_EVERY: Duration = Duration::from_millis(500);
const SAMPLE_EVERY: Duration = Duration::from_secs(1);

/// With a limit on the temperature, the test stops when no sensor has answered for this long.
const LONGEST_BLINDNESS: Duration = Duration::from_secs(5);

/// Follows a test as it runs, given each update with the test's time. An error stops the test.
type Observer<'a> = &'a mut dyn FnMut(Update, Duration) -> io::Result<()>;

struct Supervisor<'a> {
    observer: Observer<'a>,
    settings: &'a Settings,
    interrupt: &'a Cancel,
    judge: Judge<'a>,
    clock: Clock,
    /// By place. A worker that has failed is missing until it is replaced.
    workers: Vec<Option<Watched<'a>>>,
    /// The current phase, with its number.
    phase: Option<(usize, Phase)>,
    /// Whether the time is up, and the workers are finishing their last pieces.
    is_finishing: bool,
    next_sensing: Duration,
    last_sample: Duration,
    last_temperature: Duration,
}

/// Runs a test to its end.
pub(crate) fn run<'a>(settings: &'a Settings, observer: Observer<'a>, interrupt: &'a Cancel) -> Report {
    let mut supervisor = Supervisor {
        observer,
        settings,
        interrupt,
        judge: Judge::new(settings),
        clock: Clock::start(),
        workers: Vec::new(),
        phase: None,
        is_finishing: false,
        next_sensing: Duration::ZERO,
        last_sample: Duration::ZERO,
        last_temperature: Duration::ZERO,
    };
    let ended = supervisor.supervise();
    supervisor.workers.iter_mut().flatten().for_each(Watched::kill);

    let concluded = supervisor.judge.conclude_all();
    let now = supervisor.clock.elapsed;
    if supervisor.last_sample.is_zero() || now - supervisor.last_sample >= SAMPLE_EVERY / 4 {
        supervisor.judge.sample(now);
    }
    let told = supervisor.tell_observer();
    let ended = ended.and_then(|end| concluded.and(told).map(|()| end));
    let Supervisor { judge, clock, .. } = supervisor;
    Report {
        end: *ended.as_ref().unwrap_or(&End::SystemError),
        elapsed: clock.elapsed,
        suspended: clock.suspended,
        cpus: judge.statuses(),
        faults: judge.faults,
        error: ended.err(),
    }
}

impl Supervisor<'_> {
    fn supervise(&mut self) -> io::Result<End> {
        for location in &self.settings.cpus {
            self.workers.push(Some(Watched::launch(self.settings, location.cpu)?));
        }
        self.clock = Clock::start();
        loop {
            let step = self.clock.tick();
            self.listen(step.unwrap_or_default())?;
            if self.is_too_hot()? {
                return Ok(End::MaxTemp);
            }
            if self.clock.elapsed.as_secs() > self.last_sample.as_secs() {
                self.last_sample = self.clock.elapsed;
                self.judge.sample(self.clock.elapsed);
            }
            // A retest is in the log before it starts, in case it freezes the machine.
            self.tell_observer()?;
            self.judge.start_retests();
            if let Some(end) = self.reason_to_end() {
                return Ok(end);
            }
            if !self.is_finishing {
                if step.is_none() {
                    // The workers' shifts ran out while the test's own time stood still.
                    (0..self.workers.len()).for_each(|place| self.give_shift(place));
                }
                self.follow_schedule()?;
            }
            self.replace_blamed_workers()?;
            let phase = self.phase.filter(|_| !self.is_finishing);
            let phase_left = phase.map_or(TICK, |(_, phase)| phase.ends.saturating_sub(self.clock.elapsed));
            std::thread::sleep(phase_left.clamp(SHORTEST_TICK, TICK));
        }
    }

    fn tell_observer(&mut self) -> io::Result<()> {
        self.judge.updates.drain(..).try_for_each(|update| (self.observer)(update, self.clock.elapsed))
    }

    fn listen(&mut self, step: Duration) -> io::Result<()> {
        for (place, worker) in self.workers.iter_mut().enumerate() {
            for event in worker.as_mut().map(|worker| worker.poll(step)).unwrap_or_default() {
                if matches!(event, Event::Failed(_)) {
                    *worker = None;
                }
                self.judge.hear(place, event, &self.clock)?;
            }
        }
        self.judge.advance_inquiries(step)
    }

    /// Reads the sensors, if that is due.
    fn is_too_hot(&mut self) -> io::Result<bool> {
        let now = self.clock.elapsed;
        if now < self.next_sensing {
            return Ok(false);
        }
        self.next_sensing = now + SENSE_EVERY;
        let readings = self.settings.sensors.read();
        self.judge.cpus.iter_mut().zip(readings.cpus).for_each(|(cpu, reading)| cpu.sensed(reading));
        let Some(limit) = self.settings.max_celsius else { return Ok(false) };
        match readings.hottest {
            Some(hottest) if hottest >= limit => {
                let remark = format!("a sensor reads {hottest:.1} °C, and the limit is {limit} °C");
                self.judge.updates.push(Update::Remark(remark));
                return Ok(true);
            }
            Some(_) => self.last_temperature = now,
            None if now - self.last_temperature >= LONGEST_BLINDNESS => {
                return Err(io::Error::other("the sensors no longer answer, so --max-temp cannot protect the CPUs"));
            }
            None => {}
        }
        Ok(false)
    }

    fn reason_to_end(&self) -> Option<End> {
        let is_settled = !self.judge.is_inquiring();
        let reasons = [
            (End::Fault, is_settled && !self.judge.faults.is_empty() && !self.settings.keep_going),
            (End::Interrupted, self.interrupt.is_cancelled()),
            // Every worker must answer once more, so that a fault or a hang in the last moments is not missed.
            (End::Duration, is_settled && self.is_finishing && self.workers.iter().flatten().all(Watched::is_done)),
        ];
        reasons.into_iter().find_map(|(end, applies)| applies.then_some(end))
    }

    fn follow_schedule(&mut self) -> io::Result<()> {
        let schedule = &self.settings.schedule;
        let now = self.clock.elapsed;
        let number = match self.phase {
            None => 0,
            Some(_) if schedule.duration.is_some_and(|duration| now >= duration) => {
                self.is_finishing = true;
                self.workers.iter_mut().flatten().for_each(|worker| worker.order(Order::Finish));
                return Ok(());
            }
            Some((number, phase)) if now >= phase.ends && self.has_had_its_turn(phase.crew) => {
                schedule.next(number, now)
            }
            Some(_) => return Ok(()),
        };
        let phase = schedule.phase(number);
        (self.observer)(Update::Phase(phase), now)?;
        self.phase = Some((number, phase));
        (0..self.workers.len()).for_each(|place| self.give_shift(place));
        Ok(())
    }

    /// However short a CPU's first turn is, it lasts until the CPU has shown something.
    fn has_had_its_turn(&self, crew: Crew) -> bool {
        let Crew::Only(place) = crew else { return true };
        let status = &self.judge.cpus[place].status;
        status.checks + status.faults > 0 || self.workers[place].as_ref().is_some_and(Watched::is_done)
    }

    /// Orders a worker to work for the rest of the phase, if it is in the crew.
    fn give_shift(&mut self, place: usize) {
        let phase = self.phase.filter(|(_, phase)| phase.crew.includes(place));
        if let Some((worker, (_, phase))) = self.workers[place].as_mut().zip(phase) {
            worker.order(Order::Work(Shift {
                workload: phase.workload,
                units: self.settings.units.clone(),
                length: phase.ends.saturating_sub(self.clock.elapsed),
                carry_on: self.settings.schedule.mode == Mode::All,
            }));
        }
    }

    fn replace_blamed_workers(&mut self) -> io::Result<()> {
        for place in std::mem::take(&mut self.judge.blamed) {
            self.workers[place] = None;
            if self.settings.keep_going && !self.is_finishing {
                self.workers[place] = Some(Watched::launch(self.settings, self.settings.cpus[place].cpu)?);
                self.give_shift(place);
            }
        }
        Ok(())
    }
}
