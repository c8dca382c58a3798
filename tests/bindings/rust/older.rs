// SPDX-License-Identifier: MIT
//! Uses the crate with rand 0.8 and 0.9, and with ed25519-dalek 2. It panics on a wrong result.

use ed25519_dalek::{Signer, SigningKey};
use libfastrand::Rng;

const FIRST_WORD: u64 = 0xcc42_5fbb_c07a_4f19;

fn example() -> Rng {
    Rng::seeded("example").unwrap()
}

fn with_rand08() {
    use rand08::{Rng as _, RngCore, SeedableRng};

    assert_eq!(example().next_u64(), FIRST_WORD);
    assert!((1..=6).contains(&libfastrand::rng().gen_range(1..=6)));
    assert_eq!(
        Rng::seed_from_u64(42).next_u32(),
        Rng::seeded("42").unwrap().next_u32()
    );
    let mut bytes = [0; 8];
    example().try_fill_bytes(&mut bytes).unwrap();
    assert_eq!(bytes, FIRST_WORD.to_le_bytes());
}

fn with_rand09() {
    use rand09::{CryptoRng, Rng as _};

    fn word(mut rng: impl CryptoRng) -> u64 {
        rng.next_u64()
    }
    assert_eq!(word(example()), FIRST_WORD);
    assert!((1..=6).contains(&libfastrand::rng().random_range(1..=6)));
}

fn main() {
    with_rand08();
    with_rand09();
    let [key, other] = [(); 2].map(|()| SigningKey::generate(&mut libfastrand::rng()));
    let signature = key.sign(b"message");
    assert!(key.verify(b"message", &signature).is_ok());
    assert!(other.verify(b"message", &signature).is_err());
    println!("ok");
}
