// SPDX-License-Identifier: MIT
//! A generator, and the calls that draw from it.

use std::fmt;

use crate::source::Source;
use crate::{CloneStatus, Error, Options, values};

const TOKEN_ALPHABET: &[u8; 32] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const NANOID_ALPHABET: &[u8; 64] =
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// A generator: the thread's, from [`rng()`](crate::rng()), or one with a state of its own, from
/// [`Rng::seeded`] or [`Options`]. Dropping the latter wipes it.
///
/// Its own methods return each failure, and with a seed they give what the `fastrand` command
/// gives. The `rand_core` traits cannot return one, so they panic.
///
/// A clone of a seeded one goes on from the same place in the stream. Other clones share no output.
pub struct Rng {
    pub(crate) source: Source,
}

impl Rng {
    /// The stream of `fastrand bytes --seed`: the same on every machine and in every release, and
    /// in the child of a fork. Whoever guesses the seed knows all the output.
    ///
    /// ```
    /// let mut bytes = [0; 4];
    /// libfastrand::Rng::seeded("example")?.fill(&mut bytes)?;
    /// assert_eq!(bytes, [0x19, 0x4f, 0x7a, 0xc0]);
    /// # Ok::<(), libfastrand::Error>(())
    /// ```
    ///
    /// # Errors
    /// The seed is empty, or there is no memory.
    pub fn seeded(seed: impl AsRef<[u8]>) -> Result<Self, Error> {
        Options::new().seed(&seed).build()
    }

    /// Fills `out` with random bytes. It fails as [`fill`](crate::fill) does, like every draw.
    #[inline]
    pub fn fill(&mut self, out: &mut [u8]) -> Result<(), Error> {
        self.source.fill(out)
    }

    /// An unbiased integer from 0 to `bound - 1`. A bound of 0 gives 0.
    ///
    /// ```
    /// // fastrand int 1 100 --seed example
    /// assert_eq!(1 + libfastrand::Rng::seeded("example")?.below(100)?, 80);
    /// # Ok::<(), libfastrand::Error>(())
    /// ```
    #[inline]
    pub fn below(&mut self, bound: u64) -> Result<u64, Error> {
        values::below(&mut self.source, bound)
    }

    /// Fills `out` as that many calls of [`below`](Self::below) would.
    #[inline]
    pub fn fill_below(&mut self, out: &mut [u64], bound: u64) -> Result<(), Error> {
        self.source.fill_below(out, bound)
    }

    /// A multiple of 2<sup>-53</sup> in [0, 1).
    #[inline]
    pub fn f64(&mut self) -> Result<f64, Error> {
        values::float(&mut self.source)
    }

    /// Fills `out` with multiples of 2<sup>-53</sup> in [0, 1).
    #[inline]
    pub fn fill_f64(&mut self, out: &mut [f64]) -> Result<(), Error> {
        self.source.fill_f64(out)
    }

    /// Puts `items` in one of their orders, each as likely as any other.
    ///
    /// ```
    /// let mut digits = *b"0123456789";
    /// libfastrand::Rng::seeded("example")?.shuffle(&mut digits)?;
    /// assert_eq!(&digits, b"9853140627");
    /// # Ok::<(), libfastrand::Error>(())
    /// ```
    pub fn shuffle<T>(&mut self, items: &mut [T]) -> Result<(), Error> {
        values::shuffle(&mut self.source, items)
    }

    /// The bytes of a version 4 UUID, as `uuid::Uuid::from_bytes` takes them.
    #[inline]
    pub fn uuid4(&mut self) -> Result<[u8; 16], Error> {
        values::uuid4(&mut self.source)
    }

    /// Fills `out` as that many calls of [`uuid4`](Self::uuid4) would.
    #[inline]
    pub fn fill_uuid4(&mut self, out: &mut [[u8; 16]]) -> Result<(), Error> {
        self.source.fill_uuid4(out)
    }

    /// The bytes of a version 7 UUID: the time, a counter and 54 random bits. Those of one
    /// generator rise strictly.
    pub fn uuid7(&mut self) -> Result<[u8; 16], Error> {
        self.source.uuid7()
    }

    /// A NanoID: 21 characters from A-Z, a-z, 0-9, `-` and `_`.
    ///
    /// ```
    /// assert_eq!(libfastrand::Rng::seeded("example")?.nanoid()?, "GTewuXQztz1U2z0PbzgWz");
    /// # Ok::<(), libfastrand::Error>(())
    /// ```
    pub fn nanoid(&mut self) -> Result<String, Error> {
        values::spell(&mut self.source, 21, NANOID_ALPHABET)
    }

    /// `length` characters from `alphabet`.
    ///
    /// # Errors
    /// The alphabet has a character twice, or fewer than two; or a draw fails.
    pub fn nanoid_with(&mut self, length: usize, alphabet: &str) -> Result<String, Error> {
        values::spell_with(&mut self.source, length, alphabet)
    }

    /// A secret of 26 characters from A-Z and 2-7, which hold 130 bits.
    ///
    /// ```
    /// assert_eq!(libfastrand::Rng::seeded("example")?.token()?, "DJPYXLIZWZ2K3Z2HNZQLZJ7ZQU");
    /// # Ok::<(), libfastrand::Error>(())
    /// ```
    pub fn token(&mut self) -> Result<String, Error> {
        values::spell(&mut self.source, 26, TOKEN_ALPHABET)
    }

    /// Drops the buffer, and mixes in fresh entropy and `additional`, which may be empty.
    ///
    /// # Errors
    /// The generator is seeded, `additional` is over 1 GiB, or a draw would fail.
    pub fn reseed(&mut self, additional: &[u8]) -> Result<(), Error> {
        self.source.reseed(additional)
    }

    /// Moves a seeded stream `len` bytes on, far faster than reading them.
    ///
    /// # Errors
    /// The generator has no seed.
    pub fn skip(&mut self, len: u64) -> Result<(), Error> {
        if !self.source.is_seeded() {
            return Err(Error::new(Error::EINVAL, "cannot skip without a seed"));
        }
        self.source.skip(len)
    }

    /// How soon this generator differs between clones of the virtual machine.
    pub fn clone_status(&mut self) -> Result<CloneStatus, Error> {
        self.source.clone_status()
    }
}

impl Default for Rng {
    /// The same as [`rng()`](crate::rng()).
    #[inline]
    fn default() -> Self {
        Self {
            source: Source::OF_THREAD,
        }
    }
}

impl Clone for Rng {
    /// Panics if there is no memory.
    #[inline]
    fn clone(&self) -> Self {
        let source = self
            .source
            .try_clone()
            .unwrap_or_else(|error| error.raise());
        Self { source }
    }
}

impl fmt::Debug for Rng {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Rng").finish_non_exhaustive()
    }
}
