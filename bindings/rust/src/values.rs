// SPDX-License-Identifier: MIT
//! Turning bytes into values. How each uses a seeded stream is a stored format: see libfastrand(3).

use crate::Error;
use crate::source::Source;

/// Lemire's method. Fewer words are rejected than the bound, so the division is rare.
#[inline(always)]
fn is_rejected(low_half: u64, bound: u64) -> bool {
    low_half < bound && low_half < bound.wrapping_neg() % bound
}

#[inline(always)]
fn multiply(word: u64, bound: u64) -> (u64, u64) {
    let product = u128::from(word) * u128::from(bound);
    ((product >> 64) as u64, product as u64)
}

#[inline]
pub fn below(source: &mut Source, bound: u64) -> Result<u64, Error> {
    loop {
        let (picked, rest) = multiply(u64::from_le_bytes(source.array()?), bound);
        if !is_rejected(rest, bound) {
            return Ok(picked);
        }
    }
}

#[inline]
pub fn float(source: &mut Source) -> Result<f64, Error> {
    Ok((u64::from_le_bytes(source.array()?) >> 11) as f64 / (1u64 << 53) as f64)
}

#[inline]
pub fn uuid4(source: &mut Source) -> Result<[u8; 16], Error> {
    let mut uuid: [u8; 16] = source.array()?;
    uuid[6] = uuid[6] & 0x0f | 0x40;
    uuid[8] = uuid[8] & 0x3f | 0x80;
    Ok(uuid)
}

pub fn shuffle<T>(source: &mut Source, items: &mut [T]) -> Result<(), Error> {
    let mut count = items.len() as u64;
    while count > 1 {
        // Without a seed, one pick below count * (count - 1) gives two places.
        let pairs = !source.is_seeded() && count <= 1 << 30;
        let next_count = if pairs { count - 1 } else { 1 };
        let (first, rest) = multiply(u64::from_le_bytes(source.array()?), count);
        let (second, rest) = multiply(rest, next_count);
        if is_rejected(rest, count * next_count) {
            continue;
        }
        count -= 1;
        items.swap(count as usize, first as usize);
        if pairs {
            count -= 1;
            items.swap(count as usize, second as usize);
        }
    }
    Ok(())
}

/// For an ASCII alphabet whose size is a power of two, so that no byte is rejected.
pub fn spell<const SIZE: usize>(
    source: &mut Source,
    length: usize,
    alphabet: &[u8; SIZE],
) -> Result<String, Error> {
    let mut text = vec![0; length];
    source.fill(&mut text)?;
    text.iter_mut()
        .for_each(|byte| *byte = alphabet[usize::from(*byte) * SIZE / 256]);
    Ok(String::from_utf8(text).expect("the alphabet is ASCII"))
}

pub fn spell_with(source: &mut Source, length: usize, alphabet: &str) -> Result<String, Error> {
    let characters: Vec<char> = alphabet.chars().collect();
    let mut sorted = characters.clone();
    sorted.sort_unstable();
    if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Error::new(
            Error::EINVAL,
            &format!("the alphabet has {:?} twice", pair[0]),
        ));
    }
    if characters.len() < 2 {
        return Err(Error::new(
            Error::EINVAL,
            "an alphabet needs two characters or more",
        ));
    }
    let (size, bits) = (
        characters.len() as u64,
        if characters.len() <= 256 { 8 } else { 32 },
    );
    let mut pick = || loop {
        let mut word = [0; 8];
        source.fill(&mut word[..bits / 8])?;
        let product = u64::from_le_bytes(word) * size;
        if product % (1 << bits) >= (1 << bits) % size {
            return Ok(characters[(product >> bits) as usize]);
        }
    };
    (0..length).map(|_| pick()).collect()
}
