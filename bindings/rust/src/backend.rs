// SPDX-License-Identifier: MIT
//! The library as the custom back end of `getrandom`.

/// Makes the thread's generator the source of `getrandom` 0.3 and 0.4, and so of `uuid` and every
/// other crate that uses those. Invoke it once in each binary, and never in a library:
///
/// ```ignore
/// libfastrand::getrandom_backend!();
/// ```
///
/// `getrandom` looks for a back end only under a flag, so without that the macro is an error. Put
/// this in `.cargo/config.toml`:
///
/// ```toml
/// [target.'cfg(target_os = "linux")']
/// rustflags = ['--cfg', 'getrandom_backend="custom"']
/// ```
///
/// A failure becomes `getrandom::Error::new_custom(errno)`. On other systems it does nothing.
#[macro_export]
macro_rules! getrandom_backend {
    () => {
        $crate::__define_backend!();
    };
}

#[cfg(not(has_library))]
#[doc(hidden)]
#[macro_export]
macro_rules! __define_backend {
    () => {};
}

#[cfg(all(has_library, not(getrandom_backend = "custom")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __define_backend {
    () => {
        ::core::compile_error!(
            "getrandom would not use libfastrand: add --cfg getrandom_backend=\"custom\" to \
             RUSTFLAGS, or to rustflags in .cargo/config.toml"
        );
    };
}

#[cfg(all(has_library, getrandom_backend = "custom"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __define_backend {
    () => {
        // SAFETY: this is the name and the signature that getrandom declares.
        #[unsafe(no_mangle)]
        unsafe extern "Rust" fn __getrandom_v03_custom(
            out: *mut u8,
            len: usize,
        ) -> ::core::result::Result<(), $crate::__backend::Error> {
            // SAFETY: getrandom passes the start and the length of a mutable slice.
            unsafe { $crate::__backend::fill(out, len) }
        }
    };
}

/// What the macro's expansion names.
#[cfg(all(has_library, getrandom_backend = "custom"))]
pub mod for_macro {
    pub use getrandom::Error;

    /// # Safety
    /// `len` bytes must be writable at `out`. They need not be initialized.
    #[inline]
    pub unsafe fn fill(out: *mut u8, len: usize) -> Result<(), Error> {
        // SAFETY: the caller vouches for the memory, and the library writes it before any read.
        match unsafe { crate::source::ffi::fastrand_fill(out, len) } {
            0 => Ok(()),
            result => Err(Error::new_custom(-result as u16)),
        }
    }
}
