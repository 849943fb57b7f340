//! Audits a count's checkpoints, and sums them once they are proved to cover its plan exactly once.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::format::{Contents, Header, is_checkpoint};
use super::ledger::Ledger;
use super::{CheckpointError, Warn, run, store};
use crate::count::driver::Stretch;
use crate::count::plan::Plan;
use crate::{Count, Counter, Error};

struct ShardFile {
    path: PathBuf,
    ledger: Ledger,
}

/// The files of one count.
pub struct Merger {
    /// Of the first file.
    header: Header,
    plan: Box<dyn Plan>,
    /// By shard number.
    files: BTreeMap<usize, ShardFile>,
}

impl Merger {
    /// Reads files, and the checkpoints in folders. There must be at least one path.
    pub fn read(paths: &[PathBuf], warn: &dyn Fn(String)) -> Result<Self, CheckpointError> {
        let mut merger: Option<Self> = None;
        for path in paths {
            for file in if path.is_dir() { files_in(path)? } else { vec![path.clone()] } {
                let bytes = store::read(&file)?;
                if bytes.is_empty() {
                    warn(format!("{} is empty, and is passed over", file.display()));
                } else if file == *path || is_checkpoint(&bytes) {
                    let contents =
                        Contents::parse(&bytes).map_err(|why| CheckpointError::Unusable(file.clone(), why))?;
                    let header = contents.header;
                    let merger = match &mut merger {
                        Some(merger) => merger,
                        none => none.insert(Self {
                            header,
                            plan: header.engine.plan(header.plan, &header.problem)?,
                            files: BTreeMap::new(),
                        }),
                    };
                    merger.add(file, &contents, warn)?;
                } else if file.extension().is_some_and(|extension| extension == "ckpt") {
                    warn(format!("{} is damaged or no checkpoint, and is passed over", file.display()));
                }
            }
        }
        merger.ok_or_else(|| CheckpointError::Unusable(paths[0].clone(), "holds no checkpoint".to_owned()))
    }

    fn add(&mut self, path: PathBuf, contents: &Contents, warn: Warn<'_>) -> Result<(), CheckpointError> {
        let (header, ours) = (contents.header, self.header);
        if (header.problem, header.engine, header.plan, header.shard.of)
            != (ours.problem, ours.engine, ours.plan, ours.shard.of)
        {
            let why = format!("belongs to {header}, but the first file to {ours}; merge one count at a time");
            return Err(CheckpointError::Unusable(path, why));
        }
        let mut file = ShardFile { ledger: run::load(&path, contents, &*self.plan, warn)?, path };
        match self.files.entry(header.shard.number) {
            Entry::Vacant(place) => drop(place.insert(file)),
            Entry::Occupied(mut kept) => {
                let (kept, units_left) = (kept.get_mut(), |file: &ShardFile| -> u64 {
                    file.ledger.todo().iter().map(|units| units.end - units.start).sum()
                });
                if let Some(units) = kept.ledger.disagreement(&file.ledger) {
                    let (first, second) = (kept.path.display(), file.path.display());
                    return Err(CheckpointError::Disagreement(format!(
                        "{first} and {second} disagree about units {units:?}"
                    )));
                }
                if units_left(&file) < units_left(kept) {
                    std::mem::swap(kept, &mut file);
                }
                let why = match kept.path == file.path {
                    true => "it has already been read".to_owned(),
                    false => format!("{} holds shard {} too", kept.path.display(), header.shard),
                };
                warn(format!("{} is ignored: {why}", file.path.display()));
            }
        }
        Ok(())
    }

    /// A counter for the files' board, engine and plan, on which to choose threads for the checks.
    pub fn counter<'a>(&self) -> Counter<'a> {
        Counter::from_problem(self.header.problem).engine(self.header.engine).plan(self.header.plan)
    }

    /// The checked total. `counter` comes from [`Merger::counter`].
    pub fn total(&self, counter: &Counter<'_>) -> Result<Count, Error> {
        counter.task()?.conclude(self.twelfths()?)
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
    pub(super) fn twelfths(&self) -> Result<u128, Error> {
        let follow = |next, (piece, _): &(&Stretch, &Path)| (piece.units.start == next).then_some(piece.units.end);
        match self.pieces().iter().try_fold(0, follow) == Some(self.plan.units()) {
            true => Ok(self.files.values().map(|file| file.ledger.twelfths()).sum()),
            false => Err(Error::WrongCount("the files do not cover the plan exactly once".to_owned())),
        }
    }

    /// Recomputes a random `share` of the pieces, at least one, and returns how many of how many that was.
    pub fn recheck(&self, counter: &Counter<'_>, share: f64) -> Result<(usize, usize), CheckpointError> {
        let driver = counter.task()?.driver;
        let pieces = self.pieces();
        let mut sample = fastrand::choose_multiple(pieces.iter(), (pieces.len() as f64 * share).ceil() as usize);
        sample.sort_by_key(|(piece, _)| piece.units.start);
        let todo: Vec<_> = sample.iter().map(|(piece, _)| piece.units.clone()).collect();
        let sums = Mutex::new(vec![0; todo.len()]);
        driver.sum_part(&*self.plan, &todo, 0.0, &|stretch| {
            let piece = todo.partition_point(|units| units.end <= stretch.units.start);
            sums.lock().unwrap_or_else(PoisonError::into_inner)[piece] += stretch.twelfths;
        })?;
        for ((piece, path), sum) in sample.iter().zip(sums.into_inner().unwrap_or_else(PoisonError::into_inner)) {
            if piece.twelfths != sum {
                let (path, Stretch { units, twelfths }) = (path.display(), piece);
                return Err(CheckpointError::Disagreement(format!(
                    "{path} gives units {units:?} as {twelfths} twelfths, but here they come to {sum}"
                )));
            }
        }
        Ok((sample.len(), pieces.len()))
    }
}

/// The plain files in a folder, by name, except hidden ones.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>, CheckpointError> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.map_err(|error| CheckpointError::Read(folder.to_owned(), error))?;
    let visible = entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files: Vec<_> = visible.map(fs::DirEntry::path).filter(|path| path.is_file()).collect();
    files.sort();
    Ok(files)
}
