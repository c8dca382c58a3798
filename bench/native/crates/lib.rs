// SPDX-License-Identifier: MIT
//! The crates that the benchmark compares with. Each function is a `run_fn` of subject.h.
//! The loops are on this side, so that a crate is inlined as it would be in a Rust program.

use rand_chacha::rand_core::{Rng, SeedableRng};
use std::hint::black_box;

/// # Safety
/// `out` must point to `len` writable bytes, here and in the functions below.
unsafe fn repeat(
    out: *mut u8,
    len: usize,
    calls: usize,
    mut fill: impl FnMut(&mut [u8]) -> bool,
) -> bool {
    let out = std::slice::from_raw_parts_mut(out, len);
    (0..calls).all(|_| fill(black_box(&mut *out)))
}

fn fresh_key() -> Option<[u8; 32]> {
    let mut key = [0; 32];
    aws_lc_rs::rand::fill(&mut key).ok().map(|()| key)
}

#[no_mangle]
pub unsafe extern "C" fn run_rand_chacha(out: *mut u8, len: usize, calls: usize) -> bool {
    let Some(key) = fresh_key() else { return false };
    let mut rng = rand_chacha::ChaCha20Rng::from_seed(key);
    repeat(out, len, calls, |out| {
        rng.fill_bytes(out);
        true
    })
}

#[no_mangle]
pub unsafe extern "C" fn run_blake3(out: *mut u8, len: usize, calls: usize) -> bool {
    let Some(key) = fresh_key() else { return false };
    let mut xof = blake3::Hasher::new_keyed(&key).finalize_xof();
    repeat(out, len, calls, |out| {
        xof.fill(out);
        true
    })
}

#[no_mangle]
pub unsafe extern "C" fn run_aws_lc(out: *mut u8, len: usize, calls: usize) -> bool {
    repeat(out, len, calls, |out| aws_lc_rs::rand::fill(out).is_ok())
}

#[no_mangle]
pub unsafe extern "C" fn run_thread_rng(out: *mut u8, len: usize, calls: usize) -> bool {
    let mut rng = rand::rng();
    repeat(out, len, calls, |out| {
        rng.fill_bytes(out);
        true
    })
}

#[no_mangle]
pub unsafe extern "C" fn run_thread_rng_u32(out: *mut u8, _: usize, calls: usize) -> bool {
    let mut rng = rand::rng();
    (0..calls).for_each(|_| out.cast::<u32>().write_volatile(rng.next_u32()));
    true
}

#[no_mangle]
pub unsafe extern "C" fn run_thread_rng_u64(out: *mut u8, _: usize, calls: usize) -> bool {
    let mut rng = rand::rng();
    (0..calls).for_each(|_| out.cast::<u64>().write_volatile(rng.next_u64()));
    true
}
