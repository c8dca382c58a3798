// SPDX-License-Identifier: MIT
//! Uses the crate as a program would. tests/bindings/probes.py describes the commands.

use std::error::Error;
use std::path::Path;
use std::time::Duration;
use std::{env, io, ptr, thread};

use libfastrand::rand_core::Rng as _;
use libfastrand::{Options, Rng};

#[cfg(getrandom_backend = "custom")]
libfastrand::getrandom_backend!();

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

unsafe extern "C" {
    fn fork() -> i32;
    fn wait(status: *mut i32) -> i32;
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn draw(source: &str, instance: &mut Rng) -> Outcome<[u8; 16]> {
    let mut out = [0; 16];
    match source {
        "shared" => libfastrand::fill(&mut out)?,
        "instance" => instance.fill(&mut out)?,
        "infallible" => libfastrand::rng().fill_bytes(&mut out),
        "uuid" => out = uuid::Uuid::new_v4().into_bytes(),
        _ => return Err(format!("no source is called {source}").into()),
    }
    Ok(out)
}

fn seeded(mut rng: Rng, result: &str) -> Outcome<String> {
    Ok(match result {
        "bytes" => {
            let mut out = vec![0; 100_000];
            let (small, large) = out.split_at_mut(9000);
            small.chunks_mut(7).for_each(|piece| rng.fill_bytes(piece));
            rng.fill(large)?;
            hex(&out)
        }
        "int" => (1 + rng.below(1_000_000)?).to_string(),
        "nanoid" => rng.nanoid()?,
        "token" => rng.token()?,
        "uuid" => uuid::Uuid::from_bytes(rng.uuid4()?).to_string(),
        "shuffle" => {
            let mut lines: Vec<_> = (0..100).map(|line| line.to_string()).collect();
            rng.shuffle(&mut lines)?;
            lines.join("\n")
        }
        _ => return Err(format!("no result is called {result}").into()),
    })
}

fn main() -> Outcome {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let mut instance = Options::new().build()?;
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["seeded", result, algorithm, seed, personalization] => {
            let options = Options::new().algorithm(algorithm).seed(seed);
            let rng = options.personalization(personalization).build()?;
            println!("{}", seeded(rng, result)?);
        }
        ["lines", source] => {
            for _ in io::stdin().lines() {
                println!("{}", hex(&draw(source, &mut instance)?));
            }
        }
        ["burst"] => {
            let mut draws = std::iter::repeat_with(|| libfastrand::rng().next_u64());
            draws.nth(1000);
            println!("ready");
            while !Path::new("/tmp/go").exists() {
                thread::sleep(Duration::from_millis(50));
            }
            draws.take(100).for_each(|word| println!("{word}"));
        }
        ["fork", source] => {
            for _ in 0..1000 {
                draw(source, &mut instance)?;
            }
            // SAFETY: the process has one thread, and wait() takes a null status.
            unsafe {
                if fork() > 0 {
                    wait(ptr::null_mut());
                }
            }
            println!("{}", hex(&draw(source, &mut instance)?));
        }
        _ => return Err("unknown command".into()),
    }
    Ok(())
}
