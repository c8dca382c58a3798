// SPDX-License-Identifier: MIT
//! The inline take of a reserve, as in fastrand.h, and each thread's own reserve.

use std::cell::Cell;
use std::ptr;
use std::sync::atomic::{Ordering, compiler_fence};

use super::ffi::{self, Head};

/// Stands for a reserve that has not been made. It is empty, so a take never writes to it.
pub const NONE: *mut Head = (&raw const EMPTY.0).cast_mut();

struct NeverWritten(Head);
// SAFETY: see `NONE`.
unsafe impl Sync for NeverWritten {}

static EMPTY: NeverWritten = NeverWritten(Head {
    next: ptr::null_mut(),
    end: ptr::null_mut(),
    words: [ptr::null(); 2],
    tick: ptr::null(),
});

struct FreeAtExit;

impl Drop for FreeAtExit {
    fn drop(&mut self) {
        drop_threads();
    }
}

thread_local! {
    // Apart from its destructor, so that reading it is one load.
    static OF_THREAD: Cell<*mut Head> = const { Cell::new(NONE) };
    static FREE_AT_EXIT: FreeAtExit = const { FreeAtExit };
}

/// `NONE` if there is no memory.
///
/// # Safety
/// `source` must be null, or outlive the reserve.
pub unsafe fn new(source: *mut ffi::Instance) -> *mut Head {
    let mut head = ptr::null_mut();
    // SAFETY: `head` is writable, and the caller vouches for `source`.
    match unsafe { ffi::fastrand_reserve_new(&mut head, source) } {
        0 => head,
        _ => NONE,
    }
}

/// # Safety
/// `head` must come from `new`, and never be used again.
pub unsafe fn free(head: *mut Head) {
    if head != NONE {
        // SAFETY: the caller vouches for it.
        unsafe { ffi::fastrand_reserve_free(head) }
    }
}

#[inline(always)]
pub fn of_thread() -> *mut Head {
    OF_THREAD.get()
}

/// The thread's, made now if need be. `NONE` once the thread's destructors have begun.
pub fn make_threads() -> *mut Head {
    if of_thread() == NONE && FREE_AT_EXIT.try_with(|_| ()).is_ok() {
        // SAFETY: the source is null.
        OF_THREAD.set(unsafe { new(ptr::null_mut()) });
    }
    of_thread()
}

pub fn drop_threads() {
    // SAFETY: this was the only pointer to it.
    unsafe { free(OF_THREAD.replace(NONE)) }
}

/// Moves the next bytes to `out`, which is not empty. After false it holds nothing of use.
///
/// # Safety
/// `head` must be live, and in use by nothing else.
#[inline(always)]
pub unsafe fn take(head: *mut Head, out: &mut [u8]) -> bool {
    // SAFETY: the bytes from `next` to `end` are the reserve's. If there are any, two words lie at
    // `end`, and `tick` is readable once the first of them has matched.
    unsafe {
        let Head { next, end, .. } = *head;
        if next.addr() + out.len() > end.addr() {
            return false;
        }
        (*head).next = next.add(out.len());
        compiler_fence(Ordering::SeqCst);
        ptr::copy_nonoverlapping(next, out.as_mut_ptr(), out.len());
        next.write_bytes(0, out.len());
        compiler_fence(Ordering::SeqCst);
        let Head { words, tick, .. } = *head;
        let noted = end.cast::<u64>();
        words[0]
            .read_volatile()
            .wrapping_add(words[1].read_volatile())
            == noted.read_volatile()
            && tick.read_volatile() << 32 | tick.add(1).read_volatile()
                == noted.add(1).read_volatile()
    }
}
