//! Counts the requests for memory that Rust makes and, on 64-bit Linux, those of C++'s `new`.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static COUNT: Cell<u64> = const { Cell::new(0) };
}

/// The allocations and reallocations of this thread so far.
pub fn count() -> u64 {
    COUNT.get()
}

fn record() {
    COUNT.set(COUNT.get() + 1);
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record();
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record();
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record();
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Replaces `operator new(size_t)`, as C++ lets a program do. The library's `new[]` calls it, and `delete` calls `free`.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
#[unsafe(export_name = "_Znwm")]
extern "C" fn operator_new(size: usize) -> *mut std::ffi::c_void {
    unsafe extern "C" {
        safe fn malloc(size: usize) -> *mut std::ffi::c_void;
    }
    record();
    let memory = malloc(size.max(1));
    assert!(!memory.is_null(), "out of memory");
    memory
}
