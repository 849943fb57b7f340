//! The odd rows' placements, laid out to be tested against leaves.

use std::ops::Range;

use super::bits::{self, CENTRAL, ones};
use super::index::Block;
use super::layer::Method;
use super::lines::Lines;
use super::quarter::{MAX_ROW_PAIRS, Placement, Quarter};
use crate::simd::{Backend, Kernel, Vectors};

/// For the dense method, probes are sorted by class only down to segments of this many classes.
///
/// A prefix of the classes is then nearly a prefix of the probes, yet neighbours seldom add to the same tally, which
/// would make each wait for the one before.
pub(super) const SEGMENT: usize = 8;

/// A record's fields are kept as multiples of this many bytes, which the CPU's addressing scales for free.
const SCALE: usize = 8;

/// A record's class is kept as that of a tally's offset: so many scaled bytes for each class.
const CLASS_SHIFT: u32 = 4;

/// The `u16`s that reading a record takes, however short it is.
const RECORD_READ: usize = 8;
const _: () = assert!(MAX_ROW_PAIRS < RECORD_READ);

/// A batch of one quarter's placements.
pub(super) struct Probes {
    pub(super) rows: Vec<usize>,
    pub(super) columns: Lines,
    len: usize,
    /// Every probe's class is below this.
    classes: usize,
    /// For each probe, the offset of its entry in each table, and then its class.
    records: Vec<u16>,
    /// For each central diagonal in turn, a bit for each probe that holds it.
    holders: Vec<u64>,
    order: Order,
}

enum Order {
    /// By segment; with where each starts.
    Classes(Vec<u32>),
    /// By the most central diagonals, so that those which a leaf spares come in runs. For each multiple of `step` in
    /// turn, `beyond` has a bit for each probe whose class is that or more.
    Diagonals { step: usize, beyond: Vec<u64> },
}

impl Probes {
    /// Lays out `placements`, whose classes are all below `classes`.
    pub(super) fn new(
        backend: Backend,
        method: Method,
        quarter: &Quarter<'_>,
        placements: &[Placement],
        classes: usize,
    ) -> Self {
        assert!(classes << CLASS_SHIFT <= 1 << u16::BITS);
        backend.run(LayOut { method, quarter, placements, classes })
    }

    pub(super) fn tables(&self) -> usize {
        tables(&self.rows)
    }

    pub(super) fn is_by_class(&self) -> bool {
        matches!(self.order, Order::Classes(_))
    }

    /// The probes that hold all those of these classes. The range starts at a whole segment.
    pub(super) fn of_classes(&self, classes: Range<usize>) -> Range<usize> {
        let Order::Classes(starts) = &self.order else { return 0..self.len };
        let start = |class: usize| starts[class.div_ceil(SEGMENT).min(starts.len() - 1)] as usize;
        start(classes.start)..start(classes.end)
    }

    /// Marks the probes that hold none of the `shared` diagonals, among those of the first `classes` classes and perhaps
    /// a few more. Returns a bound on the marked probes' classes.
    #[inline(always)]
    pub(super) fn mark_spared(&self, shared: u32, classes: usize, spared: &mut Vec<u64>) -> usize {
        let words = self.len.div_ceil(64);
        spared.clear();
        spared.resize(self.of_classes(0..classes).end.div_ceil(64), u64::MAX);
        let (step, beyond) = match &self.order {
            Order::Classes(_) => (SEGMENT, None),
            Order::Diagonals { step, beyond } => (*step, beyond.get((classes.div_ceil(*step) - 1) * words..)),
        };
        for ruled_out in ones(shared.into()).map(|diagonal| &self.holders[diagonal * words..]).chain(beyond) {
            for (spared, ruled_out) in spared.iter_mut().zip(ruled_out) {
                *spared &= !ruled_out;
            }
        }
        classes.next_multiple_of(step).min(self.classes)
    }

    /// The records of some probes, for `TABLES` equal to [`Self::tables`].
    #[inline(always)]
    pub(super) fn records<const TABLES: usize>(&self, probes: Range<usize>) -> Records<'_, TABLES> {
        assert!(TABLES == self.tables());
        Records(&self.records[probes.start * (TABLES + 1)..probes.end * (TABLES + 1) + RECORD_READ])
    }
}

/// One for each two rows, and one even if there are no rows.
fn tables(rows: &[usize]) -> usize {
    rows.len().div_ceil(2).max(1)
}

#[derive(Clone, Copy)]
pub(super) struct Records<'a, const TABLES: usize>(&'a [u16]);

