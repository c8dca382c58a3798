// SPDX-License-Identifier: MIT
//! The library's errno values, as an error type.

use std::ffi::c_int;
use std::{fmt, io};

/// Why a call failed. Its text names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    errno: i32,
    message: Box<str>,
}

impl Error {
    pub(crate) const EINVAL: i32 = 22;
    const ETIME: i32 = 62;
    const EBADMSG: i32 = 74;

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
        let os = io::Error::from_raw_os_error(errno);
        let cause = match os.kind() {
            io::ErrorKind::PermissionDenied => "the getrandom system call was refused: ",
            io::ErrorKind::Unsupported => "the getrandom system call is missing: ",
            _ if errno == Self::ETIME => "a clock cannot be read: ",
            _ if errno == Self::EBADMSG => "the cipher failed its self-test: ",
            _ => "",
        };
        Self::new(errno, &format!("cannot {action}: {cause}{os}"))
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
