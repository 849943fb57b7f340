//! Sets of rows or of columns that all have one parity, and their moments.

/// A set of lines of one parity. Bit i stands for line 2i + parity.
pub(super) type LineSet = u16;

/// The even or the odd lines of a board.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lines {
    pub(super) n: usize,
    pub(super) parity: usize,
}

impl Lines {
    pub(super) fn len(self) -> usize {
        (self.n + 1 - self.parity) / 2
    }

    pub(super) fn all(self) -> LineSet {
        (1 << self.len()) - 1
    }

    pub(super) fn sets_of(self, size: usize) -> impl Iterator<Item = LineSet> {
        (0..=self.all()).filter(move |set| set.count_ones() as usize == size)
    }

    /// The set's mirror image. On an even board that is a set of the other parity.
    pub(super) fn mirrored(self, set: LineSet) -> LineSet {
        set.reverse_bits() >> (LineSet::BITS as usize - self.len())
    }

    pub(super) fn members(self, set: LineSet) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |bit| set >> bit & 1 == 1).map(move |bit| 2 * bit + self.parity)
    }

    /// A line's distance from the centre, in half squares.
    pub(super) fn distance(self, line: usize) -> usize {
        (2 * line + 1).abs_diff(self.n)
    }

    /// The sum of the squared distances of a set's lines from the centre.
    pub(super) fn moment(self, set: LineSet) -> i32 {
        self.members(set).map(|line| self.distance(line).pow(2) as i32).sum()
    }
}

/// The least moment that the rows plus the columns of so many queens on one colour can have.
///
/// Measured from the centre, (r − c)² + (r + c)² = 2r² + 2c², and at best the queens hold the most central diagonals.
pub(super) fn least_moment(n: usize, colour: usize, queens: usize) -> i32 {
    let most_central = |parity: usize| -> i32 {
        let offsets = (parity as i32..).step_by(2).flat_map(|offset| [offset, -offset]);
        // Offset 0 has no twin.
        offsets.skip(1 - parity).take(queens).map(|offset| offset * offset).sum()
    };
    2 * (most_central(colour) + most_central((colour + n - 1) % 2))
}
