//! Fuzzing the readers, one after another.

use crate::build::{self, Profile};
use crate::setup;
use crate::shell::{Run, command, root};
use anyhow::{Result, ensure};
use std::fs;

/// As `fuzz/read.rs` calls them. The last one also rewrites what it reads.
const READERS: [&str; 10] =
    ["text", "bytecode", "jax", "onnx", "tensorflow", "tflite", "arrays", "log", "recipe", "rules"];
const SEEDS: &str = "fuzz/corpus/seeds";
const LIMITS: [&str; 4] = ["-max_total_time=600", "-timeout=25", "-max_len=24000", "-malloc_limit_mb=512"];

/// Runs the named readers, or all. It stops at the first finding, which libFuzzer saves in `fuzz/artifacts`.
pub fn run(profile: Profile, names: &[&str]) -> Result<()> {
    ensure!(names.iter().all(|name| READERS.contains(name)), "the readers are {}", READERS.join(", "));
    setup::fuzzer()?;
    if !root().join(SEEDS).exists() {
        build::cli(profile)?;
        command(setup::python()?).args(["fuzz/seeds.py", SEEDS]).env("STEPDOWN", profile.cli()).run()?;
    }
    // The fuzzer has a workspace of its own, which should use the versions that we ship.
    fs::copy(root().join("Cargo.lock"), root().join("fuzz/Cargo.lock"))?;
    for reader in if names.is_empty() { &READERS } else { names } {
        let corpus = format!("fuzz/corpus/{reader}");
        fs::create_dir_all(root().join(&corpus))?;
        // Sanitizers need a nightly compiler, and the readers have no unsafe code for one to watch.
        command("cargo")
            .args(["fuzz", "run", "--sanitizer", "none", "--debug-assertions", "--codegen-units", "64"])
            .args(["read", &corpus, SEEDS, "--"])
            .args(LIMITS)
            .env("READER", reader)
            .run()?;
    }
    Ok(())
}
