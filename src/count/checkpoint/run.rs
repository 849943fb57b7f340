//! Counts with a checkpoint: resumes from it, and saves to it as the work goes.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::CheckpointError;
use super::format::{self, Role, Section};
use super::part::{Part, second_sums};
use super::shard::Shard;
use super::store::Store;
use crate::count::driver::Driver;
use crate::count::estimate::Budget;
use crate::count::task::Task;
use crate::count::threads::lock;
use crate::count::verdict::Sum;
use crate::{Count, Counter, Error, Estimate, Settings, Stats};

/// A count, and the file that it is saved in. The file is locked until this is dropped.
///
/// While one thread is in [`Checkpoint::run`], another can follow it or call [`Checkpoint::save`].
pub struct Checkpoint<'a> {
    task: Task<'a>,
    followed: Option<PathBuf>,
    count: Part,
    verification: Option<Part>,
    /// The file's verifications by other methods, which are kept as they are.
    other_sections: Vec<Section>,
    /// Of those that are finished.
    other_sums: Vec<Sum>,
    store: Mutex<Store>,
    /// Held during a run, because two at once would count the same units.
    running: Mutex<()>,
    warn: Box<dyn Fn(String) + Send + Sync + 'a>,
}

impl<'a> Checkpoint<'a> {
    /// Opens or makes the file for a shard of this count, and writes nothing into it yet.
    ///
    /// Where the counter leaves the engine or the plan open, the file decides. A new shard [follows](Self::followed) the
    /// shards beside it. `warn` hears of trouble that the count can go on from, such as a damaged record.
    ///
    /// # Errors
    /// A setting cannot be met, or the file is in use, belongs to another count, or cannot be read.
    pub fn open(
        path: impl AsRef<Path>,
        counter: &Counter<'a>,
        shard: Shard,
        warn: impl Fn(String) + Send + Sync + 'a,
    ) -> Result<Self, CheckpointError> {
        let path = path.as_ref();
        let unusable = |why: &str| CheckpointError::Unusable(path.to_owned(), why.to_owned());
        let mut counter = counter.clone();
        let followed = counter.follow(path, shard, &warn).filter(|file| file != path);
        let mut task = counter.task()?;
        if !task.variation.is_usual() {
            return Err(unusable("cannot hold a count with a chosen split or symmetry; leave those out"));
        }
        if task.second.is_some() && shard != Shard::WHOLE {
            return Err(unusable("is to hold one shard, and only a whole count can be verified"));
        }

        let (store, bytes) = Store::open(path, &warn)?;
        let mut other_sections = format::sections(path, &bytes)?;
        let saved = (!other_sections.is_empty()).then(|| other_sections.remove(0));
        let count = Part::open(Role::Count, &task, shard, saved, &warn)?;
        let begun = take_verification(&mut task, &mut other_sections);
        let verification =
            task.verifier(None).map(|task| Part::open(Role::Verify, &task, shard, begun, &warn)).transpose()?;
        let other_sums = second_sums(&other_sections, &task.problem, &warn)?;
        let (store, running, warn) = (Mutex::new(store), Mutex::new(()), Box::new(warn));
        Ok(Self { task, followed, count, verification, other_sections, other_sums, store, running, warn })
    }

    /// What the count runs with.
    pub fn settings(&self) -> Settings {
        self.task.settings()
    }

    /// The shard from which this new one took its engine and plan, if it did.
    ///
    /// It does so where its folder holds shards of the same board, all of one engine and plan. So a count that an older
    /// release began goes on as it began. An engine or a plan that the counter chooses wins.
    pub fn followed(&self) -> Option<&Path> {
        self.followed.as_deref()
    }

    /// How the work since the file was opened has been spread, if [`Counter::stats`] asked for that.
    pub fn stats(&self) -> Option<Stats> {
        self.task.stats()
    }

    /// Whether the work is all recorded, the verification included, so that a run would count nothing.
    pub fn is_finished(&self) -> bool {
        self.count.is_finished() && self.verification.as_ref().is_none_or(Part::is_finished)
    }

    /// The share of the first count's estimated work that is done, from 0 to 1.
    pub fn fraction_done(&self) -> f64 {
        self.count.fraction_done()
    }

    /// The share of the second count that is done, if [`Counter::verify_with`] asked for one.
    pub fn fraction_verified(&self) -> Option<f64> {
        self.verification.as_ref().map(Part::fraction_done)
    }

    /// As [`Counter::estimate_verification`], for the part of the second count that is not done yet.
    ///
    /// # Errors
    /// The second count would not fit in memory, or the sampling was cancelled.
    pub fn estimate_verification(&self) -> Result<Option<Estimate>, Error> {
        let estimate =
            |part: &Part| self.task.driver.estimate(&*part.header.make_plan(), &part.todo(), Budget::InProportion);
        self.verification.as_ref().map(estimate).transpose()
    }

