// SPDX-License-Identifier: MIT
//! The library's errno values, as an error type.

use crate::ffi;
use std::ffi::{CStr, c_int};
use std::{fmt, io};

/// Why a call failed. Its text names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    errno: i32,
    message: Box<str>,
}

impl Error {
    pub(crate) const EINVAL: i32 = 22;

    #[cold]
    pub(crate) fn new(errno: i32, message: &str) -> Self {
        let message = message.into();
        Self { errno, message }
    }

    /// For the result of a C call. `action` completes "cannot ...".
    #[inline]
    pub(crate) fn check(result: c_int, action: &str) -> Result<(), Self> {
        match result {
            0 => Ok(()),
            _ => Err(Self::from_errno(-result, action)),
        }
    }

    #[cold]
    fn from_errno(errno: i32, action: &str) -> Self {
        // SAFETY: for any value the library returns a static string with a NUL.
        let cause = unsafe { CStr::from_ptr(ffi::fastrand_strerror(errno)) };
        Self::new(
            errno,
            &format!("cannot {action}: {}", cause.to_string_lossy()),
        )
    }

    /// The errno, as ERRORS in libfastrand(3) lists them.
    #[must_use]
    pub fn raw_os_error(&self) -> i32 {
        self.errno
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "libfastrand: {}", self.message)
    }
}

impl std::error::Error for Error {}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::new(Self::from_raw_os_error(error.errno).kind(), error)
    }
}
