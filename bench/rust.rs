// SPDX-License-Identifier: MIT
//! Prints "work, subject, nanoseconds a call" with tabs between, for bench/packages.py.
//! Built as getrandom's back end, it times only `Uuid::new_v4`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use rand::Rng;

#[cfg(getrandom_backend = "custom")]
libfastrand::getrandom_backend!();

const ROUNDS: usize = 8;
const ROUND_TIME: Duration = Duration::from_millis(1);

struct Case {
    work: &'static str,
    subject: &'static str,
    /// Makes so many calls. The loop is inside, so that each call is inlined as in a program.
    run: Box<dyn FnMut(u32)>,
}

fn case(work: &'static str, subject: &'static str, mut call: impl FnMut() + 'static) -> Case {
    let run = Box::new(move |calls| (0..calls).for_each(|_| call()));
    Case { work, subject, run }
}

fn fill_case<const SIZE: usize>(
    work: &'static str,
    subject: &'static str,
    mut rng: impl Rng + 'static,
) -> Case {
    let mut out = [0; SIZE];
    case(work, subject, move || {
        rng.fill_bytes(&mut out);
        black_box(&mut out);
    })
}

/// Each generator is got once, outside the loop, which is the fastest way to use `rand::rng()`.
fn generator_cases<R: Rng + 'static>(subject: &'static str, get: fn() -> R) -> [Case; 5] {
    let mut rng = get();
    [
        case("next_u64", subject, move || _ = black_box(rng.next_u64())),
        fill_case::<16>("fill_bytes, 16 B", subject, get()),
        fill_case::<256>("fill_bytes, 256 B", subject, get()),
        fill_case::<4096>("fill_bytes, 4 KiB", subject, get()),
        fill_case::<65536>("fill_bytes, 64 KiB", subject, get()),
    ]
}

fn time(case: &mut Case, calls: u32) -> Duration {
    let start = Instant::now();
    (case.run)(calls);
    start.elapsed()
}

fn main() {
    let new_uuid = || _ = black_box(uuid::Uuid::new_v4());
    let mut cases = Vec::new();
    if cfg!(getrandom_backend = "custom") {
        cases.push(case("Uuid::new_v4", "fastrand", new_uuid));
    } else {
        cases.extend(generator_cases("fastrand", libfastrand::rng));
        cases.extend(generator_cases("rand::rng()", rand::rng));
        cases.push(case("Uuid::new_v4", "getrandom's default", new_uuid));
    }
    for case in &mut cases {
        let mut calls = 1;
        while time(case, calls).min(time(case, calls)) < ROUND_TIME {
            calls *= 2;
        }
        let best = (0..ROUNDS).map(|_| time(case, calls)).min().unwrap();
        let nanoseconds = best.as_secs_f64() * 1e9 / f64::from(calls);
        println!("{}\t{}\t{nanoseconds}", case.work, case.subject);
    }
}
