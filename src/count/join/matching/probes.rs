//! The odd rows' placements, laid out to be tested against leaves.

use std::ops::Range;

use super::bits::{self, BITS, Bitmap, CENTRAL, ones};
use super::matrix::SPAN;
use super::method::Method;
use super::quarter::{CLASS, COLUMNS, FALLING, MAX_ROW_PAIRS, MORE_COLUMNS, Placements, Quarter, RISING};
use crate::simd::{Backend, Bytes, Kernel, Words, at_level};

/// A record's fields are kept as multiples of this many bytes, which the CPU's addressing scales for free.
const SCALE: usize = 8;

/// A record's class is kept as the offset of its tallies: so many scaled bytes for each class.
pub(super) const CLASS_SHIFT: u32 = 3;

/// The `u16`s that reading a record takes, however short it is.
const RECORD_READ: usize = 8;
const _: () = assert!(MAX_ROW_PAIRS < RECORD_READ);

/// A segment is sorted if it has this many probes. In a shorter one, no bitmap of them would share many diagonals.
pub(super) const SORTED_FROM: usize = 1 << 12;

/// Calls a method that is generic over the number of tables, so that its loops are unrolled.
macro_rules! with_tables {
    ($count:expr, $receiver:ident.$method:ident$(::<$($vector:ty),+>)?($($argument:expr),*)) => {
        match $count {
            1 => $receiver.$method::<$($($vector,)+)? 1>($($argument),*),
            2 => $receiver.$method::<$($($vector,)+)? 2>($($argument),*),
            3 => $receiver.$method::<$($($vector,)+)? 3>($($argument),*),
            4 => $receiver.$method::<$($($vector,)+)? 4>($($argument),*),
            5 => $receiver.$method::<$($($vector,)+)? 5>($($argument),*),
            6 => $receiver.$method::<$($($vector,)+)? 6>($($argument),*),
            _ => unreachable!("a quarter has at most MAX_ROW_PAIRS pairs of rows"),
        }
    };
}
pub(super) use with_tables;

/// A batch of one quarter's placements, in segments of consecutive classes.
///
/// A prefix of the segments is a prefix of the probes. Within a segment the classes are mixed, so neighbours seldom add
/// to the same tally of a dense method, which would make each wait for the one before. A long segment is sorted by
/// its most central diagonals, so that a leaf's candidates lie close together.
pub(crate) struct Probes {
    pub(super) quarter: Quarter,
    pub(super) method: Method,
    /// The first class of each segment, and last the number of classes.
    cuts: Vec<usize>,
    /// The first probe of each segment, and last the number of probes.
    starts: Vec<usize>,
    /// For each probe, the offset of its entry in each table, and then its class. For the dense methods, that
    /// is its place in its span.
    records: Vec<u16>,
    /// For each central diagonal in turn, a bit for each probe that leaves it free.
    free: Vec<Bitmap>,
    /// For each bitmap's worth of probes, the central diagonals that they all hold.
    shared: Vec<u32>,
}

/// The probes that hold none of a leaf's shared diagonals. The others cannot match.
#[derive(Default)]
pub(super) struct Candidates {
    pub(super) marks: Vec<Bitmap>,
    /// For each bitmap of marks, the probe that its first bit stands for.
    pub(super) firsts: Vec<u32>,
}

/// How many classes and how many probes come before the end of some segment.
#[derive(Clone, Copy)]
pub(super) struct Prefix {
    pub(super) classes: usize,
    pub(super) probes: usize,
}

impl Probes {
    /// Every probe's class is below this.
    pub(super) fn classes(&self) -> usize {
        self.cuts[self.cuts.len() - 1]
    }

    /// All up to the end of the segment that the last of so many classes is in.
    #[inline(always)]
    pub(super) fn in_whole_segments(&self, classes: usize) -> Prefix {
        let cut = self.cuts.iter().filter(|&&cut| cut < classes).count();
        Prefix { classes: self.cuts[cut], probes: self.starts[cut] }
    }

    /// The probes of some classes, which must be whole segments.
    #[inline(always)]
    pub(super) fn of_classes(&self, classes: Range<usize>) -> Range<usize> {
        debug_assert!(self.cuts.contains(&classes.start) && self.cuts.contains(&classes.end));
        self.in_whole_segments(classes.start).probes..self.in_whole_segments(classes.end).probes
    }

