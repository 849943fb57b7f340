//! Finds the file whose engine and plan a count must go on with: its own checkpoint, or else a shard beside it.

use std::path::{Path, PathBuf};

use super::format::{Contents, Header};
use super::shard::Shard;
use super::{Warn, store};
use crate::Counter;
use crate::count::problem::Problem;

impl Counter<'_> {
    /// Takes the engine and the plan that are still open from a checkpoint, or from the shards beside a new one.
    ///
    /// [`Checkpoint::open`](super::Checkpoint::open) does this by itself. Call it to see the [settings](Self::settings)
    /// or an estimate of that count beforehand. It makes no file and takes no lock.
    pub fn for_checkpoint(self, path: impl AsRef<Path>, shard: Shard) -> Self {
        let method = precedent(path.as_ref(), &self, shard, &drop).map(|(_, header)| header.method());
        self.defaulting_to(method)
    }
}

/// The file to follow, and its header. A file that cannot be read is no evidence, and no reason to refuse a count.
pub(super) fn precedent(path: &Path, counter: &Counter<'_>, shard: Shard, warn: Warn<'_>) -> Option<(PathBuf, Header)> {
    let problem = counter.problem().ok()?;
    match header_of(path) {
        Some(header) => (header.problem == problem).then(|| (path.to_owned(), header)),
        None if shard == Shard::WHOLE => None,
        None => shard_to_follow(path, counter, &problem, warn),
    }
}

fn header_of(path: &Path) -> Option<Header> {
    Some(Contents::parse(&store::read_start(path)?).ok()?.header)
}

/// One of the shards of a problem in the folder of `path`, if all that the counter's choices allow have one method.
fn shard_to_follow(path: &Path, counter: &Counter<'_>, problem: &Problem, warn: Warn<'_>) -> Option<(PathBuf, Header)> {
    let (engine, plan) = counter.choices();
    if engine.is_some() && plan.is_some() {
        return None;
    }
    let files = store::files_in(std::path::absolute(path).ok()?.parent()?).ok()?;
    let mut shards = files.into_iter().filter_map(|file| {
        let header = header_of(&file)?;
        let is_like = header.problem == *problem
            && engine.is_none_or(|engine| engine == header.engine)
            && plan.is_none_or(|plan| plan == header.plan);
        (is_like && header.shard != Shard::WHOLE).then_some((file, header))
    });
    let (first, ours) = shards.next()?;
    let Some((other, theirs)) = shards.find(|(_, header)| header.method() != ours.method()) else {
        return Some((first, ours));
    };
    let (first, other) = (first.display(), other.display());
    warn(format!("{first} holds {ours}, but {other} holds {theirs}, so this shard follows neither"));
    None
}
