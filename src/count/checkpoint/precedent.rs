//! Finds the file whose engine and plan a count must go on with: its own checkpoint, or else a shard beside it.

use std::path::{Path, PathBuf};

use super::format::{self, Header};
use super::shard::Shard;
use super::{Warn, store};
use crate::count::problem::Problem;
use crate::{Counter, Engine};

impl Counter<'_> {
    /// Takes the engine and the plan that are still open from a checkpoint, or from the shards beside a new one.
    ///
    /// [`Checkpoint::open`](super::Checkpoint::open) does this by itself. Call it to see the [settings](Self::settings)
    /// or an estimate of that count beforehand. It makes no file and takes no lock.
    pub fn for_checkpoint(mut self, path: impl AsRef<Path>, shard: Shard) -> Self {
        self.follow(path.as_ref(), shard, &drop);
        self
    }

    /// The same, and returns the file. One that cannot be read is no evidence, and no reason to refuse a count.
    pub(super) fn follow(&mut self, path: &Path, shard: Shard, warn: Warn<'_>) -> Option<PathBuf> {
        let problem = self.problem().ok()?;
        let precedent = match header_of(path) {
            Some(header) => (header.problem == problem).then(|| (path.to_owned(), header)),
            None if shard == Shard::WHOLE => None,
            None => shard_to_follow(path, self, &problem, warn),
        };
        self.saved = precedent.as_ref().map(|(_, header)| header.method);
        precedent.map(|(file, _)| file)
    }
}

fn header_of(path: &Path) -> Option<Header> {
    const LONGEST_HEADER: u64 = 1024;
    Some(format::sections(path, &store::read(path, LONGEST_HEADER).ok()?).ok()?.first()?.header)
}

/// One of the shards of a problem in the folder of `path`, if all that the counter's choices allow have one method.
fn shard_to_follow(path: &Path, counter: &Counter<'_>, problem: &Problem, warn: Warn<'_>) -> Option<(PathBuf, Header)> {
    let (engine, plan) = (Some(counter.engine).filter(|&engine| engine != Engine::Auto), counter.plan);
    if engine.is_some() && plan.is_some() {
        return None;
    }
    let files = store::files_in(std::path::absolute(path).ok()?.parent()?).ok()?;
    let mut shards = files.into_iter().filter_map(|file| {
        let header = header_of(&file)?;
        let is_like = header.problem == *problem
            && engine.is_none_or(|engine| engine == header.method.engine)
            && plan.is_none_or(|plan| plan == header.method.plan);
        (is_like && header.shard != Shard::WHOLE).then_some((file, header))
    });
    let (first, ours) = shards.next()?;
    let Some((other, theirs)) = shards.find(|(_, header)| header.method != ours.method) else {
        return Some((first, ours));
    };
    let (first, other) = (first.display(), other.display());
    warn(format!("{first} holds {ours}, but {other} holds {theirs}, so this shard follows neither"));
    None
}
