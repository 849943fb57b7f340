//! What the supervisor tells the outside while a test runs.

use std::io;
use std::time::Duration;

use crate::stress::fault::Fault;
use crate::stress::report::{Sample, Status};
use crate::stress::schedule::Phase;

/// Follows a test as it runs. An error stops the test.
pub(crate) trait Observer {
    /// Called before the phase starts.
    fn phase(&mut self, phase: &Phase, elapsed: Duration) -> io::Result<()>;

    /// Called about once a second, with a status and a sample for each CPU.
    fn progress(&mut self, cpus: &[Status], samples: &[Sample], elapsed: Duration) -> io::Result<()>;

    /// Something that belongs in the log.
    fn event(&mut self, text: &str) -> io::Result<()>;

    fn fault(&mut self, fault: &Fault) -> io::Result<()>;
}
