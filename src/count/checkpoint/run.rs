//! Counts with a checkpoint: resumes from it, and saves to it as the work goes.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::format::{Contents, Header};
use super::ledger::Ledger;
use super::shard::Shard;
use super::store::Store;
use super::{CheckpointError, Warn};
use crate::count::counter::Task;
use crate::count::driver::Stretch;
use crate::count::plan::Plan;
use crate::{Error, ranges};

/// A count and the locked file that it is saved in.
pub(crate) struct Checkpoint {
    store: Store,
    header: Header,
    plan: Box<dyn Plan>,
    ledger: Ledger,
}

/// Reads a file's records, and warns of those that are damaged.
pub(super) fn load(
    path: &Path,
    contents: &Contents,
    plan: &dyn Plan,
    warn: Warn<'_>,
) -> Result<Ledger, CheckpointError> {
    let (ledger, damaged) = contents.ledger(plan).map_err(|why| CheckpointError::Unusable(path.to_owned(), why))?;
    if !damaged.is_empty() {
        let (path, lines) = (path.display(), ranges::write(&damaged));
        warn(format!(
            "{path} is damaged on line {lines}; the work recorded there is not believed, and counts as not done"
        ));
    }
    Ok(ledger)
}

impl Checkpoint {
    /// Opens the file for `task`, and writes nothing into it yet. With `any_engine`, the file sets the task's engine.
    pub(crate) fn open(
        path: &Path,
        task: &mut Task<'_>,
        any_engine: bool,
        shard: Shard,
        warn: Warn<'_>,
    ) -> Result<Self, CheckpointError> {
        let unusable = |why| CheckpointError::Unusable(path.to_owned(), why);
        let (store, bytes) = Store::open(path, warn)?;
        // An empty file is one that was made for the purpose, or by a count that was killed before its first save.
        let contents = (!bytes.is_empty()).then(|| Contents::parse(&bytes)).transpose().map_err(unusable)?;
        if let Some(Contents { header, .. }) = &contents
            && any_engine
            && header.problem == task.problem
        {
            task.engine = header.engine;
        }
        let plan = task.engine.plan(&task.problem)?;
        let header = Header { problem: task.problem, engine: task.engine, units: plan.units(), shard };
        let ledger = match &contents {
            None => Ledger::new(shard.units(&*plan)),
            Some(contents) if (Header { units: header.units, ..contents.header }) == header => {
                load(path, contents, &*plan, warn)?
            }
            Some(other) => {
                let other = other.header;
                return Err(unusable(format!(
                    "belongs to {other}, not to {header}; repeat that command, or name another file"
                )));
            }
        };
        Ok(Self { store, header, plan, ledger })
    }

    /// Whether the file holds all of the work, as opposed to there being none to do.
    pub(crate) fn is_finished(&self) -> bool {
        self.ledger.todo().is_empty() && self.ledger.pieces().next().is_some()
    }

    /// The share of the estimated work that the file holds.
    pub(crate) fn fraction_done(&self) -> f64 {
        let left: f64 = self.ledger.todo().iter().map(|units| self.plan.work(units)).sum();
        self.work_done() / (self.work_done() + left).max(f64::MIN_POSITIVE)
    }

    fn work_done(&self) -> f64 {
        self.ledger.pieces().fold(0.0, |work, piece| work + self.plan.work(&piece.units))
    }

    /// Does the rest of the work, and returns the twelfths of all of it.
    ///
    /// It saves at the start, then at each interval, and at the end, however the count ends. A failed save stops it.
    pub(crate) fn finish(&mut self, task: &Task<'_>, interval: Duration) -> Result<u128, CheckpointError> {
        if self.is_finished() {
            return Ok(self.ledger.twelfths());
        }
        let (todo, earlier_work) = (self.ledger.todo(), self.work_done());
        // A count that is refused must leave the file free for another engine.
        task.driver.threads_for(&*self.plan, &todo)?;
        let Self { store, header, plan, ledger } = self;
        let ledger = Mutex::new(ledger);
        let lock = || ledger.lock().unwrap_or_else(PoisonError::into_inner);
        let mut save = || {
            let snapshot = lock().clone();
            store.save(&header.text(&snapshot))
        };
        save()?;
        let counted = std::thread::scope(|scope| -> Result<_, CheckpointError> {
            let (counting, is_over) = mpsc::channel::<()>();
            let save = &mut save;
            let saver = std::thread::Builder::new().spawn_scoped(scope, move || {
                while is_over.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                    save().inspect_err(|_| task.driver.cancel.cancel())?;
                }
                Ok::<(), CheckpointError>(())
            });
            let saver = saver.map_err(|error| Error::ThreadStart(error.to_string()))?;
            let counted =
                task.driver.sum_part(&**plan, &todo, earlier_work, &|stretch: &Stretch| lock().record(stretch));
            drop(counting);
            saver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| counted)
        })?;
        save()?;
        counted?;
        Ok(lock().twelfths())
    }
}
