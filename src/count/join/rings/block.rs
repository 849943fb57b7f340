//! A block of columns: some bracelets of even sets by some bracelets of odd sets.
//!
//! Most of a block's cells are mirror images of others. So each colour matches only the fresh cells, and a list of
//! terms says which two of those stand for each cell of the block.

use super::mirrors::{Fresh, Mirror, Step, is_holder};
use super::terms::{Term, Terms};
use super::tiers::Bracelet;
use crate::count::join::layer::Layer;
use crate::count::join::lines::Parity::{Even, Odd};
use crate::count::join::lines::{Colour, LineSet, Lines, Parity};
use crate::count::join::matching::{side_by_side_place, stride_for};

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
        let [heavy, light] = [layer.heavy, layer.light()].map(|colour| &finders[colour]);
        let mut terms = Terms::default();
        let mut cells = Vec::new();
        // The cells of two bracelets lie close together in both matrices, so their terms are kept together.
        for evens in bracelets[Even] {
            for odds in bracelets[Odd] {
                cells.clear();
                for &even in &evens.sets {
                    let term = |&odd| Term { heavy: heavy.find([even, odd]), light: light.find([even, odd]) };
                    cells.extend(odds.sets.iter().map(term));
                }
                cells.sort_unstable_by_key(|term| u64::from(term.heavy) << 32 | u64::from(term.light));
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
    is_sparse: bool,
    /// Of the sets on the leaves' side.
    leaf_parity: Parity,
    layout: Layout,
    /// For each set on the leaves' side, its row.
    rows: Vec<u16>,
    /// For each set on the probes' side, the step that reached it.
    steps: Vec<u16>,
    /// For each step and each row, the row and the column of the fresh cell.
    fresh_cells: Vec<[u16; 2]>,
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

        let [rows, columns] = [places(leaf_lines, &leaf_sets), places(probe_lines, &probe_sets)];
        let image_rows = Mirror::BOTH.map(|mirror| -> Vec<_> {
            leaf_sets.iter().map(|&set| usize::from(rows[usize::from(mirror.image(leaf_lines, set))])).collect()
        });
        let mut fresh_cells = Vec::with_capacity(all_steps.len() * leaf_sets.len());
        for &step in &all_steps {
            let fresh_rows = match fresh(step) {
                Fresh::Nowhere => 0,
                Fresh::WithHolders => holders,
                Fresh::Everywhere => leaf_sets.len(),
            };
            let step_before = fresh_cells.len().wrapping_sub(leaf_sets.len());
            fresh_cells.extend((0..fresh_rows).map(|row| [row as u16, columns[usize::from(step.set)]]));
            // The other cells are mirror images of cells of the step before.
            for &image in step.mirror.map_or(&[][..], |mirror| &image_rows[mirror as usize][fresh_rows..]) {
                fresh_cells.push(fresh_cells[step_before + image]);
            }
        }

        let own = |lines: Lines, sets: &[LineSet]| sets.iter().map(|&set| lines.own(colour, set)).collect();
        let layout = Layout {
            leaf_classes: own(leaf_lines, &leaf_sets),
            holders,
            probe_classes: own(probe_lines, &probe_sets),
            fresh_everywhere,
        };
        let steps = places(probe_lines, &all_steps.iter().map(|step| step.set).collect::<Vec<_>>());
        let is_sparse = layer.is_planned_sparse(colour);
        Self { is_sparse, leaf_parity: leaf_lines.parity, layout, rows, steps, fresh_cells }
    }

    /// The row and the column that stand for the cell with these sets of each parity.
    pub(super) fn fresh_cell(&self, sets: [LineSet; 2]) -> [usize; 2] {
        let row = usize::from(self.rows[usize::from(sets[self.leaf_parity])]);
        let step = usize::from(self.steps[usize::from(sets[self.leaf_parity.other()])]);
        self.fresh_cells[step * self.layout.leaf_classes.len() + row].map(usize::from)
    }

    /// The same as a term's place.
    fn find(&self, sets: [LineSet; 2]) -> u32 {
        let [row, column] = self.fresh_cell(sets);
        let columns = self.layout.probe_classes.len();
        (if self.is_sparse { row * columns + column } else { side_by_side_place(row * stride_for(columns) + column) })
            as u32
    }
}

/// For each of `sets`, its place among them.
fn places(lines: Lines, sets: &[LineSet]) -> Vec<u16> {
    let mut places = vec![0; 1 << lines.len()];
    (0..).zip(sets).for_each(|(place, &set)| places[usize::from(set)] = place);
    places
}
