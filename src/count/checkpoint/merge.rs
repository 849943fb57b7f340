//! Audits a count's checkpoints, and sums them once they are proved to cover its plan exactly once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::format::{self, Header, Section};
use super::ledger::Ledger;
use super::{CheckpointError, Warn, part, store};
use crate::count::driver::Stretch;
use crate::count::plan::Plan;
use crate::count::threads::{lock, units_in};
use crate::count::verdict::Sum;
use crate::{Count, Counter, Error, Settings};

struct ShardFile {
    path: PathBuf,
    ledger: Ledger,
}

/// The checkpoints of one count's shards, read in order to be checked and summed.
pub struct Merger<'a> {
    /// Of the first file.
    header: Header,
    plan: Box<dyn Plan>,
    /// By shard number.
    files: BTreeMap<usize, ShardFile>,
    /// The finished second counts in every file that was read, even one that is ignored as a copy.
    second_sums: Vec<Sum>,
    counter: Counter<'a>,
}

/// What [`Merger::recheck`] counted again. A piece is one record of a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recheck {
    /// The pieces that were counted again, all with the same result.
    pub checked: usize,
    /// The pieces that the files hold.
    pub pieces: usize,
}

impl<'a> Merger<'a> {
    /// Reads checkpoint files, and the checkpoints in folders. `warn` hears of damage and of files that are passed over.
    ///
    /// # Errors
    /// There is no checkpoint, one cannot be read, they belong to different counts, or two disagree.
    pub fn read(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        warn: impl Fn(String),
    ) -> Result<Self, CheckpointError> {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let mut merger: Option<Self> = None;
        for path in &paths {
            for file in if path.is_dir() { store::files_in(path)? } else { vec![path.clone()] } {
                if let [count, verifications @ ..] = &read_file(&file, file == *path, &warn)?[..] {
                    merger.get_or_insert_with(|| Self::new(count.header)).add(count, verifications, &warn)?;
                }
            }
        }
        merger.ok_or(CheckpointError::NoCheckpoint(paths))
    }

    fn new(header: Header) -> Self {
        let problem = header.problem;
        let counter = Counter::new(problem.n()).for_saved(problem, header.method).unique(problem.is_empty_board());
        Self { header, plan: header.make_plan(), files: BTreeMap::new(), second_sums: Vec::new(), counter }
    }

    /// Adds the sections of one file.
    fn add(&mut self, count: &Section, verifications: &[Section], warn: Warn<'_>) -> Result<(), CheckpointError> {
        let (header, ours, path) = (count.header, self.header, count.path.clone());
        if (header.problem, header.method.engine, header.shard.of) != (ours.problem, ours.method.engine, ours.shard.of)
        {
            let why = format!("belongs to {header}, but the first file to {ours}; merge one count at a time");
            return Err(CheckpointError::Unusable(path, why));
        }
        if let Some(first) = self.files.values().next().filter(|_| header.method != ours.method) {
            let plans = [(first.path.clone(), ours.method.plan), (path, header.method.plan)];
            return Err(CheckpointError::MixedPlans(plans));
        }
        self.second_sums.extend(part::second_sums(verifications, &header.problem, warn)?);
        let mut file = ShardFile { ledger: count.ledger(&*self.plan, warn)?, path };
        let Some(kept) = self.files.get_mut(&header.shard.number) else {
            self.files.insert(header.shard.number, file);
            return Ok(());
        };
        if let Some(units) = kept.ledger.disagreement(&file.ledger) {
            let (first, second) = (kept.path.display(), file.path.display());
            return Err(CheckpointError::Disagreement(format!("{first} and {second} disagree about units {units:?}")));
        }
        if units_in(&file.ledger.todo()) < units_in(&kept.ledger.todo()) {
            std::mem::swap(kept, &mut file);
        }
        let why = match kept.path == file.path {
            true => "it has already been read".to_owned(),
            false => format!("{} holds shard {} too", kept.path.display(), header.shard),
        };
        warn(format!("{} is ignored: {why}", file.path.display()));
        Ok(())
    }

