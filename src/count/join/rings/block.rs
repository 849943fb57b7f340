//! A block of columns: some bracelets of even sets by some bracelets of odd sets.
//!
//! Most of a block's cells are mirror images of others. So each colour matches only the fresh cells, and a list of
//! terms says which two of those stand for each cell of the block.

use super::mirrors::{Fresh, Step, is_holder};
use super::terms::{Term, Terms};
use super::tiers::Bracelet;
use crate::count::join::layer::Layer;
use crate::count::join::lines::Parity::{Even, Odd};
use crate::count::join::lines::{Colour, LineSet, Lines};
use crate::count::join::matching::{Method, side_by_side_place, stride_for};

pub(super) struct Block {
    /// For each colour.
    pub(super) layouts: [Layout; 2],
    pub(super) terms: Terms,
}

/// The rows and columns of one colour's matrix. Its fresh cells are two rectangles.
pub(super) struct Layout {
    /// The colour's own sets, holders first.
    pub(super) leaf_classes: Vec<LineSet>,
    pub(super) holders: usize,
    /// The colour's own sets: first those that are fresh everywhere, then those that are fresh with holders.
    pub(super) probe_classes: Vec<LineSet>,
    pub(super) fresh_everywhere: usize,
}

impl Layout {
    /// How many fresh cells each row has.
    pub(super) fn rows(&self) -> Vec<usize> {
        let fresh = |row| if row < self.holders { self.probe_classes.len() } else { self.fresh_everywhere };
        (0..self.leaf_classes.len()).map(fresh).collect()
    }
}

impl Block {
    /// The block of these bracelets of each parity, for leaders in `tier`.
    pub(super) fn new(layer: Layer, tier: usize, bracelets: [&[Bracelet]; 2]) -> Self {
        let finders = Colour::BOTH.map(|colour| Finder::new(layer, colour, bracelets));
        let term = |sets| Term { heavy: finders[layer.heavy].find(sets), light: finders[layer.light()].find(sets) };
        let mut terms = Terms::default();
        // The cells of two bracelets lie close together in both matrices, so their terms are kept together.
        for evens in bracelets[Even] {
            for odds in bracelets[Odd] {
                let cells = evens.sets.iter().flat_map(|&even| odds.sets.iter().map(move |&odd| [even, odd]));
                let mut cells: Vec<_> = cells.map(term).collect();
                cells.sort_unstable();
                // Unless the columns tie with the rows, they stand for their transpose too.
                let copies = if [evens.tier, odds.tier].contains(&Some(tier)) { 1 } else { 2 };
                for equal in cells.chunk_by(Term::eq) {
                    terms.push(equal[0], copies * equal.len() as u32);
                }
            }
        }
        Self { layouts: finders.map(|finder| finder.layout), terms }
    }
}

/// Finds the fresh cell that stands for any cell of one colour.
pub(super) struct Finder {
    colour: Colour,
    method: Method,
    leaf_lines: Lines,
    probe_lines: Lines,
    layout: Layout,
    /// For each set on the leaves' side, its row.
    rows: Vec<u16>,
    /// For each set on the probes' side, the step that reached it, and its column if it has one.
    steps: Vec<Option<Step>>,
    columns: Vec<u16>,
}

impl Finder {
    pub(super) fn new(layer: Layer, colour: Colour, bracelets: [&[Bracelet]; 2]) -> Self {
        let [leaf_lines, probe_lines] = [Even, Odd].map(|rows| layer.lines(colour.columns_on(rows)));

        let leaf_sets = bracelets[leaf_lines.parity].iter().flat_map(|bracelet| bracelet.sets.iter().copied());
        let (mut leaf_sets, others): (Vec<_>, Vec<_>) = leaf_sets.partition(|&set| is_holder(colour, leaf_lines, set));
        let holders = leaf_sets.len();
        leaf_sets.extend(others);

        let fresh = |step: Step| step.fresh(colour, probe_lines);
        let all_steps: Vec<Step> = bracelets[probe_lines.parity]
            .iter()
            .flat_map(|bracelet| bracelet.steps(colour, probe_lines))
            .copied()
            .collect();
        let sets_that_are = |kind| all_steps.iter().filter(move |&&step| fresh(step) == kind).map(|step| step.set);
        let mut probe_sets: Vec<_> = sets_that_are(Fresh::Everywhere).collect();
        let fresh_everywhere = probe_sets.len();
        probe_sets.extend(sets_that_are(Fresh::WithHolders));
        let mut steps = vec![None; 1 << probe_lines.len()];
        all_steps.iter().for_each(|&step| steps[usize::from(step.set)] = Some(step));

        let own = |lines: Lines, sets: &[LineSet]| sets.iter().map(|&set| lines.own(colour, set)).collect();
        let layout = Layout {
            leaf_classes: own(leaf_lines, &leaf_sets),
            holders,
            probe_classes: own(probe_lines, &probe_sets),
            fresh_everywhere,
        };
        let rows = places(leaf_lines, &leaf_sets);
        Self {
            colour,
            method: layer.method(colour),
            leaf_lines,
            probe_lines,
            layout,
            rows,
            steps,
            columns: places(probe_lines, &probe_sets),
        }
    }

    /// The row and the column that stand for the cell with these sets of each parity. It steps back until one is fresh.
    pub(super) fn fresh_cell(&self, sets: [LineSet; 2]) -> [usize; 2] {
        let mut leaf_set = sets[self.leaf_lines.parity];
        let mut probe_set = sets[self.probe_lines.parity];
        loop {
            let step = self.steps[usize::from(probe_set)].expect("the walks visit every set of the block");
            let least =
                if is_holder(self.colour, self.leaf_lines, leaf_set) { Fresh::WithHolders } else { Fresh::Everywhere };
            let Some(mirror) = step.mirror.filter(|_| step.fresh(self.colour, self.probe_lines) < least) else { break };
            leaf_set = mirror.image(self.leaf_lines, leaf_set);
            probe_set = mirror.image(self.probe_lines, probe_set);
        }
        [self.rows[usize::from(leaf_set)], self.columns[usize::from(probe_set)]].map(usize::from)
    }

    /// The same as a term's place.
    fn find(&self, sets: [LineSet; 2]) -> u32 {
        let [row, column] = self.fresh_cell(sets);
        let columns = self.layout.probe_classes.len();
        match self.method {
            Method::Dense => side_by_side_place(row * stride_for(columns) + column) as u32,
            Method::Sparse => (row * columns + column) as u32,
        }
    }
}

/// For each of `sets`, its place among them.
fn places(lines: Lines, sets: &[LineSet]) -> Vec<u16> {
    let mut places = vec![0; 1 << lines.len()];
    (0..).zip(sets).for_each(|(place, &set)| places[usize::from(set)] = place);
    places
}
