// SPDX-License-Identifier: MIT
//! The source of bytes on Linux: the C library.

pub mod ffi;
mod reserve;

use std::ffi::{CStr, CString, c_char, c_int};
use std::{mem, ptr};

use crate::{CloneDetection, CloneStatus, Error, Options};

const DRAW: &str = "draw random bytes";
/// Beyond this, the call costs little beside the copy.
const MOST_INLINE: usize = 32;

pub struct Source {
    /// Both null for the thread's generator. Otherwise this value alone owns them.
    instance: *mut ffi::Instance,
    reserve: *mut ffi::Head,
    is_seeded: bool,
}

// SAFETY: neither is tied to a thread, and null means whichever thread makes the call.
unsafe impl Send for Source {}
// SAFETY: every use that changes them takes `&mut self`.
unsafe impl Sync for Source {}

#[inline]
fn check(result: c_int, action: &str) -> Result<(), Error> {
    #[cold]
    fn explain(errno: i32, action: &str) -> Error {
        // SAFETY: for any value the library returns a static string.
        let cause = unsafe { static_text(ffi::fastrand_strerror(errno)) };
        Error::new(
            errno,
            &format!("cannot {action}: {}", cause.unwrap_or_default()),
        )
    }
    match result {
        0 => Ok(()),
        _ => Err(explain(-result, action)),
    }
}

/// # Safety
/// `text` must be null, or a string that lasts for ever.
unsafe fn static_text(text: *const c_char) -> Option<&'static str> {
    // SAFETY: the caller vouches for it.
    (!text.is_null())
        .then(|| unsafe { CStr::from_ptr(text) })?
        .to_str()
        .ok()
}

fn c_string(option: &str, name: Option<&str>) -> Result<Option<CString>, Error> {
    let converted = name.map(CString::new).transpose();
    converted.map_err(|_| Error::new(Error::EINVAL, &format!("{option}: the name holds a NUL")))
}

/// It uses no reserve, so a signal handler may call it.
#[inline]
pub fn fill(out: &mut [u8]) -> Result<(), Error> {
    // SAFETY: `out` is writable for its length.
    check(
        unsafe { ffi::fastrand_fill(out.as_mut_ptr(), out.len()) },
        DRAW,
    )
}

/// Takes the two pointers by value, so that a caller's loop can keep them in registers.
#[inline(never)]
fn fill_slowly(instance: *mut ffi::Instance, own: *mut ffi::Head, out: &mut [u8]) -> c_int {
    let head = if own.is_null() {
        reserve::make_threads()
    } else {
        own
    };
    // SAFETY: `out` is writable for its length, and the caller has the only use of the other two.
    unsafe {
        match head == reserve::NONE {
            true => ffi::fastrand_rng_fill(instance, out.as_mut_ptr(), out.len()),
            false => ffi::fastrand_reserve_fill(head, out.as_mut_ptr(), out.len()),
        }
    }
}

#[cold]
#[inline(never)]
fn array_slowly<const N: usize>(
    instance: *mut ffi::Instance,
    own: *mut ffi::Head,
) -> Result<[u8; N], Error> {
    let mut out = [0; N];
    check(fill_slowly(instance, own, &mut out), DRAW).map(|()| out)
}

impl Source {
    pub const OF_THREAD: Self = Self {
        instance: ptr::null_mut(),
        reserve: ptr::null_mut(),
        is_seeded: false,
    };

    /// # Safety
    /// `instance` must be live, and have no other owner.
    unsafe fn owning(instance: *mut ffi::Instance, is_seeded: bool) -> Self {
        // SAFETY: `drop` frees the reserve first.
        let reserve = unsafe { reserve::new(instance) };
        Self {
            instance,
            reserve,
            is_seeded,
        }
    }

    pub fn new(given: &Options) -> Result<Self, Error> {
        let algorithm = c_string("algorithm", given.algorithm)?;
        let implementation = c_string("implementation", given.implementation)?;
        let milliseconds = given.reseed_interval.as_nanos().div_ceil(1_000_000);
        let options = ffi::Options {
            size: size_of::<ffi::Options>(),
            algorithm: algorithm.as_deref().map_or(ptr::null(), CStr::as_ptr),
            implementation: implementation.as_deref().map_or(ptr::null(), CStr::as_ptr),
            personalization: given.personalization.as_ptr(),
            personalization_len: given.personalization.len(),
            // An empty slice is not null, so it is refused and never taken for "no seed".
            seed: given.seed.map_or(ptr::null(), <[u8]>::as_ptr),
            seed_len: given.seed.map_or(0, <[u8]>::len),
            buffer_size: given.buffer_size,
            reseed_interval_ms: milliseconds.try_into().unwrap_or(u64::MAX),
            reseed_bytes: given.reseed_bytes,
            reseed_requests: given.reseed_requests,
            flags: given.flags,
        };
        let mut instance = ptr::null_mut();
        let mut line = [0; ffi::ERROR_SIZE];
        // SAFETY: each pointer is null or valid for its length until the call returns, and the
        // library keeps none of them.
        let result = unsafe {
            ffi::fastrand_rng_new(&mut instance, &options, line.as_mut_ptr(), line.len())
        };
        if result != 0 {
            let line = CStr::from_bytes_until_nul(&line).unwrap_or_default();
            return Err(Error::new(-result, &line.to_string_lossy()));
        }
        // SAFETY: the instance was just made.
        Ok(unsafe { Self::owning(instance, given.seed.is_some()) })
    }

