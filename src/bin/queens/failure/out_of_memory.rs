//! Ends the program with exit code 3 and a message when the system refuses memory. Rust's own answer is to abort.
//!
//! Large jobs compare their needs with the free memory before they start. This catches whatever that cannot foresee, in
//! every command. Nothing is saved on the way out, which checkpoints and output files survive as they do a kill.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

use super::SYSTEM_REFUSED;

#[global_allocator]
static ALLOCATOR: ExitingAllocator = ExitingAllocator;

/// The system's allocator, except that it never returns a null pointer.
struct ExitingAllocator;

// SAFETY: every call goes to the system's allocator unchanged, and `granted` never unwinds.
unsafe impl GlobalAlloc for ExitingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: our caller makes the promises that this call needs.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as for `alloc`.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: as for `alloc`.
        granted(unsafe { System.realloc(block, layout, new_size) }, new_size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as for `alloc`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() {
        exit(bytes);
    }
    block
}

/// Says how much the system refused, and ends the process. It allocates nothing.
#[cold]
fn exit(bytes: usize) -> ! {
    const REMEDY: &str =
        "Ask for fewer threads or a smaller board, or raise the limit (see `ulimit -v` and `ulimit -d`)";
    // Threads tend to run out together. The lock keeps the others silent until the process has ended.
    let mut stderr = io::stderr().lock();
    let _ = writeln!(stderr, "error: out of memory: the system refused {bytes} more bytes. {REMEDY}");
    // An ordinary exit would run destructors, which may allocate.
    signal_hook::low_level::exit(SYSTEM_REFUSED.into())
}
