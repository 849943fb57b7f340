//! The retests that follow a fault: the same piece in fresh workers, on the suspect CPU and on others.

use std::time::Duration;

use super::votes::Votes;
use super::watched::{Event, Trouble, Watched};
use crate::stress::fault::Retest;
use crate::stress::link::{Order, Shift};
use crate::stress::piece::{Answer, Piece};
use crate::stress::settings::Settings;

enum Rerun<'a> {
    Waiting,
    Running(Box<Watched<'a>>),
    /// With the event that ended it, unless its worker could not be started.
    Over(Option<Event>),
}

pub(super) struct Inquiry<'a> {
    pub(super) piece: Piece,
    /// The failure that started it. `None` if it was signatures that differ, when the votes will say who was wrong.
    pub(super) trouble: Option<Trouble>,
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
    pub(super) fn open(piece: Piece, trouble: Option<Trouble>, jury: &[usize], now: Duration) -> Self {
        Self { piece, trouble, opened: now, reruns: jury.iter().map(|&cpu| (cpu, Rerun::Waiting)).collect() }
    }

    /// Starts the retests, if they are still waiting.
    pub(super) fn start(&mut self, settings: &'a Settings) {
        let Piece { workload, unit } = self.piece;
        for (cpu, rerun) in self.reruns.iter_mut().filter(|(_, rerun)| matches!(rerun, Rerun::Waiting)) {
            *rerun = Watched::launch(settings, *cpu).map_or(Rerun::Over(None), |mut worker| {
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
            let mut events = worker.poll(step).into_iter();
            let Some(event) = events.find(|event| !matches!(event, Event::Ready { .. })) else { continue };
            if let Event::Answered { answer: Answer::Count { signature, .. }, was_on_cpu, .. } = event {
                votes.cast(*cpu, was_on_cpu, signature);
            }
            *rerun = Rerun::Over(Some(event));
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.reruns.iter().all(|(_, rerun)| matches!(rerun, Rerun::Over(_)))
    }

    /// An allocation that fails on every CPU shows a lack of memory. One that failed only once had a damaged size.
    pub(super) fn shows_lack_of_memory(&self) -> bool {
        let lacks_memory = |(_, rerun): &(usize, Rerun)| match rerun {
            Rerun::Over(Some(Event::Failed(trouble))) => trouble.is_failed_allocation,
            _ => matches!(rerun, Rerun::Over(None | Some(Event::Refused(_)))),
        };
        self.trouble.as_ref().is_some_and(|it| it.is_failed_allocation) && self.reruns.iter().all(lacks_memory)
    }

    pub(super) fn retests(&self, right_signature: Option<u64>) -> Vec<Retest> {
        let passed = |rerun: &Rerun| match rerun {
            Rerun::Over(Some(Event::Answered { answer, .. })) => {
                answer.signature().map_or(Some(true), |signature| Some(signature == right_signature?))
            }
            Rerun::Over(Some(Event::Failed(_))) => Some(false),
            _ => None,
        };
        self.reruns.iter().map(|(cpu, rerun)| Retest { cpu: *cpu, passed: passed(rerun) }).collect()
    }
}
