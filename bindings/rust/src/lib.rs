// SPDX-License-Identifier: MIT
//! Fast, cryptographically secure random bytes, safe across threads, `fork` and clones of a
//! virtual machine. The C library libfastrand is compiled in, and holds all of the state. Other
//! systems than Linux get their own generator.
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
mod options;
mod rng;
#[cfg_attr(has_library, path = "library/mod.rs")]
#[cfg_attr(not(has_library), path = "system.rs")]
mod source;
mod status;
mod traits;
mod values;

#[cfg(all(has_library, getrandom_backend = "custom"))]
#[doc(hidden)]
pub use backend::for_macro as __backend;
pub use error::Error;
pub use options::Options;
pub use rand_core;
pub use rng::Rng;
pub use status::{CloneDetection, CloneStatus};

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
    Rng::default()
}

/// Fills `out` from the thread's generator. Unlike [`rng()`], a signal handler may use it.
///
/// # Errors
/// The kernel gives no entropy or no time, or the cipher failed its self-test. `out` is then zeros.
#[inline]
pub fn fill(out: &mut [u8]) -> Result<(), Error> {
    source::fill(out)
}