    /// Marks the candidates among a `part` of the first `len` probes. With `SKIP`, it leaves out bitmaps that plainly have none.
    #[inline(always)]
    pub(super) fn mark_candidates<B: Bytes, const SKIP: bool>(
        &self,
        shared: u32,
        len: usize,
        part: &Bitmap,
        found: &mut Candidates,
    ) {
        let Candidates { marks, firsts } = found;
        let per_diagonal = self.shared.len();
        let mut starts = [0; CENTRAL];
        for (start, diagonal) in starts.iter_mut().zip(ones(shared.into())) {
            *start = diagonal * per_diagonal;
        }
        let starts = &starts[..shared.count_ones() as usize];

        firsts.resize(len.div_ceil(BITS), 0);
        let mut kept = 0;
        for (at, &held) in self.shared[..firsts.len()].iter().enumerate() {
            firsts[kept] = (at * BITS) as u32;
            kept += usize::from(!SKIP || held & shared == 0);
        }
        firsts.truncate(kept);

        marks.clear();
        marks.reserve(kept);
        for &first in &*firsts {
            let mut parts = part.load::<B>();
            for &start in starts {
                let at = start + first as usize / BITS;
                debug_assert!(at < self.free.len());
                // SAFETY: there is a bitmap for each diagonal and each of `self.shared`, which `first` came from.
                parts = unsafe { self.free.get_unchecked(at) }.and_parts(parts);
            }
            marks.push(Bitmap::from_parts(parts));
        }
        if firsts.last().is_some_and(|&first| first as usize + BITS > len) {
            let last = &mut marks[kept - 1].0;
            last[len % BITS / 8] &= (1 << (len % 8)) - 1;
            last[len % BITS / 8 + 1..].fill(0);
        }
    }

    /// The records of some probes, for `TABLES` equal to [`Quarter::tables`].
    #[inline(always)]
    pub(super) fn records<const TABLES: usize>(&self, probes: Range<usize>) -> Records<'_, TABLES> {
        assert!(TABLES == self.quarter.tables());
        Records(&self.records[probes.start * (TABLES + 1)..probes.end * (TABLES + 1) + RECORD_READ])
    }
}

#[derive(Clone, Copy)]
pub(super) struct Records<'a, const TABLES: usize>(&'a [u16]);

impl<const TABLES: usize> Records<'_, TABLES> {
    /// Where a probe's record is.
    #[inline(always)]
    pub(super) fn address(self, probe: usize) -> *const u16 {
        self.0.as_ptr().wrapping_add(probe * (TABLES + 1))
    }

    /// # Safety
    /// `probe`, counted from the first of these, is at most their number.
    #[inline(always)]
    pub(super) unsafe fn get(self, probe: usize) -> Record<TABLES> {
        debug_assert!(probe * (TABLES + 1) + RECORD_READ <= self.0.len());
        let fields = self.address(probe);
        // SAFETY: the slice goes on for a whole read beyond its last record.
        unsafe {
            let word = |field| u64::from_le(fields.add(field).cast::<u64>().read_unaligned());
            // A fifth field is read by itself. Otherwise the record goes through a vector, which costs n = 26 a twentieth.
            Record([word(0), if TABLES == 4 { u16::from_le(*fields.add(4)).into() } else { word(4) }])
        }
    }
}

/// A probe, in one or two registers.
#[derive(Clone, Copy, Default)]
pub(super) struct Record<const TABLES: usize>([u64; 2]);

impl<const TABLES: usize> Record<TABLES> {
    #[inline(always)]
    fn field(self, field: usize) -> usize {
        usize::from((self.0[field / 4] >> (field % 4 * 16)) as u16)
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

    /// The class, shifted left by [`CLASS_SHIFT`].
    #[inline(always)]
    pub(super) fn class_field(self) -> u16 {
        self.field(TABLES) as u16
    }

    /// 64 times the class, at no cost.
    #[inline(always)]
    pub(super) fn class_times_64(self) -> usize {
        self.field(TABLES) * SCALE
    }
}

/// Gathers placements into probes, segment by segment.
pub(super) struct ProbeMaker<'a> {
    backend: Backend,
    method: Method,
    quarter: &'a Quarter,
    cuts: &'a [usize],
    starts: Vec<usize>,
    records: Vec<u16>,
    centrals: Vec<u32>,
}

impl<'a> ProbeMaker<'a> {
    /// `cuts` rise from zero to the number of classes. For the dense methods, they include the start of every span.
    ///
    /// It starts with `room` for so many probes.
    pub(super) fn new(backend: Backend, method: Method, quarter: &'a Quarter, cuts: &'a [usize], room: usize) -> Self {
        assert!(cuts[cuts.len() - 1] << CLASS_SHIFT <= 1 << u16::BITS);
        assert!(method == Method::Sparse || cuts.windows(2).all(|ends| ends[0] / SPAN == (ends[1] - 1) / SPAN));
        let records = Vec::with_capacity(room * (quarter.tables() + 1));
        Self { backend, method, quarter, cuts, starts: Vec::new(), records, centrals: Vec::with_capacity(room) }
    }

    pub(super) fn len(&self) -> usize {
        self.centrals.len()
    }

    /// Adds placements whose classes are all in this segment. The segments come in order.
    pub(super) fn add(&mut self, segment: usize, placements: &Placements) {
        let classes = self.cuts[segment]..self.cuts[segment + 1];
        debug_assert!(placements.word(CLASS).iter().all(|class| classes.contains(&(*class as usize >> 16))));
        self.starts.resize(segment + 1, self.len());
        at_level!(self.backend, {
            let (n, first) = (self.quarter.columns.n, self.centrals.len());
            self.centrals.extend_from_slice(placements.word(FALLING));
            for (central, &rising) in self.centrals[first..].iter_mut().zip(placements.word(RISING)) {
                *central = bits::central(n, [*central, rising]);
            }
            with_tables!(self.quarter.tables(), self.add_records(placements));
        });
    }

