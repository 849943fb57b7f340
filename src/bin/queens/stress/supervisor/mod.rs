//! Runs the test: keeps the time, gives the workers their orders, and watches the temperature.
//!
//! It is one loop that waits for no worker, sensor, terminal or disk, so heat and Ctrl-C are always noticed.

mod clock;
mod health;
mod inquiry;
mod judge;
mod load;
mod speed;
#[cfg(test)]
mod tests;
mod votes;
mod watched;

use std::io;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use queens::Cancel;

use self::clock::Clock;
pub(super) use self::health::THROTTLED_SPEED;
use self::judge::Judge;
use self::watched::{Event, Watched};
use super::findings::{End, Findings, Update};
use super::link::{Order, Shift};
use super::schedule::{Mode, Phase};
use super::settings::Settings;
use crate::hardware::sensors::{Sensed, Temperature};

const TICK: Duration = Duration::from_millis(20);
const SHORTEST_TICK: Duration = Duration::from_millis(1);
const SENSE_EVERY: Duration = Duration::from_millis(500);
const SAMPLE_EVERY: Duration = Duration::from_secs(1);

/// With a limit on the temperature, the test stops when no sensor has answered for this long.
const LONGEST_BLINDNESS: Duration = Duration::from_secs(5);

/// A phase that waits longer than this for the log costs its CPUs their load.
const USUAL_LOG_DELAY: Duration = Duration::from_millis(500);

/// Follows a test as it runs. It is called at every tick with what is new and the test's time, and must not wait.
///
/// It returns whether all that it has been told is in the log. An error stops the test.
type Observer<'a> = &'a mut dyn FnMut(Vec<Update>, Duration) -> io::Result<bool>;

struct Supervisor<'a> {
    observer: Observer<'a>,
    settings: &'a Settings,
    interrupt: &'a Cancel,
    judge: Judge<'a>,
    clock: Clock,
    /// By place. A worker that has failed is missing until it is replaced.
    workers: Vec<Option<Watched<'a>>>,
    phase: Option<Phase>,
    /// The next phase, while it waits to be logged.
    announced: Option<Phase>,
    /// Whether the time is up, and the workers are finishing their last pieces.
    is_finishing: bool,
    too_hot: Option<Temperature>,
    last_sample: Duration,
    last_temperature: Duration,
}

/// Runs a test to its end.
pub(crate) fn run<'a>(settings: &'a Settings, observer: Observer<'a>, interrupt: &'a Cancel) -> Findings {
    let mut supervisor = Supervisor {
        observer,
        settings,
        interrupt,
        judge: Judge::new(settings),
        clock: Clock::start(),
        workers: Vec::new(),
        phase: None,
        announced: None,
        is_finishing: false,
        too_hot: None,
        last_sample: Duration::ZERO,
        last_temperature: Duration::ZERO,
    };
    let ended = supervisor.supervise();
    supervisor.workers.clear();

    let concluded = supervisor.judge.conclude_those(|_| true);
    let now = supervisor.clock.elapsed;
    if supervisor.last_sample.is_zero() || now - supervisor.last_sample >= SAMPLE_EVERY / 4 {
        supervisor.judge.sample(now);
    }
    let told = supervisor.tell_observer();
    let ended = ended.and_then(|end| concluded.and(told).map(|_| end));
    let Supervisor { judge, clock, too_hot, .. } = supervisor;
    Findings {
        ended_by: *ended.as_ref().unwrap_or(&End::SystemError),
        error: ended.err().map(|error| error.to_string()),
        too_hot,
        seconds: clock.elapsed.as_secs_f64(),
        suspended_seconds: clock.suspended.as_secs_f64(),
        cpus: judge.statuses(),
        faults: judge.faults,
    }
}

