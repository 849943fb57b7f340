//! Encodes scenes as the frames of a GIF.
//!
//! GIF has 256 colours, sides of 16 bits, and delays of 16 bits in hundredths of a second. All frames share one
//! palette, so nothing flickers, and each frame holds only the pixels that changed.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;
use std::time::Duration;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use tiny_skia::{Pixmap, PremultipliedColorU8};

use super::colour::Colour;
use super::lzw::{Compressor, UNCHANGED};
use super::raster::{self, Painter};
use super::scene::{Area, Scene};

/// The unit of a delay.
pub(super) const TICK: Duration = Duration::from_millis(10);

const _: () = assert!(super::MAX_SIDE <= u16::MAX as u32);

/// A GIF that is being written. It loops for ever.
pub(super) struct Film<W: Write> {
    encoder: Encoder<W>,
    palette: Palette,
    painter: Painter,
    compressor: Compressor,
    shown: Pixmap,
    /// Where the next frame is painted.
    next: Pixmap,
}

impl<W: Write> Film<W> {
    pub(super) fn new(writer: W, width: u32, height: u32) -> io::Result<Self> {
        let palette = Palette::new();
        let colours = palette.colours.as_flattened();
        let mut encoder = Encoder::new(writer, width as u16, height as u16, colours).map_err(to_io)?;
        encoder.set_repeat(Repeat::Infinite).map_err(to_io)?;
        // No pixel of a blank pixmap is one of a scene, so the first frame has them all.
        let (shown, next) = (raster::blank(width, height), raster::blank(width, height));
        Ok(Self { encoder, palette, painter: Painter::default(), compressor: Compressor::new(), shown, next })
    }

    pub(super) fn add(&mut self, scene: &Scene, delay: Duration) -> io::Result<()> {
        self.painter.paint(scene, &mut self.next);
        let changed = changes(&self.shown, &self.next);
        let area = area_of(&changed);
        let pixels = changed.iter().flat_map(|(row, columns)| columns.clone().map(move |column| (*row, column)));
        let pixels = pixels.map(|(row, column)| {
            let index = self.palette.index(self.next.pixels()[(row * scene.width + column) as usize]);
            (((row - area.top) * area.width + column - area.left) as usize, index)
        });
        let buffer = self.compressor.frame((area.width * area.height) as usize, pixels).into();
        let frame = Frame {
            left: area.left as u16,
            top: area.top as u16,
            width: area.width as u16,
            height: area.height as u16,
            delay: delay.div_duration_f64(TICK).round() as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer,
            ..Frame::default()
        };
        std::mem::swap(&mut self.shown, &mut self.next);
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(to_io)
    }

    /// Dropping the encoder would end the file too, but hide a failure to.
    pub(super) fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map_err(to_io)?.flush()
    }
}

fn to_io(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

/// The pixels in which two frames differ, as runs of columns in a row.
fn changes(before: &Pixmap, after: &Pixmap) -> Vec<(u32, Range<u32>)> {
    const PIXEL: usize = tiny_skia::BYTES_PER_PIXEL;
    const COMPARED_AT_ONCE: usize = 32;
    let stride = PIXEL * after.width() as usize;
    let mut runs: Vec<(u32, Range<u32>)> = Vec::new();
    let rows = (0..).zip(before.data().chunks(stride).zip(after.data().chunks(stride)));
    for (row, (before, after)) in rows.filter(|(_, (before, after))| before != after) {
        let [before, after] = [before, after].map(|row| row.as_chunks::<PIXEL>().0.chunks(COMPARED_AT_ONCE));
        let parts = (0..).step_by(COMPARED_AT_ONCE).zip(before.zip(after));
        for (first, (before, after)) in parts.filter(|(_, (before, after))| before != after) {
            for (column, _) in (first..).zip(before.iter().zip(after)).filter(|(_, (before, after))| before != after) {
                match runs.last_mut() {
                    Some((last_row, columns)) if (*last_row, columns.end) == (row, column) => columns.end += 1,
                    _ => runs.push((row, column..column + 1)),
                }
            }
        }
    }
    runs
}

/// The smallest area that holds these runs. A frame that changes nothing still needs a pixel, to carry its delay.
fn area_of(runs: &[(u32, Range<u32>)]) -> Area {
    let (top, bottom) = runs.first().zip(runs.last()).map_or((0, 0), |(first, last)| (first.0, last.0));
    let left = runs.iter().map(|(_, columns)| columns.start).min().unwrap_or(0);
    let right = runs.iter().map(|(_, columns)| columns.end).max().unwrap_or(1);
    Area { left, top, width: right - left, height: bottom - top + 1 }
}

/// The colours of an animation, and the blends of them that smooth edges are made of.
struct Palette {
    colours: Vec<[u8; 3]>,
    nearest: HashMap<[u8; 3], u8>,
    last: (Option<[u8; 3]>, u8),
}

impl Palette {
    const INKS: [Colour; 4] = [Colour::INK, Colour::GIVEN, Colour::ALARM, Colour::RULED_OUT];
    const GROUNDS: [Colour; 4] = [Colour::LIGHT, Colour::DARK, Colour::PLACED, Colour::TAKEN_BACK];
    const OTHER_PAIRS: [(Colour, Colour); 3] =
        [(Colour::INK, Colour::PAPER), (Colour::LABEL, Colour::PAPER), (Colour::LIGHT, Colour::BLOCKED)];
    const BLEND_STEPS: u32 = 12;

    fn new() -> Self {
        let pairs = Self::INKS.into_iter().flat_map(|ink| Self::GROUNDS.map(|ground| (ink, ground)));
        let mut colours = vec![Colour::PAPER.0];
        for (Colour(ink), Colour(ground)) in pairs.chain(Self::OTHER_PAIRS) {
            colours.extend((0..=Self::BLEND_STEPS).map(|step| {
                std::array::from_fn(|channel| {
                    let mixed =
                        u32::from(ink[channel]) * step + u32::from(ground[channel]) * (Self::BLEND_STEPS - step);
                    (mixed / Self::BLEND_STEPS) as u8
                })
            }));
        }
        Self { colours, nearest: HashMap::new(), last: (None, UNCHANGED) }
    }

    fn index(&mut self, pixel: PremultipliedColorU8) -> u8 {
        let wanted = [pixel.red(), pixel.green(), pixel.blue()];
        // Most pixels are like the one before, and hashing them would take longer than painting the frame.
        if self.last.0 != Some(wanted) {
            self.last = (Some(wanted), self.look_up(wanted));
        }
        self.last.1
    }

    fn look_up(&mut self, wanted: [u8; 3]) -> u8 {
        *self.nearest.entry(wanted).or_insert_with(|| {
            let distance = |colour: &[u8; 3]| -> u32 {
                colour.iter().zip(wanted).map(|(have, want)| u32::from(have.abs_diff(want)).pow(2)).sum()
            };
            let visible = (0..=u8::MAX).zip(&self.colours).filter(|&(index, _)| index != UNCHANGED);
            visible.min_by_key(|(_, colour)| distance(colour)).map_or(UNCHANGED, |(index, _)| index)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_covers_just_what_changed() {
        let blank = Scene::new(20, 10);
        let mut marked = blank.clone();
        marked.fill(Area::square(7, 2, 1), Colour::INK);
        marked.fill(Area::square(3, 5, 2), Colour::INK);
        let [blank, marked] = [&blank, &marked].map(raster::paint);
        assert_eq!(area_of(&changes(&blank, &marked)), Area { left: 3, top: 2, width: 5, height: 5 });
        assert_eq!(area_of(&changes(&marked, &marked)), Area::square(0, 0, 1));
    }
}
