//! A count that also returns a checksum of its working state, for testing a CPU.

use super::backtrack::BacktrackPlan;
use super::plan::Plan;
use super::problem::Problem;
use super::watch::Watch;
use crate::simd::Backend;
use crate::{Cancel, Counter, Engine, Error, Simd};

/// A whole count of an empty board on the calling thread, for testing the CPU that runs it.
///
/// A fault often leaves the count right, because most of a search finds nothing. So the result also has a signature:
/// a checksum of the working state along the way. Two runs of the same exercise must give the same signature.
///
/// ```
/// use queens::{Cancel, Engine, Exercise, Simd};
///
/// let exercise = Exercise::new(10, Engine::Join, Simd::Auto)?;
/// let (twelfths, signature) = exercise.run(&Cancel::new())?;
/// assert_eq!(twelfths, 12 * 724);
/// assert_eq!(exercise.run(&Cancel::new())?.1, signature);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Exercise {
    n: usize,
    engine: Engine,
    backend: Backend,
    is_scalar: bool,
}

impl Exercise {
    /// A count by this engine, at this vector level.
    ///
    /// # Errors
    /// The board is too large, or the CPU lacks the level.
    pub fn new(n: usize, engine: Engine, simd: Simd) -> Result<Self, Error> {
        let task = Counter::new(n).engine(engine).simd(simd).threads(1).task()?;
        Ok(Self { n, engine: task.engine, backend: task.driver.backend, is_scalar: false })
    }

    /// A count by the backtracker's classic loop, which searches one board at a time and so is full of branches.
    ///
    /// # Errors
    /// The board is too large.
    pub fn scalar(n: usize) -> Result<Self, Error> {
        Ok(Self { is_scalar: true, ..Self::new(n, Engine::Backtrack, Simd::Portable)? })
    }

    /// Counts from scratch, so that no earlier fault has a part in the answer, and checks nothing.
    ///
    /// It returns the count in twelfths of a solution, since a fault can leave a fraction, and the signature.
    /// Signatures can be compared only within one version of this crate.
    ///
    /// # Errors
    /// [`Error::Cancelled`], once `cancel` is thrown.
    pub fn run(&self, cancel: &Cancel) -> Result<(u128, u64), Error> {
        let problem = Problem::empty(self.n);
        let plan: Box<dyn Plan> = match self.is_scalar {
            true => Box::new(BacktrackPlan::new(&problem).one_board_at_a_time()),
            false => self.engine.plan(self.engine.newest_plan(), &problem)?,
        };
        let mut worker = plan.worker(self.backend);
        let mut watch = Watch::new(cancel).signing();
        let worths = (0..plan.units()).map(|unit| watch.check().and_then(|()| worker.evaluate(unit, &mut watch)));
        Ok((worths.sum::<Result<_, _>>()?, watch.signature()))
    }
}
