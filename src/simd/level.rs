//! The vector levels, and which of them this CPU has.

use super::Kernel;
use crate::names::names;

/// A level of vector instructions. Every level gives the same counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// The best level that this CPU has
    #[default]
    Auto,
    /// x86-64 with AVX-512 F and BW: Skylake-SP, Zen 4 and later
    Avx512,
    /// x86-64 with AVX2: Haswell, Zen and later
    Avx2,
    /// 64-bit Arm
    Neon,
    /// Any CPU
    Portable,
}

impl Simd {
    /// The levels that this CPU has, best first. The last is always [`Simd::Portable`].
    pub fn available() -> Vec<Self> {
        [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable].into_iter().filter(|level| level.is_present()).collect()
    }

    fn is_present(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => super::avx512::is_present(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => super::avx2::is_present(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => std::arch::is_aarch64_feature_detected!("neon"),
            other => other == Self::Portable,
        }
    }
}

names!(Simd, "a vector level", {
    Auto => "auto",
    Avx512 => "avx512",
    Avx2 => "avx2",
    Neon => "neon",
    Portable => "portable",
});

/// A level that this CPU is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Backend(Simd);

impl Backend {
    /// `None` if this CPU lacks the level.
    pub(crate) fn new(level: Simd) -> Option<Self> {
        match level {
            Simd::Auto => Some(Self::best()),
            _ => level.is_present().then_some(Self(level)),
        }
    }

    pub(crate) fn best() -> Self {
        Self(Simd::available()[0])
    }

    /// Every backend of this CPU, best first.
    #[cfg(test)]
    pub(crate) fn all() -> Vec<Self> {
        Simd::available().into_iter().map(Self).collect()
    }

    /// The level; never [`Simd::Auto`].
    pub(crate) fn level(self) -> Simd {
        self.0
    }

    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            // SAFETY: a backend only holds a level that is present.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => unsafe { super::avx512::run(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => unsafe { super::avx2::run(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => unsafe { super::neon::run(kernel) },
            _ => super::portable::run(kernel),
        }
    }
}
