//! Compresses a GIF's frame in a time that follows the pixels that changed.
//!
//! LZW gives a code to each *phrase* of pixels that it has met, and writes the longest known phrase each time. A frame
//! here is nearly all long runs of [`UNCHANGED`], through which a general encoder follows its phrases pixel by pixel.
//! That took most of an animation's time, so this one also keeps the codes of those runs by their length.

/// The palette's index for a pixel that stays as it was.
pub(super) const UNCHANGED: u8 = 0;

const PIXEL_BITS: u8 = 8;
const CLEAR: u16 = 1 << PIXEL_BITS;
const END: u16 = CLEAR + 1;
const CODES: usize = 1 << 12;

pub(super) struct Compressor {
    /// For each code beyond [`END`]: the phrase that it lengthens, and by which pixel.
    phrases: Vec<(u16, u8)>,
    /// The same the other way round. It is never cleared, so an entry counts only if `phrases` agrees.
    longer: Vec<u16>,
    /// The codes of the runs of 1, 2, 3... unchanged pixels.
    runs: Vec<u16>,
    phrase: Option<u16>,
    /// The length of the phrase if it is such a run, and otherwise zero.
    run: usize,
    bytes: Vec<u8>,
    /// The bits that do not fill a byte yet, and their number.
    pending: (u32, u32),
}

impl Compressor {
    pub(super) fn new() -> Self {
        let (phrases, runs, phrase, run, bytes, pending) = Default::default();
        Self { phrases, longer: vec![0; CODES << PIXEL_BITS], runs, phrase, run, bytes, pending }
    }

    /// A frame of so many pixels, which are unchanged but for those given. They come in order, each after its place.
    pub(super) fn frame(&mut self, pixels: usize, changed: impl Iterator<Item = (usize, u8)>) -> Vec<u8> {
        (self.bytes, self.pending, self.phrase) = (vec![PIXEL_BITS], (0, 0), None);
        self.phrases.clear();
        self.start_afresh();
        let mut done = 0;
        for (place, pixel) in changed {
            self.add_unchanged(place - done);
            self.add(pixel);
            done = place + 1;
        }
        self.add_unchanged(pixels - done);
        self.write(self.phrase.expect("a frame has a pixel"));
        // A decoder makes a phrase for that code too, and so may expect a wider one.
        self.phrases.push((0, 0));
        self.write(END);
        self.bytes.extend((self.pending.1 > 0).then_some(self.pending.0 as u8));
        std::mem::take(&mut self.bytes)
    }

    fn next_code(&self) -> usize {
        usize::from(END) + 1 + self.phrases.len()
    }

    fn start_afresh(&mut self) {
        self.write(CLEAR);
        self.phrases.clear();
        (self.runs, self.run) = (vec![UNCHANGED.into()], 0);
    }

    fn add_unchanged(&mut self, mut pixels: usize) {
        while pixels > 0 {
            if (1..self.runs.len()).contains(&self.run) {
                let known = pixels.min(self.runs.len() - self.run);
                (self.run, pixels) = (self.run + known, pixels - known);
                self.phrase = Some(self.runs[self.run - 1]);
            } else {
                self.add(UNCHANGED);
                pixels -= 1;
            }
        }
    }

    fn add(&mut self, pixel: u8) {
        if let Some(phrase) = self.phrase {
            let is_run = self.run > 0 && pixel == UNCHANGED;
            let place = usize::from(phrase) << PIXEL_BITS | usize::from(pixel);
            let longer = self.longer[place];
            if self.phrases.get(usize::from(longer.wrapping_sub(END + 1))) == Some(&(phrase, pixel)) {
                (self.phrase, self.run) = (Some(longer), if is_run { self.run + 1 } else { 0 });
                return;
            }
            self.write(phrase);
            self.longer[place] = self.next_code() as u16;
            self.runs.extend(is_run.then_some(self.longer[place]));
            self.phrases.push((phrase, pixel));
            if self.next_code() == CODES {
                self.start_afresh();
            }
        }
        (self.phrase, self.run) = (Some(pixel.into()), usize::from(pixel == UNCHANGED));
    }

    /// A code is as wide as the greatest one so far.
    fn write(&mut self, code: u16) {
        let (bits, count) = &mut self.pending;
        *bits |= u32::from(code) << *count;
        *count += (usize::from(END) + self.phrases.len()).ilog2() + 1;
        while *count >= u8::BITS {
            self.bytes.push(*bits as u8);
            (*bits, *count) = (*bits >> u8::BITS, *count - u8::BITS);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_of_every_length_and_density_decode_to_their_pixels() {
        let (mut random, mut compressor) = (fastrand::Rng::with_seed(1), Compressor::new());
        let lengths = (1..900).chain(3800..4000).map(|length| (length, 1));
        for (length, one_in) in lengths.chain([2, 9, 300, 99_999].map(|one_in| (60_000, one_in))) {
            let mut pixel = || if random.u32(..one_in) == 0 { random.u8(..) } else { UNCHANGED };
            let pixels: Vec<u8> = (1..length).map(|_| pixel()).chain([u8::MAX]).collect();
            let changed = pixels.iter().copied().enumerate().filter(|&(_, pixel)| pixel != UNCHANGED);
            let frame =
                |buffer: Vec<u8>| gif::Frame { width: length, height: 1, buffer: buffer.into(), ..Default::default() };
            let (ours, mut general) = (frame(compressor.frame(pixels.len(), changed)), frame(pixels.clone()));
            // Encoders may differ in when they start afresh. Short of that, even the last code must be the same.
            general.make_lzw_pre_encoded();
            assert!(length >= 900 || ours.buffer == general.buffer, "{length} pixels");

            let mut encoder = gif::Encoder::new(Vec::new(), length, 1, &[0; 768]).unwrap();
            encoder.write_lzw_pre_encoded_frame(&ours).unwrap();
            let file = encoder.into_inner().unwrap();
            let mut decoder = gif::Decoder::new(&file[..]).unwrap();
            assert!(decoder.read_next_frame().unwrap().unwrap().buffer == pixels, "{length} pixels, one in {one_in}");
        }
    }
}
