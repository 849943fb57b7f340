//! Runs the test: gives the workers their orders, checks all that they send back, and watches for hangs and heat.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use queens::Cancel;
use serde::Serialize;

use super::Settings;
use super::fault::{Fault, Retest, diagnose, rerun};
use super::health::{Health, Status, compare_speeds};
use super::piece::{Answer, Piece};
use super::schedule::{Crew, Mode, Phase};
use super::votes::Votes;
use super::worker::{Ending, News, Noticeboard, Orders, Worker};

const TICK: Duration = Duration::from_millis(20);
const STATUS_EVERY: Duration = Duration::from_millis(500);

/// How long an interrupted test waits for its workers.
const PARTING: Duration = Duration::from_millis(300);

/// A CPU's further faults are counted, but not retested or described.
const FAULTS_DESCRIBED: u64 = 5;

/// Follows a test as it runs. An error stops the test.
pub(crate) trait Observer {
    /// Called before the phase starts.
    fn phase(&mut self, phase: &Phase, elapsed: Duration) -> io::Result<()>;
    fn status(&mut self, cpus: &[Status], elapsed: Duration) -> io::Result<()>;
    fn fault(&mut self, fault: &Fault) -> io::Result<()>;
}

/// Why a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum End {
    Duration,
    Fault,
    MaxTemp,
    Interrupted,
    /// A worker could not start, or the observer could not write.
    SystemError,
}

pub(crate) struct Report {
    pub(crate) end: End,
    pub(crate) elapsed: Duration,
    pub(crate) faults: Vec<Fault>,
    pub(crate) cpus: Vec<Status>,
    pub(crate) error: Option<io::Error>,
}

impl Report {
    /// The CPUs that checked nothing.
    pub(crate) fn untested(&self) -> Vec<usize> {
        self.cpus.iter().filter(|cpu| cpu.checks == 0).map(|cpu| cpu.location.cpu).collect()
    }

    pub(crate) fn is_pass(&self) -> bool {
        self.faults.is_empty() && self.untested().is_empty() && matches!(self.end, End::Duration | End::Interrupted)
    }
}

struct Supervisor<'a> {
    settings: &'a Settings,
    observer: &'a mut dyn Observer,
    interrupt: &'a Cancel,
    noticeboard: Arc<Noticeboard>,
    news: Receiver<News>,
    started: Instant,
    last_look: Instant,
    cpus: Vec<Health>,
    /// For each CPU, the piece that it is on, and for how long it has been watched there.
    running: Vec<Option<(Piece, Duration)>>,
    votes: HashMap<Piece, Votes>,
    faults: Vec<Fault>,
}

/// Runs a test to its end. A worker that has hung is left behind.
pub(crate) fn run(settings: &Settings, observer: &mut dyn Observer, interrupt: &Cancel) -> Report {
    let (sender, news) = mpsc::channel();
    let mut supervisor = Supervisor {
        settings,
        observer,
        interrupt,
        noticeboard: Arc::default(),
        news,
        started: Instant::now(),
        last_look: Instant::now(),
        cpus: settings.cpus.iter().map(|(location, sensors)| Health::new(location.clone(), sensors.read())).collect(),
        running: vec![None; settings.cpus.len()],
        votes: HashMap::new(),
        faults: Vec::new(),
    };
    let hire = |(place, cpu): (usize, &Health)| {
        let (cpu, pieces, rig) = (cpu.status.location.cpu, settings.pieces.clone(), Arc::clone(&settings.rig));
        let worker =
            Worker { place, cpu, pieces, rig, noticeboard: Arc::clone(&supervisor.noticeboard), news: sender.clone() };
        let hired = std::thread::Builder::new().name(format!("cpu {cpu}")).spawn(|| worker.work());
        hired.map(drop).map_err(|error| io::Error::new(error.kind(), format!("the threads could not start: {error}")))
    };
    let ended = supervisor.cpus.iter().enumerate().try_for_each(hire).and_then(|()| supervisor.supervise());
    let elapsed = supervisor.started.elapsed();
    supervisor.noticeboard.dismiss();
    let ended = ended.and_then(|end| supervisor.see_off(end).map(|()| end));
    compare_speeds(&mut supervisor.cpus);
    let (end, cpus) = (*ended.as_ref().unwrap_or(&End::SystemError), supervisor.statuses());
    Report { end, elapsed, faults: supervisor.faults, cpus, error: ended.err() }
}

