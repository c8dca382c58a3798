// SPDX-License-Identifier: MIT
//! What works on every system. With `--cfg libfastrand_system` it runs as it would off Linux.

use std::collections::{HashMap, HashSet};
use std::io;

use libfastrand::{CloneDetection, Options, Rng, rng};

#[test]
fn arrays_are_within_their_ranges_and_vary() {
    let (mut rolls, mut floats, mut uuids) = ([9; 600], [9.0; 600], [[0; 16]; 600]);
    rng().fill_below(&mut rolls, 6).unwrap();
    rng().fill_f64(&mut floats).unwrap();
    rng().fill_uuid4(&mut uuids).unwrap();
    assert_eq!(HashSet::from(rolls), (0..6).collect());
    assert!(floats.iter().all(|each| (0.0..1.0).contains(each)) && floats[0] != floats[1]);
    assert!(
        uuids
            .iter()
            .all(|each| (each[6] >> 4, each[8] >> 6) == (4, 2))
    );
    assert_eq!(HashSet::from(uuids).len(), 600);
}

#[test]
fn every_order_is_as_likely() {
    let mut counts = HashMap::new();
    for _ in 0..120_000 {
        let mut items = [0, 1, 2, 3, 4];
        rng().shuffle(&mut items).unwrap();
        *counts.entry(items).or_insert(0) += 1;
    }
    // Eight standard deviations.
    assert!(counts.len() == 120 && counts.values().all(|count| (750..1250).contains(count)));
}

#[test]
fn version_7_rises() {
    let mut rng = Options::new().build().unwrap();
    let uuids = [(); 5000].map(|()| rng.uuid7().unwrap());
    assert!(uuids.is_sorted_by(|a, b| a < b));
    assert!(
        uuids
            .iter()
            .all(|each| (each[6] >> 4, each[8] >> 6) == (7, 2))
    );
}

#[test]
fn an_alphabet_is_checked() {
    let text = rng().nanoid_with(300, "añ€").unwrap();
    assert_eq!(
        (
            text.chars().count(),
            HashSet::<char>::from_iter(text.chars()).len()
        ),
        (300, 3)
    );
    for (alphabet, words) in [("abca", "'a' twice"), ("a", "two characters")] {
        assert!(
            rng()
                .nanoid_with(1, alphabet)
                .unwrap_err()
                .to_string()
                .contains(words)
        );
    }
}

#[test]
fn the_status_says_why_its_level_is_no_higher() {
    let status = rng().clone_status().unwrap();
    assert_eq!(
        status.problem.is_none(),
        status.detection == CloneDetection::Immediate
    );
    assert_eq!(status.source == "none", !cfg!(has_library));
}

#[test]
fn a_seed_needs_the_library() {
    match Rng::seeded("example") {
        Ok(mut rng) => assert_eq!(rng.below(100), Ok(79)),
        Err(error) if !cfg!(has_library) => {
            assert!(error.to_string().contains("only on Linux"));
            assert_eq!(io::Error::from(error).kind(), io::ErrorKind::Unsupported);
        }
        Err(error) => panic!("{error}"),
    }
}
