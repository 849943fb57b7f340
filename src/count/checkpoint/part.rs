//! One count in a checkpoint: the first, or the second that verifies it.

use std::ops::Range;
use std::sync::Mutex;

use super::format::{Header, Role, Section};
use super::ledger::Ledger;
use super::shard::Shard;
use super::{CheckpointError, Warn};
use crate::Error;
use crate::count::driver::{Driver, Stretch};
use crate::count::plan::Plan;
use crate::count::problem::Problem;
use crate::count::task::Task;
use crate::count::threads::lock;
use crate::count::verdict::Sum;

/// The sums of those of a file's second counts that are finished, and are of the whole `problem`.
pub(super) fn second_sums(counts: &[Section], problem: &Problem, warn: Warn<'_>) -> Result<Vec<Sum>, CheckpointError> {
    let mut sums = Vec::new();
    for section @ Section { header, .. } in counts {
        if (header.problem, header.shard) == (*problem, Shard::WHOLE) {
            let ledger = section.ledger(&*header.make_plan(), warn)?;
            sums.extend(ledger.total().map(|twelfths| Sum { method: header.method, twelfths }));
        }
    }
    Ok(sums)
}

/// A count's header, and what has been done of it. Any thread can read it while others count.
pub(super) struct Part {
    pub(super) header: Header,
    /// The estimated work of the whole shard.
    work: f64,
    done: Mutex<Done>,
    /// Until a run takes it. A plan that has run can hold much memory, which the next count needs.
    plan: Mutex<Option<Box<dyn Plan>>>,
}

struct Done {
    ledger: Ledger,
    work: f64,
}

impl Part {
    /// A shard of the task's count, which goes on from the section that the file has `saved` for it, if any.
    pub(super) fn open(
        role: Role,
        task: &Task<'_>,
        shard: Shard,
        saved: Option<Section>,
        warn: Warn<'_>,
    ) -> Result<Self, CheckpointError> {
        let plan = task.make_plan()?;
        let header = Header { role, problem: task.problem, method: task.method, units: plan.units(), shard };
        let ledger = match saved {
            None => Ledger::of_shard(shard, &*plan),
            Some(saved) if (Header { units: header.units, ..saved.header }) == header => saved.ledger(&*plan, warn)?,
            Some(Section { header: other, path, .. }) => {
                let why = format!("belongs to {other}, not to {header}; repeat that command, or name another file");
                return Err(CheckpointError::Unusable(path, why));
            }
        };
        let work_done = ledger.pieces().fold(0.0, |work, piece| work + plan.work(&piece.units));
        let work = work_done + plan.total_work(&ledger.todo());
        Ok(Self { header, work, done: Mutex::new(Done { ledger, work: work_done }), plan: Mutex::new(Some(plan)) })
    }

    pub(super) fn todo(&self) -> Vec<Range<u64>> {
        lock(&self.done).ledger.todo()
    }

    /// Whether all of the work is recorded, as opposed to there being none to do.
    pub(super) fn is_finished(&self) -> bool {
        self.is_begun() && self.todo().is_empty()
    }

    pub(super) fn is_begun(&self) -> bool {
        lock(&self.done).ledger.pieces().next().is_some()
    }

    pub(super) fn fraction_done(&self) -> f64 {
        if self.is_finished() { 1.0 } else { (lock(&self.done).work / self.work.max(f64::MIN_POSITIVE)).min(1.0) }
    }

    /// What the shard came to, once no unit is left to do.
    pub(super) fn sum(&self) -> Option<Sum> {
        lock(&self.done).ledger.total().map(|twelfths| Sum { method: self.header.method, twelfths })
    }

    /// The section that holds this count.
    pub(super) fn text(&self) -> String {
        // The counting threads wait for the copy, and not for the formatting.
        let ledger = lock(&self.done).ledger.clone();
        self.header.text(&ledger)
    }

    pub(super) fn take_plan(&self) -> Box<dyn Plan> {
        lock(&self.plan).take().unwrap_or_else(|| self.header.make_plan())
    }

    /// Counts the units that are left, and records them as they finish.
    pub(super) fn count(&self, plan: &dyn Plan, driver: &Driver<'_>) -> Result<(), Error> {
        let record = |stretch: &Stretch| {
            let work = plan.work(&stretch.units);
            let mut done = lock(&self.done);
            done.ledger.record(stretch);
            done.work += work;
        };
        let earlier_work = lock(&self.done).work;
        driver.sum_part(plan, &self.todo(), earlier_work, &record).map(drop)
    }
}
