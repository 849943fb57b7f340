//! The verdict of a gate, which is `bench --baseline` or `compare --fail-if-slower`: has nothing become slower?

use super::distinct;
use super::record::{Record, Status};
use super::row::ResultRow;
use super::verdict::{Change, Verdict};
use crate::failure::{Failure, Outcome};
use crate::output::table::one_line;

/// The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Finding {
    Fail,
    Unclear,
    Pass,
}

/// The verdict on one row, or on all of them.
pub(super) struct Gate {
    finding: Finding,
    reason: String,
}

impl Gate {
    /// Judges a row as the first run has it and as a later one does, which is `None` where the run has no such row.
    /// There is no verdict on a row that the first run makes no claim about.
    pub(super) fn of_row(first: Option<&ResultRow>, later: Option<&ResultRow>) -> Option<Self> {
        let row = later.or(first)?;
        let (finding, fact) = match (first.map(|row| row.status), later.map(|row| row.status), row.change) {
            (_, Some(Status::Wrong), _) => (Finding::Fail, "gave a wrong count".to_owned()),
            (_, Some(Status::Crashed), _) => (Finding::Fail, "crashed".to_owned()),
            (_, Some(Status::Ambiguous), _) => (Finding::Unclear, "needs an --answer".to_owned()),
            (_, _, Some(Change { verdict: Verdict::Slower, growth, .. })) => {
                (Finding::Fail, format!("is slower ({:+.0} %)", 100.0 * growth))
            }
            (_, _, Some(Change { may_be_slower: false, .. })) => (Finding::Pass, "is no slower".to_owned()),
            (_, _, Some(Change { doubt, .. })) => {
                let doubt = doubt.unwrap_or_default();
                (Finding::Unclear, format!("is unclear ({doubt}), so time both on a quiet machine with more --runs"))
            }
            (None | Some(Status::Skipped), ..) => return None,
            (Some(_), ..) => (Finding::Unclear, "was not timed in both runs".to_owned()),
        };
        let name = row.score().map_or(row.subject.description(), |_| format!("the {} score", row.subject.engine));
        Some(Self { finding, reason: format!("{name} {fact}") })
    }

    /// The same verdict, with the name of the run that it is about.
    pub(super) fn in_run(self, name: &str) -> Self {
        Self { reason: format!("in {name}, {}", self.reason), ..self }
    }

    /// The worst of the verdicts on the rows decides, and it takes at least one that passes to pass.
    pub(super) fn judge(first: &Record, later: &[&Record], mut verdicts: Vec<Self>) -> Self {
        let mut doubt = |reason: &str| verdicts.push(Self { finding: Finding::Unclear, reason: reason.to_owned() });
        for later in later {
            if !later.complete {
                doubt("a later run was stopped early, so run it again");
            }
            // The start of a process would count for the first run alone, and so hide a slowdown.
            if first.score.is_none() && !later.has_workload_of(first) || first.whole_processes && !later.whole_processes
            {
                doubt("the runs did not time the same work, so take both again in the same way");
            }
        }
        let Some(finding) = verdicts.iter().map(|verdict| verdict.finding).min() else {
            return Self { finding: Finding::Unclear, reason: "no row was timed in both runs".to_owned() };
        };
        let reasons = verdicts.into_iter().filter(|verdict| verdict.finding == finding).map(|verdict| verdict.reason);
        Self { finding, reason: one_line(&distinct(reasons).join("; ")) }
    }

    pub(super) fn name(&self) -> &'static str {
        match self.finding {
            Finding::Fail => "fail",
            Finding::Unclear => "unclear",
            Finding::Pass => "pass",
        }
    }

    /// The line for a table or a chart.
    pub(super) fn note(&self) -> String {
        format!("Gate: {}", self.name())
    }

    pub(super) fn has_failed(&self) -> bool {
        self.finding == Finding::Fail
    }

    pub(super) fn outcome(&self) -> Outcome {
        let Self { finding, reason } = self;
        match finding {
            Finding::Fail => Err(Failure::wrong(reason)),
            Finding::Unclear => Err(Failure::cannot_tell(format_args!("A slowdown cannot be ruled out: {reason}"))),
            Finding::Pass => Ok(()),
        }
    }
}
