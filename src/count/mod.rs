//! Counting.
//!
//! An engine ([`backtrack`], [`join`], [`reference`](mod@reference)) only makes a [`plan`] and evaluates its units. The
//! [`driver`] does the rest for all of them: threads, progress, forecasts, statistics and cancellation. A [`Counter`]
//! gathers the caller's choices, and settles them into a [`task`], which runs the plan and checks the result.

pub(crate) mod backtrack;
pub mod checkpoint;
pub(crate) mod counter;
pub(crate) mod driver;
mod engine;
mod error;
mod estimate;
mod exercise;
#[cfg(test)]
mod flips;
#[cfg(test)]
pub(crate) mod injection;
pub(crate) mod join;
pub(crate) mod plan;
pub(crate) mod problem;
mod progress;
pub(crate) mod reference;
mod stats;
pub(crate) mod task;
pub(crate) mod threads;
pub(crate) mod timer;
mod unique;
pub(crate) mod verdict;
pub(crate) mod verify;
pub(crate) mod watch;

pub use backtrack::Reduction;
pub use counter::Counter;
pub use engine::Engine;
pub use error::Error;
pub use estimate::Estimate;
pub use exercise::Exercise;
pub use progress::Progress;
pub use stats::Stats;
pub use task::{Count, Settings};
pub use unique::Unique;
pub use verify::Verification;
