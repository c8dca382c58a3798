// SPDX-License-Identifier: MIT
//! The options of an instance. The library checks them.

use std::time::Duration;

use crate::source::Source;
use crate::{Error, Rng};

const PREDICTION_RESISTANCE: u64 = 1 << 0;
pub(crate) const NO_DEVICE: u64 = 1 << 1;
const SANDBOXED: u64 = 1 << 2;

/// Builds an [`Rng`] with a state of its own. INSTANCES in libfastrand(3) describes each option.
///
/// ```
/// let mut rng = libfastrand::Options::new()
///     .algorithm("chacha20")
///     .prediction_resistance(true)
///     .build()?;
/// let mut key = [0; 32];
/// rng.fill(&mut key)?;
/// # assert_ne!(key, [0; 32]);
/// # Ok::<(), libfastrand::Error>(())
/// ```
// Not Debug, which would print the seed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[must_use]
pub struct Options<'a> {
    pub(crate) algorithm: Option<&'a str>,
    pub(crate) implementation: Option<&'a str>,
    pub(crate) personalization: &'a [u8],
    pub(crate) seed: Option<&'a [u8]>,
    pub(crate) buffer_size: usize,
    pub(crate) reseed_interval: Duration,
    pub(crate) reseed_bytes: u64,
    pub(crate) reseed_requests: u64,
    pub(crate) flags: u64,
}

impl<'a> Options<'a> {
    /// The defaults: an unseeded generator like the thread's.
    pub fn new() -> Self {
        Self::default()
    }

    /// The generator, such as `"aes256"`, `"chacha20"` or `"blake3"`.
    pub fn algorithm(mut self, name: &'a str) -> Self {
        self.algorithm = Some(name);
        self
    }

    /// A name that `fastrand selftest` prints. The default is the fastest.
    pub fn implementation(mut self, name: &'a str) -> Self {
        self.implementation = Some(name);
        self
    }

    /// Bytes that go into the first seed.
    pub fn personalization(mut self, bytes: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        self.personalization = bytes.as_ref();
        self
    }

    /// Makes the output repeat: see [`Rng::seeded`].
    pub fn seed(mut self, bytes: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        self.seed = Some(bytes.as_ref());
        self
    }

    /// Bytes kept ready for small calls: 64 to 65,536.
    pub fn buffer_size(mut self, bytes: usize) -> Self {
        self.buffer_size = bytes;
        self
    }

    /// The longest that one seed serves, rounded up to a millisecond.
    pub fn reseed_interval(mut self, interval: Duration) -> Self {
        self.reseed_interval = interval;
        self
    }

    /// The most bytes that one seed serves.
    pub fn reseed_bytes(mut self, bytes: u64) -> Self {
        self.reseed_bytes = bytes;
        self
    }

    /// The most requests that one seed serves.
    pub fn reseed_requests(mut self, requests: u64) -> Self {
        self.reseed_requests = requests;
        self
    }

    /// Reseeds before every call, and keeps no buffer.
    pub fn prediction_resistance(self, on: bool) -> Self {
        self.flag(PREDICTION_RESISTANCE, on)
    }

    /// Opens and maps no device.
    pub fn no_device(self, on: bool) -> Self {
        self.flag(NO_DEVICE, on)
    }

    /// Makes no system call but `getrandom`, `mmap`, `munmap`, `madvise` and `clock_gettime`.
    pub fn sandboxed(self, on: bool) -> Self {
        self.flag(SANDBOXED, on)
    }

    fn flag(mut self, flag: u64, on: bool) -> Self {
        self.flags = self.flags & !flag | if on { flag } else { 0 };
        self
    }

    /// Makes the generator.
    ///
    /// # Errors
    /// An option is bad, and the error names it; or there is no memory.
    pub fn build(self) -> Result<Rng, Error> {
        Source::new(&self).map(|source| Rng { source })
    }
}