impl Supervisor<'_> {
    fn supervise(&mut self) -> io::Result<End> {
        for location in &self.settings.cpus {
            self.workers.push(Some(Watched::launch(self.settings, location.cpu)?));
        }
        let sensors = self.settings.sensors.watch(SENSE_EVERY)?;
        self.clock = Clock::start();
        loop {
            let step = self.clock.tick();
            self.book_duty(step.unwrap_or_default());
            self.listen(step.unwrap_or_default())?;
            self.sense(&sensors)?;
            if self.too_hot.is_some() {
                return Ok(End::MaxTemp);
            }
            if self.clock.elapsed.as_secs() > self.last_sample.as_secs() {
                self.last_sample = self.clock.elapsed;
                self.judge.sample(self.clock.elapsed);
            }
            if let Some(end) = self.reason_to_end() {
                return Ok(end);
            }
            if !self.is_finishing {
                if step.is_none() {
                    // The workers' shifts ran out while the test's own time stood still.
                    (0..self.workers.len()).for_each(|place| self.give_shift(place));
                }
                self.follow_schedule();
            }
            // Work is in the log before it starts, in case it freezes the machine.
            if self.tell_observer()? {
                self.judge.inquiries.iter_mut().for_each(|inquiry| inquiry.start(self.settings));
                if let Some(phase) = self.announced.take() {
                    self.phase = Some(phase);
                    (0..self.workers.len()).for_each(|place| self.give_shift(place));
                }
            }
            self.replace_blamed_workers()?;
            let phase_ends = self.phase.map_or(Duration::ZERO, |phase| phase.ends);
            let phase_left = if self.is_finishing { TICK } else { phase_ends.saturating_sub(self.clock.elapsed) };
            std::thread::sleep(phase_left.clamp(SHORTEST_TICK, TICK));
        }
    }

    fn tell_observer(&mut self) -> io::Result<bool> {
        (self.observer)(std::mem::take(&mut self.judge.updates), self.clock.elapsed)
    }

    /// Books the last `step` to the CPUs that were meant to work in it.
    fn book_duty(&mut self, step: Duration) {
        let Some(phase) = self.phase.or(self.announced) else { return };
        let (schedule, now) = (&self.settings.schedule, self.clock.elapsed);
        let held_up = self.announced.filter(|_| now > phase.ends + USUAL_LOG_DELAY);
        let goes_on = schedule.mode == Mode::All || held_up.is_some();
        let until = if goes_on { schedule.duration.unwrap_or(now) } else { phase.ends };
        for (place, worker) in self.workers.iter().enumerate() {
            let is_on_duty = phase.has_work_for(place) || held_up.is_some_and(|next| next.has_work_for(place));
            if let Some(worker) = worker.as_ref().filter(|_| is_on_duty) {
                self.judge.cpus[place].was_on_duty(now.min(until).saturating_sub(now - step), worker.piece);
            }
        }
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

    /// Takes in what the sensors have said since the last tick.
    fn sense(&mut self, sensors: &Receiver<Sensed>) -> io::Result<()> {
        let limit = self.settings.max_celsius;
        for sensed in sensors.try_iter() {
            match sensed {
                Sensed::Clock(place, megahertz) => self.judge.cpus[place].status.megahertz = megahertz,
                Sensed::Heat(readings) => {
                    self.judge.cpus.iter_mut().zip(readings.cpus).for_each(|(cpu, reading)| cpu.sensed(reading));
                    let Some(hottest) = readings.hottest else { continue };
                    self.last_temperature = self.clock.elapsed;
                    if limit.is_some_and(|limit| hottest.celsius >= limit) {
                        self.too_hot = Some(hottest);
                    }
                }
            }
        }
        if limit.is_some() && self.clock.elapsed - self.last_temperature >= LONGEST_BLINDNESS {
            return Err(io::Error::other("the sensors no longer answer, so --max-temp cannot protect the CPUs"));
        }
        Ok(())
    }

    fn reason_to_end(&self) -> Option<End> {
        let is_settled = self.judge.inquiries.is_empty();
        let reasons = [
            (End::Fault, is_settled && !self.judge.faults.is_empty() && !self.settings.keep_going),
            (End::Interrupted, self.interrupt.is_cancelled()),
            // Every worker must answer once more, so that a fault or a hang in the last moments is not missed.
            (End::Duration, is_settled && self.is_finishing && self.workers.iter().flatten().all(Watched::is_done)),
        ];
        reasons.into_iter().find_map(|(end, applies)| applies.then_some(end))
    }

    /// Announces the next phase when it is due, or tells the workers to finish.
    fn follow_schedule(&mut self) {
        let schedule = &self.settings.schedule;
        let now = self.clock.elapsed;
        let next = match self.phase {
            Some(_) if schedule.duration.is_some_and(|duration| now >= duration) => {
                self.is_finishing = true;
                self.announced = None;
                return self.workers.iter_mut().flatten().for_each(|worker| worker.order(Order::Finish));
            }
            _ if self.announced.is_some() => return,
            None => schedule.phase(0),
            Some(phase) if now >= phase.ends && self.has_had_its_turn(phase) => schedule.next(phase, now),
            Some(_) => return,
        };
        self.judge.updates.push(Update::Phase(next));
        self.announced = Some(next);
    }

    /// However short a CPU's first turn is, it lasts until the CPU has shown something.
    fn has_had_its_turn(&self, phase: Phase) -> bool {
        let Some(place) = phase.turn_of else { return true };
        let status = &self.judge.cpus[place].status;
        status.checks + status.faults > 0 || self.workers[place].as_ref().is_some_and(Watched::is_done)
    }

    /// Orders a worker to work for the rest of the phase, if the phase has work for it.
    fn give_shift(&mut self, place: usize) {
        let phase = self.phase.filter(|phase| phase.has_work_for(place));
        if let Some((worker, phase)) = self.workers[place].as_mut().zip(phase) {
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
