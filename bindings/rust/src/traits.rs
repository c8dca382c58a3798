// SPDX-License-Identifier: MIT
//! The traits of `rand_core`.

use rand_core::{Infallible, SeedableRng, TryCryptoRng, TryRng};

use crate::Rng;

impl Rng {
    #[inline(always)]
    fn array_or_panic<const N: usize>(&mut self) -> [u8; N] {
        self.source.array().unwrap_or_else(|error| error.raise())
    }
}

/// `rand` takes only generators that cannot return an error, so a failure panics, as it does in
/// `rand::rng()`. Words are little-endian, as the seeded stream specifies.
impl TryRng for Rng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::from_le_bytes(self.array_or_panic()))
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from_le_bytes(self.array_or_panic()))
    }

    #[inline]
    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        self.fill(out).or_else(|error| error.raise())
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
        Self::seeded(seed).unwrap_or_else(|error| error.raise())
    }

    /// The seed is the number's decimal text, as in `fastrand bytes --seed 42`. The trait's own
    /// way could change with `rand_core`, and stored seeds must not.
    fn seed_from_u64(seed: u64) -> Self {
        Self::seeded(seed.to_string()).unwrap_or_else(|error| error.raise())
    }
}

/// The traits of an earlier `rand_core`, by way of those above.
#[cfg(any(feature = "rand08", feature = "rand09"))]
macro_rules! earlier_traits {
    ($core:ident, $($more:item)*) => {
        impl $core::RngCore for Rng {
            #[inline]
            fn next_u32(&mut self) -> u32 {
                rand_core::Rng::next_u32(self)
            }

            #[inline]
            fn next_u64(&mut self) -> u64 {
                rand_core::Rng::next_u64(self)
            }

            #[inline]
            fn fill_bytes(&mut self, out: &mut [u8]) {
                rand_core::Rng::fill_bytes(self, out);
            }

            $($more)*
        }

        impl $core::CryptoRng for Rng {}

        impl $core::SeedableRng for Rng {
            type Seed = [u8; 32];

            fn from_seed(seed: [u8; 32]) -> Self {
                SeedableRng::from_seed(seed)
            }

            fn seed_from_u64(seed: u64) -> Self {
                SeedableRng::seed_from_u64(seed)
            }
        }
    };
}

#[cfg(feature = "rand09")]
earlier_traits!(rand_core_09,);

#[cfg(feature = "rand08")]
earlier_traits!(
    rand_core_06,
    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), rand_core_06::Error> {
        self.fill(out).map_err(|error| {
            let errno = std::num::NonZeroU32::new(error.raw_os_error().unsigned_abs());
            errno.unwrap_or(std::num::NonZeroU32::MAX).into()
        })
    }
);
