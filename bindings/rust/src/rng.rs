// SPDX-License-Identifier: MIT
//! A generator, and the calls that draw from it.

use std::{fmt, ptr};

use crate::{Error, Options, ffi};

const DRAW: &str = "draw random bytes";

/// A generator: the thread's, from [`rng()`](crate::rng()), or one with a state of its own, from
/// [`Rng::seeded`] or [`Options`]. Dropping the latter wipes it.
///
/// Its own methods return each failure, and with a seed they give what the `fastrand` command
/// gives. The `rand_core` traits cannot return one, so they panic.
pub struct Rng {
    /// Null for the thread's generator. Otherwise an instance that this value alone owns.
    instance: *mut ffi::Instance,
}

// SAFETY: an instance is tied to no thread, and null means whichever thread makes the call.
unsafe impl Send for Rng {}
// SAFETY: every use of the instance takes `&mut self`.
unsafe impl Sync for Rng {}

impl Rng {
    #[inline]
    pub(crate) fn of_thread() -> Self {
        let instance = ptr::null_mut();
        Self { instance }
    }

    /// # Safety
    /// `instance` must come from `fastrand_rng_new`, and have no other owner.
    pub(crate) unsafe fn owning(instance: *mut ffi::Instance) -> Self {
        Self { instance }
    }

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
        // SAFETY: `out` is writable for its length, and the instance is live and borrowed
        // exclusively. After `rng()` the compiler drops the test for null.
        let result = unsafe {
            if self.instance.is_null() {
                ffi::fastrand_fill(out.as_mut_ptr(), out.len())
            } else {
                ffi::fastrand_rng_fill(self.instance, out.as_mut_ptr(), out.len())
            }
        };
        Error::check(result, DRAW)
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
        let mut out = [0];
        self.fill_below(&mut out, bound).map(|()| out[0])
    }

    /// Fills `out` as that many calls of [`below`](Self::below) would.
    #[inline]
    pub fn fill_below(&mut self, out: &mut [u64], bound: u64) -> Result<(), Error> {
        let (start, count) = (out.as_mut_ptr(), out.len());
        // SAFETY: `count` numbers are writable at `start`, and the instance is live or null.
        let result = unsafe { ffi::fastrand_rng_fill_below(self.instance, start, count, bound) };
        Error::check(result, DRAW)
    }

    /// Fills `out` with multiples of 2<sup>-53</sup> in [0, 1).
    #[inline]
    pub fn fill_f64(&mut self, out: &mut [f64]) -> Result<(), Error> {
        let (start, count) = (out.as_mut_ptr(), out.len());
        // SAFETY: `count` numbers are writable at `start`, and the instance is live or null.
        let result = unsafe { ffi::fastrand_rng_fill_double(self.instance, start, count) };
        Error::check(result, DRAW)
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
        // The steps of fastrand_shuffle(), which would abort on a failure.
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1)? as usize);
        }
        Ok(())
    }

    /// The bytes of a version 4 UUID, as `uuid::Uuid::from_bytes` takes them.
    #[inline]
    pub fn uuid4(&mut self) -> Result<[u8; 16], Error> {
        let mut out = [[0; 16]];
        self.fill_uuid4(&mut out).map(|()| out[0])
    }

    /// Fills `out` as that many calls of [`uuid4`](Self::uuid4) would.
    #[inline]
    pub fn fill_uuid4(&mut self, out: &mut [[u8; 16]]) -> Result<(), Error> {
        let (start, count) = (out.as_mut_ptr(), out.len());
        // SAFETY: `count` UUIDs are writable at `start`, and the instance is live or null.
        let result = unsafe { ffi::fastrand_rng_fill_uuid4(self.instance, start, count) };
        Error::check(result, DRAW)
    }

    /// A secret of 26 characters from A-Z and 2-7, which hold 130 bits.
    ///
    /// ```
    /// assert_eq!(libfastrand::Rng::seeded("example")?.token()?, "DJPYXLIZWZ2K3Z2HNZQLZJ7ZQU");
    /// # Ok::<(), libfastrand::Error>(())
    /// ```
    pub fn token(&mut self) -> Result<String, Error> {
        let mut text = vec![0; ffi::TOKEN_SIZE];
        // SAFETY: `text` is writable for its length, and the instance is live or null.
        let result =
            unsafe { ffi::fastrand_rng_token(self.instance, text.as_mut_ptr(), text.len()) };
        Error::check(result, DRAW)?;
        text.pop();
        Ok(String::from_utf8(text).expect("a token is ASCII"))
    }

    /// Drops the buffer, and mixes in fresh entropy and `additional`, which may be empty.
    ///
    /// # Errors
    /// The generator is seeded, `additional` is over 1 GiB, or a draw would fail.
    pub fn reseed(&mut self, additional: &[u8]) -> Result<(), Error> {
        let (start, len) = (additional.as_ptr(), additional.len());
        // SAFETY: `len` bytes are readable at `start`, and the instance is live or null.
        match -unsafe { ffi::fastrand_rng_reseed(self.instance, start, len) } {
            Error::EINVAL => Err(Error::new(
                Error::EINVAL,
                "cannot reseed a seeded generator, or with more than 1 GiB",
            )),
            errno => Error::check(-errno, "reseed"),
        }
    }

    /// Moves a seeded stream `len` bytes on, far faster than reading them.
    ///
    /// # Errors
    /// The generator has no seed.
    pub fn skip(&mut self, len: u64) -> Result<(), Error> {
        // SAFETY: the instance is live or null.
        match -unsafe { ffi::fastrand_rng_skip(self.instance, len) } {
            Error::EINVAL => Err(Error::new(Error::EINVAL, "cannot skip without a seed")),
            errno => Error::check(-errno, "skip"),
        }
    }
}

impl Default for Rng {
    /// The same as [`rng()`](crate::rng()).
    fn default() -> Self {
        Self::of_thread()
    }
}

impl Drop for Rng {
    #[inline]
    fn drop(&mut self) {
        if !self.instance.is_null() {
            // SAFETY: this value owns the instance, and never uses it again.
            unsafe { ffi::fastrand_rng_free(self.instance) }
        }
    }
}

impl fmt::Debug for Rng {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Rng").finish_non_exhaustive()
    }
}
