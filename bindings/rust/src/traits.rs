// SPDX-License-Identifier: MIT
//! The traits of `rand_core`.

use rand_core::{Infallible, SeedableRng, TryCryptoRng, TryRng};

use crate::{Error, Rng};

#[cold]
fn fail(error: Error) -> ! {
    panic!("{error}")
}

/// `rand` takes only generators that cannot return an error, so a failure panics, as it does in
/// `rand::rng()`. Words are little-endian, as the seeded stream specifies.
impl TryRng for Rng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        rand_core::utils::next_word_via_fill(self)
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        rand_core::utils::next_word_via_fill(self)
    }

    #[inline]
    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        self.fill(out).or_else(|error| fail(error))
    }
}

impl TryCryptoRng for Rng {}

/// `from_seed` is [`Rng::seeded`] with those 32 bytes, and panics where that fails.
///
/// ```
/// use libfastrand::rand_core::{Rng as _, SeedableRng};
/// use libfastrand::Rng;
///
/// assert_eq!(Rng::from_seed([7; 32]).next_u64(), Rng::seeded([7; 32])?.next_u64());
/// # Ok::<(), libfastrand::Error>(())
/// ```
impl SeedableRng for Rng {
    type Seed = [u8; 32];

    fn from_seed(seed: [u8; 32]) -> Self {
        Self::seeded(seed).unwrap_or_else(|error| fail(error))
    }

    /// The seed is the number's decimal text, as in `fastrand bytes --seed 42`. The trait's own
    /// way could change with `rand_core`, and stored seeds must not.
    fn seed_from_u64(seed: u64) -> Self {
        Self::seeded(seed.to_string()).unwrap_or_else(|error| fail(error))
    }
}
