//! The verdict of a gate, which is `bench --baseline` or `compare --fail-if-slower`: has nothing become slower?

use super::distinct;
use super::record::{Record, Status};
use super::verdict::{Change, Verdict};
use crate::failure::{Failure, Outcome};
use crate::output::table::one_line;

/// What became of one row in the first run and in a later one. A status is `None` where the run has no such row.
pub(super) struct Evidence {
    pub(super) row: String,
    pub(super) first: Option<Status>,
    pub(super) later: Option<Status>,
    pub(super) change: Option<Change>,
}

/// The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Finding {
    Fail,
    Unclear,
    Pass,
}

pub(super) struct Gate {
    finding: Finding,
    reason: String,
}

impl Gate {
    /// The worst finding decides, and it takes at least one row that passes to pass.
    pub(super) fn judge(first: &Record, later: &[&Record], rows: &[Evidence]) -> Self {
        let mut findings: Vec<_> = rows.iter().filter_map(Evidence::finding).collect();
        let mut doubt = |reason: &str| findings.push((Finding::Unclear, reason.to_owned()));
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
        let Some(finding) = findings.iter().map(|&(finding, _)| finding).min() else {
            return Self { finding: Finding::Unclear, reason: "no row was timed in both runs".to_owned() };
        };
        let reasons = findings.into_iter().filter(|found| found.0 == finding).map(|(_, reason)| reason);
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
        match self.finding {
            Finding::Fail => Err(Failure::wrong(&self.reason)),
            Finding::Unclear => {
                Err(Failure::cannot_tell(format_args!("A slowdown cannot be ruled out: {}", self.reason)))
            }
            Finding::Pass => Ok(()),
        }
    }
}

impl Evidence {
    /// `None` for a row that the first run makes no claim about.
    fn finding(&self) -> Option<(Finding, String)> {
        let (finding, fact) = match (self.first, self.later, self.change) {
            (_, Some(Status::Wrong), _) => (Finding::Fail, "gave a wrong count".to_owned()),
            (_, Some(Status::Crashed), _) => (Finding::Fail, "crashed".to_owned()),
            (_, Some(Status::Ambiguous), _) => (Finding::Unclear, "needs an --answer".to_owned()),
            (_, _, Some(Change { verdict: Verdict::Slower, growth, .. })) => {
                (Finding::Fail, format!("is slower ({:+.0} %)", 100.0 * growth))
            }
            (_, _, Some(Change { may_be_slower: false, .. })) => return Some((Finding::Pass, String::new())),
            (_, _, Some(Change { doubt, .. })) => {
                let doubt = doubt.unwrap_or_default();
                (Finding::Unclear, format!("is unclear ({doubt}), so time both on a quiet machine with more --runs"))
            }
            (None | Some(Status::Skipped), ..) => return None,
            (Some(_), ..) => (Finding::Unclear, "was not timed in both runs".to_owned()),
        };
        Some((finding, format!("{} {fact}", self.row)))
    }
}
