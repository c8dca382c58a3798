// SPDX-License-Identifier: MIT
//! Compiles the C library into the crate.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

const SOURCE: &str = "c/amalgamation.c";

/// A prefix for the library's calls, so that two copies of the crate link into one program. Cargo
/// gives each copy a build folder, whose name ends in a hash of its version and origin.
fn symbol_prefix(out: &Path) -> Option<String> {
    let folder = out.parent()?.file_name()?.to_str()?;
    let version = env::var("CARGO_PKG_VERSION").ok()?;
    Some(format!("v{version}_{folder}_").replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
}

fn main() -> Result<(), Box<dyn Error>> {
    if env::var("CARGO_CFG_TARGET_OS")? != "linux"
        || env::var_os("CARGO_CFG_LIBFASTRAND_SYSTEM").is_some()
    {
        return Ok(());
    }
    println!("cargo::rustc-cfg=has_library");
    println!("cargo::rerun-if-changed=c");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let prefix = symbol_prefix(&out).ok_or("OUT_DIR is not in a named folder")?;
    println!("cargo::rustc-env=FASTRAND_SYMBOL_PREFIX={prefix}");

    let mut build = cc::Build::new();
    build
        .includes(["c", "c/include"])
        .force_frame_pointer(false);
    for line in fs::read_to_string("c/lib/libfastrand.map")?.lines() {
        let name = line.trim().trim_end_matches(';');
        if name.starts_with("fastrand_") {
            build.define(name, format!("{prefix}{name}").as_str());
        }
    }
    let flags = fs::read_to_string("c/lib/cflags")?;
    for optional in flags.lines().filter_map(|line| line.strip_prefix('?')) {
        build.flag_if_supported(optional);
    }

    // The required flags go after `CFLAGS`, which is why this script runs the compiler itself.
    let object = out.join("amalgamation.o");
    let mut command = build.try_get_compiler()?.to_command();
    command.args(flags.lines().filter(|line| line.starts_with('-')));
    if !command
        .args(["-c", SOURCE, "-o"])
        .arg(&object)
        .status()?
        .success()
    {
        return Err(format!("cannot compile {SOURCE}").into());
    }
    Ok(build
        .object(object)
        .try_compile(&format!("{prefix}fastrand"))?)
}
