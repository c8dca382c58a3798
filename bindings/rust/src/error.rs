// SPDX-License-Identifier: MIT
//! The library's errno values, as an error type.

use std::{fmt, io};

/// Why a call failed. Its text names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    errno: i32,
    message: Box<str>,
}

impl Error {
    pub(crate) const EINVAL: i32 = 22;
    pub(crate) const ENOTSUP: i32 = 95;
    pub(crate) const EIO: i32 = 5;

    #[cold]
    pub(crate) fn new(errno: i32, message: &str) -> Self {
        let message = message.into();
        Self { errno, message }
    }

    /// For a trait that cannot return it.
    #[cold]
    pub(crate) fn raise(self) -> ! {
        panic!("{self}")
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
        // The numbers are Linux's on every system.
        let kind = match error.errno {
            Error::EINVAL => io::ErrorKind::InvalidInput,
            Error::ENOTSUP => io::ErrorKind::Unsupported,
            Error::EIO => io::ErrorKind::Other,
            errno => Self::from_raw_os_error(errno).kind(),
        };
        Self::new(kind, error)
    }
}
