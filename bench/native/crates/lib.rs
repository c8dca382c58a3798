// SPDX-License-Identifier: MIT
//! The crates that the benchmark compares with. Each function is a `run_fn` of subject.h.
//! The loops are on this side, so that a crate is inlined as it would be in a Rust program.

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::rand_core::{Rng, SeedableRng};
use std::ffi::{CStr, c_char};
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

type Run = unsafe extern "C" fn(*mut u8, usize, usize) -> bool;

/// BOUND of subject.h.
const BOUND: u32 = 1_000_003;

/// A `Run` that stores what `$draw` gives. The generator is got once, outside the loop.
macro_rules! words {
    ($get:expr, $rng:ident => $draw:expr) => {{
        unsafe extern "C" fn run(out: *mut u8, _: usize, calls: usize) -> bool {
            let mut $rng = $get;
            (0..calls).for_each(|_| std::ptr::write_volatile(out.cast(), $draw));
            true
        }
        Some(run as Run)
    }};
}

macro_rules! shuffles {
    ($get:expr, $rng:ident, $items:ident => $shuffle:expr) => {{
        unsafe extern "C" fn run(out: *mut u8, len: usize, calls: usize) -> bool {
            let $items = std::slice::from_raw_parts_mut(out.cast::<u32>(), len / 4);
            let mut $rng = $get;
            $items.fill(u32::MAX);
            (0..calls).for_each(|_| $shuffle);
            true
        }
        Some(run as Run)
    }};
}

#[no_mangle]
pub unsafe extern "C" fn find_rust_generator(subject: *const c_char) -> Option<Run> {
    match CStr::from_ptr(subject).to_str().ok()? {
        "ThreadRng:u32" => words!(rand::rng(), rng => rng.next_u32()),
        "ThreadRng:u64" => words!(rand::rng(), rng => rng.next_u64()),
        "ThreadRng:below" => words!(rand::rng(), rng => !rng.random_range(0..u64::from(BOUND))),
        "ThreadRng:double" => words!(rand::rng(), rng => rng.random::<f64>()),
        "ThreadRng:shuffle" => shuffles!(rand::rng(), rng, items => items.shuffle(&mut rng)),
        "fastrand-rust:u32" => words!(libfastrand::rng(), rng => rng.next_u32()),
        "fastrand-rust:u64" => words!(libfastrand::rng(), rng => rng.next_u64()),
        "fastrand-rust:below" => {
            words!(libfastrand::rng(), rng => !rng.below(BOUND.into()).unwrap())
        }
        "fastrand-rust:double" => words!(libfastrand::rng(), rng => rng.f64().unwrap()),
        "fastrand-rust:shuffle" => {
            shuffles!(libfastrand::rng(), rng, items => rng.shuffle(items).unwrap())
        }
        _ => None,
    }
}
