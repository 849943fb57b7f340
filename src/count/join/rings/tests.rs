use super::mirrors::{Fresh, Mirror, Step, is_holder};
use super::terms::{AddWeights, Cells, Term, Terms};
use super::*;
use crate::count::join::lines::{Colour, LineSet};
use crate::count::join::matching::{EIGHT, Matrices, Method, Tools, Weights};
use crate::count::join::plain::{self, PlainCells};
use crate::count::join::tests::{WAYS, counted_by, worths};
use crate::count::join::{JoinPlan, MAX_N, VERSIONS};
use crate::count::plan::WHOLE;
use crate::count::watch::Watch;
use crate::published;
use crate::simd::Backend;

/// Each cell of a family's block, with the number of cells that it stands for.
fn block_cells(tiers: &Tiers, family: &Family) -> Vec<([LineSet; 2], u128)> {
    let [evens, odds] = Parity::BOTH.map(|parity| &tiers.bracelets[parity][family.columns[parity].clone()]);
    let mut cells = Vec::new();
    for (even, odd) in evens.iter().flat_map(|even| odds.iter().map(move |odd| (even, odd))) {
        let images = if even.tier.max(odd.tier) == Some(family.tier) { 1 } else { 2 };
        cells.extend(even.sets.iter().flat_map(|&even| odd.sets.iter().map(move |&odd| ([even, odd], images))));
    }
    cells
}

/// The twelfths of a unit, from the plain `solutions` of each of its cells. It uses no mirror.
fn plain_worth(rings: &Rings, unit: u64, mut solutions: impl FnMut([LineSet; 2], [LineSet; 2]) -> u128) -> u128 {
    let family = rings.family_of(unit).unwrap();
    let tiers = &rings.layers[family.layer].0;
    let walk = &tiers.walks[family.leg(tiers, unit).walk];
    let cells = block_cells(tiers, family);
    let mut sum = 0;
    for step in &walk.steps {
        for leader in tiers.leaders(family.tier) {
            sum += cells.iter().map(|&(sets, images)| images * solutions([leader, step.set], sets)).sum::<u128>();
        }
    }
    sum * tiers.twelfths(family.tier, walk)
}

#[test]
fn a_mirror_leaves_every_cell_that_it_does_not_call_fresh_as_it_was() {
    for layer in (4..=12).flat_map(Layer::all) {
        let pairs: Vec<_> = layer.sets(Even).flat_map(|even| layer.sets(Odd).map(move |odd| [even, odd])).collect();
        for (&rows, mirror) in pairs.iter().flat_map(|rows| Mirror::BOTH.map(|mirror| (rows, mirror))) {
            let image = |sets: [LineSet; 2]| Parity::BOTH.map(|parity| mirror.image(layer.lines(parity), sets[parity]));
            assert_eq!(image(image(rows)), rows);
            let is_kept = |colour, sets: [LineSet; 2]| match (Step { set: sets[Odd], mirror: Some(mirror) })
                .fresh(colour, layer.lines(Odd))
            {
                Fresh::WithHolders => !is_holder(colour, layer.lines(Even), sets[Even]),
                fresh => fresh == Fresh::Nowhere,
            };
            let before = PlainCells::new(layer, rows);
            let after = PlainCells::new(layer, image(rows));
            for (&columns, colour) in pairs.iter().flat_map(|columns| Colour::BOTH.map(|colour| (columns, colour))) {
                let cell = before.cell(colour, columns);
                assert!(!is_kept(colour, rows) || after.cell(colour, columns) == cell);
                assert!(!is_kept(colour, columns) || before.cell(colour, image(columns)) == cell);
            }
        }
    }
}

