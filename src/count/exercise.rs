//! A count that also keeps a checksum of its working state, for testing a CPU.

use super::backtrack::BacktrackPlan;
use super::plan::Plan;
use super::watch::Watch;
use crate::simd::Backend;
use crate::{Counter, Engine, Error, Reduction, Simd};

/// The result of counting an empty board on the calling thread, in order to test the CPU that runs it.
///
/// Each count starts from scratch, so no earlier fault has a part in it, and nothing is checked: that is left to the
/// caller. A fault often leaves the count right, because most of a search finds nothing. So there is also a signature.
///
/// ```
/// use queens::{Engine, Exercise, Simd};
///
/// let first = Exercise::run(10, Engine::Join, Simd::Auto)?;
/// assert_eq!(first.twelfths, 12 * 724);
/// assert_eq!(Exercise::run(10, Engine::Join, Simd::Auto)?.signature, first.signature);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exercise {
    /// The count, in twelfths of a solution, since a fault can leave a fraction.
    pub twelfths: u128,
    /// A checksum of the working state along the way. Runs with the same arguments must give the same signature, as
    /// long as they use the same version of this crate.
    pub signature: u64,
}

impl Exercise {
    /// Counts the `n` × `n` board with this engine, at this vector level.
    ///
    /// # Errors
    /// The board is too large, or the CPU lacks the level.
    pub fn run(n: usize, engine: Engine, simd: Simd) -> Result<Self, Error> {
        let task = Counter::new(n).engine(engine).simd(simd).threads(1).task()?;
        Self::evaluate(&*task.make_plan()?, task.driver.backend)
    }

    /// Counts with the backtracker's classic loop, which searches one board at a time and so is full of branches.
    ///
    /// # Errors
    /// The board is too large.
    pub fn run_scalar(n: usize) -> Result<Self, Error> {
        let task = Counter::new(n).engine(Engine::Backtrack).threads(1).task()?;
        let plan = BacktrackPlan::new(&task.problem, task.method.plan, Reduction::Full);
        Self::evaluate(&plan.one_board_at_a_time(), task.driver.backend)
    }

    /// The bytes that a test could take without swapping or being killed, where the system says so.
    pub fn free_memory() -> Option<u64> {
        crate::machine::free_memory()
    }

    fn evaluate(plan: &dyn Plan, backend: Backend) -> Result<Self, Error> {
        let mut worker = plan.worker(backend);
        let mut watch = Watch::default().signing();
        let twelfths = (0..plan.units()).map(|unit| worker.evaluate(unit, &mut watch)).sum::<Result<_, _>>()?;
        Ok(Self { twelfths, signature: watch.signature() })
    }
}
