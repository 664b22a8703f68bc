//! `cargo xtask`: each task first sets up whatever it needs beyond Rust, Node and Python.

mod build;
mod setup;
mod shell;
mod test;

use anyhow::Result;
use build::Profile;
use shell::{Run, command, node_tool};
use std::process::ExitCode;

const USAGE: &str = "usage: cargo xtask TASK

  serve [VITE OPTIONS]  build the page and serve it
  test [PART...]        run the checks and tests; parts: lint rust litert package browser
  build [--quick [--site]]
                        build target/release/stepdown, the npm package in pkg/ and the site in dist/;
                        --quick optimises less, and writes target/quick/stepdown; --site skips that
  bench [GROUP...]      compare with the peers; groups: cli page api kernels picture layout scale";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments[..] {
        ["serve", ref options @ ..] => serve(options),
        ["test", ref parts @ ..] => test::run(parts),
        ["build"] => build::everything(Profile::Release),
        ["build", "--quick"] => build::everything(Profile::Quick),
        ["build", "--quick", "--site"] => build::package(Profile::Quick).and_then(|()| build::site()),
        ["bench", ref groups @ ..] => bench(groups),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn serve(options: &[&str]) -> Result<()> {
    build::package(Profile::Release)?;
    node_tool("vite/bin/vite.js").args(options).run()
}

fn bench(groups: &[&str]) -> Result<()> {
    build::everything(Profile::Release)?;
    command("cargo")
        .args(["build", "--release", "--package", "stepdown-layout", "--example", "arrange"])
        .run()?;
    command("node")
        .arg("tests/bench/run.js")
        .args(groups)
        .env("STEPDOWN", Profile::Release.cli())
        .env("CHROMIUM", setup::browser()?)
        .run()
}
