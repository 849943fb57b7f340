//! The program, as a user runs it: a module for each command, and for what all of them share.

mod bench;
mod check;
mod checkpoints;
mod compare;
mod count;
mod cpu;
#[cfg(unix)]
mod docs;
mod estimate;
mod gates;
mod help;
#[cfg(target_os = "linux")]
mod limits;
mod moves;
mod pictures;
#[cfg(unix)]
mod rivals;
mod shards;
#[cfg(unix)]
mod signals;
mod solve;
mod stored;
mod stress;
