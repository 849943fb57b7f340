//! The file that a picture goes to, and the format that its name chooses.

use std::path::{Path, PathBuf};

use queens::draw::Picture;

use crate::failure::Outcome;
use crate::output::files;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Svg,
    Png,
    Gif,
}

/// A path whose extension names a format.
#[derive(Clone)]
pub(super) struct Output {
    path: PathBuf,
    pub(super) format: Format,
}

impl Output {
    pub(super) fn new(path: PathBuf) -> Result<Self, &'static str> {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Format::Svg,
            Some("png") => Format::Png,
            Some("gif") => Format::Gif,
            _ => return Err("the name chooses the format: end it in .svg or .png, or in .gif for `queens draw`"),
        };
        Ok(Self { path, format })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Fails now if saving would.
    pub(super) fn check(&self) -> Outcome {
        files::check_writable(&self.path)
    }

    pub(super) fn save_picture(&self, picture: &Picture) -> Outcome {
        self.save(&if self.format == Format::Svg { picture.to_svg().into_bytes() } else { picture.to_png() })
    }

    pub(super) fn save(&self, bytes: &[u8]) -> Outcome {
        files::replace(&self.path, bytes)
    }
}
