// SPDX-License-Identifier: MIT
//! Fast, cryptographically secure random bytes, safe across threads, `fork` and clones of a
//! virtual machine. The C library libfastrand is compiled in, and holds all of the state.
//!
//! ```
//! use rand::RngExt;
//!
//! let mut key = [0; 32];
//! libfastrand::fill(&mut key)?;
//! let roll = libfastrand::rng().random_range(1..=6);
//! # assert!(key != [0; 32] && (1..=6).contains(&roll));
//! # Ok::<(), libfastrand::Error>(())
//! ```
//!
//! [`Rng::seeded`] gives a stream that repeats, and [`getrandom_backend!`] puts the library under
//! the crates that use `getrandom`.

mod backend;
mod error;
mod ffi;
mod options;
mod rng;
mod traits;

#[cfg(getrandom_backend = "custom")]
#[doc(hidden)]
pub use backend::for_macro as __backend;
pub use error::Error;
pub use options::Options;
pub use rand_core;
pub use rng::Rng;

/// The generator of whichever thread uses it. It needs no set-up, and costs nothing to get.
///
/// ```
/// use libfastrand::rand_core::{CryptoRng, Rng};
///
/// fn nonce(rng: &mut impl CryptoRng) -> u64 {
///     rng.next_u64()
/// }
/// assert_ne!(nonce(&mut libfastrand::rng()), nonce(&mut libfastrand::rng()));
/// ```
#[inline]
#[must_use]
pub fn rng() -> Rng {
    Rng::of_thread()
}

/// Fills `out` from the thread's generator.
///
/// # Errors
/// The kernel gives no entropy or no time, or the cipher failed its self-test. `out` is then zeros.
#[inline]
pub fn fill(out: &mut [u8]) -> Result<(), Error> {
    rng().fill(out)
}