impl Supervisor<'_> {
    fn supervise(&mut self) -> io::Result<End> {
        let schedule = &self.settings.schedule;
        let (mut number, mut current, mut next_status) = (0, None::<Phase>, Duration::ZERO);
        loop {
            let now = self.started.elapsed();
            if now >= next_status {
                next_status = now + STATUS_EVERY;
                self.cpus
                    .iter_mut()
                    .zip(&self.settings.cpus)
                    .for_each(|(cpu, (_, sensors))| cpu.sensed(sensors.read()));
                compare_speeds(&mut self.cpus);
                self.observer.status(&self.statuses(), now)?;
            }
            if let Some(end) = self.reason_to_end(now) {
                return Ok(end);
            }
            if current.is_none_or(|phase| now >= phase.ends && self.has_had_its_turn(phase.crew)) {
                number = if current.is_some() { schedule.next(number, now) } else { 0 };
                let phase @ Phase { workload, crew, ends } = *current.insert(schedule.phase(number));
                self.observer.phase(&phase, now)?;
                self.noticeboard.post(Some(Orders {
                    workload,
                    crew,
                    until: self.started + ends,
                    carry_on: schedule.mode == Mode::All,
                }));
            }
            let phase_left = current.map(|phase| phase.ends.saturating_sub(self.started.elapsed()));
            self.listen(phase_left.unwrap_or(TICK).clamp(Duration::from_micros(200), TICK))?;
        }
    }

    fn reason_to_end(&self, now: Duration) -> Option<End> {
        let is_too_hot = |limit| self.cpus.iter().any(|cpu| cpu.status.celsius >= Some(limit));
        let reasons = [
            (End::Fault, !self.faults.is_empty() && !self.settings.keep_going),
            (End::Interrupted, self.interrupt.is_cancelled()),
            (End::MaxTemp, self.settings.max_celsius.is_some_and(is_too_hot)),
            (End::Duration, self.settings.schedule.duration.is_some_and(|duration| now >= duration)),
        ];
        reasons.into_iter().find_map(|(end, applies)| applies.then_some(end))
    }

    /// However short a CPU's first turn is, it lasts until the CPU has shown something.
    fn has_had_its_turn(&self, crew: Crew) -> bool {
        let Crew::Only(place) = crew else { return true };
        self.cpus[place].status.checks + self.cpus[place].status.faults > 0
    }

    /// Waits for the dismissed workers, so that a fault or a hang in the last moments is not missed.
    fn see_off(&mut self, end: End) -> io::Result<()> {
        let dismissed = Instant::now();
        self.listen(Duration::ZERO)?;
        while self.running.iter().any(Option::is_some)
            && (dismissed.elapsed() < PARTING || end == End::Duration && !self.interrupt.is_cancelled())
        {
            self.listen(TICK)?;
        }
        Ok(())
    }

    /// Takes in the news, waiting at most `timeout` for the first of it, and then looks for hangs.
    fn listen(&mut self, timeout: Duration) -> io::Result<()> {
        let first = self.news.recv_timeout(timeout).ok();
        for news in first.into_iter().chain(self.news.try_iter()).collect::<Vec<_>>() {
            match news {
                News::Began(place, piece) => self.running[place] = Some((piece, Duration::ZERO)),
                News::Ended { place, piece, ending, took, was_pinned } => {
                    self.running[place] = None;
                    self.cpus[place].status.pinned &= was_pinned;
                    self.check(place, piece, ending, took)?;
                }
            }
        }
        // Time that the supervisor did not see, such as a suspend, is not held against a worker.
        let watched = std::mem::replace(&mut self.last_look, Instant::now()).elapsed().min(10 * TICK);
        for place in 0..self.running.len() {
            self.running[place].iter_mut().for_each(|(_, time)| *time += watched);
            if let Some((piece, time)) = self.running[place].take_if(|(_, time)| *time > self.settings.patience) {
                self.check(place, piece, Ending::Hung, time)?;
            }
        }
        Ok(())
    }

    fn check(&mut self, place: usize, piece: Piece, ending: Ending, took: Duration) -> io::Result<()> {
        let (cpu, votes) = (self.cpus[place].status.location.cpu, self.votes.entry(piece).or_default());
        let signature = signature_if_right(&ending, piece);
        signature.inspect(|&signature| votes.cast(cpu, signature));
        if signature.is_some() && votes.is_unanimous() {
            self.cpus[place].passed(piece, took);
        } else if self.cpus[place].status.faults >= FAULTS_DESCRIBED && ending != Ending::Cancelled {
            votes.take_losers();
            self.cpus[place].status.faults += 1;
        } else if ending != Ending::Cancelled {
            self.investigate(cpu, piece, ending)?;
        }
        Ok(())
    }

    /// Retests a piece on the CPU that reported trouble and on others, and blames whichever CPUs were wrong.
    fn investigate(&mut self, cpu: usize, piece: Piece, ending: Ending) -> io::Result<()> {
        let (settings, seconds) = (self.settings, self.started.elapsed().as_secs_f64());
        let votes = self.votes.entry(piece).or_default();
        let signature = signature_if_right(&ending, piece);
        // A disputed signature needs both sides and a third opinion. A sibling thread is asked last.
        let mut jury = vec![cpu];
        jury.extend(signature.and_then(|signature| votes.opponents(signature).find(|&other| other != cpu)));
        let core_of =
            |cpu| settings.cpus.iter().map(|(at, _)| at).find(|at| at.cpu == cpu).map(|at| (at.core, at.package));
        let strangers = settings.allowed_cpus.iter().copied().filter(|other| !jury.contains(other));
        jury.extend(strangers.min_by_key(|&other| core_of(other) == core_of(cpu)));

        let reruns = rerun(settings, piece, &jury, self.interrupt);
        for (cpu, ending) in &reruns {
            signature_if_right(ending, piece).inspect(|&signature| votes.cast(*cpu, signature));
        }
        let right = votes.winner();
        let retests: Vec<_> = reruns.iter().map(|(cpu, ending)| Retest::judge(*cpu, ending, piece, right)).collect();
        let losers = votes.take_losers().into_iter();
        let losers = losers.map(|(cpu, signature)| {
            (cpu, Ending::Answered(Answer { twelfths: piece.published_twelfths(), signature }))
        });
        let mut culprits: Vec<_> = signature.is_none().then_some((cpu, ending)).into_iter().chain(losers).collect();
        culprits.sort_by_key(|(cpu, _)| *cpu);
        culprits.dedup_by_key(|(cpu, _)| *cpu);

        for (cpu, ending) in culprits {
            // A CPU that only helped with the retest is not under test, and its failure shows in the retests.
            let Some(Health { status, .. }) = self.cpus.iter_mut().find(|health| health.status.location.cpu == cpu)
            else {
                continue;
            };
            status.faults += 1;
            let (kind, expected, actual) = diagnose(&ending, piece, right, settings.patience);
            let replay = format!(
                "queens stress --cpus {cpu} --workload {} --unit {} --simd {}",
                piece.workload, piece.unit, settings.simd
            );
            let (location, attributed, retests) = (status.location.clone(), status.pinned, retests.clone());
            self.faults.push(Fault { location, attributed, kind, piece, expected, actual, seconds, retests, replay });
            self.observer.fault(&self.faults[self.faults.len() - 1])?;
        }
        Ok(())
    }

    fn statuses(&self) -> Vec<Status> {
        self.cpus.iter().map(|cpu| cpu.status.clone()).collect()
    }
}

/// The signature of a run whose count was right.
fn signature_if_right(ending: &Ending, piece: Piece) -> Option<u64> {
    match ending {
        Ending::Answered(answer) if answer.twelfths == piece.published_twelfths() => Some(answer.signature),
        _ => None,
    }
}
