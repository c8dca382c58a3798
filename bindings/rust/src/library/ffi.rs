// SPDX-License-Identifier: MIT
//! The part of fastrand.h that the crate uses. Each call returns 0 or a negative errno.

use std::ffi::{c_char, c_int, c_void};

pub const ERROR_SIZE: usize = 256;

/// `struct fastrand_rng`, which is opaque.
pub type Instance = c_void;

/// `struct fastrand_options` up to `flags`. The library takes the default for what follows.
#[repr(C)]
pub struct Options {
    pub size: usize,
    pub algorithm: *const c_char,
    pub implementation: *const c_char,
    pub personalization: *const u8,
    pub personalization_len: usize,
    pub seed: *const u8,
    pub seed_len: usize,
    pub buffer_size: usize,
    pub reseed_interval_ms: u64,
    pub reseed_bytes: u64,
    pub reseed_requests: u64,
    pub flags: u64,
}

/// `struct fastrand_reserve`.
#[repr(C)]
pub struct Head {
    pub next: *mut u8,
    pub end: *mut u8,
    pub words: [*const u64; 2],
    pub tick: *const u64,
}

/// `struct fastrand_status` up to `clone_detection_problem`.
#[repr(C)]
pub struct Status {
    pub size: usize,
    pub unused_texts: [*const c_char; 4],
    pub buffer_size: usize,
    pub unused_numbers: [u64; 4],
    pub clone_detection: u64,
    pub clone_detection_source: *const c_char,
    pub clone_detection_problem: *const c_char,
}

/// Declares calls of the library under the names that build.rs gave them.
macro_rules! library_calls {
    ($(pub fn $name:ident($($parameters:tt)*) $(-> $result:ty)?;)*) => {
        unsafe extern "C" {
            $(
                #[link_name = concat!(env!("FASTRAND_SYMBOL_PREFIX"), stringify!($name))]
                pub fn $name($($parameters)*) $(-> $result)?;
            )*
        }
    };
}

library_calls! {
    pub fn fastrand_strerror(error: c_int) -> *const c_char;
    pub fn fastrand_fill(out: *mut u8, len: usize) -> c_int;
    pub fn fastrand_rng_new(
        rng: *mut *mut Instance,
        options: *const Options,
        error: *mut u8,
        error_size: usize,
    ) -> c_int;
    pub fn fastrand_rng_free(rng: *mut Instance);
    pub fn fastrand_rng_fill(rng: *mut Instance, out: *mut u8, len: usize) -> c_int;
    pub fn fastrand_rng_fill_below(
        rng: *mut Instance,
        out: *mut u64,
        count: usize,
        bound: u64,
    ) -> c_int;
    pub fn fastrand_rng_fill_double(rng: *mut Instance, out: *mut f64, count: usize) -> c_int;
    pub fn fastrand_rng_fill_uuid4(rng: *mut Instance, out: *mut [u8; 16], count: usize) -> c_int;
    pub fn fastrand_rng_fill_uuid7(rng: *mut Instance, out: *mut [u8; 16], count: usize) -> c_int;
    pub fn fastrand_rng_copy(copy: *mut *mut Instance, rng: *const Instance) -> c_int;
    pub fn fastrand_rng_get_status(rng: *mut Instance, status: *mut Status) -> c_int;
    pub fn fastrand_reserve_new(reserve: *mut *mut Head, source: *mut Instance) -> c_int;
    pub fn fastrand_reserve_free(reserve: *mut Head);
    pub fn fastrand_reserve_fill(reserve: *mut Head, out: *mut u8, len: usize) -> c_int;
    pub fn fastrand_rng_reseed(rng: *mut Instance, additional: *const u8, len: usize) -> c_int;
    pub fn fastrand_rng_skip(rng: *mut Instance, len: u64) -> c_int;
}
