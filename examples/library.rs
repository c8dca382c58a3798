// SPDX-License-Identifier: MIT
//! A key and a die roll from the crate in bindings/rust.

use rand::RngExt;

fn main() -> Result<(), libfastrand::Error> {
    let mut key = [0; 16];
    libfastrand::fill(&mut key)?;
    println!("{key:02x?} {}", libfastrand::rng().random_range(1..=6));
    Ok(())
}
