//! The colours of every picture. They differ in lightness as well as in hue, so they survive a grey printer.

use std::fmt;

/// A colour of the pictures. Another view of a board, such as one in a terminal, can use these to look the same.
///
/// It is displayed as in CSS: `#f4ecd8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub(super) [u8; 3]);

impl Colour {
    /// The background.
    pub const PAPER: Self = Self::hex(0xffffff);
    /// A light square.
    pub const LIGHT: Self = Self::hex(0xf4ecd8);
    pub(crate) const DARK: Self = Self::hex(0xcdb48f);
    /// A blocked square.
    pub const BLOCKED: Self = Self::hex(0x5d6470);
    pub(crate) const INK: Self = Self::hex(0x1d242f);
    /// The names of files and ranks.
    pub const LABEL: Self = Self::hex(0x596070);
    pub(crate) const ALARM: Self = Self::hex(0xb81d24);

    /// The shades of the heat map, for no attacker, one, two and so on. The last serves for any more.
    pub(crate) const HEAT: [Self; 9] = [
        Self::hex(0xe4f3ee),
        Self::hex(0xfde3a0),
        Self::hex(0xfcbd6b),
        Self::hex(0xf69352),
        Self::hex(0xe56846),
        Self::hex(0xc23d3f),
        Self::hex(0x99244a),
        Self::hex(0x6e184d),
        Self::hex(0x441245),
    ];

    const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self([red, green, blue])
    }

    /// The red, green and blue parts, in sRGB.
    pub const fn rgb(self) -> [u8; 3] {
        self.0
    }

    /// The shade of a square that so many queens attack.
    pub fn heat(attackers: usize) -> Self {
        Self::HEAT[attackers.min(Self::HEAT.len() - 1)]
    }

    /// The shade of a square with `count` completions, where the highest count is `most`.
    ///
    /// No completion has a shade to itself. The other shades go in equal steps up to `most`.
    pub fn of_completions(count: u128, most: u128) -> Self {
        let steps = (Self::HEAT.len() - 1) as f64;
        Self::heat((count as f64 / most.max(1) as f64 * steps).ceil() as usize)
    }

    /// The colour of a square on the bare board of this size. As in chess, a1 is dark.
    pub fn of_square(square: crate::Square, size: usize) -> Self {
        if (size + square.row + square.column).is_multiple_of(2) { Self::LIGHT } else { Self::DARK }
    }

    /// The colour of a queen that so many others attack.
    pub fn of_queen(attackers: usize) -> Self {
        if attackers == 0 { Self::INK } else { Self::ALARM }
    }

    /// Ink or paper, whichever is easier to read on this colour.
    pub fn contrast(self) -> Self {
        let [red, green, blue] = self.0.map(u32::from);
        if 3 * red + 6 * green + blue >= 1250 { Self::INK } else { Self::PAPER }
    }
}

/// The colours of the search.
#[cfg(feature = "raster")]
impl Colour {
    /// A queen that the search was given, and may not take back.
    pub(super) const GIVEN: Self = Self::hex(0x1c55a8);
    pub(super) const PLACED: Self = Self::hex(0x8fcf9b);
    pub(super) const TAKEN_BACK: Self = Self::hex(0xf6b9b0);
    /// The mark on a square that the search need not try.
    pub(super) const RULED_OUT: Self = Self::hex(0x8a6f4d);
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}
