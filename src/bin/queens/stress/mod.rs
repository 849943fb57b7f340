//! A CPU stress test that names the bad core. `docs/stress.md` says what it exercises, and what it does not.
//!
//! - A [`piece`] of work is a whole count of a small board, so its right answer is a published number.
//! - The [`schedule`] says which workload runs where, and when.
//! - Each [`worker`] is pinned to a CPU, and only runs pieces and sends back what came out.
//! - The [`supervisor`] checks that against the published count and the [`votes`] on its signature, retests a
//!   [`fault`], and follows each CPU's [`health`].

mod command;
pub(crate) mod fault;
pub(crate) mod health;
pub(crate) mod piece;
pub(crate) mod schedule;
pub(crate) mod supervisor;
#[cfg(test)]
mod tests;
mod votes;
mod worker;

use std::sync::Arc;
use std::time::Duration;

use queens::Simd;

pub(crate) use self::command::Args;
use self::piece::{Piece, Rig};
use self::schedule::Schedule;
use crate::machine::sensors::Sensors;
use crate::machine::topology::Location;

pub(crate) struct Settings {
    /// The CPUs to test, each with its sensors.
    pub(crate) cpus: Vec<(Location, Sensors)>,
    /// Every CPU on which a retest may run.
    pub(crate) allowed_cpus: Vec<usize>,
    pub(crate) schedule: Schedule,
    /// The pieces to run, in rising size within each workload.
    pub(crate) pieces: Vec<Piece>,
    pub(crate) simd: Simd,
    pub(crate) max_celsius: Option<f64>,
    pub(crate) keep_going: bool,
    /// A piece that takes longer than this has hung.
    pub(crate) patience: Duration,
    pub(crate) rig: Arc<dyn Rig>,
}
