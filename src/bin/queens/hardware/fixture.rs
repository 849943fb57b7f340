//! Stand-ins for `/proc` and `/sys`.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

/// A folder that holds these one-line or longer files.
pub(crate) fn tree(files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<str>)>) -> TempDir {
    let root = TempDir::new().unwrap();
    for (path, text) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, format!("{}\n", text.as_ref())).unwrap();
    }
    root
}
