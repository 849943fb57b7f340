//! Decides whom to credit and whom to blame.

use std::collections::HashMap;
use std::io;
use std::time::Duration;

use super::clock::Clock;
use super::health::Health;
use super::inquiry::{Inquiry, jury};
use super::speed::Peers;
use super::votes::Votes;
use super::watched::{Event, Trouble, refusal};
use crate::stress::fault::{Fault, Retest, Symptom};
use crate::stress::findings::{Status, Update};
use crate::stress::piece::Piece;
use crate::stress::settings::Settings;

/// A CPU's further faults are counted, but not retested or described.
pub(super) const FAULTS_DESCRIBED: u64 = 20;

pub(super) struct Judge<'a> {
    settings: &'a Settings,
    /// What has yet to be passed on to the observer.
    pub(super) updates: Vec<Update>,
    pub(super) cpus: Vec<Health>,
    /// Whether the system pins workers at all. Where it does not, their work is credited wherever it ran.
    can_pin: bool,
    votes: HashMap<Piece, Votes>,
    pub(super) inquiries: Vec<Inquiry<'a>>,
    pub(super) faults: Vec<Fault>,
    /// The places of the workers that have been blamed. Their state may be damaged, so they need replacing.
    pub(super) blamed: Vec<usize>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(settings: &'a Settings) -> Self {
        Self {
            settings,
            updates: Vec::new(),
            cpus: settings.cpus.iter().cloned().map(Health::new).collect(),
            can_pin: false,
            votes: HashMap::new(),
            inquiries: Vec::new(),
            faults: Vec::new(),
            blamed: Vec::new(),
        }
    }

    pub(super) fn statuses(&self) -> Vec<Status> {
        self.cpus.iter().map(|cpu| Status { load: cpu.load.share(), ..cpu.status.clone() }).collect()
    }

    /// Takes in what the worker at this place has done.
    pub(super) fn hear(&mut self, place: usize, event: Event, clock: &Clock) -> io::Result<()> {
        match event {
            Event::Ready { could_pin } => {
                self.can_pin |= could_pin;
                self.cpus[place].status.pinned &= could_pin;
            }
            Event::Answered { piece, answer, took, cpu_time, was_on_cpu } => {
                let took = Some(took).filter(|&took| !clock.may_have_interrupted(took));
                self.cpus[place].load.answer(cpu_time, took);
                let is_accepted = (answer.signature())
                    .is_none_or(|signature| self.vote(place, was_on_cpu, piece, signature, clock.elapsed));
                if self.can_pin && !was_on_cpu {
                    self.note_move(place);
                } else if is_accepted {
                    self.cpus[place].passed(piece, answer, took, cpu_time);
                }
            }
            Event::Failed(_) if self.cpus[place].status.faults >= FAULTS_DESCRIBED => self.count_fault(place),
            Event::Failed(trouble) => self.inquire(trouble.piece, vec![trouble.cpu], Some(trouble), clock.elapsed),
            Event::Refused(error) => return Err(error),
        }
        Ok(())
    }

    fn note_move(&mut self, place: usize) {
        let status = &mut self.cpus[place].status;
        status.pinned = false;
        status.moved_pieces += 1;
        if status.moved_pieces == 1 {
            self.updates.push(Update::Remark(format!("the worker for CPU {} was moved off it", status.location.cpu)));
        }
    }

    /// Casts a signature as a vote, and returns whether the votes agree. If they do not, it opens an inquiry.
    fn vote(&mut self, place: usize, was_on_cpu: bool, piece: Piece, signature: u64, now: Duration) -> bool {
        let cpu = self.settings.cpus[place].cpu;
        let votes = self.votes.entry(piece).or_default();
        if self.cpus[place].status.faults >= FAULTS_DESCRIBED && votes.winner().is_some_and(|right| right != signature)
        {
            self.count_fault(place);
            return false;
        }
        votes.cast(cpu, was_on_cpu, signature);
        if votes.opponents(signature).next().is_none() {
            return true;
        }
        if !self.inquiries.iter().any(|inquiry| inquiry.piece == piece) {
            // Either side may be the wrong one.
            let suspects = [cpu].into_iter().chain(votes.opponents(signature).find(|&other| other != cpu)).collect();
            self.inquire(piece, suspects, None, now);
        }
        false
    }

    fn inquire(&mut self, piece: Piece, suspects: Vec<usize>, trouble: Option<Trouble>, now: Duration) {
        let reason = trouble.as_ref().map(|it| format!("{} in the worker for CPU {}", it.symptom.kind, it.cpu));
        let jury = jury(self.settings, suspects);
        self.inquiries.push(Inquiry::open(piece, trouble, &jury, now));
        self.updates.push(Update::Retest(piece, jury, reason.unwrap_or_else(|| "signatures that differ".to_owned())));
    }

    /// Follows the retests, and gives a verdict on those that are over.
    pub(super) fn advance_inquiries(&mut self, step: Duration) -> io::Result<()> {
        for inquiry in &mut self.inquiries {
            inquiry.advance(step, self.votes.entry(inquiry.piece).or_default());
        }
        self.conclude_those(Inquiry::is_over)
    }

    /// Gives a verdict on each inquiry that is due, without waiting for its retests, and even after an error.
    pub(super) fn conclude_those(&mut self, is_due: fn(&Inquiry<'a>) -> bool) -> io::Result<()> {
        let due: Vec<_> = self.inquiries.extract_if(.., |inquiry| is_due(inquiry)).collect();
        due.into_iter().map(|inquiry| self.conclude(inquiry)).fold(Ok(()), Result::and)
    }

    fn conclude(&mut self, mut inquiry: Inquiry) -> io::Result<()> {
        if let Some(trouble) = inquiry.trouble.as_ref().filter(|_| inquiry.shows_lack_of_memory()) {
            return Err(refusal(trouble.cpu, "ran out of memory; lower --memory, or free some"));
        }
        let votes = self.votes.entry(inquiry.piece).or_default();
        let right = votes.winner();
        let mut culprits = Vec::from_iter(inquiry.trouble.take());
        for (cpu, was_on_cpu, signature) in votes.take_losers() {
            culprits.push(Trouble::new(cpu, inquiry.piece, Symptom::wrong_signature(right, signature), was_on_cpu));
        }
        culprits.sort_by_key(|trouble| trouble.cpu);
        culprits.dedup_by_key(|trouble| trouble.cpu);

        for trouble in culprits {
            // A CPU that only helped with the retest is not under test, and its failure shows in the retests.
            if let Some(place) = self.settings.cpus.iter().position(|location| location.cpu == trouble.cpu) {
                self.blamed.push(place);
                self.record(place, trouble, inquiry.retests(right), inquiry.opened);
            }
        }
        Ok(())
    }

    fn count_fault(&mut self, place: usize) {
        self.cpus[place].status.faults += 1;
        self.blamed.push(place);
    }

    fn record(&mut self, place: usize, trouble: Trouble, retests: Vec<Retest>, time: Duration) {
        let Trouble { cpu, piece, symptom, was_on_cpu, .. } = trouble;
        let status = &mut self.cpus[place].status;
        status.faults += 1;
        let fault = Fault {
            location: status.location.clone(),
            attributed: was_on_cpu && (self.can_pin || status.pinned),
            replay: self.settings.replay(cpu, piece, symptom.kind),
            symptom,
            piece,
            n: piece.n(self.settings.simd),
            seconds: time.as_secs_f64(),
            retests,
        };
        self.updates.push(Update::Fault(Box::new(fault.clone())));
        self.faults.push(fault);
    }

    /// Takes a sample of every CPU, and judges its speed.
    pub(super) fn sample(&mut self, now: Duration) {
        let Settings { cpus, schedule, min_speed, .. } = self.settings;
        // A thread is slower while the other thread of its core is at work too.
        let group_of = |place: usize| {
            let is_sibling = |other: &&_| !schedule.mode.takes_turns() && cpus[place].shares_core_with(other);
            (&cpus[place].kind, cpus.iter().filter(is_sibling).count())
        };
        let mut groups: HashMap<_, Peers> = HashMap::new();
        for (place, cpu) in self.cpus.iter().enumerate() {
            groups.entry(group_of(place)).or_default().add(&cpu.timings);
        }
        let mut throttling_news = Vec::new();
        for place in 0..cpus.len() {
            let checkup = self.cpus[place].checkup(&groups[&group_of(place)], *min_speed, now);
            throttling_news.extend(checkup.throttling_news);
            if let Some((piece, symptom)) = checkup.too_slow {
                self.record(place, Trouble::new(cpus[place].cpu, piece, symptom, true), Vec::new(), now);
            }
        }
        // One line for all of them costs one write to the disk.
        if !throttling_news.is_empty() {
            self.updates.push(Update::Remark(throttling_news.join("; ")));
        }
        self.updates.push(Update::Progress(self.statuses()));
    }
}