    #[inline]
    pub fn try_clone(&self) -> Result<Self, Error> {
        if self.instance.is_null() {
            return Ok(Self::OF_THREAD);
        }
        let mut copy = ptr::null_mut();
        // SAFETY: the call only reads the instance, and no draw is under way during this borrow.
        let code = unsafe { ffi::fastrand_rng_copy(&mut copy, self.instance) };
        check(code, "copy a generator")?;
        // SAFETY: the copy was just made.
        Ok(unsafe { Self::owning(copy, self.is_seeded) })
    }

    pub fn is_seeded(&self) -> bool {
        self.is_seeded
    }

    #[inline(always)]
    fn take(&mut self, out: &mut [u8]) -> bool {
        let head = if self.reserve.is_null() {
            reserve::of_thread()
        } else {
            self.reserve
        };
        // SAFETY: it is this value's or this thread's.
        unsafe { reserve::take(head, out) }
    }

    #[inline(always)]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let mut out = [0; N];
        match self.take(&mut out) {
            true => Ok(out),
            false => array_slowly(self.instance, self.reserve),
        }
    }

    #[inline]
    pub fn fill(&mut self, out: &mut [u8]) -> Result<(), Error> {
        if (1..=MOST_INLINE).contains(&out.len()) && self.take(out) {
            return Ok(());
        }
        check(fill_slowly(self.instance, self.reserve, out), DRAW)
    }

    pub fn fill_below(&mut self, out: &mut [u64], bound: u64) -> Result<(), Error> {
        let (start, count) = (out.as_mut_ptr(), out.len());
        // SAFETY: `count` numbers are writable at `start`, and the instance is live or null.
        check(
            unsafe { ffi::fastrand_rng_fill_below(self.instance, start, count, bound) },
            DRAW,
        )
    }

    pub fn fill_f64(&mut self, out: &mut [f64]) -> Result<(), Error> {
        let (start, count) = (out.as_mut_ptr(), out.len());
        // SAFETY: `count` numbers are writable at `start`, and the instance is live or null.
        check(
            unsafe { ffi::fastrand_rng_fill_double(self.instance, start, count) },
            DRAW,
        )
    }

    pub fn fill_uuid4(&mut self, out: &mut [[u8; 16]]) -> Result<(), Error> {
        let (start, count) = (out.as_mut_ptr(), out.len());
        // SAFETY: `count` UUIDs are writable at `start`, and the instance is live or null.
        check(
            unsafe { ffi::fastrand_rng_fill_uuid4(self.instance, start, count) },
            DRAW,
        )
    }

    pub fn uuid7(&mut self) -> Result<[u8; 16], Error> {
        let mut out = [0; 16];
        // SAFETY: one UUID is writable, and the instance is live or null.
        let code = unsafe { ffi::fastrand_rng_fill_uuid7(self.instance, &mut out, 1) };
        check(code, DRAW)?;
        Ok(out)
    }

    pub fn reseed(&mut self, additional: &[u8]) -> Result<(), Error> {
        let (start, len) = (additional.as_ptr(), additional.len());
        // SAFETY: `len` bytes are readable at `start`, and the instance is live or null.
        let result = unsafe { ffi::fastrand_rng_reseed(self.instance, start, len) };
        if result == -Error::EINVAL {
            let message = "cannot reseed a seeded generator, or with more than 1 GiB";
            return Err(Error::new(Error::EINVAL, message));
        }
        // What the reserve holds is of the old seed.
        if self.reserve.is_null() {
            reserve::drop_threads();
        } else {
            // SAFETY: the old one has no other pointer, and `drop` frees the new one in time.
            unsafe { reserve::free(mem::replace(&mut self.reserve, reserve::new(self.instance))) }
        }
        check(result, "reseed")
    }

    pub fn skip(&mut self, len: u64) -> Result<(), Error> {
        // SAFETY: the instance is live or null.
        check(
            unsafe { ffi::fastrand_rng_skip(self.instance, len) },
            "skip",
        )
    }

    pub fn clone_status(&mut self) -> Result<CloneStatus, Error> {
        // SAFETY: zeros are valid for each field, and the library's strings are static.
        unsafe {
            let mut status: ffi::Status = mem::zeroed();
            status.size = size_of::<ffi::Status>();
            check(
                ffi::fastrand_rng_get_status(self.instance, &mut status),
                "get the status",
            )?;
            Ok(CloneStatus {
                detection: match status.clone_detection {
                    0 => CloneDetection::Undetected,
                    1 => CloneDetection::Reported,
                    _ => CloneDetection::Immediate,
                },
                source: static_text(status.clone_detection_source).unwrap_or("none"),
                problem: static_text(status.clone_detection_problem),
            })
        }
    }
}

impl Drop for Source {
    #[inline]
    fn drop(&mut self) {
        if !self.instance.is_null() {
            // SAFETY: this value owns both, and never uses them again.
            unsafe {
                reserve::free(self.reserve);
                ffi::fastrand_rng_free(self.instance);
            }
        }
    }
}
