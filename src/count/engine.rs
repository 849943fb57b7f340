//! The engines, and the choice between them.

use std::fmt;

use super::backtrack::BacktrackPlan;
use super::join::{self, JoinPlan};
use super::plan::Plan;
use super::problem::{MAX_N, Problem};
use super::reference::ReferencePlan;
use crate::Error;

/// A method of counting. Every engine gives the same counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Engine {
    /// The fastest engine that can do the job
    #[default]
    Auto,
    /// Vectorised bitmask backtracking with 8-fold symmetry; any board up to n = 32
    Backtrack,
    /// Joins the board's four quarters without visiting each solution; empty boards up to n = 27
    Join,
    /// A plain, slow search that shares nothing with the others
    Reference,
}

impl Engine {
    /// The largest board that this engine counts.
    pub fn max_n(self) -> usize {
        if self == Self::Join { join::MAX_N } else { MAX_N }
    }

    /// The engine that runs when this one is asked to count `problem`; never [`Engine::Auto`].
    pub(crate) fn resolve(self, problem: &Problem) -> Result<Self, Error> {
        match self {
            Self::Join if !problem.is_empty_board() => Err(Error::NeedsEmptyBoard("the join engine")),
            Self::Auto if problem.is_empty_board() && (join::FASTER_FROM..=join::MAX_N).contains(&problem.n()) => {
                Ok(Self::Join)
            }
            Self::Join if problem.n() >= join::MIN_N => Ok(Self::Join),
            Self::Auto | Self::Join => Ok(Self::Backtrack),
            other => Ok(other),
        }
    }

    /// The plan of the engine that [`Engine::resolve`] gives.
    pub(crate) fn plan(self, problem: &Problem) -> Result<Box<dyn Plan>, Error> {
        Ok(match self.resolve(problem)? {
            Self::Reference => Box::new(ReferencePlan(*problem)),
            Self::Join => Box::new(JoinPlan::new(problem.n())),
            _ => Box::new(BacktrackPlan::new(problem)),
        })
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Auto => "auto",
            Self::Backtrack => "backtrack",
            Self::Join => "join",
            Self::Reference => "reference",
        })
    }
}
