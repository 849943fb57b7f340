//! The engines, and the choice between them.

use super::backtrack::{self, BacktrackPlan, Reduction};
use super::join;
use super::plan::Plan;
use super::problem::{MAX_N, Problem};
use super::reference::{self, ReferencePlan};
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
    /// Joins the board's four quarters without visiting each solution; any board up to n = 30
    Join,
    /// A plain, slow search that shares nothing with the others
    Reference,
}

impl Engine {
    /// The largest board that this engine counts.
    pub fn max_n(self) -> usize {
        if self == Self::Join { join::MAX_N } else { MAX_N }
    }

    /// Whether this engine counts boards of this size itself. The join hands the smallest to the backtracker.
    pub(crate) fn takes(self, n: usize) -> bool {
        self != Self::Auto && n <= self.max_n() && (self != Self::Join || n >= join::MIN_N)
    }

    /// The newest version of this engine's plan. Versions run from 1, and every earlier one is kept.
    ///
    /// A version fixes the engine's numbering of units, their worths, and their dealing into shards.
    pub(crate) fn newest_plan(self) -> u32 {
        match self {
            Self::Auto | Self::Backtrack => backtrack::VERSIONS.len() as u32,
            Self::Join => join::VERSIONS.len() as u32,
            Self::Reference => 1,
        }
    }

    /// Whether the engine has this version of its plan. `Auto` has every version that it could come to use.
    pub(crate) fn has_plan(self, version: u32) -> bool {
        match self {
            Self::Auto => Self::Backtrack.has_plan(version) || Self::Join.has_plan(version),
            _ => (1..=self.newest_plan()).contains(&version),
        }
    }

    /// One [checked](Engine::check_plan) version of the plan of an engine that [takes](Engine::takes) the problem.
    pub(crate) fn plan(self, version: u32, problem: &Problem) -> Box<dyn Plan> {
        match self {
            Self::Reference => Box::new(ReferencePlan(*problem)),
            Self::Join => join::plan(problem, &join::VERSIONS[version as usize - 1]),
            Self::Auto | Self::Backtrack => Box::new(BacktrackPlan::new(problem, version, Reduction::Full)),
        }
    }

    /// Fails unless the engine has this version of its plan, and that version counts the problem.
    pub(crate) fn check_plan(self, version: u32, problem: &Problem) -> Result<(), Error> {
        if !self.has_plan(version) {
            return Err(Error::NoSuchPlan { engine: self, version, newest: self.newest_plan() });
        }
        if self == Self::Join { join::check_board(problem, &join::VERSIONS[version as usize - 1]) } else { Ok(()) }
    }
}

/// Whether the join is likely to count a problem sooner than the backtracker.
///
/// It depends on the board alone, so that all shards of a count agree.
pub(crate) fn join_is_faster(problem: &Problem) -> bool {
    /// The join's cycles before it does any work, most of them to make its plan.
    const LEAST_CYCLES: f64 = 1e7;
    if !(join::FASTER_FROM..=join::MAX_N).contains(&problem.n()) {
        return false;
    }
    problem.is_empty_board() || {
        let searching = backtrack::estimated_cycles(problem);
        searching > LEAST_CYCLES && searching > LEAST_CYCLES + join::estimated_cycles(problem)
    }
}

/// Whether the join would take so long over a problem that even the reference is quicker.
///
/// On a crowded board a search ends early, but the join still goes through all its cells.
pub(crate) fn join_is_hopeless(problem: &Problem) -> bool {
    const CYCLES_THAT_MATTER: f64 = 1e10;
    !problem.is_empty_board() && {
        let joining = join::estimated_cycles(problem);
        joining > CYCLES_THAT_MATTER && joining > reference::estimated_cycles(problem)
    }
}

names!(Engine, "an engine", { Auto => "auto", Backtrack => "backtrack", Join => "join", Reference => "reference" });
