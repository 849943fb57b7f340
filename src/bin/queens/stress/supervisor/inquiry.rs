//! The retests that follow a fault: the same piece in fresh workers, on the suspect CPU and on others.

use std::time::Duration;

use super::votes::Votes;
use super::watched::{Event, Trouble, Watched};
use crate::stress::fault::Retest;
use crate::stress::link::{Order, Shift};
use crate::stress::piece::Piece;
use crate::stress::settings::Settings;

/// What started an inquiry.
pub(super) enum Charge {
    /// The worker of this CPU failed.
    Failure { cpu: usize, trouble: Trouble },
    /// Runs of the piece gave different signatures. The votes will say who was wrong.
    Disagreement,
}

enum Rerun<'a> {
    Waiting,
    Running(Box<Watched<'a>>),
    Answered { signature: Option<u64> },
    Failed { is_failed_allocation: bool },
    Refused,
}

pub(super) struct Inquiry<'a> {
    pub(super) piece: Piece,
    pub(super) charge: Charge,
    /// From the start of the test.
    pub(super) opened: Duration,
    reruns: Vec<(usize, Rerun<'a>)>,
}

/// The CPUs on which to retest: the suspects, and one more if there is one. A thread of another core is preferred.
pub(super) fn jury(settings: &Settings, mut suspects: Vec<usize>) -> Vec<usize> {
    let first_suspect = settings.cpus.iter().find(|location| location.cpu == suspects[0]);
    let others = settings.allowed_cpus.iter().filter(|other| !suspects.contains(&other.cpu));
    let outsider = others.min_by_key(|other| first_suspect.is_some_and(|suspect| suspect.shares_core_with(other)));
    suspects.extend(outsider.map(|location| location.cpu));
    suspects
}

impl<'a> Inquiry<'a> {
    pub(super) fn open(piece: Piece, charge: Charge, jury: &[usize], now: Duration) -> Self {
        Self { piece, charge, opened: now, reruns: jury.iter().map(|&cpu| (cpu, Rerun::Waiting)).collect() }
    }

    /// Starts the retests, if they are still waiting.
    pub(super) fn start(&mut self, settings: &'a Settings) {
        let Piece { workload, unit } = self.piece;
        for (cpu, rerun) in self.reruns.iter_mut().filter(|(_, rerun)| matches!(rerun, Rerun::Waiting)) {
            *rerun = Watched::launch(settings, *cpu).map_or(Rerun::Refused, |mut worker| {
                let units = unit..unit + 1;
                worker.order(Order::Work(Shift { workload, units, length: Duration::ZERO, carry_on: false }));
                Rerun::Running(Box::new(worker))
            });
        }
    }

    /// Takes in the retests' results, and casts their signatures as votes.
    pub(super) fn advance(&mut self, step: Duration, votes: &mut Votes) {
        for (cpu, rerun) in &mut self.reruns {
            let Rerun::Running(worker) = rerun else { continue };
            for event in worker.poll(step) {
                *rerun = match event {
                    Event::Ready { .. } => continue,
                    Event::Answered { answer, was_on_cpu, .. } => {
                        answer.signature().inspect(|&signature| votes.cast(*cpu, was_on_cpu, signature));
                        Rerun::Answered { signature: answer.signature() }
                    }
                    Event::Failed(Trouble { is_failed_allocation, .. }) => Rerun::Failed { is_failed_allocation },
                    Event::Refused(_) => Rerun::Refused,
                };
                break;
            }
        }
    }

    pub(super) fn is_over(&self) -> bool {
        !self.reruns.iter().any(|(_, rerun)| matches!(rerun, Rerun::Waiting | Rerun::Running(_)))
    }

    /// An allocation that fails on every CPU shows a lack of memory. One that failed only once had a damaged size.
    pub(super) fn shows_lack_of_memory(&self) -> bool {
        let lacks_memory =
            |rerun: &Rerun| matches!(rerun, Rerun::Failed { is_failed_allocation: true } | Rerun::Refused);
        matches!(&self.charge, Charge::Failure { trouble, .. } if trouble.is_failed_allocation)
            && self.reruns.iter().all(|(_, rerun)| lacks_memory(rerun))
    }

    pub(super) fn retests(&self, right_signature: Option<u64>) -> Vec<Retest> {
        let passed = |rerun: &Rerun| match *rerun {
            Rerun::Answered { signature: Some(signature) } => right_signature.map(|right| right == signature),
            Rerun::Answered { signature: None } => Some(true),
            Rerun::Failed { .. } => Some(false),
            Rerun::Waiting | Rerun::Running(_) | Rerun::Refused => None,
        };
        self.reruns.iter().map(|(cpu, rerun)| Retest { cpu: *cpu, passed: passed(rerun) }).collect()
    }
}
