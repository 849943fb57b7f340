//! The two mirrors that move a set of lines without changing its parity, and the walks that they make.
//!
//! Each mirror leaves one or two lines at the edge where they are, and reverses the order of the rest. Those lines are
//! pinned. For a colour that holds no pinned line the mirror is rigid: its queens keep their shape, and its cells
//! their values. Both mirrors in turn slide a set two lines along the board.

use crate::count::join::lines::{Colour, LineSet, Lines, Parity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mirror {
    /// On an even board it pins line 0, and on an odd one nothing.
    P,
    /// On an even board it pins the last line, and on an odd one the last two.
    Q,
}

impl Mirror {
    pub(super) const BOTH: [Self; 2] = [Self::P, Self::Q];

    fn other(self) -> Self {
        if self == Self::P { Self::Q } else { Self::P }
    }

    /// The line of this parity that the mirror pins, or the empty set.
    pub(super) fn pinned(self, lines: Lines) -> LineSet {
        let pinning = if lines.n.is_multiple_of(2) && lines.parity == Parity::Even { Self::P } else { Self::Q };
        if self == pinning { pinned_line(lines) } else { 0 }
    }

    pub(super) fn image(self, lines: Lines, set: LineSet) -> LineSet {
        let pinned = self.pinned(lines);
        let reversed = lines.reversed(set & !pinned);
        let moved = match self {
            _ if pinned == 0 => reversed,
            Self::P => reversed << 1,
            Self::Q => reversed >> 1,
        };
        set & pinned | moved
    }
}

/// The one line of this parity that either mirror pins.
fn pinned_line(lines: Lines) -> LineSet {
    if lines.n.is_multiple_of(2) && lines.parity == Parity::Even { 1 } else { 1 << (lines.len() - 1) }
}

/// Whether a colour has a queen on the pinned line of this parity. Such a set is called a holder.
pub(super) fn is_holder(colour: Colour, lines: Lines, set: LineSet) -> bool {
    lines.own(colour, set) & pinned_line(lines) != 0
}

/// A cell has a set of each parity. After a step of a walk through the sets of one parity, this says with which sets of
/// the other parity a colour's cells are new. With the rest, they are mirror images of cells of the step before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fresh {
    Nowhere,
    WithHolders,
    Everywhere,
}

/// A set on a walk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) set: LineSet,
    /// The mirror that made it from the step before. The first step has none.
    pub(super) mirror: Option<Mirror>,
}

impl Step {
    pub(super) fn fresh(self, colour: Colour, lines: Lines) -> Fresh {
        let others = Lines { parity: lines.parity.other(), ..lines };
        match self.mirror {
            Some(mirror) if lines.own(colour, self.set) & mirror.pinned(lines) == 0 => {
                if mirror.pinned(others) == 0 {
                    Fresh::Nowhere
                } else {
                    Fresh::WithHolders
                }
            }
            _ => Fresh::Everywhere,
        }
    }
}

/// All the sets that the mirrors make of this one, in rising order. They are called a bracelet.
pub(super) fn bracelet_of(lines: Lines, set: LineSet) -> Vec<LineSet> {
    let mut sets = Vec::new();
    let mut next = set;
    while sets.is_empty() || next != set {
        let mirrored = Mirror::P.image(lines, next);
        sets.extend([next, mirrored]);
        next = Mirror::Q.image(lines, mirrored);
    }
    sets.sort_unstable();
    sets.dedup();
    sets
}

/// Walks that take the mirrors in turn, and together visit each of `sets` once.
///
/// A set counts as visited once its `twin` is. Of the longest walks, the one whose steps `cost` least is taken.
pub(super) fn walks(
    lines: Lines,
    sets: &[LineSet],
    twin: impl Fn(LineSet) -> LineSet,
    cost: impl Fn(Step) -> usize,
) -> Vec<Vec<Step>> {
    let mut waiting = sets.to_vec();
    let mut walks = Vec::new();
    while !waiting.is_empty() {
        let is_on = |walk: &[Step], set| walk.iter().any(|step| step.set == set || step.set == twin(set));
        let walk_from = |mut set: LineSet, mut mirror: Mirror| {
            let mut walk = Vec::with_capacity(waiting.len());
            walk.push(Step { set, mirror: None });
            loop {
                set = mirror.image(lines, set);
                if !waiting.contains(&set) || is_on(&walk, set) {
                    return walk;
                }
                walk.push(Step { set, mirror: Some(mirror) });
                mirror = mirror.other();
            }
        };
        let candidates = waiting.iter().flat_map(|&set| Mirror::BOTH.map(|mirror| walk_from(set, mirror)));
        let rank = |walk: &Vec<Step>| (sets.len() - walk.len(), walk.iter().copied().map(&cost).sum::<usize>());
        let best = candidates.min_by_key(rank).expect("a set is waiting");
        waiting.retain(|&set| !is_on(&best, set));
        walks.push(best);
    }
    walks
}
