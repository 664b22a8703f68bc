//! Fewer page faults. Each weight is a large, short-lived buffer, and by default glibc maps every
//! one afresh in small pages, which costs more than computing it.
//!
//! Owning the allocator also makes running out of memory an error like any other, instead of an abort.

#![allow(unsafe_code, reason = "an allocator, and the calls into libc that tune it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

const HUGE_PAGE: usize = 2 << 20;

/// Freed buffers stay in the heap for the next weight.
pub fn keep_freed_memory() {
    // SAFETY: both only set a limit inside malloc, which may be done at any time.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
    }
}

struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

fn granted(start: *mut u8, size: usize) -> *mut u8 {
    if start.is_null() {
        _ = writeln!(io::stderr(), "error: out of memory: {size} more bytes were needed");
        crate::output::remove_unfinished();
        // SAFETY: it ends the process without running code that might allocate.
        unsafe { libc::_exit(1) }
    }
    start
}

fn advised(start: *mut u8, size: usize) -> *mut u8 {
    let skipped = granted(start, size).addr().wrapping_neg() % HUGE_PAGE;
    if size >= skipped + HUGE_PAGE {
        let length = (size - skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range lies within the allocation, and the advice changes none of its bytes.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
    start
}

// SAFETY: every call goes to the system's allocator with the caller's own arguments.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.realloc(start, layout, size) }, size)
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(start, layout) }
    }
}
