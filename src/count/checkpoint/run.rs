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
use crate::{Count, Counter, Error, Settings, Stats};

/// A count and the locked file that it is saved in.
pub struct Checkpoint<'a> {
    task: Task<'a>,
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
    if let [first, others @ ..] = &damaged[..] {
        let path = path.display();
        let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        warn(format!(
            "{path} is damaged on line {first}{others}; the work recorded there is not believed, and counts as not done"
        ));
    }
    Ok(ledger)
}

impl<'a> Checkpoint<'a> {
    /// Opens or makes the file for a shard of this count, and writes nothing into it yet.
    ///
    /// Where the counter leaves the engine or the plan open, the file decides.
    ///
    /// # Errors
    /// The file is in use, belongs to another count, or cannot be read.
    pub fn open(
        path: impl AsRef<Path>,
        counter: &Counter<'a>,
        shard: Shard,
        warn: &dyn Fn(String),
    ) -> Result<Self, CheckpointError> {
        let path = path.as_ref();
        let mut task = counter.task()?;
        let unusable = |why| CheckpointError::Unusable(path.to_owned(), why);
        if !task.variation.is_usual() {
            return Err(unusable("cannot hold a count with a chosen split or symmetry; leave those out".to_owned()));
        }
        let (store, bytes) = Store::open(path, warn)?;
        // An empty file is one that was made for the purpose, or by a count that was killed before its first save.
        let contents = (!bytes.is_empty()).then(|| Contents::parse(&bytes)).transpose().map_err(unusable)?;
        if let Some(Contents { header, .. }) = &contents
            && header.problem == task.problem
        {
            task = counter.task_like(header.engine, header.plan)?;
        }
        let plan = task.make_plan()?;
        let header = Header { problem: task.problem, engine: task.engine, plan: task.plan, units: plan.units(), shard };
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
        Ok(Self { task, store, header, plan, ledger })
    }

    /// What the count runs with.
    pub fn settings(&self) -> Settings {
        self.task.settings()
    }

    /// How the work since the file was opened has been spread, if [`Counter::stats`] asked for that.
    pub fn stats(&self) -> Option<Stats> {
        self.task.stats()
    }

    /// Whether the file holds all of the work, as opposed to there being none to do.
    pub fn is_finished(&self) -> bool {
        self.ledger.todo().is_empty() && self.ledger.pieces().next().is_some()
    }

    /// The share of the estimated work that the file holds.
    pub fn fraction_done(&self) -> f64 {
        let left: f64 = self.ledger.todo().iter().map(|units| self.plan.work(units)).sum();
        self.work_done() / (self.work_done() + left).max(f64::MIN_POSITIVE)
    }

    fn work_done(&self) -> f64 {
        self.ledger.pieces().fold(0.0, |work, piece| work + self.plan.work(&piece.units))
    }

    /// Does the rest of the work. One of several shards gives `None`, since its sum must never pass for a count.
    ///
    /// # Errors
    /// The count was cancelled or failed a check, or the file could not be saved.
    pub fn run(&mut self, save_every: Duration) -> Result<Option<Count>, CheckpointError> {
        let twelfths = self.finish(save_every)?;
        Ok((self.header.shard == Shard::WHOLE).then(|| self.task.conclude(twelfths)).transpose()?)
    }

    /// Does the rest of the work, and returns the twelfths of all of it.
    ///
    /// It saves at the start, then at each interval, and at the end, however the count ends. A failed save stops it.
    pub(super) fn finish(&mut self, interval: Duration) -> Result<u128, CheckpointError> {
        if self.is_finished() {
            return Ok(self.ledger.twelfths());
        }
        let (todo, earlier_work) = (self.ledger.todo(), self.work_done());
        // A count that is refused must leave the file free for another engine.
        self.task.driver.threads_for(&*self.plan, &todo)?;
        let Self { task, store, header, plan, ledger } = self;
        let task = &*task;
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