impl<const TABLES: usize> Records<'_, TABLES> {
    /// # Safety
    /// `probe`, counted from the first of these, is at most their number.
    #[inline(always)]
    pub(super) unsafe fn get(self, probe: u16) -> Record<TABLES> {
        // SAFETY: the slice goes on for a whole read beyond its last record.
        Record(unsafe { self.0.as_ptr().add(usize::from(probe) * (TABLES + 1)).cast::<[u64; 2]>().read_unaligned() })
    }
}

/// A probe, in one or two registers.
#[derive(Clone, Copy)]
pub(super) struct Record<const TABLES: usize>([u64; 2]);

impl<const TABLES: usize> Record<TABLES> {
    #[inline(always)]
    fn field(self, field: usize) -> usize {
        let place = if cfg!(target_endian = "little") { field % 4 } else { 3 - field % 4 };
        usize::from((self.0[field / 4] >> (16 * place)) as u16)
    }

    /// In bytes, from the start of the first table.
    #[inline(always)]
    pub(super) fn entry_offset(self, table: usize) -> usize {
        self.field(table) * SCALE
    }

    #[inline(always)]
    pub(super) fn class(self) -> usize {
        self.field(TABLES) >> CLASS_SHIFT
    }

    #[inline(always)]
    pub(super) fn class_times_16(self) -> u16 {
        self.field(TABLES) as u16
    }

    /// 128 times the class, at no cost.
    #[inline(always)]
    pub(super) fn class_times_128(self) -> usize {
        self.field(TABLES) * SCALE
    }
}

struct LayOut<'a> {
    method: Method,
    quarter: &'a Quarter<'a>,
    placements: &'a [Placement],
    classes: usize,
}

impl Kernel for LayOut<'_> {
    type Output = Probes;

    #[inline(always)]
    fn run<V: Vectors>(self) -> Probes {
        let Self { method, quarter: Quarter { rows, columns, .. }, placements, classes } = self;
        let (keys, key_limit): (Vec<u16>, _) = match method {
            Method::Dense => {
                (placements.iter().map(|it| it.class / SEGMENT as u16).collect(), classes.div_ceil(SEGMENT))
            }
            Method::Sparse => {
                (placements.iter().map(|it| u16::from(bits::most_central(columns.n, it.diagonals))).collect(), 256)
            }
        };
        let (sorted, starts) = bits::sort_by_key(placements, &keys, key_limit);

        let (tables, entries) = (tables(rows), columns.len().pow(2));
        let mut records = vec![0; sorted.len() * (tables + 1) + RECORD_READ];
        for (probe, placement) in sorted.iter().enumerate() {
            // Each writes a whole read's worth, and the next overwrites the excess.
            let mut record = [0; RECORD_READ];
            for (table, (field, entry)) in record.iter_mut().zip(placement.entries).enumerate() {
                *field = ((table * entries + usize::from(entry)) * size_of::<Block>() / SCALE) as u16;
            }
            let place = &mut records[probe * (tables + 1)..][..RECORD_READ];
            place.copy_from_slice(&record);
            place[tables] = placement.class << CLASS_SHIFT;
        }
        records[sorted.len() * (tables + 1)..].fill(0);

        let holders = bitmaps(&sorted, |placement| bits::central(columns.n, placement.diagonals));
        let order = match method {
            Method::Dense => Order::Classes(starts),
            Method::Sparse => {
                let shift = classes.div_ceil(CENTRAL).next_power_of_two().ilog2();
                Order::Diagonals {
                    step: 1 << shift,
                    beyond: bitmaps(&sorted, |placement| (1 << (placement.class >> shift)) - 1),
                }
            }
        };
        Probes { rows: rows.clone(), columns: *columns, len: sorted.len(), classes, records, holders, order }
    }
}

/// For each of 32 flags in turn, a bit for each placement that has it.
#[inline(always)]
fn bitmaps(placements: &[Placement], flags: impl Fn(&Placement) -> u32) -> Vec<u64> {
    let words = placements.len().div_ceil(64);
    let mut bitmaps = vec![0; CENTRAL * words];
    for (word, placements) in placements.chunks(64).enumerate() {
        let mut all_flags = [0; 64];
        all_flags.iter_mut().zip(placements).for_each(|(to, placement)| *to = flags(placement));
        for (flag, bits) in bits::holders(&all_flags).into_iter().enumerate() {
            bitmaps[flag * words + word] = bits;
        }
    }
    bitmaps
}
