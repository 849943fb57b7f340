//! Decides whom to credit and whom to blame.

use std::collections::HashMap;
use std::io;
use std::time::Duration;

use super::clock::Clock;
use super::health::Health;
use super::inquiry::{Charge, Inquiry, jury};
use super::observer::Observer;
use super::speed::Peers;
use super::votes::Votes;
use super::watched::{Event, Trouble, refusal};
use crate::hardware::sensors::Reading;
use crate::stress::fault::{Fault, Kind, Retest, Symptom};
use crate::stress::piece::{Answer, Piece};
use crate::stress::report::Status;
use crate::stress::schedule::Mode;
use crate::stress::settings::Settings;

/// A CPU's further faults are counted, but not retested or described.
pub(super) const FAULTS_DESCRIBED: u64 = 20;

pub(super) struct Judge<'a> {
    settings: &'a Settings,
    pub(super) observer: &'a mut dyn Observer,
    cpus: Vec<Health>,
    /// Whether the system pins workers at all. Where it does not, their work is credited wherever it ran.
    can_pin: bool,
    votes: HashMap<Piece, Votes>,
    inquiries: Vec<Inquiry<'a>>,
    pub(super) faults: Vec<Fault>,
    /// The places of the workers that have been blamed. Their state may be damaged, so they need replacing.
    pub(super) blamed: Vec<usize>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(settings: &'a Settings, observer: &'a mut dyn Observer) -> Self {
        Self {
            settings,
            observer,
            cpus: settings.cpus.iter().cloned().map(Health::new).collect(),
            can_pin: false,
            votes: HashMap::new(),
            inquiries: Vec::new(),
            faults: Vec::new(),
            blamed: Vec::new(),
        }
    }

    pub(super) fn status(&self, place: usize) -> &Status {
        &self.cpus[place].status
    }

    pub(super) fn statuses(&self) -> Vec<Status> {
        self.cpus.iter().map(|cpu| cpu.status.clone()).collect()
    }

    pub(super) fn is_inquiring(&self) -> bool {
        !self.inquiries.is_empty()
    }

    /// Takes in what the worker at this place has done.
    pub(super) fn hear(&mut self, place: usize, event: Event, clock: &Clock) -> io::Result<()> {
        match event {
            Event::Ready { could_pin } => {
                self.can_pin |= could_pin;
                self.cpus[place].status.pinned &= could_pin;
            }
            Event::Answered { was_on_cpu: false, .. } if self.can_pin => return self.note_move(place),
            Event::Answered { piece, answer, took, .. } => {
                if self.is_signature_accepted(place, piece, answer, clock.elapsed)? {
                    self.cpus[place].passed(
                        piece,
                        answer,
                        Some(took).filter(|&took| !clock.may_have_interrupted(took)),
                    );
                }
            }
            Event::Failed(_) if self.status(place).faults >= FAULTS_DESCRIBED => self.count_fault(place),
            Event::Failed(trouble) => {
                let cpu = self.settings.cpus[place].cpu;
                let reason = format!("{} in the worker for CPU {cpu}", trouble.symptom.kind);
                return self.inquire(
                    trouble.piece,
                    Charge::Failure { cpu, trouble },
                    vec![cpu],
                    &reason,
                    clock.elapsed,
                );
            }
            Event::Refused(error) => return Err(error),
        }
        Ok(())
    }

    fn note_move(&mut self, place: usize) -> io::Result<()> {
        let status = &mut self.cpus[place].status;
        status.pinned = false;
        status.moved_pieces += 1;
        if status.moved_pieces > 1 {
            return Ok(());
        }
        self.observer.event(&format!("the worker for CPU {} was moved off it", status.location.cpu))
    }

    /// Casts the answer's signature as a vote, if it has one, and opens an inquiry if the votes then disagree.
    fn is_signature_accepted(&mut self, place: usize, piece: Piece, answer: Answer, now: Duration) -> io::Result<bool> {
        let Some(signature) = answer.signature() else { return Ok(true) };
        let cpu = self.settings.cpus[place].cpu;
        let votes = self.votes.entry(piece).or_default();
        if self.cpus[place].status.faults >= FAULTS_DESCRIBED && votes.winner().is_some_and(|right| right != signature)
        {
            self.count_fault(place);
            return Ok(false);
        }
        votes.cast(cpu, signature);
        if votes.is_unanimous() {
            return Ok(true);
        }
        if !self.inquiries.iter().any(|inquiry| inquiry.piece == piece) {
            // Either side may be the wrong one.
            let suspects = [cpu].into_iter().chain(votes.opponents(signature).find(|&other| other != cpu)).collect();
            self.inquire(piece, Charge::Disagreement, suspects, "signatures that differ", now)?;
        }
        Ok(false)
    }

    fn inquire(
        &mut self,
        piece: Piece,
        charge: Charge,
        suspects: Vec<usize>,
        reason: &str,
        now: Duration,
    ) -> io::Result<()> {
        let jury = jury(self.settings, suspects);
        let cpus: Vec<_> = jury.iter().map(|cpu| format!("CPU {cpu}")).collect();
        // The line comes first, in case the retest freezes the machine. Failing to write it must not lose the fault.
        let logged = self.observer.event(&format!("retesting {piece} on {}, after {reason}", cpus.join(" and ")));
        self.inquiries.push(Inquiry::open(self.settings, piece, charge, &jury, now));
        logged
    }

    /// Follows the retests, and gives a verdict on those that are over.
    pub(super) fn advance_inquiries(&mut self, step: Duration) -> io::Result<()> {
        for inquiry in &mut self.inquiries {
            inquiry.advance(step, self.votes.entry(inquiry.piece).or_default());
        }
        while let Some(at) = self.inquiries.iter().position(Inquiry::is_over) {
            let inquiry = self.inquiries.remove(at);
            self.conclude(&inquiry)?;
        }
        Ok(())
    }

    /// Gives a verdict on every inquiry, without waiting for its retests.
    pub(super) fn conclude_all(&mut self) -> io::Result<()> {
        let outcomes: Vec<_> =
            std::mem::take(&mut self.inquiries).iter().map(|inquiry| self.conclude(inquiry)).collect();
        outcomes.into_iter().collect()
    }

    fn conclude(&mut self, inquiry: &Inquiry) -> io::Result<()> {
        let votes = self.votes.entry(inquiry.piece).or_default();
        let right = votes.winner();
        let mut culprits = Vec::new();
        if let Charge::Failure { cpu, trouble } = &inquiry.charge {
            if inquiry.shows_lack_of_memory() {
                return Err(refusal(*cpu, "ran out of memory; lower --memory, or free some"));
            }
            culprits.push((*cpu, trouble.clone()));
        }
        for (cpu, signature) in votes.take_losers() {
            let symptom = Symptom::wrong_signature(right, signature);
            // Only work that ran on its own CPU gets a vote.
            culprits
                .push((cpu, Trouble { piece: inquiry.piece, symptom, was_on_cpu: true, is_failed_allocation: false }));
        }
        culprits.sort_by_key(|(cpu, _)| *cpu);
        culprits.dedup_by_key(|(cpu, _)| *cpu);

        let mut outcome = Ok(());
        for (cpu, trouble) in culprits {
            let replay = self.settings.replay(cpu, inquiry.piece);
            let place = self.settings.cpus.iter().position(|location| location.cpu == cpu);
            // A CPU that only helped with the retest is not under test, and its failure shows in the retests.
            if let Some(place) = place {
                self.blamed.push(place);
                outcome = outcome.and(self.record(place, trouble, inquiry.retests(right), replay, inquiry.opened));
            }
        }
        outcome
    }

    fn count_fault(&mut self, place: usize) {
        self.cpus[place].status.faults += 1;
        self.blamed.push(place);
    }

    fn record(
        &mut self,
        place: usize,
        trouble: Trouble,
        retests: Vec<Retest>,
        replay: String,
        time: Duration,
    ) -> io::Result<()> {
        let Trouble { piece, symptom, was_on_cpu, .. } = trouble;
        let status = &mut self.cpus[place].status;
        status.faults += 1;
        self.faults.push(Fault {
            location: status.location.clone(),
            attributed: was_on_cpu && (self.can_pin || status.pinned),
            symptom,
            piece,
            n: piece.n(self.settings.simd),
            seconds: time.as_secs_f64(),
            retests,
            replay,
        });
        self.observer.fault(&self.faults[self.faults.len() - 1])
    }

    pub(super) fn sensed(&mut self, readings: Vec<Reading>) {
        self.cpus.iter_mut().zip(readings).for_each(|(cpu, reading)| cpu.sensed(reading));
    }

    /// Takes a sample of every CPU, and judges its speed.
    pub(super) fn sample(&mut self, now: Duration) -> io::Result<()> {
        let Settings { cpus, schedule, min_speed, .. } = self.settings;
        // A thread is slower while the other thread of its core is at work too.
        let group_of = |place: usize| {
            let is_sibling = |other: &&_| schedule.mode != Mode::Cycle && cpus[place].shares_core_with(other);
            (&cpus[place].kind, cpus.iter().filter(is_sibling).count())
        };
        let mut groups: HashMap<_, Peers> = HashMap::new();
        for (place, cpu) in self.cpus.iter().enumerate() {
            groups.entry(group_of(place)).or_default().add(&cpu.timings);
        }
        let mut samples = Vec::new();
        let mut throttling_news = Vec::new();
        for place in 0..cpus.len() {
            let checkup = self.cpus[place].checkup(&groups[&group_of(place)], *min_speed, now);
            samples.push(checkup.sample);
            throttling_news.extend(checkup.throttling_news);
            if let Some(((piece, speed), minimum)) = checkup.too_slow.zip(*min_speed) {
                let symptom = Symptom::new(Kind::Slow, &format!("at least {:.0} %", 100.0 * minimum), &speed);
                let trouble = Trouble { piece, symptom, was_on_cpu: true, is_failed_allocation: false };
                self.record(place, trouble, Vec::new(), self.settings.replay_for_speed(piece.workload, minimum), now)?;
            }
        }
        // One line for all of them costs one write to the disk.
        if !throttling_news.is_empty() {
            self.observer.event(&throttling_news.join("; "))?;
        }
        self.observer.progress(&self.statuses(), &samples, now)
    }
}
