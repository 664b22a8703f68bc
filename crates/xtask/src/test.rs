//! Format, lint and type checks, then every test.

use crate::build::{self, Profile};
use crate::setup::{self, WASM};
use crate::shell::{Run, command, node_tool, root};
use anyhow::{Result, bail};
use std::fs;
use std::process::Command;

type Part = (&'static str, fn(Profile) -> Result<()>);

const PARTS: [Part; 5] =
    [("lint", lint), ("rust", rust), ("litert", litert), ("package", package), ("browser", browser)];

/// Runs the named parts, or all. A part that fails does not stop the others.
pub fn run(profile: Profile, names: &[&str]) -> Result<()> {
    if let Some(name) = names.iter().find(|name| PARTS.iter().all(|part| part.0 != **name)) {
        bail!("there is no part `{name}`; the parts are {}", PARTS.map(|part| part.0).join(", "));
    }
    let chosen = PARTS.iter().filter(|(name, _)| names.is_empty() || names.contains(name));
    let failures: Vec<String> = chosen
        .filter_map(|(name, part)| part(profile).err().map(|error| format!("\n  {name}: {error:#}")))
        .collect();
    if !failures.is_empty() {
        bail!("some parts failed:{}", failures.concat());
    }
    eprintln!("all passed");
    Ok(())
}

fn python_tool(name: &str) -> Result<Command> {
    let mut python = command(setup::python()?);
    python.args(["-m", name]);
    Ok(python)
}

fn lint(profile: Profile) -> Result<()> {
    setup::rust_linters()?;
    setup::wasm_target()?;
    command("cargo").args(["fmt", "--all", "--check"]).run()?;
    for scope in [&["--workspace", "--all-targets"][..], &["--package", "stepdown-wasm", "--target", WASM]] {
        command("cargo").arg("clippy").args(scope).args(["--", "--deny", "warnings"]).run()?;
    }
    python_tool("ruff")?.arg("check").run()?;
    python_tool("ruff")?.args(["format", "--check"]).run()?;
    python_tool("mypy")?.run()?;
    // The page's types come from the built package.
    build::package(profile)?;
    node_tool("typescript/bin/tsc").args(["--project", "web"]).run()?;
    node_tool("prettier/bin/prettier.cjs")
        .args(["--check", "--log-level=warn", "**/*.{ts,tsx,js,css,html}"])
        .run()?;
    node_tool("eslint/bin/eslint.js").args(["--max-warnings", "0"]).run()
}

fn rust(_: Profile) -> Result<()> {
    command("cargo").args(["test", "--workspace", "--quiet"]).run()
}

fn litert(profile: Profile) -> Result<()> {
    build::cli(profile)?;
    python_tool("pytest")?
        .args(["--quiet", "--numprocesses=auto", "--dist=loadfile", "tests/litert"])
        .env("STEPDOWN", profile.cli())
        .env("CHROMIUM", setup::browser()?)
        .run()
}

fn package(profile: Profile) -> Result<()> {
    build::everything(profile)?;
    // maturin moves the command away while it works, so this cannot run beside other tests.
    python_tool("pytest")?.args(["--quiet", "tests/package"]).env("STEPDOWN", profile.cli()).run()?;
    node_tests(profile, "tests/package")
}

fn browser(profile: Profile) -> Result<()> {
    build::everything(profile)?;
    node_tests(profile, "tests/browser")
}

fn node_tests(profile: Profile, folder: &str) -> Result<()> {
    let mut files =
        fs::read_dir(root().join(folder))?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|path| path.to_string_lossy().ends_with(".test.js"));
    files.sort();
    command("node")
        .args(["--test", "--test-reporter=spec", "--test-concurrency=1"])
        .args(files)
        .env("STEPDOWN", profile.cli())
        .env("CHROMIUM", setup::browser()?)
        .env("FIREFOX", setup::firefox().unwrap_or_default())
        .run()
}
