//! The program, as a user runs it: a module for each command, and for what all of them share.

mod bench;
mod check;
mod checkpoints;
mod compare;
mod count;
mod cpu;
// The examples are written for a Unix shell.
#[cfg(unix)]
mod docs;
mod estimate;
mod gates;
mod help;
// These set limits, and make system calls fail, by Linux's own means.
#[cfg(target_os = "linux")]
mod limits;
mod moves;
mod pictures;
// The rivals are Unix shell commands.
#[cfg(unix)]
mod rivals;
mod shards;
// Windows has no signal to send.
#[cfg(unix)]
mod signals;
mod solve;
mod stored;
mod stress;
