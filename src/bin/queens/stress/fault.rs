//! A fault, with everything that is needed to act on it.

use std::fmt;

use queens::Simd;
use serde::{Deserialize, Serialize};

use super::kernels::memory::WrongWord;
use super::piece::{Answer, Piece, Workload};
use crate::hardware::topology::Location;
use crate::output::table::one_line;
use crate::output::units;

/// The twelfths in one solution.
const WHOLE: u128 = 12;

/// What a damaged worker says may be of any length.
const LONGEST_ACTUAL: usize = 240;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    WrongCount,
    WrongSignature,
    /// CPUs that each repeat their own signature disagree, and there is no further CPU to ask.
    DisputedSignature,
    WrongFloat,
    WrongMemory,
    Crash,
    Panic,
    Hang,
    Nonsense,
    Slow,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::WrongCount => "a wrong count",
            Self::WrongSignature => "a wrong signature",
            Self::DisputedSignature => "a signature that another CPU disputes; one of them is wrong",
            Self::WrongFloat => "a wrong floating-point result",
            Self::WrongMemory => "a wrong word in memory, which may be the RAM's fault rather than the CPU's",
            Self::Crash => "a crash",
            Self::Panic => "a panic",
            Self::Hang => "a hang",
            Self::Nonsense => "nonsense from its worker",
            Self::Slow => "a speed below --min-speed",
        })
    }
}

/// What went wrong.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Symptom {
    pub(crate) kind: Kind,
    pub(crate) expected: String,
    pub(crate) actual: String,
    /// Of a wrong word, in bytes from the start of the worker's memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) offset: Option<u64>,
    /// The bits in which a wrong word or sum differs, as a mask.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bits: Option<String>,
}

impl Symptom {
    pub(crate) fn new(kind: Kind, expected: &str, actual: &str) -> Self {
        let actual = one_line(actual).trim().chars().take(LONGEST_ACTUAL).collect();
        Self { kind, expected: expected.to_owned(), actual, offset: None, bits: None }
    }

    fn wrong_word(kind: Kind, WrongWord { offset, expected, actual }: WrongWord) -> Self {
        Self { offset, bits: Some(hex(expected ^ actual)), ..Self::new(kind, &hex(expected), &hex(actual)) }
    }

    /// `right` is `None` if the CPUs cannot agree on a signature.
    pub(super) fn wrong_signature(right: Option<u64>, actual: u64) -> Self {
        match right {
            Some(right) => Self::new(Kind::WrongSignature, &hex(right), &hex(actual)),
            None => Self::new(Kind::DisputedSignature, "the same on every CPU", &hex(actual)),
        }
    }

    /// What is wrong with an answer, leaving aside its signature.
    pub(super) fn of_answer(answer: Answer, piece: Piece, simd: Simd) -> Option<Self> {
        let published = piece.n(simd).and_then(queens::published_solutions);
        match (answer, piece.workload, published) {
            (Answer::Count { twelfths, .. }, _, Some(published)) => (twelfths != WHOLE * published)
                .then(|| Self::new(Kind::WrongCount, &published.to_string(), &solutions(twelfths))),
            (Answer::Float(result), Workload::Float, _) => Some(Self::wrong_word(Kind::WrongFloat, result.err()?)),
            (Answer::Memory(result), Workload::Memory, _) => Some(Self::wrong_word(Kind::WrongMemory, result.err()?)),
            _ => Some(Self::new(Kind::Nonsense, "an answer of this workload", &format!("{answer:?}"))),
        }
    }
}

fn hex(bits: u64) -> String {
    format!("{bits:016x}")
}

fn solutions(twelfths: u128) -> String {
    match twelfths % WHOLE {
        0 => (twelfths / WHOLE).to_string(),
        rest => format!("{} {rest}/12", twelfths / WHOLE),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Retest {
    pub(crate) cpu: usize,
    /// `None` if it was interrupted, or there is nothing to judge it by.
    pub(crate) passed: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fault {
    #[serde(flatten)]
    pub(crate) location: Location,
    /// False if the worker was not pinned, so that the work may have run on another CPU.
    pub(crate) attributed: bool,
    #[serde(flatten)]
    pub(crate) symptom: Symptom,
    #[serde(flatten)]
    pub(crate) piece: Piece,
    /// The size of the board, if the piece is a count.
    pub(crate) n: Option<usize>,
    /// From the start of the test.
    pub(crate) seconds: f64,
    pub(crate) retests: Vec<Retest>,
    pub(crate) replay: String,
}

impl Fault {
    pub(crate) fn headline(&self) -> String {
        let place = if self.attributed {
            self.location.to_string()
        } else {
            format!("an unknown CPU (worker {}, not pinned)", self.location.cpu)
        };
        format!("FAULT on {place} after {}: {}", units::time(self.seconds), self.symptom.kind)
    }

    /// The facts, each with its name.
    pub(crate) fn details(&self) -> Vec<(&'static str, String)> {
        let tester = if self.attributed { "CPU" } else { "worker" };
        let retest = |retest: &Retest| {
            let outcome = retest.passed.map_or("undecided", |passed| if passed { "passed" } else { "failed" });
            format!("{outcome} on {tester} {}", retest.cpu)
        };
        let retests: Vec<_> = self.retests.iter().map(retest).collect();
        let board = self.n.map(|n| format!(" (n = {n})")).unwrap_or_default();
        let details = [
            ("work", Some(format!("{}{board}", self.piece))),
            ("offset", self.symptom.offset.map(|offset| format!("{offset:#x} in the worker's memory"))),
            ("expected", Some(self.symptom.expected.clone())),
            ("actual", Some(self.symptom.actual.clone())),
            ("bits", self.symptom.bits.clone()),
            ("retest", (!retests.is_empty()).then(|| retests.join(", "))),
            ("replay", Some(self.replay.clone())),
        ];
        details.into_iter().filter_map(|(name, fact)| Some((name, fact?))).collect()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.headline())?;
        self.details().into_iter().try_for_each(|(name, fact)| write!(formatter, "\n  {name:<10}{fact}"))
    }
}