    /// Saves what is done so far. A run does this by itself; call it for a save in between.
    ///
    /// # Errors
    /// The file could not be saved. It then holds what it held before.
    pub fn save(&self) -> Result<(), CheckpointError> {
        // The lock is taken first, so that an older text never replaces a newer one.
        let mut store = lock(&self.store);
        let mut text = self.count.text();
        text.extend(self.other_sections.iter().map(|section| section.text.as_str()));
        text.extend(self.verification.iter().filter(|part| part.is_begun()).map(Part::text));
        store.save(&text)
    }

    /// Does the rest of the work. It saves at the start, at each interval, and at the end, however the count ends.
    ///
    /// One of several shards gives `None`, since its sum must never pass for a count. A [`Merger`](super::Merger) sums
    /// the shards.
    ///
    /// # Errors
    /// The count was cancelled or failed a check, or a save failed, which stops it. If the count was finished by then,
    /// it is in [`CheckpointError::Unsaved`]. Any finished second count in the file is one of the checks, also where
    /// the counter asks for none.
    pub fn run(&self, save_every: Duration) -> Result<Option<Count>, CheckpointError> {
        let _running = lock(&self.running);
        let was_finished = self.count.is_finished();
        let saved = self.finish(&self.count, &self.task.driver, save_every);
        let Some(sum) = self.count.sum().filter(|_| self.count.header.shard == Shard::WHOLE) else {
            return saved.map(|()| None);
        };
        let others: Vec<_> =
            self.other_sums.iter().copied().chain(self.verification.as_ref().and_then(Part::sum)).collect();
        let count = self.task.conclude(sum.twelfths, &others)?;
        let verifier = self.task.verifier(Some(count.solutions));
        let (Some(part), Some(verifier), Ok(())) = (&self.verification, verifier, &saved) else {
            return with_result(count, saved);
        };

        let saved = match (was_finished && !part.is_finished()).then(|| self.save()) {
            // A finished file is often kept read-only, and that is no reason to refuse to verify it.
            Some(Err(error)) => {
                (self.warn)(format!("{error}. The verification goes on, but cannot be resumed"));
                Ok(part.count(&*part.take_plan(), &verifier.driver)?)
            }
            _ => self.finish(part, &verifier.driver, save_every),
        };
        match part.sum() {
            Some(second) => with_result(verifier.confirm(count, second.twelfths)?, saved),
            None => with_result(count, saved),
        }
    }

    /// Counts the rest of one part, while another thread saves at intervals. It succeeds only if the part is all done.
    fn finish(&self, part: &Part, driver: &Driver<'_>, save_every: Duration) -> Result<(), CheckpointError> {
        if part.is_finished() {
            return Ok(());
        }
        let plan = part.take_plan();
        // A count that is refused must leave the file free for another engine.
        driver.threads_for(&*plan, &part.todo())?;
        self.save()?;
        // A failed save must stop this count without throwing the caller's own switch.
        let driver = &Driver { cancel: driver.cancel.child(), ..driver.clone() };
        let counted = std::thread::scope(|scope| -> Result<_, CheckpointError> {
            let (counting, is_over) = mpsc::channel::<()>();
            let saver = std::thread::Builder::new().spawn_scoped(scope, move || {
                while is_over.recv_timeout(save_every) == Err(RecvTimeoutError::Timeout) {
                    self.save().inspect_err(|_| driver.cancel.cancel())?;
                }
                Ok::<(), CheckpointError>(())
            });
            let saver = saver.map_err(|error| Error::ThreadStart(error.to_string()))?;
            let counted = part.count(&*plan, driver);
            drop(counting);
            saver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| counted)
        })?;
        self.save()?;
        Ok(counted?)
    }
}

/// A finished count, which a failed save must not throw away.
fn with_result(count: Count, saved: Result<(), CheckpointError>) -> Result<Option<Count>, CheckpointError> {
    match saved {
        Ok(()) => Ok(Some(count)),
        Err(error @ CheckpointError::Count(_)) => Err(error),
        Err(cause) => Err(CheckpointError::Unsaved { count: Box::new(count), cause: Box::new(cause) }),
    }
}

/// Takes out a second count that the file has begun with the task's second engine. It goes on under its own plan.
fn take_verification(task: &mut Task<'_>, sections: &mut Vec<Section>) -> Option<Section> {
    let wanted = (task.problem, task.second?.engine, Shard::WHOLE);
    let fits = |Section { header, .. }: &Section| {
        (header.problem, header.method.engine, header.shard) == wanted && header.method != task.method
    };
    let begun = sections.remove(sections.iter().position(fits)?);
    task.second = Some(begun.header.method);
    Some(begun)
}
