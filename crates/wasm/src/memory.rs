//! The allocator. Without one of our own, running out of memory is a trap that says only "unreachable".

#![allow(unsafe_code, reason = "an allocator")]

use std::alloc::{GlobalAlloc, Layout, System};

struct Explaining;

#[global_allocator]
static ALLOCATOR: Explaining = Explaining;

/// The message is static, as there may be no room for another.
fn granted(start: *mut u8) -> *mut u8 {
    if start.is_null() {
        wasm_bindgen::throw_str(
            "out of memory, of which WebAssembly has 4 GB at most; switch the check off, or use the command line",
        );
    }
    start
}

// SAFETY: every call goes to the system's allocator with the caller's own arguments. A JavaScript exception
// leaves the module as a trap does, and runs no Rust on its way.
unsafe impl GlobalAlloc for Explaining {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.realloc(start, layout, size) })
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(start, layout) }
    }
}
