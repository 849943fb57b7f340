//! Published counts. They are only ever compared with, never given as a result.
//!
//! Up to n = 27 they are from OEIS A000170 and A002562 (OEIS Foundation, CC BY-SA 4.0). Q(28) was first reported by
//! peterallenwebb/n-queens, and the pnqueens and ColorSplit projects report the same number. Q(29) is from pnqueens.

const SOLUTIONS: [u64; 29] = [
    1,
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2_680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
    39_029_188_884,
    314_666_222_712,
    2_691_008_701_644,
    24_233_937_684_440,
    227_514_171_973_736,
    2_207_893_435_808_352,
    22_317_699_616_364_044,
    234_907_967_154_122_528,
    2_564_269_152_506_723_832,
];

const UNIQUE: [u64; 28] = [
    1,
    1,
    0,
    0,
    1,
    2,
    1,
    6,
    12,
    46,
    92,
    341,
    1_787,
    9_233,
    45_752,
    285_053,
    1_846_955,
    11_977_939,
    83_263_591,
    621_012_754,
    4_878_666_808,
    39_333_324_973,
    336_376_244_042,
    3_029_242_658_210,
    28_439_272_956_934,
    275_986_683_743_434,
    2_789_712_466_510_289,
    29_363_495_934_315_694,
];

/// The published number of solutions of the empty board, where several computations agree on one: up to n = 28.
///
/// It is there to compare a count with. No count that this crate returns is taken from it.
pub fn solutions(n: usize) -> Option<u128> {
    SOLUTIONS.get(n).map(|&count| count.into())
}

/// The number of solutions that has been computed only once, where there is such a one: for n = 29, by pnqueens.
///
/// It is no ground to call a count wrong.
pub fn unconfirmed_solutions(n: usize) -> Option<u128> {
    (n == 29).then_some(28_898_919_943_828_158_328)
}

/// The published number of solutions up to rotation and reflection, where there is one.
pub(crate) fn unique(n: usize) -> Option<u128> {
    UNIQUE.get(n).map(|&count| count.into())
}