/// These boards have short bracelets of every kind: ones that are their own mirror image, and their own complement.
#[test]
fn every_level_gives_each_cell_at_each_step_what_a_plain_search_does() {
    for layer in (2..=13).flat_map(Layer::all) {
        let rings = Rings::new(&VERSIONS[1].rings, &[counted_by(layer, (false, Method::Packed))]);
        for (unit, backend) in (0..rings.units()).flat_map(|unit| Backend::all().into_iter().map(move |it| (unit, it)))
        {
            let family = rings.family_of(unit).unwrap();
            let tiers = &rings.layers[0].0;
            let bracelets = Parity::BOTH.map(|parity| &tiers.bracelets[parity][family.columns[parity].clone()]);
            let finders = Colour::BOTH.map(|colour| block::Finder::new(layer, colour, bracelets));
            let cells = block_cells(tiers, family);
            let tools = &mut Tools::new(backend);
            let watch = &mut Watch::default();
            let mut worker = RingWorker::<u16>::new(&rings, unit, tools, watch).unwrap();
            for &step in &tiers.walks[(unit - family.units.start) as usize].steps {
                worker.step(step, None, 1, worker::Duty::Count, tools, watch).unwrap();
                for (number, leader) in tiers.leaders(family.tier).into_iter().enumerate() {
                    let plain = PlainCells::new(layer, [leader, step.set]);
                    for (&(sets, _), colour) in cells.iter().flat_map(|cell| Colour::BOTH.map(|colour| (cell, colour)))
                    {
                        let [row, column] = finders[colour].fresh_cell(sets);
                        let matrices = &worker.cells[colour].matrices;
                        let cell = matrices.of(number)[row * matrices.stride() + column];
                        assert_eq!(u128::from(cell), plain.cell(colour, sets), "{layer:?}, {colour:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn however_a_layer_is_cut_each_unit_equals_a_plain_search_and_the_total_is_the_published_one() {
    let mut random = fastrand::Rng::with_seed(12);
    for n in 2..=14 {
        let layers: Vec<_> = Layer::all(n).into_iter().map(|layer| counted_by(layer, WAYS[n % WAYS.len()])).collect();
        let cuts = Cuts {
            sets_per_tier: random.usize(1..30),
            block: [random.usize(1..30), random.usize(1..30)],
            pools_holders_twice: random.bool(),
            work_scale: 1.0,
        };
        let mut plan = JoinPlan { rings: Rings::cut(&layers, |_| cuts), ..JoinPlan::new(n, &VERSIONS[1], &[], &[]) };
        let of_walks = worths(&plan, Backend::all()[0], 0..plan.rings.units());
        for (unit, &worth) in (0..).zip(&of_walks) {
            let solutions = plain::solutions_by_rows(layers[plan.rings.family_of(unit).unwrap().layer]);
            assert_eq!(worth, plain_worth(&plan.rings, unit, solutions), "n = {n}, unit {unit}");
        }
        assert_eq!(of_walks.iter().sum::<u128>(), WHOLE * published::solutions(n).unwrap(), "n = {n}");

        // In legs of one step, taken backward so that each has to catch up, every walk is worth the same.
        let walks: Vec<_> =
            plan.rings.families.iter().flat_map(|family| family.units.clone().map(|_| family.layer)).collect();
        plan.rings.cut_legs(0.0);
        let mut legs = worths(&plan, Backend::all()[0], (0..plan.rings.units()).rev()).into_iter().rev();
        for (layer, worth) in walks.into_iter().zip(of_walks) {
            assert_eq!(legs.by_ref().take(plan.rings.layers[layer].0.longest_walk).sum::<u128>(), worth, "n = {n}");
        }
    }
}

/// Walks a few steps with short bracelets of a large board, and compares them with a plain search of each cell.
fn check_short_bracelets(layer: Layer) -> u128 {
    let mut tiers = Tiers::new(layer, 1);
    let mut random = fastrand::Rng::with_seed(layer.n as u64);
    let short = Parity::BOTH.map(|parity| {
        let sizes = tiers.bracelets[parity].iter().map(|bracelet| bracelet.sets.len());
        let least = layer.lines(parity).len() / if layer.n > 27 && layer.imbalance > 3 { 3 } else { 1 };
        let size = sizes.clone().filter(|&size| size >= least).min();
        (0..).zip(sizes).filter(|&(_, it)| Some(it) == size).map(|(at, _)| at).collect::<Vec<usize>>()
    });
    let tier = tiers.bracelets[Even][short[Even][short[Even].len() - 1]].tier.unwrap();
    let columns = short.map(|short| random.choice(short).map(|at| at..at + 1).unwrap());
    let walk = tiers.walks_in_reach(tier) / 2;
    tiers.walks[walk].steps.truncate(3);
    let mut rings = Rings::new(&VERSIONS[1].rings, &[]);
    let cuts = Cuts::of(&RingRules::NEWEST, layer);
    rings.add_family(&tiers, cuts, tier, columns);
    rings.layers.push((tiers, cuts));
    let expected = plain_worth(&rings, walk as u64, |rows, columns| plain::solutions(layer, rows, columns));
    let plan = JoinPlan { rings, ..JoinPlan::new(layer.n, &VERSIONS[1], &[], &[]) };
    for backend in Backend::all() {
        assert_eq!(worths(&plan, backend, walk as u64..walk as u64 + 1), [expected], "{layer:?}, {backend:?}");
    }
    expected
}

#[test]
fn short_bracelets_of_23_and_24_equal_a_plain_search() {
    for layer in [Layer::all(23)[0], Layer::all(24)[0], Layer::all(24)[1]] {
        assert!(check_short_bracelets(layer) > 0, "{layer:?}");
    }
}

#[test]
#[ignore = "takes a few minutes: cargo test --release -- --ignored"]
fn short_bracelets_of_every_layer_up_to_the_limit_equal_a_plain_search() {
    for n in 23..=MAX_N {
        let layers = Layer::all(n).into_iter().filter(|&layer| (RingRules::NEWEST.suit)(layer));
        let worths: Vec<_> = layers.map(check_short_bracelets).collect();
        println!("n = {n}: {worths:?}");
        assert!(worths[0] > 0);
    }
}

#[test]
fn a_weight_stops_at_its_ceiling_and_a_term_that_would_wrap_is_noticed() {
    let mut terms = Terms::default();
    terms.push(Term { heavy: 0, light: 0 }, 2);
    let mut light = Cells::<u16>::new(1, &[1]);
    (light.matrices.cells_mut()[0], light.greatest) = (20_000, 20_000);
    for backend in Backend::all() {
        let mut overflows =
            |times, weights: &mut Weights| backend.run(AddWeights { terms: &terms, times, light: &mut light, weights });
        let weights = &mut Weights::new(1, 1, 1, EIGHT);
        assert!(!overflows(1, weights) && !overflows(1, weights));
        assert_eq!(weights.eights_mut().next().unwrap()[0][0], u16::MAX);
        assert!(overflows(2, &mut Weights::new(1, 1, 1, EIGHT)));
        assert_eq!(weights.of_cells(0, &Matrices::<u8>::new(1, 1, 1)), (0, false));
        assert_eq!(weights.of_cells(0, &light.matrices), (20_000 * 65_535, true));
    }
}
