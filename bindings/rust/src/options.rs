// SPDX-License-Identifier: MIT
//! The options of an instance. The library checks them.

use std::ffi::{CStr, CString};
use std::ptr;
use std::time::Duration;

use crate::{Error, Rng, ffi};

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
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Options<'a> {
    algorithm: Option<&'a str>,
    implementation: Option<&'a str>,
    personalization: &'a [u8],
    seed: Option<&'a [u8]>,
    buffer_size: usize,
    reseed_interval: Duration,
    reseed_bytes: u64,
    reseed_requests: u64,
    flags: u64,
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
        self.flag(ffi::PREDICTION_RESISTANCE, on)
    }

    /// Opens and maps no device.
    pub fn no_device(self, on: bool) -> Self {
        self.flag(ffi::NO_DEVICE, on)
    }

    /// Makes no system call but `getrandom`, `mmap`, `munmap`, `madvise` and `clock_gettime`.
    pub fn sandboxed(self, on: bool) -> Self {
        self.flag(ffi::SANDBOXED, on)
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
        let algorithm = c_string("algorithm", self.algorithm)?;
        let implementation = c_string("implementation", self.implementation)?;
        let milliseconds = self.reseed_interval.as_nanos().div_ceil(1_000_000);
        let options = ffi::Options {
            size: size_of::<ffi::Options>(),
            algorithm: algorithm.as_deref().map_or(ptr::null(), CStr::as_ptr),
            implementation: implementation.as_deref().map_or(ptr::null(), CStr::as_ptr),
            personalization: self.personalization.as_ptr(),
            personalization_len: self.personalization.len(),
            // An empty slice is not null, so it is refused and never taken for "no seed".
            seed: self.seed.map_or(ptr::null(), <[u8]>::as_ptr),
            seed_len: self.seed.map_or(0, <[u8]>::len),
            buffer_size: self.buffer_size,
            reseed_interval_ms: milliseconds.try_into().unwrap_or(u64::MAX),
            reseed_bytes: self.reseed_bytes,
            reseed_requests: self.reseed_requests,
            flags: self.flags,
        };
        let mut instance = ptr::null_mut();
        let mut line = [0; ffi::ERROR_SIZE];
        // SAFETY: each pointer is null or valid for its length until the call returns, and the
        // library keeps none of them.
        let result = unsafe {
            ffi::fastrand_rng_new(&mut instance, &options, line.as_mut_ptr(), line.len())
        };
        if result != 0 {
            let line = CStr::from_bytes_until_nul(&line).unwrap_or_default();
            return Err(Error::new(-result, &line.to_string_lossy()));
        }
        // SAFETY: the instance was just made, and nothing else has it.
        Ok(unsafe { Rng::owning(instance) })
    }
}

fn c_string(option: &str, name: Option<&str>) -> Result<Option<CString>, Error> {
    let converted = name.map(CString::new).transpose();
    converted.map_err(|_| Error::new(Error::EINVAL, &format!("{option}: the name holds a NUL")))
}
