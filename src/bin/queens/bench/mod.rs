//! `queens bench` and `queens compare`. `docs/benchmarks.md` gives their method.
//!
//! - [`schedule`] decides what to time: each [`method`] of counting and each [`rival`] program, at each size.
//! - [`measure`] times it, in this process or through [`process`], and checks every count.
//! - [`score`] is the other kind of benchmark, whose work is the same on every machine.
//! - The [`record`] holds every raw time. [`tables`], [`plots`], [`baseline`] and [`compare`] work from records alone.

mod baseline;
mod command;
pub(crate) mod compare;
mod destination;
mod error;
mod measure;
mod method;
mod notes;
mod plots;
mod process;
mod record;
mod rival;
mod schedule;
mod score;
mod statistics;
mod subject;
mod tables;
#[cfg(test)]
mod tests;
mod warnings;

pub(crate) use self::command::Args;