    /// Changes how the checks run, as in `merger.configure(|counter| counter.threads(4))`.
    ///
    /// The board, the engine and the plan always remain those of the files.
    #[must_use]
    pub fn configure(self, change: impl FnOnce(Counter<'a>) -> Counter<'a>) -> Self {
        Self { counter: change(self.counter).for_saved(self.header.problem, self.header.method), ..self }
    }

    /// The size, engine and plan of the files, and what the checks run with.
    ///
    /// # Errors
    /// A setting from [`Merger::configure`] cannot be met.
    pub fn settings(&self) -> Result<Settings, Error> {
        self.counter.settings()
    }

    /// The count, once the files are proved to cover its plan exactly once.
    ///
    /// It must agree with every finished second count in the files. An empty board's count is also compared with the
    /// published one, and must meet the mod-8 identity, which gives [`Count::unique`]. On the largest boards that takes
    /// many minutes, and `merger.configure(|counter| counter.unique(false))` leaves it out.
    ///
    /// # Errors
    /// Shards are missing or unfinished, or the count fails a check.
    pub fn total(&self) -> Result<Count, CheckpointError> {
        let missing = self.missing();
        if !missing.is_empty() {
            return Err(CheckpointError::Incomplete(missing));
        }
        let task = self.counter.task()?;
        Ok(task.verify(task.conclude(self.twelfths()?, &self.second_sums)?)?)
    }

    /// The shards that the count is cut into.
    pub fn shards(&self) -> usize {
        self.header.shard.of
    }

    /// The numbers of the shards that are missing or unfinished.
    pub fn missing(&self) -> Vec<usize> {
        let is_finished = |number| self.files.get(&number).is_some_and(|file| file.ledger.todo().is_empty());
        (1..=self.shards()).filter(|&number| !is_finished(number)).collect()
    }

    /// Every recorded piece and its file, in the order of their units.
    fn pieces(&self) -> Vec<(&Stretch, &Path)> {
        let pieces = self.files.values().flat_map(|file| file.ledger.pieces().map(|piece| (piece, &*file.path)));
        let mut pieces: Vec<_> = pieces.collect();
        pieces.sort_by_key(|(piece, _)| piece.units.start);
        pieces
    }

    /// The twelfths of the whole plan. It fails unless the pieces cover the plan exactly once, whatever the shards say.
    fn twelfths(&self) -> Result<u128, Error> {
        let follow = |next, (piece, _): &(&Stretch, &Path)| (piece.units.start == next).then_some(piece.units.end);
        match self.pieces().iter().try_fold(0, follow) == Some(self.plan.units()) {
            true => Ok(self.files.values().map(|file| file.ledger.twelfths()).sum()),
            false => Err(Error::WrongCount("the files do not cover the plan exactly once".to_owned())),
        }
    }

    /// Counts a random `share` of the recorded pieces again, from 0 to 1, rounded up to whole pieces.
    ///
    /// # Errors
    /// A piece comes out differently, or the counting failed.
    pub fn recheck(&self, share: f64) -> Result<Recheck, CheckpointError> {
        let driver = self.counter.task()?.driver;
        let pieces = self.pieces();
        let mut sample =
            fastrand::choose_multiple(pieces.iter(), (pieces.len() as f64 * share.min(1.0)).ceil() as usize);
        sample.sort_by_key(|(piece, _)| piece.units.start);
        let todo: Vec<_> = sample.iter().map(|(piece, _)| piece.units.clone()).collect();
        let sums = Mutex::new(vec![0; todo.len()]);
        driver.sum_part(&*self.plan, &todo, 0.0, &|stretch| {
            let piece = todo.partition_point(|units| units.end <= stretch.units.start);
            lock(&sums)[piece] += stretch.twelfths;
        })?;
        for ((piece, path), sum) in sample.iter().zip(lock(&sums).drain(..)) {
            if piece.twelfths != sum {
                let (path, Stretch { units, twelfths }) = (path.display(), piece);
                let why = format!("{path} gives units {units:?} as {twelfths} twelfths, but here they come to {sum}");
                return Err(CheckpointError::Disagreement(why));
            }
        }
        Ok(Recheck { checked: sample.len(), pieces: pieces.len() })
    }
}

/// A file's sections, or none if it is passed over. A file that `was_named` must be a checkpoint, or empty.
fn read_file(path: &Path, was_named: bool, warn: Warn<'_>) -> Result<Vec<Section>, CheckpointError> {
    let bytes = store::read(path, store::MOST_BYTES)?;
    if bytes.is_empty() {
        warn(format!("{} is empty, and is passed over", path.display()));
    } else if was_named || format::is_checkpoint(&bytes) {
        return format::sections(path, &bytes);
    } else if path.extension().is_some_and(|extension| extension == "ckpt") {
        warn(format!("{} is damaged or no checkpoint, and is passed over", path.display()));
    }
    Ok(Vec::new())
}
