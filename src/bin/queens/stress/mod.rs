//! A stress test that names the bad core, even when that core crashes. `docs/stress.md` is its manual.
//!
//! - A [`piece`] of work is a whole count of a small board, or a run of one of the [`kernels`].
//! - The [`schedule`] says which workload runs where, and when.
//! - Each [`worker`] is a [`process`] that is pinned to one CPU. It runs pieces, and sends messages over a [`link`].
//! - The [`supervisor`] does no heavy work, so it is likely to outlive a bad core's mistakes. It checks what the workers
//!   send, retests each [`fault`], and gathers the [`findings`].
//! - The [`report`] holds all the evidence about a run, and the [`verdict`] is what that comes to.
//! - The [`command`] turns flags into [`settings`], and shows and saves what happens.
//! - The [`rack`] sums up saved reports, for `queens compare`.

mod command;
mod fault;
mod findings;
/// The two workloads that are no count of queens. Both know every right answer, so they check themselves.
mod kernels {
    pub(super) mod float;
    pub(super) mod memory;
    #[cfg(test)]
    mod tests;
    pub(super) mod vector;
}
mod link;
mod piece;
mod process;
mod rack;
mod report;
mod schedule;
mod settings;
mod supervisor;
mod verdict;
mod worker;

pub(crate) use self::command::Args;
pub(crate) use self::rack::Rack;
