//! Installs what is missing. Each function does nothing when its part is in place.

use crate::shell::{Run, command, find_program, node_tool, root, target};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::{env, fs};

pub const WASM: &str = "wasm32-unknown-unknown";

pub fn wasm_target() -> Result<()> {
    let libraries = command("rustc").args(["--print", "target-libdir", "--target", WASM]).read()?;
    if !Path::new(&libraries).exists() {
        command("rustup").args(["target", "add", WASM]).run()?;
    }
    Ok(())
}

pub fn rust_linters() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if command("cargo").args([subcommand, "--version"]).read().is_err() {
            command("rustup").args(["component", "add", component]).run()?;
        }
    }
    Ok(())
}

pub fn fuzzer() -> Result<()> {
    if command("cargo").args(["fuzz", "--version"]).read().is_err() {
        command("cargo").args(["install", "--locked", "cargo-fuzz"]).run()?;
    }
    Ok(())
}

/// Runs `install` unless `folder` was installed from the present contents of `list`.
fn keep_current(list: &str, folder: &Path, install: impl FnOnce() -> Result<()>) -> Result<()> {
    let (wanted, stamp) = (fs::read(root().join(list))?, folder.join(".installed-from"));
    if fs::read(&stamp).ok().as_ref() != Some(&wanted) {
        install()?;
        fs::write(stamp, wanted)?;
    }
    Ok(())
}

pub fn npm_packages() -> Result<()> {
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    keep_current("package-lock.json", &root().join("node_modules"), || {
        // The package's own `prepare` script would start this again.
        command(npm).args(["ci", "--include=dev", "--ignore-scripts", "--loglevel=error"]).run()
    })
}

/// The interpreter of an environment that holds LiteRT and the Python linters.
pub fn python() -> Result<PathBuf> {
    const REQUIREMENTS: &str = "tests/requirements.txt";
    let folder = target().join("python");
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    keep_current(REQUIREMENTS, &folder, || {
        let system =
            find_program("python3").or_else(|| find_program("python")).context("Python is not on PATH")?;
        let create = || command(&system).args(["-m", "venv", "--clear"]).arg(&folder).run();
        // Debian ships Python without the part that makes environments.
        create().or_else(|_| install_system_package("python3-venv").and_then(|()| create()))?;
        command(&python)
            .args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", REQUIREMENTS])
            .run()
    })?;
    Ok(python)
}

pub fn browser() -> Result<PathBuf> {
    if let Some(path) = env::var_os("CHROMIUM") {
        return Ok(path.into());
    }
    npm_packages()?;
    let find = || {
        let script = "console.log(require('playwright-core').chromium.executablePath())";
        let of_playwright = || command("node").args(["--input-type=commonjs", "-e", script]).read().ok();
        let on_path = ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(find_program);
        on_path.or_else(|| of_playwright().map(PathBuf::from).filter(|path| path.exists()))
    };
    if find().is_none() && (install_system_package("chromium").is_err() || find().is_none()) {
        node_tool("playwright-core/cli.js").args(["install", "chromium"]).run()?;
    }
    find().context("found no browser; install Chromium, or name one in $CHROMIUM")
}

/// None where it cannot be installed; its test is then skipped, and says so.
pub fn firefox() -> Option<PathBuf> {
    let find = || ["firefox-esr", "firefox"].into_iter().find_map(find_program);
    let install = || install_system_package("firefox-esr").ok().and_then(|()| find());
    env::var_os("FIREFOX").map(PathBuf::from).or_else(find).or_else(install)
}

/// Needs root, or sudo without a password.
fn install_system_package(package: &str) -> Result<()> {
    let is_root = command("id").arg("-u").read()? == "0";
    let run = |words: &[&str]| {
        let words = [if is_root { &[][..] } else { &["sudo", "--non-interactive"] }, words].concat();
        command(words[0]).args(&words[1..]).env("DEBIAN_FRONTEND", "noninteractive").run()
    };
    if find_program("apt-get").is_some() {
        run(&["apt-get", "update", "-qq"])?;
        return run(&["apt-get", "install", "-qq", "--yes", "--no-install-recommends", package]);
    }
    run(&["dnf", "install", "--assumeyes", package])
}
