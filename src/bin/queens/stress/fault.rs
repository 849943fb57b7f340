//! A fault, with everything that is needed to act on it, and the retests that look into it.

use std::fmt;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use queens::Cancel;
use serde::Serialize;

use super::Settings;
use super::piece::WHOLE;
use super::piece::{Answer, Piece};
use super::worker::{Ending, attempt};
use crate::machine::topology::Location;
use crate::output::units;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    WrongCount,
    WrongSignature,
    /// CPUs that each repeat their own signature disagree, and there is no further CPU to ask.
    DisputedSignature,
    Panic,
    Hang,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Retest {
    pub(crate) cpu: usize,
    /// `None` if it was interrupted, or there is nothing to judge it by.
    pub(crate) passed: Option<bool>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Fault {
    #[serde(flatten)]
    pub(crate) location: Location,
    /// False if the worker was not pinned, so that the work may have run on another CPU.
    pub(crate) attributed: bool,
    pub(crate) kind: Kind,
    #[serde(flatten)]
    pub(crate) piece: Piece,
    pub(crate) expected: String,
    pub(crate) actual: String,
    /// From the start of the test.
    pub(crate) seconds: f64,
    pub(crate) retests: Vec<Retest>,
    pub(crate) replay: String,
}

/// Runs a piece again on each of `cpus` at once, each in a fresh thread.
pub(super) fn rerun(settings: &Settings, piece: Piece, cpus: &[usize], interrupt: &Cancel) -> Vec<(usize, Ending)> {
    let (sender, endings) = mpsc::channel();
    let (cancel, started) = (Cancel::new(), Instant::now());
    let mut reruns: Vec<_> = cpus.iter().map(|&cpu| (cpu, None)).collect();
    for (number, (cpu, ending)) in reruns.iter_mut().enumerate() {
        let (rig, sender, cancel, cpu) = (Arc::clone(&settings.rig), sender.clone(), cancel.clone(), *cpu);
        let rerun = move || {
            rig.pin_to(cpu);
            sender.send((number, attempt(&*rig, cpu, piece, &cancel)))
        };
        *ending = std::thread::Builder::new().spawn(rerun).is_err().then_some(Ending::Cancelled);
    }
    while reruns.iter().any(|rerun| rerun.1.is_none())
        && started.elapsed() < settings.patience
        && !interrupt.is_cancelled()
    {
        if let Ok((number, ending)) = endings.recv_timeout(Duration::from_millis(20)) {
            reruns[number].1 = Some(ending);
        }
    }
    cancel.cancel();
    let unfinished = if interrupt.is_cancelled() { Ending::Cancelled } else { Ending::Hung };
    reruns.into_iter().map(|(cpu, ending)| (cpu, ending.unwrap_or_else(|| unfinished.clone()))).collect()
}

impl Retest {
    pub(super) fn judge(cpu: usize, ending: &Ending, piece: Piece, signature: Option<u64>) -> Self {
        let passed = match ending {
            Ending::Answered(answer) if answer.twelfths == piece.published_twelfths() => {
                signature.map(|right| right == answer.signature)
            }
            Ending::Cancelled => None,
            _ => Some(false),
        };
        Self { cpu, passed }
    }
}

/// The kind of a fault, what was expected, and what happened.
pub(super) fn diagnose(
    ending: &Ending,
    piece: Piece,
    signature: Option<u64>,
    patience: Duration,
) -> (Kind, String, String) {
    let solutions = |twelfths: u128| match twelfths % WHOLE {
        0 => (twelfths / WHOLE).to_string(),
        rest => format!("{} {rest}/12", twelfths / WHOLE),
    };
    let (count, hex) = (solutions(piece.published_twelfths()), |signature: u64| format!("{signature:016x}"));
    match (ending, signature) {
        (&Ending::Answered(Answer { twelfths, .. }), _) if twelfths != piece.published_twelfths() => {
            (Kind::WrongCount, count, solutions(twelfths))
        }
        (Ending::Answered(answer), Some(right)) => (Kind::WrongSignature, hex(right), hex(answer.signature)),
        (Ending::Answered(answer), None) => {
            (Kind::DisputedSignature, "the same on every CPU".to_owned(), hex(answer.signature))
        }
        (Ending::Panicked(message), _) => {
            (Kind::Panic, count, format!("a panic: {}", crate::output::table::one_line(message)))
        }
        _ => (Kind::Hang, count, format!("no answer in {}", units::time(patience.as_secs_f64()))),
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { location, piece: Piece { workload, unit, n }, expected, actual, replay, .. } = self;
        let what = match self.kind {
            Kind::WrongCount => "a wrong count",
            Kind::WrongSignature => "a wrong signature",
            Kind::DisputedSignature => "a signature that another CPU disputes; one of them is wrong",
            Kind::Panic => "a panic",
            Kind::Hang => "a hang",
        };
        let place = if self.attributed {
            location.to_string()
        } else {
            format!("an unknown CPU (worker {}, not pinned)", location.cpu)
        };
        let outcome =
            |retest: &Retest| retest.passed.map_or("undecided", |passed| if passed { "passed" } else { "failed" });
        let tester = if self.attributed { "CPU" } else { "worker" };
        let retests: Vec<_> =
            self.retests.iter().map(|retest| format!("{} on {tester} {}", outcome(retest), retest.cpu)).collect();
        writeln!(formatter, "FAULT on {place} after {}: {what}", units::time(self.seconds))?;
        writeln!(formatter, "  work      workload {workload}, unit {unit} (n = {n})")?;
        writeln!(formatter, "  expected  {expected}\n  actual    {actual}")?;
        write!(formatter, "  retest    {}\n  replay    {replay}", retests.join(", "))
    }
}
