//! The engines, and the choice between them.

use super::backtrack::{self, Variation};
use super::join;
use super::plan::Plan;
use super::problem::{MAX_N, Problem};
use super::reference::ReferencePlan;
use crate::Error;
use crate::names::names;

/// A method of counting. Every engine gives the same counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

    /// The newest version of this engine's plan. Versions run from 1, and every earlier one is kept.
    ///
    /// A version fixes the engine's numbering of units, their worths, and their dealing into shards.
    pub(crate) fn newest_plan(self) -> u32 {
        match self {
            Self::Auto | Self::Backtrack => backtrack::NEWEST_PLAN,
            Self::Join => join::NEWEST_PLAN,
            Self::Reference => 1,
        }
    }

    /// One version of the plan of an engine that [`Engine::resolve`] gave.
    pub(crate) fn plan(self, version: u32, problem: &Problem) -> Result<Box<dyn Plan>, Error> {
        self.check_plan(version)?;
        Ok(match self {
            Self::Reference => Box::new(ReferencePlan(*problem)),
            Self::Join => join::plan(problem.n(), version),
            Self::Auto | Self::Backtrack => backtrack::plan(problem, version, Variation::default())?,
        })
    }

    pub(crate) fn check_plan(self, version: u32) -> Result<(), Error> {
        let newest = self.newest_plan();
        if (1..=newest).contains(&version) { Ok(()) } else { Err(Error::NoSuchPlan { engine: self, version, newest }) }
    }
}

names!(Engine, "an engine", { Auto => "auto", Backtrack => "backtrack", Join => "join", Reference => "reference" });
