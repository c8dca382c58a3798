// SPDX-License-Identifier: MIT
//! Puts the library under an unchanged crate. Build with `--cfg getrandom_backend="custom"`.

libfastrand::getrandom_backend!();

fn main() {
    println!("{}", uuid::Uuid::new_v4());
}
