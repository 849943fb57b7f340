//! Tests of whole plans, and the plain search with which the tests of tiles and rings compare their cells.

use std::collections::HashMap;

use super::lines::{Colour, LineSet, Parity};
use super::*;
use crate::Cancel;
use crate::count::plan::WHOLE;
use crate::count::published;

/// A set of lines of either parity, with bit x for line x.
pub(super) type Mask = u32;

/// The lines of an even set and an odd set together.
pub(super) fn mask(layer: Layer, sets: [LineSet; 2]) -> Mask {
    Parity::BOTH.into_iter().flat_map(|parity| layer.lines(parity).members(sets[parity])).map(|line| 1 << line).sum()
}

/// Both colours' cells on given rows, from a plain search that shares nothing with the join.
pub(super) struct PlainCells {
    n: usize,
    /// For each colour, its solutions by its own columns.
    cells: [HashMap<Mask, u128>; 2],
}

impl PlainCells {
    /// The cells in which the black queens hold `rows`, and columns that lie `within` a colour's mask.
    pub(super) fn within(layer: Layer, rows: [LineSet; 2], within: [Mask; 2]) -> Self {
        let n = layer.n;
        let mut plain = Self { n, cells: Default::default() };
        for colour in Colour::BOTH {
            let own = |row: &usize| (mask(layer, rows) >> row & 1 == 1) == (colour == Colour::Black);
            let mut rows: Vec<_> = (0..n).filter(own).collect();
            rows.sort_by_key(|row| row.abs_diff(n / 2));
            plain.place(colour, &rows, within[colour], [0; 3]);
        }
        plain
    }

    pub(super) fn new(layer: Layer, rows: [LineSet; 2]) -> Self {
        Self::within(layer, rows, [(1 << layer.n) - 1; 2])
    }

    fn place(&mut self, colour: Colour, rows: &[usize], within: Mask, [columns, falling, rising]: [u64; 3]) {
        let Some((&row, rest)) = rows.split_first() else {
            return *self.cells[colour].entry(columns as Mask).or_default() += 1;
        };
        let squares = 0x5555_5555 << ((row + colour as usize) % 2) & u64::from(within);
        let mut free = squares & !(columns | falling >> (self.n - row) | rising >> row);
        while free != 0 {
            let queen = free & free.wrapping_neg();
            free ^= queen;
            self.place(
                colour,
                rest,
                within,
                [columns | queen, falling | queen << (self.n - row), rising | queen << row],
            );
        }
    }

    /// A colour's cell where the black queens hold these columns.
    pub(super) fn cell(&self, colour: Colour, columns: Mask) -> u128 {
        let own = if colour == Colour::Black { columns } else { columns ^ ((1 << self.n) - 1) };
        self.cells[colour].get(&own).copied().unwrap_or(0)
    }

    /// The solutions in which the black queens hold these columns.
    pub(super) fn solutions(&self, columns: Mask) -> u128 {
        self.cell(Colour::Black, columns) * self.cell(Colour::White, columns)
    }
}

pub(super) fn worths(plan: &dyn Plan, backend: Backend, units: impl Iterator<Item = u64>) -> Vec<u128> {
    let mut worker = plan.worker(backend);
    units.map(|unit| worker.evaluate(unit, &mut Watch::new(&Cancel::new())).unwrap()).collect()
}

#[test]
fn every_level_gives_each_unit_the_same_worth_and_the_published_total() {
    for version in 1..=NEWEST_PLAN {
        for n in MIN_N..=16 {
            let plan = plan(n, version);
            let all: Vec<_> =
                Backend::all().into_iter().map(|backend| worths(&*plan, backend, 0..plan.units())).collect();
            assert_eq!(
                all[0].iter().sum::<u128>(),
                WHOLE * published::solutions(n).unwrap(),
                "n = {n}, plan {version}"
            );
            assert!(all.iter().all(|worths| *worths == all[0]), "n = {n}, plan {version}");
        }
    }
}

/// Checkpoints hold sums of these, so they may change only with the plan's version.
#[test]
fn the_worths_of_the_units_are_those_of_their_plan() {
    let fingerprint = |version| {
        let describe = |n| {
            let plan = plan(n, version);
            format!("{:?}", worths(&*plan, Backend::all()[0], 0..plan.units()))
        };
        crc32fast::hash((MIN_N..=16).map(describe).collect::<String>().as_bytes())
    };
    assert_eq!([1, 2].map(fingerprint), [122_500_837, 96_671_791]);
}

#[test]
fn two_byte_cells_give_each_unit_the_same_worth_as_bytes() {
    for (n, ring_layers) in [(13, 0), (13, 3), (14, 0), (14, 2)] {
        let layers = Layer::all(n);
        let plan = JoinPlan::new(n, NEWEST_PLAN, &layers[..ring_layers], &layers[ring_layers..]);
        for backend in Backend::all() {
            let mut wide = Joiner::<u16>::new(&plan, backend);
            for (unit, worth) in (0..).zip(worths(&plan, backend, 0..plan.units())) {
                assert_eq!(wide.evaluate(unit, &mut Watch::new(&Cancel::new())), Ok(worth), "n = {n}, {backend:?}");
            }
        }
    }
}

#[test]
fn a_units_worth_does_not_depend_on_the_method_or_on_what_came_before() {
    for n in 9..=14 {
        for ring_layers in [0, 1, Layer::all(n).len()] {
            let with_method = |heavy_method| {
                let layers: Vec<_> = Layer::all(n).into_iter().map(|layer| Layer { heavy_method, ..layer }).collect();
                JoinPlan::new(n, NEWEST_PLAN, &layers[..ring_layers], &layers[ring_layers..])
            };
            let [dense, sparse] = [matching::Method::Dense, matching::Method::Sparse].map(with_method);
            let backend = Backend::all()[0];
            let expected = worths(&dense, backend, 0..dense.units());
            assert_eq!(expected.iter().sum::<u128>(), WHOLE * published::solutions(n).unwrap());
            let mut order: Vec<u64> = (0..dense.units()).collect();
            fastrand::Rng::with_seed(n as u64).shuffle(&mut order);
            for plan in [dense, sparse] {
                let shuffled = worths(&plan, backend, order.iter().copied());
                assert!(order.iter().zip(shuffled).all(|(&unit, worth)| worth == expected[unit as usize]), "n = {n}");
            }
        }
    }
}

#[test]
fn a_worker_that_was_cancelled_mid_unit_is_still_right() {
    for version in 1..=NEWEST_PLAN {
        let plan = plan(18, version);
        let backend = Backend::all()[0];
        let mut worker = plan.worker(backend);
        let cancel = Cancel::new();
        let stop_after_a_step = |share| {
            if share > 0.0 {
                cancel.cancel();
            }
        };
        assert_eq!(worker.evaluate(0, &mut Watch::new(&cancel).ticking(&stop_after_a_step)), Err(Error::Cancelled));
        assert_eq!(worker.evaluate(0, &mut Watch::new(&Cancel::new())), Ok(worths(&*plan, backend, 0..1)[0]));
    }
}

#[test]
fn every_size_up_to_the_limit_needs_under_a_gibibyte_for_each_thread() {
    for version in 1..=NEWEST_PLAN {
        for n in MIN_N..=MAX_N {
            let plan = plan(n, version);
            for threads in [1, 16] {
                let mebibytes = plan.memory(threads) >> 20;
                assert!(mebibytes < 1024 * threads as u64, "n = {n}, plan {version} needs {mebibytes} MiB");
            }
        }
    }
}
