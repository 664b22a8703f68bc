//! `cargo xtask`: each task first sets up whatever it needs beyond Rust, Node and Python.

mod build;
mod fuzz;
mod modules;
mod setup;
mod shell;
mod test;

use anyhow::Result;
use build::Profile;
use shell::{Run, command, node_tool};
use std::process::ExitCode;

const USAGE: &str = "usage: cargo xtask TASK [--quick]

  serve [VITE OPTIONS]  build the page and serve it
  test [PART...]        run the checks and tests; parts: lint rust litert package browser
  build [site]          build target/release/stepdown, the npm package in pkg/ and the site in dist/;
                        with `site`, only the last two
  fuzz [READER...]      fuzz each for ten minutes;
                        readers: text bytecode jax onnx tensorflow tflite arrays log recipe rules
  bench [GROUP...]      compare with the peers; docs/performance.md lists the groups

  --quick               optimise less, to rebuild sooner; the command line is then in target/quick/";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (quick, arguments): (Vec<&str>, Vec<&str>) =
        arguments.iter().map(String::as_str).partition(|&word| word == "--quick");
    let profile = if quick.is_empty() { Profile::Release } else { Profile::Quick };
    let outcome = match arguments[..] {
        ["serve", ref options @ ..] => serve(profile, options),
        ["test", ref parts @ ..] => test::run(profile, parts),
        ["build"] => build::everything(profile),
        ["build", "site"] => build::package(profile).and_then(|()| build::site()),
        ["bench", ref groups @ ..] => bench(profile, groups),
        ["fuzz", ref readers @ ..] => fuzz::run(profile, readers),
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

fn serve(profile: Profile, options: &[&str]) -> Result<()> {
    build::package(profile)?;
    node_tool("vite/bin/vite.js").args(options).run()
}

fn bench(profile: Profile, groups: &[&str]) -> Result<()> {
    build::everything(profile)?;
    profile.build(&["--package", "stepdown-layout", "--example", "arrange"])?;
    command("node")
        .arg("tests/bench/run.js")
        .args(groups)
        .env("STEPDOWN", profile.cli())
        .env("CHROMIUM", setup::browser()?)
        .run()
}