    /// The probes that have been added since the last batch.
    pub(super) fn take_batch(&mut self) -> Probes {
        let mut batch = std::mem::replace(self, Self::new(self.backend, self.method, self.quarter, self.cuts, 0));
        batch.starts.resize(self.cuts.len(), batch.len());
        batch.sort();
        batch.records.extend([0; RECORD_READ]);
        batch.records.shrink_to_fit();
        let all_hold = |centrals: &[u32]| centrals.iter().fold(u32::MAX, |shared, central| shared & central);
        let shared = batch.centrals.chunks(BITS).map(all_hold).collect();
        let free = self.backend.run(MarkFree(&batch.centrals));
        let Self { method, starts, records, .. } = batch;
        Probes { quarter: self.quarter.clone(), method, cuts: self.cuts.to_vec(), starts, records, free, shared }
    }

    /// Sorts each long segment by its most central diagonals.
    fn sort(&mut self) {
        let n = self.quarter.columns.n;
        let fields = self.quarter.tables() + 1;
        for ends in self.starts.windows(2).filter(|ends| ends[1] - ends[0] >= SORTED_FROM) {
            let centrals = &mut self.centrals[ends[0]..ends[1]];
            let records = &mut self.records[ends[0] * fields..ends[1] * fields];
            let numbered: Vec<(u32, u32)> = (0..).zip(centrals.iter().copied()).collect();
            let (sorted, _) = bits::sort_by_key(&numbered, 256, |&(_, central)| bits::most_central(n, central).into());
            let unsorted = records.to_vec();
            for ((central, record), (from, its_central)) in
                centrals.iter_mut().zip(records.chunks_exact_mut(fields)).zip(sorted)
            {
                *central = its_central;
                record.copy_from_slice(&unsorted[from as usize * fields..][..fields]);
            }
        }
    }

    #[inline(always)]
    fn add_records<const TABLES: usize>(&mut self, placements: &Placements) {
        const ENTRY: u64 = (size_of::<Bitmap>() / SCALE) as u64;
        const LOW_NIBBLES: u32 = 0x0f0f_0f0f;
        let width = self.quarter.columns.len() as u32;
        let [classes, columns, more_columns] = [CLASS, COLUMNS, MORE_COLUMNS].map(|word| placements.word(word));
        let class_mask = if self.method == Method::Sparse { u32::MAX } else { SPAN as u32 - 1 };
        // Each table's first entry, in the table's field.
        let mut firsts = [0; 2];
        for table in 0..TABLES {
            firsts[table / 4] |= (table as u64 * u64::from(width * width)) << (table % 4 * 16);
        }
        let records = &mut self.records;
        records.reserve(classes.len() * (TABLES + 1) + RECORD_READ);
        let first = records.spare_capacity_mut().as_mut_ptr();
        for (at, ((&class, &columns), &more_columns)) in classes.iter().zip(columns).zip(more_columns).enumerate() {
            let mut record = [0; 2];
            for word in 0..TABLES.div_ceil(4) {
                // A byte for each table: the first queen's column + the second's × the width. Each is spread to a field.
                let both = [columns, more_columns][word];
                let bytes = u64::from((both & LOW_NIBBLES) + (both >> 4 & LOW_NIBBLES) * width);
                let halves = (bytes | bytes << 16) & 0x0000_ffff_0000_ffff;
                record[word] = (((halves | halves << 8) & 0x00ff_00ff_00ff_00ff) + firsts[word]) * ENTRY;
            }
            record[TABLES / 4] |= u64::from((class >> 16 & class_mask) << CLASS_SHIFT) << (TABLES % 4 * 16);
            for word in 0..=TABLES / 4 {
                // SAFETY: there is room for a whole read beyond the last record. The next record overwrites what overhangs.
                unsafe { first.add(at * (TABLES + 1) + 4 * word).cast::<u64>().write_unaligned(record[word].to_le()) };
            }
        }
        // SAFETY: so many records have been written.
        unsafe { records.set_len(records.len() + classes.len() * (TABLES + 1)) };
    }
}

/// From each probe's central diagonals, makes for each diagonal a bit for each probe that leaves it free.
struct MarkFree<'a>(&'a [u32]);

impl Kernel for MarkFree<'_> {
    type Output = Vec<Bitmap>;

    #[inline(always)]
    fn run<W: Words, B: Bytes>(self) -> Vec<Bitmap> {
        let per_diagonal = self.0.len().div_ceil(BITS);
        let mut free = vec![Bitmap::ZERO; CENTRAL * per_diagonal];
        for (at, centrals) in self.0.chunks(BITS).enumerate() {
            for (diagonal, held) in bits::many_by_diagonal::<W>(centrals).into_iter().enumerate() {
                let words = free[diagonal * per_diagonal + at].0.as_chunks_mut().0;
                for word in 0..BITS / 32 {
                    words[word] = (!held[word]).to_le_bytes();
                }
            }
        }
        free
    }
}
