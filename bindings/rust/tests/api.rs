// SPDX-License-Identifier: MIT
//! What the crate adds to the C library: traits, options, errors and ownership.

use std::collections::HashSet;
use std::time::Duration;
use std::{fs, io, thread};

use libfastrand::rand_core::{Rng as _, SeedableRng};
use libfastrand::{Options, Rng};

fn example() -> Rng {
    Rng::seeded("example").unwrap()
}

#[test]
fn seeded_results_are_pinned() {
    assert_eq!(example().next_u32(), 0xc07a_4f19);
    assert_eq!(example().next_u64(), 0xcc42_5fbb_c07a_4f19);
    assert_eq!(
        u128::from_be_bytes(example().uuid4().unwrap()),
        0x194f7ac0_bb5f_42cc_b4cf_d651dbced33c
    );
    let mut floats = [0.0];
    example().fill_f64(&mut floats).unwrap();
    assert_eq!(
        floats[0] * 2f64.powi(53),
        (0xcc42_5fbb_c07a_4f19_u64 >> 11) as f64
    );
    assert_eq!(
        Rng::seed_from_u64(42).next_u64(),
        Rng::seeded("42").unwrap().next_u64()
    );
}

#[test]
fn an_array_is_that_many_calls() {
    let (mut rng, mut rolls) = (example(), [0; 100]);
    example().fill_below(&mut rolls, 6).unwrap();
    assert_eq!(rolls, [(); 100].map(|()| rng.below(6).unwrap()));
    let (mut rng, mut uuids) = (example(), [[0; 16]; 100]);
    example().fill_uuid4(&mut uuids).unwrap();
    assert_eq!(uuids, [(); 100].map(|()| rng.uuid4().unwrap()));
}

#[test]
fn empty_slices_take_nothing() {
    let mut rng = example();
    rng.fill(&mut []).unwrap();
    rng.fill_below(&mut [], 6).unwrap();
    rng.fill_f64(&mut []).unwrap();
    rng.shuffle::<u8>(&mut []).unwrap();
    assert_eq!(rng.next_u64(), example().next_u64());
}

#[test]
fn skipping_equals_reading() {
    let (mut skipped, mut read) = (example(), example());
    skipped.skip(200_001).unwrap();
    read.fill(&mut vec![0; 200_001]).unwrap();
    assert_eq!(skipped.next_u64(), read.next_u64());
}

#[test]
fn each_bad_option_is_named() {
    let (plain, seeded) = (Options::new(), Options::new().seed("x"));
    for (options, words) in [
        (plain.seed(""), "seed: it is empty"),
        (plain.algorithm("rot13"), "algorithm: 'rot13'"),
        (plain.algorithm(""), "algorithm: ''"),
        (
            plain.algorithm("aes256\0"),
            "algorithm: the name holds a NUL",
        ),
        (plain.implementation("abacus"), "none named 'abacus'"),
        (plain.buffer_size(63), "buffer_size: 63"),
        (
            seeded.reseed_interval(Duration::from_nanos(1)),
            "reseed_interval",
        ),
        (seeded.reseed_bytes(1 << 20), "reseed_bytes"),
        (seeded.reseed_requests(5), "reseed_requests"),
        (seeded.prediction_resistance(true), "flags"),
    ] {
        let error = options.build().unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(io::Error::from(error).kind(), io::ErrorKind::InvalidInput);
    }
}

#[test]
fn flags_that_suit_a_seed_leave_its_stream_alone() {
    let options = Options::new()
        .seed("example")
        .no_device(true)
        .sandboxed(true);
    let options = options
        .prediction_resistance(true)
        .prediction_resistance(false);
    assert_eq!(options.build().unwrap().next_u64(), example().next_u64());
}

#[test]
fn only_a_seeded_generator_skips_and_only_another_reseeds() {
    let error = example().reseed(b"").unwrap_err();
    assert!(error.to_string().contains("a seeded generator"), "{error}");
    for mut rng in [libfastrand::rng(), Options::new().build().unwrap()] {
        assert!(
            rng.skip(1)
                .unwrap_err()
                .to_string()
                .contains("without a seed")
        );
        rng.reseed(b"").unwrap();
        rng.reseed(b"more").unwrap();
    }
}

#[test]
fn threads_share_no_output() {
    let threads = [(); 4].map(|()| {
        let mut made_elsewhere = [libfastrand::rng(), Options::new().build().unwrap()];
        thread::spawn(move || -> Vec<_> {
            (0..10_000)
                .map(|i| made_elsewhere[i % 2].uuid4().unwrap())
                .collect()
        })
    });
    let draws: HashSet<_> = threads
        .into_iter()
        .flat_map(|t| t.join().unwrap())
        .collect();
    assert_eq!(draws.len(), 40_000);
}

#[test]
fn dropping_frees_the_state() {
    let resident_pages = || -> u64 {
        let sizes = fs::read_to_string("/proc/self/statm").unwrap();
        sizes.split(' ').nth(1).unwrap().parse().unwrap()
    };
    let before = resident_pages();
    for _ in 0..2000 {
        example().next_u64();
    }
    // Kept, they would take over 32,000 pages of 4 KiB.
    assert!(resident_pages() < before + 8000);
}

#[test]
fn words_and_the_librarys_calls_share_one_stream() {
    let (mut mixed, mut whole) = (example(), vec![0; 200_000]);
    example().fill(&mut whole).unwrap();
    for expected in whole.chunks_exact(4 + 8 + 3 + 16) {
        assert_eq!(mixed.next_u32().to_le_bytes(), expected[..4]);
        assert_eq!(mixed.next_u64().to_le_bytes(), expected[4..12]);
        mixed.skip(3).unwrap();
        let mut uuids = [[0; 16]];
        mixed.fill_uuid4(&mut uuids).unwrap();
        assert_eq!(uuids[0][..6], expected[15..21]);
    }
}

#[test]
fn only_a_seeded_clone_repeats() {
    let words = |rng: &mut Rng| (0..20_000).map(|_| rng.next_u64()).collect::<HashSet<_>>();
    let mut original = example();
    original.next_u32();
    assert_eq!(words(&mut original.clone()), words(&mut original));
    for mut original in [libfastrand::rng(), Options::new().build().unwrap()] {
        words(&mut original);
        assert!(words(&mut original.clone()).is_disjoint(&words(&mut original)));
    }
}

#[test]
fn a_thread_may_draw_in_its_last_destructor() {
    struct DrawsAtExit;
    impl Drop for DrawsAtExit {
        fn drop(&mut self) {
            assert_ne!(libfastrand::rng().next_u64(), libfastrand::rng().next_u64());
        }
    }
    thread_local!(static LAST: DrawsAtExit = const { DrawsAtExit });
    let body = || LAST.with(|_| libfastrand::rng().next_u64());
    assert_ne!(thread::spawn(body).join().unwrap(), 0);
}
