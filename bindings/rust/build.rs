// SPDX-License-Identifier: MIT
//! Compiles the C library into the crate.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The library wipes a bounded part of the stack, and these keep its secrets within that part.
/// They go after `CFLAGS`, which is why this script runs the compiler itself.
const FLAGS: &[&str] = &[
    "-std=gnu11",
    "-O2",
    "-fno-plt",
    "-fno-lto",
    "-fno-common",
    "-fvisibility=hidden",
    "-fno-semantic-interposition",
    "-pthread",
];
/// GCC's inline `rep movs` starts slowly. Other compilers and CPUs lack the flag.
const FAST_COPIES: &str = "-mstringop-strategy=libcall";
/// Skylake decodes a jump anew each time if it touches a 32-byte boundary.
const FAST_JUMPS: &str = "-Wa,-mbranches-within-32B-boundaries";

fn find_sources(folder: &Path, sources: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_sources(&path, sources)?;
        } else if path.extension().is_some_and(|extension| extension == "c") {
            sources.push(path);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    if env::var("CARGO_CFG_TARGET_OS")? != "linux" {
        return Err("libfastrand runs only on Linux".into());
    }
    println!("cargo::rerun-if-changed=c");
    let mut sources = vec![PathBuf::from("c/lib/libfastrand.c")];
    find_sources(Path::new("c/core"), &mut sources)?;
    sources.sort();

    let version = format!("\"{}\"", env::var("CARGO_PKG_VERSION")?);
    let mut build = cc::Build::new();
    build
        .includes(["c", "c/include"])
        .define("_GNU_SOURCE", None)
        .define("_FILE_OFFSET_BITS", "64")
        .define("_TIME_BITS", "64")
        .define("FASTRAND_VERSION", version.as_str())
        .force_frame_pointer(false)
        .flag_if_supported(FAST_COPIES)
        .flag_if_supported(FAST_JUMPS);
    let compiler = build.try_get_compiler()?;
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    for source in sources {
        let object = out.join(source.to_string_lossy().replace('/', "-") + ".o");
        let mut command = compiler.to_command();
        command.args(FLAGS).arg("-c").arg(&source);
        if !command.arg("-o").arg(&object).status()?.success() {
            return Err(format!("cannot compile {}", source.display()).into());
        }
        build.object(object);
    }
    Ok(build.try_compile("fastrand")?)
}
