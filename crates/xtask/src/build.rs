//! The command line, the npm package and the site.

use crate::modules;
use crate::setup::{self, WASM};
use crate::shell::{Run, command, node_tool, root, target};
use anyhow::Result;
use std::path::PathBuf;
use wasm_bindgen_cli_support::Bindgen;

#[derive(Clone, Copy)]
pub enum Profile {
    Release,
    /// Release, for WebAssembly.
    Web,
    Quick,
}

impl Profile {
    fn name(self) -> &'static str {
        match self {
            Profile::Release => "release",
            Profile::Web => "web",
            Profile::Quick => "quick",
        }
    }

    pub fn cli(self) -> PathBuf {
        target().join(self.name()).join(format!("stepdown{}", std::env::consts::EXE_SUFFIX))
    }

    pub fn build(self, arguments: &[&str]) -> Result<()> {
        command("cargo").args(["build", "--profile", self.name()]).args(arguments).run()
    }
}

pub fn everything(profile: Profile) -> Result<()> {
    cli(profile)?;
    package(profile)?;
    site()
}

pub fn cli(profile: Profile) -> Result<()> {
    profile.build(&["--package", "stepdown-cli"])
}

/// Writes `pkg/wasm` and `pkg/dist`.
pub fn package(profile: Profile) -> Result<()> {
    setup::wasm_target()?;
    setup::npm_packages()?;
    let profile = if let Profile::Release = profile { Profile::Web } else { profile };
    profile.build(&["--package", "stepdown-wasm", "--target", WASM])?;
    Bindgen::new()
        .input_path(target().join(WASM).join(profile.name()).join("stepdown_wasm.wasm"))
        .out_name("core")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .generate(root().join("pkg/wasm"))?;
    let compiled = std::fs::read(root().join("pkg/wasm/core_bg.wasm"))?;
    for (name, is_relaxed) in [("core_bg.wasm", false), ("core_relaxed.wasm", true)] {
        let module = modules::derive(&compiled, is_relaxed, matches!(profile, Profile::Quick))?;
        std::fs::write(root().join("pkg/wasm").join(name), module)?;
    }
    node_tool("typescript/bin/tsc").args(["--project", "pkg"]).run()
}

/// Writes `dist`, from the package as it was last built.
pub fn site() -> Result<()> {
    node_tool("vite/bin/vite.js").args(["build", "--logLevel", "warn"]).run()
}
