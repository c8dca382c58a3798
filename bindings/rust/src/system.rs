// SPDX-License-Identifier: MIT
//! The source of bytes where the C library does not run: the system's generator.

use std::sync::{Mutex, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use crate::options::NO_DEVICE;
use crate::{CloneDetection, CloneStatus, Error, Options, values};

pub struct Source;

fn unsupported(what: &str) -> Error {
    Error::new(
        Error::ENOTSUP,
        &format!("{what} the C library, which runs only on Linux"),
    )
}

pub fn fill(out: &mut [u8]) -> Result<(), Error> {
    getrandom::fill(out).map_err(|cause| {
        out.fill(0);
        Error::new(Error::EIO, &format!("cannot draw random bytes: {cause}"))
    })
}

impl Source {
    pub const OF_THREAD: Self = Self;

    pub fn new(options: &Options) -> Result<Self, Error> {
        let mut rest = *options;
        rest.flags &= !NO_DEVICE;
        (rest == Options::new())
            .then_some(Self)
            .ok_or_else(|| unsupported("seeds and options need"))
    }

    pub fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self)
    }

    pub fn is_seeded(&self) -> bool {
        false
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let mut out = [0; N];
        fill(&mut out).map(|()| out)
    }

    pub fn fill(&mut self, out: &mut [u8]) -> Result<(), Error> {
        fill(out)
    }

    pub fn fill_below(&mut self, out: &mut [u64], bound: u64) -> Result<(), Error> {
        out.iter_mut()
            .try_for_each(|each| values::below(self, bound).map(|value| *each = value))
    }

    pub fn fill_f64(&mut self, out: &mut [f64]) -> Result<(), Error> {
        out.iter_mut()
            .try_for_each(|each| values::float(self).map(|value| *each = value))
    }

    pub fn fill_uuid4(&mut self, out: &mut [[u8; 16]]) -> Result<(), Error> {
        out.iter_mut()
            .try_for_each(|each| values::uuid4(self).map(|value| *each = value))
    }

    /// The layout of libfastrand(3): milliseconds, a 20-bit counter, and 54 random bits.
    pub fn uuid7(&mut self) -> Result<[u8; 16], Error> {
        static LAST_STAMP: Mutex<u128> = Mutex::new(0);
        if cfg!(all(target_family = "wasm", target_os = "unknown")) {
            return Err(Error::new(Error::ENOTSUP, "this target has no clock"));
        }
        let random = u128::from_le_bytes(self.array()?);
        let now = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
            .as_millis();
        let mut stamp = LAST_STAMP.lock().unwrap_or_else(PoisonError::into_inner);
        *stamp = if now > *stamp >> 20 {
            now << 20 | random >> 109
        } else {
            *stamp + 1
        };
        let high = *stamp >> 20 << 16 | 0x7000 | *stamp >> 8 & 0xfff;
        let low = 1 << 63 | (*stamp & 0xff) << 54 | random & ((1 << 54) - 1);
        Ok((high << 64 | low).to_be_bytes())
    }

    /// Nothing is buffered, so only input needs a generator of ours.
    pub fn reseed(&mut self, additional: &[u8]) -> Result<(), Error> {
        additional
            .is_empty()
            .then_some(())
            .ok_or_else(|| unsupported("additional input needs"))
    }

    pub fn skip(&mut self, _: u64) -> Result<(), Error> {
        Err(unsupported("a seeded stream needs"))
    }

    pub fn clone_status(&mut self) -> Result<CloneStatus, Error> {
        Ok(CloneStatus {
            detection: CloneDetection::Undetected,
            source: "none",
            problem: Some("bytes come from the system's generator, which is not examined"),
        })
    }
}
