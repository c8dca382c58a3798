// SPDX-License-Identifier: MIT
//! The part of fastrand.h that the crate uses. Each call returns 0 or a negative errno.

use std::ffi::{c_char, c_int, c_void};

pub const ERROR_SIZE: usize = 256;
pub const TOKEN_SIZE: usize = 27;
pub const PREDICTION_RESISTANCE: u64 = 1 << 0;
pub const NO_DEVICE: u64 = 1 << 1;
pub const SANDBOXED: u64 = 1 << 2;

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
    pub fn fastrand_rng_token(rng: *mut Instance, out: *mut u8, size: usize) -> c_int;
    pub fn fastrand_rng_reseed(rng: *mut Instance, additional: *const u8, len: usize) -> c_int;
    pub fn fastrand_rng_skip(rng: *mut Instance, len: u64) -> c_int;
}
