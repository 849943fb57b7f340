//! Lists the set bits of words that have few, in no particular order, and without a branch for each.
//!
//! The plain method:
//!
//! ```text
//! for each word:
//!     for each set bit:
//!         list the word's tag + the bit's position
//! ```
//!
//! The fast code keeps only the words that are not zero. Then it goes round them a vector at a time: it lists one bit
//! of every word, and keeps the words that have more.

use crate::simd::{MAX_LANES, Words};

#[derive(Default)]
pub(super) struct Queue {
    words: Vec<u32>,
    tags: Vec<u32>,
}

impl Queue {
    /// Room for so many words and their tags, to be filled in and then [drained](Self::drain).
    #[inline(always)]
    pub(super) fn room(&mut self, len: usize) -> (&mut [u32], &mut [u32]) {
        // Draining writes a vector beyond the words, and reads another.
        if self.words.len() < len + 2 * MAX_LANES {
            self.words.resize(len + 2 * MAX_LANES, 0);
            self.tags.resize(len + 2 * MAX_LANES, 0);
        }
        (&mut self.words[..len], &mut self.tags[..len])
    }

    /// Replaces `list` by tag + position for each set bit of `words`, whose length is a multiple of [`MAX_LANES`].
    ///
    /// Tags are multiples of 32. With `EACH`, `firsts` has one for each word. Without, it has the first of each
    /// [`MAX_LANES`] words, and the others follow at steps of 32.
    #[inline(always)]
    pub(super) fn list_ones<W: Words, const EACH: bool>(&mut self, words: &[u32], firsts: &[u32], list: &mut Vec<u32>) {
        static TAGS: [u32; MAX_LANES] = [0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448, 480];
        assert!(
            words.len().is_multiple_of(MAX_LANES) && words.len() <= firsts.len() * if EACH { 1 } else { MAX_LANES }
        );
        self.room(words.len());
        let mut kept = 0;
        // SAFETY: `kept` is at most `at`, and the lanes divide the words, for all of which there are room and tags.
        unsafe {
            for (at, &first) in (0..words.len()).step_by(MAX_LANES).zip(&firsts[..words.len() / MAX_LANES]) {
                let mut tags = W::load(TAGS.as_ptr()).wrapping_add(W::splat(first));
                // All loads come first, because some CPUs hold back loads until earlier stores have addresses.
                let mut vectors = [(tags, tags, tags.select_nonzero()); MAX_LANES];
                for vector in 0..MAX_LANES / W::LANES {
                    let found = W::load(words.as_ptr().add(at + vector * W::LANES));
                    if EACH {
                        tags = W::load(firsts.as_ptr().add(at + vector * W::LANES));
                    }
                    vectors[vector] = (found, tags, found.select_nonzero());
                    tags = tags.wrapping_add(W::splat(32 * W::LANES as u32));
                }
                for vector in 0..MAX_LANES / W::LANES {
                    let (found, tags, (selection, count)) = vectors[vector];
                    debug_assert!(kept + W::LANES <= self.words.len());
                    found.store_selected(selection, self.words.as_mut_ptr().add(kept));
                    tags.store_selected(selection, self.tags.as_mut_ptr().add(kept));
                    kept += count;
                }
            }
        }
        self.drain::<W>(kept, list);
    }

    /// Replaces `list` by tag + position for each set bit of the first `len` words, none of which is zero.
    #[inline(always)]
    pub(super) fn drain<W: Words>(&mut self, mut len: usize, list: &mut Vec<u32>) {
        assert!(len + 2 * MAX_LANES <= self.words.len());
        let words = self.words.as_mut_ptr();
        let tags = self.tags.as_mut_ptr();
        list.clear();
        while len > 0 {
            debug_assert!(self.words[..len].iter().all(|&word| word != 0));
            list.reserve(len + W::LANES);
            let listed = list.spare_capacity_mut().as_mut_ptr().cast::<u32>();
            let mut kept = 0;
            // SAFETY: `kept` ≤ `at` < `len`. The queue has two vectors' room beyond that, and the list has one.
            unsafe {
                let mut next = W::load(words);
                for at in (0..len).step_by(W::LANES) {
                    let found = next & W::first_lanes(len - at);
                    let tag = W::load(tags.add(at));
                    // Read ahead, because some CPUs hold back loads until earlier stores have addresses.
                    next = W::load(words.add(at + W::LANES));
                    let lowest = found.lowest_bit();
                    let (selection, count) = (found ^ lowest).select_nonzero();
                    (tag | lowest.bit_position()).store(listed.add(at));
                    (found ^ lowest).store_selected(selection, words.add(kept));
                    tag.store_selected(selection, tags.add(kept));
                    kept += count;
                }
                list.set_len(list.len() + len);
            }
            len = kept;
        }
    }
}
