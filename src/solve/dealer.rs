//! Cuts a listing into batches, in order.
//!
//! The plain search fills the top rows, and each board that it reaches is a *seed* for the vector kernel, which fills
//! the rest. The plain search goes on to the solutions itself where the board is too wide for the kernel, and in its
//! first turn, which is all that a small question takes.

use std::collections::VecDeque;
use std::sync::Arc;

use super::batch::{Batch, Open};
use super::remainder::Remainder;
use super::scout::Scout;
use super::walk::Walk;
use super::{Halt, TURN};
use crate::Board;
use crate::count::backtrack::{Lister, OpenRows};
use crate::count::problem::MAX_N;

/// The boards that the kernel should visit for one batch: a fraction of a millisecond's worth.
const NODES_PER_BATCH: u64 = 1 << 17;

/// The kernel visits about so many boards while the plain search places one queen.
const NODES_PER_PLACEMENT: u64 = 3;

/// A batch of wide boards ends once it has so many rows in all.
const MOST_BATCH_ROWS: usize = 1 << 16;

#[derive(Clone, Debug)]
pub(super) struct Dealer {
    /// `None` if the board's queens attack each other.
    start: Option<Arc<Remainder>>,
    /// The same, if images are to be left out: a solution must be the first of its images among these completions.
    pub(super) unique_in: Option<Arc<Remainder>>,
    /// `None` once everything has been dealt.
    search: Option<CaseSearch>,
    /// The cases that follow, if the board is searched in several.
    cases: VecDeque<Arc<Remainder>>,
    boards_per_batch: usize,
    /// The queens that the plain search has placed.
    placements: u64,
    /// The work since the last solution or the scout's last turn, in placements.
    barren_work: u64,
}

/// The search of one *case*: the whole board, or one of the [parts](Remainder::of_first_images) with the first images.
#[derive(Clone, Debug)]
struct CaseSearch {
    remainder: Arc<Remainder>,
    walk: Walk,
    scout: Scout,
    /// `None` until the kernel takes the board.
    masks: Option<Arc<OpenRows>>,
}

impl Dealer {
    pub(super) fn new(board: &Board) -> Self {
        let start = Remainder::of(board).map(Arc::new);
        let (search, cases) = (start.clone().map(CaseSearch::new), VecDeque::new());
        Self { start, unique_in: None, search, cases, boards_per_batch: 1, placements: 0, barren_work: 0 }
    }

    /// Says whether images are to be left out. An empty board's listing that has not begun then searches far less.
    pub(super) fn set_unique(&mut self, is_unique: bool) {
        self.unique_in = self.start.clone().filter(|_| is_unique);
        if let Some(start) = self.start.clone().filter(|start| self.placements == 0 && start.is_empty_board()) {
            self.cases = match start.size() {
                n @ 2..=MAX_N if is_unique => Remainder::of_first_images(n).map(Arc::new).collect(),
                _ => [start].into(),
            };
            self.search = self.cases.pop_front().map(CaseSearch::new);
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.search.is_none()
    }

    /// Refills a batch in one turn, after which it may still be empty. It learns from what the batch held before.
    pub(super) fn deal(&mut self, batch: &mut Batch) {
        self.learn(batch);
        batch.clear();
        let Some(search) = &mut self.search else { return };
        let mut has_more = true;
        if self.barren_work >= TURN {
            self.barren_work = 0;
            has_more = search.scout.advance(&search.remainder, &mut search.walk);
        }
        if has_more && self.placements >= TURN && search.masks.is_none() && search.remainder.size() <= MAX_N {
            search.masks = search.open_rows().map(Arc::new);
            has_more = search.masks.is_some();
        }
        let before = search.walk.placements();
        has_more = has_more && search.fill(batch, self.boards_per_batch);
        let placed = search.walk.placements() - before;
        self.placements += placed;
        // A wide board's turn has few placements, and looks at many squares for each.
        self.barren_work += if batch.boards == 0 { TURN } else { placed };
        if !has_more {
            self.search = self.cases.pop_front().map(CaseSearch::new);
        }
    }

    fn learn(&mut self, last: &Batch) {
        self.barren_work = if last.solutions() > 0 { 0 } else { self.barren_work + last.nodes / NODES_PER_PLACEMENT };
        if last.boards > 0 {
            let fitting = (last.boards as u64 * NODES_PER_BATCH / last.nodes.max(1)) as usize;
            self.boards_per_batch = fitting.clamp(1, (2 * last.boards).min(Lister::MOST_SEEDS));
        }
    }
}

impl CaseSearch {
    fn new(remainder: Arc<Remainder>) -> Self {
        Self { walk: Walk::new(&remainder), scout: Scout::default(), masks: None, remainder }
    }

    /// `None` if some column is open to no row.
    fn open_rows(&self) -> Option<OpenRows> {
        let Remainder { rows, columns, .. } = &*self.remainder;
        let rows = rows.iter().map(|&row| (row as usize, self.remainder.allowed_in(row) as u32));
        OpenRows::of(rows, columns.iter().map(|column| 1 << column).sum())
    }

    /// Adds up to `most` boards that all have the same open rows. Returns false if no more are left after them.
    fn fill(&mut self, batch: &mut Batch, most: usize) -> bool {
        let Self { remainder, walk, masks, .. } = self;
        let seed_depths = masks.as_ref().map_or(0..0, |masks| Lister::depths(masks.len()));
        let end = walk.placements() + TURN;
        while batch.boards < most && batch.tops.len() < MOST_BATCH_ROWS && walk.placements() < end {
            match walk.advance_to_seed(remainder, end - walk.placements(), &seed_depths) {
                (Halt::Exhausted, _) => return false,
                (Halt::Paused, None) => break,
                (_, seed) => {
                    let depth = walk.depth();
                    remainder.append(walk.columns(remainder), &mut batch.tops);
                    batch.boards += 1;
                    batch.seeds.extend(seed);
                    if batch.open.is_none() {
                        let masks = seed.and_then(|_| masks.clone());
                        batch.open = masks.map(|masks| Open { remainder: Arc::clone(remainder), masks, depth });
                    }
                    // The first turn leaves the search deeper than that, and it comes back up a row at a time.
                    if !seed_depths.is_empty() && depth != seed_depths.start {
                        break;
                    }
                }
            }
        }
        true
    }
}
